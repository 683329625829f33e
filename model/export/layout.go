package export

import (
	"strings"
	"unicode/utf8"

	"github.com/tpuscope/tpuscope/model/program"
)

// Code is text that has not been broken into lines yet. A group stays on one
// line if it fits, and otherwise ends a line at each of its own breaks.
type code struct {
	shape shape
	kind  Kind
	width int32 // on one line, up to tooWide
	text  string
	parts []code
	path  program.Path
}

type shape uint8

const (
	shapeText shape = iota
	shapeSequence
	shapeGroup
	shapeIndented
	shapeBreak        // its text on one line, or else a line end
	shapeOnlyIfBroken // nothing on one line, or else its text
)

const (
	tooWide     = 1 << 20
	indentation = "    "
)

func word(kind Kind, text string) code {
	return code{kind: kind, text: text, width: int32(min(utf8.RuneCountInString(text), tooWide))}
}

func plain(text string) code { return word(Plain, text) }

func composite(shape shape, parts []code) code {
	c := code{shape: shape, parts: parts}
	for i := range parts {
		c.width = min(c.width+parts[i].width, tooWide)
	}
	return c
}

func sequence(parts ...code) code { return composite(shapeSequence, parts) }
func group(parts ...code) code    { return composite(shapeGroup, parts) }
func indented(parts ...code) code { return composite(shapeIndented, parts) }

func breakOr(text string) code { return code{shape: shapeBreak, text: text, width: int32(len(text))} }

// newline breaks every group around it.
func newline() code { return code{shape: shapeBreak, width: tooWide} }

// at labels c, and whatever in it has no path of its own.
func (c code) at(path program.Path) code {
	if c.path != nil {
		c = sequence(c)
	}
	c.path = path
	return c
}

func separated(items []code, separator ...code) []code {
	parts := make([]code, 0, len(items)*(1+len(separator))+3)
	for i, item := range items {
		if i > 0 {
			parts = append(parts, separator...)
		}
		parts = append(parts, item)
	}
	return parts
}

// bracketed is a comma-separated list. When it is too wide, or spread, each item has a line and a comma.
func bracketed(open string, items []code, end string, spread bool) code {
	if len(items) == 0 {
		return plain(open + end)
	}
	first := breakOr("")
	if spread {
		first = newline()
	}
	inner := append(separated(items, plain(","), breakOr(" ")), code{shape: shapeOnlyIfBroken, text: ","})
	return group(plain(open), indented(first, sequence(inner...)), breakOr(""), plain(end))
}

func call(function code, arguments ...code) code {
	return sequence(function, bracketed("(", arguments, ")", false))
}

// fill puts the arguments into a pattern, in place of §0 and §1.
func fill(pattern string, arguments []code) code {
	pieces := strings.Split(pattern, "§")
	parts := []code{plain(pieces[0])}
	for _, piece := range pieces[1:] {
		parts = append(parts, arguments[piece[0]-'0'], plain(piece[1:]))
	}
	return sequence(parts...)
}

// verbatim is several lines that are laid out already.
func verbatim(text string) code {
	var lines []code
	for line := range strings.SplitSeq(text, "\n") {
		lines = append(lines, plain(line))
	}
	return sequence(separated(lines, newline())...)
}

// oneLine spells c without its breaks.
func (c code) oneLine() string {
	if c.shape == shapeText || c.shape == shapeBreak {
		return c.text
	}
	var text strings.Builder
	for _, part := range c.parts {
		text.WriteString(part.oneLine())
	}
	return text.String()
}

// A page collects tokens into lines.
type page struct {
	text   strings.Builder
	lines  [][]Token
	tokens []Token // of the line being written, with room for later ones
	column int
	margin int // owed to the next token, so that a blank line stays empty
	limit  int

	textOnly bool   // keeps no tokens
	ended    int    // lines
	places   *place // of the comments, if there are any
}

func (p *plan) newBody(limit int, options Options) *page {
	return &page{limit: limit, textOnly: options.TextOnly, places: placesOf(p.comments)}
}

func (p *page) add(text string, kind Kind, path program.Path) {
	if text == "" {
		return
	}
	if margin := p.margin; margin > 0 {
		p.margin = 0
		p.add(strings.Repeat(indentation, margin), Plain, path)
	}
	if p.places != nil {
		p.places.reach(path, p.ended+1)
	}
	if p.text.WriteString(text); !p.textOnly {
		p.tokens = append(p.tokens, Token{text, kind, path})
	}
}

func (p *page) endLine(ending string) {
	p.ended++
	if p.text.WriteString(ending); p.textOnly {
		return
	}
	count := len(p.tokens)
	p.lines, p.tokens = append(p.lines, p.tokens[:count:count]), p.tokens[count:]
	if cap(p.tokens) < 16 {
		p.tokens = make([]Token, 0, min(64+4*len(p.lines), 4096))
	}
}

// write lays c out at a depth of indentation, and ends the line.
func (p *page) write(c code, depth int) {
	p.margin, p.column = depth, depth*len(indentation)
	p.lay(&c, depth, true, nil, 0)
	p.endLine("\n")
}

// lay is told how many columns must follow c before the line can end.
func (p *page) lay(c *code, depth int, broken bool, path program.Path, after int) {
	if c.path != nil {
		path = c.path
	}
	switch {
	case c.shape == shapeBreak && broken:
		p.endLine("\n")
		p.margin, p.column = depth, depth*len(indentation)
	case c.shape == shapeText, c.shape == shapeBreak, c.shape == shapeOnlyIfBroken && broken:
		p.add(c.text, c.kind, path)
		p.column += int(c.width)
	case c.shape == shapeGroup:
		broken = broken && p.column+int(c.width)+after > p.limit
	case c.shape == shapeIndented:
		depth++
	}
	for i := range c.parts {
		following := 0
		if part := &c.parts[i]; broken && len(part.parts) > 0 {
			following = widthToBreak(c.parts[i+1:], after)
		}
		p.lay(&c.parts[i], depth, broken, path, following)
	}
}

// widthToBreak measures parts up to the first place where a line can end.
func widthToBreak(parts []code, after int) int {
	width, found := measure(parts)
	if !found {
		width += after
	}
	return width
}

func measure(parts []code) (width int, foundBreak bool) {
	for i := range parts {
		switch part := &parts[i]; part.shape {
		case shapeBreak:
			return width, true
		case shapeOnlyIfBroken:
			width += len(part.text)
		case shapeText:
			width += int(part.width)
		default:
			inner, found := measure(part.parts)
			if width += inner; found {
				return width, true
			}
		}
	}
	return width, false
}

// precededBy puts another page's lines before those of p. Imports are known last, and come first.
func (p *page) precededBy(head *page) *Result {
	return &Result{Text: head.text.String() + p.text.String(), Lines: append(head.lines, p.lines...)}
}
