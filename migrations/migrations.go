// Package migrations embeds the schema. A released migration is never edited; add another.
package migrations

import "embed"

// Files holds the goose migrations.
//
//go:embed *.sql
var Files embed.FS
