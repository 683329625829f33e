package look

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func TestWidthAgreesWithTheLibrary(t *testing.T) {
	agree := func(text string) {
		if got, want := Width(text), ansi.StringWidth(text); got != want {
			t.Fatalf("Width(%q) = %d, want %d", text, got, want)
		}
	}
	for r := range rune(0x3100) {
		agree("a" + string(r) + string(r) + "─" + string(r))
	}
	pieces := []string{"a", "1", " ", "m", "[", ";", "\x1b", "\x1b[", "\x1b[1;38:5:2m", reset, "\x1b[2J", "\t", "\n", "\x7f", "\xe2", "▶", "█", "✓", "界", "\u0301", "\ufe0f", "\u200d", "\u20e3"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 50000 {
		var text strings.Builder
		for range random.IntN(8) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		agree(text.String())
	}
}
