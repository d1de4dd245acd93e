package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/transport/arguments"
)

// Duration is written with its unit.
type Duration time.Duration

// UnmarshalJSON implements [json.Unmarshaler].
func (d *Duration) UnmarshalJSON(data []byte) error {
	parsed, err := time.ParseDuration(strings.ToLower(strings.Trim(string(data), `"`)))
	if *d = Duration(parsed); err != nil || parsed <= 0 {
		return errors.New("must be a time with its unit, such as 90s or 20m")
	}
	return nil
}

// Command is a program and its arguments. No shell reads it.
type Command []string

// UnmarshalJSON also takes a program's name alone.
func (c *Command) UnmarshalJSON(data []byte) error {
	var program string
	if json.Unmarshal(data, &program) == nil && !strings.ContainsAny(program, " \t\n") {
		*c = Command{program}
		return nil
	}
	if arguments.Decode(data, (*[]string)(c)) != nil || len(*c) > 0 && (*c)[0] == "" {
		return errors.New("must be a list of a program and its arguments, such as [go, test, ./...]")
	}
	return nil
}

// InCheckout reports a program that is named by a relative path.
func (c Command) InCheckout() bool { return strings.Contains(c[0], "/") && !filepath.IsAbs(c[0]) }

// resolvePaths points the program, and arguments that name a file in dir, away from the checkout, where a worker could replace them.
func (c Command) resolvePaths(dir string) {
	for i, word := range c {
		info, err := os.Stat(resolvePath(dir, word))
		if strings.HasPrefix(word, "~/") || i == 0 && strings.Contains(word, "/") || i > 0 && err == nil && info.Mode().IsRegular() {
			c[i] = resolvePath(dir, word)
		}
	}
}

// Variables holds NAME=value to set a variable, and NAME to pass one on from the runner's environment.
type Variables []string

// UnmarshalJSON takes such a list, or names with their values.
func (v *Variables) UnmarshalJSON(data []byte) error {
	var values map[string]string
	if arguments.Decode(data, &values) == nil {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			*v = append(*v, name+"="+values[name])
		}
	} else if arguments.Decode(data, (*[]string)(v)) != nil {
		return errors.New("must be a list of NAME or NAME=value, or names with their values")
	}
	for _, entry := range *v {
		if name, _, _ := strings.Cut(entry, "="); slices.Contains(queueCredentials, name) {
			return fmt.Errorf("cannot hold %s: agents get no credential of the queue", name)
		}
	}
	return nil
}
