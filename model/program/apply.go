package program

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrTooLarge refuses edits whose result could not be opened again.
var ErrTooLarge = errors.New("the change would take the program past the limit on its size")

// Apply makes the edits in order and returns the new document. Each result is
// parsed and compared with the intended tree, so an edit is exact or refused.
func (d *Document) Apply(edits ...Edit) (*Document, error) {
	next, err := d.apply(edits)
	if err == nil && (len(next.Text()) > MaxSize || next.hasBOM && len(next.Text())+len(byteOrderMark) > MaxSize) {
		return nil, ErrTooLarge
	}
	return next, err
}

// apply lets the text pass the limit, since a later edit may shorten it again.
func (d *Document) apply(edits []Edit) (*Document, error) {
	edits, err := joinSplices(d.root, edits)
	if err != nil {
		return nil, err
	}
	for len(edits) > 0 {
		b, err := nextBatch(d.root, edits)
		if err != nil {
			return nil, err
		}
		next := d.patched(b, d.layout())
		if next == nil {
			if changed(d.root, b.changes).size() > maxValues {
				return nil, ErrTooLarge
			}
			if next, err = d.applyInHalves(pick(edits, b.edits)); err != nil {
				return nil, err
			}
		}
		d, edits = next, pick(edits, b.later)
	}
	return d, nil
}

// Imagine is the program as it would be after the edits, at a fraction of the cost of Apply. It is
// for reading values only: its text is still that of d, and so it cannot be edited or saved.
func (d *Document) Imagine(edits ...Edit) (*Document, error) {
	edits, err := joinSplices(d.root, edits)
	if err != nil {
		return nil, err
	}
	root := d.root
	for len(edits) > 0 {
		b, err := nextBatch(root, edits)
		if err != nil {
			return nil, err
		}
		root, edits = changed(root, b.changes), pick(edits, b.later)
	}
	return d.withSurroundings(newDocument(d.Text(), root, d.problems)), nil
}

// Only is the program with some of its resources. Like the result of Imagine, it is for reading values only.
func (d *Document) Only(keep func(key string) bool) *Document {
	at, section := d.Section("resources")
	if !section.Is(Map) {
		return d
	}
	kept := &Node{Kind: Map}
	for _, entry := range section.Entries() {
		if keep(entry.Key.Text) {
			kept.AddEntry(entry)
		}
	}
	kept.index()
	root := changed(d.root, []change{{setValue, nil, d.root.find(at[0]), Entry{Value: kept}}})
	return d.withSurroundings(newDocument(d.Text(), root, d.problems))
}

func pick(edits []Edit, places []int) []Edit {
	picked := make([]Edit, len(places))
	for i, place := range places {
		picked[i] = edits[place]
	}
	return picked
}

// applyInHalves finds the few awkward edits among many, without a parse for each of the others.
func (d *Document) applyInHalves(edits []Edit) (*Document, error) {
	if len(edits) == 1 {
		return d.applyAwkward(edits[0])
	}
	half, err := d.apply(edits[:len(edits)/2])
	if err != nil {
		return nil, err
	}
	return half.apply(edits[len(edits)/2:])
}

// patched is the document after the batch, or nil if patching did not give the intended tree.
func (d *Document) patched(b *batch, style layout) *Document {
	if len(b.changes) == 0 {
		return d
	}
	patches := b.patches(patcher{d.source, style})
	text, ok := withPatches(d.Text(), patches)
	if !ok {
		return nil
	}
	next, err := parseText(text)
	if err != nil || !next.root.Equal(changed(d.root, b.changes)) {
		return nil
	}
	return d.withSurroundings(next)
}

// withPatches is not ok if the patches overlap or are out of order.
func withPatches(text string, patches []patch) (string, bool) {
	size := len(text)
	for _, p := range patches {
		size += len(p.text)
	}
	var result strings.Builder
	result.Grow(size)
	at := 0
	for _, p := range patches {
		if p.from < at || p.to < p.from || p.to > len(text) {
			return "", false
		}
		result.WriteString(text[at:p.from])
		result.WriteString(p.text)
		at = p.to
	}
	result.WriteString(text[at:])
	return result.String(), true
}

// joinSplices turns the splices of each string into one Set, and puts those first.
func joinSplices(root *Node, edits []Edit) ([]Edit, error) {
	var sets, others []Edit
	byString := map[*Node][]patch{}
	for _, edit := range edits {
		if edit.operation != spliceText {
			others = append(others, edit)
			continue
		}
		node := root.At(edit.path)
		if !node.Is(String) {
			return nil, fmt.Errorf("%s is not a string", edit.path)
		}
		if byString[node] == nil {
			sets = append(sets, Set(edit.path, node))
		}
		byString[node] = append(byString[node], edit.splice)
	}
	for i, set := range sets {
		patches := byString[set.value]
		slices.SortFunc(patches, func(a, b patch) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to)) })
		text, ok := withPatches(set.value.Text, slices.Compact(patches))
		if !ok {
			return nil, fmt.Errorf("the changes to the text of %s overlap, or lie outside it", set.path)
		}
		sets[i].value = Expression(text)
	}
	return append(sets, others...), nil
}

// applyAwkward tries plainer text, and then writes the smallest enclosing entry anew.
func (d *Document) applyAwkward(edit Edit) (*Document, error) {
	c, err := edit.against(d.root)
	if errors.Is(err, errNothingToDo) {
		return d, nil
	} else if err != nil {
		return nil, err
	}
	intended := changed(d.root, []change{c})
	quoting := d.layout()
	quoting.quoteLines = true
	for enclosing := c.parent; ; enclosing = enclosing.Parent() {
		for _, style := range []layout{d.layout(), quoting} {
			if next := d.patched(&batch{root: d.root, changes: []change{c}, edits: []int{0}}, style); next != nil {
				return next, nil
			}
		}
		if len(enclosing) == 0 || d.holdsComment(d.root.At(enclosing)) {
			return nil, fmt.Errorf("cannot change %s without disturbing the text around it; edit it in the file", edit.path)
		}
		position := d.root.At(enclosing.Parent()).find(enclosing.Last())
		c = change{setValue, enclosing.Parent(), position, Entry{Value: intended.At(enclosing)}}
	}
}

func (d *Document) holdsComment(node *Node) bool {
	start := d.source.start(node)
	written := d.Text()[start:max(start, d.source.end(node))]
	return strings.Count(written, "#") > strings.Count(defaultLayout.inline(node, true), "#")
}
