package fix

import (
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/match"
	"github.com/tpuscope/tpuscope/model/program"
)

// uses knows which resources, variables and config keys rest on which. They share one set of names.
type uses struct {
	doc     *program.Document
	options check.Options

	stack *infra.Stack
	named map[string][]string // the keys of resources, by their name in Google Cloud
	// guards names, for all that a protected resource rests on, that resource and its option.
	guards map[string]string
	users  map[string][]string
}

// everything stands for the places that all resources rest on, such as the project's name or a whole section.
const everything = "\x00"

// entryOf names the resource, variable or config key that a path lies in. It is "" for what nothing rests on.
func (u *uses) entryOf(path program.Path) string {
	switch {
	case isIn(path, "outputs"), isIn(path, "description"):
		return ""
	case len(path) < 2:
		return everything
	case isIn(path, "resources"), isIn(path, "variables"), isIn(path, "config"), isIn(path, "configuration"):
		return u.plain(path[1].Key)
	}
	return everything
}

func (u *uses) plain(name string) string { return strings.TrimPrefix(name, u.doc.Name()+":") }

// needs lists what an entry takes values from: by a reference, by a name in Google Cloud, or as its provider.
func (u *uses) needs(name string) []string {
	if u.stack == nil {
		u.stack, u.named = infra.Read(u.doc, u.options.Catalog), map[string][]string{}
		for _, r := range u.doc.Resources() {
			if name := u.stack.Name(r); name.Known() {
				u.named[name.Value] = append(u.named[name.Value], r.Key)
			}
		}
	}
	var names []string
	refer := func(node *program.Node) {
		for _, ref := range node.Refs() {
			names = append(names, u.plain(ref.Root))
		}
	}
	r := u.doc.Resource(name)
	if r == nil {
		refer(u.doc.Variable(name))
		return names
	}
	for _, entry := range r.Node.Entries() {
		if !strings.EqualFold(entry.Key.Text, "options") || !entry.Value.Is(program.Map) {
			refer(entry.Value)
			continue
		}
		for _, option := range entry.Value.Entries() {
			if !strings.EqualFold(option.Key.Text, "dependsOn") { // which only orders
				refer(option.Value)
			}
		}
	}
	if provider, _ := u.stack.Provider(r); provider != nil {
		names = append(names, provider.Key)
	} else {
		names = append(names, "gcp:project", "gcp:region", "gcp:zone", "gcp:defaultLabels")
	}
	return u.appendNamed(names, r.Inputs(), 0)
}

func (u *uses) appendNamed(names []string, v program.Value, depth int) []string {
	const deepest, mostNamesakes = 12, 64
	if depth > deepest || len(u.named) == 0 {
		return names
	}
	for _, item := range v.Items() {
		names = u.appendNamed(names, item, depth+1)
	}
	for _, key := range v.Keys() {
		if key != "labels" && key != "metadata" && (depth > 0 || key != "name") {
			names = u.appendNamed(names, v.Key(key), depth+1)
		}
	}
	text := v.String()
	if parts := v.Parts(); v.Unknown() && len(parts) > 0 {
		text = parts[len(parts)-1].String()
	}
	name, _, _ := strings.Cut(infra.LastSegment(text), "@")
	return append(names, u.named[name][:min(len(u.named[name]), mostNamesakes)]...)
}

var guardingOptions = []string{"protect", "import", "retainOnDelete"}

// guardingOption is the option by which a resource asks to be left alone. One that is misplaced, misspelt or
// decided by config counts too: the author's wish is plain, and a fix may be what puts it into force.
func guardingOption(r *program.Resource) string {
	for _, part := range r.Node.Entries() {
		entries := append([]program.Entry{part}, part.Value.Entries()...)
		isOptions := strings.EqualFold(part.Key.Text, "options")
		for _, entry := range entries {
			key := entry.Key.Text
			if _, known := program.FindOption(key); isOptions && !known {
				key = strings.Join(match.Nearest(key, guardingOptions, 1), "")
			}
			i := slices.IndexFunc(guardingOptions, func(option string) bool { return strings.EqualFold(option, key) })
			if isOff := entry.Value.Is(program.Null) || entry.Value.Is(program.Bool) && !entry.Value.True(); i >= 0 && !isOff {
				return guardingOptions[i]
			}
		}
	}
	return ""
}

func (u *uses) findGuards() {
	u.guards = map[string]string{}
	var reached []string
	reach := func(name, guard string) {
		if u.guards[name] == "" {
			u.guards[name], reached = guard, append(reached, name)
		}
	}
	children := map[string][]string{}
	for _, r := range u.doc.Resources() {
		if option := guardingOption(r); option != "" {
			reach(r.Key, r.Key+", which has "+option)
		} else if _, options := r.Part("options"); options != nil && r.Option("parent").Target() != nil {
			parent := r.Option("parent").Target().Key
			children[parent] = append(children[parent], r.Key)
		}
	}
	for i := 0; i < len(reached); i++ {
		for _, child := range children[reached[i]] {
			reach(child, u.guards[reached[i]])
		}
	}
	for i := 0; i < len(reached); i++ {
		for _, name := range u.needs(reached[i]) {
			reach(name, u.guards[reached[i]])
		}
	}
	if len(reached) > 0 {
		reach(everything, u.guards[reached[0]])
	}
}

// guardOf names a protected resource that some edits reach, or is "".
func (u *uses) guardOf(edits []program.Edit) string {
	if u.guards == nil {
		u.findGuards()
	}
	for _, edit := range distinctPlaces(edits) {
		if guard := u.guards[u.entryOf(edit.Path())]; guard != "" {
			return guard
		}
	}
	return ""
}

// distinctPlaces passes over the thousands of splices that one fix may make in one string.
func distinctPlaces(edits []program.Edit) []program.Edit {
	if last := len(edits) - 1; last > 0 && edits[0].Splices() && edits[last].Splices() && edits[0].Path().Equal(edits[last].Path()) {
		return edits[:1]
	}
	return edits
}

// usersOf lists what takes values from an entry directly.
func (u *uses) usersOf(name string) []string {
	if u.users == nil {
		u.users = map[string][]string{}
		_, variables := u.doc.Section("variables")
		names := variables.Keys()
		for _, r := range u.doc.Resources() {
			names = append(names, r.Key)
		}
		for _, user := range names {
			for _, needed := range u.needs(user) {
				if listed := u.users[needed]; len(listed) == 0 || listed[len(listed)-1] != user {
					u.users[needed] = append(listed, user)
				}
			}
		}
	}
	return u.users[name]
}

// around is the part of the program that some edits bear on: what they are in, all that rests on that, and all that those rest on.
func (u *uses) around(edits []program.Edit) *program.Document {
	kept := map[string]bool{}
	var names []string
	keep := func(more ...string) {
		for _, name := range more {
			if !kept[name] {
				kept[name], names = true, append(names, name)
			}
		}
	}
	for _, edit := range edits {
		keep(u.entryOf(edit.Path()))
		for _, ref := range edit.Value().Refs() {
			keep(u.plain(ref.Root))
		}
		// These can come to mean any resource, or change which are the same.
		if len(edit.Path()) < 3 && isIn(edit.Path(), "resources") && u.doc.Root().At(edit.Path()) != nil || edit.Splices() {
			keep(everything)
		}
	}
	if kept[everything] {
		return u.doc
	}
	for i := 0; i < len(names); i++ {
		keep(u.usersOf(names[i])...)
	}
	for i := 0; i < len(names); i++ {
		keep(u.needs(names[i])...)
	}
	return u.doc.Only(func(key string) bool {
		return kept[u.plain(key)] || strings.HasPrefix(u.doc.Resource(key).Type, "pulumi:")
	})
}
