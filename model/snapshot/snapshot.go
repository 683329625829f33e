// Package snapshot reads what Pulumi prints about a stack in any language, a preview or a stack
// export, as the YAML program that would register the same resources.
package snapshot

import (
	"cmp"
	"strings"

	"github.com/tpuscope/tpuscope/model/program"
)

// A Snapshot is a stack as it is, or as it would be after the previewed update.
type Snapshot struct {
	// Program is only for reading. In it, secrets and what only a deployment settles are unknown.
	Program   *program.Document
	IsPreview bool
	// Hidden counts the unchanged resources that a preview left out.
	Hidden int
	// Pending counts the operations of an interrupted update, whose outcome an export does not know.
	Pending int

	text           string
	holdsPlaintext bool
	root, config   *program.Node
	resources      []*Resource
	byURN, byKey   map[string]*Resource
}

// A Resource is one that the stack manages.
type Resource struct {
	URN, ID, Type, Name string
	// Outputs is plain JSON, in which a secret is "[secret]". It may be nil.
	Outputs *program.Node
	// Defaults names the inputs that the provider filled in. Program keeps only the name among them.
	Defaults []string

	key   string
	state *program.Node
}

// Kind is "preview" or "stack export".
func (s *Snapshot) Kind() string {
	if s.IsPreview {
		return "preview"
	}
	return "stack export"
}

// Resource is the one that Program declares under key, or nil.
func (s *Snapshot) Resource(key string) *Resource { return s.byKey[key] }

// Position is where in the JSON a place in Program comes from, or else the nearest entry around it.
func (s *Snapshot) Position(at program.Path) (line, column int) {
	node, below := s.root, at
	if len(at) > 1 && s.byKey[at[1].Key] != nil && at[0].Key == "resources" {
		node, below = s.byKey[at[1].Key].state, program.PathOf("type")
		if len(at) > 2 && at[2].Key == "properties" {
			below = program.PathOf("inputs").Join(at[3:])
		}
	} else if len(at) > 1 && s.config != nil && at[0].Key == "config" {
		node, below = s.config, program.PathOf(at[1].Key)
		if !s.IsPreview {
			below = program.PathOf(strings.TrimPrefix(at[1].Key, "gcp:"))
		}
	}
	line, column = int(node.Line), int(node.Column)
	for _, step := range below {
		start := cmp.Or(node.KeyAt(program.Path{step}), node.At(program.Path{step}))
		if start == nil {
			break
		}
		line, column, node = int(start.Line), int(start.Column), node.At(program.Path{step})
	}
	return line, column
}

// Text is the JSON with the lines around it, or "" when it has secrets in plain text.
func (s *Snapshot) Text() string {
	if s.holdsPlaintext {
		return ""
	}
	return s.text
}

// DeclaredAt is the line of the user's own code that made the resource, such as "__main__.py:12", or "".
func (r *Resource) DeclaredAt() string {
	file, position, _ := strings.Cut(program.TextOf(r.state.Get("sourcePosition")), "#")
	file, inProject := strings.CutPrefix(file, "project:///")
	if !inProject || strings.HasPrefix(file, "..") || strings.Contains(file, "site-packages") {
		return ""
	}
	line, _, _ := strings.Cut(position, ",")
	return file + ":" + cmp.Or(line, "1")
}

func (r *Resource) isProvider() bool { return strings.HasPrefix(r.Type, "pulumi:providers:") }

// isDefaultProvider is true of one that Pulumi makes from config, and names default or default_9_35_0.
func (r *Resource) isDefaultProvider() bool {
	return r.isProvider() && (r.Name == "default" || strings.HasPrefix(r.Name, "default_"))
}
