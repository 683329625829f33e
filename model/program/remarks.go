package program

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Remark is one line of comment in the text.
type Remark struct {
	// Path leads to the entry that it stands above, or at the end of whose line it is.
	Path Path
	Text string // after the # and one space

	from, to int // what goes when it is removed
}

// Remarks lists the comments above and inside the entry at a path, in the order of the text.
func (d *Document) Remarks(path Path) []Remark {
	var found []Remark
	s, at := d.source, 0
	var previous Path
	// Between two scalars there is only punctuation, so any # there starts a comment.
	gap := func(end int, next Path) {
		for at < end {
			i := strings.IndexByte(s.text[at:end], '#')
			if i < 0 {
				return
			}
			start := at + i
			at = s.lineEnd(start)
			remark := Remark{previous, strings.TrimPrefix(s.text[start+1:at], " "), len(strings.TrimRight(s.text[:start], blanks)), at}
			if s.startsLine(start) {
				remark.Path, remark.to = next, s.nextLine(start)
			}
			if remark.Path.HasPrefix(path) {
				remark.Path = slices.Clone(remark.Path)
				found = append(found, remark)
			}
		}
	}
	pass := func(scalar *Node, place Path) {
		gap(s.start(scalar), place)
		if previous = append(previous[:0], place...); scalar.style == blockScalar {
			at = s.start(scalar)
			gap(s.lineEnd(at), place)
		}
		at = max(at, s.end(scalar))
	}
	d.root.Walk(nil, func(place Path, node *Node) {
		if key := d.root.KeyAt(place); key != nil {
			pass(key, place)
		}
		if node.Len() == 0 && (node.Kind != Null || node.Text != "") {
			pass(node, place)
		}
	})
	gap(s.lineEnd(at), nil)
	return found
}

// WithoutRemarks removes comments that Remarks listed, given in the same order.
func (d *Document) WithoutRemarks(remarks []Remark) (*Document, error) {
	if len(remarks) == 0 {
		return d, nil
	}
	patches := make([]patch, len(remarks))
	for i, remark := range remarks {
		patches[i] = patch{remark.from, remark.to, ""}
	}
	return d.withText(patches, d.root)
}

// WithRemark writes a comment above the entry at a path. An entry that shares its line with another gets none.
func (d *Document) WithRemark(path Path, comment string) (*Document, error) {
	key := d.root.KeyAt(path)
	if key == nil || d.layout().json || !d.source.startsLine(d.source.start(key)) {
		return d, nil
	}
	at, text, newline := d.source.lineStart(d.source.start(key)), "", d.layout().newline
	for line := range strings.Lines(comment) {
		text += strings.TrimRight(d.Text()[at:d.source.start(key)]+"# "+strings.Map(printableOrSpace, line), " ") + newline
	}
	return d.withText([]patch{{at, at, text}}, d.root)
}

// CopyEntry repeats a map entry below itself under another key, as it is written and with its comments.
func (d *Document) CopyEntry(path Path, key string) (*Document, error) {
	s, parent := d.source, d.root.At(path.Parent())
	if d.root.KeyAt(path) == nil || parent.Get(key) != nil {
		return nil, fmt.Errorf("cannot copy %s to %q", path, key)
	}
	i, style := parent.find(path.Last()), d.layout()
	old := parent.Entries()[i]
	intended := changed(d.root, []change{{insertEntry, path.Parent(), i + 1, Field(key, old.Value)}})
	body := style.inline(Expression(key), parent.style == flow) + s.text[s.end(old.Key):s.end(old.Value)]
	if parent.style == flow {
		return d.withText(patcher{s, style}.insertInFlow(parent, i+1, body), intended)
	}
	from, end := s.lineStart(s.start(old.Key)), s.lineEnd(s.end(old.Value))
	for _, remark := range slices.Backward(d.Remarks(path)) {
		if remark.to == from { // a blank line parts a heading from the entry's own comment
			from = remark.from
		}
	}
	separator := style.newline
	if (patcher{s, style}).isSpacedOut(parent) {
		separator += style.newline
	}
	patches := patcher{s, style}.keepUnfinishedBlock(old.Value)
	copied := s.text[from:s.start(old.Key)] + body + s.text[s.end(old.Value):end]
	return d.withText(append(patches, patch{end, end, separator + copied}), intended)
}

// withText patches the text, and refuses a result that does not read as the intended tree.
func (d *Document) withText(patches []patch, intended *Node) (*Document, error) {
	if text, ok := withPatches(d.Text(), patches); ok && len(text) <= MaxSize {
		if next, err := parseText(text); err == nil && next.root.Equal(intended) {
			return d.withSurroundings(next), nil
		}
	}
	return nil, errors.New("cannot make the change without disturbing the text around it; edit the file")
}
