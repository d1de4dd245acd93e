// Package taskfile reads an operation's arguments from YAML or JSON, and puts a line number on whatever is wrong with them.
package taskfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/batonqueue/baton/internal/transport/arguments"
	"github.com/batonqueue/baton/internal/workflow"
)

// File remembers the line on which each argument stood, for [File.Locate].
type File struct {
	name  string
	lines map[string]int
}

// Read decodes YAML or JSON from source into target, as [arguments.Decode] does. name stands for the file in messages.
func Read(name string, source io.Reader, target any) (*File, error) {
	f := &File{name: name, lines: map[string]int{}}
	text, err := ReadText(name, source)
	if err != nil {
		return nil, err
	}
	data, err := f.toJSON([]byte(text))
	if err != nil {
		return nil, err
	}
	return f, f.Locate(arguments.Decode(data, target))
}

// ReadText returns a text file's content with no byte-order mark and with plain line ends.
func ReadText(name string, source io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(source, unicode.BOMOverride(transform.Nop)), workflow.MaxRequestBytes+1))
	if err != nil {
		return "", workflow.Refuse(workflow.Invalid, "%v", err)
	}
	if len(data) > workflow.MaxRequestBytes {
		return "", workflow.Refuse(workflow.TooLarge, "%s is larger than %d MiB", name, workflow.MaxRequestBytes>>20)
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	number := 0
	for line := range strings.Lines(text) {
		if number++; !utf8.ValidString(line) {
			return "", workflow.Refuse(workflow.Invalid, "%s:%d: this line is not UTF-8; save the file as UTF-8", name, number)
		}
	}
	return text, nil
}

// Locate adds the file's name and line to a refusal that names an argument, such as one from the server.
// It returns any other error unchanged.
func (f *File) Locate(err error) error {
	refusal, ok := errors.AsType[*workflow.Refusal](err)
	if !ok || refusal.Field == "" {
		return err
	}
	// An argument that is missing is placed at whatever should have held it.
	path := strings.ToLower(refusal.Field)
	for path != "" && f.lines[path] == 0 {
		path = path[:max(0, strings.LastIndexAny(path, ".["))]
	}
	return f.refuse(refusal.Reason, f.lines[path], refusal.Detail)
}

func (f *File) refuse(reason workflow.Reason, line int, detail string) error {
	return workflow.Refuse(reason, "%s:%d: %s", f.name, max(line, 1), detail)
}

// jsonEscape matches a backslash escape. YAML rejects some that JSON allows.
var jsonEscape = regexp.MustCompile(`\\.`)

// toJSON returns the file as JSON, converting it if it is YAML, and notes the line of each argument.
func (f *File) toJSON(data []byte) ([]byte, error) {
	if !json.Valid(data) {
		return f.fromYAML(data)
	}
	// Read as YAML for the line numbers alone.
	_, _ = f.fromYAML(jsonEscape.ReplaceAll(data, []byte("__")))
	return data, nil
}

func (f *File) fromYAML(data []byte) ([]byte, error) {
	documents := yaml.NewDecoder(bytes.NewReader(data))
	var first, second yaml.Node
	err := documents.Decode(&first)
	if errors.Is(err, io.EOF) {
		return nil, f.refuse(workflow.Invalid, 1, "the file is empty")
	}
	if err == nil {
		err = documents.Decode(&second)
	}
	if syntaxErr, ok := errors.AsType[*yaml.LoadError](err); ok {
		return nil, f.refuse(workflow.Invalid, syntaxErr.Mark.Line, describeSyntaxError(syntaxErr))
	}
	if err == nil && second.Content[0].Tag != "!!null" {
		return nil, f.refuse(workflow.Invalid, second.Line, "a second document starts here; a file holds one")
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, f.refuse(workflow.Invalid, 1, err.Error())
	}
	var out bytes.Buffer
	err = f.writeJSON(&out, first.Content[0], "", 0)
	return out.Bytes(), err
}

func describeSyntaxError(syntaxErr *yaml.LoadError) string {
	if syntaxErr.ContextMsg == "" || syntaxErr.ContextMark.Line == syntaxErr.Mark.Line {
		return "this is not valid YAML or JSON: " + syntaxErr.Message
	}
	return fmt.Sprintf("this is not valid YAML or JSON: %s %s from line %d", syntaxErr.Message, syntaxErr.ContextMsg, syntaxErr.ContextMark.Line)
}

// writeJSON writes a YAML node as JSON, and notes its line under path. Every scalar but null becomes a string with the text
// that was typed, so that a title of 1.10 or "no" stays as it is.
func (f *File) writeJSON(out *bytes.Buffer, node *yaml.Node, path string, depth int) error {
	const maxDepth = 16
	if depth > maxDepth || out.Len() > workflow.MaxRequestBytes {
		return f.refuse(workflow.TooLarge, node.Line, "the file nests too deeply, or its aliases make it larger than a request may be")
	}
	if f.lines[path] == 0 {
		f.lines[path] = node.Line
	}
	switch {
	case node.Kind == yaml.AliasNode:
		return f.writeJSON(out, node.Alias, path, depth+1)
	case node.Kind == yaml.SequenceNode:
		return writeList(out, '[', ']', len(node.Content), func(i int) error {
			return f.writeJSON(out, node.Content[i], fmt.Sprintf("%s[%d]", path, i), depth+1)
		})
	case node.Kind == yaml.MappingNode:
		return writeList(out, '{', '}', len(node.Content)/2, func(i int) error {
			key, value := node.Content[2*i], node.Content[2*i+1]
			member := arguments.Join(path, strings.ToLower(key.Value))
			f.lines[member] = key.Line
			writeString(out, key.Value)
			out.WriteByte(':')
			return f.writeJSON(out, value, member, depth+1)
		})
	case node.Tag == "!!null":
		out.WriteString("null")
	default:
		writeString(out, node.Value)
	}
	return nil
}

// writeList writes count items, separated by commas, between two brackets.
func writeList(out *bytes.Buffer, opening, closing byte, count int, writeItem func(int) error) error {
	out.WriteByte(opening)
	for i := range count {
		if i > 0 {
			out.WriteByte(',')
		}
		if err := writeItem(i); err != nil {
			return err
		}
	}
	return out.WriteByte(closing)
}

func writeString(out *bytes.Buffer, text string) {
	quoted, _ := json.Marshal(text)
	out.Write(quoted)
}
