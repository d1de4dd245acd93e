package panel

import (
	"fmt"
	"slices"
	"strings"
)

// treeNode is a folder of a diff's files, or one of those.
type treeNode struct {
	Name string
	// File is nil for a folder.
	File     *fileDiffView
	Children []*treeNode
}

// Tree returns the page's files by folder, in the order of the diff. A folder that holds only another shares a line with it.
func (v changesView) Tree() []*treeNode {
	// maxDepth bounds the nesting of the page. Deeper folders stay in the file's name.
	const maxDepth = 12
	var root treeNode
	for i, file := range v.Files {
		if file.Path == "" {
			continue
		}
		names := strings.SplitN(file.Path, "/", maxDepth)
		folder := &root
		for _, name := range names[:len(names)-1] {
			folder = folder.subfolder(name)
		}
		folder.Children = append(folder.Children, &treeNode{Name: names[len(names)-1], File: &v.Files[i]})
	}
	root.joinLoneFolders()
	return root.Children
}

func (n *treeNode) subfolder(name string) *treeNode {
	i := slices.IndexFunc(n.Children, func(child *treeNode) bool { return child.File == nil && child.Name == name })
	if i < 0 {
		i = len(n.Children)
		n.Children = append(n.Children, &treeNode{Name: name})
	}
	return n.Children[i]
}

func (n *treeNode) joinLoneFolders() {
	for _, child := range n.Children {
		for len(child.Children) == 1 && child.Children[0].File == nil {
			child.Name += "/" + child.Children[0].Name
			child.Children = child.Children[0].Children
		}
		child.joinLoneFolders()
	}
}

// Mark names this very change to the file, so that the tick for having read it lasts exactly as long as the change stays the same.
// For a file whose text is not all there, that is one attempt.
func (f fileDiffView) Mark() string {
	if f.Cut || f.Binary {
		return digest(fmt.Sprint(f.Path, f.Added, f.Deleted, f.Text, f.attempt))
	}
	return digest(f.Path + "\n" + f.Text)
}
