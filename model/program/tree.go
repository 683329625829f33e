package program

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

const tooDeep = "values are nested deeper than the limit of 100 levels"

// A treeBuilder makes the nodes of one text. It never follows an alias, so an alias bomb costs nothing.
type treeBuilder struct {
	*source
	cursor cursor
	// spare nodes are allocated many at a time.
	spare  []Node
	values int

	path     Path
	problems []Problem
	err      *SyntaxError
}

func parseTree(text string) (*Node, []Problem, error) {
	b := &treeBuilder{source: &source{text: text}, cursor: textStart, path: make(Path, 0, longMap)}
	root := b.read()
	if root == nil && b.err == nil {
		return parseByLibrary(text)
	}
	return b.finish(root)
}

func parseByLibrary(text string) (*Node, []Problem, error) {
	b := &treeBuilder{source: &source{text: text}, cursor: textStart}
	loader, err := yaml.NewLoader(strings.NewReader(text), yaml.WithV3Defaults())
	if err != nil {
		return nil, nil, err
	}
	var first, second yaml.Node
	if err := loader.Load(&first); errors.Is(err, io.EOF) || err == nil && len(first.Content) == 0 {
		return &Node{Line: 1, Column: 1}, nil, nil
	} else if err != nil {
		return nil, nil, syntaxError(err, text)
	}
	root, _, err := b.finish(b.convert(first.Content[0], 0))
	if err != nil {
		return nil, nil, err
	}
	switch err := loader.Load(&second); {
	case errors.Is(err, io.EOF):
	case err != nil:
		broken := syntaxError(err, text)
		if !strings.Contains(text, "\n---") {
			return nil, nil, broken
		}
		b.note(SecondDocument, broken.Line, broken.Column)
	case len(second.Content) > 0 && kindOf(second.Content[0]) != Null:
		b.note(SecondDocument, second.Line, second.Column)
	}
	return root, b.problems, nil
}

// readPart has the library read some lines, of which the first is the cursor's.
func (b *treeBuilder) readPart(lines string) (*Node, bool) {
	loader, err := yaml.NewLoader(strings.NewReader(lines), yaml.WithV3Defaults())
	var part, rest yaml.Node
	if err != nil || loader.Load(&part) != nil || len(part.Content) == 0 || !errors.Is(loader.Load(&rest), io.EOF) {
		return nil, false
	}
	b.values-- // the collection around the entry is counted already
	return b.convert(part.Content[0], b.cursor.line-1), true
}

func (b *treeBuilder) finish(root *Node) (*Node, []Problem, error) {
	if b.err == nil {
		b.inspect(root)
	}
	if b.err == nil && b.values > maxEntryValues {
		b.boundEntries(root)
	}
	if b.err != nil {
		return nil, nil, b.err
	}
	return root, b.problems, nil
}

func (b *treeBuilder) moveTo(at int) {
	for b.cursor.at < at {
		b.cursor.step(b.source)
	}
}

func (b *treeBuilder) seek(line, column int) {
	for c := &b.cursor; c.at < len(b.text) && (c.line < line || c.line == line && c.column < column); {
		b.cursor.step(b.source)
	}
}

func (b *treeBuilder) nodeAt(at int, kind Kind, written style) *Node {
	b.moveTo(at)
	if b.values++; b.values > maxValues && b.err == nil {
		b.err = &SyntaxError{b.cursor.line, b.cursor.column,
			fmt.Sprintf("the file holds more than the limit of %g million keys and values", maxValues/1e6)}
	}
	if len(b.spare) == 0 {
		b.spare = make([]Node, min(16+b.values/8, 1024))
	}
	node := &b.spare[0]
	b.spare = b.spare[1:]
	*node = Node{Kind: kind, style: written, offset: int32(at), Line: int32(b.cursor.line), Column: int32(b.cursor.column)}
	return node
}

// convert turns the library's nodes into ours, and lets go of each as soon as it can.
func (b *treeBuilder) convert(from *yaml.Node, linesAbove int) *Node {
	b.seek(from.Line+linesAbove, from.Column)
	node := b.nodeAt(b.cursor.at, kindOf(from), styleOf(from))
	node.Text, node.Line, node.Column = from.Value, int32(from.Line+linesAbove), int32(from.Column)
	take := func(i int) *Node {
		child := from.Content[i]
		from.Content[i] = nil
		return b.convert(child, linesAbove)
	}
	switch {
	case b.err != nil:
	case node.Kind == List:
		node.children = &children{items: make([]*Node, len(from.Content))}
		for i := range node.items {
			node.items[i] = take(i)
		}
	case node.Kind == Map:
		node.children = &children{entries: make([]Entry, len(from.Content)/2)}
		for i := range node.entries {
			node.entries[i] = Entry{take(2 * i), take(2*i + 1)}
		}
	}
	return node
}

func (b *treeBuilder) note(kind ProblemKind, line, column int) {
	b.problems = append(b.problems, Problem{kind, slices.Clone(b.path), line, column})
}

func (b *treeBuilder) noteAt(kind ProblemKind, node *Node) {
	b.note(kind, int(node.Line), int(node.Column))
}

// inspect notes the problems in a tree, and indexes its long maps.
func (b *treeBuilder) inspect(node *Node) {
	switch {
	case len(b.path) > maxDepth:
		b.err = node.refusal(tooDeep)
		return
	case node.Kind == Alias:
		b.noteAt(AliasUsed, node)
	}
	node.index()
	for i := range node.Len() {
		b.path = append(b.path, node.step(i))
		if node.Kind == Map {
			key := node.Entries()[i].Key
			if b.inspect(key); key.Kind != String && key.Kind != Alias {
				b.noteAt(NonStringKey, key)
			}
			if (node.rare == nil || len(node.rare.index) < node.Len()) && node.find(node.step(i)) < i {
				b.noteAt(DuplicateKey, key)
			}
		}
		b.inspect(node.child(i))
		b.path = b.path[:len(b.path)-1]
	}
}

func (b *treeBuilder) boundEntries(root *Node) {
	for _, name := range []string{"config", "variables", "resources"} {
		_, section := root.Keyword(name)
		for _, entry := range section.Entries() {
			if b.err == nil && entry.Value.size() > maxEntryValues {
				b.err = entry.Key.refusal(fmt.Sprintf("this entry holds more than the limit of %d,000 keys and values", maxEntryValues/1000))
			}
		}
	}
}

func (n *Node) size() int {
	size := 1 + len(n.Entries())
	for i := range n.Len() {
		size += n.child(i).size()
	}
	return size
}

// kindOfPlain is what the library makes of an unquoted scalar.
func kindOfPlain(text string) Kind {
	switch text {
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return Bool
	case "~", "null", "Null", "NULL":
		return Null
	case ".nan", ".NaN", ".NAN", ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF", "-.inf", "-.Inf", "-.INF":
		return Number
	}
	if strings.IndexByte("+-.0123456789", text[0]) < 0 {
		return String
	}
	if text[0] != '.' {
		text = strings.ReplaceAll(text, "_", "")
	}
	if strings.Trim(text, "+-.0123456789eE") == "" {
		if _, err := strconv.ParseFloat(text, 64); err == nil {
			return Number
		}
	}
	_, signed := strconv.ParseInt(text, 0, 64)
	if _, unsigned := strconv.ParseUint(strings.TrimPrefix(text, "+"), 0, 64); signed == nil || unsigned == nil {
		return Number
	}
	return String
}

func kindOf(node *yaml.Node) Kind {
	switch node.Kind {
	case yaml.MappingNode:
		return Map
	case yaml.SequenceNode:
		return List
	case yaml.AliasNode:
		return Alias
	}
	switch node.ShortTag() {
	case "!!null":
		return Null
	case "!!bool":
		return Bool
	case "!!int", "!!float":
		return Number
	}
	return String
}

func styleOf(node *yaml.Node) style {
	switch {
	case node.Style&yaml.FlowStyle != 0:
		return flow
	case node.Style&yaml.SingleQuotedStyle != 0:
		return singleQuoted
	case node.Style&yaml.DoubleQuotedStyle != 0:
		return doubleQuoted
	case node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		return blockScalar
	}
	return plain
}
