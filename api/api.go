// Package api holds the generated OpenAPI document.
package api

import _ "embed"

//go:generate go run generate.go

// OpenAPI is what the server answers at /openapi.json.
//
//go:embed openapi.json
var OpenAPI []byte
