// Package export writes a Pulumi YAML program as Python, Kotlin or YAML.
//
// For Python and Kotlin, lowering turns the document into a plan: typed values
// and statements in dependency order. A printer turns the plan into code, and
// layout turns that into lines of labelled tokens. YAML keeps the user's own text.
package export

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
)

// Options say what to export, and for what.
type Options struct {
	Language Language
	// Style is empty for the language's default. Kotlin then switches to Builder when it must.
	Style Style
	// SDK is the pulumi-gcp release. When none is asked for, a version that the program pins counts.
	SDK schema.Target
	// Only chooses resources by key. They bring along what they refer to, but no outputs.
	Only []string
	// Snippet asks for text to paste into an existing program.
	Snippet bool
	// Partial leaves out what needs a provider that has no schema here, and names it. Otherwise that is refused.
	Partial bool
	// TextOnly says that Result.Lines will not be read. They take eight times the memory of the text.
	TextOnly bool
}

// A Result is an exported program.
type Result struct {
	Text string
	// Lines is Text again, as labelled tokens without the line ends.
	Lines [][]Token
	// Style and SDK are the ones that were used.
	Style Style
	SDK   schema.Target
	// Notes are what the user should know, such as why the style is not the default.
	Notes []string
	// Resources are the keys of those exported.
	Resources []string

	// Files is the project, and Reads the paths of the user's files that it needs. Only Project sets them.
	Files []File
	Reads []string

	needsGson, needsRandom bool
}

// A Token is a stretch of one line.
type Token struct {
	Text string
	Kind Kind
	// Path leads from the document's root to what the token stands for. It is nil for imports and the like.
	Path program.Path
}

// Kind says how to colour a token.
type Kind uint8

// The kinds of token.
const (
	Plain Kind = iota
	Keyword
	Type
	Name // of a resource, variable or setting
	Field
	String
	Number
	Comment
)

// An Error names the part of a program that cannot be translated.
type Error struct {
	Line, Column int
	Path         program.Path
	Message      string
	// Rest has the keys of the resources that Options.Partial would export, if it would help.
	Rest []string
}

func (e *Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message) }

// Program exports a document. A refusal is an *Error; any other error is in the options.
func Program(doc *program.Document, options Options) (*Result, error) {
	result, _, err := translate(doc, options)
	return result, err
}

func translate(doc *program.Document, options Options) (*Result, *selection, error) {
	if err := options.Validate(); err != nil {
		return nil, nil, err
	}
	if !options.Language.IsPulumi() {
		return nil, nil, fmt.Errorf("%s is not a Pulumi language, and has no project", options.Language.Title())
	}
	chosen, err := choose(doc, options)
	if err != nil {
		return nil, nil, err
	}
	asked := options.SDK
	if !asked.Asked() {
		options.SDK = chosen.pinnedSDK()
	}
	var result *Result
	if options.Language == YAML {
		result, err = printYAML(chosen, options, asked)
	} else {
		result, err = printCode(chosen, options)
	}
	if err != nil {
		return nil, nil, err
	}
	for _, resource := range chosen.resources {
		result.Resources = append(result.Resources, resource.Key)
	}
	return result, chosen, nil
}

// printCode writes Python or Kotlin. Only after a refusal does it look for what other providers stop.
func printCode(chosen *selection, options Options) (*Result, error) {
	printer := printPython
	if options.Language == Kotlin {
		printer = printKotlinInFittingStyle
	}
	result, err := printer(chosen, options)
	if err == nil {
		return result, nil
	}
	stopped := chosen.findStopped()
	switch {
	case len(stopped.causes) == 0:
		return nil, err
	case !options.Partial || len(stopped.rest) == 0:
		return nil, stopped.refusal(chosen.doc, options.Language)
	}
	chosen.leaveOut(stopped)
	return printer(chosen, options)
}

func printKotlinInFittingStyle(chosen *selection, options Options) (*Result, error) {
	if options.Style != "" {
		return printKotlin(chosen, options)
	}
	reason := "the Kotlin DSL exists only for SDK 8"
	if fitsDSL(options.SDK) {
		options.Style = DSL
		result, err := printKotlin(chosen, options)
		var refusal *Error
		if !errors.As(err, &refusal) {
			return result, err
		}
		reason, _, _ = strings.Cut(refusal.Message, useBuilder)
	}
	options.Style = Builder
	result, err := printKotlin(chosen, options)
	if err == nil {
		result.Notes = append([]string{"Kotlin is in the builder style, on the Java SDK: " + reason}, result.Notes...)
	}
	return result, err
}

// useBuilder ends a refusal that only the DSL makes.
const useBuilder = "; use the builder style"
