package program

import "strings"

// Parts splits a string that is only partly known into its text and its references, each with its
// own meaning, so that projects/${unknown}/zones/us-east5-a still tells its zone. It is empty for any
// other value, and for a string of more than 10,000 references, of which nothing is then known.
func (v Value) Parts() []Value {
	const mostReferences = 10_000
	var values []Value
	if text := v.partlyKnown(); strings.Count(text, "${") <= mostReferences && !v.eachPart(text, func(part Value) { values = append(values, part) }) {
		return nil
	}
	return values
}

// partlyKnown is the text of an unknown string, in place or in a variable, and otherwise "".
func (v Value) partlyKnown() string {
	const mostVariables = 16 // also ends a cycle
	if !v.Unknown() || !v.written.Is(String) {
		return ""
	}
	node := v.written
	for range mostVariables {
		ref := node.Ref()
		if ref == nil || len(ref.Path) > 0 || !v.start.doc.Variable(ref.Root).Is(String) {
			break
		}
		node = v.start.doc.Variable(ref.Root)
	}
	return node.Text
}

// eachPart is false when the text is malformed.
func (v Value) eachPart(text string, visit func(Value)) bool {
	err := eachPart(text, func(part Part) {
		v.start.doc.resolver.lock.Lock()
		v.meaning = v.start.doc.resolver.meaningOfPart(part)
		v.start.doc.resolver.lock.Unlock()
		visit(v)
	})
	return err == nil
}
