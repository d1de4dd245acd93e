package compat

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// Losses returns a sentence for each value in the JSON document before that is missing or different in after.
// An object may gain fields, and a list must keep its length and order. A field whose name is volatile
// has to be there, with any value.
func Losses(before, after json.RawMessage, volatile func(field string) bool) []string {
	if !json.Valid(before) || !json.Valid(after) {
		return []string{fmt.Sprintf("one of these is not JSON: %q, %q", before, after)}
	}
	return losses("$", before, after, volatile)
}

func losses(path string, before, after json.RawMessage, volatile func(string) bool) (found []string) {
	if was, now, ok := decodeBoth[map[string]json.RawMessage](before, after); ok {
		for _, name := range slices.Sorted(maps.Keys(was)) {
			if value, exists := now[name]; !exists {
				found = append(found, path+"."+name+": has gone")
			} else if !volatile(name) {
				found = append(found, losses(path+"."+name, was[name], value, volatile)...)
			}
		}
		return found
	}
	if was, now, ok := decodeBoth[[]json.RawMessage](before, after); ok {
		if len(was) != len(now) {
			return []string{fmt.Sprintf("%s: had %d items, has %d", path, len(was), len(now))}
		}
		for i := range was {
			found = append(found, losses(fmt.Sprintf("%s[%d]", path, i), was[i], now[i], volatile)...)
		}
		return found
	}
	// Texts are compared decoded, since one text can be escaped in several ways.
	if was, now, ok := decodeBoth[string](before, after); ok && was == now || string(before) == string(after) {
		return nil
	}
	return []string{fmt.Sprintf("%s: was %s, is %s", path, before, after)}
}

// decodeBoth decodes two values, and reports whether both are a T and neither is null.
func decodeBoth[T any](before, after json.RawMessage) (was, now T, ok bool) {
	var first, second *T
	if json.Unmarshal(before, &first) != nil || json.Unmarshal(after, &second) != nil || first == nil || second == nil {
		return was, now, false
	}
	return *first, *second, true
}
