// Package model is what the commands and the app both do: open a program, check
// it, and export it. Nothing under it touches files, the clock or the
// environment; callers pass those in.
package model

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/match"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/snapshot"
	"github.com/tpuscope/tpuscope/model/team"
)

// A Reader reads the user's files.
type Reader interface {
	ReadFile(path string) ([]byte, error)
	ReadFolder(path string) ([]fs.DirEntry, error)
	IsFolder(path string) bool
	SameFile(a, b string) bool
	// Mode follows links.
	Mode(path string) (fs.FileMode, error)
	// RealPath is absolute, with every link followed as far as the path exists.
	RealPath(path string) (string, error)
}

// Errors of a save that would lose what another program wrote.
var (
	ErrExists  = errors.New("already exists")
	ErrChanged = errors.New("was changed by another program since it was read")
)

// A File is a program with where it came from, and the files around it that give it meaning.
type File struct {
	Path string
	Data []byte // as read, so that a save can tell whether another program changed the file since
	Doc  *program.Document
	// Notices say what Pulumi would do with the folder that the user may not expect.
	Notices []string

	// Snapshot is set when the file is a preview or a stack export. Doc is then made from it, and only for reading.
	Snapshot *snapshot.Snapshot
	// Team is the team file in force, or nil.
	Team *team.File
	// Stack is the chosen one of Stacks, or "".
	Stack  string
	Stacks []StackFile

	project *File // the Pulumi.yaml of a program that is in another file
}

// An UncheckableError says that an input holds nothing that can be checked, priced or exported.
type UncheckableError struct {
	Path string
	Why  string // follows the path in a sentence
}

func (e *UncheckableError) Error() string { return e.Path + " " + e.Why }

// Parse makes a File of a program, a preview or a stack export that has been read already. It takes an empty file.
func Parse(path string, data []byte) (*File, error) {
	if len(data) > program.MaxSize && bytes.Contains(data[:1<<16], []byte(`"urn:pulumi:`)) {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB; most of a stack's JSON is outputs, which jq 'del(.. | .outputs?)' removes", path, program.MaxSize>>20)
	}
	switch read, err := snapshot.Read(data); {
	case err == nil:
		return &File{Path: path, Data: data, Doc: read.Program, Snapshot: read}, nil
	case !errors.Is(err, snapshot.ErrOtherText):
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	file, err := parseYAML(path, data)
	if err == nil && (file.IsEmpty() || isProgram(file.Doc) || isProjectName(path)) {
		return file, nil
	}
	if len(data) > program.MaxSize {
		return nil, err
	}
	// A program's script may well print "error:", but not from the first column.
	if cause := snapshot.ErrorLine(unindentedLines(data)); cause != "" {
		return nil, fmt.Errorf("%s: %w", path, &snapshot.FailedError{Cause: cause})
	}
	switch text := string(data[:min(len(data), 4096)]); {
	case strings.Contains(text, "Previewing update") || strings.Contains(text, "Previewing refresh"):
		return nil, &UncheckableError{path, "is a preview for people to read; add --json to pulumi preview"}
	case strings.HasPrefix(text, `{"sequence"`):
		return nil, &UncheckableError{path, "is a stream of Pulumi's events; give the output of pulumi preview --json or pulumi stack export"}
	case err != nil:
		return nil, err
	case stackNameOf(path) != "":
		return nil, &UncheckableError{path, "is a stack's config, not a program; name the project's folder, with --stack " + stackNameOf(path)}
	}
	return nil, &UncheckableError{path, "is not a Pulumi YAML program, a preview or a stack export: it has no resources and no runtime"}
}

// parseYAML's error starts with file:line:column.
func parseYAML(path string, data []byte) (*File, error) {
	doc, err := program.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
	}
	return &File{Path: path, Data: data, Doc: doc}, nil
}

func unindentedLines(data []byte) string {
	var kept strings.Builder
	for line := range strings.Lines(string(data)) {
		if line[0] != ' ' && line[0] != '\t' {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

var programSections = []string{"resources", "variables", "outputs", "components"}

// isProgram allows for a misspelt section, which a rule then names.
func isProgram(doc *program.Document) bool {
	return slices.ContainsFunc(doc.Root().Keys(), func(key string) bool {
		return strings.EqualFold(key, "runtime") || slices.Contains(programSections, strings.ToLower(key)) ||
			match.Nearest(key, programSections[:1], 1) != nil && doc.Root().Get(key).Is(program.Map)
	})
}

// IsEmpty reports that the file holds only space and comments.
func (f *File) IsEmpty() bool { return f.Snapshot == nil && f.Doc.Root().Len() == 0 }

// otherLanguage refuses a project file whose program is not YAML that can be read here.
// With resources in it, the runtime is more likely the mistake, and a rule says so.
func otherLanguage(project *File) error {
	const instead = "; run: pulumi preview --json --show-sames | tpuscope check -"
	_, runtime := project.Doc.Section("runtime")
	language := runtime
	if runtime.Is(program.Map) {
		language = runtime.Get("name")
	}
	switch {
	case project.Snapshot != nil || len(project.Doc.Resources()) > 0 || !language.Is(program.String):
	case !slices.Contains([]string{"yaml", "yml"}, strings.ToLower(strings.TrimSpace(language.Text))):
		return &UncheckableError{project.Path, fmt.Sprintf("is a %s project, which tpuscope reads only through Pulumi%s", language.Text, instead)}
	case runtime.Get("options").Get("compiler") != nil:
		return &UncheckableError{project.Path, "gets its program from a compiler, which tpuscope does not run" + instead}
	}
	return nil
}
