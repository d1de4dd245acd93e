package find

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/flags"
	"github.com/batonqueue/baton/internal/flags/find/syntax"
	"github.com/batonqueue/baton/internal/support/texts"
)

// setting is one thing in a manifest that decides what a check does.
type setting struct {
	key, value string
	// mayCome says that adding it takes nothing from the checks, as with a member of a workspace. mayGo says so of removing it.
	mayCome, mayGo bool
}

func (s setting) String() string { return strings.TrimSuffix(s.key+" = "+s.value, " = ") }

// readSettings returns the settings of a manifest that the checks depend on.
type readSettings func(r *reach, name, text string) ([]setting, error)

// settingsReader returns the reader for a manifest, or nil for any other file.
func settingsReader(name string) readSettings {
	switch base := path.Base(name); {
	case words("package.json deno.json composer.json").Has(base):
		return packageSettings
	case base == "pnpm-workspace.yaml":
		return pnpmSettings
	case base == "pyproject.toml":
		return pyprojectSettings
	case base == "setup.cfg" || base == "tox.ini":
		return iniSettings
	case base == "Cargo.toml":
		return cargoSettings
	case base == "go.mod":
		return goModSettings
	case base == "pom.xml":
		return pomSettings
	case words("*.gradle *.gradle.kts gradle.properties").Any(matches, base):
		return gradleSettings
	}
	return nil
}

// compareSettings flags a manifest if any of its settings changes, or if it cannot be read.
func (f *finder) compareSettings(e edit) {
	name := e.path()
	if !f.before.hasFolder(parent(name)) || !f.after.hasFolder(parent(name)) {
		// A package that comes brings its own checks. Of one that goes, the tests are flagged.
		return
	}
	before, readBefore := f.settingsOf(e.before)
	after, readAfter := f.settingsOf(e.after)
	if !readBefore || !readAfter {
		f.raise(f.flagFor(flags.Checks, e, fmt.Sprintf("A manifest that cannot be read %s, so the checks may have changed.", e.verb())))
		return
	}
	changed := slices.Concat(missing(before, after, true), missing(after, before, false))
	if len(changed) == 0 {
		return
	}
	var keys []string
	for _, l := range changed {
		key, _, _ := strings.Cut(l.text, " = ")
		if len(keys) < 3 && !slices.Contains(keys, texts.Excerpt(key, 80)) {
			keys = append(keys, texts.Excerpt(key, 80))
		}
	}
	flag := flagOn(flags.Checks, e, "Settings that decide what the checks do are changed: "+strings.Join(keys, ", ")+".", changed)
	lines, _ := f.linesOf(e)
	place := placeOf(changed[len(changed)-1], lines)
	flag.Line = place.number
	flag.Removed = place.removed
	f.raise(flag)
}

func (f *finder) settingsOf(file *File) (settings []setting, ok bool) {
	if file == nil {
		return nil, true
	}
	content, ok := f.read(file)
	if !ok || file.Mode == Link {
		return nil, false
	}
	settings, err := settingsReader(file.Path)(f.reach, file.Path, syntax.Plain(content))
	return settings, err == nil
}

// missing returns as lines the settings that others lack, apart from those that are free to come or go.
func missing(settings, others []setting, removed bool) []line {
	count := map[setting]int{}
	for _, s := range others {
		count[s]++
	}
	var lines []line
	for _, s := range settings {
		count[s]--
		if count[s] < 0 && (removed && !s.mayGo || !removed && !s.mayCome) {
			lines = append(lines, line{text: s.String(), removed: removed})
		}
	}
	return lines
}

// placeOf returns the changed line of a file that most likely holds a setting.
func placeOf(s line, lines []line) line {
	key, value, _ := strings.Cut(s.text, " = ")
	for _, clue := range []string{value, syntax.LastName(key), ""} {
		index := slices.IndexFunc(lines, func(l line) bool { return l.removed == s.removed && strings.Contains(l.text, clue) })
		if index >= 0 {
			return lines[index]
		}
	}
	return line{}
}
