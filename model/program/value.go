package program

import (
	"math"
	"slices"
	"strconv"
)

// A Value is what a place in a program comes to once variables, config and the
// literal inputs of other resources are filled in. It is known, absent, or
// unknown until Pulumi runs. Whatever lies below an unknown value is unknown too.
// A known list or map may have unknown parts. The zero Value is absent.
type Value struct {
	start   *start
	path    Path
	written *Node
	meaning meaning
}

// A start is where the paths of some values begin. They share it, since every rule copies a Value many times.
type start struct {
	doc   *Document
	node  *Node
	base  Path // from the root, unless there is an owner
	owner *Resource
	part  string // the owner's key
}

func (s *start) value() Value {
	return Value{start: s, written: s.node, meaning: s.doc.resolver.meaningOf(s.node)}
}

func (d *Document) value(base Path, node *Node) Value {
	return (&start{doc: d, node: node, base: base}).value()
}

// Value is the value at a path from the root, such as a variable or a lookup's arguments.
func (d *Document) Value(path Path) Value { return d.value(path, d.root.At(path)) }

// Absent reports that nothing is set here. Pulumi drops a null, so that is absent too.
func (v Value) Absent() bool { return v.meaning.node == nil && !v.meaning.unknown }

// Present reports that something is surely set here, be it known or unknown.
// Below an unknown value, a place is neither Present nor Absent.
func (v Value) Present() bool { return !v.Absent() && !v.meaning.belowUnknown }

// Known reports that the value is set, and that its kind, and a scalar's content, can be told.
func (v Value) Known() bool { return v.meaning.node != nil }

// Unknown reports that only running the program can tell what is here.
func (v Value) Unknown() bool { return v.meaning.unknown }

// Kind is the kind of a known value, and otherwise Null.
func (v Value) Kind() Kind {
	if !v.Known() {
		return Null
	}
	return v.meaning.node.Kind
}

// Text is a known scalar as a string field receives it: an unquoted 2.10 gives "2.1".
func (v Value) Text() (string, bool) { return v.meaning.text() }

// Is reports whether the value is a known scalar with exactly this text.
func (v Value) Is(want string) bool {
	text, ok := v.Text()
	return ok && text == want
}

// Float is a known number, or a string that spells one.
func (v Value) Float() (float64, bool) {
	if v.Kind() != String {
		return v.meaning.node.Float()
	}
	number, err := strconv.ParseFloat(v.meaning.node.Text, 64)
	return number, err == nil && !math.IsInf(number, 0) && !math.IsNaN(number)
}

// Int is a Float that is whole.
func (v Value) Int() (int, bool) {
	number, ok := v.Float()
	if !ok || number != math.Trunc(number) || math.Abs(number) > 1<<53 {
		return 0, false
	}
	return int(number), true
}

// True reports whether the value is known to be true.
func (v Value) True() bool { return v.meaning.node.True() }

// Get is the value at a path written in source code, such as "dataDisks[0].mode".
func (v Value) Get(path string) Value {
	steps := sourcePath(path)
	if len(v.path) > 0 {
		return v.At(steps)
	}
	v.path = steps
	v.descend(steps)
	return v
}

// Key is the value under one map key, which may hold dots.
func (v Value) Key(key string) Value { return v.At(Path{{Key: key}}) }

// At is the value at a path below v.
func (v Value) At(path Path) Value {
	v.path = v.path.Join(path)
	v.descend(path)
	return v
}

func (v *Value) descend(path Path) {
	// Most values mean what is written, and one search then finds both.
	for len(path) > 0 && v.written != nil && v.written == v.meaning.node && !v.meaning.literal {
		v.written = v.written.child(v.written.find(path[0]))
		v.meaning, path = v.start.doc.resolver.meaningOf(v.written).restingOn(v.meaning), path[1:]
	}
	v.written = v.written.At(path)
	switch {
	case len(path) == 0:
	case v.Absent():
		v.meaning = meaning{}.restingOn(v.meaning)
	default:
		v.meaning = v.start.doc.resolver.meaningBelow(v.meaning, path)
	}
}

// Items lists the values in a known list.
func (v Value) Items() []Value {
	if v.Kind() != List {
		return nil
	}
	items := make([]Value, len(v.meaning.node.Items()))
	for i := range items {
		items[i] = v.At(Path{{Index: i, IsIndex: true}})
	}
	return items
}

// Keys lists the keys of a known map, as written.
func (v Value) Keys() []string { return v.meaning.node.Keys() }

// Path leads to the value from properties, from options, or from where Document.Value started.
func (v Value) Path() Path { return v.path }

// Absolute leads to the value from the root, as edits need.
func (v Value) Absolute() Path {
	switch from := v.start; {
	case from == nil:
		return slices.Clone(v.path)
	case from.owner == nil:
		return from.base.Join(v.path)
	default:
		return slices.Concat(Path{{Key: from.doc.sectionKey}, {Key: from.owner.Key}, {Key: from.part}}, v.path)
	}
}

// Node is what is written at this place. It is nil for an absent value, and for
// one inside a list or map that a variable supplies.
func (v Value) Node() *Node { return v.written }

// Literal reports that the value is written in place with no reference or call,
// so that an edit here changes it and nothing else.
func (v Value) Literal() bool {
	_, _, call := v.written.Call()
	return v.Known() && v.written != nil && !call && (v.written.Kind != String || len(v.written.Refs()) == 0)
}

// Target is the resource that the whole value refers to, as ${disk.id} does,
// directly or through variables. It is nil for any other value.
func (v Value) Target() *Resource { return v.meaning.target }

// Secret reports that the value is, lies within, or is made from fn::secret or secret config.
// Its text may be known, so that rules can check it, but must never be shown.
func (v Value) Secret() bool { return v.meaning.secret }

// Setting is the config that the value rests on, directly or through variables, text and other inputs.
func (v Value) Setting() (Setting, bool) {
	if v.meaning.setting == nil {
		return Setting{}, false
	}
	return *v.meaning.setting, true
}

// Default is the Setting, when it is a default that a stack may still override:
// no stack was chosen, or the chosen one has an environment.
func (v Value) Default() (Setting, bool) {
	setting, _ := v.Setting()
	return setting, setting.overridable
}
