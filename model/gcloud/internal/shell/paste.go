package shell

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tpuscope/tpuscope/model/lazy"
)

// Noncharacters stand for the brackets and spaces of <YOUR ZONE>, which the parser would take for redirections.
const opening, closing, gap = "\ufdd0", "\ufdd1", "\ufdd2"

const commandStart = `gcloud +(-|\\|((alpha|beta) +)?(compute|container|dataproc|run|config)\b)`

var (
	commandPattern     = lazy.Pattern(commandStart)
	statementPattern   = lazy.Pattern(`^((sudo +)?` + commandStart + `|(export +)?[A-Z][A-Z0-9_]*=|export +\w+=|(for|while|if) .*; *(do|then)$|(do|done|then|else|fi)$)`)
	blankPattern       = lazy.Pattern(`^\s*(?:export +(\w+)=\s*|(?:export +)?(\w+)=\s+#.*)$`)
	templatePattern    = lazy.Pattern(`^\$?\{\{ *(?:\w+\.)*(\w+) *\}\}`)
	windowsPattern     = lazy.Pattern(`^\s*(?:set +|\$env:)([A-Z]\w*) *= *`)
	promptPattern      = lazy.Pattern(`^\s*(\([^)]*\) )?(([\w.-]+@[\w.-]+[^$#%=]*[$#%]|\[[^\]]*\][$#]|PS [^>]*>|[\w./~:-]*\$|[%>❯])(\s+|$))`)
	placeholderPattern = lazy.Pattern(`^<[A-Za-z]([\w .,:/@|-]{0,198}[\w.])?>`)
	heredocPattern     = lazy.Pattern(`^<<-?\s*['"\\]?([\w.-]+)['"]?`)
	prosePattern       = lazy.Pattern("^\\s*(```|~~~|[A-Z][\\w'’]*[:,.]?(\\s|$)|\\d+\\.\\s|[*-]\\s|([^='\"]|\"[^\"]*\")*[a-z]'(s|t|re|ll|ve|d|m)\\b[^']*$)")
	lineEndPattern     = lazy.Pattern("^(\\\\([ \t]+#.*)?|[`^])[ \t]*$")
	colourPattern      = lazy.Pattern("\x1b\\[[0-9;?]*[A-Za-z]")
)

// A cleaner turns text as people copy it into shell, line for line. It leaves quoted text and here-documents alone.
type cleaner struct {
	quote     byte   // the open quote; $ for $'...'
	curly     bool   // whether a typographic quote opened it
	heredoc   string // the word that ends the open here-document
	continued bool
	prompted  bool // the command had a prompt, so its further lines may have one too
	fenced    bool // a fence of Markdown was seen
	page      *page
}

func clean(text string) []string {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	var c cleaner
	if cleaned := c.lines(lines); !c.fenced {
		return cleaned
	}
	return (&cleaner{page: &page{}}).lines(lines)
}

func (c *cleaner) lines(lines []string) []string {
	margin, cleaned := sharedMargin(lines), make([]string, len(lines))
	for i, line := range lines {
		next := ""
		if i+1 < len(lines) {
			next = strings.TrimSpace(lines[i+1])
		}
		cleaned[i] = c.line(strings.TrimPrefix(line, margin), next)
	}
	return cleaned
}

func sharedMargin(lines []string) string {
	margin, first := "", true
	for _, line := range lines {
		rest := strings.TrimLeft(line, " \t")
		if rest != "" && first {
			margin, first = line[:len(line)-len(rest)], false
		}
		for rest != "" && !strings.HasPrefix(line, margin) {
			margin = margin[:len(margin)-1]
		}
	}
	return margin
}

func (c *cleaner) line(line, next string) string {
	inside := c.heredoc != "" && !c.continued || c.quote != 0
	if c.prompted && (inside || c.continued) {
		line = strings.TrimPrefix(line, "> ")
	}
	if c.heredoc != "" && !c.continued && c.quote == 0 {
		if strings.TrimSpace(line) == c.heredoc {
			line, c.heredoc = c.heredoc, ""
		}
		return line
	}
	if fence, language := fenceOf(line); fence != "" && (!inside || c.page != nil && c.page.fence != "") {
		if c.fenced = true; c.page != nil { // what a block leaves open ends with it
			c.page.cross(fence, language)
			*c = cleaner{page: c.page}
			return ""
		}
	}
	if !inside {
		line = colourPattern.Get().ReplaceAllString(line, "")
	}
	if !inside && !c.continued {
		prompt := promptPattern.Get().FindString(line)
		line, c.prompted = line[len(prompt):], prompt != ""
		if bare := strings.TrimSpace(line); strings.HasPrefix(bare, "!gcloud ") { // a notebook's cell
			line = bare[1:]
		} else if code := strings.Trim(bare, "`"); strings.HasPrefix(code, "gcloud ") && bare[0] == '`' && bare[len(bare)-1] == '`' && !strings.Contains(code, "`") {
			line = code
		} else if prosePattern.Get().MatchString(line) && !commandPattern.Get().MatchString(line) {
			return ""
		}
		line = windowsPattern.Get().ReplaceAllString(line, "$1=")
		if c.page != nil && !c.page.keeps(line) {
			return ""
		}
		if blank := blankPattern.Get().FindStringSubmatch(line); blank != nil { // the guide leaves it to be filled in
			return "unset " + blank[1] + blank[2]
		}
	}
	c.continued = false
	return c.scan(line, next)
}

func (c *cleaner) scan(line, next string) string {
	var out strings.Builder
	for at := 0; at < len(line); {
		rest := line[at:]
		char, size := utf8.DecodeRuneInString(rest)
		text := rest[:size]
		wordStart := out.Len() == 0 || strings.ContainsAny(out.String()[out.Len()-1:], " \t")
		switch {
		case c.quote == 0 && strings.ContainsRune("\\`^", char) && lineEndPattern.Get().MatchString(rest) &&
			(char == '\\' || wordStart && strings.HasPrefix(next, "--")):
			// A stray backslash before the next command does not make that an argument.
			if c.continued = !strings.HasPrefix(strings.TrimPrefix(next, "$ "), "gcloud ") || !strings.Contains(line, "--") || endsInOperator(out.String()); c.continued {
				out.WriteByte('\\')
			}
			return out.String()
		case c.quote == 0 && wordStart && char == '\\' && isFlattened(rest):
			text = ""
		case c.quote == 0 && (char == '$' || char == '{') && templatePattern.Get().MatchString(rest):
			found := templatePattern.Get().FindStringSubmatch(rest)
			text, size = opening+found[1]+closing, len(found[0])
		case c.quote == '"' && char == '$' && templatePattern.Get().MatchString(rest):
			found := templatePattern.Get().FindStringSubmatch(rest)
			text, size = `"`+opening+found[1]+closing+`"`, len(found[0])
		case (c.quote == 0 || c.quote == '"') && strings.HasPrefix(rest, "$env:"):
			text, size = "$", len("$env:")
		case c.quote == 0 && char == '%' && percentVariable(rest) != "":
			text, size = "${"+percentVariable(rest)+"}", len(percentVariable(rest))+2
		case char == '\\' && c.quote != '\'':
			_, following := utf8.DecodeRuneInString(rest[1:])
			size += following
			text = rest[:size]
		case char == '<':
			text, size = c.angle(rest)
		case c.quote != 0:
			if c.curly && strings.ContainsRune("“”‘’", char) {
				text = string(rune(c.quote))
			}
			if text[0] == c.quote && c.quote != '$' || char == '\'' && c.quote == '$' {
				c.quote, c.curly = 0, false
			}
		case char == '#' && wordStart:
			return out.String()
		case strings.HasPrefix(rest, "$'"):
			c.quote, text, size = '$', "$'", 2
		case char == '\'' || char == '"':
			c.quote = byte(char)
		case char == '“' || char == '”':
			c.quote, c.curly, text = '"', true, `"`
		case char == '‘':
			c.quote, c.curly, text = '\'', true, "'"
		case (char == '–' || char == '—') && wordStart:
			if text = "--"; strings.HasPrefix(rest[size:], "-") {
				size++
			}
		case char > unicode.MaxASCII && unicode.IsSpace(char):
			text = " "
		case char == '\u200b' || char == '\ufeff':
			text = ""
		}
		out.WriteString(text)
		at += size
	}
	return out.String()
}

// isFlattened spots the backslash of a continuation whose line break was lost in copying.
func isFlattened(rest string) bool {
	after := strings.TrimLeft(rest[1:], " \t")
	return len(after) < len(rest)-1 && after != ""
}

// percentVariable is the name in cmd.exe's %ZONE%, or "". Three capitals tell it from a date's %Y%m or a URL's %2F.
func percentVariable(rest string) string {
	name := rest[1 : len(rest)-len(strings.TrimLeft(rest[1:], "ABCDEFGHIJKLMNOPQRSTUVWXYZ_"))]
	if len(name) < 3 || !strings.HasPrefix(rest[1+len(name):], "%") {
		return ""
	}
	return name
}

func endsInOperator(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasSuffix(line, "&") || strings.HasSuffix(line, "|")
}

// angle reads what starts with <: a here-document, a placeholder or just that character.
func (c *cleaner) angle(rest string) (text string, size int) {
	if strings.HasPrefix(rest, "<<<") {
		return "<<<", 3
	}
	if found := heredocPattern.Get().FindStringSubmatch(rest); found != nil && c.quote == 0 && !unicode.IsDigit(rune(found[1][0])) {
		c.heredoc = found[1]
		return found[0], len(found[0])
	}
	if found := placeholderPattern.Get().FindString(rest); found != "" && c.quote == 0 {
		return opening + strings.NewReplacer(" ", gap, "|", gap).Replace(found[1:len(found)-1]) + closing, len(found)
	}
	return "<", 1
}
