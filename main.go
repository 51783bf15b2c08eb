// Sayso is a terminal coding assistant: nothing changes in your files without your say-so.
package main

import (
	"os"

	"sayso/ui/cli"
)

// version is set by release builds.
var version string

func main() { os.Exit(cli.Main(version, os.Args[1:])) }
