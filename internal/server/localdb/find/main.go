// Find prints where PostgreSQL's programs are, so that the Makefile looks exactly where Baton does.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/batonqueue/baton/internal/server/localdb"
)

func main() {
	dir, err := localdb.Programs(context.Background(), 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(dir)
}
