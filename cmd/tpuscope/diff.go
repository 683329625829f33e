package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tpuscope/tpuscope/cmd/internal/heap"
	"github.com/tpuscope/tpuscope/model"
	"github.com/tpuscope/tpuscope/model/change"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/cost"
	"github.com/tpuscope/tpuscope/model/words"
)

type diffFlags struct {
	stack            string
	asJSON, markdown bool
}

func newDiffCommand() *cobra.Command {
	var flags diffFlags
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Show what a change would create, update, replace or delete",
		Long: `Show what deploying NEW would do to a stack that runs OLD: which field causes each
replacement, what data goes with it, and the price before and after. Each of OLD and NEW
is a program, a project folder, the output of pulumi stack export or of
pulumi preview --json --show-sames, or - for standard input.

It exits with 0 whether or not anything changes, and with 2 if a side cannot be read.`,
		Example: `  git show main:Pulumi.yaml | tpuscope diff - Pulumi.yaml --markdown
  pulumi stack export | tpuscope diff - . --stack prod`,
		Args:              takes(2, 2),
		ValidArgsFunction: completeProgramPaths,
		RunE:              flags.run,
	}
	addStackFlag(cmd, &flags.stack)
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&flags.markdown, "markdown", false, "print Markdown for a pull request")
	cmd.MarkFlagsMutuallyExclusive("json", "markdown")
	return cmd
}

func (flags *diffFlags) run(cmd *cobra.Command, args []string) error {
	if args[0] == standardInput && args[1] == standardInput {
		return errors.New("only one of OLD and NEW can be standard input")
	}
	heap.Allow(heap.TwoPrograms)
	review, err := flags.review(cmd, args)
	if err != nil {
		return err
	}
	switch {
	case flags.asJSON:
		for _, omission := range review.NotCompared {
			tell(cmd, "not compared: %s", words.Safe(omission))
		}
		return writeJSON(cmd.OutOrStdout(), changesJSON(review))
	case flags.markdown:
		_, err := io.WriteString(cmd.OutOrStdout(), review.Markdown())
		return err
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	for _, line := range review.Lines(0) {
		fmt.Fprintln(out, line.Text)
	}
	return out.Flush()
}

func (flags *diffFlags) review(cmd *cobra.Command, paths []string) (change.Review, error) {
	var sides [2]*model.File
	stack := flags.stack
	for i, path := range paths {
		var err error
		if sides[i], err = openProgram(cmd, path, ""); err != nil {
			return change.Review{}, err
		}
		for _, omission := range sides[i].Omissions() {
			tell(cmd, "%s: %s", sides[i].Path, omission)
		}
	}
	for i, side := range sides {
		if name := stackOf(side); stack == "" && slices.Contains(sides[1-i].StackNames(), name) {
			stack = name
		}
	}
	var versions [2]change.Version
	for i, side := range sides {
		versions[i] = change.Version{Doc: side.Doc, Snapshot: side.Snapshot}
		// A lone copy, as git show gives, runs with the project and stack files of the other side.
		home := side
		if other := sides[1-i]; other.Snapshot == nil && len(side.Stacks) == 0 && (len(other.Stacks) > 0 || paths[i] == standardInput) {
			home = other
		}
		if side.Snapshot == nil {
			home, err := home.WithStack(stack)
			if err != nil {
				return change.Review{}, err
			}
			versions[i].Doc = home.Surround(side.Doc)
			if project := side.Doc.Project(); project != nil {
				versions[i].Doc = versions[i].Doc.WithProject(project)
			}
		}
	}
	if findings := sides[1].CheckEdited(versions[1].Doc, check.Options{AsOf: time.Now()}); check.HasErrors(findings) {
		tell(cmd, "%s has errors, so it may not deploy as shown; tpuscope check lists them", sides[1].Path)
	}
	return change.Compare(versions[0], versions[1], nil), nil
}

// stackOf is the stack that an export or a preview is of, or "".
func stackOf(file *model.File) string {
	if resources := file.Doc.Resources(); file.Snapshot != nil && len(resources) > 0 {
		stack, _, _ := strings.Cut(strings.TrimPrefix(file.Snapshot.Resource(resources[0].Key).URN, "urn:pulumi:"), "::")
		return stack
	}
	return ""
}

type changeJSON struct {
	Resource string        `json:"resource"`
	Type     string        `json:"type"`
	Action   change.Action `json:"action"`
	// Replacement is yes, no or unknown.
	Replacement      string      `json:"replacement"`
	Fields           []string    `json:"fields"`
	ReplacedBy       []string    `json:"replaced_by"`
	Details          []fieldJSON `json:"details"`
	USDPerHourBefore *float64    `json:"usd_per_hour_before"`
	USDPerHourAfter  *float64    `json:"usd_per_hour_after"`
	Loses            string      `json:"loses,omitempty"`
	Refused          string      `json:"refused,omitempty"`
	Notes            []string    `json:"notes,omitempty"`
}

type fieldJSON struct {
	Field       string `json:"field"`
	Before      string `json:"before,omitempty"`
	After       string `json:"after,omitempty"`
	Replacement string `json:"replacement"`
	Cause       string `json:"cause,omitempty"`
	Why         string `json:"why,omitempty"`
}

func changesJSON(review change.Review) []changeJSON {
	replacement := [...]string{change.InPlace: "no", change.MayReplace: "unknown", change.Replaces: "yes"}
	most := func(price *cost.Range) *float64 {
		if price == nil {
			return nil
		}
		return new(withoutFloatNoise(price.Most))
	}
	rows := []changeJSON{}
	for _, c := range review.Changes {
		row := changeJSON{c.Resource, c.Type, c.Action, replacement[c.Effect], []string{}, []string{}, []fieldJSON{},
			most(c.Before), most(c.After), c.Loses, c.Refused, c.Notes}
		for _, field := range c.Fields {
			name := field.Path.String()
			row.Fields = append(row.Fields, name)
			row.Details = append(row.Details, fieldJSON{name, field.Before, field.After, replacement[field.Effect], field.Cause, field.Why})
			if field.Effect == change.Replaces {
				row.ReplacedBy = append(row.ReplacedBy, name)
			}
		}
		rows = append(rows, row)
	}
	return rows
}
