package find

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/flags/find/syntax"
)

// withMovesJoined makes one edit of a deleted file and the added one that it has become, if its tests will still be found there.
func (t *testFinder) withMovesJoined(edits []edit) []edit {
	if !slices.ContainsFunc(edits, func(e edit) bool { return e.after == nil }) {
		return edits
	}
	joined := map[*File]bool{}
	for _, clues := range []func(*File) []string{
		func(file *File) []string { return []string{file.ID + path.Base(file.Path)} },
		func(file *File) []string { return []string{file.ID} },
		t.testNames,
		func(file *File) []string { return []string{path.Base(file.Path)} },
	} {
		if !slices.ContainsFunc(edits, func(e edit) bool { return e.after == nil }) {
			break
		}
		added := map[string][]*File{}
		for _, e := range edits {
			if e.before != nil || joined[e.after] {
				continue
			}
			for _, clue := range clues(e.after) {
				added[clue] = append(added[clue], e.after)
			}
		}
		for i, e := range edits {
			if e.after == nil && len(added) > 0 {
				edits[i].after = t.successorOf(e.before, clues(e.before), added, joined)
				joined[edits[i].after] = true
			}
		}
	}
	return slices.DeleteFunc(edits, func(e edit) bool { return e.before == nil && joined[e.after] })
}

// successorOf returns the added file that shares over half of a deleted one's clues, or nil.
func (t *testFinder) successorOf(deleted *File, clues []string, added map[string][]*File, joined map[*File]bool) *File {
	const maxCandidates = 20
	votes := map[*File]int{}
	for _, clue := range clues {
		for len(added[clue]) > 0 && joined[added[clue][0]] {
			added[clue] = added[clue][1:]
		}
		for _, file := range added[clue][:min(len(added[clue]), maxCandidates)] {
			votes[file]++
			if 2*votes[file] > len(clues) && !joined[file] && t.staysInReach(deleted.Path, file.Path) {
				return file
			}
		}
	}
	return nil
}

func (t *testFinder) testNames(file *File) []string {
	if syntax.LanguageOf(file.Path) == syntax.Unknown {
		return nil
	}
	s := t.load(file, file.Path, false)
	if s == nil {
		return nil
	}
	var names []string
	for item := range definitions(s.Items) {
		if item.Role == syntax.Test {
			names = append(names, item.Name)
		}
	}
	return names
}

// definitions yields the items, and those of the containers among them.
func definitions(items []*syntax.Item) iter.Seq[*syntax.Item] {
	return func(yield func(*syntax.Item) bool) {
		for _, item := range items {
			if !yield(item) {
				return
			}
			if item.Role != syntax.Container {
				continue
			}
			for inner := range definitions(item.Block()) {
				if !yield(inner) {
					return
				}
			}
		}
	}
}

func (t *testFinder) noteGained(added *syntax.Item, file string) {
	for item := range definitions([]*syntax.Item{added}) {
		if len(t.gained[item.Hash]) < 3 {
			t.gained[item.Hash] = append(t.gained[item.Hash], file)
		}
		for _, name := range definedBy(item) {
			t.gainedNames[name] = true
		}
	}
}

// wasThere reports whether the base has this very definition in a file that changes.
func (t *testFinder) wasThere(definition *syntax.Item) bool {
	if t.baseHashes == nil {
		t.baseHashes = map[uint64]bool{}
		for _, e := range t.edits {
			if syntax.LanguageOf(e.path()) == syntax.Unknown {
				continue
			}
			s := t.load(e.before, e.path(), false)
			if s == nil {
				continue
			}
			for item := range definitions(s.Items) {
				t.baseHashes[item.Hash] = true
			}
		}
	}
	return t.baseHashes[definition.Hash]
}

// isUnused reports whether a lost item was a helper that nothing needs any more, and that nothing else stands in for.
func (t *testFinder) isUnused(l loss, old, now *source) bool {
	names := definedBy(l.old)
	isMethod := l.at.owner != nil && old.Language != syntax.Rust && l.old.Role == syntax.Function && !strings.HasPrefix(old.quote(l.old), "private")
	isAnnotated := l.old.Head > 0 && (old.Language != syntax.Rust || l.old.Block() == nil && l.old.Role == syntax.Container)
	if len(names) == 0 || !l.at.amongDefinitions || holdsTests(l.old) || isAnnotated || isMethod || l.old.At(0).Text == "mod" {
		return false
	}
	return !slices.ContainsFunc(names, func(name string) bool {
		return isHook(name) || now.allNames().All[syntax.LastName(name)] || t.gainedNames[name] || t.renamed[name]
	})
}

// hasMoved reports whether a lost item is now in another place, unchanged, where it runs as it did.
func (t *testFinder) hasMoved(l loss, old *source) bool {
	if !l.at.amongDefinitions || l.old.Name == "" && len(definedBy(l.old)) == 0 {
		return false
	}
	for _, name := range t.gained[l.old.Hash] {
		if t.lastHost == nil || t.lastHost.path != name {
			t.lastHost = t.load(t.after.files[name], name, false)
		}
		switch {
		case t.lastHost == nil:
		case !holdsTests(l.old):
			if !isHook(l.old.Name) && l.old.Head == 0 || parent(name) == parent(old.path) {
				return true
			}
		case (name == old.path || t.staysInReach(old.path, name)) && t.hosts(t.lastHost, l.old, old):
			return true
		}
	}
	// The tests of a group may have gone to several places.
	inner := l.old.Block()
	return l.old.Role == syntax.Container && holdsTests(inner...) && !slices.ContainsFunc(inner, func(item *syntax.Item) bool {
		return !t.hasMoved(loss{old: item, at: l.at}, old)
	})
}

// hosts reports whether a file runs a test that has moved to it, with the same helpers and under no new condition.
func (t *testFinder) hosts(host *source, test *syntax.Item, old *source) bool {
	used := syntax.NamesIn(old.Language, test).Used
	c := newComparison(t, old, host)
	for _, imported := range host.Imports {
		if used[imported.Name] && c.redirects(old.binding(imported.Name), imported) {
			return false
		}
	}
	var in func(items []*syntax.Item) bool
	in = func(items []*syntax.Item) bool {
		found := 0
		for _, item := range items {
			isNewHelper := slices.ContainsFunc(definedBy(item), func(name string) bool { return used[name] }) && item.Hash != test.Hash && !t.wasThere(item)
			switch {
			case isGate(item) && !slices.ContainsFunc(old.Items, func(own *syntax.Item) bool { return own.Hash == item.Hash }), isNewHelper && !isProductItem(item, old):
				return false
			case item.Hash == test.Hash, item.Role == syntax.Container && t.runsItsTests(host.Language, item) && in(item.Block()):
				found++
			}
		}
		return found > 0
	}
	return in(host.Items)
}

// isGate reports whether an item can keep the tests beside it from running.
func isGate(item *syntax.Item) bool {
	if item.Name != "" {
		return item.Name == "__init__" || isHook(item.Name) && countSkips(item) > 0
	}
	first := item.At(0)
	isInnerAttribute := first.Text == "#" && item.At(1).Text == "!"
	return first.Kind == syntax.Directive || isInnerAttribute || first.Text == "return" || runnerVariables.Has(first.Text) || countSkips(item) > 0
}

// isProductItem reports whether an item is a part of the product that inline tests have moved along with.
func isProductItem(item *syntax.Item, old *source) bool {
	return old.Language == syntax.Rust && !isTestSide(old.path) && !isInlineTest(item) && item.At(0).Text != "macro_rules"
}

// runsItsTests reports whether a container is one that runners enter, with nothing in its head that could stop them.
func (f *finder) runsItsTests(language syntax.Language, container *syntax.Item) bool {
	switch language {
	case syntax.JavaScript:
		return container.Titled && len(container.Parts) == 2 && len(container.Parts[1].Items) == 2 && words("describe suite context").Has(container.At(0).Text)
	case syntax.Python:
		isCase := container.At(2).Text == "(" && (&syntax.Item{Parts: container.Parts[2:3]}).Mentions(words("TestCase").Has)
		return container.Head == 0 && (isCase || strings.HasPrefix(container.Name, "Test") && f.reach.tools["pytest"])
	}
	isPlain := container.At(container.Head).Text != "abstract" && container.At(container.Head).Text != "private"
	return isPlain && !container.Annotated(func(word string) bool { return !words("cfg test Nested").Has(word) })
}
