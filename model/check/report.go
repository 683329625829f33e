package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/words"
)

// A Report is a finding that its rule may still attach a fix to.
type Report struct {
	Finding
	doc              *program.Document
	value            program.Value
	rule             *Rule
	guess, pastLimit bool
	// restsOn is the config default without which there would be no finding, if there is one.
	restsOn *program.Setting
}

// Errorf reports what is sure to be refused.
func (c *Checker) Errorf(at program.Value, format string, args ...any) *Report {
	return c.Reportf(Error, at, format, args...)
}

// Warnf reports what will probably fail, or deploy and disappoint.
func (c *Checker) Warnf(at program.Value, format string, args ...any) *Report {
	return c.Reportf(Warning, at, format, args...)
}

// Notef reports what is good to know.
func (c *Checker) Notef(at program.Value, format string, args ...any) *Report {
	return c.Reportf(Note, at, format, args...)
}

// ErrorUnless is a warning where there is doubt that the refusal will come.
func ErrorUnless(doubtful bool) Severity {
	if doubtful {
		return Warning
	}
	return Error
}

// Reportf records a finding of the current rule. An absent value is shown at the nearest entry around it.
func (c *Checker) Reportf(severity Severity, at program.Value, format string, args ...any) *Report {
	d := &Report{doc: c.Doc, value: at, rule: c.rule}
	d.Rule, d.Severity, d.At = c.rule.Name, severity, at.Absolute()
	d.Message = words.Safe(fmt.Sprintf(format, args...))
	if last := len(c.reports) - 1; last >= 0 && c.reports[last].At.Equal(d.At) { // as in a long script
		d.At, d.Resource, d.Path = c.reports[last].At, c.reports[last].Resource, c.reports[last].Path
	} else {
		d.Resource, d.Path = c.Locate(d.At)
	}
	d.place()
	c.keep(d)
	return d
}

// The most findings of one rule that are kept. Nobody reads more, and each takes a kilobyte.
const mostProblems, mostNotes = 30_000, 10_000

type kindOfFinding struct {
	rule     string
	severity Severity
}

func (c *Checker) keep(d *Report) {
	kind, most := kindOfFinding{d.Rule, d.Severity}, mostProblems
	if d.Severity == Note {
		most = mostNotes
	}
	switch c.reported[kind]++; {
	case c.reported[kind] <= most || c.Options.EveryFix:
		d.pastLimit = c.reported[kind] > most
		c.reports = append(c.reports, d)
	case c.reported[kind] == most+1:
		message := fmt.Sprintf("%s has more than %s %s; the rest are not listed", d.Rule, words.Thousands(most), words.Plural(most, d.Severity.String()))
		c.unlisted = append(c.unlisted, &Report{Finding: Finding{Rule: NotChecked, Line: d.Line, Column: d.Column, Message: message}})
	}
}

// dropSurplus forgets the latest reports that are past the limit and were given no fix.
func (c *Checker) dropSurplus(from int) {
	kept := slices.DeleteFunc(c.reports[from:], func(d *Report) bool { return d.pastLimit && d.Fix == nil })
	c.reports = c.reports[:from+len(kept)]
}

// Locate splits a path from the root as Finding does.
func (c *Checker) Locate(at program.Path) (resource, path string) {
	if len(at) < 2 || !strings.EqualFold(at[0].Key, "resources") {
		return "", at.String()
	}
	if len(at) > 2 && strings.EqualFold(at[2].Key, "properties") {
		return at[1].Key, at[3:].String()
	}
	return at[1].Key, at[2:].String()
}

// OnKey points at the entry's key instead of its value.
func (d *Report) OnKey() *Report {
	d.Line, d.Column = d.doc.Position(d.At)
	return d
}

// place points at a scalar, and otherwise at the nearest key.
func (d *Report) place() {
	if node := d.value.Node(); node != nil && node.Kind != program.Null && node.Kind != program.Map && node.Kind != program.List {
		d.Line, d.Column = int(node.Line), int(node.Column)
	} else {
		d.OnKey()
	}
}
