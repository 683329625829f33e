package program

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// RenameResource changes the key of a resource, and every reference to it.
func (d *Document) RenameResource(key, newKey string) (*Document, error) {
	resource := d.Resource(key)
	switch spelt := Expression(Ref{Root: newKey}.String()).Ref(); {
	case resource == nil:
		return nil, fmt.Errorf("there is no resource %q", key)
	case newKey == key:
		return d, nil
	case newKey == "":
		return nil, errors.New("a resource needs a name")
	case d.Declares(newKey):
		return nil, fmt.Errorf("the name %q is taken; choose another", newKey)
	case spelt == nil || spelt.Root != newKey:
		return nil, fmt.Errorf("no reference could spell the name %q; choose another", newKey)
	}
	var values, keys []Edit
	for _, name := range []string{"variables", "resources", "outputs"} {
		base, section := d.Section(name)
		section.Walk(base, func(path Path, node *Node) {
			if text, changed := retarget(node, key, newKey); changed {
				values = append(values, Set(slices.Clone(path), Expression(text)))
			}
			for _, entry := range node.Entries() {
				// The keys of a section are names, which Pulumi takes literally.
				if text, changed := retarget(entry.Key, key, newKey); changed && node != section {
					keys = append(keys, Rename(path.Key(entry.Key.Text), text))
				}
			}
		})
	}
	slices.Reverse(keys) // inner keys first, while the paths to them still hold
	return d.Apply(slices.Concat(values, keys, []Edit{Rename(resource.Path(), newKey)})...)
}

// retarget rewrites the references to one name in a string, and leaves the rest as it was spelt.
func retarget(node *Node, root, newRoot string) (string, bool) {
	if node.Kind != String || !strings.Contains(node.Text, "${") {
		return "", false
	}
	var text strings.Builder
	for rest := node.Text; rest != ""; {
		length, replacement := 1, ""
		if strings.HasPrefix(rest, "$$") {
			length = 2
		} else if strings.HasPrefix(rest, "${") {
			ref, refLength, err := readRef(rest)
			if length = max(1, refLength); err == nil && ref.Root == root {
				replacement = Ref{newRoot, ref.Path}.String()
			}
		}
		if replacement == "" {
			replacement = rest[:length]
		}
		text.WriteString(replacement)
		rest = rest[length:]
	}
	return text.String(), text.String() != node.Text
}

// Needs lists the resources and variables that a resource or variable refers to directly, each once.
func (d *Document) Needs(name string) []string {
	node := d.Variable(name)
	if resource := d.Resource(name); resource != nil {
		node = resource.Node
	}
	var names []string
	listed := map[string]bool{}
	for _, ref := range node.Refs() {
		if (d.Resource(ref.Root) != nil || d.Variable(ref.Root) != nil) && !listed[ref.Root] {
			names, listed[ref.Root] = append(names, ref.Root), true
		}
	}
	return names
}
