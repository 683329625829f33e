package program

import (
	"slices"
	"strings"
)

// WithStack is d with the config of a stack file, such as Pulumi.dev.yaml, over its defaults.
func (d *Document) WithStack(stack *Document) *Document {
	next := d.clone()
	next.stack = stack
	return next
}

// WithStacks is d with no stack chosen among the project's. What any of them sets is unknown, not missing.
func (d *Document) WithStacks(stacks []*Document) *Document {
	others := &unchosenStacks{byKey: map[string][]*Node{}}
	for _, stack := range stacks {
		others.add(stack.root)
	}
	return d.WithStack(&Document{unchosen: others})
}

// unchosenStacks are indexed, since every reference may ask about all of them.
type unchosenStacks struct {
	byKey     map[string][]*Node // the files that name a key, by its last part
	setAnyKey bool
}

func (u *unchosenStacks) add(stack *Node) {
	config, mayBeAny := environmentOf(stack)
	u.setAnyKey = u.setAnyKey || mayBeAny
	for _, key := range append(stack.Get("config").Keys(), config.Keys()...) {
		u.byKey[lastPartOfKey(key)] = append(u.byKey[lastPartOfKey(key)], stack)
	}
}

func lastPartOfKey(key string) string { return key[strings.LastIndexByte(key, ':')+1:] }

// chosenStack is the root of the chosen stack's file, or nil.
func (d *Document) chosenStack() *Node {
	if d.stack == nil {
		return nil
	}
	return d.stack.root
}

// otherStacks gives, when no stack is chosen, the files that may name a key, and whether some environment may set any key.
func (d *Document) otherStacks(name string) (files []*Node, setAnyKey bool) {
	if d.stack == nil || d.stack.unchosen == nil {
		return nil, false
	}
	return d.stack.unchosen.byKey[lastPartOfKey(name)], d.stack.unchosen.setAnyKey
}

// Beside is d in the place of other: with the same project file and stacks.
func (d *Document) Beside(other *Document) *Document {
	next := d.clone()
	next.project, next.stack = other.project, other.stack
	return next
}

// MaySupply reports whether something that was not read may give ${name} a value: a stack that
// was not chosen, a stack's environment, or `pulumi new` when the project is a template.
func (d *Document) MaySupply(name string) bool {
	if d.IsPlaceholder(name) {
		return true
	}
	prefix := d.Name() + ":"
	name = strings.TrimPrefix(name, prefix)
	chosen := d.chosenStack()
	if _, asked := configEntry(d.projectRoot().Get("template").Get("config"), prefix, name); asked != nil && chosen == nil {
		return true
	}
	others, setAnyKey := d.otherStacks(name)
	return setAnyKey || environmentMaySet(chosen, prefix, name) || slices.ContainsFunc(others, func(stack *Node) bool {
		_, value := stackValue(stack, prefix, name)
		return value != nil || environmentMaySet(stack, prefix, name)
	})
}

// InStacks tells what the stacks that were not chosen show of a key: whether one encrypts
// any of it, and whether it is a Map or a List. The kind is Null for any other value.
func (d *Document) InStacks(name string) (secret bool, kind Kind) {
	prefix := d.Name() + ":"
	others, _ := d.otherStacks(name)
	for _, stack := range others {
		if _, value := stackValue(stack, prefix, strings.TrimPrefix(name, prefix)); value != nil {
			if secret = secret || holdsCiphertext(value); value.Is(List) || value.Is(Map) && !isCiphertext(value) {
				kind = value.Kind
			}
		}
	}
	return secret, kind
}

// IsPlaceholder reports whether ${name} is text that `pulumi new` replaces, in a project that is a template.
func (d *Document) IsPlaceholder(name string) bool {
	return (name == "PROJECT" || name == "DESCRIPTION") && (d.projectRoot().Get("template") != nil || d.Name() == "${PROJECT}")
}

func (d *Document) projectRoot() *Node {
	if d.project != nil {
		return d.project.root
	}
	return d.root
}

// stackValue finds a key in a stack file, which may be nil.
func stackValue(stack *Node, prefix, name string) (Path, *Node) {
	key, value := configEntry(stack.Get("config"), prefix, name)
	if value == nil || value.Kind == Null {
		return nil, nil
	}
	return PathOf("config", key), value
}

// configEntry finds a key with or without the project's prefix, or in the old form gcp:config:zone.
func configEntry(config *Node, prefix, name string) (key string, value *Node) {
	if config.Len() == 0 {
		return "", nil
	}
	full := name
	if !strings.Contains(name, ":") {
		full = prefix + name
	}
	for _, key := range []string{full, name, strings.Replace(full, ":", ":config:", 1)} {
		if value := config.Get(key); value != nil {
			return key, value
		}
	}
	return "", nil
}

// environmentMaySet asks a stack file, which may be nil.
func environmentMaySet(stack *Node, prefix, name string) bool {
	config, mayBeAny := environmentOf(stack)
	_, value := configEntry(config, prefix, name)
	return mayBeAny || value != nil
}

// environmentOf gives the config that a stack's environment spells out. An imported one lives in a service, and may set any key.
func environmentOf(stack *Node) (config *Node, mayBeAny bool) {
	environment := stack.Get("environment")
	if !environment.Is(Map) {
		return nil, environment.Len() > 0
	}
	config = environment.Get("values").Get("pulumiConfig")
	_, _, computed := config.Call()
	return config, environment.Get("imports").Len() > 0 || computed || config.Is(String)
}

// isCiphertext recognises what `pulumi config set --secret` writes.
func isCiphertext(node *Node) bool { return node.Len() == 1 && node.Get("secure").Is(String) }

func holdsCiphertext(node *Node) bool {
	found := false
	node.Walk(nil, func(_ Path, inner *Node) { found = found || isCiphertext(inner) })
	return found
}
