package mcpserver

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/batonqueue/baton/internal/workflow"
)

// Clients cut long results blindly: Codex at about 12 KB with some models, Claude Code at about 50 KB.
const (
	// softLimitBytes is what history is shortened to fit.
	softLimitBytes = 11_500
	// hardLimitBytes is what everything is shortened to fit.
	hardLimitBytes = 45_000
	// previewBytes of a text stay for as long as there is room, to show what it is about.
	previewBytes = 240
	// markerBytes is more than the note at the end of a shortened text takes.
	markerBytes = 200
)

const shortenedNote = `"shortened":"Long texts were shortened to fit. Each ends with a [shortened: ...] note that says how to read it whole."`

// longText is a text in a result that can be fetched separately.
type longText struct {
	value *string
	// hint says how to get it whole.
	hint  string
	whole string
	kept  int
}

// textGroups lists a result's texts in the order in which they give way.
type textGroups struct {
	history    []*longText
	essentials []*longText
}

// encodeToFit encodes a result, shortening its texts in place as far as it must.
func encodeToFit(result any) (json.RawMessage, error) {
	encoded, err := encode(result)
	if err != nil || len(encoded) <= softLimitBytes {
		return encoded, err
	}
	texts := shortenableTexts(result)
	size := len(encoded) + len(shortenedNote)
	oldestFirst := func(limit, floor int) {
		for _, text := range texts.history {
			if size > limit {
				size -= text.cut(max(floor, text.kept-(size-limit)-markerBytes))
			}
		}
	}
	oldestFirst(softLimitBytes, previewBytes)
	// Lowering one ceiling over all essentials takes from the longest and spares the short ones.
	for ceiling := hardLimitBytes; size > hardLimitBytes && ceiling >= previewBytes; ceiling = ceiling * 9 / 10 {
		for _, text := range texts.essentials {
			size -= text.cut(ceiling)
		}
	}
	oldestFirst(hardLimitBytes, 0)

	encoded, err = encode(result)
	if err != nil || !slices.ContainsFunc(slices.Concat(texts.history, texts.essentials), (*longText).isCut) {
		return encoded, err
	}
	return slices.Concat([]byte("{"+shortenedNote+","), encoded[1:]), nil
}

func (t *longText) isCut() bool { return t.kept < len(t.whole) }

// cut keeps at most maxBytes and returns the encoded bytes saved. It does nothing if that saves none.
func (t *longText) cut(maxBytes int) int {
	if maxBytes >= t.kept {
		return 0
	}
	short := fmt.Sprintf("%s… [shortened: %d bytes in all; %s]", workflow.Prefix(t.whole, maxBytes), len(t.whole), t.hint)
	before, _ := encode(*t.value)
	after, _ := encode(short)
	if len(after) >= len(before) {
		return 0
	}
	*t.value, t.kept = short, maxBytes
	return len(before) - len(after)
}

// encode leaves <, > and & as they are, since a model reads this.
func encode(value any) (json.RawMessage, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(buffer.Bytes()), err
}
