// Package shell finds the gcloud commands in pasted text, and quotes words for a shell.
// It runs nothing, and reads neither the environment nor a file.
package shell

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"mvdan.cc/sh/v3/syntax"
)

// The limits of a paste.
const (
	MaxSize      = 1 << 20 // bytes
	MaxCommands  = 1000
	maxArguments = 2000     // of one command
	maxExpansion = 16 << 20 // bytes that all expansions make together; a step counts as stepCost
	stepCost     = 64
	maxFrames    = 2000 // of the call stack, which nesting makes grow
)

// A Command is one use of gcloud.
type Command struct {
	Line int
	// Args follow the word gcloud. Each may have unknown parts.
	Args []string
	// Properties are gcloud's settings at this point, under names such as CLOUDSDK_COMPUTE_ZONE.
	Properties map[string]string
	// Files are those that the paste has written by now.
	Files map[string]string
	// Joined says that flags on a later line were taken as its own, although a backslash is missing.
	Joined bool
	// Uncertain says that only running the paste can tell whether, or how often, it runs.
	Uncertain bool
	// FirstTry says that its loop may stop after it, so the later rounds were left out.
	FirstTry bool
}

// Property is the value of a setting such as compute/zone, or "".
func (c Command) Property(name string) string { return c.Properties[propertyVariable(name)] }

func propertyVariable(name string) string {
	if !strings.Contains(name, "/") {
		name = "core/" + name
	}
	return "CLOUDSDK_" + strings.ToUpper(strings.ReplaceAll(name, "/", "_"))
}

// An Error says why the text cannot be read. Line is 0 when the fault is the whole text's.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Message)
}

const tooManyArguments = "the command has more than the limit of 2000 arguments"

var errNested = errors.New("the text is nested too deeply")

// Read lists the gcloud commands in the order in which they would run. Its error is an *Error.
func Read(text string) ([]Command, error) {
	if len(text) > MaxSize {
		return nil, &Error{Message: fmt.Sprintf("the text is larger than the limit of %d MiB", MaxSize>>20)}
	}
	text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), text)
	if err != nil || strings.ContainsAny(text, Mark+opening+closing+gap) {
		return nil, &Error{Message: "this is not text; save it as UTF-8"}
	}
	w := &walker{variables: map[string][]string{}, properties: map[string]string{}, files: map[string]string{},
		functions: map[string]*syntax.Stmt{}, substitutions: map[string]string{}, uses: map[string]int{}}
	w.script(clean(text))
	w.uncalledFunctions()
	return w.commands, w.err
}

// script walks every statement. Lines that are not shell, such as a command's output, are passed over.
func (w *walker) script(lines []string) {
	text, starts := strings.Join(lines, "\n")+"\n", make([]int, len(lines)+1)
	for i, line := range lines {
		starts[i+1] = starts[i] + len(line) + 1
	}
	for first := 0; first < len(lines) && w.err == nil; {
		w.source, w.firstLine = text[starts[first]:], first
		done, err := w.parse()
		if err == nil {
			return
		}
		faulty, reason := done+1, "it is not shell that tpuscope reads"
		if fault, ok := errors.AsType[syntax.ParseError](err); ok {
			faulty, reason = int(fault.Pos.Line()), fault.Text
		} else if fault, ok := errors.AsType[syntax.LangError](err); ok {
			faulty = int(fault.Pos.Line())
		} else if errors.Is(err, errNested) {
			w.fail(err.Error())
		}
		end := min(first+max(faulty, 1), len(lines))
		for end < len(lines) && strings.HasSuffix(lines[end-1], `\`) {
			end++
		}
		for _, line := range lines[min(first+done, end-1):end] {
			if w.err == nil && w.needs(line, text[starts[end]:]) {
				w.err = &Error{first + faulty, reason}
			}
		}
		first = end
	}
}

// needs reports whether passing over a faulty line could change what is imported from it, or from the text after it.
func (w *walker) needs(line, after string) bool {
	word, _, assigns := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
	if assigns && syntax.ValidName(word) && (!w.spend(len(after)) || strings.HasPrefix(word, "CLOUDSDK_") ||
		strings.Contains(after, "$"+word) || strings.Contains(after, "${"+word)) {
		return true
	}
	return commandPattern.Get().MatchString(line) || len(word) > 2 && strings.HasPrefix(word, "--") && word[2] >= 'a' && word[2] <= 'z'
}

// parse walks the statements of w.source, and says how many of its lines they took.
func (w *walker) parse() (lines int, err error) {
	var statements []*syntax.Stmt // a statement's here-document may be read after it, so the walk waits
	for statement, fault := range syntax.NewParser().StmtsSeq(&shallowReader{strings.NewReader(w.source), w}) {
		if err = fault; err != nil {
			break
		}
		statements = append(statements, statement)
	}
	for _, statement := range statements {
		w.statement(statement)
		lines = int(statement.End().Line())
	}
	return lines, err
}

// A shallowReader stops the parser, which has no limit of its own, before it overflows the stack.
type shallowReader struct {
	text *strings.Reader
	w    *walker
}

func (r *shallowReader) Read(into []byte) (int, error) {
	if tooDeep() {
		return 0, errNested
	}
	if !r.w.spend(len(into)) {
		return 0, r.w.err
	}
	return r.text.Read(into)
}

func tooDeep() bool { return runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 }

// with copies a map before it changes it, since earlier commands hold on to it.
func (w *walker) with(old map[string]string, key, value string) map[string]string {
	if !w.spend(len(old)*stepCost + len(value)) {
		return old
	}
	changed := maps.Clone(old)
	changed[key] = value
	return changed
}
