package form

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/schema"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/infra"

	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/check/rules"
	"github.com/tpuscope/tpuscope/model/choice"
	"github.com/tpuscope/tpuscope/model/program"
)

// Change gives the document in which the field holds typed text, and the fields
// that depend on it have followed. The notes say which did. Empty text clears the field.
func (f Field) Change(typed string) (Result, error) {
	result, err := f.Set(typed)
	follow := f.meaning().follow
	if err != nil || result.Doc == f.doc || follow == nil || strings.TrimSpace(typed) == "" {
		return result, err
	}
	r := &revision{before: f, Field: FieldAt(result.Doc, f.Path, f.opts), notes: result.Notes}
	follow(r)
	result.Doc, result.Notes = r.doc, r.notes
	return result, nil
}

// Set changes this field and no other.
func (f Field) Set(typed string) (Result, error) {
	switch {
	case strings.TrimSpace(typed) == "":
		return f.Clear()
	case typed == f.Text() && !f.Node.Is(program.Number):
		return f.apply()
	}
	value, err := f.read(typed)
	if err != nil {
		return Result{}, err
	}
	result, err := f.apply(program.SetBefore(f.Path, value, f.nextMainSibling()))
	if note := f.scope().missedReference(typed); err == nil && note != "" && !f.isLiteralSection() {
		result.Notes = []string{note}
	}
	return result, err
}

// Clear removes the field, and the blocks that this leaves empty, since the provider
// refuses many of those. An emptied list item stays: accessConfigs: [{}] means something.
func (f Field) Clear() (Result, error) {
	if f.Node == nil {
		return f.apply()
	}
	shallowest := len(f.base) + 1
	if f.IsOption {
		shallowest = len(f.base)
	}
	path := f.Path
	for len(path) > shallowest && !path.Parent().Last().IsIndex && f.doc.Root().At(path.Parent()).Len() == 1 {
		path = path.Parent()
	}
	return f.apply(program.Remove(path))
}

// Rename gives a map entry another key.
func (f Field) Rename(typedKey string) (Result, error) {
	key := f.at(f.Path.Parent()).keyFor(typedKey)
	if key == "" {
		return Result{}, errors.New("a key cannot be empty")
	}
	return f.apply(program.Rename(f.Path, key))
}

func (f Field) apply(edits ...program.Edit) (Result, error) {
	result := Result{Doc: f.doc, Keys: []string{f.owner()}}
	if len(edits) == 0 {
		return result, nil
	}
	changed, err := f.doc.Apply(edits...)
	if err != nil {
		return Result{}, err
	}
	if changed.Text() != f.doc.Text() {
		result.Doc = changed
	}
	return result, nil
}

// A revision makes other fields follow one that has changed. Its Field is that one, in the latest document.
// What cannot follow, such as a value that comes from a variable, is left for the checker to point out.
type revision struct {
	Field
	before Field
	notes  []string
}

func (r *revision) text() string { return textOf(r.doc.Value(r.Path)) }

func (r *revision) edit(note string, edits ...program.Edit) bool {
	result, err := r.apply(edits...)
	return err == nil && r.adopt(result.Doc, note)
}

func (r *revision) adopt(doc *program.Document, note string) bool {
	if doc == r.doc {
		return false
	}
	r.Field, r.notes = FieldAt(doc, r.Path, r.opts), append(r.notes, note)
	return true
}

// labelOf names a place for a note, with its resource if that is another one.
func (r *revision) labelOf(path program.Path) string {
	place := r.at(path)
	if place.owner() != r.owner() {
		return place.name() + " of " + place.owner()
	}
	if place.IsOption {
		return place.keyPath()
	}
	return place.name()
}

// put gives a value that nodeOf takes to a place that is empty or holds a literal.
func (r *revision) put(place program.Value, value any) {
	if node, path := NodeOf(value), place.Absolute(); node.Text != "" && (place.Absent() || place.Literal()) {
		r.edit(fmt.Sprintf("%s is now %s.", r.labelOf(path), r.editable(node.Text)), program.SetBefore(path, node, r.at(path).nextMainSibling()))
	}
}

// drop removes a field that the changed one rules out.
func (r *revision) drop(place program.Value) {
	if result, err := r.at(place.Absolute()).Clear(); err == nil {
		r.adopt(result.Doc, r.labelOf(place.Absolute())+" is removed.")
	}
}

// applyFixes applies the checker's fixes for what the change broke elsewhere, so that
// which settings go together is written once, in the rules.
func (r *revision) applyFixes() {
	identity := func(finding check.Finding) string { return finding.Rule + " " + finding.At.String() }
	handled := map[string]bool{}
	for _, finding := range r.before.nearbyFindings() {
		handled[identity(finding)] = finding.Severity > check.Note
	}
	undoes := func(edit program.Edit) bool { return r.Path.HasPrefix(edit.Path()) || r.leavesRegion(edit) }
	for fixed := true; fixed; {
		fixed = false
		for _, finding := range r.nearbyFindings() {
			if finding.Severity == check.Note || finding.Fix == nil || handled[identity(finding)] || slices.ContainsFunc(finding.Fix.Edits, undoes) {
				continue
			}
			handled[identity(finding)] = true
			fixed = r.edit(r.labelOf(finding.At)+" follows: "+finding.Fix.Label+".", finding.Fix.Edits...) || fixed
		}
	}
}

// nearbyFindings checks only the field's resource, its users, and what their properties refer to, which keeps
// a keystroke quick in a large program. The references that this cuts give the same findings before and after.
func (f Field) nearbyFindings() []check.Finding {
	stack, near := f.stack(), map[string]bool{}
	for _, r := range append([]*program.Resource{f.resource()}, stack.UsersOf(f.resource())...) {
		near[r.Key] = true
		for _, ref := range r.Inputs().Node().Refs() {
			near[ref.Root] = true
		}
		if policy := policyOf(stack, r); policy != nil {
			near[policy.Key] = true
		}
	}
	part := f.doc.Only(func(key string) bool { return near[key] || stack.Token(f.doc.Resource(key)) == schema.Provider })
	return slices.DeleteFunc(rules.Check(part, f.opts), func(finding check.Finding) bool { return finding.Resource == "" })
}

// leavesRegion reports that an edit puts a place in another region than the field's resource is in.
func (r *revision) leavesRegion(edit program.Edit) (leaves bool) {
	home := catalog.RegionOf(r.location())
	edit.Value().Walk(nil, func(_ program.Path, node *program.Node) {
		leaves = leaves || (infra.IsZone(node.Text) || infra.IsRegion(node.Text)) && slices.Contains(catalog.Regions(), catalog.RegionOf(node.Text)) && catalog.RegionOf(node.Text) != home
	})
	return leaves
}

// fixIfChosen applies fixes once the text is one of the field's choices, and so not half typed.
func fixIfChosen(r *revision) {
	if slices.ContainsFunc(r.Values(), func(c choice.Choice) bool { return c.Value == r.text() }) {
		r.applyFixes()
	}
}
