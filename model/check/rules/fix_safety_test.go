package rules

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tpuscope/tpuscope/model/change"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/check/fix"
	"github.com/tpuscope/tpuscope/model/program"
)

func fixAll(doc *program.Document, options check.Options, unsafe bool) (*program.Document, []fix.Applied) {
	fixed, applied, err := fix.All(doc, fix.Options{Rules: All(), Unsafe: unsafe, Options: options})
	if err != nil {
		panic(err)
	}
	return fixed, applied
}

// TestNoFixHurtsUnasked really applies each fix of every example and case, alone, and reviews the result.
func TestNoFixHurtsUnasked(t *testing.T) {
	counts := map[fix.Safety]int{}
	try := func(name string, doc *program.Document, options check.Options) {
		findings := Check(doc, options)
		if !slices.ContainsFunc(findings, func(f check.Finding) bool { return f.Fix != nil }) {
			return
		}
		quick := fix.Safeties(doc, options, findings)
		for i, verdict := range fix.Assess(doc, options, findings) {
			finding := findings[i]
			if finding.Fix == nil {
				continue
			}
			counts[verdict.Safety]++
			t.Logf("%s %s %s: %s: %s: %s", verdict.Safety, finding.Severity, finding.Rule, finding.Path, finding.Fix.Label, verdict.Consequence)
			if alone := fix.Assess(doc, options, findings[i:i+1])[0]; alone.Safety != verdict.Safety || quick[i] != verdict.Safety {
				t.Errorf("%s\n%q is %s, %s in the app, and %s in the summary", name, finding.Fix.Label, verdict.Safety, alone.Safety, quick[i])
			}
			if verdict.Safety != fix.Safe && !strings.Contains(verdict.Consequence, "price") {
				t.Errorf("%s\n%q does not give its price: %s", name, finding.Fix.Label, verdict.Consequence)
			}
			if harm := harmOf(doc, finding); verdict.Safety == fix.Safe && harm != "" {
				t.Errorf("%s\n%q is called safe, but %s", name, finding.Fix.Label, harm)
			}
		}
		requireProtection(t, name, doc, options)
	}
	for _, e := range readExamples() {
		try(e.line, e.document(t), e.options)
	}
	for _, path := range must(filepath.Glob("../../../testdata/cases/*.yaml")) {
		try(path, parse(t, string(must(os.ReadFile(path)))), check.Options{AsOf: testDay})
	}
	if counts[fix.Safe] == 0 || counts[fix.Unsafe] == 0 {
		t.Errorf("the fixes are %v", counts)
	}
}

func harmOf(doc *program.Document, finding check.Finding) string {
	review := change.Compare(change.Version{Doc: doc}, change.Version{Doc: must(doc.Apply(finding.Fix.Edits...))}, nil)
	before, after := review.Total()
	switch {
	case finding.Fix.Guess || finding.Fix.Migrates:
		return "it guesses or migrates"
	case after.Most > before.Most+1e-9 && before.Unpriced == after.Unpriced:
		return "the price goes from " + before.String() + " to " + after.String()
	case finding.Severity != check.Error && len(review.Changes) > 0:
		return "it changes a program that may be running"
	}
	for _, c := range review.Changes {
		if c.Action != change.Update && (c.Action != change.Replace || c.Resource != finding.Resource) {
			return "it would " + string(c.Action) + " " + c.Resource
		}
		for _, field := range c.Fields {
			// Only the refused entry itself may be corrected, under its own key or a respelt one.
			refused := doc.Root().At(finding.At)
			itself := field.Path.String() == finding.Path || refused != nil && field.Before == "" && field.Path.Parent().Equal(finding.At[min(3, len(finding.At)):].Parent())
			if field.Effect != change.InPlace && !itself && field.After != "" {
				return "it may replace " + c.Resource + " through " + field.Path.String()
			}
		}
	}
	return ""
}

// requireProtection guards each resource in turn, and applies every fix that a command would.
func requireProtection(t *testing.T, name string, doc *program.Document, options check.Options) {
	for i, r := range doc.Resources() {
		at, _ := r.Part("options")
		guard := []program.Edit{program.Set(at.Key("protect"), program.Boolean(true)), program.Set(at.Key("import"), program.Text("an-id")),
			program.Set(at.Key("retainOnDelete"), program.Boolean(true))}[(i+len(name))%3]
		guarded, err := doc.Apply(guard)
		if err != nil {
			continue // the example is about a resource that is no map
		}
		fixed, _ := fixAll(guarded, options, true)
		touched := slices.ContainsFunc(change.Compare(change.Version{Doc: guarded}, change.Version{Doc: fixed}, nil).Changes,
			func(c change.Change) bool { return c.Resource == r.Key })
		if touched || fixed.Resource(r.Key) == nil || !fixed.Resource(r.Key).Node.Equal(guarded.Resource(r.Key).Node) {
			t.Errorf("%s\n%s was touched in spite of %s:\n%s", name, r.Key, guard.Path(), fixed.Text())
		}
	}
}
