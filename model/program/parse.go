package program

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MaxSize bounds a program in bytes, and also what its variables expand to.
	MaxSize  = 16 << 20
	maxDepth = 100
	// maxValues bounds memory where MaxSize does not: [1,1,1] takes 50 times its size as a tree.
	maxValues = 2_500_000
	// maxEntryValues does the same for one resource or variable, all of which a check holds at once.
	maxEntryValues = 250_000
	// Maps with more entries than this get an index.
	longMap = 16

	byteOrderMark = "\uFEFF"
)

// A SyntaxError says why a file cannot be read as a program, and where.
type SyntaxError struct {
	Line, Column int
	Message      string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message) }

// ProblemKind names YAML that is well formed, but that Pulumi refuses or ignores.
type ProblemKind uint8

const (
	DuplicateKey ProblemKind = iota
	NonStringKey
	AliasUsed
	SecondDocument
)

// A Problem is one such place.
type Problem struct {
	Kind         ProblemKind
	Path         Path
	Line, Column int
}

// Parse reads a Pulumi YAML file. Its error is a *SyntaxError.
func Parse(data []byte) (*Document, error) {
	if len(data) > MaxSize {
		return nil, &SyntaxError{1, 1, fmt.Sprintf("the file is larger than the limit of %d MiB", MaxSize>>20)}
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil {
		return nil, &SyntaxError{1, 1, err.Error()}
	}
	if err := requireText(text); err != nil {
		return nil, err
	}
	doc, err := parseText(text)
	if err != nil {
		return nil, err
	}
	doc.hasBOM = bytes.HasPrefix(data, []byte(byteOrderMark))
	return doc, nil
}

// requireText words the refusal that the YAML parser would give in octets.
func requireText(text string) error {
	if strings.ContainsRune(text, 0) {
		return &SyntaxError{1, 1, "this is a binary file, or UTF-16 with no byte order mark; Pulumi needs YAML saved as UTF-8"}
	}
	if utf8.ValidString(text) {
		return nil
	}
	before := text[:strings.IndexRune(text, utf8.RuneError)]
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	return &SyntaxError{strings.Count(before, "\n") + 1, column, "this is not UTF-8 text, which Pulumi needs; save the file as UTF-8"}
}

func parseText(text string) (*Document, error) {
	root, problems, err := parseTree(text)
	if err != nil {
		return nil, err
	}
	if root.Kind != Map && root.Kind != Null {
		return nil, root.refusal(fmt.Sprintf("a Pulumi program is a map with keys such as name and resources, and this file holds %s", root.Kind))
	}
	doc := newDocument(text, root, problems)
	if err := doc.boundExpansion(); err != nil {
		return nil, err
	}
	return doc, nil
}

func syntaxError(err error, text string) *SyntaxError {
	var load *yaml.LoadError
	if !errors.As(err, &load) {
		return &SyntaxError{1, 1, err.Error()}
	}
	found := &SyntaxError{max(1, load.Mark.Line), max(1, load.Mark.Column), load.Message}
	if load.Mark.Line == 0 {
		found.Line += strings.Count(text[:min(len(text), load.Mark.Index)], "\n")
	}
	line := newSource(text).line(found.Line)
	indentation := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	switch {
	case strings.Contains(load.Message, "max depth"):
		found.Message = tooDeep
	case strings.Contains(indentation, "\t"):
		found.Message = "this line is indented with a tab, and YAML allows only spaces"
	case strings.HasPrefix(line, "```"):
		found.Message = "this line is a Markdown code fence; remove it and the one that closes it"
	case strings.Contains(text, ":\u00a0"):
		before, _, _ := strings.Cut(text, ":\u00a0")
		found.Line, found.Column = strings.Count(before, "\n")+1, utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])+2
		found.Message = "a no-break space follows this colon, as in text copied from a web page; type an ordinary space"
	case strings.Contains(line, "[${"):
		found.Message = `a reference inside [ ] must be quoted, as in ["${name}"]`
	case load.ContextMsg != "" && load.ContextMark.Line > 0:
		found.Message += fmt.Sprintf(" (%s that starts on line %d)", load.ContextMsg, load.ContextMark.Line)
	}
	return found
}
