package snapshot

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tpuscope/tpuscope/model/lazy"
	"github.com/tpuscope/tpuscope/model/program"
)

// ErrOtherText says that the text is neither a preview nor a stack export. It may be a program.
var ErrOtherText = errors.New("neither a preview nor a stack export")

// A FailedError says that Pulumi reported an error, so that what it printed is not the whole stack.
type FailedError struct{ Cause string }

func (e *FailedError) Error() string { return "Pulumi failed, so nothing was checked: " + e.Cause }

// A DamagedError says that a preview or an export cannot be read.
type DamagedError struct {
	Line, Column int
	Cause        error
}

func (e *DamagedError) Error() string {
	return fmt.Sprintf("Pulumi's JSON cannot be read at line %d, column %d: %v", e.Line, e.Column, e.Cause)
}

func (e *DamagedError) Unwrap() error { return e.Cause }

var errCutOff = errors.New("it is cut off")

// newestExport is the last version of the deployment format that Pulumi 3.246 writes.
const newestExport = 4

// Read reads the output of `pulumi preview --json` or `pulumi stack export`, with any lines
// that the CLI printed around it. Its error is ErrOtherText, a *FailedError or a *DamagedError.
func Read(data []byte) (*Snapshot, error) {
	if len(data) > program.MaxSize {
		return nil, ErrOtherText // the program's parser words this refusal, and the next
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil {
		return nil, ErrOtherText
	}
	reader, root, err := findJSON(text)
	if err != nil {
		return nil, err
	}
	if cause := cmp.Or(failureAmong(root.Get("diagnostics")), ErrorLine(text[:reader.start]), ErrorLine(text[reader.end():])); cause != "" {
		return nil, &FailedError{cause}
	}
	if second, _, err := findJSON(text[reader.end():]); err == nil {
		return nil, &DamagedError{reader.line + strings.Count(second.text[:second.start], "\n"), 1, errors.New("a second one starts here; give each its own file")}
	}
	s := &Snapshot{text: text, holdsPlaintext: reader.sawPlaintext, root: root, byURN: map[string]*Resource{}}
	if deployment := deploymentOf(root); deployment == nil {
		s.readSteps()
	} else if version, _ := root.Get("version").Float(); version > newestExport {
		return nil, &DamagedError{int(root.Line), int(root.Column), fmt.Errorf("version %v of the export format needs a newer tpuscope", version)}
	} else {
		s.readState(deployment)
	}
	if s.Program, err = program.Parse([]byte(program.Format(s.write()))); err != nil {
		return nil, &DamagedError{int(root.Line), int(root.Column), err}
	}
	s.Program = s.Program.WithStack(program.New("stack")) // so that its config is no default that a stack may override
	return s, nil
}

var topKeys = []string{"steps", "changeSummary", "diagnostics", "deployment", "checkpoint"}

// findJSON looks only at objects that start a line or the text, as none inside a YAML program does.
func findJSON(text string) (*treeReader, *program.Node, error) {
	const mostTries = 20 // keeps the time linear
	start := len(text) - len(strings.TrimLeft(text, " \t\r\n"))
	for range mostTries {
		if !strings.HasPrefix(text[start:], "{") {
			next := strings.Index(text[start:], "\n{")
			if next < 0 {
				break
			}
			start += next + 1
		}
		if !slices.ContainsFunc(topKeys, func(key string) bool { return strings.Contains(text[start:], `"`+key+`"`) }) {
			break
		}
		reader := newTreeReader(text, start)
		root, err := reader.read(0)
		switch {
		case err == nil && isSnapshot(root):
			return reader, root, nil
		case err != nil && strings.Contains(text[start:reader.end()], `"urn:pulumi:`) && root.Get("resources") == nil && root.Get("runtime") == nil:
			if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
				err = errCutOff
			}
			return nil, nil, &DamagedError{reader.line, reader.column, err}
		}
		start = max(start+1, reader.end())
	}
	return nil, nil, ErrOtherText
}

func isSnapshot(root *program.Node) bool {
	steps := root.Get("steps")
	return root.Get("resources") == nil && (deploymentOf(root) != nil || root.Get("changeSummary") != nil || root.Get("diagnostics").Is(program.List) ||
		steps.Is(program.List) && (steps.Len() == 0 || steps.Items()[0].Get("urn") != nil))
}

// deploymentOf also finds the one in a file backend's own checkpoint.
func deploymentOf(root *program.Node) *program.Node {
	if root.Get("version") == nil {
		return nil
	}
	return cmp.Or(root.Get("deployment"), root.Get("checkpoint").Get("latest"), root.Get("checkpoint"))
}

var colours = lazy.Pattern("\x1b\\[[0-9;]*m")

// ErrorLine is the first line in which the Pulumi CLI or a language host reports an error, or "".
func ErrorLine(output string) string {
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(colours.Get().ReplaceAllString(line, ""))
		for _, mark := range []string{"error:", "Error:", "panic:"} {
			if cause, found := strings.CutPrefix(line, mark); found {
				return abridged(cmp.Or(strings.TrimSpace(cause), line))
			}
		}
	}
	return ""
}

// failureAmong does not go by severity alone: the YAML host reports its errors only as standard error's lines.
func failureAmong(diagnostics *program.Node) string {
	for _, diagnostic := range diagnostics.Items() {
		message := strings.TrimSpace(program.TextOf(diagnostic.Get("message")))
		switch severity := program.TextOf(diagnostic.Get("severity")); {
		case severity == "error":
			first, _, several := strings.Cut(message, "\n")
			cause := cmp.Or(ErrorLine(first), abridged(first), "it gives no cause")
			if several && strings.Contains(message, "Traceback") { // Python names the exception last
				cause += " " + abridged(strings.TrimSpace(message[strings.LastIndexByte(message, '\n'):]))
			}
			return cause
		case severity == "info#err" && ErrorLine(message) != "":
			return ErrorLine(message)
		}
	}
	return ""
}

func abridged(text string) string {
	const most = 300
	if len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + "…"
	}
	return text
}

// readSteps keeps each resource's last state. A refresh comes first and holds the old inputs,
// which stand only for a resource that no later step changes.
func (s *Snapshot) readSteps() {
	s.IsPreview, s.config = true, s.root.Get("config")
	unchanged := map[string]bool{}
	for _, step := range s.root.Get("steps").Items() {
		urn, op := program.TextOf(step.Get("urn")), program.TextOf(step.Get("op"))
		switch op {
		case "delete-replaced", "discard-replaced", "remove-pending-replace":
			continue // about the resource's former self
		case "delete", "discard":
			s.forget(urn)
		default:
			if former := program.TextOf(step.Get("oldState").Get("urn")); former != urn {
				s.forget(former)
				delete(unchanged, former)
			}
			s.keep(urn, step.Get("newState"))
		}
		if delete(unchanged, urn); op == "same" || op == "refresh" {
			unchanged[urn] = true
		}
	}
	same, _ := s.root.Get("changeSummary").Get("same").Float()
	s.Hidden = max(0, int(same)-len(unchanged))
}

func (s *Snapshot) readState(deployment *program.Node) {
	s.Pending = deployment.Get("pending_operations").Len()
	for _, state := range deployment.Get("resources").Items() {
		if !state.Get("delete").True() { // else it was replaced, and waits to be deleted
			s.keep(program.TextOf(state.Get("urn")), state)
		}
	}
}

// keep passes over components and resources that are only read: they have no inputs to check.
func (s *Snapshot) keep(urn string, state *program.Node) {
	if !state.Get("custom").True() || state.Get("external").True() {
		s.forget(urn)
		return
	}
	if s.byURN[urn] == nil {
		parts := strings.SplitN(urn, "::", 4)
		s.byURN[urn] = &Resource{URN: urn, Name: parts[len(parts)-1]}
		s.resources = append(s.resources, s.byURN[urn])
	}
	r := s.byURN[urn]
	r.state, r.Type, r.ID, r.Outputs = state, program.TextOf(state.Get("type")), program.TextOf(state.Get("id")), state.Get("outputs")
	r.Defaults = defaultsOf(state.Get("inputs"))
}

func (s *Snapshot) forget(urn string) { delete(s.byURN, urn) }
