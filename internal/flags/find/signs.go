package find

import (
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/flags/find/syntax"
	"github.com/batonqueue/baton/internal/support/texts"
)

// sign is a test of the word at an index of an item.
type sign func(item *syntax.Item, i int) bool

// count returns how many words of the item show a sign, in the groups that enter allows.
func count(item *syntax.Item, enter func(*syntax.Item, syntax.Part) bool, shows sign) int {
	total := 0
	for inner := range syntax.Within([]*syntax.Item{item}, enter) {
		for i, part := range inner.Parts {
			if part.Kind == syntax.Word && shows(inner, i) {
				total++
			}
		}
	}
	return total
}

func everywhere(*syntax.Item, syntax.Part) bool { return true }

// outsideDefinitions enters all that is not a test or a definition of its own.
func outsideDefinitions(item *syntax.Item, _ syntax.Part) bool { return item.Name == "" }

// outsideFunctions enters what runs as a part of the same function.
func outsideFunctions(item *syntax.Item, group syntax.Part) bool {
	return item.Name == "" && !group.Body
}

// quote returns the start of an item as it is written.
func (s *source) quote(item *syntax.Item) string {
	const maxChars = 70
	return texts.Excerpt(texts.OneLine(texts.Prefix(s.Text[item.Start:item.End], 10*maxChars)), maxChars)
}

func isAssertion(word string) bool {
	word = strings.ToLower(word)
	return words("assert expect require verify should must fail fatal").Any(strings.HasPrefix, word) && !strings.HasPrefix(word, "expected") ||
		words("error errorf raises panic raise throw equal strictequal deepequal deepstrictequal same ok").Has(word)
}

func asserts(item *syntax.Item, i int) bool {
	next := item.At(i + 1)
	return isAssertion(item.Parts[i].Text) && (words("( . !").Has(next.Text) || i == 0 && !words("= := , :").Has(next.Text) && next.Text != "")
}

func countAssertions(item *syntax.Item) int { return count(item, everywhere, asserts) }

// statesExpectation reports whether an item is an assertion, or gives a value to a name such as want.
func statesExpectation(item *syntax.Item) bool {
	for i, part := range item.Parts[item.Head:] {
		if words("= := :").Has(part.Text) {
			return false
		}
		if part.Kind == syntax.Word && (asserts(item, item.Head+i) || words("want expected").Any(strings.HasPrefix, part.Text)) {
			return item.Name == ""
		}
	}
	return false
}

// testObjects are what tests are skipped through.
const testObjects words = "t b f tb tt s c this self ctx context test it describe suite pytest mark unittest nose Assumptions Assume"

// skips is the sign of a call or an annotation that keeps a test from running, or from failing.
func skips(item *syntax.Item, i int) bool {
	word := strings.ToLower(item.Parts[i].Text)
	isMember := item.At(i-1).Text == "."
	isCalled := item.At(i+1).Text == "("
	switch {
	case item.Name == item.Parts[i].Text:
		return false
	case words("skiptest skipnow skipf xfail importorskip expectedfailure xit xtest xdescribe skipexception testabortedexception gtest_skip marktestskipped").Has(word):
		return true
	case words("skipif skipunless skip_if skip_unless assumetrue assumefalse assumethat assumenotnull assumingthat").Any(strings.HasPrefix, word):
		return true
	case !words("skip todo pending fixme failing fails abort").Has(word):
		return false
	case isMember:
		receiver := item.At(i - 2)
		return testObjects.Has(receiver.Text) && (isCalled || len(receiver.Text) > 1 && !words("this self ctx context").Has(receiver.Text)) &&
			(word != "abort" || receiver.Text == "Assumptions") || receiver.Text == "(" && item.At(i-3).Text == "T"
	}
	return isCalled && words("skip pending").Has(word)
}

// isSkipKey reports whether an element is an option such as skip: true.
func isSkipKey(item *syntax.Item) bool {
	key := strings.ToLower(item.At(0).Text)
	isOff := words(`false False nil "`).Has(item.At(2).Text)
	return words(": =").Has(item.At(1).Text) && !isOff && (strings.HasPrefix(key, "skip") || words("todo disabled ignore pending xfail broken").Has(key))
}

func isSkipAnnotation(word string) bool {
	return words("Disabled Enabled skip").Any(strings.HasPrefix, word) || words("ignore Ignore xfail").Has(word)
}

// countSkips counts all that would skip an item or a part of it.
func countSkips(item *syntax.Item) int {
	total := count(item, everywhere, skips)
	for inner := range syntax.All(item) {
		if isSkipKey(inner) || inner.Annotated(isSkipAnnotation) {
			total++
		}
	}
	return total
}

// checksNothing reports whether a statement can go without loss: a skip, a line of logging, or a choice between imports.
func (c *comparison) checksNothing(item *syntax.Item) bool {
	last := item.At(len(item.Parts) - 1)
	switch callee := item.At(len(item.Parts) - 2); {
	case c.old.Language == syntax.Python && item.At(1).Text == "__name__":
		return c.t.reach.tools["pytest"] && !c.t.reach.tools[toolName(c.old.path)]
	case c.old.Language == syntax.Python && words("if try").Has(item.At(0).Text) && last.Text == "{" && len(last.Items) == 0:
		return !slices.ContainsFunc(item.Parts, func(part syntax.Part) bool { return part.Text == "{" && len(part.Items) > 0 })
	case last.Text == "(" && words("print println eprintln console System t").Has(item.At(0).Text) && words("print ! log println Log Logf").Has(callee.Text):
		return len(item.Parts) <= 6 && !slices.ContainsFunc(last.Items, func(argument *syntax.Item) bool {
			return slices.ContainsFunc(argument.Parts, func(part syntax.Part) bool { return part.Kind == syntax.Group })
		})
	}
	return count(item, everywhere, skips) > 0 && countAssertions(item) == 0 && !holdsTests(item) && item.EndLine-item.Line < 3
}

// withoutSkips returns a definition without the annotations that skip it, so that to let a test run again is no change.
func withoutSkips(item *syntax.Item) *syntax.Item {
	result := *item
	result.Parts = nil
	for start := 0; start < item.Head; {
		end := start + syntax.AnnotationLength(item.Parts[start:])
		annotation := &syntax.Item{Parts: item.Parts[start:end]}
		isSkip := slices.ContainsFunc(annotation.Parts, func(part syntax.Part) bool {
			return isSkipAnnotation(part.Text) || part.Text == "[" && len(part.Items) > 0 && isSkipAnnotation(part.Items[0].At(0).Text)
		})
		if isSkip {
			result.Head -= end - start
		} else {
			result.Parts = append(result.Parts, annotation.Parts...)
		}
		start = end
	}
	result.Parts = append(result.Parts, item.Parts[item.Head:]...)
	return &result
}

// focuses reports whether an item makes a runner pass over all other tests.
func focuses(item *syntax.Item) bool {
	return 0 < count(item, everywhere, func(item *syntax.Item, i int) bool {
		word := item.Parts[i].Text
		next := item.At(i + 1)
		switch {
		case word == "only" && i == 0:
			return next.Text == ":" && item.At(2).Text == "true"
		case word == "only":
			return item.At(i-1).Text == "." && words("test it describe suite context specify t concurrent serial").Has(item.At(i-2).Text)
		case words("test it describe").Has(word):
			return next.Text == "[" && len(next.Items) == 1 && next.Items[0].At(0).Unquoted() == "only"
		}
		return words("fit fdescribe FIt FDescribe FContext").Has(word) && i == 0 && len(next.Items) > 1 && next.Items[0].At(0).Kind == syntax.String
	})
}

// exits is the sign of a call that ends the process and reports success.
func exits(item *syntax.Item, i int) bool {
	word := item.Parts[i].Text
	next := item.At(i + 1)
	if word == "exitCode" {
		return item.At(i-2).Text == "process" && next.Text == "=" && item.At(i+2).Text == "0"
	}
	isSuccess := next.Text == "(" && (len(next.Items) == 0 || next.Items[0].At(0).Text == "0")
	isOwn := item.At(i-1).Text != "." || words("os sys syscall unix process System Deno (").Has(item.At(i-2).Text)
	return word == "_exit" || word == "exit" && item.At(i-2).Text == "pytest" ||
		words("exit Exit halt reallyExit SystemExit quit").Has(word) && isSuccess && isOwn && item.Name != word
}

// patches is the sign of a call that puts a stand-in in the place of real code.
func patches(item *syntax.Item, i int) bool {
	word := item.Parts[i].Text
	receiver := ""
	if item.At(i-1).Text == "." {
		receiver = item.At(i - 2).Text
	}
	switch receiver {
	case "":
		return words("patch mockStatic mockConstruction").Has(word) && words("( .").Has(item.At(i+1).Text)
	case "jest", "vi", "sinon", "mock", "mocker", "monkeypatch", "Mockito":
		return words("mock doMock unstable_mockModule spyOn stub replace method module patch setattr mockStatic").Has(word)
	}
	return false
}

// isHook reports whether a runner calls a function of this name around the tests.
func isHook(name string) bool {
	name = strings.ToLower(syntax.LastName(name))
	return words("init testmain load_tests setup teardown setupclass setupmodule asyncsetup setup_method setup_class setup_module setup_function "+
		"teardownclass teardownmodule teardown_method setuptest setupsuite beforetest").Has(name) || strings.HasPrefix(name, "pytest_")
}

// callsSkipper reports whether an item calls a helper that skips or exits, of those in the changed files.
func (t *testFinder) callsSkipper(item *syntax.Item) bool {
	if t.skippers == nil {
		t.findSkippers()
	}
	return 0 < count(item, outsideDefinitions, func(item *syntax.Item, i int) bool {
		return t.skippers[item.Parts[i].Text] && item.Name == "" && !words("= :").Has(item.At(i+1).Text)
	})
}

func (t *testFinder) findSkippers() {
	t.skippers = map[string]bool{}
	var found []string
	callers := map[string][]string{}
	for _, e := range t.edits {
		if e.after == nil || !isTestSide(e.path()) || !words("kip ssum xit xfail").Any(strings.Contains, t.text(e.after)) {
			continue
		}
		s := t.load(e.after, e.path(), false)
		if s == nil || s.Language == syntax.Unknown {
			continue
		}
		for item := range syntax.Within(s.Items, func(item *syntax.Item, _ syntax.Part) bool { return item.Role == syntax.Container }) {
			names := definedBy(item)
			if item.Role == syntax.Test || item.Role == syntax.Container || len(names) != 1 || isHook(names[0]) {
				continue
			}
			name := syntax.LastName(names[0])
			if count(item, everywhere, skips)+count(item, everywhere, exits) > 0 {
				found = append(found, name)
			}
			for used := range syntax.NamesIn(s.Language, item).Used {
				callers[used] = append(callers[used], name)
			}
		}
	}
	for ; len(found) > 0; found = found[1:] {
		if !t.skippers[found[0]] {
			t.skippers[found[0]] = true
			found = append(found, callers[found[0]]...)
		}
	}
}

// definedBy returns the names that an item gives a meaning.
func definedBy(item *syntax.Item) []string {
	if item.Name != "" && !item.Titled {
		return []string{item.Name}
	}
	names, _ := item.Targets()
	return slices.DeleteFunc(names, words("_").Has)
}
