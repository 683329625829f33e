package program

import (
	"strconv"
	"strings"
)

// Text is a value that Pulumi reads as exactly this string, whatever it holds.
func Text(literal string) *Node {
	// The Pulumi CLI cannot read a multi-line string that starts with a tab, however it is quoted.
	if rest := strings.TrimLeft(literal, "\t"); rest != literal && strings.Contains(rest, "\n") {
		tabs := literal[:len(literal)-len(rest)]
		return MapOf(Field("fn::join", ListOf(Text(""), ListOf(Text(tabs), Text(rest)))))
	}
	return Expression(Escape(literal))
}

// Expression is a string in which Pulumi reads ${...} and $$.
func Expression(text string) *Node {
	return &Node{Kind: String, Text: strings.ToValidUTF8(text, "\uFFFD")}
}

// Integer is a whole number.
func Integer(value int) *Node { return &Node{Kind: Number, Text: strconv.Itoa(value)} }

// Decimal is a finite number.
func Decimal(value float64) *Node {
	return &Node{Kind: Number, Text: strconv.FormatFloat(value, 'f', -1, 64)}
}

// Boolean is true or false.
func Boolean(value bool) *Node { return &Node{Kind: Bool, Text: strconv.FormatBool(value)} }

// ListOf is a list of the items that are not nil.
func ListOf(items ...*Node) *Node {
	list := &Node{Kind: List}
	for _, item := range items {
		if item != nil {
			list.AddItem(item)
		}
	}
	return list
}

// MapOf is a map of the entries whose value is not nil, so that optional ones can be written in line.
func MapOf(entries ...Entry) *Node {
	mapping := &Node{Kind: Map}
	for _, entry := range entries {
		if entry.Value != nil {
			mapping.AddEntry(entry)
		}
	}
	return mapping
}

// Field is an entry for MapOf. Pulumi interpolates the keys of inputs, so a key
// that a user chose goes through Escape first.
func Field(key string, value *Node) Entry { return Entry{Expression(key), value} }

// WithComment is n with a comment, which is written above the entry that holds n.
func (n *Node) WithComment(comment string) *Node {
	commented := *n
	commented.children = &children{n.Items(), n.Entries(), &rare{comment: comment}}
	return &commented
}

// ReferenceTo writes ${key.output}, or ${key} with no output.
func ReferenceTo(key string, output ...string) *Node {
	return Expression(Ref{Root: key, Path: PathOf(output...)}.String())
}

// UnlessEmpty is a list or map that has something in it, and otherwise nil.
func UnlessEmpty(node *Node) *Node {
	if node.Len() == 0 {
		return nil
	}
	return node
}
