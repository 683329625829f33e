package rules

import (
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/check/fix"
	"github.com/tpuscope/tpuscope/model/program"
)

// BenchmarkEditBesideAScript is the model's part of a key: an edit and a check.
func BenchmarkEditBesideAScript(b *testing.B) {
	doc := parse(b, shapes["script"](0)+repeated(5000, "          echo shard # of $${HOME}\n"))
	at := doc.Resource("train").InputPath(program.PathOf("description"))
	for i := 0; b.Loop(); i++ {
		doc = must(doc.Apply(program.Set(at, program.Text([]string{"a", "ab"}[i%2]))))
		Check(doc, check.Options{AsOf: testDay})
	}
}

// BenchmarkLargestProgram reports what a checked program of nearly 16 MiB keeps in memory.
func BenchmarkLargestProgram(b *testing.B) {
	for name, n := range map[string]int{"script": 500_000, "one-line": 115_000, "legacy": 115_000, "moves": 100_000, "config default": 100_000} {
		b.Run(name, func(b *testing.B) {
			text := shapes[name](n)
			for b.Loop() {
				doc := parse(b, text)
				findings := Check(doc, check.Options{AsOf: testDay})
				var memory runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&memory)
				b.ReportMetric(float64(memory.HeapAlloc)/1e6, "live-MB")
				runtime.KeepAlive(doc)
				runtime.KeepAlive(findings)
			}
		})
	}
}

// Seven times 16 MiB leaves a check room for its work under 400 MB.
func TestAProgramTakesAtMostSevenTimesItsText(t *testing.T) {
	alive := func() int {
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return int(memory.HeapAlloc)
	}
	for _, name := range []string{"one-line", "legacy", "moves"} {
		text := shapes[name](10_000)
		before := alive()
		doc := parse(t, text)
		if taken := alive() - before; taken > 7*len(text) {
			t.Errorf("%s takes %.1f times its text", name, float64(taken)/float64(len(text)))
		}
		runtime.KeepAlive(doc)
	}
}

func TestFixesThatPassTheSizeLimitAreRefusedTogether(t *testing.T) {
	t.Parallel()
	text := shapes["moves"](300)
	doc := parse(t, text+"#"+strings.Repeat("-", program.MaxSize-len(text)-100)+"\n")
	if _, _, err := fix.All(doc, fix.Options{Rules: All(), Unsafe: true}); !errors.Is(err, program.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestTooManyFindingsAreCutWithANote(t *testing.T) {
	findings := Check(parse(t, shapes["script"](30_005)), check.Options{AsOf: testDay})
	says := func(f check.Finding) bool {
		return f.Rule == check.NotChecked && strings.Contains(f.Message, "more than 30,000 errors")
	}
	if len(findings) > 30_004 || !slices.ContainsFunc(findings, says) {
		t.Errorf("%d findings, and no note of the rest", len(findings))
	}
}

func TestEveryFixListsPastTheLimitOnlyWhatHasAFix(t *testing.T) {
	t.Parallel()
	counts := map[string]int{}
	for _, f := range Check(parse(t, shapes["one-line"](30_005)), check.Options{AsOf: testDay, EveryFix: true}) {
		if f.Fix != nil {
			counts["fixes"]++
		} else if counts[f.Rule]++; counts[f.Rule] > 30_000 {
			t.Fatalf("all the findings of %s are kept", f.Rule)
		}
	}
	if counts["fixes"] < 30_005 {
		t.Errorf("got %v", counts)
	}
}
