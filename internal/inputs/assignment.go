package inputs

import (
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/workflow"
)

// Assignment is what a person gave, before any planning.
type Assignment struct {
	Prompt  string
	Bundles []*Bundle
	// Planned is true if a planner wrote the task. Otherwise its author wrote it whole, and its own spec is the assignment.
	Planned bool
}

// Files returns the files of all bundles. A later file replaces an earlier one of the same name.
func (a Assignment) Files() (files []File) {
	for _, file := range a.files() {
		files = append(files, *file)
	}
	return files
}

func (a Assignment) files() (files []*File) {
	indexes := map[string]int{}
	for _, bundle := range a.Bundles {
		for i := range bundle.Files {
			file := &bundle.Files[i]
			if index, known := indexes[file.Name]; known {
				files[index] = file
			} else {
				indexes[file.Name] = len(files)
				files = append(files, file)
			}
		}
	}
	return files
}

// Notes returns a sentence for each file of which something could not be read or shown. It starts with the file's name, and has no full stop.
func (a Assignment) Notes() (notes []string) {
	for _, file := range a.files() {
		if file.Note != "" {
			notes = append(notes, file.Name+" "+file.Note)
		}
	}
	return notes
}

// Pictures returns the pictures of all files. Those of a short file come first, so that a long one does not crowd them out of a request.
func (a Assignment) Pictures() (pictures []File) {
	files := a.files()
	slices.SortStableFunc(files, func(a, b *File) int { return len(a.Pictures) - len(b.Pictures) })
	for _, file := range files {
		pictures = append(pictures, file.Pictures...)
	}
	return pictures
}

// CheckoutFiles returns all that belongs in [CheckoutDir]: the inputs, their text and their pictures.
// An input that has the name of such a text or picture, or of their folder, keeps its place.
func (a Assignment) CheckoutFiles() []File {
	files := a.Files()
	isInput := map[string]bool{}
	var extracted []File
	for _, file := range files {
		isInput[file.Name] = true
		if file.WholeText != nil {
			extracted = append(extracted, *file.WholeText)
		}
		extracted = append(extracted, file.Pictures...)
	}
	for _, file := range extracted {
		folder, _, _ := strings.Cut(file.Name, "/")
		if !isInput[file.Name] && !isInput[folder] {
			files = append(files, file)
		}
	}
	return files
}

// Texts returns the files whose text was extracted.
func (a Assignment) Texts() []File {
	return slices.DeleteFunc(a.Files(), func(file File) bool { return file.Text == "" })
}

// Resources returns the names of the files that have no extracted text, which agents have to open themselves.
func (a Assignment) Resources() (names []string) {
	for _, file := range a.Files() {
		if file.Text == "" {
			names = append(names, file.Name)
		}
	}
	return names
}

// ForTask returns a task's assignment, with its inputs in bundles and then those on the server. It calls workdir only for a bundle.
// [Reader.Read] then reads the inputs.
func ForTask(task *workflow.Task, files ServerFiles, workdir func() (string, error)) (Assignment, error) {
	a := Assignment{Prompt: task.AssignmentText(), Planned: task.Assignment != nil}
	for _, id := range files.WorkdirBundles {
		dir, err := workdir()
		if err != nil {
			return a, err
		}
		bundle, err := loadWorkdirBundle(dir, id)
		if err != nil {
			return a, explainLostBundle(err, task.Ref, id)
		}
		a.Bundles = append(a.Bundles, bundle)
	}
	if uploaded := files.inputs(); len(uploaded.Files) > 0 {
		a.Bundles = append(a.Bundles, uploaded)
	}
	return a, nil
}
