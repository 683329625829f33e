package ui

import (
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/tpuscope/tpuscope/model/form"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/ui/internal/uitest"
)

// stackKeys lead from launch to a private Spot stack in Build.
var stackKeys = append(strings.Split("v6e-16 spot", ""), "enter", "enter")

func stackProgram(t testing.TB) string {
	w := newWorld()
	w.start(t).Press(stackKeys...)
	return w.program()
}

// largeProgram is a stack with as many more slices as make up the count.
func largeProgram(t testing.TB, count int) string {
	doc, err := program.Parse([]byte(stackProgram(t)))
	for err == nil && len(doc.Resources()) < count {
		var copied form.Result
		copied, err = form.Duplicate(doc, "train")
		doc = copied.Doc
	}
	if err != nil {
		t.Fatal(err)
	}
	return doc.Text()
}

func TestALargeProgramIsCheckedWhenTypingPauses(t *testing.T) {
	t.Parallel()
	w := newWorld()
	d := find(w.open(t, largeProgram(t, 101)), "cidrBlock")
	w.app.Update(tea.KeyPressMsg{Code: 'x', Text: "x"}) // its pause never comes
	d.Sees(`cidr_block="x"`, "no problems").Press("y").Sees(`cidr_block="xy"`).Lacks("no problems")
	d.Press("ctrl+u").Sees("no problems")
	w.app.Update(tea.KeyPressMsg{Code: 'x', Text: "x"})
	d.Press("enter").Lacks("no problems")
}

func TestALargeStackIsGroupedWithItsSliceInFront(t *testing.T) {
	t.Parallel()
	d := newWorld().open(t, stackProgram(t)).Sees("[train]", "Storage 1", "Network 6", "APIs 6", "acceleratorType")
	d.Press(">", ">").Sees(" train ", "[Network 6]", "[train-network]").Press("tab").Sees("2/6", "[train-subnet]")
	d.Press("<", "<", "<").Sees("[Outputs 3]").Press(">").Sees("[train]")
	d.Send(tea.WindowSizeMsg{Width: 120, Height: 24}).Sees("· train", "Identity 7 ▸").Lacks("  train-log-writer")
	d.Send(tea.WindowSizeMsg{Width: 200, Height: 50}).Sees("  train-router", "  train-legacy-bucket-reader ")
}

func TestAGroupShowsItsWorstProblem(t *testing.T) {
	t.Parallel()
	newWorld().open(t, strings.Replace(stackProgram(t), "ipCidrRange:", "ipCidrRang:", 1)).Sees("✗ Network 6")
}

func TestNewOffersTheStacksFirst(t *testing.T) {
	t.Parallel()
	rows := strings.Split(newWorld().start(t).Press("f2", "n").Screen(), "\n")[3:6]
	holds(t, strings.Join(rows, "\n"), "tpu-stack", "gke-tpu-cluster", "dataproc-stack")
	newWorld().start(t).Press("f2", "n").Type("bucket").Sees("> gcp:storage:Bucket ")
}

func TestDuplicateIsOneStep(t *testing.T) {
	t.Parallel()
	w := newWorld()
	d := w.open(t, trainProgram).Press("+").Sees("Added train-2", "[train-2]").Press("down").Sees("$86.40/h", "no problems")
	if d.Press("u"); w.program() != trainProgram {
		t.Error(w.program())
	}
}

func TestASaveThatDestroysIsReviewedFirst(t *testing.T) {
	t.Parallel()
	w := newWorld()
	d := set(w.open(t, trainProgram), "description", "harmless").Press("V").Sees("1 to update").Press("esc", "s").Sees("Saved")
	saved := w.file("Pulumi.yaml")
	set(d, "acceleratorType", "v6e-32").Press("s").Sees("Not saved yet", "1 to replace", "$43.20/h → $86.40/h").Press("y")
	if holds(t, w.board.text, "`acceleratorType`"); d.Press("enter").Quit || w.file("Pulumi.yaml") != saved {
		t.Fatal("it was saved unasked")
	}
	if !d.Press("q", "s").Sees("Not saved yet").Press("s").Quit || w.file("Pulumi.yaml") != w.program() {
		t.Error("it did not save and quit")
	}
	newWorld().open(t, twoSubnets).Press("shift+tab", "D", "s").Sees("1 to delete")
}

func TestPlaceholdersAreNeverNoProblem(t *testing.T) {
	t.Parallel()
	w := newWorld()
	w.files.data[".tpuscope.yaml"] = []byte("version: 1\nrules: {placeholder: off}\n")
	addRecipe(w.open(t, trainProgram), "dataproc-batch").Sees("1 placeholder to replace").Lacks("no problems")
}

// BenchmarkKeysOfALargeProgram times a key and its frame, with 100 resources of which one has changed.
func BenchmarkKeysOfALargeProgram(b *testing.B) {
	text := largeProgram(b, 100)
	for _, keys := range []string{"tab", "> <", "down up", "+ u", "V esc", "s esc", ": r e v esc", "? esc", "n t p esc", "Q + esc", "p down esc", "g esc", "c esc", "W down esc"} {
		b.Run(keys, func(b *testing.B) {
			d := newWorld().open(b, text).Send(tea.WindowSizeMsg{Width: 200, Height: 50})
			timeKeys(b, set(d, "acceleratorType", "v6e-32"), strings.Fields(keys))
		})
	}
}

// BenchmarkTypingInALargeStack is the most that is checked at each key: 100 resources, of which 80 are slices.
func BenchmarkTypingInALargeStack(b *testing.B) {
	d := newWorld().open(b, largeProgram(b, 100)).Send(tea.WindowSizeMsg{Width: 200, Height: 50})
	timeKeys(b, find(d, "description").Type("a"), []string{"x", "backspace"})
}

// timeKeys reports the mean time of the slowest key.
func timeKeys(b *testing.B, d *uitest.Driver, keys []string) {
	spent, slowest := make([]float64, len(keys)), 0
	for b.Loop() {
		for i, key := range keys {
			start := b.Elapsed()
			d.Press(key)
			if spent[i] += (b.Elapsed() - start).Seconds(); spent[i] > spent[slowest] {
				slowest = i
			}
		}
	}
	b.ReportMetric(1000*spent[slowest]/float64(b.N), fmt.Sprintf("ms/key(%s)", keys[slowest]))
}
