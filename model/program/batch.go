package program

import (
	"cmp"
	"errors"
	"slices"
)

// A batch is edits that do not depend on each other, so that thousands of them cost one parse.
// Its changes all refer to the tree as it was before any of them.
type batch struct {
	root    *Node
	changes []change
	// edits holds, for each change, its place among the edits that were offered; later holds the places of the rest.
	edits, later []int

	taken, waiting pathTree
}

// nextBatch takes each edit that no earlier one bears on. It never postpones the first, so Apply always ends.
func nextBatch(root *Node, edits []Edit) (*batch, error) {
	b := &batch{root: root}
	for i, edit := range edits {
		c, err := edit.against(root)
		scopes := b.scopes(edit, c, err)
		switch {
		case i > 0 && b.mustWait(edit, c, scopes, err == nil):
			b.postpone(i, edit, scopes)
		case errors.Is(err, errNothingToDo):
		case err != nil:
			return nil, err
		default:
			b.take(i, edit, c, scopes)
		}
	}
	b.taken, b.waiting = pathTree{}, pathTree{} // they can be as large as the program's own tree
	return b, nil
}

// scopes lists the entries that an edit reads or writes, with all that is below them.
func (b *batch) scopes(edit Edit, c change, err error) []Path {
	scope, parent := edit.path, b.root.At(c.parent)
	switch {
	case err != nil:
	case c.operation != setValue && (parent.Len() < 2 || parent.Kind == List && c.operation == insertEntry):
		scope = c.parent // it may be written anew, or its items move
	default:
		scope = edit.path[:len(c.parent)+1]
	}
	if edit.operation == renameKey && edit.value != nil {
		return []Path{scope, edit.path.Parent().Key(edit.value.Text)}
	}
	return []Path{scope}
}

func (b *batch) mustWait(edit Edit, c change, scopes []Path, possible bool) bool {
	overlaps := func(path Path) bool { return b.taken.overlaps(path) || b.waiting.overlaps(path) }
	if slices.ContainsFunc(scopes, overlaps) {
		return true
	}
	if edit.before != "" {
		if sibling := edit.path.Parent().Key(edit.before); b.taken.find(sibling).isWhole() || b.waiting.find(sibling).isWhole() {
			return true
		}
	}
	taken, waiting := b.taken.find(c.parent), b.waiting.find(c.parent)
	switch {
	case !possible:
		return len(edit.path) > 0 && edit.path.Last().IsIndex && overlaps(edit.path.Parent())
	case c.operation == insertEntry:
		return waiting != nil && waiting.inserts // new keys stay in the order of their edits
	case c.operation == removeEntry:
		parent := b.root.At(c.parent)
		return taken != nil && taken.removals == parent.Len()-1 || parent.Kind == List && waiting != nil
	}
	return false
}

func (b *batch) take(i int, edit Edit, c change, scopes []Path) {
	b.changes, b.edits = append(b.changes, c), append(b.edits, i)
	b.taken.mark(edit, scopes)
	if c.operation == removeEntry {
		parent := b.taken.make(c.parent)
		if parent.removals++; edit.path.Last().IsIndex {
			parent.moved, parent.movedFrom = true, c.position
		}
	}
}

func (b *batch) postpone(i int, edit Edit, scopes []Path) {
	b.later = append(b.later, i)
	if edit.path.Last().IsIndex {
		scopes = append(scopes, edit.path.Parent())
	}
	if edit.before != "" {
		scopes = append(scopes, edit.path.Parent().Key(edit.before))
	}
	for depth := range edit.path {
		entry := edit.path[:depth+1]
		vacated := b.taken.find(entry).isVacated() || b.waiting.find(entry).isVacated()
		isNew := b.root.At(entry) == nil && !b.taken.find(entry).isWhole()
		if (vacated || isNew) && (edit.operation == setValue || edit.operation == insertEntry) {
			b.waiting.make(entry.Parent()).inserts = true
		}
	}
	b.waiting.mark(edit, scopes)
}

// patches gives the text changes in order. It postpones a change whose text another one removes.
func (b *batch) patches(p patcher) []patch {
	type owned struct {
		patch
		owner int
	}
	var all []owned
	for i, c := range b.changes {
		for _, made := range p.patches(b.root, c) {
			all = append(all, owned{made, i})
		}
	}
	// Where entries end together, what is added to the inner one comes first.
	depth := func(o owned) int { return 2*len(b.changes[o.owner].parent) + b.changes[o.owner].rank() }
	slices.SortStableFunc(all, func(x, y owned) int {
		return cmp.Or(cmp.Compare(x.from, y.from), cmp.Compare(min(x.to, x.from+1), min(y.to, y.from+1)), cmp.Compare(depth(y), depth(x)))
	})
	clashes := make([]bool, len(b.changes))
	last := owned{owner: -1}
	for _, next := range all {
		if next.from < last.to && next.owner != last.owner {
			clashes[next.owner] = true
		} else if !clashes[next.owner] {
			last = next
		}
	}
	if !slices.Contains(clashes, false) {
		clashes[0] = false
	}
	var patches []patch
	for _, made := range all {
		if !clashes[made.owner] {
			patches = append(patches, made.patch)
		}
	}
	b.keep(clashes)
	return patches
}

// rank puts a change of an entry ahead of an addition after it.
func (c change) rank() int {
	if c.operation == insertEntry {
		return 0
	}
	return 1
}

func (b *batch) keep(dropped []bool) {
	kept := 0
	for i, c := range b.changes {
		if dropped[i] {
			b.later = append(b.later, b.edits[i])
		} else {
			b.changes[kept], b.edits[kept] = c, b.edits[i]
			kept++
		}
	}
	b.changes, b.edits = b.changes[:kept], b.edits[:kept]
	slices.Sort(b.later)
}

// A pathTree records what edits do at each place.
type pathTree struct {
	below map[Step]*pathTree
	// whole covers the place and all below it. A vacated place is removed or renamed.
	whole, vacated bool
	inserts        bool
	removals       int
	// In a list, the items from movedFrom on have other indexes now.
	moved     bool
	movedFrom int
}

func (t *pathTree) isWhole() bool   { return t != nil && t.whole }
func (t *pathTree) isVacated() bool { return t != nil && t.vacated }

func (t *pathTree) find(path Path) *pathTree {
	for _, step := range path {
		if t = t.below[step]; t == nil {
			break
		}
	}
	return t
}

func (t *pathTree) make(path Path) *pathTree {
	for _, step := range path {
		if t.below == nil {
			t.below = map[Step]*pathTree{}
		}
		if t.below[step] == nil {
			t.below[step] = &pathTree{}
		}
		t = t.below[step]
	}
	return t
}

func (t *pathTree) mark(edit Edit, scopes []Path) {
	for _, scope := range scopes {
		t.make(scope).whole = true
	}
	if edit.operation == removeEntry || edit.operation == renameKey {
		t.make(edit.path).vacated = true
	}
}

// overlaps reports whether an edit bears on path, or on a path above or below it.
func (t *pathTree) overlaps(path Path) bool {
	for _, step := range path {
		if t.whole || t.moved && step.Index >= t.movedFrom {
			return true
		}
		if t = t.below[step]; t == nil {
			return false
		}
	}
	return t.whole || len(t.below) > 0
}

// changed is the tree that the changes should lead to. It shares the nodes that they leave alone.
func changed(root *Node, changes []change) *Node {
	// Every node on the way to a change has an entry, if only an empty one.
	byParent := map[*Node][]change{root: nil}
	for _, c := range changes {
		node := root
		for _, step := range c.parent {
			node = node.child(node.find(step))
			if _, listed := byParent[node]; !listed {
				byParent[node] = nil
			}
		}
		byParent[node] = append(byParent[node], c)
	}
	result := rebuild(root, byParent)
	result.Kind = Map // an empty file's root is Null
	return result
}

func rebuild(node *Node, byParent map[*Node][]change) *Node {
	changes, affected := byParent[node]
	if !affected {
		return node
	}
	slices.SortStableFunc(changes, func(a, b change) int {
		return cmp.Or(cmp.Compare(a.position, b.position), cmp.Compare(a.rank(), b.rank()))
	})
	result := &Node{Kind: node.Kind, style: node.style}
	add := func(entry Entry) {
		if entry.Value != nil && node.Kind == List {
			result.AddItem(entry.Value)
		} else if entry.Value != nil {
			result.AddEntry(entry)
		}
	}
	for i := range node.Len() + 1 {
		var entry Entry
		if i < node.Len() {
			if entry.Value = rebuild(node.child(i), byParent); node.Kind == Map {
				entry.Key = node.Entries()[i].Key
			}
		}
		for ; len(changes) > 0 && changes[0].position == i; changes = changes[1:] {
			switch c := changes[0]; c.operation {
			case insertEntry:
				add(c.entry)
			case renameKey:
				entry.Key = c.entry.Key
			default:
				entry.Value = c.entry.Value // nil for a removal
			}
		}
		add(entry)
	}
	result.index()
	return result
}
