package program

import (
	"errors"
	"fmt"
)

type operation uint8

const (
	setValue operation = iota
	insertEntry
	removeEntry
	renameKey
	spliceText
)

// An Edit is one change at a path from the root.
type Edit struct {
	operation operation
	path      Path
	value     *Node  // for renameKey, the new key
	before    string // the key that a new map entry goes above
	splice    patch
}

// Set puts a value at path. It makes any missing parents, and the index just past a list's end appends.
func Set(path Path, value *Node) Edit { return Edit{operation: setValue, path: path, value: value} }

// SetBefore is Set, except that a new entry goes above the given sibling key, if there is one.
func SetBefore(path Path, value *Node, sibling string) Edit {
	return Edit{operation: setValue, path: path, value: value, before: sibling}
}

// Insert adds a list item at the index that path ends with, or a map entry that is not there yet.
func Insert(path Path, value *Node) Edit {
	return Edit{operation: insertEntry, path: path, value: value}
}

// Remove deletes an entry or item, if it is there. A parent that this empties stays, as {} or [].
func Remove(path Path) Edit { return Edit{operation: removeEntry, path: path} }

// Rename changes the key of a map entry.
func Rename(path Path, key string) Edit {
	return Edit{operation: renameKey, path: path, value: Expression(key)}
}

// Splice replaces the bytes from one offset up to another in the Text of the string at path. The offsets
// refer to the document that Apply is called on, which makes all splices together, ahead of other edits.
func Splice(path Path, from, to int, text string) Edit {
	return Edit{operation: spliceText, path: path, splice: patch{from, to, text}}
}

// Value is what the edit puts at its path. It is nil for a removal, a new key or a splice.
func (e Edit) Value() *Node {
	if e.operation == renameKey {
		return nil
	}
	return e.value
}

// NewKey is the key that a Rename gives.
func (e Edit) NewKey() (string, bool) {
	if e.operation != renameKey {
		return "", false
	}
	return e.value.Text, true
}

// Removes reports whether the edit is a Remove.
func (e Edit) Removes() bool { return e.operation == removeEntry }

// Splices reports whether the edit is a Splice.
func (e Edit) Splices() bool { return e.operation == spliceText }

// Equal reports whether two edits do the same.
func (e Edit) Equal(other Edit) bool {
	return e.operation == other.operation && e.path.Equal(other.path) && e.value.Equal(other.value) && e.before == other.before && e.splice == other.splice
}

// Path is where the edit applies.
func (e Edit) Path() Path { return e.path }

// A change is an edit made definite for one tree: it acts on one child of a node that exists.
type change struct {
	operation operation
	parent    Path
	position  int
	entry     Entry // Key is nil in a list
}

var errNothingToDo = errors.New("the edit changes nothing")

func (e Edit) against(root *Node) (change, error) {
	if len(e.path) == 0 || e.value == nil && e.operation != removeEntry {
		return change{}, errors.New("an edit needs a path and a value")
	}
	parent, last := root.At(e.path.Parent()), e.path.Last()
	found := change{operation: e.operation, parent: e.path.Parent(), position: parent.find(last)}
	exists := found.position >= 0
	switch {
	case e.operation == removeEntry && !exists:
		return found, errNothingToDo
	case e.operation == removeEntry:
		return found, nil
	case e.operation == renameKey:
		found.entry.Key = e.value
		return found, e.checkRename(parent, exists)
	case e.operation == setValue && exists:
		if found.entry.Value = e.value; parent.child(found.position).Equal(e.value) {
			return found, errNothingToDo
		}
		return found, nil
	case exists && !last.IsIndex:
		return found, fmt.Errorf("%s is already there", e.path)
	}
	return e.addition(root, parent)
}

func (e Edit) checkRename(parent *Node, exists bool) error {
	switch {
	case !exists || parent.Kind != Map:
		return fmt.Errorf("there is no key %s to rename", e.path)
	case e.path.Last().Key == e.value.Text:
		return errNothingToDo
	case parent.Get(e.value.Text) != nil:
		return fmt.Errorf("there is already a %q beside %s", e.value.Text, e.path)
	}
	return nil
}

// addition adds a child to parent, or else sets the parent to one that holds it.
func (e Edit) addition(root, parent *Node) (change, error) {
	last := e.path.Last()
	added := change{operation: insertEntry, parent: e.path.Parent(), position: last.Index, entry: Entry{Value: e.value}}
	needed, holder := List, ListOf(e.value)
	if !last.IsIndex {
		needed, holder = Map, MapOf(Field(last.Key, e.value))
		added.entry = holder.Entries()[0]
		if added.position = parent.find(Step{Key: e.before}); added.position < 0 || e.before == "" {
			added.position = parent.Len()
		}
	}
	_, _, isCall := parent.Call()
	switch {
	case added.position < 0 || added.position > parent.Len():
		return added, fmt.Errorf("cannot add %s: the list has %d items", e.path, parent.Len())
	case len(e.path) > 1 && (parent == nil || parent.Kind == Null):
		return Set(e.path.Parent(), holder).against(root)
	case isCall:
		return added, fmt.Errorf("cannot add %s: %s is worked out by a function", e.path, e.path.Parent())
	case parent.Kind != needed && (parent.Kind != Null || needed != Map):
		return added, fmt.Errorf("cannot add %s: %s is %s, not %s", e.path, e.path.Parent(), parent.Kind, needed)
	}
	return added, nil
}
