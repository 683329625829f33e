package snapshot

import (
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/tpuscope/tpuscope/model/program"
)

// How Pulumi writes what is not a plain value.
const (
	unknownValue    = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"
	secretValue     = "[secret]"
	signatureKey    = "4dabf18193072939515e22adb298388d"
	secretSignature = "1b47061264138c4ac30d75fd1eb44270"
)

// maxDepth leaves room for the levels that the program adds.
const maxDepth = 90

var errTooDeep = errors.New("its values are nested deeper than the limit of 90 levels")

// A treeReader turns one JSON value into nodes that know their place in the text.
type treeReader struct {
	text    string
	start   int // of the value
	decoder *json.Decoder

	offset, line, column int // how far places have been counted
	sawPlaintext         bool
}

func newTreeReader(text string, start int) *treeReader {
	decoder := json.NewDecoder(strings.NewReader(text[start:]))
	decoder.UseNumber()
	return &treeReader{text: text, start: start, decoder: decoder, line: 1, column: 1}
}

// end is the offset after the last token.
func (r *treeReader) end() int { return r.start + int(r.decoder.InputOffset()) }

// advance counts lines and columns up to the next token.
func (r *treeReader) advance() {
	next := len(r.text) - len(strings.TrimLeft(r.text[r.end():], " \t\r\n,:"))
	passed := r.text[r.offset:next]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		r.line, r.column, passed = r.line+strings.Count(passed, "\n"), 1, passed[last+1:]
	}
	r.offset, r.column = next, r.column+utf8.RuneCountInString(passed)
}

func (r *treeReader) read(depth int) (*program.Node, error) {
	if r.advance(); depth > maxDepth {
		return nil, errTooDeep
	}
	node := &program.Node{Line: int32(r.line), Column: int32(r.column)}
	token, err := r.decoder.Token()
	switch token := token.(type) {
	case string:
		node.Kind, node.Text = program.String, token
		if written := r.text[r.offset+1 : r.end()-1]; written == token {
			node.Text = written // so that the copy can go
		}
	case json.Number:
		node.Kind, node.Text = program.Number, token.String()
	case bool:
		node.Kind, node.Text = program.Bool, program.Boolean(token).Text
	case json.Delim:
		if token == '[' {
			err = r.readItems(node, depth)
		} else {
			err = r.readEntries(node, depth)
		}
	}
	return node, err
}

func (r *treeReader) readItems(list *program.Node, depth int) error {
	list.Kind = program.List
	for r.decoder.More() {
		item, err := r.read(depth + 1)
		if err != nil {
			return err
		}
		list.AddItem(item)
	}
	_, err := r.decoder.Token()
	return err
}

func (r *treeReader) readEntries(object *program.Node, depth int) error {
	object.Kind = program.Map
	for r.decoder.More() {
		key, err := r.read(depth)
		if err != nil {
			return err
		}
		// These are most of the text, and nothing reads them.
		if key.Text == "stackTrace" && object.Get("urn") != nil {
			if err := r.decoder.Decode(new(json.RawMessage)); err != nil {
				return err
			}
			continue
		}
		value, err := r.read(depth + 1)
		if err != nil {
			return err
		}
		object.AddEntry(program.Entry{Key: key, Value: value})
	}
	// A secret is dropped here, so that nothing further on can show it. The other signed objects are assets and references.
	if signature := object.Get(signatureKey); signature != nil {
		r.sawPlaintext = r.sawPlaintext || object.Get("plaintext") != nil
		*object = program.Node{Kind: program.String, Text: unknownValue, Line: object.Line, Column: object.Column}
		if signature.Text == secretSignature {
			object.Text = secretValue
		}
	}
	_, err := r.decoder.Token()
	return err
}

// embedded reads a provider's setting, which Pulumi passes as JSON in a string unless it is a string.
func embedded(node *program.Node) *program.Node {
	if text := program.TextOf(node); node.Is(program.String) && (text == "true" || text == "false" || strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) {
		if inner, err := newTreeReader(text, 0).read(maxDepth / 2); err == nil {
			return inner
		}
	}
	return node
}
