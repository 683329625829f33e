package export

import (
	"strings"

	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/words"
)

// A comment is a line of the source's own, without its #, and the place that it is about.
type comment struct {
	text string
	path program.Path
}

// sourceComments reads the text between scalars, where a # can only start a comment. One that
// ends a line is about that line, and one on a line of its own is about what follows.
func sourceComments(doc *program.Document) []comment {
	text := doc.Text()
	if !strings.Contains(text, "#") {
		return nil
	}
	var comments []comment
	var previous program.Scalar
	gather := func(gap string, next program.Path, nextColumn int) {
		onPreviousLine := previous.Node != nil && !strings.HasSuffix(text[:previous.End], "\n")
		for line := range strings.Lines(gap) {
			if before, said, found := strings.Cut(line, "#"); found {
				about := next
				if onPreviousLine {
					about = previous.Path
				} else if len(previous.Path) > 2 && len(next) <= 2 && len(before) >= nextColumn {
					about = previous.Path[:2] // it is indented under the entry that it ends
				}
				comments = append(comments, comment{strings.TrimRight(said, " \t\r\n"), about})
			}
			onPreviousLine = false
		}
	}
	doc.Scalars(func(next program.Scalar) {
		if next.Start > previous.End {
			gather(text[previous.End:next.Start], next.Path, int(next.Node.Column))
		}
		previous = next
	})
	rest, _, _ := strings.Cut(text[previous.End:], "\n---")
	gather(rest, nil, 1)
	return comments
}

// commentText keeps a user's words from ending the comment, or from being read as a directive.
func commentText(text string, language Language) string {
	text = words.Safe(strings.ReplaceAll(text, "\t", " "))
	if language == Kotlin {
		return "//" + text
	}
	if first, _, found := strings.Cut(strings.TrimSpace(text), ":"); found && isAmong(" type mypy pyright ", first) {
		return "##" + text
	}
	return "#" + text
}

// A place is a step on the way to a comment's path, with the first line of code that stands for it.
type place struct {
	line  int // from 1
	below map[program.Step]*place
}

func placesOf(comments []comment) *place {
	if len(comments) == 0 {
		return nil
	}
	root := &place{}
	for _, c := range comments {
		root.add(c.path)
	}
	return root
}

func (p *place) add(path program.Path) {
	for _, step := range path {
		if p.below == nil {
			p.below = map[program.Step]*place{}
		}
		if p.below[step] == nil {
			p.below[step] = &place{}
		}
		p = p.below[step]
	}
}

func (p *place) reach(path program.Path, line int) {
	for _, step := range path {
		if p = p.below[step]; p == nil {
			return
		}
		if p.line == 0 {
			p.line = line
		}
	}
}

// lineFor gives the line of the nearest thing around path that has code, or 0 if its whole entry has none.
func (p *place) lineFor(path program.Path) (line int) {
	for depth, step := range path {
		if p = p.below[step]; depth > 0 && p.line > 0 {
			line = p.line
		}
	}
	return line
}

// withComments puts each comment above the code that it is about. Both languages take a comment
// between any two lines, since no string that the printers write spans lines.
func (p *page) withComments(comments []comment, language Language) *page {
	if len(comments) == 0 {
		return p
	}
	above := map[int][]comment{}
	for _, c := range comments {
		line := p.places.lineFor(c.path)
		above[line] = append(above[line], c)
	}
	commented, i := &page{textOnly: p.textOnly}, 0
	commented.text.Grow(p.text.Len())
	for line := range strings.Lines(p.text.String()) {
		for _, c := range above[i+1] {
			commented.add(line[:len(line)-len(strings.TrimLeft(line, " "))], Plain, c.path)
			commented.add(commentText(c.text, language), Comment, c.path)
			commented.endLine("\n")
		}
		if commented.text.WriteString(line); !p.textOnly {
			commented.lines = append(commented.lines, p.lines[i])
		}
		i++
	}
	return commented
}
