package diff

import (
	"cmp"
	"slices"
)

// Place is a line of a file, by its number.
type Place struct {
	Path string
	Line int
}

// Follow returns where a line is after the changes in these files, and whether they remove or rewrite it. For such a line it returns
// the place of what follows the cut. known is false if the diff lacks the part that would tell.
func Follow(files []File, before Place) (after Place, changed, known bool) {
	i := slices.IndexFunc(files, func(file File) bool { return cmp.Or(file.OldPath, file.Path) == before.Path })
	if i < 0 {
		return before, false, true
	}
	file := files[i]
	after = Place{Path: file.Path, Line: before.Line}
	for line := range file.Lines() {
		switch {
		case line.Old > before.Line || line.Kind == LineAdded && line.New > after.Line:
			return after, false, true
		case line.Old == before.Line:
			return after, line.Kind == LineRemoved, true
		case line.Kind == LineAdded:
			after.Line++
		case line.Kind == LineRemoved:
			after.Line--
		}
	}
	return after, false, !file.Cut && !file.Binary
}
