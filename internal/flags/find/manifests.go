package find

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v4"

	"github.com/batonqueue/baton/internal/flags/find/syntax"
)

// flatten returns the values of a decoded document, each with the path of its keys. The elements of a list share one, and the tables
// in a list are told apart by their names.
func flatten(key string, value any) []setting {
	var settings []setting
	switch value := value.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			settings = append(settings, flatten(strings.TrimPrefix(key+"."+name, "."), value[name])...)
		}
	case []any:
		for _, element := range value {
			table, _ := element.(map[string]any)
			name, _ := table["name"].(string)
			settings = append(settings, flatten(strings.TrimSuffix(key+"."+name, "."), element)...)
		}
		if len(value) == 0 {
			settings = []setting{{key: key, value: "[]"}}
		}
	default:
		settings = []setting{{key: key, value: fmt.Sprint(value)}}
	}
	return settings
}

// under reports whether the setting's key is one of the keys, or lies below one.
func (s setting) under(keys words) bool {
	return keys.Any(func(key, above string) bool { return key == above || strings.HasPrefix(key, above+".") }, s.key)
}

// pick returns the settings of a document for which the test holds. The test may say that one is free to come or go.
func pick(document map[string]any, test func(s *setting) bool) []setting {
	var picked []setting
	for _, s := range flatten("", document) {
		if test(&s) {
			picked = append(picked, s)
		}
	}
	return picked
}

// member marks an entry of a workspace's list, which is free to come unless it excludes something.
func member(s *setting) bool {
	s.mayGo = strings.HasPrefix(s.value, "!")
	s.mayCome = !s.mayGo
	return true
}

func packageSettings(r *reach, name, text string) ([]setting, error) {
	if !r.starts(nodeTools + " composer") {
		return nil, nil
	}
	var document map[string]any
	err := json.Unmarshal([]byte(text), &document)
	return pick(document, func(s *setting) bool {
		top, rest, _ := strings.Cut(s.key, ".")
		switch {
		case top == "scripts" || top == "tasks":
			return r.runsScript(name, rest) || path.Base(name) != "package.json" && r.tools[rest]
		case top == "workspaces":
			return member(s)
		case words("dependencies devDependencies optionalDependencies overrides resolutions pnpm").Has(top):
			// A test tool that is not the registry's is no longer that tool.
			s.mayGo = true
			dependency := syntax.LastName(s.key)
			isOwnCopy := strings.ContainsAny(s.value, ":/") && !words("workspace: catalog:").Any(strings.HasPrefix, s.value)
			return isOwnCopy && (isTestTool(dependency) || words("eslint typescript prettier").Has(dependency))
		case words("jest mocha ava tap nyc c8 vitest config wireit test").Has(top):
			return true
		}
		tool := strings.TrimSuffix(strings.TrimSuffix(top, "Config"), "Ignore")
		return words("eslint prettier babel standard xo tsd stylelint lint").Has(tool) && r.tools[tool]
	}), err
}

func pnpmSettings(r *reach, _, text string) ([]setting, error) {
	if !r.starts(nodeTools) {
		return nil, nil
	}
	var document map[string]any
	err := yaml.Unmarshal([]byte(text), &document)
	return pick(document, func(s *setting) bool {
		return s.under("packages") && member(s) || s.under("scriptShell shellEmulator nodeOptions ignoreScripts enablePrePostScripts bail filter")
	}), err
}

func pyprojectSettings(r *reach, _, text string) ([]setting, error) {
	if !r.starts(pythonTools + " ruff mypy pyright black flake8 pylint isort poe") {
		return nil, nil
	}
	var document map[string]any
	err := toml.Unmarshal([]byte(text), &document)
	return pick(document, func(s *setting) bool {
		keys := strings.Split(s.key, ".")
		switch {
		case s.under("tool.pytest tool.coverage project.entry-points.pytest11 tool.poetry.plugins.pytest11"):
			// A new marker only lets new tests have it.
			s.mayCome = keys[len(keys)-1] == "markers"
			return true
		case s.under("tool.uv.workspace.members"):
			return member(s)
		case len(keys) < 3 || keys[0] != "tool" || !r.tools[keys[1]] || words("dependencies extra-dependencies deps").Has(keys[len(keys)-1]):
			return false
		}
		return s.under("tool.hatch.envs tool.pdm.scripts tool.uv.workspace") || !words("poetry uv pdm hatch setuptools flit").Has(keys[1])
	}), err
}

func iniSettings(r *reach, _, text string) ([]setting, error) {
	var settings []setting
	var section, key string
	for _, text := range withoutComments(text) {
		value := strings.TrimSpace(text)
		if strings.HasPrefix(text, "[") {
			section = strings.Trim(value, "[]")
			continue
		}
		if equals := strings.IndexAny(text, "=:"); equals > 0 && text[0] != ' ' && text[0] != '\t' {
			key = strings.TrimSpace(text[:equals])
			value = strings.TrimSpace(text[equals+1:])
		}
		tool, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimPrefix(section, "tool:"), "-", ":"), ":")
		counts := r.tools[tool] || words("pytest coverage").Has(tool) && r.starts(pythonTools) || tool == "testenv" && r.tools["tox"] || key == "pytest11"
		if counts && key != "deps" && !strings.HasPrefix(value, ";") {
			settings = append(settings, setting{key: section + "." + key, value: value, mayCome: key == "markers"})
		}
	}
	return settings, nil
}

func cargoSettings(r *reach, name, text string) ([]setting, error) {
	if !r.tools["cargo"] {
		return nil, nil
	}
	var document map[string]any
	err := toml.Unmarshal([]byte(text), &document)
	return pick(document, func(s *setting) bool {
		keys := strings.Split(s.key, ".")
		last := keys[len(keys)-1]
		switch {
		case s.under("workspace.members features.default"):
			return member(s)
		case s.under("workspace.exclude"):
			s.mayGo = true
			return r.f.before.hasFolder(path.Join(parent(name), s.value))
		case s.under("test") && len(keys) > 2:
			// A new target is a new test, unless it takes over the name or the file of one that was there.
			folder := parent(name)
			isOld := r.f.before.has(path.Join(folder, "tests", keys[1]+".rs"))
			s.mayCome = last == "name" || !isOld || last == "path" && s.value == "tests/"+keys[1]+".rs"
			return true
		case s.under("lib bin"):
			return words("test doctest harness required-features").Has(last) || s.key == "lib.path" && s.value != "src/lib.rs"
		case s.under("profile.dev profile.test"):
			return words("debug-assertions overflow-checks panic").Has(last)
		case s.under("lints workspace.lints"):
			return r.tools["clippy"]
		}
		return s.under("workspace.default-members package.autotests package.autolib package.autobins package.build")
	}), err
}

func goModSettings(r *reach, _, text string) ([]setting, error) {
	var settings []setting
	block := ""
	for text := range strings.SplitSeq(text, "\n") {
		text, _, _ = strings.Cut(text, "//")
		fields := strings.Fields(block + " " + strings.ReplaceAll(text, "(", " ( "))
		switch {
		case len(fields) < 2 || !r.tools["go"]:
		case fields[1] == "(":
			block = fields[0]
		case fields[1] == ")":
			block = ""
		case fields[0] == "ignore", fields[0] == "replace" && isTestTool(fields[1]):
			settings = append(settings, setting{key: fields[0], value: strings.Join(fields[1:], " "), mayGo: true})
		}
	}
	return settings, nil
}
