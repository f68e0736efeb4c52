"""Go: modules, tested with `go test`."""
