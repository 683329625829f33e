// Package check is the engine that rules run in. A rule finds what Pulumi, the provider or Google
// would refuse in a program, or what would deploy and disappoint. It says nothing of a value that
// only running the program can tell, since a false error is worse than a missed one.
//
// Each package below this one has the rules of a domain, and package rules gathers them.
package check

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
	"github.com/tpuscope/tpuscope/model/team"
)

// Options say what a program is checked against.
type Options struct {
	// SDK is the pulumi-gcp release. When none is asked for, a version that the program pins counts.
	SDK schema.Target
	// AsOf is the day on which versions are checked to have expired.
	AsOf time.Time
	// Catalog is the embedded one when nil.
	Catalog *catalog.Catalog
	// File is the program's file name, if it has one. A Pulumi.yaml must name a project, and a Main.yaml need not.
	File string
	// Registered says that the program was made from a preview or a stack export, so its spelling is not the user's.
	Registered bool
	// Team is the team file, or nil.
	Team *team.File
	// EveryFix lifts the limit on the findings of one rule for those that have a fix.
	EveryFix bool
}

// Severity is how sure it is that a finding matters.
type Severity int

// The severities, from least to most.
const (
	Note    Severity = iota // good to know
	Warning                 // will probably fail, or deploy and disappoint
	Error                   // sure to be refused
)

func (s Severity) String() string { return [...]string{"note", "warning", "error"}[s] }

// A Finding is one thing that a rule has to say about one place.
type Finding struct {
	Rule     string
	Severity Severity
	// Resource is the key of the resource, or "" outside the resources section.
	Resource string
	// Path is relative to the resource's properties. Elsewhere in a resource it starts
	// at the resource ("type", "options.protect"), and outside one, at the root.
	Path string
	// At leads to the place from the root. The place may be absent.
	At           program.Path
	File         string // set when the place is in another file than the program
	Line, Column int
	Message      string
	Fix          *Fix // nil unless one change is clearly right
}

// A Fix corrects a finding: pass its edits to Document.Apply.
type Fix struct {
	Label string
	Edits []program.Edit
	// Guess says that the author may have meant something else: the fix picks among readings.
	Guess bool
	// Migrates says that the fix changes the resource's type.
	Migrates bool
}

// Run applies rules, and returns the findings that no comment silences, in the order of the file.
func Run(rules []Rule, doc *program.Document, options Options) []Finding {
	c := newChecker(rules, doc, options)
	c.applyRules()
	c.traceDefaults()
	c.hideSecrets()
	comments := readIgnoreComments(doc.Text())
	c.silence(comments)
	if c.gatherAtDefaults() {
		c.silence(comments)
	}
	c.checkIgnoreComments(comments)
	c.applyTeamLevels()
	return c.results()
}

// applyTeamLevels never turns not-checked off, since what was not checked must never look like a pass.
func (c *Checker) applyTeamLevels() {
	c.reports = slices.DeleteFunc(c.reports, func(d *Report) bool {
		level := c.Options.Team.Level(d.Rule)
		for _, severity := range []Severity{Note, Warning, Error} {
			if string(level) == severity.String() {
				d.Severity = severity
			}
		}
		return level == team.Off && d.Rule != NotChecked
	})
}

// isTeamRule is true of the rules of the team's policy, which a program cannot opt out of.
func isTeamRule(name string) bool { return strings.HasPrefix(name, "team-") }

// A spot is what stays the same of a finding when only its wording changes.
type spot struct {
	rule, at string
	severity Severity
}

func (d *Report) spot() spot { return spot{d.Rule, d.At.String(), d.Severity} }

// recheck applies the rules that made some reports to the same program with less of it known.
func (c *Checker) recheck(reports []*Report, doc *program.Document) map[spot][]*Report {
	made := map[string]bool{}
	for _, d := range reports {
		made[d.Rule] = true
	}
	again := newChecker(slices.DeleteFunc(slices.Clone(c.rules), func(rule Rule) bool { return !made[rule.Name] }), doc, c.Options)
	again.expressionsRead = c.expressionsRead // the text is the same
	again.applyRules()
	found := map[spot][]*Report{}
	for _, d := range again.reports {
		found[d.spot()] = append(found[d.spot()], d)
	}
	return found
}

// HasErrors reports whether some finding is sure to be refused.
func HasErrors(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Severity == Error })
}

func (c *Checker) results() []Finding {
	byPlace := func(a, b *Report) int { return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column)) }
	reports := append(c.reports, c.unlisted...)
	slices.SortStableFunc(reports, byPlace)
	findings := make([]Finding, 0, len(reports))
	for len(reports) > 0 {
		end := 1
		for end < len(reports) && byPlace(reports[0], reports[end]) == 0 {
			end++
		}
		findings, reports = appendDistinct(findings, reports[:end]), reports[end:]
	}
	return findings
}

// appendDistinct adds the reports of one place, gravest first. One value can be checked
// for several users, as the workers' machine type is for the secondary workers too.
func appendDistinct(findings []Finding, reports []*Report) []Finding {
	type remark struct{ resource, path, message string }
	first, made := len(findings), map[remark]bool{}
	for _, d := range reports {
		if this := (remark{d.Resource, d.Path, d.Message}); !made[this] {
			findings, made[this] = append(findings, d.Finding), true
		}
	}
	slices.SortStableFunc(findings[first:], func(a, b Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	return findings
}

// NotChecked is the rule whose notes say what could not be checked.
const NotChecked = "not-checked"
