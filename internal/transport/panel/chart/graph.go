package chart

import (
	"fmt"
	"slices"

	"github.com/batonqueue/baton/internal/support/texts"
)

// The sizes of a graph's parts, in pixels. A graph keeps its size, and scrolls where it does not fit.
const (
	boxWidth, boxHeight = 224, 52
	columnGap, rowGap   = 48, 14
	labelChars          = 27
)

// Node is one task of a plan.
type Node struct {
	ID int64
	// After holds the ids of the nodes that it waits for.
	After            []int64
	Label, Note, URL string
}

// Graph is a drawing of tasks from left to right, with an arrow to each from those that it waits for.
type Graph struct {
	Width, Height int
	Boxes         []Box
	// Arrows are SVG paths.
	Arrows []string
}

// Box is a node with its place. ShortLabel fits into it, and WaitsFor has the labels that its arrows come from.
type Box struct {
	Node
	X, Y, Width, Height int
	ShortLabel          string
	WaitsFor            []string
}

// NewGraph puts each node one column after the last of those that it waits for. The nodes must have no cycle.
func NewGraph(nodes []Node) (graph Graph) {
	columns := make([]int, len(nodes))
	indexOf := func(id int64) int { return slices.IndexFunc(nodes, func(node Node) bool { return node.ID == id }) }
	for range nodes {
		for i, node := range nodes {
			for _, id := range node.After {
				columns[i] = max(columns[i], columns[indexOf(id)]+1)
			}
		}
	}
	rows := make([]int, len(nodes)+1)
	for i, node := range nodes {
		box := Box{
			Node:       node,
			X:          columns[i] * (boxWidth + columnGap),
			Y:          rows[columns[i]] * (boxHeight + rowGap),
			Width:      boxWidth,
			Height:     boxHeight,
			ShortLabel: texts.Excerpt(node.Label, labelChars),
		}
		rows[columns[i]]++
		graph.Boxes = append(graph.Boxes, box)
		graph.Width = max(graph.Width, box.X+boxWidth)
		graph.Height = max(graph.Height, box.Y+boxHeight)
	}
	for i, to := range graph.Boxes {
		for _, id := range to.After {
			from := graph.Boxes[indexOf(id)]
			graph.Arrows = append(graph.Arrows, arrow(from, to))
			graph.Boxes[i].WaitsFor = append(graph.Boxes[i].WaitsFor, from.Label)
		}
	}
	graph.Height += rowGap
	return graph
}

// arrow returns the path from one box's right side to another's left. Past the columns in between, it runs in the gap below its row.
func arrow(from, to Box) string {
	x := from.X + boxWidth
	y := from.Y + boxHeight/2
	path := fmt.Sprintf("M%d %d", x, y)
	curveTo := func(endY int) {
		path += fmt.Sprintf("C%d %d %d %d %d %d", x+columnGap/2, y, x+columnGap/2, endY, x+columnGap, endY)
		x += columnGap
		y = endY
	}
	if to.X > x+columnGap {
		curveTo(from.Y + boxHeight + rowGap/2)
		x = to.X - columnGap
		path += fmt.Sprint("H", x)
	}
	curveTo(to.Y + boxHeight/2)
	return path
}
