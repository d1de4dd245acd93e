// Baton is a queue of work between people and AI agents.
package main

import (
	"os"

	"github.com/batonqueue/baton/internal/cli"
)

func main() { os.Exit(cli.Main()) }
