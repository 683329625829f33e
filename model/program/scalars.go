package program

// A Scalar is the place of one key, or of one value that is no list or map, in the text.
type Scalar struct {
	Node       *Node
	Path       Path
	IsKey      bool
	Start, End int // bytes of Text
}

// Scalars visits every key and scalar in the order of the text.
func (d *Document) Scalars(visit func(Scalar)) {
	var walk func(node *Node, path Path, isKey bool)
	walk = func(node *Node, path Path, isKey bool) {
		for i := range node.Len() {
			child := append(path[:len(path):len(path)], node.step(i))
			if node.Kind == Map {
				walk(node.Entries()[i].Key, child, true)
			}
			walk(node.child(i), child, false)
		}
		if node.Kind != List && node.Kind != Map && (node.Kind != Null || node.Text != "") {
			visit(Scalar{node, path, isKey, d.source.start(node), d.source.end(node)})
		}
	}
	walk(d.root, nil, false)
}

// EntryText is the source of a map entry, as whole lines with the comments just above
// them, and how far the entry is indented. It is not ok for an entry that shares a line.
func (d *Document) EntryText(path Path) (text string, indent int, ok bool) {
	parent, key := d.root.At(path.Parent()), d.root.KeyAt(path)
	if key == nil || parent.style == flow || !d.source.startsLine(d.source.start(key)) {
		return "", 0, false
	}
	first := key.Line
	for ; first > 1; first-- {
		above := d.source.lineStarts()[first-2]
		if mark := d.source.skip(above, " "); !d.source.has(mark, "#") || mark-above >= int(key.Column) {
			break
		}
	}
	end := max(d.source.end(key), d.source.end(d.root.At(path)))
	return d.Text()[d.source.lineStarts()[first-1]:d.source.lineEnd(end)], int(key.Column) - 1, true
}
