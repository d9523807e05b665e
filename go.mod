module github.com/arrowcheck/arrowcheck

go 1.26.0
