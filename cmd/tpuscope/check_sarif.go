package main

import (
	"cmp"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/check/rules"
)

func findingsSARIF(checks *checkRun, shows func(check.Finding) bool) *sarif.Report {
	run := sarif.NewRun(*sarif.NewSimpleTool("tpuscope"))
	run.ColumnKind = "unicodeCodePoints"
	invocation := run.AddInvocation(len(checks.failures) == 0)
	for _, err := range checks.failures {
		invocation.AddTToolExecutionNotification(sarif.NewNotification().WithLevel("error").WithTextMessage(err.Error()))
	}
	for _, err := range checks.skipped {
		invocation.AddTToolExecutionNotification(sarif.NewNotification().WithLevel("note").WithTextMessage("skipped: " + err.Error()))
	}
	for _, result := range checks.results {
		for _, f := range result.findings {
			region := sarif.NewRegion().WithStartLine(max(f.Line, 1)).WithStartColumn(max(f.Column, 1))
			location := sarif.NewLocationWithPhysicalLocation(
				sarif.NewPhysicalLocation().WithArtifactLocation(sarif.NewSimpleArtifactLocation(fileURI(cmp.Or(f.File, result.path)))).WithRegion(region))
			switch {
			case shows(f):
				describeRule(run, f.Rule)
				run.CreateResultForRule(f.Rule).WithLevel(f.Severity.String()).WithMessage(sarif.NewTextMessage(f.Message)).AddLocation(location)
			case f.Rule == check.NotChecked:
				invocation.AddTToolExecutionNotification(sarif.NewNotification().WithLevel("note").WithTextMessage(f.Message).WithLocations([]*sarif.Location{location}))
			}
		}
	}
	report, _ := sarif.New(sarif.Version210) // it fails only for a version that it does not know
	report.AddRun(run)
	return report
}

func describeRule(run *sarif.Run, name string) {
	rule, _ := rules.Find(name)
	described := run.AddRule(name).WithDescription(rule.Summary).WithTextHelp(rule.Summary + " " + rule.Why)
	if strings.HasPrefix(rule.Source, "https://") {
		described.WithHelpURI(rule.Source)
	}
}

// fileURI keeps a relative path relative, as code scanning services want it.
func fileURI(path string) string {
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(path))}
	if filepath.IsAbs(path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}
