package diff

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/support/texts"
)

const (
	// minFileShare is the least that a file's text is cut to. Where even that is too much, the longest files lose all their text.
	minFileShare = 2 << 10
	// cutMarkerRoom is the space that a line such as "[… 12 bytes cut …]" takes at most.
	cutMarkerRoom = 40
)

// Read reads a unified diff of any length, and returns all its files with as much of its text as fits [MaxBytes].
// The longest files are cut first, at the end of a line. It holds only a few times that limit in memory, beside the list.
func Read(source io.Reader) (Changes, error) {
	r, err := readSections(source, MaxBytes)
	if err != nil {
		return Changes{}, err
	}
	return r.changes(), nil
}

// section is one file's part of a diff.
type section struct {
	*parsedFile
	// text is the start of the section, and size the length of all of it.
	text []byte
	size int
}

// missing returns how many of the section's bytes have been cut.
func (s *section) missing() int { return s.size - len(s.text) }

// reader holds the text of a diff by file.
type reader struct {
	// sections begins with the text before any file, which has no path.
	sections []*section
	// held is the length of all sections' texts.
	held int
	// maxBytes is the most that is kept of one file. The text is cut once four times that is held.
	maxBytes int
}

// readSections splits a diff by file, and keeps up to maxBytes of each.
func readSections(source io.Reader, maxBytes int) (*reader, error) {
	lines := bufio.NewReaderSize(source, bufferSize(source))
	p := newParser()
	r := &reader{sections: []*section{{parsedFile: p.file}}, maxBytes: maxBytes}
	for {
		line, skipped, err := readLine(lines)
		atEnd := errors.Is(err, io.EOF)
		if err != nil && !atEnd {
			return nil, err
		}
		following, err := lines.Peek(len(newPathStart))
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		if line != "" {
			p.parse(line, string(following))
			r.keep(p.file, line, skipped)
		}
		if atEnd {
			return r, nil
		}
	}
}

// bufferSize returns room for the longest line that is kept. For a short text, making that much would cost far more than reading it.
func bufferSize(source io.Reader) int {
	if text, ok := source.(*strings.Reader); ok {
		return min(text.Len()+1, MaxBytes)
	}
	return MaxBytes
}

// readLine returns as much of the next line as the buffer holds, and the length of the rest, which it skips.
func readLine(lines *bufio.Reader) (line string, skipped int, err error) {
	piece, err := lines.ReadSlice('\n')
	line = texts.Clean(string(piece))
	for errors.Is(err, bufio.ErrBufferFull) {
		piece, err = lines.ReadSlice('\n')
		skipped += len(piece)
	}
	return line, skipped, err
}

// keep adds a line to its file's section, unless that has been cut. skipped is the length of the line's end, which was not read.
func (r *reader) keep(file *parsedFile, line string, skipped int) {
	current := r.sections[len(r.sections)-1]
	if current.parsedFile != file {
		current = &section{parsedFile: file}
		r.sections = append(r.sections, current)
	}
	wasWhole := current.missing() == 0
	current.size += len(line) + skipped
	if wasWhole && current.size <= r.maxBytes {
		current.text = append(current.text, line...)
		r.held += len(line)
	}
	if r.held > 4*r.maxBytes {
		r.trim()
	}
}

// trim cuts the sections so that their texts and markers fit [MaxBytes]. Short ones stay whole, and the rest get equal shares.
func (r *reader) trim() {
	shortestFirst := slices.DeleteFunc(slices.Clone(r.sections), func(s *section) bool { return len(s.text) == 0 })
	slices.SortStableFunc(shortestFirst, func(a, b *section) int { return a.size - b.size })
	room := MaxBytes - cutMarkerRoom
	r.held = 0
	for i, s := range shortestFirst {
		equalShare := room / (len(shortestFirst) - i)
		s.fit(min(room, max(equalShare, minFileShare)))
		if len(s.text) > 0 && s.missing() > 0 {
			room -= cutMarkerRoom
		}
		room -= len(s.text)
		r.held += len(s.text)
	}
}

// fit cuts the section at the end of a line, so that it and its marker take no more than share.
func (s *section) fit(share int) {
	switch {
	case s.size <= share && s.missing() == 0:
	case share < minFileShare:
		s.text = nil
	default:
		kept := s.text[:min(len(s.text), share-cutMarkerRoom)]
		// The copy lets the rest be freed.
		s.text = slices.Clone(kept[:bytes.LastIndexByte(kept, '\n')+1])
	}
}

// changes returns the files, and their texts with a marker for each cut. One last marker stands for all files that lost their whole text.
func (r *reader) changes() Changes {
	total := 0
	for _, s := range r.sections {
		total += s.size
	}
	if total > MaxBytes {
		r.trim()
	}

	var text strings.Builder
	dropped := 0
	for _, s := range r.sections {
		text.Write(s.text)
		switch {
		case len(s.text) == 0:
			dropped += s.missing()
		case s.missing() > 0:
			writeCutMarker(&text, s.missing())
		}
	}
	if dropped > 0 {
		writeCutMarker(&text, dropped)
	}

	files := []ChangedFile{}
	for _, s := range r.sections[1:] {
		file := s.ChangedFile
		file.Path = s.name()
		file.Cut = file.Cut || s.missing() > 0
		files = append(files, file)
	}
	return Changes{Diff: text.String(), Files: files}
}

// writeCutMarker adds a marker on a line of its own.
func writeCutMarker(text *strings.Builder, missing int) {
	if text.Len() > 0 && !strings.HasSuffix(text.String(), "\n") {
		text.WriteByte('\n')
	}
	text.WriteString(texts.CutMarker(missing) + "\n")
}
