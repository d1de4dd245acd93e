package compat

import (
	"encoding/json"
	"strings"
)

type openAPI struct {
	Paths      map[string]map[string]operation `json:"paths"`
	Components struct {
		Schemas map[string]Schema `json:"schemas"`
	} `json:"components"`
}

type operation struct {
	Parameters  []parameter        `json:"parameters"`
	RequestBody message            `json:"requestBody"`
	Responses   map[string]message `json:"responses"`
}

type parameter struct {
	Name     string `json:"name"`
	In       string `json:"in"`
	Required bool   `json:"required"`
	Schema   Schema `json:"schema"`
}

// message is a request's body or a response. Content is keyed by media type.
type message struct {
	Required bool `json:"required"`
	Content  map[string]struct {
		Schema Schema `json:"schema"`
	} `json:"content"`
}

// Routes returns the routes of an OpenAPI document, each named like "GET /api/v1/tasks".
func Routes(document []byte) (Parts, error) {
	var api openAPI
	if err := json.Unmarshal(document, &api); err != nil {
		return nil, err
	}
	routes := Parts{}
	for path, methods := range api.Paths {
		for method, operation := range methods {
			routes[strings.ToUpper(method)+" "+path] = Shape{Parts: operation.parts(api.Components.Schemas)}
		}
	}
	return routes, nil
}

func (o operation) parts(named map[string]Schema) Parts {
	parts := Parts{}
	for _, parameter := range o.Parameters {
		shape := parameter.Schema.Shape(named)
		shape.Required = parameter.Required
		parts[parameter.In+" "+parameter.Name] = shape
	}
	for mediaType, content := range o.RequestBody.Content {
		shape := content.Schema.Shape(named)
		shape.Required = o.RequestBody.Required
		parts["request "+mediaType] = shape
	}
	for status, response := range o.Responses {
		for mediaType, content := range response.Content {
			shape := content.Schema.Shape(named)
			shape.Output = true
			parts["response "+status+" "+mediaType] = shape
		}
	}
	return parts
}
