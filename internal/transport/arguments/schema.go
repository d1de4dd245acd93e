package arguments

import (
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Schema is the small part of JSON Schema that every MCP client accepts: it has no references, and one type for each value.
type Schema struct {
	Type        string             `json:"type"`
	Description string             `json:"description,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Items       *Schema            `json:"items,omitempty"`
	Properties  map[string]*Schema `json:"properties,omitzero"`
	Required    []string           `json:"required,omitempty"`
	// AdditionalProperties is the schema of a map's values, or false once [Schema.Strict] has closed an object.
	AdditionalProperties any `json:"additionalProperties,omitempty"`
}

// Strict changes s and its nested schemas to require every property and allow no other, as models' structured
// output needs. It returns s.
func (s *Schema) Strict() *Schema {
	if s.Items != nil {
		s.Items.Strict()
	}
	if s.Properties != nil {
		s.Required = slices.Sorted(maps.Keys(s.Properties))
		s.AdditionalProperties = false
	}
	for _, property := range s.Properties {
		property.Strict()
	}
	return s
}

// SchemaOf returns the schema of a Go type, built from its json, doc and enum tags. It leaves out the fields tagged
// mcp:"hidden", which are for programs, and would only take up room in a model's context.
func SchemaOf(t reflect.Type) *Schema {
	switch t.Kind() {
	case reflect.Pointer:
		return SchemaOf(t.Elem())
	case reflect.String:
		return &Schema{Type: "string"}
	case reflect.Bool:
		return &Schema{Type: "boolean"}
	case reflect.Float64:
		return &Schema{Type: "number"}
	case reflect.Slice:
		return &Schema{Type: "array", Items: SchemaOf(t.Elem())}
	case reflect.Map:
		return &Schema{Type: "object", AdditionalProperties: SchemaOf(t.Elem())}
	case reflect.Struct:
		return objectSchema(t)
	default:
		return &Schema{Type: "integer"}
	}
}

func objectSchema(t reflect.Type) *Schema {
	object := &Schema{Type: "object", Properties: map[string]*Schema{}}
	for _, field := range Fields(t) {
		if field.Hidden || field.Tag.Get("mcp") == "hidden" {
			continue
		}
		property := SchemaOf(field.Type)
		property.Description = field.Tag.Get("doc")
		if values := field.Tag.Get("enum"); values != "" {
			property.Enum = strings.Split(values, ",")
		}
		object.Properties[field.Name] = property
		if field.Required {
			object.Required = append(object.Required, field.Name)
		}
	}
	return object
}
