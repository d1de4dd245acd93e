package diff

import (
	"iter"
	"strings"
)

// File is one file of a diff, with its part of the text. Text that belongs to no file has no path.
type File struct {
	ChangedFile
	Text string

	created, deleted bool
}

// ByFile splits the diff by file. It returns the listed files, then those that only the text has, so that a list can hide nothing.
func (c Changes) ByFile() []File {
	files := make([]File, len(c.Files))
	unfilled := map[string]int{}
	for i, listed := range c.Files {
		files[i].ChangedFile = listed
		unfilled[listed.Path] = i
	}

	// Reading a string cannot fail.
	r, _ := readSections(strings.NewReader(c.Diff), MaxWholeFileBytes)
	for _, s := range r.sections[1:] {
		file := File{ChangedFile: s.ChangedFile, Text: string(s.text), created: s.created, deleted: s.deleted}
		file.Path = s.name()
		i, listed := unfilled[file.Path]
		if !listed {
			files = append(files, file)
			continue
		}
		delete(unfilled, file.Path)
		file.ChangedFile = c.Files[i]
		files[i] = file
	}
	if before := string(r.sections[0].text); strings.TrimSpace(before) != "" {
		files = append(files, File{Text: before})
	}
	return files
}

// Only returns the part of the diff that is about one file. It is empty if the diff has no such file.
func (c Changes) Only(path string) Changes {
	for _, file := range c.ByFile() {
		if file.Path == path {
			return Changes{Diff: file.Text, Files: []ChangedFile{file.ChangedFile}}
		}
	}
	return Changes{}
}

// Lines returns the file's lines with their numbers. It leaves out only its header, so a diff that is cut or malformed is still shown whole.
func (f File) Lines() iter.Seq[Line] {
	return func(yield func(Line) bool) {
		p := newParser()
		following := f.Text
		for text := range strings.Lines(f.Text) {
			following = following[len(text):]
			line := p.parse(text, following)
			if line.Kind != lineHeader && !yield(line) {
				return
			}
		}
	}
}

// FirstLines returns those of the changed file's first count lines that the diff shows.
func (f File) FirstLines(count int) (first []string) {
	for line := range f.Lines() {
		if line.New > count {
			break
		}
		if line.New > 0 {
			first = append(first, line.Text)
		}
	}
	return first
}

// IsNew reports a file that the change creates.
func (f File) IsNew() bool { return f.created && !f.deleted }

// IsDeleted reports a file that the change deletes.
func (f File) IsDeleted() bool { return f.deleted && !f.created && f.Added == 0 }
