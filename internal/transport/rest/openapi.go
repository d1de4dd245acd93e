package rest

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/transport/arguments"
	"github.com/batonqueue/baton/internal/transport/problem"
	"github.com/batonqueue/baton/internal/workflow"
)

// OpenAPI returns the OpenAPI document as JSON, built from the Go types that the routes read and write.
func OpenAPI() ([]byte, error) {
	schemas := huma.NewMapRegistry("#/components/schemas/", huma.DefaultSchemaNamer)
	document := &huma.OpenAPI{
		OpenAPI:  "3.1.0",
		Info:     &huma.Info{Title: "Baton", Version: "1", Description: "A queue of work between people and AI agents."},
		Security: []map[string][]string{{"bearer": {}}},
		Components: &huma.Components{
			Schemas:         schemas,
			SecuritySchemes: map[string]*huma.SecurityScheme{"bearer": {Type: "http", Scheme: "bearer"}},
		},
	}
	for _, route := range new(api).routes() {
		document.AddOperation(route.describeBytes(route.describe(schemas)))
	}

	for _, schema := range schemas.Map() {
		// Results may gain fields.
		schema.AdditionalProperties = nil
		for _, name := range schema.Required {
			schema.Properties[name] = fixNullability(name, schema.Properties[name])
		}
	}
	return json.MarshalIndent(document, "", "  ")
}

// fixNullability corrects the schema of a required property. huma marks every list as nullable and no object,
// whereas Baton's lists are never null and three of its objects can be.
func fixNullability(name string, property *huma.Schema) *huma.Schema {
	if property.Type == huma.TypeArray {
		property.Nullable = false
	}
	if property.Ref != "" && slices.Contains([]string{"claimed", "review", "current_step"}, name) {
		return &huma.Schema{Description: property.Description, OneOf: []*huma.Schema{{Ref: property.Ref}, {Type: "null"}}}
	}
	return property
}

// describe returns the route's OpenAPI operation. Arguments that are not in the path go in the query for GET
// and DELETE, or else in the body.
func (r route) describe(schemas huma.Registry) *huma.Operation {
	content := func(mediaType string, t reflect.Type) map[string]*huma.MediaType {
		return map[string]*huma.MediaType{mediaType: {Schema: schemas.Schema(t, true, "")}}
	}
	mediaType := "application/json"
	if r.path == eventsPath {
		mediaType = eventStreamType
	}
	request := reflect.New(r.args).Interface().(access.Request)
	needs := "Needs the scope " + texts.Join(request.Needs(), " or ") + "."
	if access.AdmitsAuthors(request) {
		needs += fmt.Sprintf(" To plan a draft that you name, %s is enough.", access.ScopeWrite)
	}
	operation := &huma.Operation{
		Method:      r.method,
		Path:        Prefix + r.path,
		OperationID: r.id,
		Summary:     r.summary,
		Description: needs,
		Tags:        []string{strings.Split(r.path, "/")[1]},
		Responses: map[string]*huma.Response{
			strconv.Itoa(r.status): {Description: http.StatusText(r.status), Content: content(mediaType, r.result)},
			"default":              {Description: "A refusal", Content: content(problem.MediaType, reflect.TypeFor[problem.Problem]())},
		},
	}

	body := huma.SchemaFromType(schemas, r.args)
	body.Properties = maps.Clone(body.Properties)
	for _, field := range arguments.Fields(r.args) {
		if field.Type == reflect.TypeFor[workflow.StageRef]() {
			idOrRef := []*huma.Schema{{Type: huma.TypeInteger}, {Type: huma.TypeString}}
			body.Properties[field.Name] = &huma.Schema{Description: body.Properties[field.Name].Description, OneOf: idOrRef}
		}
	}
	for _, parameter := range pathNames(r.path) {
		name := argumentOf(parameter)
		operation.Parameters = append(operation.Parameters, &huma.Param{
			Name:     parameter,
			In:       "path",
			Required: true,
			Schema:   body.Properties[name],
		})
		delete(body.Properties, name)
		body.Required = slices.DeleteFunc(body.Required, func(required string) bool { return required == name })
	}
	if r.method != http.MethodGet && r.method != http.MethodDelete && r.path != uploadPath {
		operation.RequestBody = &huma.RequestBody{
			Required: len(body.Required) > 0,
			Content:  map[string]*huma.MediaType{"application/json": {Schema: body}},
		}
		return operation
	}
	for _, field := range arguments.Fields(r.args) {
		if schema := body.Properties[field.Name]; schema != nil && !field.Hidden {
			operation.Parameters = append(operation.Parameters, &huma.Param{Name: field.Name, In: "query", Schema: schema})
		}
	}
	return operation
}
