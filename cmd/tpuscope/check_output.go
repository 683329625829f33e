package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"charm.land/lipgloss/v2"

	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/check/rules"
	"github.com/tpuscope/tpuscope/model/words"
)

func printFindings(out io.Writer, results []checked, shows func(check.Finding) bool) error {
	buffer := bufio.NewWriter(out)
	for _, result := range results {
		var cursor lineCursor
		for _, finding := range result.findings {
			if !shows(finding) {
				continue
			}
			fmt.Fprintln(buffer, words.SafeLines(findingLine(result.path, finding)))
			if result.excerpt != nil {
				line := result.excerpt(finding)
				fmt.Fprint(buffer, sourceWithCaret(line, finding.Line, cursor.offsetOf(line, finding)))
			}
		}
	}
	return buffer.Flush()
}

func findingLine(path string, f check.Finding) string {
	return fmt.Sprintf("%s:%d:%d: %s: %s [%s]", cmp.Or(f.File, path), f.Line, f.Column, f.Severity, f.Message, f.Rule)
}

// A lineCursor finds columns in a line. Findings come in order, so many on one long line cost one pass over it.
type lineCursor struct {
	file                   string
	number, column, offset int
}

func (c *lineCursor) offsetOf(line string, f check.Finding) int {
	if c.file != f.File || c.number != f.Line || c.column > f.Column {
		*c = lineCursor{f.File, f.Line, 1, 0}
	}
	for ; c.column < f.Column && c.offset < len(line); c.column++ {
		_, size := utf8.DecodeRuneInString(line[c.offset:])
		c.offset += size
	}
	return c.offset
}

// sourceWithCaret shows a line, or the part of a long one around an offset, and points there.
func sourceWithCaret(line string, number, offset int) string {
	const before, after, enoughBytes = 60, 60, 62 * utf8.UTFMax
	if strings.TrimSpace(line) == "" {
		return ""
	}
	shown := func(text string) []rune {
		return []rune(words.Safe(strings.ReplaceAll(strings.TrimRight(text, "\r\n"), "\t", " ")))
	}
	characters := shown(line[max(0, offset-enoughBytes):offset])
	at := len(characters)
	characters = append(characters, shown(line[offset:min(offset+enoughBytes, len(line))])...)
	left, right := string(characters[max(at-before, 0):at]), string(characters[at:min(at+after, len(characters))])
	if at > before {
		left = "…" + left
	}
	if at+after < len(characters) {
		right += "…"
	}
	return fmt.Sprintf("%5d | %s%s\n      | %s^\n", number, left, right, strings.Repeat(" ", lipgloss.Width(left)))
}

type findingJSON struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Column   int    `json:"column"`
	Resource string `json:"resource"`
	Path     string `json:"path"`
	Rule     string `json:"rule"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
	Fix      string `json:"fix,omitempty"`
	fixJSON
	Source string `json:"source"`
}

func findingsJSON(results []checked, shows func(check.Finding) bool) []findingJSON {
	rows := []findingJSON{}
	for _, result := range results {
		for i, f := range result.findings {
			if !shows(f) {
				continue
			}
			rule, _ := rules.Find(f.Rule)
			row := findingJSON{cmp.Or(f.File, result.path), f.Line, f.Column, f.Resource, f.Path, f.Rule, f.Severity.String(), f.Message, "", fixJSON{}, rule.Source}
			if f.Fix != nil {
				row.Fix, row.fixJSON = f.Fix.Label, describeFix(result.verdicts[i])
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// printAnnotations writes the workflow commands that GitHub Actions shows beside a pull request's lines.
func printAnnotations(out io.Writer, run *checkRun, shows func(check.Finding) bool) error {
	message := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	levels := [...]string{check.Note: "notice", check.Warning: "warning", check.Error: "error"}
	buffer := bufio.NewWriter(out)
	for _, result := range run.results {
		for _, f := range result.findings {
			if shows(f) || f.Rule == check.NotChecked {
				path := words.Safe(filepath.ToSlash(filepath.Clean(cmp.Or(f.File, result.path))))
				fmt.Fprintf(buffer, "::%s file=%s,line=%d,col=%d,title=%s::%s\n", levels[f.Severity], property.Replace(path), f.Line, f.Column, f.Rule, message.Replace(f.Message))
			}
		}
	}
	for _, err := range run.skipped {
		fmt.Fprintf(buffer, "::notice title=skipped::%s\n", message.Replace(words.SafeLines(err.Error())))
	}
	for _, err := range run.failures {
		fmt.Fprintf(buffer, "::error title=not checked::%s\n", message.Replace(words.SafeLines(err.Error())))
	}
	return buffer.Flush()
}
