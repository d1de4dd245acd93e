// Bench measures the real binary against its last release, pgbench and River on one PostgreSQL. docs/operating/performance.md has the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"
)

const clients = 16

var (
	program = flag.String("baton", "bin/baton", "the binary to measure")
	rounds  = flag.Int("rounds", 5, "how often each figure is measured")
	round   = flag.Duration("round", 4*time.Second, "how long a rate is measured")
	parts   = flag.String("parts", "night search dependents chain moves lone heartbeats wake idle streams history profiles pages files pdf runner", "what to run; there are also soak and upgrade")
	pdfPath = flag.String("pdf", "", "the PDF whose text is read; by default a generated one of 117 pages")
	soakFor = flag.Duration("soak", 10*time.Minute, "how long the soak lasts")
)

func main() {
	flag.Parse()
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	pg, err := startPostgres(ctx)
	if err != nil {
		return err
	}
	defer pg.close()
	known := map[string]func(context.Context, *postgres, *figures) error{
		"night": night, "search": search, "dependents": dependents, "chain": chain,
		"moves": moves, "lone": lone, "heartbeats": heartbeats, "wake": wake, "idle": idleStreams, "streams": streams, "history": history,
		"profiles": profiles, "pages": pages, "files": files, "pdf": pdfText, "runner": runner, "soak": soak, "upgrade": upgrade,
	}
	var all figures
	for name := range strings.FieldsSeq(*parts) {
		if known[name] == nil {
			return fmt.Errorf("there is no part %q", name)
		}
		log.Printf("Measuring %s.", name)
		if err := known[name](ctx, pg, &all); err != nil {
			return errors.Join(fmt.Errorf("%s: %w", name, err), all.print(os.Stdout))
		}
	}
	return all.print(os.Stdout)
}
