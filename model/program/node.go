package program

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Kind is what YAML makes of a node.
type Kind uint8

const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Map
	Alias // *name, which Pulumi refuses
)

// String names the kind for a message: "a number", "a list".
func (k Kind) String() string {
	return [...]string{"nothing", "a boolean", "a number", "a string", "a list", "a map", "an alias"}[k]
}

// style is how a node was written.
type style uint8

const (
	plain style = iota // for a list or map: one entry a line
	singleQuoted
	doubleQuoted
	blockScalar
	flow
)

// A Node is one YAML value as written. It is never changed once made.
// The methods that only read accept a nil Node, which stands for an absent one.
type Node struct {
	Kind   Kind
	style  style
	offset int32 // of the node in the text that it was parsed from
	// Text is a scalar after YAML's own unquoting. A string still holds ${...}
	// and $$, and a number is spelt as in the file ("2.10").
	Text string
	// Line and Column count from 1, in characters. They are 0 in a node that was not parsed.
	Line, Column int32

	*children // nil in most scalars, since a program may have millions of them
}

type children struct {
	items   []*Node
	entries []Entry
	rare    *rare
}

// Items lists what a list holds.
func (n *Node) Items() []*Node {
	if n == nil || n.children == nil {
		return nil
	}
	return n.items
}

// Entries lists what a map holds.
func (n *Node) Entries() []Entry {
	if n == nil || n.children == nil {
		return nil
	}
	return n.entries
}

// AddItem is for a list that is still being made.
func (n *Node) AddItem(item *Node) {
	if n.children == nil {
		n.children = &children{}
	}
	n.items = append(n.items, item)
}

// AddEntry is for a map that is still being made.
func (n *Node) AddEntry(entry Entry) {
	if n.children == nil {
		n.children = &children{}
	}
	n.entries = append(n.entries, entry)
}

// rare holds what few nodes have, so that the others are smaller.
type rare struct {
	comment string
	index   map[string]int32 // of Entries, in maps too long to search
	// folded is the same by lower-case key, made when Keyword first needs it.
	folded     map[string]int32
	makeFolded sync.Once
}

// indexOf gives the place of the first entry with each key.
func indexOf(entries []Entry, spell func(string) string) map[string]int32 {
	index := make(map[string]int32, len(entries))
	for i, entry := range slices.Backward(entries) {
		index[spell(entry.Key.Text)] = int32(i)
	}
	return index
}

// index is the last step in making a map.
func (n *Node) index() {
	if len(n.Entries()) > longMap {
		n.rare = &rare{index: indexOf(n.Entries(), func(key string) string { return key })}
	}
}

func (n *Node) indexed() bool { return n.children != nil && n.rare != nil && n.rare.index != nil }

func (n *Node) comment() string {
	if n.children == nil || n.rare == nil {
		return ""
	}
	return n.rare.comment
}

func (n *Node) refusal(message string) *SyntaxError {
	return &SyntaxError{int(n.Line), int(n.Column), message}
}

// An Entry is one key of a map with its value.
type Entry struct{ Key, Value *Node }

// Get is the value under key.
func (n *Node) Get(key string) *Node { return n.child(n.find(Step{Key: key})) }

// At is the node at the end of path.
func (n *Node) At(path Path) *Node {
	for _, step := range path {
		n = n.child(n.find(step))
	}
	return n
}

// KeyAt is the key of the entry at the end of path.
func (n *Node) KeyAt(path Path) *Node {
	parent := n.At(path.Parent())
	if i := parent.find(path.Last()); i >= 0 && len(path) > 0 && parent.Kind == Map {
		return parent.Entries()[i].Key
	}
	return nil
}

// Keyword finds one of Pulumi's own keys, such as resources, type or dependsOn,
// which it reads in any letter case. It returns the key as the file spells it.
func (n *Node) Keyword(name string) (spelling string, value *Node) {
	if value := n.Get(name); value != nil || n == nil {
		return name, value
	}
	entries := n.Entries()
	if n.indexed() {
		n.rare.makeFolded.Do(func() { n.rare.folded = indexOf(n.Entries(), strings.ToLower) })
		i, found := n.rare.folded[strings.ToLower(name)]
		if !found {
			return name, nil
		}
		entries = entries[i:]
	}
	for _, entry := range entries {
		if strings.EqualFold(entry.Key.Text, name) {
			return entry.Key.Text, entry.Value
		}
	}
	return name, nil
}

// Keys lists a map's keys as written.
func (n *Node) Keys() []string {
	if n == nil {
		return nil
	}
	keys := make([]string, len(n.Entries()))
	for i, entry := range n.Entries() {
		keys[i] = entry.Key.Text
	}
	return keys
}

// Len counts the entries of a map or the items of a list.
func (n *Node) Len() int {
	if n == nil || n.children == nil {
		return 0
	}
	return len(n.items) + len(n.entries)
}

// Is reports whether the node exists and is of the kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Float is the value of a Number as Pulumi reads it: 0123 is 83 and 2.10 is 2.1.
func (n *Node) Float() (float64, bool) {
	if !n.Is(Number) {
		return 0, false
	}
	digits := strings.ReplaceAll(n.Text, "_", "")
	if whole, err := strconv.ParseInt(digits, 0, 64); err == nil {
		return float64(whole), true
	}
	number, err := strconv.ParseFloat(digits, 64)
	return number, err == nil && !math.IsInf(number, 0)
}

// True reports whether the node is the boolean true.
func (n *Node) True() bool { return n.Is(Bool) && strings.EqualFold(n.Text, "true") }

// Equal compares kinds and contents, in order, and ignores how they were written.
func (n *Node) Equal(other *Node) bool {
	if n == other {
		return true
	}
	if n == nil || other == nil || n.Kind != other.Kind {
		return false
	}
	return (n.Kind == Null || n.Text == other.Text) &&
		slices.EqualFunc(n.Items(), other.Items(), (*Node).Equal) &&
		slices.EqualFunc(n.Entries(), other.Entries(), func(a, b Entry) bool {
			return a.Key.Equal(b.Key) && a.Value.Equal(b.Value)
		})
}

// Walk visits n and every value below it, parents first. The path starts with
// base and is reused between calls, so a visitor clones what it keeps.
func (n *Node) Walk(base Path, visit func(path Path, node *Node)) {
	if n != nil {
		n.walk(append(make(Path, 0, len(base)+8), base...), visit)
	}
}

func (n *Node) walk(path Path, visit func(Path, *Node)) {
	visit(path, n)
	for i := range n.Len() {
		n.child(i).walk(append(path, n.step(i)), visit)
	}
}

// find gives the position of step among n's children, or -1.
func (n *Node) find(step Step) int {
	switch {
	case n == nil || n.children == nil:
	case step.IsIndex:
		if step.Index >= 0 && step.Index < len(n.Items()) {
			return step.Index
		}
	case n.indexed():
		if i, ok := n.rare.index[step.Key]; ok {
			return int(i)
		}
	default:
		return slices.IndexFunc(n.entries, func(entry Entry) bool { return entry.Key.Text == step.Key })
	}
	return -1
}

func (n *Node) child(i int) *Node {
	switch {
	case i < 0:
		return nil
	case n.Kind == List:
		return n.items[i]
	}
	return n.entries[i].Value
}

func (n *Node) step(i int) Step {
	if n.Kind == List {
		return Step{Index: i, IsIndex: true}
	}
	return Step{Key: n.Entries()[i].Key.Text}
}

// TextOf is a node's Text, or "" for an absent one.
func TextOf(node *Node) string {
	if node == nil {
		return ""
	}
	return node.Text
}
