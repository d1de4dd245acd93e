package server

import (
	"context"
	"os"
	"runtime/debug"
	runtimemetrics "runtime/metrics"
	"time"

	"github.com/batonqueue/baton/internal/support/retry"
)

// paceGC keeps adjusting the garbage collector so that it runs after about 8 MB of garbage, until ctx ends. By default
// the heap doubles between collections, and so each waiting caller would count twice. Setting GOGC switches this off.
func paceGC(ctx context.Context) {
	const garbage, leastPercent, mostPercent = 8 << 20, 20, 100
	samples := []runtimemetrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}}
	for os.Getenv("GOGC") == "" && retry.Sleep(ctx, time.Second) == nil {
		runtimemetrics.Read(samples)
		live := 1 + samples[0].Value.Uint64() + samples[1].Value.Uint64()
		debug.SetGCPercent(int(min(max(100*garbage/live, leastPercent), mostPercent)))
	}
}
