package program

import (
	"strings"
	"unicode/utf8"
)

// references is where each spelling of a reference first stands in one string.
type references struct {
	in    *Node
	first map[string]cursor
}

// Locate finds where a reference, as a Part spells it, first stands in a string that may span many
// lines. "${" finds the first of any. Asking about one string many times reads it only once.
func (d *Document) Locate(node *Node, reference string) (line, column int, ok bool) {
	found := d.source.lastLocated.Load()
	if found == nil || found.in != node {
		found = d.source.referencesIn(node)
		d.source.lastLocated.Store(found)
	}
	place, ok := found.first[reference]
	return place.line, place.column, ok
}

func (s *source) referencesIn(node *Node) *references {
	found := &references{node, map[string]cursor{}}
	if !node.Is(String) || node.Line == 0 || s.start(node) >= len(s.text) {
		return found
	}
	place := cursor{s.start(node), int(node.Line), int(node.Column)}
	note := func(spelling string) {
		if _, seen := found.first[spelling]; !seen {
			found.first[spelling] = place
		}
	}
	for end, closer := s.end(node), 0; place.at < end; place.step(s) {
		switch rest := s.text[place.at:end]; {
		case strings.HasPrefix(rest, "$$"):
			place.step(s)
		case strings.HasPrefix(rest, "${"):
			note("${")
			if closer <= place.at {
				before, _, _ := strings.Cut(rest, "}")
				closer = min(end, place.at+len(before)+1)
				note(s.text[place.at:closer])
			}
		}
	}
	return found
}

// A cursor is a place in the text. Moving it on from node to node keeps a file of one long line linear.
type cursor struct{ at, line, column int }

var textStart = cursor{0, 1, 1}

// step moves past one character or line break.
func (c *cursor) step(s *source) {
	switch char := s.text[c.at]; {
	case char >= ' ' && char < utf8.RuneSelf:
		c.at, c.column = c.at+1, c.column+1
	case s.breakAt(c.at):
		*c = cursor{s.nextLine(c.at), c.line + 1, 1}
	default:
		c.at, c.column = s.nextChar(c.at), c.column+1
	}
}
