package build

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	tea "charm.land/bubbletea/v2"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/check/fix"
	"github.com/tpuscope/tpuscope/model/check/rules"
	"github.com/tpuscope/tpuscope/model/cost"
	modelform "github.com/tpuscope/tpuscope/model/form"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
	"github.com/tpuscope/tpuscope/model/words"
	"github.com/tpuscope/tpuscope/ui/internal/form"
	"github.com/tpuscope/tpuscope/ui/internal/look"
	"github.com/tpuscope/tpuscope/ui/internal/picker"
	"github.com/tpuscope/tpuscope/ui/internal/screen"
)

// A report is what the checker and the price list make of one document.
type report struct {
	of           reportKey
	findings     []check.Finding // the worst first
	cost         cost.Report
	placeholders int
}

type reportKey struct {
	doc   *program.Document
	facts *catalog.Catalog
	sdk   schema.Target
	file  string
	hides bool
}

func (s *Screen) checked() *report {
	options := s.Options()
	if key := (reportKey{s.Doc(), options.Catalog, options.SDK, options.File, s.hidesFindings()}); key != s.report.of && !s.awaitsPause() {
		var pricing sync.WaitGroup // side by side, since a key waits for both
		pricing.Go(func() {
			s.report.cost, s.report.placeholders = s.origin.file.Cost(key.doc, key.facts), len(modelform.Placeholders(key.doc))
		})
		s.report.of, s.report.findings = key, s.origin.file.CheckEdited(key.doc, options)
		pricing.Wait()
		slices.SortStableFunc(s.report.findings, func(a, b check.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
		if key.hides {
			s.report.findings = nil
		}
	}
	return &s.report
}

// hidesFindings is true in a drill, where they would give the answer away.
func (s *Screen) hidesFindings() bool {
	host, ok := s.Host.(interface{ HidesFindings() bool })
	return ok && host.HidesFindings()
}

func (s *Screen) findingsIn(e entry) []check.Finding {
	var found []check.Finding
	for _, finding := range s.checked().findings {
		if finding.At.HasPrefix(e.path) {
			found = append(found, finding)
		}
	}
	return found
}

// finding is the one to show. A problem under the cursor comes first, then one in
// this entry, then one anywhere; a note shows only under the cursor.
func (s *Screen) finding() (shown check.Finding, ok bool) {
	best, at, f := 0, s.entry(), s.form()
	for _, finding := range s.checked().findings {
		inEntry, problem := finding.At.HasPrefix(at.path), finding.Severity > check.Note
		rank := 0
		switch here := inEntry && f.AtCursor(finding); {
		case problem && here:
			rank = 4
		case problem && inEntry:
			rank = 3
		case problem:
			rank = 2
		case here:
			rank = 1
		}
		if rank > best {
			shown, best = finding, rank
		}
	}
	return shown, best > 0
}

func (s *Screen) findingActions() []screen.Action {
	finding, ok := s.finding()
	return []screen.Action{
		{Keys: []string{"f"}, Label: "fix", Help: "Apply the fix of the finding that is shown",
			Disabled: screen.Unless(finding.Fix != nil, "No finding with a clear fix is shown."), Run: screen.Do(func() { s.fix(finding) })},
		{Keys: []string{"A"}, Help: "Apply every safe fix, as check --fix does",
			Disabled: screen.Unless(slices.ContainsFunc(s.checked().findings, hasFix), "No error or warning has a fix."), Run: screen.Do(s.fixAll)},
		{Keys: []string{"!"}, Help: "List every finding, notes too, and go to one",
			Disabled: cmp.Or(screen.Unless(!s.hidesFindings(), "Findings are hidden until you ask for a hint."),
				screen.Unless(len(s.checked().findings) > 0, "The checker has nothing to say about this program.")), Run: screen.Do(s.listFindings)},
		{Keys: []string{"E"}, Help: "Explain the rule behind the finding that is shown",
			Disabled: screen.Unless(ok, "No finding is shown."), Run: screen.Do(func() { s.Explain(finding.Rule) })},
	}
}

func (s *Screen) applyFix(finding check.Finding) {
	if s.GoTo(finding.At); s.apply(finding.Fix.Edits...) {
		s.Say("Fixed: " + finding.Fix.Label + ". u undoes it.")
	}
}

// fix works out the consequence only now, so that typing never waits for it.
func (s *Screen) fix(finding check.Finding) {
	apply := func() { s.applyFix(finding) }
	effect := fix.Assess(s.Doc(), s.origin.file.Options(s.Options()), []check.Finding{finding})[0]
	if effect.Safety == fix.Safe {
		apply()
		return
	}
	picker.Ask(s, "Unsafe fix", words.Safe("The fix is: "+finding.Fix.Label+". It "+effect.Consequence+"."),
		screen.Action{Keys: []string{"y"}, Label: "apply", Help: "Apply it", Run: screen.Do(apply)})
}

func hasFix(finding check.Finding) bool { return finding.Fix != nil && finding.Severity > check.Note }

func (s *Screen) fixAll() {
	doc, applied, err := fix.All(s.Doc(), fix.Options{Options: s.Options(), Rules: rules.All()})
	if err == nil && len(applied) == 0 {
		s.Say("None of the fixes is safe. Press ! to go to a finding, and f to see what its fix would do.")
	} else if s.Commit(modelform.Result{Doc: doc}, err) {
		s.Say("Applied " + words.Count(len(applied), "safe fix") + ". u undoes it.")
	}
}

func (s *Screen) listFindings() {
	findings := s.checked().findings
	items := make([]picker.Item, len(findings))
	for i, finding := range findings {
		items[i] = picker.Item{Value: finding.Severity.String() + " " + finding.Resource, Detail: finding.Message}
		if finding.File != "" {
			items[i].Detail += " (in " + words.Safe(filepath.Base(finding.File)) + ")"
		}
	}
	picker.Open(s, picker.Config{Title: "Findings", Items: items, Pick: func(_ picker.Item, index int) tea.Cmd {
		if finding := findings[index]; !s.GoTo(finding.At) {
			s.Say(fmt.Sprintf("Line %d of %s: %s", finding.Line, cmp.Or(finding.File, "the file"), finding.Message))
		}
		return nil
	}})
}

// findingLines are the finding's message and, last, the keys that act on it.
func (s *Screen) findingLines(width, most int) []string {
	if problem := s.form().Problem(); problem != "" {
		return look.Most(look.Hang(form.Mark(check.Error)+" ", problem, width), most, width)
	}
	finding, ok := s.finding()
	if !ok {
		return nil
	}
	text := finding.Message
	if !s.form().AtCursor(finding) || !finding.At.HasPrefix(s.entry().path) {
		text = strings.Trim(finding.Resource+"."+finding.Path, ".") + ": " + text
	}
	lines := look.Hang(form.Mark(finding.Severity)+" ", text, width)
	if s.Typing() {
		return look.Most(lines, most, width)
	}
	keys := look.Key.Of("E") + " why"
	if finding.Fix != nil {
		keys = look.Key.Of("f") + " " + words.Safe(finding.Fix.Label) + "  " + keys
	}
	if last := &lines[len(lines)-1]; len(lines) <= most && look.Width(*last+"  "+keys) <= width {
		*last += "  " + keys
		return lines
	}
	return append(look.Most(lines, max(1, most-1), width), "  "+keys)
}

// allClear counts placeholders itself, since a team file or a comment can turn their rule off.
func (s *Screen) allClear() string {
	if s.report.placeholders > 0 {
		return look.Warning.Of(words.Count(s.report.placeholders, "placeholder") + " to replace")
	}
	return look.Good.Of("✓ no problems")
}

func (s *Screen) tally() string {
	if s.hidesFindings() {
		return "findings are hidden"
	}
	var counts [check.Error + 1]int
	for _, finding := range s.checked().findings {
		counts[finding.Severity]++
	}
	var parts []string
	if counts[check.Error]+counts[check.Warning] == 0 {
		parts = append(parts, s.allClear())
	}
	for severity := check.Error; severity >= check.Note; severity-- {
		if counts[severity] > 0 {
			parts = append(parts, words.Count(counts[severity], severity.String()))
		}
	}
	if len(s.report.findings) > 0 {
		parts[len(parts)-1] += " (press " + look.Key.Of("!") + ")"
	}
	return strings.Join(parts, ", ")
}
