package program

import (
	"encoding/json"
	"slices"
	"strings"
)

// A reader builds the tree of JSON, and of the YAML that nearly every line of a program is: block and flow
// collections of one-line scalars and | blocks. The YAML library has no stream of events, and its own
// tree is twice the size of ours, so it is given only the entries that hold anything else, such as
// folded text or an anchor. A reader never words a syntax error. It gives up, and the library reads it all.
type reader struct {
	*treeBuilder
	at int
	// indent is the column, from 0, that nextContent stopped at, or -1 at the end of the text.
	indent int
	depth  int
	json   bool
	gaveUp bool
	// pending holds the children of the collections that are still open.
	pending []*Node
}

// longestKey is the most that YAML allows between the start of a key and its colon.
const longestKey = 1000

// read gives the root, or nil if the library has to read the whole text.
func (b *treeBuilder) read() *Node {
	r := &reader{treeBuilder: b}
	if start := b.skip(0, " \t\r\n"); b.has(start, "{") && json.Valid([]byte(b.text)) {
		r.at, r.json = start, true
		return r.flow()
	}
	if !hasOrdinaryCharacters(b.text) {
		return nil
	}
	if r.nextContent(); r.indent == 0 && strings.HasPrefix(r.text[r.at:], "---") {
		if r.at += len("---"); !r.endLine() {
			return nil
		}
	}
	if root := r.nested(); r.indent < 0 {
		return root
	}
	return nil
}

// hasOrdinaryCharacters is false of text with control characters, or with line breaks other than LF and CRLF.
func hasOrdinaryCharacters(text string) bool {
	for i, char := range text {
		switch {
		case char >= ' ' && char <= '~', char == '\n', char == '\t':
		case char == '\r' && strings.HasPrefix(text[i:], "\r\n"):
		case char < 0xA0, char == '\u2028', char == '\u2029', char == '\uFEFF', char == 0xFFFE, char == 0xFFFF:
			return false
		}
	}
	return true
}

func (r *reader) peek() byte {
	if r.at < len(r.text) {
		return r.text[r.at]
	}
	return '\n'
}

func (r *reader) skipSpaces() {
	for r.peek() == ' ' {
		r.at++
	}
}

// blankAt reports whether a space or the end of a line is at the offset.
func (r *reader) blankAt(at int) bool {
	return at >= len(r.text) || r.text[at] == ' ' || r.text[at] == '\n' || r.text[at] == '\r'
}

func (r *reader) atDash() bool { return r.peek() == '-' && r.blankAt(r.at+1) }

func (r *reader) atLineEnd() bool {
	char := r.peek()
	return char == '\n' || char == '\r' || char == '#' && (r.at == 0 || r.blankAt(r.at-1))
}

func (r *reader) skipLine() {
	if length := strings.IndexByte(r.text[r.at:], '\n'); length >= 0 {
		r.at += length + 1
	} else {
		r.at = len(r.text)
	}
}

// nextContent goes from the start of a line to the first character that is not in a blank line or a comment.
func (r *reader) nextContent() {
	for ; r.at < len(r.text); r.skipLine() {
		start := r.at
		if r.skipSpaces(); !r.atLineEnd() {
			r.indent = r.at - start
			return
		}
	}
	r.indent = -1
}

// endLine goes on to the next content, if this line holds no more.
func (r *reader) endLine() bool {
	if r.skipSpaces(); !r.atLineEnd() {
		return false
	}
	r.skipLine()
	r.nextContent()
	return true
}

// nested reads a value that may be a block, whose first entry is then at r.indent.
func (r *reader) nested() *Node {
	if r.atDash() || r.keyEnd() >= 0 {
		return r.block()
	}
	return r.inline()
}

// inline reads a value that is the last thing on its line.
func (r *reader) inline() *Node {
	if node := r.flowValue(false); node != nil && r.endLine() {
		return node
	}
	return nil
}

// keyEnd is where the key of a block's entry ends, or -1 if none starts here.
func (r *reader) keyEnd() int {
	end := r.scalarEnd(false)
	if end < 0 || end-r.at > longestKey || !r.has(end, ":") || !r.blankAt(end+1) {
		return -1
	}
	return end
}

func (r *reader) block() *Node {
	kind, indent, first := Map, r.indent, len(r.pending)
	if r.atDash() {
		kind = List
	}
	node := r.open(kind, plain)
	defer func() { r.depth-- }()
	for r.err == nil && r.indent == indent && (kind == Map || r.atDash()) {
		start, before, held, values := r.at, r.cursor, len(r.pending), r.values
		if kind == Map && r.keyEnd() < 0 {
			r.gaveUp = true
		} else if !r.blockEntry(kind, indent) && !r.gaveUp && r.err == nil {
			r.at, r.cursor, r.pending, r.values = start, before, r.pending[:held], values
			r.gaveUp = !r.entryByLibrary(kind, indent)
		}
		if r.gaveUp {
			return nil
		}
	}
	return r.close(node, first)
}

func (r *reader) blockEntry(kind Kind, indent int) bool {
	start := r.at
	if kind == Map {
		key := r.scalar(r.keyEnd())
		if key == nil {
			return false
		}
		r.pending = append(r.pending, key)
	}
	r.at++
	afterMarker := r.at
	var value *Node
	switch ended := r.endLine(); {
	case !ended && r.peek() == '|':
		value = r.literalBlock(indent)
	case !ended && kind == Map:
		value = r.inline()
	case !ended:
		r.indent = indent + r.at - start
		value = r.nested()
	case r.indent > indent, r.indent == indent && kind == Map && r.atDash():
		value = r.nested()
	default:
		value = r.nodeAt(afterMarker, Null, plain)
	}
	r.pending = append(r.pending, value)
	return value != nil && r.indent <= indent
}

// entryByLibrary reads one entry of a block: its own line, and those that are indented below it.
func (r *reader) entryByLibrary(kind Kind, indent int) bool {
	start := r.at
	r.moveTo(start)
	for more := true; more; more = r.indent > indent || r.indent == indent && kind == Map && r.atDash() {
		r.skipLine()
		r.nextContent()
	}
	holder, ok := r.readPart(strings.Repeat(" ", indent) + r.text[start:r.at-max(0, r.indent)])
	if !ok || holder.Kind != kind || holder.Len() != 1 {
		return false
	}
	if kind == Map {
		r.pending = append(r.pending, holder.Entries()[0].Key)
	}
	r.pending = append(r.pending, holder.child(0))
	return true
}

func (r *reader) open(kind Kind, written style) *Node {
	node := r.nodeAt(r.at, kind, written)
	if r.depth++; r.depth > maxDepth+1 {
		r.err = node.refusal(tooDeep)
	}
	return node
}

// close gives a collection the children that were read since it was opened.
func (r *reader) close(node *Node, first int) *Node {
	if r.err != nil {
		return nil
	}
	read := r.pending[first:]
	if r.pending = r.pending[:first]; node.Kind == List {
		node.children = &children{items: slices.Clone(read)}
		return node
	}
	node.children = &children{entries: make([]Entry, len(read)/2)}
	for i := range node.entries {
		node.entries[i] = Entry{read[2*i], read[2*i+1]}
	}
	return node
}

func (r *reader) flowValue(inFlow bool) *Node {
	if char := r.peek(); char == '[' || char == '{' {
		return r.flow()
	}
	return r.scalar(r.scalarEnd(inFlow))
}

func (r *reader) flow() *Node {
	kind, closer, first := List, byte(']'), len(r.pending)
	if r.peek() == '{' {
		kind, closer = Map, '}'
	}
	node := r.open(kind, flow)
	defer func() { r.depth-- }()
	for r.at++; r.nextInFlow() != closer; {
		if r.err != nil || kind == Map && !r.flowKey() {
			return nil
		}
		value := r.flowValue(true)
		if value == nil {
			return nil
		}
		r.pending = append(r.pending, value)
		if next := r.nextInFlow(); next == ',' {
			r.at++
		} else if next != closer {
			return nil
		}
	}
	r.at++
	return r.close(node, first)
}

func (r *reader) flowKey() bool {
	start := r.at
	key := r.scalar(r.scalarEnd(true))
	if r.json {
		r.nextInFlow()
	}
	if key == nil || r.peek() != ':' || !r.json && r.at-start > longestKey {
		return false
	}
	r.at++
	r.nextInFlow()
	r.pending = append(r.pending, key)
	return true
}

// nextInFlow passes white space and comments, and gives the character after them.
func (r *reader) nextInFlow() byte {
	for r.at < len(r.text) {
		switch char := r.peek(); {
		case char == ' ', char == '\n', char == '\r', char == '\t' && r.json:
			r.at++
		case r.atLineEnd():
			r.skipLine()
		default:
			return char
		}
	}
	return 0
}
