package gcloud

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/tpuscope/tpuscope/model/export"
	"github.com/tpuscope/tpuscope/model/gcloud/internal/shell"
	"github.com/tpuscope/tpuscope/model/gcloud/internal/table"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/words"
)

// A script is lines of labelled tokens.
type script struct {
	text     strings.Builder // without the end of the last line
	lines    [][]export.Token
	textOnly bool // keeps no tokens
}

func (s *script) started() bool { return s.text.Len() > 0 }

func (s *script) newLine() {
	if s.started() {
		s.text.WriteByte('\n')
	}
	if !s.textOnly {
		s.lines = append(s.lines, nil)
	}
}

// write adds to the last line. A quoted value may go on over several.
func (s *script) write(text string, kind export.Kind, path program.Path) {
	for i, piece := range strings.Split(text, "\n") {
		if i > 0 {
			s.newLine()
		}
		if s.text.WriteString(piece); piece != "" && !s.textOnly {
			last := &s.lines[len(s.lines)-1]
			*last = append(*last, export.Token{Text: piece, Kind: kind, Path: path})
		}
	}
}

// comment keeps out what could run: an interactive zsh does not take # for a comment.
func (s *script) comment(text string, path program.Path) {
	s.newLine()
	s.write("# "+strings.Map(func(char rune) rune {
		if unicode.IsLetter(char) || unicode.IsDigit(char) || strings.ContainsRune(" .,:/_-[]", char) {
			return char
		}
		return '_'
	}, strings.ReplaceAll(text, `"`, "")), export.Comment, path)
}

func (s *script) gap() {
	if s.started() {
		s.newLine()
	}
}

func (r *resolver) script(steps []step, hasOutputs, textOnly bool) *export.Result {
	result := &export.Result{}
	s := script{textOnly: textOnly}
	if names := r.askForVariables(&s, steps); len(names) > 0 {
		result.Notes = append(result.Notes, "set "+words.And(names)+" before you run the commands")
	}
	for _, step := range steps {
		key, path := step.resource.Key, step.resource.Path()
		result.Resources = append(result.Resources, key)
		say := func(text string) {
			s.comment(text, path)
			result.Notes = append(result.Notes, text)
		}
		if s.gap(); step.command == nil {
			say(key + " is left out, as " + step.why)
			continue
		}
		if len(step.leftOut) > 0 {
			say(key + " leaves out " + words.And(step.leftOut) + ", which no flag sets")
		}
		track, flags := trackOf(step.arguments)
		if track != table.Stable {
			result.Notes = append(result.Notes, key+" needs gcloud's "+track.String()+" component, for "+words.And(flags))
		}
		s.command(step, track)
	}
	if hasOutputs {
		result.Notes = append(result.Notes, "the program's outputs are left out")
	}
	if s.started() {
		s.text.WriteByte('\n')
	}
	result.Text, result.Lines = s.text.String(), s.lines
	return result
}

func trackOf(arguments []table.Argument) (track table.Track, flags []string) {
	for _, argument := range arguments {
		if track = max(track, argument.Track); argument.Track != table.Stable {
			flags = append(flags, cmp.Or(argument.Flag, strings.Join(argument.Either, " or ")))
		}
	}
	return track, flags
}

// askForVariables starts the script with a line that stops it, before anything is created, unless each is set.
func (r *resolver) askForVariables(s *script, steps []step) (names []string) {
	hints := map[string]string{}
	for _, step := range steps {
		for _, argument := range step.arguments {
			shell.Spell(argument.Value, strings.Clone, func(name string) string {
				if hints[name] == "" {
					names = append(names, name)
					hints[name] = cmp.Or(r.origins[name], "the "+strings.Join(wordsOf(name), " ")+", which the program does not give")
				}
				if argument.Either != nil && !strings.Contains(hints[name], ", as --") {
					hints[name] += ", as " + strings.Join(argument.Either, " or ")
				}
				return ""
			})
		}
	}
	project := shell.Name(table.OwnProject)
	names = slices.DeleteFunc(names, func(name string) bool { return name == project })
	if hints[project] != "" {
		s.newLine()
		s.write(project, export.Name, nil)
		s.write("=$(gcloud config get-value project)", export.Plain, nil)
	}
	for _, name := range names {
		s.comment("Set "+name+" to "+hints[name]+".", nil)
	}
	if hints[project] != "" || len(names) > 0 {
		s.newLine()
		s.write(":", export.Keyword, nil)
		for _, name := range append([]string{project}, names...) {
			if hints[name] != "" {
				s.write(" "+shell.Quote(shell.Unknown(name)), export.Name, nil)
			}
		}
	}
	return names
}

func (s *script) command(step step, track table.Track) {
	path := step.resource.Path()
	s.newLine()
	s.write("gcloud ", export.Keyword, path)
	s.write(strings.TrimSpace(track.String()+" "+strings.Join(step.command.Words, " ")), export.Type, path)
	for i, argument := range step.arguments {
		at := argument.Path
		if at == nil || !at.HasPrefix(path) {
			at = path
		}
		// The name stays on the command's line.
		if i == 0 && argument.Flag == "" && argument.Either == nil {
			s.write(" ", export.Plain, nil)
		} else {
			s.write(" \\\n  ", export.Plain, nil)
		}
		s.write(argument.Flag, export.Field, at)
		if argument.HasValue && argument.Flag != "" {
			s.write("=", export.Plain, at)
		}
		if argument.HasValue {
			s.write(shell.Quote(argument.Value), export.String, at)
		}
	}
}
