package program

import "slices"

// With is a copy of n, which may be nil, with a value at path. It makes any missing parents, and an index past
// a list's end appends. A nil value removes what is there, and each map that this leaves empty outside a list.
func (n *Node) With(path Path, value *Node) *Node {
	if len(path) == 0 {
		return value
	}
	if value == nil && n.At(path) == nil {
		return n
	}
	if n == nil {
		n = MapOf()
	}
	step, at := path[0], n.find(path[0])
	child := n.child(at).With(path[1:], value)
	if step.IsIndex {
		return ListOf(withItem(n.Items(), at, child, child == nil)...).WithComment(n.comment())
	}
	gone := child == nil || value == nil && child.Len() == 0
	return MapOf(withItem(n.Entries(), at, Field(step.Key, child), gone)...).WithComment(n.comment())
}

func withItem[T any](items []T, at int, item T, gone bool) []T {
	items = slices.Clone(items)
	switch {
	case at < 0:
		return append(items, item)
	case gone:
		return slices.Delete(items, at, at+1)
	}
	items[at] = item
	return items
}

// EditsTo lists edits that turn n, which is at path, into another tree, and that leave alone what the two share.
func (n *Node) EditsTo(other *Node, path Path) []Edit {
	var edits []Edit
	switch {
	case n.Equal(other):
	case n.Is(Map) && other.Is(Map):
		for i, entry := range other.Entries() {
			if old := n.Get(entry.Key.Text); old != nil {
				edits = append(edits, old.EditsTo(entry.Value, path.Key(entry.Key.Text))...)
				continue
			}
			before := ""
			if next := slices.IndexFunc(other.Entries()[i:], func(later Entry) bool { return n.Get(later.Key.Text) != nil }); next >= 0 {
				before = other.Entries()[i+next].Key.Text
			}
			edits = append(edits, SetBefore(path.Key(entry.Key.Text), entry.Value, before))
		}
		for _, key := range n.Keys() {
			if other.Get(key) == nil {
				edits = append(edits, Remove(path.Key(key)))
			}
		}
	case n.Is(List) && other.Is(List):
		// Items that are gone are removed, so that the others keep their comments. The rest are compared in order.
		var kept []*Node
		for _, item := range n.Items() {
			if item.Len() == 0 && len(n.Items()) > 1 && !slices.ContainsFunc(other.Items(), item.Equal) || len(kept) == len(other.Items()) {
				edits = append(edits, Remove(path.Index(len(kept))))
			} else {
				kept = append(kept, item)
			}
		}
		for i, item := range other.Items() {
			edits = append(edits, ListOf(kept...).At(Path{}.Index(i)).EditsTo(item, path.Index(i))...)
		}
	default:
		edits = append(edits, Set(path, other))
	}
	return edits
}
