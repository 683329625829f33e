// Package gcloud turns gcloud's create commands into a program, and a program into them.
// One table of flags drives both directions. Nothing is ever run.
package gcloud

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/gcloud/internal/adapt"
	"github.com/tpuscope/tpuscope/model/gcloud/internal/fields"
	"github.com/tpuscope/tpuscope/model/gcloud/internal/shell"
	"github.com/tpuscope/tpuscope/model/gcloud/internal/table"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
	"github.com/tpuscope/tpuscope/model/words"
)

// MaxSize bounds the text that Import reads, in bytes.
const MaxSize = shell.MaxSize

// Imported is a paste as a program.
type Imported struct {
	Doc *program.Document
	// Losses are the flags that the program does not express, in the order of the paste.
	Losses []Loss
	// Notes are what else the user should know: commands that were passed over, and config to set.
	Notes []string
}

// Faithful reports that no loss changes the bill or the behaviour.
func (i *Imported) Faithful() bool {
	return !slices.ContainsFunc(i.Losses, func(loss Loss) bool { return loss.Matters })
}

// A SyntaxError says why the text cannot be read, or what in it gcloud would refuse. It never repeats a flag's value.
type SyntaxError = shell.Error

// ErrNoCommand says that the text holds no command that Import reads.
var ErrNoCommand = errors.New("found no gcloud command that creates a TPU VM, queued resource, node pool, instance, " +
	"template, group, resource policy, batch, Dataproc cluster or Cloud Run service")

// IsCommand reports whether text holds a gcloud command, be it one that Import reads or not. A program
// or a log may quote one, so a caller that also takes those tries them first.
func IsCommand(text string) bool {
	if !strings.Contains(text, "gcloud") {
		return false
	}
	commands, err := shell.Read(text)
	if fault, ok := errors.AsType[*SyntaxError](err); ok && fault.Line > 0 {
		return strings.Contains(text, "gcloud ")
	}
	groups := []string{"alpha", "beta", "compute", "container", "dataproc", "run", "iam", "storage", "services", "projects", "auth"}
	return slices.ContainsFunc(commands, func(command shell.Command) bool {
		return len(command.Args) > 1 && (slices.Contains(groups, command.Args[0]) || strings.HasPrefix(command.Args[0], "-"))
	})
}

// A made resource is one that the paste creates.
type made struct {
	adapt.Resource
	key  string
	line int
}

type importer struct {
	Imported
	sdk       schema.Target
	builder   *builder
	resources []*made
	byName    map[[2]string][]*made // by kind and name
}

// Import reads the create commands in pasted text. Its error is a *SyntaxError, or wraps ErrNoCommand.
func Import(text string) (*Imported, error) { return ImportFor(text, schema.Target{}) }

// ImportFor is Import for one version of the SDK, where a block may have another shape.
func ImportFor(text string, sdk schema.Target) (*Imported, error) {
	commands, err := shell.Read(text)
	if err != nil {
		return nil, err
	}
	im := &importer{sdk: sdk, byName: map[[2]string][]*made{},
		builder: &builder{taken: map[string]int{"pulumi": 1}, settings: map[string]*setting{}, links: map[*fields.Value]string{}}}
	var passed []string
	for _, command := range commands {
		call, err := table.Match(withFlagsFiles(command))
		switch {
		case call == nil || call.Has("--help") || call.Has("-h"):
			passed = append(passed, fmt.Sprintf("%s (line %d)", commandWords(command), command.Line))
			continue
		case err == nil:
			err = im.command(call, command)
		}
		if err != nil {
			return nil, &SyntaxError{Line: command.Line, Message: err.Error()}
		}
	}
	if passed = slices.Compact(passed); len(im.resources) == 0 && len(passed) > 0 {
		return nil, fmt.Errorf("%w; it has %s", ErrNoCommand, words.And(passed[:min(len(passed), 3)]))
	} else if len(im.resources) == 0 {
		return nil, ErrNoCommand
	} else if len(passed) > 0 {
		im.Notes = append(im.Notes, "not imported: "+words.And(passed))
	}
	if im.Doc, err = im.program(); err != nil {
		return nil, &SyntaxError{Message: "the commands make no valid program: " + err.Error()}
	}
	return &im.Imported, nil
}

// commandWords names a command by its words up to the verb, since what follows may be a secret.
func commandWords(command shell.Command) string {
	verbs := []string{"create", "delete", "describe", "list", "update", "ssh", "scp", "enable", "login", "submit", "deploy", "cp", "resize", "set"}
	named := []string{"gcloud"}
	for _, arg := range command.Args {
		if arg == "" || strings.Trim(arg, "abcdefghijklmnopqrstuvwxyz-") != "" || arg[0] == '-' {
			break
		}
		verb, _, _ := strings.Cut(arg, "-")
		if named = append(named, arg); slices.Contains(verbs, verb) || verb == "get" || verb == "add" {
			break
		}
	}
	return strings.Join(named, " ")
}

// withFlagsFiles puts in the flags of each --flags-file that the paste wrote.
func withFlagsFiles(command shell.Command) []string {
	var args []string
	for i := 0; i < len(command.Args); i++ {
		name, attached := strings.CutPrefix(command.Args[i], "--flags-file=")
		if command.Args[i] == "--flags-file" && i+1 < len(command.Args) {
			name = command.Args[i+1]
		} else if !attached {
			args = append(args, command.Args[i])
			continue
		}
		file := adapt.FileIn(command, name)
		if file == nil {
			args = append(args, command.Args[i])
			continue
		} else if !attached {
			i++
		}
		for _, entry := range file.Entries() {
			var items []string
			for _, item := range entry.Value.Items() {
				items = append(items, item.Text)
			}
			for _, pair := range entry.Value.Entries() {
				items = append(items, pair.Key.Text+"="+pair.Value.Text)
			}
			switch {
			case entry.Value.Is(program.Null):
				args = append(args, entry.Key.Text)
			case items != nil:
				args = append(args, entry.Key.Text+"="+table.JoinItems(items, false))
			default:
				args = append(args, entry.Key.Text+"="+entry.Value.Text)
			}
		}
	}
	return args
}

func (im *importer) command(call *table.Call, source shell.Command) error {
	names := slices.DeleteFunc(slices.Clone(call.Positionals), func(word string) bool { return word == "..." || word == "…" })
	var extras []table.Loss
	if len(names) < len(call.Positionals) {
		extras = append(extras, table.Loss{Flag: "...", Why: "stands for flags that the text does not give"})
	}
	if at := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, "[--") }); at >= 0 {
		flag, _, _ := strings.Cut(strings.Trim(names[at], "[]"), "=")
		return fmt.Errorf("the brackets say that %s is optional; remove them, or the flag", shell.Show(flag))
	}
	most := 1
	if call.Command.Flag(table.Positional) == nil {
		most = 0
	} else if call.Command.ID == "instance" {
		most = max(1, len(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return shell.Name(name) != "" })))
	}
	// An unknown word beyond the name most likely stands for more flags.
	for i := len(names) - 1; i >= 0 && len(names) > most; i-- {
		if !shell.Known(names[i]) {
			extras = append(extras, table.Loss{Flag: "$" + strings.Split(names[i], shell.Mark)[1], Why: "may hold flags, and the text does not set it"})
			names = slices.Delete(names, i, i+1)
		}
	}
	if len(names) > most {
		return fmt.Errorf("gcloud %s has %s too many; a switch takes no value, and a value with a space needs quotes",
			strings.Join(call.Command.Words, " "), words.Count(len(names)-most, "word"))
	} else if len(im.resources)+len(names) > shell.MaxCommands {
		return fmt.Errorf("the text makes more than the limit of %d resources", shell.MaxCommands)
	} else if len(names) == 0 {
		names = []string{""}
	}
	for _, name := range names {
		inputs, losses, err := call.Read(name, source)
		if err != nil {
			return err
		}
		reading := &adapt.Reading{Resource: adapt.Resource{Value: inputs, Command: call.Command, Token: call.Command.Types[0]},
			Source: source, Earlier: im.earlier, Losses: append(losses, extras...)}
		reading.ToPulumi()
		im.add(reading)
	}
	return nil
}

func (im *importer) add(reading *adapt.Reading) {
	source := reading.Source
	note := func(text string) { im.Notes = append(im.Notes, fmt.Sprintf("line %d: %s", source.Line, text)) }
	resource := &made{Resource: reading.Resource, line: source.Line}
	losses := slices.Concat(reading.Losses, withoutFields(resource.Resource))
	id := [2]string{adapt.KindOf(reading.Command).Name, resource.name()}
	if same := im.byName[id]; len(same) > 0 && equal(same[len(same)-1].Value, resource.Value) {
		note(fmt.Sprintf("it repeats the command of line %d, and is imported once", same[len(same)-1].line))
		resource = same[len(same)-1]
	} else {
		if len(same) > 0 && id[1] != "" {
			note(fmt.Sprintf("it uses the name of line %d again; both are imported, so remove one if they are alternatives", same[0].line))
		}
		resource.key = im.builder.freeName(keyFor(resource), "-")
		im.resources, im.byName[id] = append(im.resources, resource), append(same, resource)
	}
	for _, loss := range losses {
		im.lose(resource, source.Line, loss)
	}
	for _, text := range reading.Notes {
		note(text)
	}
	if source.Joined {
		note("a backslash is missing, or a comment interrupts the command; the flags after it were taken as its own")
	}
	if source.FirstTry {
		note("the loop may stop once this command succeeds, so only its first round is imported")
	}
	if source.Uncertain {
		note("only running the text can tell whether, or how often, this command runs; it is imported once")
	}
}

func (m *made) name() string { return cmp.Or(m.Get("name").String(), m.Get("batchId").String()) }

func (im *importer) earlier(kind, name string) *adapt.Resource {
	if found := im.find(kind, name); found != nil {
		return &found.Resource
	}
	return nil
}

// find gives the last resource that a name or path may mean.
func (im *importer) find(kind, path string) *made {
	segments := strings.Split(path, "/")
	agrees := func(collection string, own *fields.Value) bool {
		at := slices.Index(segments[:len(segments)-1], collection)
		return at < 0 || own == nil || own.Is(segments[at+1])
	}
	for _, candidate := range slices.Backward(im.byName[[2]string{kind, segments[len(segments)-1]}]) {
		if agrees("projects", candidate.Get("project")) && agrees("regions", candidate.Get("region")) {
			return candidate
		}
	}
	return nil
}

func equal(a, b *fields.Value) bool {
	return a.Kind == b.Kind && a.Text == b.Text && slices.EqualFunc(a.Items(), b.Items(), equal) &&
		slices.EqualFunc(a.Keys(), b.Keys(), func(x, y string) bool { return x == y && equal(a.Key(x), b.Key(y)) })
}
