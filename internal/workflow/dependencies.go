package workflow

import (
	"cmp"
	"slices"

	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/texts"
)

// Graph maps a task's id to the tasks that it depends on.
type Graph map[int64][]Dependency

// CheckNoCycle refuses the edited task's dependencies if they lead back to it, and gives the path.
// graph holds everything that can be reached from them.
func (m *Move) CheckNoCycle(graph Graph) error {
	visited := map[int64]bool{}
	var pathFrom func(dependencies []Dependency) []TaskRef
	pathFrom = func(dependencies []Dependency) []TaskRef {
		for _, next := range dependencies {
			if next.ID == m.Task.ID {
				return []TaskRef{next.Ref}
			}
			if visited[next.ID] {
				continue
			}
			visited[next.ID] = true
			if rest := pathFrom(graph[next.ID]); rest != nil {
				if !m.Actor.Sees(next.Project) {
					next.Ref = "(another project's task)"
				}
				return append([]TaskRef{next.Ref}, rest...)
			}
		}
		return nil
	}
	if path := pathFrom(m.Task.Dependencies); path != nil {
		return refusal.OfField(refusal.Invalid, "depends_on", "would make a cycle: %s → %s", m.Task.Ref, texts.Join(path, " → "))
	}
	return nil
}

// SameDependencies reports whether both tasks depend on the same ones.
func (t *Task) SameDependencies(other *Task) bool {
	return slices.Equal(t.dependencyIDs(), other.dependencyIDs())
}

func (t *Task) dependencyIDs() []int64 {
	ids := make([]int64, len(t.Dependencies))
	for i, dependency := range t.Dependencies {
		ids[i] = dependency.ID
	}
	return ids
}

// dependenciesOutside returns the task's dependencies, apart from those with these ids.
func (t *Task) dependenciesOutside(ids []int64) []Dependency {
	return slices.DeleteFunc(slices.Clone(t.Dependencies), func(d Dependency) bool { return slices.Contains(ids, d.ID) })
}

// InOrderOfID sorts dependencies as a task holds them, with each once.
func InOrderOfID(dependencies []Dependency) []Dependency {
	slices.SortFunc(dependencies, func(a, b Dependency) int { return cmp.Compare(a.ID, b.ID) })
	return slices.CompactFunc(dependencies, func(a, b Dependency) bool { return a.ID == b.ID })
}
