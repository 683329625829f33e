package check

import (
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/program"
)

// expressions is what one walk finds in the sections that Pulumi evaluates.
type expressions struct {
	Strings      []Interpolated // those that hold a dollar sign
	Calls        []program.Path
	Tabbed       []program.Path // multi-line strings that start with a tab
	MergeKeys    []program.Path
	Placeholders []program.Path

	outputsRead map[[2]string]bool // by resource and output
}

// An Interpolated is a string or a key that holds a dollar sign, split as Pulumi splits it.
type Interpolated struct {
	Path  program.Path
	Node  *program.Node
	IsKey bool
	Parts []program.Part
	Err   error
}

// Expressions walks the program when it is first called.
func (c *Checker) Expressions() *expressions {
	if c.expressionsRead == nil {
		c.expressionsRead = &expressions{}
		for _, name := range []string{"variables", "resources", "outputs"} {
			path, section := c.Doc.Section(name)
			section.Walk(path, c.expressionsRead.visit)
		}
	}
	return c.expressionsRead
}

func (e *expressions) visit(path program.Path, node *program.Node) {
	if node.Kind == program.String {
		e.addString(path, node, false)
		if IsPlaceholder(node.Text) {
			e.Placeholders = append(e.Placeholders, slices.Clone(path))
		}
		if strings.HasPrefix(node.Text, "\t") && strings.Contains(node.Text, "\n") {
			e.Tabbed = append(e.Tabbed, slices.Clone(path))
		}
	}
	if len(path) < 2 {
		return // The names in a section are taken literally.
	}
	if _, _, isCall := node.Call(); isCall {
		e.Calls = append(e.Calls, slices.Clone(path))
	}
	for _, entry := range node.Entries() {
		if entry.Key.Text == "<<" {
			e.MergeKeys = append(e.MergeKeys, path.Key("<<"))
		} else if strings.Contains(entry.Key.Text, "$") {
			e.addString(path.Key(entry.Key.Text), entry.Key, true)
		}
	}
}

func (e *expressions) addString(path program.Path, node *program.Node, isKey bool) {
	if strings.Contains(node.Text, "$") {
		parts, err := program.Split(node.Text)
		e.Strings = append(e.Strings, Interpolated{slices.Clone(path), node, isKey, parts, err})
	}
}

// PointAt moves a finding to where a reference stands in its string, which may span many lines.
func (d *Report) PointAt(reference string) *Report {
	if line, column, ok := d.doc.Locate(d.value.Node(), reference); ok {
		d.Line, d.Column = line, column
	}
	return d
}

// ReadsOutput reports whether the program refers to one of some outputs of a resource.
func (c *Checker) ReadsOutput(r *program.Resource, outputs ...string) bool {
	e := c.Expressions()
	if e.outputsRead == nil {
		e.outputsRead = map[[2]string]bool{}
		for _, s := range e.Strings {
			for _, part := range s.Parts {
				if ref := part.Ref; ref != nil && len(ref.Path) > 0 {
					e.outputsRead[[2]string{ref.Root, ref.Path[0].Key}] = true
				}
			}
		}
	}
	return slices.ContainsFunc(outputs, func(output string) bool { return e.outputsRead[[2]string{r.Key, output}] })
}
