package program

import (
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// source finds where in the text a node ends, and what lies between nodes.
type source struct {
	text        string
	lineStarts  func() []int
	lastLocated atomic.Pointer[references]
}

const (
	blanks     = " \t"
	lineBreaks = "\r\n\u0085\u2028\u2029" // all that the parser counts as one
	whitespace = blanks + lineBreaks
)

func newSource(text string) *source {
	s := &source{text: text}
	s.lineStarts = sync.OnceValue(func() []int {
		starts := []int{0}
		for at := s.lineEnd(0); at < len(text); at = s.lineEnd(at) {
			at = s.nextLine(at)
			starts = append(starts, at)
		}
		return starts
	})
	return s
}

func (s *source) line(number int) string {
	starts := s.lineStarts()
	if number < 1 || number > len(starts) {
		return ""
	}
	if number == len(starts) {
		return s.text[starts[number-1]:]
	}
	return strings.TrimRight(s.text[starts[number-1]:starts[number]], lineBreaks)
}

func (s *source) lineStart(at int) int { return strings.LastIndexAny(s.text[:at], "\r\n") + 1 }

// lineEnd is where the line's break starts.
func (s *source) lineEnd(at int) int {
	for ; at < len(s.text); at++ {
		if char := s.text[at]; (char < ' ' || char >= utf8.RuneSelf) && s.breakAt(at) {
			break
		}
	}
	return at
}

func (s *source) breakAt(at int) bool {
	char, _ := utf8.DecodeRuneInString(s.text[at:])
	return isBreak(char)
}

func isBreak(char rune) bool {
	return char == '\n' || char == '\r' || char == '\u0085' || char == '\u2028' || char == '\u2029'
}

func (s *source) nextLine(at int) int {
	at = s.lineEnd(at)
	if strings.HasPrefix(s.text[at:], "\r\n") {
		return at + 2
	}
	return s.nextChar(at)
}

func (s *source) nextChar(at int) int {
	_, size := utf8.DecodeRuneInString(s.text[at:])
	return at + size
}

func (s *source) column(at int) int { return utf8.RuneCountInString(s.text[s.lineStart(at):at]) }

func (s *source) startsLine(at int) bool {
	at = len(strings.TrimRight(s.text[:at], blanks))
	return at == 0 || s.has(at-1, "\r\n")
}

func (s *source) has(at int, chars string) bool {
	return at < len(s.text) && strings.IndexByte(chars, s.text[at]) >= 0
}

func (s *source) skip(at int, chars string) int {
	return len(s.text) - len(strings.TrimLeft(s.text[at:], chars))
}

// nextToken skips white space and comments.
func (s *source) nextToken(at int) int {
	for at = s.skip(at, whitespace); s.has(at, "#"); {
		at = s.skip(s.lineEnd(at), whitespace)
	}
	return at
}

// start is where the node begins, with its anchor or tag.
func (s *source) start(node *Node) int { return int(node.offset) }

// contentStart is where the node begins after its anchor or tag.
func (s *source) contentStart(node *Node) int {
	at := s.start(node)
	for s.has(at, "&!") {
		for at < len(s.text) && !s.has(at, " \t\r\n,]}") {
			at++
		}
		if node.Kind != Null || node.Text != "" {
			at = s.nextToken(at)
		}
	}
	return at
}

// end is just past the node's last character, before any comment or line break.
func (s *source) end(node *Node) int {
	switch {
	case node.style == flow:
		return s.flowEnd(node)
	case node.Len() > 0:
		return s.end(node.child(node.Len() - 1))
	case node.Kind == Alias:
		return s.skipWords(s.start(node), "*"+node.Text)
	case node.style == blockScalar:
		return s.blockScalarEnd(node)
	case node.style == plain:
		return s.skipWords(s.contentStart(node), node.Text)
	}
	return s.quotedEnd(s.contentStart(node))
}

func (s *source) flowEnd(node *Node) int {
	at := s.nextChar(s.contentStart(node))
	if node.Len() > 0 {
		at = s.end(node.child(node.Len() - 1))
	}
	if at = s.nextToken(at); s.has(at, ",") {
		at = s.nextToken(at + 1)
	}
	return s.nextChar(at)
}

func (s *source) blockScalarEnd(node *Node) int {
	at, body := s.contentStart(node), strings.TrimRight(node.Text, whitespace)
	tail := node.Text[len(body):]
	// The lines of a | block are those of its value, so all but the last can be counted off.
	if s.has(at, "|") && !strings.Contains(body, "\u2028") && !strings.Contains(body, "\u2029") {
		for range strings.Count(body, "\n") {
			at = s.nextLine(at)
		}
		body = body[strings.LastIndexByte(body, '\n')+1:]
	}
	end := s.lineEnd(s.skipWords(s.lineEnd(at), body))
	blankLines := strings.Count(tail, "\n")
	if tail != node.Text && strings.HasSuffix(tail, "\n") {
		blankLines--
	}
	for range blankLines {
		end = s.lineEnd(s.nextLine(end))
	}
	return end
}

// skipWords passes over the source of an unquoted scalar, which differs from its value only in white space.
func (s *source) skipWords(at int, value string) int {
	for _, char := range value {
		if char == ' ' || char == '\t' || isBreak(char) {
			continue
		}
		if at < len(s.text) && char < utf8.RuneSelf && s.text[at] == byte(char) {
			at++
		} else {
			at = s.nextChar(s.skip(at, whitespace))
		}
	}
	return at
}

func (s *source) quotedEnd(start int) int {
	for at := start + 1; at < len(s.text); at++ {
		switch quote := s.text[start]; {
		case quote == '"' && s.text[at] == '\\', quote == '\'' && strings.HasPrefix(s.text[at:], "''"):
			at++
		case s.text[at] == quote:
			return at + 1
		}
	}
	return len(s.text)
}

// entryStart is where a child of a list or map begins: at its key, or at its dash.
func (s *source) entryStart(parent *Node, i int) int {
	switch {
	case parent.Kind == Map:
		return s.start(parent.Entries()[i].Key)
	case parent.style == flow:
		return s.start(parent.Items()[i])
	case i == 0:
		return s.contentStart(parent)
	}
	return s.nextToken(s.end(parent.Items()[i-1]))
}

// afterMarker is just past the colon or dash that comes before a child of a block.
func (s *source) afterMarker(parent *Node, i int) int {
	if parent.Kind == Map {
		return s.nextChar(s.nextToken(s.end(parent.Entries()[i].Key)))
	}
	return s.nextChar(s.entryStart(parent, i))
}
