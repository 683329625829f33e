// Package program reads Pulumi YAML programs and edits them by patching their
// text, so that comments and layout survive. A Document never changes: an edit
// gives a new one, and undo is a list of them.
package program

import (
	"strconv"
	"strings"
	"sync/atomic"
)

// A Document is one Pulumi YAML file. It is safe for concurrent use.
type Document struct {
	source   *source
	hasBOM   bool
	root     *Node
	problems []Problem

	resources []*Resource
	// section holds them under the key sectionKey, and its own index finds them among byEntry.
	section    *Node
	sectionKey string
	byEntry    []Resource
	variables  *Node
	// project and stack are the files beside this one that also hold config.
	project, stack *Document
	resolver       *resolver
	// unchosen is set, with no root, in what stands for the stack when none is chosen.
	unchosen *unchosenStacks
}

// New is a project with no resources.
func New(name string) *Document {
	root := MapOf(Field("name", Expression(name)), Field("runtime", Expression("yaml")))
	doc, err := parseText(Format(root))
	if err != nil {
		panic(err) // Format writes valid YAML
	}
	return doc
}

func newDocument(text string, root *Node, problems []Problem) *Document {
	doc := &Document{source: newSource(text), root: root, problems: problems}
	doc.resolver = &resolver{doc: doc}
	_, doc.variables = root.Keyword("variables")
	doc.sectionKey, doc.section = root.Keyword("resources")
	entries := doc.section.Entries()
	doc.byEntry, doc.resources = make([]Resource, len(entries)), make([]*Resource, 0, len(entries))
	for i, entry := range entries {
		if key := entry.Key.Text; doc.section.find(Step{Key: key}) == i {
			doc.byEntry[i] = Resource{Key: key, Type: entry.Value.keywordText("type"), Node: entry.Value, doc: doc}
			doc.resources = append(doc.resources, &doc.byEntry[i])
		}
	}
	return doc
}

// withSurroundings gives a new document what d knows beyond its own text.
func (d *Document) withSurroundings(next *Document) *Document {
	next.hasBOM, next.project, next.stack = d.hasBOM, d.project, d.stack
	return next
}

func (d *Document) clone() *Document {
	return d.withSurroundings(newDocument(d.Text(), d.root, d.problems))
}

// Text is the program's source.
func (d *Document) Text() string { return d.source.text }

// Bytes is the file to save: UTF-8, with the byte order mark that it came with, if any.
func (d *Document) Bytes() []byte {
	if d.hasBOM {
		return []byte(byteOrderMark + d.Text())
	}
	return []byte(d.Text())
}

// Line is one line of the source, counted from 1, or "" when there is no such line.
func (d *Document) Line(number int) string { return d.source.line(number) }

// Root is the top-level map. In an empty file it is Null.
func (d *Document) Root() *Node { return d.root }

// Problems lists, in order, the places where the YAML is not what Pulumi takes.
func (d *Document) Problems() []Problem { return d.problems }

// Name is the project's name, or "".
func (d *Document) Name() string {
	if d.project != nil {
		return d.project.Name()
	}
	return d.root.keywordText("name")
}

// Section finds a top-level section such as "outputs". The path is good for edits even when the node is nil.
func (d *Document) Section(name string) (Path, *Node) {
	key, node := d.root.Keyword(name)
	return PathOf(key), node
}

// Resources lists the resources in the order of the file.
func (d *Document) Resources() []*Resource { return d.resources }

// Resource is the resource declared under key, or nil.
func (d *Document) Resource(key string) *Resource {
	if i := d.section.find(Step{Key: key}); i >= 0 {
		return &d.byEntry[i]
	}
	return nil
}

// Variable is the expression declared under name, or nil.
func (d *Document) Variable(name string) *Node { return d.variables.Get(name) }

// Declares reports whether ${name} refers to something.
func (d *Document) Declares(name string) bool {
	if name == "pulumi" || d.Resource(name) != nil || d.Variable(name) != nil {
		return true
	}
	_, configured := d.Setting(name)
	return configured
}

// FreeName is name, or else the first of name-2, name-3... that the program does not declare.
func (d *Document) FreeName(name string) string {
	free := name
	for n := 2; d.Declares(free); n++ {
		free = name + "-" + strconv.Itoa(n)
	}
	return free
}

// Position is where the entry at path starts, or else the nearest entry that encloses it.
func (d *Document) Position(path Path) (line, column int) {
	line, column = 1, 1
	node := d.root
	for _, step := range path {
		i := node.find(step)
		if i < 0 {
			break
		}
		start := node.child(i)
		if node.Kind == Map {
			start = node.Entries()[i].Key
		}
		line, column, node = int(start.Line), int(start.Column), node.child(i)
	}
	return line, column
}

// A Resource is one entry of the resources section.
type Resource struct {
	Key  string // what references call it
	Type string // its type token, as written
	Node *Node  // the map with type, properties and options

	doc    *Document
	inputs atomic.Pointer[start]
}

// Document is the program that declares the resource.
func (r *Resource) Document() *Document { return r.doc }

// LogicalName is the name that Pulumi registers: the name beside type, or else the key.
func (r *Resource) LogicalName() string {
	if name := r.Node.keywordText("name"); name != "" {
		return strings.ReplaceAll(name, "$$", "$")
	}
	return r.Key
}

// Path leads from the root to the resource.
func (r *Resource) Path() Path { return PathOf(r.doc.sectionKey, r.Key) }

// Part finds "type", "properties", "options" or another key of the resource.
// The path starts at the root, and is good for edits even when the node is nil.
func (r *Resource) Part(name string) (Path, *Node) {
	key, node := r.Node.Keyword(name)
	return PathOf(r.doc.sectionKey, r.Key, key), node
}

// InputPath turns a path below properties into one from the root.
func (r *Resource) InputPath(input Path) Path {
	properties, _ := r.Part("properties")
	return properties.Join(input)
}

// Inputs is the whole of properties.
func (r *Resource) Inputs() Value {
	from := r.inputs.Load()
	if from == nil {
		from = r.startAt("properties")
		r.inputs.Store(from)
	}
	return from.value()
}

func (r *Resource) startAt(part string) *start {
	key, node := r.Node.Keyword(part)
	return &start{doc: r.doc, node: node, owner: r, part: key}
}

// Input is the value at a path below properties, such as "dataDisks[0].mode".
func (r *Resource) Input(path string) Value { return r.Inputs().Get(path) }

// HasOption reports whether an option is written, or may be. It is much quicker than Option.
func (r *Resource) HasOption(name string) bool {
	_, options := r.Node.Keyword("options")
	_, option := options.Keyword(name)
	_, _, isCall := options.Call()
	return option != nil || isCall || options != nil && options.Kind != Map
}

// Option is the value at a path below options, such as "customTimeouts.create".
func (r *Resource) Option(path string) Value {
	value, steps := r.startAt("options").value(), sourcePath(path)
	if len(steps) == 1 {
		if key, _ := value.meaning.node.Keyword(steps[0].Key); key == steps[0].Key {
			return value.Get(path)
		}
	}
	for _, step := range steps {
		if !step.IsIndex {
			step.Key, _ = value.meaning.node.Keyword(step.Key)
		}
		value = value.At(Path{step})
	}
	return value
}
