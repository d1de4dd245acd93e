package process

import "bytes"

// maxLineBytes is far above the longest event that an agent is known to print.
const maxLineBytes = 8 << 20

// Lines passes on what is written to it line by line, and drops the end of a line past 8 MiB.
type Lines struct {
	Each    func(line string)
	pending []byte
}

func (l *Lines) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		l.pending = append(l.pending, piece[:min(len(piece), maxLineBytes-len(l.pending))]...)
		if piece[len(piece)-1] == '\n' {
			l.Flush()
		}
	}
	return len(data), nil
}

// Flush passes on a last line that has no line end.
func (l *Lines) Flush() {
	if len(l.pending) > 0 {
		l.Each(string(bytes.TrimRight(l.pending, "\r\n")))
		l.pending = l.pending[:0]
	}
}
