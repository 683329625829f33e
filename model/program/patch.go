package program

import (
	"slices"
	"strings"
)

// A patch replaces the bytes from one offset up to another.
type patch struct {
	from, to int
	text     string
}

// A patcher finds the least text to replace for a change.
type patcher struct {
	*source
	layout
}

func (p patcher) patches(root *Node, c change) []patch {
	parent := root.At(c.parent)
	if len(c.parent) > 0 {
		// A block cannot be empty, and {} or [] inside a block grows into one.
		outer := root.At(c.parent.Parent())
		position := outer.find(c.parent.Last())
		if c.operation == removeEntry && parent.Len() == 1 && parent.style != flow {
			return p.replace(outer, position, &Node{Kind: parent.Kind})
		}
		if c.operation == insertEntry && parent.Len() == 0 && outer.style != flow {
			return p.replace(outer, position, c.holder())
		}
	}
	switch {
	case c.operation == setValue:
		return p.replace(parent, c.position, c.entry.Value)
	case c.operation == renameKey:
		return p.replaceInline(parent.Entries()[c.position].Key, c.entry.Key, parent.style == flow)
	case c.operation == removeEntry && parent.style == flow:
		return p.removeFromFlow(parent, c.position)
	case c.operation == removeEntry:
		return p.removeFromBlock(parent, c.position)
	case parent.style == flow:
		return p.insertInFlow(parent, c.position, p.flowEntry(c.holder(), 0))
	case parent.Kind == Null:
		return p.linesAfter(len(p.text), p.block(c.holder(), 0))
	}
	return p.insertInBlock(parent, c.position, c.holder())
}

// holder is a list or map of only the new entry.
func (c change) holder() *Node {
	if c.entry.Key == nil {
		return ListOf(c.entry.Value)
	}
	return MapOf(c.entry)
}

func (p patcher) replace(parent *Node, i int, value *Node) []patch {
	old := parent.child(i)
	oldIsBlock := old.style == blockScalar || old.Len() > 0 && old.style != flow
	if parent.style == flow || !oldIsBlock && p.isOneLine(value) {
		return p.replaceInline(old, value, parent.style == flow)
	}
	from, end := p.afterMarker(parent, i), p.end(old)
	to := p.lineEnd(end)
	lines := p.value(parent.Kind, value, p.column(p.entryStart(parent, i)))
	// The comment on the key's line stays there, and so do those between the key and a block.
	comment := p.text[end:to]
	if oldIsBlock {
		comment = p.commentAfter(from)
	}
	if strings.Contains(comment, "#") {
		lines[0] += comment
	}
	if old.Len() > 0 && oldIsBlock {
		if first := p.entryStart(old, 0); p.startsLine(first) && p.lineStart(first) > p.nextLine(from) {
			between := p.text[p.nextLine(from):p.lineStart(first)]
			lines = slices.Insert(lines, 1, strings.TrimSuffix(between, p.newline))
		}
	}
	return []patch{{from, to, strings.Join(lines, p.newline) + p.finalBreak(to, lines)}}
}

// commentAfter is the comment that ends a line on which only a | or > header may come first.
func (p patcher) commentAfter(at int) string {
	rest := p.text[at:p.lineEnd(at)]
	before, _, found := strings.Cut(rest, "#")
	if !found || strings.Trim(before, blanks+"|>+-123456789") != "" {
		return ""
	}
	return rest[len(strings.TrimRight(before, blanks)):]
}

// finalBreak ends a file that had no last line break, when a | block there needs one.
func (p patcher) finalBreak(at int, lines []string) string {
	if at == len(p.text) && slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, " |") }) {
		return p.newline
	}
	return ""
}

func (p patcher) replaceInline(old, value *Node, inFlow bool) []patch {
	if old.Kind == String && value.Kind == String && (old.style == singleQuoted || old.style == doubleQuoted) {
		value = &Node{Kind: String, Text: value.Text, style: old.style}
	}
	from, text := p.start(old), p.inline(value, inFlow)
	if old.Kind == Null && old.Text == "" && from > 0 && p.has(from-1, ":-") {
		text = " " + text
	}
	return []patch{{from, p.end(old), text}}
}

func (p patcher) insertInBlock(parent *Node, i int, holder *Node) []patch {
	first := p.entryStart(parent, 0)
	column := p.column(first)
	lines := p.block(holder, column)
	if i == 0 {
		margin := strings.Repeat(" ", column)
		return []patch{{first, first, strings.TrimPrefix(strings.Join(lines, p.newline), margin) + p.newline + margin}}
	}
	previous := parent.child(i - 1)
	if p.isSpacedOut(parent) {
		lines = slices.Insert(lines, 0, "")
	}
	return append(p.keepUnfinishedBlock(previous), p.linesAfter(p.lineEnd(p.end(previous)), lines)...)
}

// isSpacedOut reports whether a blank line stands before the block's last entry.
func (p patcher) isSpacedOut(parent *Node) bool {
	last := parent.Len() - 1
	if last < 1 {
		return false
	}
	below := p.nextLine(p.end(parent.child(last - 1)))
	return p.skip(below, blanks) == p.lineEnd(below)
}

// keepUnfinishedBlock marks a | block that ends the file with no line break, so that it gains none.
func (p patcher) keepUnfinishedBlock(node *Node) []patch {
	for node.Len() > 0 && node.style != flow {
		node = node.child(node.Len() - 1)
	}
	if node.style != blockScalar || p.end(node) < len(p.text) || strings.HasSuffix(node.Text, "\n") {
		return nil
	}
	if at := p.nextChar(p.contentStart(node)); !p.has(at, "-") {
		return []patch{{at, p.skip(at, "+"), "-"}}
	}
	return nil
}

// linesAfter adds lines below the one that ends at the offset.
func (p patcher) linesAfter(at int, lines []string) []patch {
	text := strings.Join(lines, p.newline)
	if at == p.lineStart(at) && at == len(p.text) {
		return []patch{{at, at, text + p.newline}}
	}
	return []patch{{at, at, p.newline + text + p.finalBreak(at, lines)}}
}

func (p patcher) removeFromBlock(parent *Node, i int) []patch {
	from, end := p.entryStart(parent, i), p.end(parent.child(i))
	switch next := p.skip(p.lineEnd(end), whitespace); {
	case parent.Len() == 1: // only the root gets here
		return []patch{{from, end, "{}"}}
	case p.startsLine(from):
		return []patch{{p.lineStart(from), p.nextLine(end), ""}}
	case !p.has(next, "#"): // the entry shares its line with a dash, so the next one moves up
		return []patch{{from, next, ""}}
	}
	return []patch{{from, p.lineEnd(end), ""}}
}

func (p patcher) insertInFlow(parent *Node, i int, entry string) []patch {
	if parent.Len() == 0 {
		at := p.nextChar(p.contentStart(parent))
		return []patch{{at, at, entry}}
	}
	sibling := p.entryStart(parent, max(0, i-1))
	separator := ", "
	if p.startsLine(sibling) {
		separator = "," + p.newline + p.text[p.lineStart(sibling):sibling]
	}
	if i == 0 {
		return []patch{{sibling, sibling, entry + separator}}
	}
	at := p.end(parent.child(i - 1))
	return []patch{{at, at, separator + entry}}
}

func (p patcher) removeFromFlow(parent *Node, i int) []patch {
	from, to := p.entryStart(parent, i), p.end(parent.child(i))
	if comma := p.nextToken(to); p.has(comma, ",") {
		return []patch{{from, to, ""}, {comma, p.skip(comma+1, whitespace), ""}}
	}
	if i == 0 {
		return []patch{{from, to, ""}}
	}
	comma := p.nextToken(p.end(parent.child(i - 1)))
	if afterComma := p.nextChar(comma); p.skip(afterComma, whitespace) != from {
		return []patch{{comma, afterComma, ""}, {from, to, ""}} // a comment lies between
	}
	return []patch{{comma, to, ""}}
}
