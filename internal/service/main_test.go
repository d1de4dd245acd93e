package service_test

import (
	"flag"
	"log"
	"os"
	"testing"

	"github.com/batonqueue/baton/internal/testing/pgtest"
)

func TestMain(m *testing.M) {
	// Defaults, which the same flags on the command line replace.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "25", "rapid.steps": "80", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			log.Fatal(err)
		}
	}
	os.Exit(pgtest.Run(m))
}
