package diff

import "strings"

// A repair's diff starts from git's own merge, in which each conflict still has its markers. So the markers are among its removed lines.
const (
	conflictStart = "<<<<<<< "
	conflictEnd   = ">>>>>>> "
)

// NameSides returns the line with words in place of the commit that a removed conflict marker names.
func (l Line) NameSides(ours, theirs string) Line {
	switch {
	case l.removes(conflictStart):
		l.Text = conflictStart + ours
	case l.removes(conflictEnd):
		l.Text = conflictEnd + theirs
	}
	return l
}

func (l Line) removes(start string) bool {
	return l.Kind == LineRemoved && strings.HasPrefix(l.Text, start)
}

// BeyondConflicts reports, for each of a file's lines in a repair's diff, whether it is a change outside all conflicts. Lines that are added
// directly after a conflict's last marker take its place, and so are within it.
func BeyondConflicts(lines []Line) []bool {
	beyond := make([]bool, len(lines))
	inConflict, followsConflict := false, false
	for i, line := range lines {
		inConflict = inConflict || line.removes(conflictStart)
		switch line.Kind {
		case LineRemoved:
			beyond[i] = !inConflict
			followsConflict = followsConflict || inConflict
		case LineAdded:
			beyond[i] = !inConflict && !followsConflict
		default:
			followsConflict = false
		}
		inConflict = inConflict && !line.removes(conflictEnd)
	}
	return beyond
}
