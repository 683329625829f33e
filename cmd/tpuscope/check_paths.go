package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tpuscope/tpuscope/cmd/internal/files"
	"github.com/tpuscope/tpuscope/model"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/check/fix"
	"github.com/tpuscope/tpuscope/model/team"
	"github.com/tpuscope/tpuscope/model/words"
)

// A checkRun goes through the paths of one check command.
type checkRun struct {
	cmd     *cobra.Command
	flags   *checkFlags
	options check.Options
	out     io.Writer // for the findings

	results  []checked
	skipped  []error // in a folder that had something else to check
	failures []error
	seen     map[string]error // by real path, why a program could not be checked
}

// A checked is one file with all its findings, notes included. It lets go of the program, which takes far more memory.
type checked struct {
	path     string
	team     *team.File
	findings []check.Finding
	// excerpt gives a finding's line, for a terminal only.
	excerpt func(check.Finding) string
	// verdicts go with the findings, for JSON only.
	verdicts []fix.Verdict
}

func (run *checkRun) checkAll(args []string) {
	run.seen = map[string]error{}
	for i, arg := range args {
		if slices.Contains(args[:i], arg) {
			continue
		}
		if arg != standardInput && (files.Disk{}).IsFolder(arg) {
			run.checkFolder(arg)
		} else if err := run.checkPath(arg); err != nil {
			run.failures = append(run.failures, err)
		}
	}
}

func (run *checkRun) checkFolder(folder string) {
	search := model.SearchFolder(files.Disk{}, folder)
	run.failures = append(run.failures, search.Failures...)
	var uncheckable []error
	for _, path := range search.Programs {
		if err := run.checkPath(path); errors.As(err, new(*model.UncheckableError)) {
			uncheckable = append(uncheckable, err)
		} else if err != nil {
			run.failures = append(run.failures, err)
		}
	}
	switch len(search.Programs) {
	case 0:
		run.failures = append(run.failures, fmt.Errorf("%s has no Pulumi.yaml or other Pulumi YAML program, in it or below it", folder))
	case len(uncheckable):
		run.failures = append(run.failures, uncheckable...)
	default:
		run.skipped = append(run.skipped, uncheckable...)
	}
	for _, skipped := range search.Skipped {
		run.skipped = append(run.skipped, skipped)
	}
	if others := search.OtherYAML; len(others) > 0 {
		const mostNames = 10
		if more := len(others) - mostNames; more > 0 && !run.flags.notes {
			others = append(others[:mostNames], fmt.Sprintf("%d more that --notes lists", more))
		}
		run.skipped = append(run.skipped, fmt.Errorf("YAML that is not a Pulumi program: %s", words.And(others)))
	}
}

// checkPath checks a program once, however many paths lead to it.
func (run *checkRun) checkPath(path string) error {
	file, err := openProgram(run.cmd, path, run.flags.stack)
	if err != nil {
		return err
	}
	key, _ := files.Disk{}.RealPath(file.Path)
	if _, seen := run.seen[key]; !seen || key == "" {
		run.seen[key] = run.checkFile(file, path == standardInput)
	}
	return run.seen[key]
}

func (run *checkRun) checkFile(file *model.File, isInput bool) error {
	options := file.Options(run.options)
	if file.Snapshot == nil {
		if err := run.flags.fixes.apply(run.cmd, file, options, isInput); err != nil {
			return err
		}
	} else if run.flags.fixes.fix {
		tell(run.cmd, "%s is a %s, which --fix cannot change; edit the program that it came from", file.Path, file.Snapshot.Kind())
	}
	file.Data = nil // only a save needs this second copy
	findings, nothing := file.Check(options), file.RequireContent()
	if check.HasErrors(findings) {
		nothing = nil // an error is a verdict
	}
	// A warning may say why there is nothing, as that on a misspelt section does.
	if nothing == nil || slices.ContainsFunc(findings, func(f check.Finding) bool { return f.Severity == check.Warning }) {
		result := checked{path: file.Path, team: file.Team, findings: findings}
		if run.flags.format == "text" && isTerminal(run.out) {
			result.excerpt = file.Excerpts()
		}
		result.verdicts = run.flags.fixes.assess(file.Doc, options, findings, run.flags.format == "json")
		run.results = append(run.results, result)
	}
	return nothing
}
