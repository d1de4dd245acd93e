package deliver

import (
	"bytes"
	"os"
	"unicode/utf8"
)

// deliverableFile is a file that the task wrote, as the outside reviewer's prompt shows it.
// Omitted is the reason why its text is left out, or empty.
type deliverableFile struct{ Name, Text, Omitted string }

// readDeliverable reads the named files for the outside reviewer's prompt. It includes only text, and 512 KiB of it in all.
func readDeliverable(top *os.Root, names []string) (files []deliverableFile) {
	remaining := int64(512 << 10)
	for _, name := range names {
		file := deliverableFile{Name: name, Omitted: "not text"}
		if info, err := top.Lstat(name); err == nil && info.Size() > remaining {
			file.Omitted = "too large to show"
		} else if err == nil && info.Mode().IsRegular() {
			if content, err := top.ReadFile(name); err == nil && utf8.Valid(content) && !bytes.ContainsRune(content, 0) {
				file.Text, file.Omitted, remaining = string(content), "", remaining-info.Size()
			}
		}
		files = append(files, file)
	}
	return files
}
