package compat

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// document is a small API, which each case edits.
const document = `{
"paths": {"/tasks": {"post": {
	"parameters": [{"name": "limit", "in": "query", "schema": {"type": "integer"}}],
	"requestBody": {"content": {"json": {"schema": {"type": "object", "required": ["title"], "properties": {
		"title": {"type": "string"},
		"priority": {"type": "string", "enum": ["low", "high"]}}}}}},
	"responses": {"201": {"content": {"json": {"schema": {"oneOf": [{"$ref": "#/components/schemas/Task"}, {"type": "null"}]}}}}}}}},
"components": {"schemas": {"Task": {"type": "object", "required": ["id"], "properties": {
	"id": {"type": "number"},
	"parent": {"$ref": "#/components/schemas/Task"},
	"states": {"type": "array", "items": {"type": "string", "enum": ["ready", "done"]}}}}}}}`

func TestBreaksFindsEachKindOfBreakAndAllowsAdditions(t *testing.T) {
	const request, response = "POST /tasks > request json > ", "POST /tasks > response 201 json > "
	for _, c := range []struct {
		name string
		// edits holds old and new texts in turn.
		edits []string
		want  string
	}{
		{"a new route", []string{`{"post"`, `{"get": {"parameters": [{"name": "id", "required": true}]}, "post"`}, ""},
		{"a new optional argument", []string{`"title": {`, `"spec": {"type": "string"}, "title": {`}, ""},
		{"a required field in a new optional argument", []string{`"title": {`, `"due": {"required": ["day"], "properties": {"day": {}}}, "title": {`}, ""},
		{"a new response field", []string{`"id": {`, `"ref": {}, "id": {`, `["id"]`, `["id", "ref"]`}, ""},
		{"new enum values", []string{`"low"`, `"low", "normal"`, `"done"`, `"done", "paused"`}, ""},
		{"an argument that becomes optional", []string{`["title"]`, `[]`}, ""},
		{"an argument that takes another type too", []string{`"integer"`, `["integer", "string"]`}, ""},
		{"a response that is no longer null", []string{`, {"type": "null"}`, ``}, ""},
		{"a renamed schema", []string{`Task"`, `Job"`}, ""},

		{"a removed route", []string{`"post"`, `"put"`}, "POST /tasks: has gone"},
		{"another status", []string{`"201"`, `"200"`}, "POST /tasks > response 201 json: has gone"},
		{"a removed parameter", []string{`"limit"`, `"rows"`}, "POST /tasks > query limit: has gone"},
		{"a removed argument", []string{`"priority"`, `"urgency"`}, request + "priority: has gone"},
		{"a removed response field", []string{`"states"`, `"phases"`}, response + "states: has gone"},
		{"a removed enum value of an argument", []string{`"low", `, ``}, request + "priority: lost the value low"},
		{"a removed enum value of a response", []string{`, "done"`, ``}, response + "states > []: lost the value done"},
		{"free text that becomes an enum", []string{`"title": {`, `"title": {"enum": ["a"], `}, request + "title: now takes only a"},
		{"a parameter of another type", []string{`"integer"`, `"boolean"`}, "POST /tasks > query limit: changed type from [integer] to [boolean]"},
		{"a response field that may be null", []string{`"number"`, `["number", "null"]`}, response + "id: changed type from [number] to [number null]"},
		{"a response field with no type", []string{`{"type": "number"}`, `{}`}, response + "id: changed type from [number] to []"},
		{"a response field that becomes optional", []string{`["id"]`, `[]`}, response + "id: may now be left out"},
		{"an argument that becomes required", []string{`["title"]`, `["title", "priority"]`}, request + "priority: has become required"},
		{"a parameter that becomes required", []string{`"query"`, `"query", "required": true`}, "POST /tasks > query limit: has become required"},
		{"a body that becomes required", []string{`"requestBody": {`, `"requestBody": {"required": true, `}, "POST /tasks > request json: has become required"},
		{"a new required argument", []string{`"title": {`, `"spec": {}, "title": {`, `["title"]`, `["title", "spec"]`}, request + "spec: is new and required"},
	} {
		t.Run(c.name, func(t *testing.T) {
			edited := strings.NewReplacer(c.edits...).Replace(document)
			require.NotEqual(t, document, edited)
			before, err := Routes([]byte(document))
			require.NoError(t, err)
			after, err := Routes([]byte(edited))
			require.NoError(t, err)
			assert.Equal(t, c.want, strings.Join(Breaks(before, after), "\n"))
		})
	}
}
