package batontest

import (
	"fmt"
	"strings"

	"github.com/batonqueue/baton/internal/workflow"
)

// ExportDiff changes a Go file. Its line 21 is out.Write(order.Fields()), and its line 20 was a call of fmt.Fprintln.
const ExportDiff = `diff --git a/orders/export.go b/orders/export.go
index 3b18e51..a04c2f7 100644
--- a/orders/export.go
+++ b/orders/export.go
@@ -18,5 +18,7 @@ import (
 func Export(w io.Writer, orders iter.Seq[Order]) error {
+	out := csv.NewWriter(w) // It quotes what needs quoting.
 	for order := range orders {
-		fmt.Fprintln(w, strings.Join(order.Fields(), ","))
+		out.Write(order.Fields())
 	}
-	return nil
+	out.Flush()
+	return out.Error()
`

// NewFileDiff returns the diff that creates a file with these lines.
func NewFileDiff(path string, lines ...string) string {
	return fmt.Sprintf("diff --git a/%s b/%[1]s\nnew file mode 100644\n--- /dev/null\n+++ b/%[1]s\n@@ -0,0 +1,%d @@\n+%s\n", path, len(lines), strings.Join(lines, "\n+"))
}

// NumberedLines returns count lines, each of which is format with its number.
func NumberedLines(format string, count int) []string {
	lines := make([]string, count)
	for i := range lines {
		lines[i] = fmt.Sprintf(format, i+1)
	}
	return lines
}

// WorkWithDiff claims the next stage and reports it with this diff. more has further members of the JSON arguments.
func (w *World) WorkWithDiff(diff string, more ...string) *workflow.Stage {
	w.T.Helper()
	pack := w.Claim()
	members := strings.Join(append([]string{fmt.Sprintf(`"diff": %q`, diff)}, more...), ", ")
	return Do(w, w.Queue.Report, w.Worker, `{"stage": %d, "claim": %q, "report": "Done.", %s}`, pack.Stage.ID, pack.Claim, members).Stage
}
