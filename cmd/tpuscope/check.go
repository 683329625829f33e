package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/match"
	"github.com/tpuscope/tpuscope/model/words"
)

var checkFormats = []string{"text", "json", "sarif", "github"}

type checkFlags struct {
	target        targetFlags
	format, stack string
	notes, strict bool
	fixes         fixFlags
}

func newCheckCommand() *cobra.Command {
	flags := checkFlags{target: targetFlags{ofFiles: true}}
	cmd := &cobra.Command{
		Use:   "check PATH...",
		Short: "Find what Pulumi, the provider or Google would refuse",
		Long: `Check Pulumi YAML programs or, for a program in any language, the output of
pulumi preview --json or pulumi stack export. PATH is a file, a folder to search for
programs, or - for standard input. The nearest .tpuscope.yaml adds the team's policy.

It exits with 1 if there are errors (with --strict, warnings too), and with 2 if an input
cannot be read or has nothing to check. A comment "# tpuscope:ignore RULE" silences one finding.`,
		Example: `  tpuscope check Pulumi.yaml
  tpuscope check infra --stack prod --format sarif > tpuscope.sarif
  tpuscope check . --as-of 2027-06-30
  pulumi preview --json --show-sames | tpuscope check -`,
		Args:              takes(1, -1),
		ValidArgsFunction: completeProgramPaths,
		RunE:              flags.run,
	}
	flags.target.add(cmd)
	addStackFlag(cmd, &flags.stack)
	cmd.Flags().StringVar(&flags.format, "format", "text", "print `FORMAT`: text, json, sarif or github")
	cmd.Flags().BoolVar(&flags.notes, "notes", false, "also print notes")
	cmd.Flags().BoolVar(&flags.strict, "strict", false, "exit with 1 on warnings too")
	flags.fixes.add(cmd)
	offer(cmd, "format", func() []string { return checkFormats })
	return cmd
}

func (flags *checkFlags) run(cmd *cobra.Command, args []string) error {
	if flags.format = strings.ToLower(strings.TrimSpace(flags.format)); !slices.Contains(checkFormats, flags.format) {
		return fmt.Errorf("unknown format %q; %s", flags.format, match.Hint(flags.format, checkFormats))
	}
	readsInput := slices.Contains(args, standardInput)
	if readsInput && flags.stack != "" {
		return errStackOfInput
	}
	options, err := flags.target.options(cmd)
	if err != nil {
		return err
	}
	run := &checkRun{cmd: cmd, flags: flags, options: options, out: cmd.OutOrStdout()}
	if readsInput && flags.fixes.fix {
		run.out = cmd.ErrOrStderr() // standard output holds the program
	}
	run.checkAll(args)
	if err := flags.print(run.out, run); err != nil {
		return err
	}
	for _, skipped := range run.skipped {
		tell(cmd, "skipped: %v", skipped)
	}
	if len(run.results) > 0 {
		flags.summarize(cmd, run.results)
	}
	return flags.verdict(cmd, run.results, run.failures)
}

func (flags *checkFlags) print(out io.Writer, run *checkRun) error {
	switch {
	case flags.format == "sarif":
		return writeJSON(out, findingsSARIF(run, flags.shows))
	case flags.format == "github":
		return printAnnotations(out, run, flags.shows)
	case len(run.results) == 0:
		return nil // an empty list would read as a pass
	case flags.format == "json":
		return writeJSON(out, findingsJSON(run.results, flags.shows))
	}
	return printFindings(out, run.results, flags.shows)
}

func (flags *checkFlags) shows(finding check.Finding) bool {
	return flags.notes || finding.Severity != check.Note
}

// summarize always says what was not checked, since silence would read as approval.
func (flags *checkFlags) summarize(cmd *cobra.Command, results []checked) {
	const mostOmissions = 10
	counts := map[check.Severity]int{}
	omissions := 0
	for _, result := range results {
		for _, finding := range result.findings {
			if finding.Rule == check.NotChecked && !flags.notes {
				if omissions++; omissions <= mostOmissions {
					tell(cmd, "%s:%d:%d: %s", cmp.Or(finding.File, result.path), finding.Line, finding.Column, finding.Message)
				}
				continue
			}
			counts[finding.Severity]++
		}
	}
	if omissions > mostOmissions {
		tell(cmd, "%d more are not checked; --notes lists them", omissions-mostOmissions)
	}
	summary := fmt.Sprintf("%s and %s in %s", words.Count(counts[check.Error], "error"), words.Count(counts[check.Warning], "warning"), words.Count(len(results), "file"))
	if teams := teamFiles(results); len(teams) > 0 {
		summary += ", under " + words.And(teams)
	}
	summary += flags.fixes.hint()
	if counts[check.Note] > 0 && !flags.notes {
		summary += "; --notes shows " + words.Count(counts[check.Note], "note")
	}
	tell(cmd, "%s", summary)
}

func teamFiles(results []checked) []string {
	var paths []string
	for _, result := range results {
		if team := result.team; team != nil && !slices.Contains(paths, team.Path) {
			paths = append(paths, team.Path)
		}
	}
	return paths
}

func (flags *checkFlags) verdict(cmd *cobra.Command, results []checked, failures []error) error {
	// A folder's project and its Main.yaml can both lead to one failure.
	failures = slices.CompactFunc(failures, func(a, b error) bool { return a.Error() == b.Error() })
	if len(failures) > 0 {
		for _, err := range failures[:len(failures)-1] {
			tell(cmd, "tpuscope: %v", err)
		}
		return failures[len(failures)-1]
	}
	fails := func(finding check.Finding) bool {
		return finding.Severity == check.Error || flags.strict && finding.Severity == check.Warning
	}
	if slices.ContainsFunc(results, func(result checked) bool { return slices.ContainsFunc(result.findings, fails) }) {
		return errReported
	}
	return nil
}
