package chart

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestATaskStandsAfterAllThatItWaitsForAndNoArrowCrossesABox(t *testing.T) {
	graph := NewGraph([]Node{{ID: 1, Label: "a"}, {ID: 2, After: []int64{1, 3}}, {ID: 3, After: []int64{1}, Label: "c"}, {ID: 4}})
	var places [][2]int
	for _, box := range graph.Boxes {
		places = append(places, [2]int{box.X, box.Y})
	}
	assert.Equal(t, [][2]int{{0, 0}, {544, 0}, {272, 0}, {0, 66}}, places)
	assert.Equal(t, []string{"a", "c"}, graph.Boxes[1].WaitsFor)
	assert.Equal(t, "M224 26C248 26 248 59 272 59H496C520 59 520 26 544 26", graph.Arrows[0], "it passes below the box in between")
}
