//go:build ignore

package main

import (
	"log"
	"os"

	"github.com/batonqueue/baton/internal/transport/rest"
)

func main() {
	document, err := rest.OpenAPI()
	if err == nil {
		err = os.WriteFile("openapi.json", append(document, '\n'), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}
