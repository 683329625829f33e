package check

import (
	"strconv"
	"strings"

	"github.com/tpuscope/tpuscope/model/match"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/words"
)

// Guess marks the fix that follows as one reading among several of what the author meant.
func (d *Report) Guess() *Report {
	d.guess = true
	return d
}

// GuessAmong is Guess if a word could be a slip for more than one of the candidates.
func (d *Report) GuessAmong(word string, candidates []string) *Report {
	near := match.Nearest(word, candidates, 2)
	if len(near) == 2 && match.Fold(word) != match.Fold(near[0]) && IsTypo(word, near[1]) {
		d.guess = true
	}
	return d
}

// RenameToNearest offers the known key that the entry's key is a slip for, if there is one.
func (d *Report) RenameToNearest(known []string) {
	key := d.At.Last().Key
	if near := Nearest(key, known); IsTypo(key, near) {
		d.GuessAmong(key, known).Rename(near)
	}
}

// UseNearest offers the choice that the value is a slip for, if there is one.
func (d *Report) UseNearest(choices []string) {
	value := d.value.String()
	if near := Nearest(value, choices); IsTypo(value, near) {
		d.GuessAmong(value, choices).Use(near)
	}
}

// Migrate offers edits that give the resource another type.
func (d *Report) Migrate(label string, edits ...program.Edit) {
	if d.Offer(label, edits...); d.Fix != nil {
		d.Fix.Migrates = true
	}
}

// Offer offers edits, unless one would reach into a variable or a call, or overwrite
// a reference: other places may depend on those.
func (d *Report) Offer(label string, edits ...program.Edit) {
	for _, edit := range edits {
		overwritesReference := edit.Path().Equal(d.At) && d.value.Kind() == program.String && !d.value.Literal()
		if overwritesReference || !d.editable(edit.Path()) {
			return
		}
	}
	d.Fix = &Fix{Label: words.Safe(label), Edits: edits, Guess: d.guess}
}

// editable reports whether everything that leads to a place is written out, or absent.
func (d *Report) editable(path program.Path) bool {
	node := d.doc.Root()
	for _, step := range path {
		if _, _, isCall := node.Call(); isCall || node != nil && node.Kind != program.Map && node.Kind != program.List && node.Kind != program.Null {
			return false
		}
		node = node.At(program.Path{step})
	}
	return true
}

// Rewrite offers edits that correct the references or keys at the place itself.
func (d *Report) Rewrite(label string, edits ...program.Edit) {
	if d.doc.Root().At(d.At) != nil {
		d.Fix = &Fix{Label: words.Safe(label), Edits: edits, Guess: d.guess}
	}
}

// Replace offers another value for one that is written out, even as a reference.
func (d *Report) Replace(label string, value *program.Node) {
	d.Rewrite(label, program.Set(d.At, value))
}

// Rename offers another key.
func (d *Report) Rename(key string) {
	if d.doc.Root().At(d.At.Parent().Key(key)) == nil {
		d.Rewrite("rename it to "+key, program.Rename(d.At, key))
	}
}

// Use offers a text for a value that is absent or literal.
func (d *Report) Use(value string) { d.useNode(value, program.Text(value)) }

// UseNumber is Use for a number.
func (d *Report) UseNumber(value int) { d.useNode(strconv.Itoa(value), program.Integer(value)) }

// UseBool is Use for true or false.
func (d *Report) UseBool(value bool) { d.useNode(strconv.FormatBool(value), program.Boolean(value)) }

func (d *Report) useNode(spelling string, value *program.Node) {
	if d.value.Absent() {
		d.Offer("set "+d.value.Name()+" to "+spelling, program.Set(d.At, value))
	} else if d.value.Literal() {
		d.Offer("use "+spelling, program.Set(d.At, value))
	}
}

// Drop offers to remove the place.
func (d *Report) Drop() { d.Rewrite("remove "+d.value.Name(), program.Remove(d.At)) }

// MoveTo offers to move the entry to a place that is free.
func (d *Report) MoveTo(place program.Value) {
	to := place.Absolute()
	if d.value.Present() && place.Absent() && d.editable(to) && !to.HasPrefix(d.At) && !d.HoldsComment() {
		d.Rewrite("move it to "+to[2:].String(), program.Set(to, d.value.Node()), program.Remove(d.At))
	}
}

// HoldsComment reports whether writing the entry anew might lose a comment.
func (d *Report) HoldsComment() bool {
	last := d.Line
	d.value.Node().Walk(nil, func(_ program.Path, inner *program.Node) { last = max(last, int(inner.Line)) })
	for line := d.Line; line <= last; line++ {
		if strings.Contains(d.doc.Line(line), "#") {
			return true
		}
	}
	return false
}

// Set is the edit that writes a text at a place.
func Set(v program.Value, value string) program.Edit {
	return program.Set(v.Absolute(), program.Text(value))
}

// Remove is the edit that removes a place.
func Remove(v program.Value) program.Edit { return program.Remove(v.Absolute()) }
