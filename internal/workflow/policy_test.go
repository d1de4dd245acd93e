package workflow_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	. "github.com/batonqueue/baton/internal/workflow"
)

func TestOnlyAPersonSetsThePolicy(t *testing.T) {
	directly := func(landing string) string {
		return fmt.Sprintf(`"policy": {"human_review": "direct", "landing": %q}`, landing)
	}
	for name, test := range map[string]struct {
		from, to string
		by       access.Actor
		refused  refusal.Reason
	}{
		"a key tightens it":                 {"", direct, worker, refusal.PersonOnly},
		"a key leaves it as it is":          {direct, direct, worker, ""},
		"an assistant tightens it":          {"", direct, assistant, ""},
		"an assistant loosens it":           {"", byAgent, assistant, ""},
		"an assistant loosens a direct one": {direct, byAgent, assistant, refusal.PersonOnly},
		"an assistant switches landing off": {directly("pull_request"), directly("none"), assistant, ""},
		"but not on, to merge":              {directly("none"), directly("merge"), assistant, refusal.PersonOnly},
		"or to open pull requests":          {directly("none"), directly("pull_request"), assistant, refusal.PersonOnly},
		"nor from those to merging":         {directly("pull_request"), directly("merge"), assistant, refusal.PersonOnly},
		"though back again":                 {directly("merge"), directly("pull_request"), assistant, ""},
		"a person loosens a direct one":     {direct, byAgent, person, ""},
	} {
		_, err := newQueue(t, test.from).project.Edited(test.by, *decode[ProjectFields](t, "{%s}", test.to))
		require.Equal(t, test.refused, refusal.ReasonOf(err), name)
	}
}

// If any two steps that an actor may make are also allowed as one, so is a path of any length.
// The policies are all that differ in human_review, which decides who may loosen, and in any two other settings.
func TestNoPathLoosensAPolicyMoreEasilyThanOneStep(t *testing.T) {
	settings := reflect.VisibleFields(reflect.TypeFor[Policy]())
	humanReview, _ := reflect.TypeFor[Policy]().FieldByName("HumanReview")
	for i, first := range settings {
		for _, second := range settings[:i] {
			if first.Name == humanReview.Name || second.Name == humanReview.Name {
				continue
			}
			changes := everyChange(t, humanReview, first, second)
			for _, by := range []access.Actor{worker, assistant, person} {
				requireNoDetour(t, by, changes)
			}
		}
	}
}

// everyChange returns each combination of the settings' values, as the JSON members that set it.
func everyChange(t *testing.T, settings ...reflect.StructField) []string {
	changes := []string{""}
	for _, setting := range settings {
		var longer []string
		for _, change := range changes {
			for _, value := range valuesOf(t, setting) {
				longer = append(longer, strings.TrimPrefix(fmt.Sprintf("%s, %q: %s", change, setting.Tag.Get("json"), value), ", "))
			}
		}
		changes = longer
	}
	return changes
}

// valuesOf returns all values of a setting as JSON, or enough of them to stand in each relation to one another.
func valuesOf(t *testing.T, setting reflect.StructField) (values []string) {
	switch setting.Type.Kind() {
	case reflect.Bool:
		return []string{"false", "true"}
	case reflect.Int:
		return []string{"1", "2", "3"}
	case reflect.Int64, reflect.Float64:
		return []string{"0", "1", "2"}
	case reflect.Slice:
		return []string{`[]`, `["a"]`, `["b"]`, `["a", "b"]`}
	}
	require.NotEmpty(t, setting.Tag.Get("enum"), "this test has no values for %s", setting.Name)
	for value := range strings.SplitSeq(setting.Tag.Get("enum"), ",") {
		values = append(values, fmt.Sprintf("%q", value))
	}
	return values
}

func requireNoDetour(t *testing.T, by access.Actor, changes []string) {
	fields := make([]ProjectFields, len(changes))
	for i, change := range changes {
		fields[i] = *decode[ProjectFields](t, `{"policy": {%s}}`, change)
	}
	allowed := make([][]bool, len(changes))
	for from := range changes {
		project, err := NewProject(person, &CreateProjectArgs{ProjectFields: fields[from]})
		require.NoError(t, err)
		for to := range changes {
			_, err := project.Edited(by, fields[to])
			allowed[from] = append(allowed[from], err == nil)
		}
	}
	for from := range changes {
		for via := range changes {
			for to := range changes {
				if allowed[from][via] && allowed[via][to] && !allowed[from][to] {
					t.Fatalf("%s may not go from\n%s\nto\n%s\nin one step, but may by way of\n%s", by.Credential, changes[from], changes[to], changes[via])
				}
			}
		}
	}
}
