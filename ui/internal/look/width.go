package look

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Width counts the cells that text takes. Finding where each character ends is half the cost of a frame,
// so that is done only for text with more in it than ASCII, colours and drawing characters.
func Width(text string) int {
	cells := 0
	for i := 0; i < len(text); i++ {
		if ' ' <= text[i] && text[i] <= '~' {
			cells++
		} else if length := styleLength(text[i:]); length > 0 {
			i += length - 1
		} else if r, size := utf8.DecodeRuneInString(text[i:]); isDrawing(r) {
			cells++
			i += size - 1
		} else {
			return ansi.StringWidth(text)
		}
	}
	return cells
}

// styleLength is the length of the colour code that text starts with, or 0.
func styleLength(text string) int {
	if !strings.HasPrefix(text, "\x1b[") {
		return 0
	}
	for i := len("\x1b["); i < len(text); i++ {
		if text[i] == 'm' {
			return i + 1
		} else if text[i] < '0' || text[i] > ';' {
			break
		}
	}
	return 0
}

// drawingIsNarrow is false where the user's settings give such characters two cells, as East Asian terminals do.
var drawingIsNarrow = ansi.StringWidth("─") == 1

// isDrawing knows the lines, bars and marks of the app's own screens, none of which joins its neighbours.
func isDrawing(r rune) bool {
	return drawingIsNarrow && ('─' <= r && r <= '◯' || strings.ContainsRune("·…✓✗←↑→↓", r))
}
