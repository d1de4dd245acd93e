package process

import "bytes"

// maxLineBytes is far above the longest event that an agent is known to print.
const maxLineBytes = 8 << 20

// LineWriter passes on what is written to it line by line, and drops the end of a line past 8 MiB.
type LineWriter struct {
	OnLine  func(line string)
	pending []byte
}

func (w *LineWriter) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		w.pending = append(w.pending, piece[:min(len(piece), maxLineBytes-len(w.pending))]...)
		if piece[len(piece)-1] == '\n' {
			w.Flush()
		}
	}
	return len(data), nil
}

// Flush passes on a last line that has no line end.
func (w *LineWriter) Flush() {
	if len(w.pending) > 0 {
		w.OnLine(string(bytes.TrimRight(w.pending, "\r\n")))
		w.pending = w.pending[:0]
	}
}
