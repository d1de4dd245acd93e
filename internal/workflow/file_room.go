package workflow

import (
	"cmp"
	"path"
	"strings"

	"github.com/batonqueue/baton/internal/support/refusal"
)

// OtherFiles is what a task has already, as far as it bears on a new file.
type OtherFiles struct {
	Count int
	Bytes int64
	// InTheWay is a file of the same kind and attempt that could not be on one disk with the new one: its path is the same
	// in any letter case, or one of the two would be a folder of the other.
	InTheWay *File
}

// CheckRoom refuses a file whose path clashes with another's, or that would take the task past its limits.
func (o OtherFiles) CheckRoom(file *File) error { return o.Add(file) }

// Add counts a file in, in place of the one that it replaces. It refuses what [OtherFiles.CheckRoom] refuses.
func (o *OtherFiles) Add(file *File) error {
	if old := o.InTheWay; old != nil {
		if old.Path != file.Path {
			return refusal.OfField(refusal.Conflict, "path", "%q clashes with the file %q, since no disk could be relied on to hold both; rename one",
				file.Path, old.Path)
		}
		o.Count--
		o.Bytes -= old.Bytes
	}
	if room := MaxTaskFileBytes - o.Bytes; file.Bytes > room {
		return refusal.New(refusal.TooLarge, "%s would take the task's files past %d GiB; there is room for %s",
			file.Path, MaxTaskFileBytes>>30, FormatSize(room))
	}
	if o.Count >= MaxTaskFiles {
		return refusal.New(refusal.TooLarge, "the task has %d files, which is the limit", MaxTaskFiles)
	}
	o.Count++
	o.Bytes += file.Bytes
	return nil
}

// CheckInputs refuses inputs that a task could not take one after the other. had are all the task's files.
func CheckInputs(had, inputs []File) error {
	others := OtherFiles{Count: len(had)}
	taken := takenPaths{files: map[string]*File{}, folders: map[string]*File{}}
	for _, file := range had {
		others.Bytes += file.Bytes
		if file.Kind == InputFile {
			taken.add(&file)
		}
	}
	for _, input := range inputs {
		if err := cmp.Or(CheckFile(input.Path, input.Bytes), checkInputName(input.Path)); err != nil {
			return err
		}
		others.InTheWay = taken.inTheWay(input.Path)
		if err := others.Add(&input); err != nil {
			return err
		}
		taken.add(&input)
	}
	return nil
}

// takenPaths finds [OtherFiles.InTheWay] for many files at once. Its keys are paths in lower case, and a folder stands for any file in it.
type takenPaths struct{ files, folders map[string]*File }

func (t takenPaths) add(file *File) {
	name := strings.ToLower(file.Path)
	t.files[name] = file
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		t.folders[folder] = file
	}
}

func (t takenPaths) inTheWay(filePath string) *File {
	name := strings.ToLower(filePath)
	if file := t.folders[name]; file != nil {
		return file
	}
	for ; name != "."; name = path.Dir(name) {
		if file := t.files[name]; file != nil {
			return file
		}
	}
	return nil
}
