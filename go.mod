module github.com/arrowcheck/arrowcheck

go 1.26.0

require (
	github.com/hbollon/go-edlib v1.8.0
	golang.org/x/text v0.44.0
)
