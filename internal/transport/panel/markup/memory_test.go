//go:build load

package markup

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

// This test is in the load suite, because under the race detector sync.Pool drops items and regexp allocates them again.
func TestMemoryIsInProportionToTheText(t *testing.T) {
	for _, size := range []int{6 << 10, 60 << 10} {
		for name, source := range costlyTexts(size) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			Markdown(source + " end")
			runtime.ReadMemStats(&after)
			require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(3000*size), "memory for %q", name)
		}
	}
}
