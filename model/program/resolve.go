package program

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// meaning is a node with its own references and calls worked out. The zero meaning is absent.
type meaning struct {
	node         *Node // a string's Text is final; a list's or map's children are not yet resolved
	literal      bool  // the children come from config, and need no resolving
	unknown      bool
	belowUnknown bool
	secret       bool
	target       *Resource
	setting      *Setting // the config that it rests on; of several, one that a stack may override
}

var unknown = meaning{unknown: true}

// restingOn is m as derived from source.
func (m meaning) restingOn(source meaning) meaning {
	m.secret = m.secret || source.secret
	if source.setting != nil && (m.setting == nil || source.setting.overridable && !m.setting.overridable) {
		m.setting = source.setting
	}
	return m
}

// literalPart is a node of the config that m comes from.
func (m meaning) literalPart(node *Node) meaning {
	switch {
	case isCiphertext(node):
		return meaning{unknown: true, secret: true}.restingOn(m)
	case node.Is(Null):
		node = nil
	}
	return meaning{node: node, literal: true}.restingOn(m)
}

func (m meaning) text() (string, bool) {
	switch {
	case m.node.Is(String):
		return m.node.Text, true
	case m.node.Is(Bool):
		return strconv.FormatBool(m.node.True()), true
	}
	if number, ok := m.node.Float(); ok {
		return strconv.FormatFloat(number, 'f', -1, 64), true
	}
	return "", false
}

// A resolver works out each expression of a document once.
type resolver struct {
	doc      *Document
	lock     sync.Mutex
	resolved map[*Node]meaning
	settings map[string]meaning
	expanded int // bytes of text built so far

	hidesSecrets bool
	hidden       map[string]bool // settings, by their names without the project's prefix
}

func (r *resolver) meaningOf(node *Node) meaning {
	if !node.needsResolving() {
		return plainMeaning(node)
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	return r.resolve(node)
}

func (r *resolver) meaningBelow(from meaning, path Path) meaning {
	r.lock.Lock()
	defer r.lock.Unlock()
	return r.descend(from, path)
}

func (n *Node) needsResolving() bool {
	if n.Is(String) {
		return strings.Contains(n.Text, "$")
	}
	_, _, isCall := n.Call()
	return isCall
}

func plainMeaning(node *Node) meaning {
	switch {
	case node == nil || node.Kind == Null:
		return meaning{}
	case node.Kind == Alias:
		return unknown
	}
	return meaning{node: node}
}

func (r *resolver) descend(from meaning, path Path) meaning {
	for _, step := range path {
		child := from.node.At(Path{step})
		switch {
		case from.unknown:
			return meaning{unknown: true, belowUnknown: true}.restingOn(from)
		case from.literal:
			from = from.literalPart(child)
		default:
			from = r.resolve(child).restingOn(from)
		}
	}
	return from
}

func (r *resolver) resolve(node *Node) meaning {
	if !node.needsResolving() {
		return plainMeaning(node)
	}
	if done, ok := r.resolved[node]; ok {
		return done
	}
	if r.resolved == nil {
		r.resolved = map[*Node]meaning{}
	}
	r.resolved[node] = unknown // what a cycle finds
	var result meaning
	if name, argument, isCall := node.Call(); isCall {
		result = r.call(name, argument)
	} else {
		result = r.interpolate(node)
	}
	r.resolved[node] = result
	return result
}

func (r *resolver) call(name string, argument *Node) meaning {
	if name == "fn::secret" && r.hidesSecrets {
		return meaning{unknown: true, secret: true}
	} else if name == "fn::secret" {
		return r.resolve(argument).restingOn(meaning{secret: true})
	}
	if name == "fn::join" && argument.Is(List) && argument.Len() == 2 {
		if separator, list := r.resolve(argument.Items()[0]), r.resolve(argument.Items()[1]); list.node.Is(List) {
			pieces := make([]meaning, list.node.Len())
			for i := range pieces {
				pieces[i] = r.descend(list, Path{}.Index(i))
			}
			return r.join(slices.Values(pieces), separator)
		}
	}
	return meaning{unknown: true, secret: r.holdsSecret(argument)}
}

// holdsSecret reports whether an expression, or any part of it, is secret.
func (r *resolver) holdsSecret(node *Node) bool {
	if _, _, isCall := node.Call(); isCall || node.Len() == 0 {
		return r.resolve(node).secret
	}
	for i := range node.Len() {
		if r.holdsSecret(node.child(i)) {
			return true
		}
	}
	return false
}

func (r *resolver) interpolate(node *Node) meaning {
	if ref := node.Ref(); ref != nil {
		return r.follow(*ref)
	}
	var err error
	joined := r.join(func(yield func(meaning) bool) {
		err = eachPart(node.Text, func(part Part) { yield(r.meaningOfPart(part)) })
	}, meaning{node: Expression("")})
	if err != nil {
		return unknown
	}
	return joined
}

func (r *resolver) meaningOfPart(part Part) meaning {
	if part.Ref != nil {
		return r.follow(*part.Ref)
	}
	return meaning{node: Expression(part.Text)}
}

func (r *resolver) join(pieces iter.Seq[meaning], separator meaning) meaning {
	between, known := separator.text()
	joined, gap := meaning{}.restingOn(separator), ""
	var whole strings.Builder
	for piece := range pieces {
		joined = joined.restingOn(piece)
		text, ok := piece.text()
		// Inputs that quote each other can double without end, as variables can.
		r.expanded += len(text) + len(between)
		if known = known && ok && r.expanded <= 4*MaxSize; known {
			whole.WriteString(gap)
			whole.WriteString(text)
		}
		gap = between
	}
	if !known {
		return unknown.restingOn(joined)
	}
	joined.node = Expression(whole.String())
	return joined
}

func (r *resolver) follow(ref Ref) meaning {
	var found meaning
	if resource := r.doc.Resource(ref.Root); resource != nil {
		_, properties := resource.Part("properties")
		found = r.descend(r.resolve(properties), ref.Path)
		// The provider adds to a list or block, so only a scalar comes back as it went in.
		if _, scalar := found.text(); !scalar {
			found = meaning{unknown: true, secret: found.secret}
		}
		found.target = resource
		return found
	}
	if variable := r.doc.Variable(ref.Root); variable != nil {
		found = r.resolve(variable)
	} else if found = r.setting(ref.Root); found.node == nil {
		return unknown.restingOn(found)
	}
	if len(ref.Path) == 0 {
		return found
	}
	if found = r.descend(found, ref.Path); found.node == nil {
		return meaning{unknown: true, target: found.target}.restingOn(found)
	}
	return found
}

// setting keeps what it finds, since every resource may refer to one key.
func (r *resolver) setting(name string) meaning {
	found, done := r.settings[name]
	if !done {
		if found = r.doc.configMeaning(name); found.setting != nil {
			if r.settings == nil {
				r.settings = map[string]meaning{}
			}
			r.settings[name] = found
		}
	}
	return found
}

// boundExpansion refuses variables that quote each other into more than a program may hold.
func (d *Document) boundExpansion() error {
	sizes := map[*Node]int{}
	var sizeOf func(variable *Node) int
	sizeOf = func(variable *Node) int {
		if variable != nil && variable.Len() == 0 && !strings.Contains(variable.Text, "${") {
			return 1 + len(variable.Text) // most are plain, and need no entry in sizes
		}
		if size, seen := sizes[variable]; seen || variable == nil {
			return size
		}
		sizes[variable] = 0 // what a cycle finds
		size := 0
		variable.Walk(nil, func(_ Path, node *Node) { size += 1 + len(node.Text) })
		for _, ref := range variable.Refs() {
			if len(ref.Path) == 0 {
				size = min(size+sizeOf(d.Variable(ref.Root)), MaxSize+1)
			}
		}
		sizes[variable] = size
		return size
	}
	for _, name := range d.variables.Keys() {
		if variable := d.Variable(name); sizeOf(variable) > MaxSize {
			return variable.refusal(fmt.Sprintf("variable %q expands to more than the limit of %d MiB", name, MaxSize>>20))
		}
	}
	return nil
}
