package program

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// Defaults only: -rapid.seed and -rapid.checks on the command line still win.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "400", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// samples gives each file of testdata as saved on Unix, on Windows, and with no last line break.
func samples(t testing.TB) []string {
	names, _ := filepath.Glob("testdata/*.yaml")
	if len(names) == 0 {
		t.Fatal("no samples")
	}
	var texts []string
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		text := strings.ReplaceAll(string(data), "\r\n", "\n")
		texts = append(texts, text, strings.ReplaceAll(text, "\n", "\r\n"), strings.TrimSuffix(text, "\n"))
	}
	return texts
}

var awkwardText = rapid.Custom(func(t *rapid.T) string {
	pieces := []string{"a", "word", " ", "\n", "\t", "$", "${x}", "'", `"`, `\`, ": ", " #", "- ", "2.10", "0123", "on", "null",
		"é", "🚀", "\r", "\u2028", "\x1b", "{", "]", ",", "|", "*", "&", "!", "%", "1e3", "0x1F", "~", "---"}
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 4).Draw(t, "pieces"), "")
})

func drawNode(t *rapid.T, depth int) *Node {
	switch rapid.IntRange(0, 2+depth).Draw(t, "kind") {
	case 0:
		return Integer(rapid.IntRange(-5, 500).Draw(t, "number"))
	case 1, 2:
		return Expression(awkwardText.Draw(t, "text"))
	case 3:
		list := ListOf()
		for range rapid.IntRange(0, 2).Draw(t, "items") {
			list.AddItem(drawNode(t, depth-1))
		}
		return list
	}
	mapping := MapOf()
	for i := range rapid.IntRange(0, 2).Draw(t, "entries") {
		mapping.AddEntry(Field(fmt.Sprint(awkwardText.Draw(t, "key"), i), drawNode(t, 2*(depth-1))))
	}
	return mapping
}

// flatten lists every node as "path kind text", so that what an edit should do is said without the editor's code.
func flatten(node *Node) (lines []string) {
	node.Walk(nil, func(_ Path, n *Node) {
		text := n.Text
		if n.Kind == Null {
			text = ""
		}
		lines = append(lines, fmt.Sprintf("%s %q %d %q", n.Kind, text, n.Len(), n.Keys()))
	})
	return lines
}

// rebuilt is a copy of node in which alter has been applied to the node at path.
func rebuilt(node *Node, path Path, alter func(*Node)) *Node {
	copied := &Node{Kind: node.Kind, children: &children{items: slices.Clone(node.Items()), entries: slices.Clone(node.Entries())}}
	if len(path) == 0 {
		alter(copied)
	} else if i := node.find(path[0]); node.Kind == List {
		copied.Items()[i] = rebuilt(node.Items()[i], path[1:], alter)
	} else {
		copied.Entries()[i].Value = rebuilt(node.Entries()[i].Value, path[1:], alter)
	}
	return copied
}

// drawEdit gives an edit beside or at an existing node, that node's path, and the tree that should result.
func drawEdit(t *rapid.T, root *Node) (Edit, Path, *Node) {
	var paths []Path
	root.Walk(nil, func(path Path, _ *Node) { paths = append(paths, slices.Clone(path)) })
	path := rapid.SampledFrom(paths[1:]).Draw(t, "path")
	parent := root.At(path.Parent())
	i, value := parent.find(path.Last()), drawNode(t, 2)
	key := awkwardText.Filter(func(key string) bool { return parent.Get(key) == nil }).Draw(t, "key")
	edit, alter := Set(path, value), func(n *Node) {
		if n.Kind == List {
			n.Items()[i] = value
		} else {
			n.Entries()[i].Value = value
		}
	}
	switch op := rapid.SampledFrom([]string{"set", "insert", "remove", "rename"}).Draw(t, "operation"); {
	case op == "insert" && parent.Kind == List:
		edit, alter = Insert(path, value), func(n *Node) { n.items = slices.Insert(n.Items(), i, value) }
	case op == "insert":
		edit, alter = Insert(path.Parent().Key(key), value), func(n *Node) { n.AddEntry(Field(key, value)) }
		path = path.Parent().Key(parent.Keys()[parent.Len()-1])
	case op == "remove" && parent.Kind == List:
		edit, alter = Remove(path), func(n *Node) { n.items = slices.Delete(n.Items(), i, i+1) }
	case op == "remove" && (len(path) > 1 || parent.Len() > 1):
		edit, alter = Remove(path), func(n *Node) { n.entries = slices.Delete(n.Entries(), i, i+1) }
	case op == "rename" && parent.Kind == Map:
		edit, alter = Rename(path, key), func(n *Node) { n.Entries()[i].Key = Expression(key) }
	}
	if _, _, isCall := parent.Call(); isCall && edit.operation == insertEntry {
		t.Skip("a call takes no second key")
	}
	return edit, path, rebuilt(root, path.Parent(), alter)
}

// ownLines gives the lines that an edit at path may touch, from the parser's positions alone.
func ownLines(doc *Document, path Path) (first, last int) {
	parent := doc.root.At(path.Parent())
	first, _ = doc.Position(path)
	if parent.Len() == 1 && len(path) > 1 || parent.style == flow { // "{}" or a comma changes a neighbouring line
		first, _ = doc.Position(path.Parent())
	}
	for first > 1 && strings.HasSuffix(" "+doc.Line(first-1), " -") {
		first-- // an item starts at its dash
	}
	if parent.style != flow && parent.Len() > 1 && path.Last() == parent.step(0) {
		path = path.Parent().Join(Path{parent.step(1)}) // the second entry may move up to the dash
	}
	for ; len(path) > 0; path = path.Parent() {
		parent := doc.root.At(path.Parent())
		if next := parent.find(path.Last()) + 1; next < parent.Len() && parent.style != flow {
			last, _ = doc.Position(path.Parent().Join(Path{parent.step(next)}))
			return first, last - 1
		}
	}
	return first, len(doc.source.lineStarts())
}

func TestAnyEditsGiveTheIntendedTreeAndLeaveOtherBytesAlone(t *testing.T) {
	texts := samples(t)
	rapid.Check(t, func(t *rapid.T) {
		start := parse(t, rapid.SampledFrom(texts).Draw(t, "file"))
		doc := start
		var edits []Edit
		for range rapid.IntRange(1, 8).Draw(t, "edits") {
			edit, near, want := drawEdit(t, doc.root)
			next, err := doc.Apply(edit)
			if err != nil {
				t.Fatalf("%v in\n%s", err, doc.Text())
			}
			if got := parse(t, next.Text()).root; !slices.Equal(flatten(got), flatten(want)) {
				t.Fatalf("got\n%s\nwant the tree of\n%s", next.Text(), Format(want))
			}
			first, last := ownLines(doc, near)
			starts := append(slices.Clone(doc.source.lineStarts()), len(doc.Text()))
			head, tail := doc.Text()[:starts[first-1]], doc.Text()[starts[last]:]
			if edit.operation == insertEntry && last >= len(starts)-2 {
				head = strings.TrimRight(head, "\r\n")
			}
			if !strings.HasPrefix(next.Text(), head) || !strings.HasSuffix(next.Text(), tail) {
				t.Fatalf("an edit at %s went outside lines %d to %d:\n%s", edit.path, first, last, cmp.Diff(doc.Text(), next.Text()))
			}
			doc, edits = next, append(edits, edit)
		}
		if together, err := start.Apply(edits...); err != nil || !together.root.Equal(doc.root) {
			t.Fatalf("the edits differ when made together: %v", err)
		}
	})
}

func TestTextComesBackExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := awkwardText.Draw(t, "text")
		doc, err := New("p").Apply(Set(PathOf("variables", "v"), Text(text)))
		if err != nil {
			t.Fatal(err)
		}
		if got, ok := doc.Value(PathOf("variables", "v")).Text(); !ok || got != text {
			t.Fatalf("%q came back as %q from\n%s", text, got, doc.Text())
		}
	})
}

func FuzzEdit(f *testing.F) {
	for i, text := range samples(f) {
		f.Add(text, uint(i*7), "a\nb\n")
	}
	f.Fuzz(func(t *testing.T, text string, choice uint, value string) {
		doc, err := Parse([]byte(text))
		if err != nil {
			return
		}
		var paths []Path
		doc.root.Walk(nil, func(path Path, _ *Node) { paths = append(paths, slices.Clone(path)) })
		path, node := paths[choice%uint(len(paths))], Expression(value)
		for _, edit := range []Edit{Set(path, node), Set(path.Key("k"), node), Insert(path, node), Remove(path), Rename(path, value)} {
			next, err := doc.Apply(edit)
			if err == nil && edit.value != nil && edit.operation != renameKey && !next.root.At(edit.path).Equal(node) {
				t.Errorf("%s is not %q in\n%s", edit.path, value, next.Text())
			}
		}
	})
}

func FuzzSplit(f *testing.F) {
	for _, text := range []string{"a${b.c[0]}$$d", `${["a.b"].c}`, "${", "$${x}$", `${a["\""]}`} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if parts, err := Split(Escape(text)); err != nil || text != "" && (len(parts) != 1 || parts[0] != Part{Text: text}) {
			t.Errorf("escaped %q splits into %v, %v", text, parts, err)
		}
		parts, _ := Split(text)
		for _, part := range parts {
			if part.Ref != nil && !strings.Contains(text, part.Text) {
				t.Errorf("%q has no reference %q", text, part.Text)
			}
		}
	})
}
