package program

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// described lists all that a parse gives, places and styles included.
func described(root *Node, problems []Problem, err error) string {
	if err != nil {
		return err.Error()
	}
	var text strings.Builder
	var describe func(*Node)
	describe = func(n *Node) {
		fmt.Fprintf(&text, "%d:%d@%d %s %d %q %d\n", n.Line, n.Column, n.offset, n.Kind, n.style, n.Text, n.Len())
		for i := range n.Len() {
			if n.Kind == Map {
				describe(n.Entries()[i].Key)
			}
			describe(n.child(i))
		}
	}
	describe(root)
	return text.String() + fmt.Sprint(problems)
}

func requireAgreement(t interface{ Fatalf(string, ...any) }, text string) {
	if json.Valid([]byte(text)) || requireText(text) != nil {
		return // JSON has rules of its own, and Parse lets only text through
	}
	if diff := cmp.Diff(described(parseByLibrary(text)), described(parseTree(text))); diff != "" {
		t.Fatalf("%q is read differently (-library +reader):\n%s", text, diff)
	}
}

func TestTheReaderAgreesWithTheLibrary(t *testing.T) {
	texts := append(samples(t), "", "a: ", "a:\n  - ", "a: {b: [", "{a: ", "- a: 1\n  b: ", "a: |\n  x\n\n   y\n  \nb:\n- |-\n  z\n")
	for _, text := range texts[:len(samples(t))] {
		if b := (&treeBuilder{source: &source{text: text}, cursor: textStart}); b.read() == nil {
			t.Errorf("the reader gave up on\n%s", text)
		}
	}
	pieces := rapid.SampledFrom([]string{"a", "k: ", ":", " ", "  ", "\n", "\n  ", "\r\n", "\t", "- ", "-", "#", " # c", "'", `"`, `\`, `\n`, "[", "]",
		"{", "}", ",", ", ", "? ", "?", "|", "|+\n", "|-\n   x", "|\n            x\n", ">\n", "&x ", "*x", "!t ", "---", "...", "1", "0x1F", ".", "_", "e", "+", "0b1", ".inf", "True", "~", "null", "<<", "é", "%", "\u2028"})
	rapid.Check(t, func(t *rapid.T) {
		start := rapid.SampledFrom(texts).Draw(t, "file")
		for range 10 {
			at := rapid.IntRange(0, len(start)).Draw(t, "at")
			end := min(len(start), at+rapid.SampledFrom([]int{0, 0, 1, 3, 20, len(start)}).Draw(t, "cut"))
			requireAgreement(t, start[:at]+strings.Join(rapid.SliceOfN(pieces, 0, 6).Draw(t, "pieces"), "")+start[end:])
		}
	})
}

func FuzzReader(f *testing.F) {
	for _, text := range samples(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { requireAgreement(t, text) })
}

func TestJSONIsReadAsJSON(t *testing.T) {
	long := strings.Repeat("k", 2000)
	text := "\t{\n\t\"a\"\n\t:\t\"\\ud83d\\ude80 \\/ \x7f \u2028\",\r\n\t\"" + long + "\":[1e3\t,-0.5,true,null]\n}\n"
	doc := parse(t, text)
	if got := doc.Root().Get("a").Text; got != "🚀 / \x7f \u2028" {
		t.Errorf("the string is %q", got)
	}
	if number, _ := doc.Root().Get(long).Items()[0].Float(); number != 1000 {
		t.Errorf("1e3 is %v", number)
	}
	edited, err := doc.Apply(Set(PathOf("b"), Text("\x1b\a\"\\\n\U000e0001")), Remove(PathOf(long).Index(1)))
	if err != nil || !json.Valid(edited.Bytes()) {
		t.Fatalf("an edit should leave JSON: %v", err)
	}
}

func TestTooManyValuesAreRefused(t *testing.T) {
	for want, text := range map[string]string{
		"limit of 2.5 million keys and values":                      "a: [" + strings.Repeat(`"",`, maxValues) + "]\n",
		"2:3: this entry holds more than the limit of 250,000 keys": "variables:\n  a: [" + strings.Repeat(`"",`, maxEntryValues) + "]\n",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
