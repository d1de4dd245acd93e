package diff_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/diff"
	"github.com/batonqueue/baton/internal/support/texts"
)

const (
	renamedAndEdited = "diff --git a/old.txt b/new.txt\nrename from old.txt\nrename to new.txt\n--- a/old.txt\n+++ b/new.txt\n" +
		"@@ -2,3 +2,5 @@\n+first\n+second\n two\n-three\n+drei\n four\n"
	resolved = "diff --git a/log b/log\n--- a/log\n+++ b/log\n@@ -1,7 +1,5 @@\n-<<<<<<< abc\n ours\n-=======\n-theirs\n->>>>>>> def\n+both\n kept\n-old\n+new\n+more\n"
)

func filesIn(text string) []diff.File {
	changes, _ := diff.Read(strings.NewReader(text))
	return changes.ByFile()
}

func TestALineIsFollowedThroughAChange(t *testing.T) {
	for line, want := range map[int][]any{1: {1, false}, 2: {4, false}, 3: {5, true}, 4: {6, false}, 40: {42, false}} {
		after, changed, known := diff.Follow(filesIn(renamedAndEdited), diff.Place{Path: "old.txt", Line: line})
		assert.Equal(t, want, []any{after.Line, changed}, line)
		assert.Equal(t, []any{"new.txt", true}, []any{after.Path, known})
	}
}

func TestWhatGoesBeyondAConflictIsMarked(t *testing.T) {
	lines := slices.Collect(filesIn(resolved)[0].Lines())
	var beyond []string
	for i, isBeyond := range diff.BeyondConflicts(lines) {
		if isBeyond {
			beyond = append(beyond, lines[i].Text)
		}
	}
	assert.Equal(t, []string{"old", "new", "more"}, beyond)
	assert.Equal(t, "<<<<<<< This task", lines[1].NameSides("This task", "main").Text)
}

func FuzzOneFileOfAWholeDiff(f *testing.F) {
	f.Add(renamedAndEdited+resolved, "new.txt", 3)
	f.Add(renamedAndEdited+resolved, "log", 1)
	f.Fuzz(func(t *testing.T, text, path string, line int) {
		text = texts.Clean(text)
		part, isCut, err := diff.ReadFile(strings.NewReader(text), path)
		require.NoError(t, err)
		if !isCut {
			require.Contains(t, text+"\n", part)
		}
		files := filesIn(part)
		diff.Follow(files, diff.Place{Path: path, Line: line})
		for _, file := range files {
			lines := slices.Collect(file.Lines())
			require.Len(t, diff.BeyondConflicts(lines), len(lines))
		}
	})
}

func TestOneFileIsReadOutOfAWholeDiff(t *testing.T) {
	for path, want := range map[string]string{"new.txt": renamedAndEdited, "log": resolved, "absent": ""} {
		text, _, err := diff.ReadFile(strings.NewReader(renamedAndEdited+resolved), path)
		require.NoError(t, err)
		assert.Equal(t, want, text)
	}
}
