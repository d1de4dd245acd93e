package panel

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/transport/problem"
)

// setRefusal makes err the reason why the page is shown, in words for people.
func (req *request) setRefusal(err error) {
	req.refusal = new(problem.Of(req.ctx, req.log, err))
	if refused, isRefusal := errors.AsType[*refusal.Error](err); isRefusal {
		req.refusal.Detail = refused.ForPeople()
	}
}

var itemNumber = regexp.MustCompile(`\[\d+\]`)

// textArguments are the arguments that the one text of a move's form can become.
var textArguments = []string{"body", "note", "remarks", "answer", "reason", "instructions"}

// refusedField returns the name of the posted form's field that the refusal is about, or "".
func (req *request) refusedField() string {
	if req.refusal == nil {
		return ""
	}
	path := itemNumber.ReplaceAllString(req.refusal.Field, "")
	name := path[strings.LastIndex(path, ".")+1:]
	position := req.refusedStage()
	switch {
	case req.unoffered != "":
		return req.unoffered
	case position > 0:
		return stageField(req.stageKeys()[position-1], name)
	case slices.Contains(textArguments, name):
		return "text"
	case req.values.Has(path):
		return path
	default:
		return name
	}
}

// refusedStage returns the position in the task form of the stage that the refusal is about, or 0.
func (req *request) refusedStage() int {
	var index int
	if _, err := fmt.Sscanf(req.refusal.Field, "stages[%d]", &index); err != nil || index >= len(req.stageKeys()) {
		return 0
	}
	return index + 1
}

// Explanation words the refusal for a person, who knows a field by its label and has not seen the names of arguments.
func (f form) Explanation() string {
	refused := f.req.refusal
	rest, named := strings.CutPrefix(refused.Detail, refused.Field+" ")
	if !named {
		return texts.Capitalize(refused.Detail)
	}
	name := f.req.refusedField()
	subject := humanize(name)
	if label := f.req.labelsShown[name]; label != "" {
		subject = "“" + label + "”"
	}
	if position := f.req.refusedStage(); position > 0 {
		subject += fmt.Sprint(" of stage ", position)
	}
	return subject + " " + screenWords().Replace(rest)
}

// screenWords replaces the values of arguments that a refusal may list with what the screen calls them.
var screenWords = sync.OnceValue(func() *strings.Replacer {
	pairs := []string{"whose review_mode is human or both", "that a person reviews", string(access.ScopeLand), scopeWords[access.ScopeLand].Label}
	for _, permission := range account.Permissions() {
		if permission != account.MayAdmin {
			label := scopeWords[permission.Scope()].Label
			pairs = append(pairs, string(permission), label, string(permission.Scope()), label)
		}
	}
	return strings.NewReplacer(pairs...)
})
