module github.com/arrowcheck/arrowcheck

go 1.26.0

require (
	github.com/dustin/go-humanize v1.1.0
	github.com/hbollon/go-edlib v1.8.0
	github.com/natefinch/atomic v1.0.1
	github.com/stretchr/testify v1.12.1
	golang.org/x/text v0.44.0
	gonum.org/v1/gonum v0.17.0
)

require go.yaml.in/yaml/v3 v3.0.5 // indirect
