package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/tpuscope/tpuscope/cmd/internal/editor"

	"github.com/tpuscope/tpuscope/cmd/internal/clipboard"
	"github.com/tpuscope/tpuscope/cmd/internal/drafts"
	"github.com/tpuscope/tpuscope/cmd/internal/files"
	"github.com/tpuscope/tpuscope/cmd/internal/state"

	tea "charm.land/bubbletea/v2"
	"github.com/spf13/cobra"

	"github.com/tpuscope/tpuscope/model/match"
	"github.com/tpuscope/tpuscope/ui"
)

var errNoTerminal = errors.New(`the app needs a terminal. Without one, run:
  tpuscope list types "trillium 16"
  tpuscope new tpu-vm --lang python
  tpuscope check Pulumi.yaml
  tpuscope --help`)

func newAppCommand() *cobra.Command {
	var target targetFlags
	var stack string
	cmd := &cobra.Command{
		Use:   "tpuscope [FILE]",
		Short: "Browse Cloud TPUs, build Pulumi configs and export code that runs",
		Long: "With no command, tpuscope opens the app. With a Pulumi YAML file or project folder, it opens that in Build.\n" +
			"The output of pulumi preview --json or pulumi stack export opens read-only.\n" +
			"It works offline, and never changes a cloud project.",
		Example: "  tpuscope\n  tpuscope Pulumi.yaml --sdk 8",
		Args:    cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			config, err := appConfig(cmd, args, &target, stack)
			if err != nil {
				return err
			}
			if !isTerminal(cmd.InOrStdin()) || !isTerminal(cmd.OutOrStdout()) {
				return errNoTerminal
			}
			return runApp(cmd, ui.New(config))
		},
	}
	target.add(cmd)
	addStackFlag(cmd, &stack)
	return cmd
}

func appConfig(cmd *cobra.Command, args []string, target *targetFlags, stack string) (config ui.Config, err error) {
	if len(args) > 0 {
		if args[0] == standardInput {
			return config, errors.New("the app reads its keys from standard input, so give it a file; check and export take -")
		}
		if config.File, err = openAnything(cmd, args[0], stack); err != nil {
			return config, orUnknownCommand(cmd, args[0], err)
		}
		if target.ofFiles = true; config.File.Snapshot != nil && len(config.File.Doc.Resources()) == 0 {
			return config, config.File.RequireContent()
		}
	} else if stack != "" {
		return config, errors.New("--stack needs a program; name its file or folder")
	}
	if err := takes(0, 1)(cmd, args); err != nil {
		return config, err
	}
	config.Files, config.State, config.Drafts, config.Clipboard, config.Cloud = files.Disk{}, state.Folder{}, new(drafts.Store), clipboard.System{}, newCloud()
	config.Editor = editor.External{}
	config.Project = cmd.Flag("project").Value.String()
	config.Options, err = target.options(cmd)
	return config, err
}

// orUnknownCommand takes a bare word that names no file for a mistyped command.
func orUnknownCommand(cmd *cobra.Command, word string, err error) error {
	if !errors.Is(err, fs.ErrNotExist) || strings.ContainsAny(word, `./\`) {
		return err
	}
	return fmt.Errorf("%q is neither a command nor a file; %s", word, match.Hint(word, commandNames(cmd)))
}

type draftKeeper interface {
	tea.Model
	KeepDraft() (kept bool, err error)
}

// framesPerSecond is Bubble Tea's most. The first frame waits for a tick, as does a key soon after another; an idle screen has none.
const framesPerSecond = 120

// runApp gives the terminal back however the app ends. Bubble Tea sees to
// panics, SIGINT and SIGTERM, and the context to the other signals.
func runApp(cmd *cobra.Command, app draftKeeper) error {
	ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	_, err := tea.NewProgram(app, tea.WithContext(ctx), tea.WithInput(os.Stdin), tea.WithFPS(framesPerSecond)).Run()
	kept, keepErr := app.KeepDraft()
	if kept {
		tell(cmd, "Your unsaved changes are kept, and will be offered at the next start.")
	}
	if err := errors.Join(err, keepErr); err != nil {
		return failure{err}
	}
	return nil
}
