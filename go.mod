module github.com/arrowcheck/arrowcheck

go 1.26.0

require (
	github.com/dustin/go-humanize v1.1.0
	github.com/hbollon/go-edlib v1.8.0
	github.com/natefinch/atomic v1.0.1
	golang.org/x/text v0.44.0
)
