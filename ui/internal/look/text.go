package look

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tpuscope/tpuscope/model/words"
)

// longLine is the most bytes to measure. All of a very long line would cost more than the rest of the frame.
func longLine(width int) int { return 64 * max(1, width) }

// Cut shortens text to at most width cells.
func Cut(text string, width int) string {
	if enough := longLine(width); len(text) > enough {
		head := text[:enough]
		if escape := strings.LastIndexByte(head, '\x1b'); escape >= 0 && !strings.Contains(head[escape:], "m") {
			head = head[:escape]
		}
		if Width(head) > width+1 {
			if text = head; strings.Contains(head, "\x1b") {
				text += reset
			}
		}
	}
	switch {
	case width <= 0:
		return ""
	case len(text) <= width || Width(text) <= width:
		return text
	}
	// A part of a price reads as another price, so it goes whole.
	kept := ansi.Strip(ansi.Truncate(text, width-1, ""))
	if before, inPrice := strings.CutSuffix(strings.TrimRight(kept, "0123456789.,/"), "$"); inPrice {
		width = Width(strings.TrimSuffix(before, "~")) + 1
	}
	return ansi.Truncate(text, width, "…")
}

// Fit cuts or pads text to exactly width cells.
func Fit(text string, width int) string {
	if len(text) <= longLine(width) {
		if gap := width - Width(text); gap >= 0 && width > 0 {
			return text + strings.Repeat(" ", gap)
		}
	}
	text = Cut(text, width)
	return text + strings.Repeat(" ", max(0, width-Width(text)))
}

// Spread puts two texts at the ends of a line. The right one goes when both do not fit.
func Spread(left, right string, width int) string {
	gap := width - Width(left) - Width(right)
	if gap < 1 {
		return Cut(left, width)
	}
	return left + strings.Repeat(" ", gap) + right
}

// Wrap cleans unstyled text and breaks it into lines of at most width cells.
func Wrap(text string, width int) []string {
	var lines []string
	for paragraph := range strings.SplitSeq(text, "\n") {
		lines = append(lines, wrapWords(words.Safe(paragraph), max(2, width))...)
	}
	return lines
}

// wrapWords breaks only at spaces, since a name such as us-east5-b must stay whole.
func wrapWords(text string, width int) []string {
	var lines []string
	for Width(text) > width {
		head := ansi.Truncate(text, width+1, "")
		if space := strings.LastIndexByte(head, ' '); space > 0 {
			head = head[:space]
		} else if head = ansi.Truncate(text, width, ""); head == "" {
			break
		}
		lines = append(lines, head)
		text = strings.TrimLeft(text[len(head):], " ")
	}
	return append(lines, text)
}

// Hang wraps unstyled text after a label, and indents the other lines to match.
func Hang(label, text string, width int) []string {
	lines := Wrap(text, width-Width(label))
	for i := range lines {
		lines[i] = label + lines[i]
		label = strings.Repeat(" ", Width(label))
	}
	return lines
}

// Break continues a styled line on the next ones, and loses no character.
func Break(text string, width int) []string {
	if len(text) <= width {
		return []string{text}
	}
	lines := strings.Split(ansi.Hardwrap(text, max(2, width), true), "\n")
	// A style that is open at a line's end is closed there, and opened again on the next.
	open := ""
	for i, line := range lines {
		lines[i] = open + line
		if escape := strings.LastIndexByte(line, '\x1b'); escape >= 0 {
			open = strings.TrimPrefix(line[escape:escape+strings.IndexByte(line[escape:], 'm')+1], reset)
		}
		if open != "" {
			lines[i] += reset
		}
	}
	return lines
}
