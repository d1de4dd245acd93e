package syntax

import (
	"slices"
	"strings"
	"unicode"
)

const (
	functionWords  Words = "func def function fn fun macro_rules"
	containerWords Words = "class mod struct enum interface trait type record object namespace"
	modifiers      Words = "export default async static abstract private protected internal public unsafe const extern open data sealed override suspend declare final"
	controlWords   Words = "if else for while switch catch try do return new synchronized throw with using lock foreach when await"
	testCalls      Words = "test it specify xit xtest fit testWidgets Run TEST_CASE"
	suiteCalls     Words = "describe suite context xdescribe fdescribe xcontext"
)

// name gives a statement that defines something its name and role.
func (p *parser) name(item *Item) {
	i := item.Head
	for modifiers.Has(item.At(i).Text) {
		i++
	}
	keyword := item.At(i).Text
	if Words("* !").Has(item.At(i + 1).Text) {
		i++
	}
	name := item.At(i + 1)
	switch {
	case p.language == Go && keyword == "func" && len(name.Items) == 1 && item.At(i+2).Kind == Word && item.At(i+3).Text == "(":
		receiver := name.Items[0].Parts
		item.Role = Function
		item.Name = receiver[len(receiver)-1].Text + "." + item.At(i+2).Text
	case functionWords.Has(keyword) && name.Kind == Word:
		item.Role = Function
		item.Name = name.Text
	case functionWords.Has(keyword) && name.Kind == String:
		item.Role = Function
		item.Name = name.Unquoted()
	case containerWords.Has(keyword) && name.Kind == Word:
		item.Role = Container
		item.Name = name.Text
	case p.language == Rust && keyword == "impl":
		item.Role = Container
		item.Name = joined(item.Parts[i:len(item.Parts)-1], " ")
	case p.language == Rust && strings.Contains(keyword, "test") && name.Text == "(" && len(name.Items) > 1 && name.Items[0].At(0).Kind == Word:
		// A macro makes this test.
		item.Role = Test
		item.Name = name.Items[0].At(0).Text
	case p.language != Python && p.language != Rust:
		p.nameCall(item)
	}
	if item.Role == Function && p.isTest(item) {
		item.Role = Test
	}
}

func joined(parts []Part, separator string) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.Text
	}
	return strings.Join(texts, separator)
}

// nameCall names a method that no keyword announces, and a test or a suite that a call makes.
func (p *parser) nameCall(item *Item) {
	parts := item.Parts[item.Head:]
	if at(parts, 0).Text == "await" {
		parts = parts[1:]
	}
	last := at(parts, len(parts)-1)
	open := lengthBefore(parts, "(")
	if last.Text == "{" && p.language != Go && open < len(parts) && at(parts, open-1).Kind == Word && !controlWords.Has(parts[0].Text) &&
		lengthBefore(parts, "=") > open && at(parts, open-2).Text != "." {
		item.Role = Function
		item.Name = parts[open-1].Text
		return
	}
	if last.Text != "(" || len(last.Items) == 0 || lengthBefore(parts, "=") < open || lengthBefore(parts, ":=") < open {
		return
	}
	title := last.Items[0].Parts[0]
	callee := parts[:open]
	hasCall := func(calls Words) bool {
		return calls.Has(at(callee, 0).Text) || at(callee, 1).Text == "." && calls.Has(at(callee, 2).Text)
	}
	switch {
	case title.Kind != String, len(last.Items) == 1 && !Words("test it").Has(at(callee, 0).Text):
		return
	case hasCall(suiteCalls):
		item.Role = Container
	case hasCall(testCalls):
		item.Role = Test
	default:
		return
	}
	item.Titled = true
	item.Name = title.Unquoted()
}

func (p *parser) isTest(item *Item) bool {
	if p.language == Go || p.language == Python {
		return TestPrefix(p.language, item.Name) != "" && item.Name != "TestMain" && !item.Annotated(Words("fixture").Has)
	}
	marked := item.Annotated(func(word string) bool {
		return Words("test Test").Any(strings.HasSuffix, word) || Words("Fact Theory TestCase TestMethod TestFactory test_case quickcheck").Has(word)
	})
	if p.language == Rust {
		return marked && !item.Annotated(Words("cfg").Has) || item.HasAttribute("test")
	}
	return marked || TestPrefix(p.language, item.Name) != ""
}

// HasAttribute reports whether an item of Rust has an attribute of this name.
func (item *Item) HasAttribute(name string) bool {
	return slices.ContainsFunc(item.Parts[:item.Head], func(part Part) bool {
		return len(part.Items) > 0 && part.Items[0].Parts[0].Text == name
	})
}

// LastName returns what follows the last dot of a name such as Cart.Total, or all of a name that has none.
func LastName(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// TestPrefix returns the start of a name by which a runner knows a test or a class of tests, or "".
func TestPrefix(language Language, name string) string {
	name = LastName(name)
	prefixes := []string{"test", "Test"}
	if language == Go {
		prefixes = []string{"Test", "Example", "Fuzz"}
	}
	for _, prefix := range prefixes {
		rest, ok := strings.CutPrefix(name, prefix)
		if ok && (language != Go || rest == "" || !unicode.IsLower([]rune(rest)[0])) {
			return prefix
		}
	}
	return ""
}

// Targets returns what a statement assigns to: plain names, and the parts of a target that is a member or an element of something.
func (item *Item) Targets() (names []string, member []Part) {
	parts := item.Parts[item.Head:]
	end := slices.IndexFunc(parts, func(part Part) bool { return Words("= := += -= *= /= |= &=").Has(part.Text) })
	if at(parts, 0).Text == "del" || at(parts, 0).Text == "delete" && at(parts, 1).Kind == Word {
		parts = parts[1:]
		end = len(parts)
	}
	if end < 1 || item.Role != Statement {
		return nil, nil
	}
	left := parts[:end]
	declares := Words("const let var val static").Has(left[0].Text)
	last := left[end-1]
	if !declares && (at(left, end-2).Text == "." || last.Text == "[" && end > 1) && lengthBefore(left, ":") == end {
		return nil, left
	}
	left = left[:lengthBefore(left, ":")]
	for i, part := range left {
		switch {
		case part.Kind == Group && (declares && i == 1 || i == 0):
			names = append(names, lastWords(part.Items)...)
		case part.Kind == Word && (declares && i == 1 || !declares && i+1 == len(left) || at(left, i+1).Text == ","):
			names = append(names, part.Text)
		}
	}
	return names, nil
}

// lastWords returns the word that ends each item, where one does.
func lastWords(items []*Item) []string {
	var words []string
	for _, item := range items {
		last := item.Parts[len(item.Parts)-1]
		if last.Kind == Word {
			words = append(words, last.Text)
		}
	}
	return words
}

// Names is what some code does with names.
type Names struct {
	// Declared are those that it defines, assigns to, or takes as parameters, fields and keys.
	Declared map[string]bool
	// Used are those that it has other than as a key or as a member of something else than self.
	Used map[string]bool
	// All are all its words.
	All map[string]bool
}

// NamesIn returns the names in the items.
func NamesIn(language Language, items ...*Item) Names {
	names := Names{Declared: map[string]bool{}, Used: map[string]bool{}, All: map[string]bool{}}
	for item := range All(items...) {
		for _, name := range item.Declares(language) {
			names.Declared[name] = true
		}
		for i, part := range item.Parts {
			if part.Kind != Word {
				continue
			}
			names.All[part.Text] = true
			if item.Uses(i) {
				names.Used[part.Text] = true
			}
		}
	}
	return names
}

// Uses reports whether the word at an index stands for itself, and is neither a key nor a member of something else than self.
func (item *Item) Uses(i int) bool {
	if Words(". ?.").Has(item.At(i - 1).Text) {
		return Words("self this").Has(item.At(i - 2).Text)
	}
	return i > 0 || item.At(1).Text != ":"
}

// Declares returns the names that the item itself declares, without those in its blocks.
func (item *Item) Declares(language Language) []string {
	names, member := item.Targets()
	if len(member) > 0 && Words("self this exports module").Has(member[0].Text) {
		names = append(names, member[len(member)-1].Text)
	}
	if item.Name != "" && !item.Titled {
		names = append(names, LastName(item.Name))
	}
	first := item.At(item.Head).Text
	inLoopHeader := first == "for"
	inClosureHeader := false
	for i, part := range item.Parts {
		before := item.At(i - 1).Text
		after := item.At(i + 1).Text
		inLoopHeader = part.Text == "for" || inLoopHeader && !Words("in := range").Has(part.Text)
		inClosureHeader = inClosureHeader != (language == Rust && part.Text == "|")
		switch {
		case part.Kind == Word:
			isVariable := Words("const let var as").Has(before) || Words("=> ->").Has(after) || after == ":" && i < 3 && before != "." && before != "case"
			if isVariable || inLoopHeader || inClosureHeader {
				names = append(names, part.Text)
			}
		case part.Text == "(" && language == Python && item.Role == Test:
			// The parameters of a test choose its fixtures, so another name is another test.
		case part.Text == "(" && i >= item.Head && (item.Name != "" && !item.Titled || Words("func function catch const var").Has(before) || Words("=> ->").Has(after)),
			part.Text == "{" && (Words("struct interface").Has(before) || item.Role == Container && !item.Titled && language != Python):
			names = append(names, fieldNames(language, part.Items)...)
		}
	}
	return names
}

// fieldNames returns the names of parameters, fields or an enum's members.
func fieldNames(language Language, items []*Item) []string {
	var names []string
	for _, item := range items {
		if item.Role != Statement {
			continue
		}
		parts := item.Parts[item.Head:]
		parts = parts[:lengthBefore(parts, "=")]
		own := 0
		if language == Java || language == C {
			own = len(parts) - 1
		}
		for i, part := range parts {
			if part.Kind == Word && (i == own || at(parts, i+1).Text == "," || at(parts, i-1).Text == ",") {
				names = append(names, part.Text)
			}
		}
	}
	return names
}
