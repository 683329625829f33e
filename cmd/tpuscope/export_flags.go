package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tpuscope/tpuscope/cmd/internal/files"
	"github.com/tpuscope/tpuscope/cmd/internal/heap"
	"github.com/tpuscope/tpuscope/model"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/export"
	"github.com/tpuscope/tpuscope/model/form"
	"github.com/tpuscope/tpuscope/model/words"
)

// exportFlags say how a program leaves tpuscope. export, new and adopt share them.
type exportFlags struct {
	target                    targetFlags
	language, style, out      string
	force, overwrite, snippet bool
}

func (flags *exportFlags) add(cmd *cobra.Command) {
	flags.target.add(cmd)
	cmd.Flags().StringVar(&flags.language, "lang", string(export.YAML), "`LANGUAGE`: python, kotlin, yaml, gcloud or kubernetes")
	cmd.Flags().StringVar(&flags.style, "style", "", "`STYLE`: dict (default) or args for Python; dsl (default) or builder for Kotlin")
	cmd.Flags().StringVar(&flags.out, "out", "", "write a project that is ready for pulumi up to `DIR`")
	cmd.Flags().BoolVar(&flags.overwrite, "overwrite", false, "let --out replace existing files")
	cmd.Flags().BoolVar(&flags.snippet, "snippet", false, "print code to paste into an existing program")
	cmd.Flags().BoolVar(&flags.force, "force", false, "export in spite of error findings")
	offer(cmd, "lang", func() (names []string) {
		for _, language := range export.Languages() {
			names = append(names, string(language))
		}
		return names
	})
	offer(cmd, "style", func() []string {
		return []string{string(export.Dict), string(export.Args), string(export.DSL), string(export.Builder)}
	})
	_ = cmd.MarkFlagDirname("out") // it fails only for a flag that is not declared
}

func (flags *exportFlags) options(cmd *cobra.Command) (options model.ExportOptions, err error) {
	switch {
	case cmd.Flags().Changed("out") && flags.out == "":
		return options, errors.New("--out needs a folder")
	case flags.out != "" && flags.snippet:
		return options, errors.New("--snippet is for pasting and --out writes a whole project; give one of them")
	}
	if options.Language, err = export.ParseLanguage(flags.language); err != nil {
		return options, err
	}
	if options.Check, err = flags.target.options(cmd); err != nil {
		return options, err
	}
	options.Style, options.SDK = export.Style(strings.ToLower(strings.TrimSpace(flags.style))), options.Check.SDK
	options.Snippet, options.Force, options.Project, options.TextOnly = flags.snippet, flags.force, flags.out != "", true
	return options, options.Validate()
}

// write checks a program, and prints it or writes its project.
func (flags *exportFlags) write(cmd *cobra.Command, file *model.File, options model.ExportOptions) error {
	if options.Language != export.YAML {
		heap.Allow(heap.TwoPrograms)
	}
	exported, err := model.Export(file.Doc, options)
	if refused, ok := errors.AsType[*model.RefusedError](err); ok {
		tellFindings(cmd, file.Path, file.Place(file.Doc, refused.Findings))
		return failure{fmt.Errorf("nothing was exported, since %w; --force exports it anyway", err)}
	} else if _, ok := errors.AsType[*export.Error](err); ok {
		// A pin that is too old is the likelier cause of a value that the known releases refuse.
		tellFindings(cmd, file.Path, slices.DeleteFunc(file.Check(options.Check), func(f check.Finding) bool { return f.Rule != "sdk-too-old" }))
		return failure{fmt.Errorf("%s:%w", file.Path, err)}
	} else if err != nil {
		return err
	}
	if tellFindings(cmd, file.Path, file.Place(file.Doc, exported.Findings)); len(exported.Resources) == 0 {
		tell(cmd, "note: %s has no resources", file.Path)
	}
	for _, note := range exported.Notes {
		tell(cmd, "note: %s", note)
	}
	for _, placeholder := range form.Placeholders(file.Doc) {
		if len(options.Only) == 0 || slices.Contains(exported.Resources, placeholder.Resource) {
			tell(cmd, "placeholder: replace %s in %s.%s", placeholder.Value, placeholder.Resource, placeholder.Path)
		}
	}
	if flags.out != "" {
		return flags.writeProject(cmd, file, exported.Result)
	}
	text := exported.Text
	if isTerminal(cmd.OutOrStdout()) {
		text = words.SafeLines(strings.ReplaceAll(text, "\r\n", "\n"))
	}
	_, err = io.WriteString(cmd.OutOrStdout(), text)
	return err
}

func (flags *exportFlags) writeProject(cmd *cobra.Command, source *model.File, result *export.Result) error {
	project, err := model.PlanProject(files.Disk{}, source, flags.out, result)
	if err != nil {
		return err
	}
	if len(project.Taken) > 0 && !flags.overwrite {
		return failure{fmt.Errorf("nothing was written: %s %w; choose another folder, or add --overwrite", project.Taken[0], model.ErrExists)}
	}
	if err := project.Write(files.Disk{}); err != nil {
		return failure{err}
	}
	for _, note := range project.Notes {
		tell(cmd, "note: %s", note)
	}
	tell(cmd, "wrote %s", strings.Join(project.Paths(), ", "))
	return nil
}

func tellFindings(cmd *cobra.Command, path string, findings []check.Finding) {
	for _, finding := range findings {
		if finding.Severity != check.Note {
			tell(cmd, "%s", findingLine(path, finding))
		}
	}
}
