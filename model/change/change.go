// Package change works out what deploying one version of a program does to a stack that runs another:
// what is created, updated, replaced or deleted, why, what is lost, and how the price moves.
package change

import (
	"slices"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/cost"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/snapshot"
)

// A Version is one side of a comparison.
type Version struct {
	Doc *program.Document
	// Snapshot is set when Doc was made from a stack export or a preview, in which references are resolved and defaults filled in.
	Snapshot *snapshot.Snapshot
}

func (v Version) recorded() bool { return v.Snapshot != nil }

func (v Version) isPartial() bool { return v.recorded() && v.Snapshot.Hidden > 0 }

// output is what Pulumi recorded of a resource, if that is a known scalar and no secret.
func (v Version) output(key string, path program.Path) (string, bool) {
	r := v.Snapshot.Resource(key)
	switch node := r.Outputs.At(path); {
	case path.String() == "id" && r.ID != "":
		return r.ID, snapshot.IsKnown(r.ID)
	case node.Is(program.String):
		return node.Text, snapshot.IsKnown(node.Text)
	case node.Is(program.Number), node.Is(program.Bool):
		return node.Text, true
	}
	return "", false
}

// An Action is what Pulumi does with a resource.
type Action string

// The actions.
const (
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
)

// An Effect is what the change of a field does to a resource that exists.
type Effect int

// The effects, from least to most.
const (
	InPlace Effect = iota
	MayReplace
	Replaces
)

// A Field is one input that changes.
type Field struct {
	// Path starts below properties. For an option it starts with "options".
	Path program.Path
	// Before and After are fit to show: short, and never secret. They are "" where the field is not set.
	Before, After string
	Effect        Effect
	// RemakesNodes says that the pool is updated in place, but that GKE replaces its nodes.
	RemakesNodes bool
	// Cause is the key of the replaced resource that the field refers to, if that is what changes it.
	Cause string
	// Why explains what the values alone do not.
	Why string
}

// A Change is what happens to one resource.
type Change struct {
	Resource, Type string
	Action         Action
	// Effect is the most that a field does. An Update with MayReplace could turn out to be a replacement.
	Effect Effect
	Fields []Field
	// Loses says what data goes with a resource that is, or may be, replaced or deleted.
	Loses string
	// Refused says why the deployment will stop at this resource.
	Refused string
	Notes   []string
	// Before and After are the hourly prices. One is nil when unpriced, and zero when the resource does not exist.
	Before, After *cost.Range
}

// Destroys reports whether a resource that exists is, or may be, deleted.
func (c Change) Destroys() bool { return c.Action == Delete || c.Effect != InPlace }

// A Review is all that a deployment would change.
type Review struct {
	// Changes come in the order of the new program, and then those that it no longer has.
	Changes []Change
	// NotCompared says which values could not be told on one side, so that they may hide a change.
	NotCompared []string

	before, after prices
	// partial says that a side leaves resources out, so that its total means nothing.
	partial bool
}

// Destroys reports whether the deployment may replace or delete anything.
func (r Review) Destroys() bool { return slices.ContainsFunc(r.Changes, Change.Destroys) }

// Compare reviews the step from one version to the next. A nil catalog means the embedded one.
func Compare(before, after Version, facts *catalog.Catalog) Review {
	review := Review{before: pricesOf(before.Doc, facts), after: pricesOf(after.Doc, facts), partial: before.isPartial() || after.isPartial()}
	c := newComparison(before, after, facts)
	for _, p := range c.pairs {
		switch change := c.changeOf(p); {
		case change == nil:
		case p.old == nil && before.isPartial(), p.new == nil && after.isPartial():
			c.notCompared = append(c.notCompared, change.Resource+", which the preview leaves out")
		default:
			change.Before, change.After = review.before.of(p.old), review.after.of(p.new)
			if p.old != nil && c.old.retains(p.old) && p.new == nil {
				change.After = change.Before // it goes on running
			}
			review.Changes = append(review.Changes, *change)
		}
	}
	if review.NotCompared = c.notCompared; c.placeUntold {
		review.NotCompared = append(review.NotCompared, "the project, region or zone that one version leaves to its stack's config or the environment")
	}
	return review
}
