package diff

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"github.com/batonqueue/baton/internal/support/texts"
)

// MaxWholeFileBytes is the most text of one file that [ReadFile] keeps.
const MaxWholeFileBytes = 8 << 20

// ReadFile reads a diff of any length, and returns the text of one of its files, or "" if it has no such file. It holds no other file's text.
func ReadFile(source io.Reader, path string) (text string, isCut bool, err error) {
	lines := bufio.NewReaderSize(source, MaxBytes)
	p := newParser()
	current := p.file
	var kept strings.Builder
	for {
		line, skipped, err := readLine(lines)
		isLast := errors.Is(err, io.EOF)
		if err != nil && !isLast {
			return "", false, err
		}
		wasWanted := current.name() == path
		p.parse(line, "")
		if p.file != current {
			if wasWanted {
				return kept.String(), isCut, nil
			}
			current = p.file
			kept.Reset()
		}
		// A renamed file's path is known only at the end of its header.
		if p.inHeader || current.name() == path {
			if skipped > 0 {
				line += texts.CutMarker(skipped) + "\n"
				isCut = true
			}
			if kept.Len()+len(line) > MaxWholeFileBytes {
				return kept.String(), true, nil
			}
			kept.WriteString(line)
		}
		if isLast && current.name() == path {
			return kept.String(), isCut, nil
		}
		if isLast {
			return "", false, nil
		}
	}
}
