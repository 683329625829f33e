package rules

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"

	"github.com/tpuscope/tpuscope/model/check"
)

// An example is a program, a few changes to it, and what one rule must say of the result.
// In ../*/testdata/*.txtar each "examples" section changes the "program" section above it, a line each:
//
//	RULE pass|note|warning|error [SDK] [DATE] | CHANGES | PART OF THE MESSAGE | TEXT AFTER THE FIX
//
// Changes are YAML entries with "; " between them. A key is RESOURCE.FIELD.PATH, or /PATH from
// the root, and null removes the place. To pass, a program must also draw no error from any other rule.
type example struct {
	line, base, changes          string
	rule, verdict, says, fixedTo string
	options                      check.Options
}

var testDay = time.Date(2026, 12, 25, 0, 0, 0, 0, time.UTC)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func readExamples() (examples []example) {
	for _, path := range must(filepath.Glob("../*/testdata/*.txtar")) {
		base := ""
		for _, section := range must(txtar.ParseFile(path)).Files {
			if section.Name == "program" {
				base = string(section.Data)
				continue
			}
			for line := range strings.Lines(string(section.Data)) {
				if line = strings.TrimSpace(line); line != "" {
					examples = append(examples, readExample(base, line))
				}
			}
		}
	}
	return examples
}

func readExample(base, line string) example {
	parts := strings.Split(line+"|||", "|")
	head := strings.Fields(parts[0])
	e := example{line, base, strings.TrimSpace(parts[1]), head[0], head[1], strings.TrimSpace(parts[2]), strings.TrimSpace(parts[3]), check.Options{AsOf: testDay, File: "Pulumi.yaml"}}
	for _, word := range head[2:] {
		if day, err := time.Parse(time.DateOnly, word); err == nil {
			e.options.AsOf = day
		} else {
			e.options.SDK = must(schema.ParseTarget(word))
		}
	}
	return e
}

func parse(t testing.TB, text string) *program.Document {
	t.Helper()
	doc, err := program.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return doc
}

func (e example) document(t testing.TB) *program.Document {
	t.Helper()
	doc := parse(t, e.base)
	for _, change := range parse(t, strings.ReplaceAll(e.changes, "; ", "\n")).Root().Entries() {
		key, fromRoot := strings.CutPrefix(change.Key.Text, "/")
		path := program.MustPath(key)
		if !fromRoot {
			path = program.PathOf("resources", path[0].Key, "properties").Join(path[1:])
		}
		edit := program.Set(path, change.Value)
		if change.Value.Is(program.Null) {
			edit = program.Remove(path)
		}
		var err error
		if doc, err = doc.Apply(edit); err != nil {
			t.Fatalf("%s: %v", key, err)
		}
	}
	return doc
}

func describe(findings []check.Finding) string {
	var out strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&out, "\n%s: %s.%s: %s [%s]", f.Severity, f.Resource, f.Path, f.Message, f.Rule)
	}
	return out.String()
}

func TestExamples(t *testing.T) {
	for _, e := range readExamples() {
		t.Run(e.rule, func(t *testing.T) {
			doc := e.document(t)
			findings := slices.DeleteFunc(Check(doc, e.options), func(f check.Finding) bool { return f.Rule != e.rule && f.Severity != check.Error })
			i := slices.IndexFunc(findings, func(f check.Finding) bool {
				return f.Rule == e.rule && f.Severity.String() == e.verdict && strings.Contains(f.Message, e.says)
			})
			switch {
			case e.verdict == "pass" && len(findings) == 0:
			case i < 0:
				t.Errorf("%s\ngot:%s", e.line, describe(findings))
			case e.fixedTo != "" && findings[i].Fix == nil:
				t.Errorf("%s\nno fix for:%s", e.line, describe(findings[i:i+1]))
			case e.fixedTo != "":
				if fixed := must(doc.Apply(findings[i].Fix.Edits...)); !strings.Contains(fixed.Text(), e.fixedTo) {
					t.Errorf("%s\nthe fix gives:\n%s", e.line, fixed.Text())
				}
			}
		})
	}
}

func TestEveryRuleHasASourceAndBothKindsOfExample(t *testing.T) {
	fails, passes := map[string]bool{}, map[string]bool{}
	for _, e := range readExamples() {
		if _, known := Find(e.rule); !known {
			t.Errorf("no such rule: %s", e.line)
		}
		passes[e.rule] = passes[e.rule] || e.verdict == "pass"
		fails[e.rule] = fails[e.rule] || e.verdict != "pass"
	}
	for _, rule := range All() {
		// The team's rules need a team file, so their examples are in their own package.
		exemplified := fails[rule.Name] && passes[rule.Name] || strings.HasPrefix(rule.Name, "team-")
		if !exemplified || rule.Source == "" || rule.Summary == "" || rule.Why == "" {
			t.Errorf("%s: fails %v, passes %v, source %q", rule.Name, fails[rule.Name], passes[rule.Name], rule.Source)
		}
	}
}

func TestEveryFixRemovesItsFindingAndAddsNoError(t *testing.T) {
	count := func(findings []check.Finding, rule string, least check.Severity) int {
		return len(slices.DeleteFunc(slices.Clone(findings), func(f check.Finding) bool { return f.Rule != rule || f.Severity < least }))
	}
	for _, e := range readExamples() {
		doc := e.document(t)
		before := Check(doc, e.options)
		for _, finding := range before {
			if finding.Fix == nil {
				continue
			}
			fixed, err := doc.Apply(finding.Fix.Edits...)
			if err != nil {
				t.Errorf("%s\n%q is refused: %v", e.line, finding.Fix.Label, err)
				continue
			}
			after := slices.DeleteFunc(Check(fixed, e.options), func(f check.Finding) bool {
				stays := f.Rule == finding.Rule && f.Message == finding.Message && f.At.Equal(finding.At)
				return !stays && (f.Severity != check.Error || count(before, f.Rule, check.Error) > 0)
			})
			if len(after) > 0 {
				t.Errorf("%s\nafter %q:%s", e.line, finding.Fix.Label, describe(after))
			}
		}
	}
}
