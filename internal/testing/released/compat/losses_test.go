package compat

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLossesFindsChangedValuesAndAllowsNewFields(t *testing.T) {
	for _, c := range []struct{ name, before, after, want string }{
		{"another order and spacing", `{"a": 1, "b": [null]}`, `{"b":[ null ],"a":1}`, ""},
		{"another escape", `{"a": "<"}`, `{"a": "\u003c"}`, ""},
		{"a new field", `{"a": [{"b": 1}]}`, `{"a": [{"b": 1, "c": 2}], "d": 3}`, ""},
		{"a changed volatile field", `{"now": 1}`, `{"now": 2}`, ""},
		{"a removed volatile field", `{"now": 1}`, `{}`, "$.now: has gone"},
		{"a removed field", `{"a": [{"b": null}]}`, `{"a": [{}]}`, "$.a[0].b: has gone"},
		{"a changed text", `{"a": "x"}`, `{"a": "y"}`, `$.a: was "x", is "y"`},
		{"a changed type", `{"a": 1}`, `{"a": "1"}`, `$.a: was 1, is "1"`},
		{"null for a list", `{"a": []}`, `{"a": null}`, "$.a: was [], is null"},
		{"null for a text", `{"a": ""}`, `{"a": null}`, `$.a: was "", is null`},
		{"a shorter list", `[1, 2]`, `[1]`, "$: had 2 items, has 1"},
		{"a longer list", `[1]`, `[1, 1]`, "$: had 1 items, has 2"},
		{"no JSON", ``, ``, `one of these is not JSON: "", ""`},
	} {
		t.Run(c.name, func(t *testing.T) {
			found := Losses([]byte(c.before), []byte(c.after), func(field string) bool { return field == "now" })
			assert.Equal(t, c.want, strings.Join(found, "\n"))
		})
	}
}
