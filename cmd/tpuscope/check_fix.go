package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tpuscope/tpuscope/cmd/internal/files"
	"github.com/tpuscope/tpuscope/cmd/internal/heap"
	"github.com/tpuscope/tpuscope/model"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/check/fix"
	"github.com/tpuscope/tpuscope/model/check/rules"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/words"
)

// fixFlags say which fixes check applies.
type fixFlags struct {
	fix, unsafe bool
	// left counts the fixes of the errors and warnings that remain.
	left     map[fix.Safety]int
	unsorted int // the fixes of programs too large to try them on
}

func (flags *fixFlags) add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&flags.fix, "fix", false, "apply the safe fixes; with -, print the fixed program")
	cmd.Flags().BoolVar(&flags.unsafe, "unsafe-fixes", false, "with --fix, also apply those that may replace something, raise the price or guess")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if flags.unsafe && !flags.fix {
			return errors.New("--unsafe-fixes goes with --fix; give both to change the files")
		}
		return nil
	}
}

// apply fixes a file if that was asked for, and leaves the result in file.Doc.
func (flags *fixFlags) apply(cmd *cobra.Command, file *model.File, options check.Options, toOutput bool) error {
	if !flags.fix {
		return nil
	}
	heap.Allow(heap.Fixing)
	doc := file.Doc
	file.Doc = nil // so that each round can let go of the one before
	doc, applied, err := fix.All(doc, fix.Options{Options: options, Rules: rules.All(), Unsafe: flags.unsafe})
	if err != nil {
		return fmt.Errorf("%s is left as it was: %w; split it, and fix the parts", file.Path, err)
	}
	if toOutput {
		_, err = cmd.OutOrStdout().Write(doc.Bytes())
	} else if len(applied) > 0 {
		err = files.Disk{}.Save(file.Path, doc.Bytes(), file.Data)
	}
	if err != nil {
		return err
	}
	file.Doc = doc
	for _, one := range applied {
		tell(cmd, "%s:%d:%d: fixed: %s [%s]", file.Path, one.Line, one.Column, one.Label, one.Rule)
		if one.Safety != fix.Safe {
			tell(cmd, "  unsafe: it %s", words.Safe(one.Consequence))
		}
	}
	return nil
}

// assess counts the fixes among a file's findings for the hint. It gives their verdicts only when
// asked to explain, since only JSON shows consequences.
func (flags *fixFlags) assess(doc *program.Document, options check.Options, findings []check.Finding, explain bool) (verdicts []fix.Verdict) {
	// Sorting fixes means trying them on a second copy of the program, which only a hint would not repay.
	const largestToTry = 4 << 20
	if !explain && !flags.fix && len(doc.Text()) > largestToTry {
		for _, finding := range findings {
			if finding.Fix != nil && finding.Severity != check.Note {
				flags.unsorted++
			}
		}
		return nil
	}
	var safeties []fix.Safety
	if explain {
		verdicts = fix.Assess(doc, options, findings)
		for _, verdict := range verdicts {
			safeties = append(safeties, verdict.Safety)
		}
	} else {
		safeties = fix.Safeties(doc, options, findings)
	}
	if flags.left == nil {
		flags.left = map[fix.Safety]int{}
	}
	for i, finding := range findings {
		if finding.Fix != nil && finding.Severity != check.Note {
			flags.left[safeties[i]]++
		}
	}
	return verdicts
}

// hint is the part of the summary that says what could be fixed.
func (flags *fixFlags) hint() string {
	hint := ""
	if flags.unsorted > 0 {
		hint += "; --fix applies the safe ones of " + words.Count(flags.unsorted, "fix")
	}
	if safe := flags.left[fix.Safe]; safe > 0 && !flags.fix {
		hint += "; --fix applies " + words.Count(safe, "safe fix")
	}
	if unsafe := flags.left[fix.Unsafe]; unsafe > 0 && !flags.unsafe {
		hint += "; --fix --unsafe-fixes applies " + words.Count(unsafe, "unsafe fix")
	}
	if protected := flags.left[fix.Protected]; protected > 0 {
		hint += "; " + words.Count(protected, "fix") + " held back by protect, import or retainOnDelete"
	}
	return hint
}

// fixJSON is what a finding says of its fix, beside the label.
type fixJSON struct {
	Safe        *bool  `json:"fix_safe,omitempty"`
	Protected   bool   `json:"fix_protected,omitempty"`
	Consequence string `json:"fix_consequence,omitempty"`
}

func describeFix(verdict fix.Verdict) fixJSON {
	return fixJSON{new(verdict.Safety == fix.Safe), verdict.Safety == fix.Protected, verdict.Consequence}
}
