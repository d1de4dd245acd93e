package find

import (
	"path"
	"slices"
	"strings"
)

// makefile is what was read of a Makefile and of those that it includes.
type makefile struct {
	variables map[string]string
	// needs and recipes are by target, and first is the one that make runs if none is named.
	needs, recipes map[string][]string
	first          string
}

// make follows a call of make into the recipes of its targets.
func (r *reach) make(arguments []string, from origin) {
	names := []string{"GNUmakefile", "makefile", "Makefile"}
	var targets []string
	previous := ""
	for _, word := range withShortOptions(arguments) {
		switch {
		case previous == "-C":
			from = r.enter(word, from)
		case previous == "-f":
			names = []string{word}
		case words("-j -l").Has(previous) && (strings.Trim(word, "0123456789.") == "" || word[0] == '$'):
			// This is the option's number. It may have none, and then a target can follow.
		case !strings.HasPrefix(word, "-") && !strings.Contains(word, "="):
			targets = append(targets, word)
		}
		previous = word
	}
	key := strings.Join(slices.Concat([]string{"make", from.folders[0]}, names, targets), " ")
	if r.followed[key] {
		return
	}
	r.followed[key] = true
	from.direct = true
	m := &makefile{variables: map[string]string{"MAKE": "make"}, needs: map[string][]string{}, recipes: map[string][]string{}}
	read := map[string]bool{}
	for _, name := range names {
		r.readMakefile(m, path.Join(from.folders[0], name), from, read)
	}
	if len(targets) == 0 {
		targets = []string{m.first, strings.TrimSpace(m.variables[".DEFAULT_GOAL"])}
	}
	for done := map[string]bool{}; len(targets) > 0; targets = targets[1:] {
		target := targets[0]
		if done[target] {
			continue
		}
		done[target] = true
		targets = append(targets, m.needs[target]...)
		for _, recipe := range slices.Concat(m.recipes[target], m.recipes["%"]) {
			r.shell(m.expand(recipe), from)
		}
	}
}

// withShortOptions returns the arguments of make with the options -C, -f, -j and -l in that form, and each one's value as the next word.
func withShortOptions(arguments []string) (list []string) {
	short := map[string]string{"--directory": "-C", "--file": "-f", "--makefile": "-f", "--jobs": "-j", "--load-average": "-l"}
	for _, word := range arguments {
		option, value, _ := strings.Cut(word, "=")
		if short[option] != "" {
			word = short[option] + value
		}
		if len(word) > 2 && words("-C -f -j -l").Has(word[:2]) {
			list = append(list, word[:2], word[2:])
		} else {
			list = append(list, word)
		}
	}
	return list
}

// readMakefile notes a file of make, which need not exist, since adding it would change what make does.
func (r *reach) readMakefile(m *makefile, name string, from origin, read map[string]bool) {
	if read[name] {
		return
	}
	read[name] = true
	r.files[name] = "The build file that the checks run"
	file := r.f.before.files[name]
	if file != nil && file.Mode == Link {
		r.readMakefile(m, r.f.linked(file), from, read)
		return
	}
	var targets []string
	for _, text := range withoutComments(strings.ReplaceAll(r.f.text(file), "\\\n", " ")) {
		keyword, rest, _ := strings.Cut(strings.TrimSpace(text), " ")
		variable, value, assigns := strings.Cut(text, "=")
		left, right, isRule := strings.Cut(text, ":")
		switch {
		case strings.HasPrefix(text, "\t"):
			for _, target := range targets {
				m.recipes[target] = append(m.recipes[target], text)
			}
		case words("include -include sinclude").Has(keyword):
			for word := range strings.FieldsSeq(strings.NewReplacer("$(wildcard", "", ")", "").Replace(m.expand(rest))) {
				for _, included := range r.named(word, from) {
					r.readMakefile(m, included, from, read)
				}
			}
		case assigns && !strings.Contains(strings.TrimRight(variable, ":"), ":"):
			variable = strings.TrimPrefix(strings.TrimRight(variable, ":?+! \t"), "export ")
			m.variables[variable] = strings.TrimSpace(m.variables[variable] + " " + value)
		case isRule:
			targets = strings.Fields(m.expand(left))
			needs, recipe, _ := strings.Cut(right, ";")
			for i, target := range targets {
				if strings.Contains(target, "%") {
					target = "%"
					targets[i] = target
				} else if m.first == "" && target[0] != '.' {
					m.first = target
				}
				m.needs[target] = append(m.needs[target], strings.Fields(m.expand(needs))...)
				m.recipes[target] = append(m.recipes[target], recipe)
			}
		}
	}
}

// expand puts the values of variables into a text. It stops after a number of them, since a variable can name itself.
func (m *makefile) expand(text string) string {
	const maxExpansions = 50
	for from, count := 0, 0; count < maxExpansions; {
		dollar := strings.IndexByte(text[from:], '$')
		if dollar < 0 {
			break
		}
		start := from + dollar
		length := strings.IndexAny(text[start:], ")}")
		value, known := m.variables[text[min(start+2, start+max(length, 0)):start+max(length, 0)]]
		if !known || length < 2 {
			from = start + 1
			continue
		}
		text = text[:start] + value + text[start+length+1:]
		count++
	}
	return text
}
