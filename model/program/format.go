package program

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Format writes a node as a YAML file of its own, with two-space indents.
func Format(node *Node) string {
	if node.Len() == 0 {
		return defaultLayout.inline(node, false) + "\n"
	}
	return strings.Join(defaultLayout.block(node, 0), "\n") + "\n"
}

// A layout is the habits of a file, which new text follows.
type layout struct {
	indent     int // of a map below its key
	listIndent int // of a dash below its key
	newline    string
	json       bool // every string is quoted
	// quoteLines rules out | blocks, for where the text that follows would be read as part of one.
	quoteLines bool
}

var defaultLayout = layout{indent: 2, listIndent: 2, newline: "\n"}

func (d *Document) layout() layout {
	found := defaultLayout
	if strings.HasPrefix(d.Text()[d.source.lineEnd(0):], "\r\n") {
		found.newline = "\r\n"
	}
	found.json = d.root.style == flow && d.root.Len() > 0 && d.root.Entries()[0].Key.style == doubleQuoted
	if indent, ok := firstIndent(d.root, Map); ok {
		found.indent, found.listIndent = indent, indent
	}
	if indent, ok := firstIndent(d.root, List); ok {
		found.listIndent = indent
	}
	return found
}

// firstIndent measures the first block of a kind against its key.
func firstIndent(node *Node, kind Kind) (int, bool) {
	for i := range node.Len() {
		child := node.child(i)
		if node.Kind == Map && child.Kind == kind && child.style == plain {
			if key := node.Entries()[i].Key; child.Line > key.Line && child.Column >= key.Column {
				return int(child.Column - key.Column), true
			}
		}
		if indent, ok := firstIndent(child, kind); ok {
			return indent, true
		}
	}
	return 0, false
}

// block writes a list or map that has children, one entry after another.
func (l layout) block(node *Node, column int) []string {
	var lines []string
	for i := range node.Len() {
		lines = append(lines, l.entry(node, i, column)...)
	}
	return lines
}

// entry writes one child of a list or map, with its key or dash at column.
func (l layout) entry(parent *Node, i, column int) []string {
	margin := strings.Repeat(" ", column)
	var comments []string
	for line := range strings.Lines(parent.child(i).comment()) {
		comments = append(comments, strings.TrimRight(margin+"# "+strings.Map(printableOrSpace, line), " "))
	}
	marker := "-"
	if parent.Kind == Map {
		marker = l.inline(parent.Entries()[i].Key, false) + ":"
	}
	lines := l.value(parent.Kind, parent.child(i), column)
	lines[0] = margin + marker + lines[0]
	return append(comments, lines...)
}

// value writes what follows a colon or dash. Its first line continues the marker's.
func (l layout) value(parent Kind, node *Node, column int) []string {
	switch {
	case l.isOneLine(node):
		return []string{" " + l.inline(node, false)}
	case node.Kind == String:
		return textBlock(node.Text, column+l.indent)
	case parent == List:
		lines := l.block(node, column+len("- "))
		lines[0] = lines[0][column+len("-"):]
		return lines
	case node.Kind == List:
		return append([]string{""}, l.block(node, column+l.listIndent)...)
	}
	return append([]string{""}, l.block(node, column+l.indent)...)
}

func (l layout) isOneLine(node *Node) bool {
	return node.Len() == 0 && (node.Kind != String || l.quoteLines || !fitsTextBlock(node.Text))
}

// fitsTextBlock reports whether | keeps the text exactly, with no indicator but "-".
func fitsTextBlock(text string) bool {
	body := strings.TrimSuffix(text, "\n")
	return strings.Contains(text, "\n") && body != "" && body == strings.TrimSpace(body) &&
		!strings.ContainsFunc(text, func(char rune) bool { return char != '\n' && char != '\t' && !unicode.IsPrint(char) })
}

func textBlock(text string, column int) []string {
	lines := []string{" |"}
	body, endsLine := strings.CutSuffix(text, "\n")
	if !endsLine {
		lines[0] += "-"
	}
	for line := range strings.SplitSeq(body, "\n") {
		if line != "" {
			line = strings.Repeat(" ", column) + line
		}
		lines = append(lines, line)
	}
	return lines
}

// inline writes a node on one line.
func (l layout) inline(node *Node, inFlow bool) string {
	switch node.Kind {
	case Null:
		return "null"
	case Alias:
		return "*" + node.Text
	case String:
		return l.scalar(node, inFlow)
	case List, Map:
		entries := make([]string, node.Len())
		for i := range entries {
			entries[i] = l.flowEntry(node, i)
		}
		if node.Kind == List {
			return "[" + strings.Join(entries, ", ") + "]"
		}
		return "{" + strings.Join(entries, ", ") + "}"
	}
	return node.Text
}

func (l layout) flowEntry(parent *Node, i int) string {
	if parent.Kind == List {
		return l.inline(parent.Items()[i], true)
	}
	return l.inline(parent.Entries()[i].Key, true) + ": " + l.inline(parent.Entries()[i].Value, true)
}

func (l layout) scalar(node *Node, inFlow bool) string {
	printable := !strings.ContainsFunc(node.Text, func(char rune) bool { return !unicode.IsPrint(char) })
	switch {
	case l.json:
		return quoteJSON(node.Text)
	case !printable || node.style == doubleQuoted:
	case node.style == singleQuoted:
		return "'" + strings.ReplaceAll(node.Text, "'", "''") + "'"
	case isSafeUnquoted(node.Text, inFlow):
		return node.Text
	}
	return strconv.Quote(node.Text) // every escape of Go's is one of YAML's
}

// quoteJSON uses only the escapes that JSON and YAML both read.
func quoteJSON(text string) string {
	quoted := []byte{'"'}
	for _, char := range text {
		switch i := strings.IndexRune("\"\\\n\r\t", char); {
		case i >= 0:
			quoted = append(quoted, '\\', `"\nrt`[i])
		case char <= 0xFFFF && !unicode.IsPrint(char):
			quoted = fmt.Appendf(quoted, `\u%04x`, char)
		default:
			quoted = utf8.AppendRune(quoted, char)
		}
	}
	return string(append(quoted, '"'))
}

func isSafeUnquoted(text string, inFlow bool) bool {
	switch strings.ToLower(text) {
	case "", "~", "null", "true", "false", "y", "n", "yes", "no", "on", "off", "<<", "=":
		return false
	}
	return !strings.ContainsAny(text[:1], "-?:,[]{}#&*!|>'\"%@` ") && !strings.HasPrefix(text, "...") &&
		!strings.ContainsAny(text[len(text)-1:], ": ") &&
		!strings.Contains(text, ": ") && !strings.Contains(text, " #") &&
		(!inFlow || !strings.ContainsAny(text, ",[]{}?:")) &&
		!looksNumeric(text)
}

// looksNumeric is generous, since YAML readers differ over 0o17, 1_000, 12:30 and dates.
func looksNumeric(text string) bool {
	if !strings.ContainsAny(text[:1], "0123456789+.") {
		return false
	}
	unsigned := strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(text, "+"), "_", ""))
	return strings.Trim(unsigned, "0123456789+-.:etz ") == "" || unsigned == ".inf" || unsigned == ".nan" ||
		strings.HasPrefix(unsigned, "0x") || strings.HasPrefix(unsigned, "0o") || strings.HasPrefix(unsigned, "0b")
}

func printableOrSpace(char rune) rune {
	if unicode.IsPrint(char) {
		return char
	}
	return ' '
}
