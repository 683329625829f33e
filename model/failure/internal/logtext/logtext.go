// Package logtext undoes what terminals, loggers and encoders do to a message, so that its phrases can be found.
package logtext

import (
	"html"
	"sort"
	"strconv"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"github.com/tpuscope/tpuscope/model/lazy"
)

// A Log is a text without colours, escapes, frames and the prefixes of its lines.
type Log struct {
	Text string
	// Letters are the letters and digits of Text, in lower case. No wrapping or quoting changes them.
	Letters string
	lines   []line
}

// A line that has letters: where it starts in Text and in Letters, and its number in the raw log.
type line struct{ text, letters, number int32 }

// Read cleans a log, in time linear in its size.
func Read(raw string) *Log {
	if !strings.Contains(raw, "\n") { // elsewhere a lone CR only redraws its line
		raw = strings.ReplaceAll(raw, "\r", "\n")
	}
	var (
		log          Log
		text         strings.Builder
		letters      []byte
		number       int
		previous     string
		whole, split = joinSplitEscapes(raw)
	)
	text.Grow(len(raw))
	for rawLine := range strings.Lines(whole) {
		number++
		for piece := range strings.FieldsFuncSeq(decode(rawLine)+" ", func(r rune) bool { return r == '\n' || r == '\r' }) {
			if piece == " " && strings.TrimSpace(rawLine) != "" {
				continue
			}
			piece = trimFrame(piece)
			shown := trimFrame(piece[max(sharedPrefix(previous, piece), stampLength(piece)):])
			previous = piece
			start := line{int32(text.Len()), int32(len(letters)), int32(number)}
			text.WriteString(shown)
			text.WriteByte('\n')
			if letters = appendLetters(letters, shown); len(letters) > int(start.letters) {
				log.lines = append(log.lines, start)
			}
		}
		for len(split) > 0 && split[0] == number {
			number, split = number+1, split[1:]
		}
	}
	log.Text, log.Letters = text.String(), string(letters)
	return &log
}

// Letters gives a phrase in the form of Log.Letters.
func Letters(phrase string) string { return string(appendLetters(nil, phrase)) }

func appendLetters(letters []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; isDigit(c) {
			letters = append(letters, c)
		} else if isLetter(c) {
			letters = append(letters, c|0x20)
		}
	}
	return letters
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// Locate turns ascending offsets of Letters into offsets of Text, and lines of the raw log.
func (l *Log) Locate(ascending []int) (offsets, lines []int) {
	var at, seen int
	for _, letter := range ascending {
		in := l.lines[sort.Search(len(l.lines), func(i int) bool { return int(l.lines[i].letters) > letter })-1]
		if int(in.text) > at {
			at, seen = int(in.text), int(in.letters)
		}
		for ; ; at++ {
			if c := l.Text[at]; isDigit(c) || isLetter(c) {
				if seen == letter {
					break
				}
				seen++
			}
		}
		offsets, lines = append(offsets, at), append(lines, int(in.number))
	}
	return offsets, lines
}

const clock = `\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[+-]\d\d:?\d\d| UTC)?`

var (
	escape     = lazy.Pattern(`\\+(?:u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|033|[nrt"'/])|%(?:25)*[0-9a-fA-F]{2}|\^\[|<\{%[a-z 0-9]*%\}>`)
	openEscape = lazy.Pattern(`(?:%[0-9A-Fa-f]?|\\u[0-9a-fA-F]{0,3}|[^ \\]\\+)$`)
	plainMarks = lazy.Of(newPlainMarks)
	stamp      = lazy.Pattern(`^(?:\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?` + clock + `\]?(?: std(?:out|err) [FP])?|\[ *\d+\.\d+\])`)
)

func newPlainMarks() *strings.Replacer {
	return strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "\u00a0", " ", "\u200b", "", "\ufeff", "", "‑", "-", "–", "-")
}

// joinSplitEscapes joins the lines between which wrapping cut an escape in two. It also gives the numbers of the lines that went on.
func joinSplitEscapes(raw string) (string, []int) {
	if !strings.ContainsAny(raw, `%\`) {
		return raw, nil
	}
	var (
		joined strings.Builder
		split  []int
		number int
	)
	for line := range strings.Lines(raw) {
		number++
		bare := strings.TrimRight(line, "\r\n")
		if end := bare[max(0, len(bare)-6):]; strings.ContainsAny(end, `%\`) && openEscape.Get().MatchString(end) {
			line, split = bare, append(split, number)
		}
		joined.WriteString(line)
	}
	return joined.String(), split
}

func decode(line string) string {
	if strings.ContainsAny(line, `\%^`) {
		line = escape.Get().ReplaceAllStringFunc(line, unescape)
	}
	if strings.Contains(line, "&") {
		line = html.UnescapeString(line)
	}
	if strings.Contains(line, "\x1b") {
		line = ansi.Strip(line)
	}
	if strings.Count(line, "+") > 2*strings.Count(line, " ")+2 { // a query string's spaces
		line = strings.ReplaceAll(line, "+", " ")
	}
	if !strings.ContainsFunc(line, func(r rune) bool { return r > unicode.MaxASCII }) {
		return line
	}
	return plainMarks.Get().Replace(line)
}

func unescape(escaped string) string {
	switch code := strings.TrimLeft(escaped, `\`); {
	case code == "n", code == "r":
		return "\n"
	case code == "t":
		return " "
	case code == "033", code == "^[":
		return "\x1b"
	case code[0] == '<': // Pulumi's own colours
		return ""
	case code[0] == 'u':
		char, _ := strconv.ParseUint(code[1:], 16, 16) // the pattern lets only hex digits through
		return string(rune(char))
	case code[0] == 'x', code[0] == '%':
		char, _ := strconv.ParseUint(code[len(code)-2:], 16, 8)
		return string([]byte{byte(char)})
	default:
		return code
	}
}

func trimFrame(line string) string {
	return strings.TrimFunc(line, func(r rune) bool { return r <= ' ' || r == '|' || r == '>' || '─' <= r && r <= '▟' })
}

func stampLength(line string) int {
	if line == "" || line[0] != '[' && !isDigit(line[0]) {
		return 0
	}
	return len(stamp.Get().FindString(line[:min(len(line), 60)]))
}

// sharedPrefix measures what a logger put before both lines: the same text but for its numbers, up to a
// mark such as ": " or "] ". It stops at prose, so that two messages which start alike both stay whole.
func sharedPrefix(previous, line string) (length int) {
	plainWords, plain := 0, true
	for i, j := 0, 0; i < len(previous) && j < min(len(line), 200); i, j = i+1, j+1 {
		c := line[j]
		switch {
		case isDigit(c) && isDigit(previous[i]):
			for i+1 < len(previous) && isDigit(previous[i+1]) {
				i++
			}
			for j+1 < len(line) && isDigit(line[j+1]) {
				j++
			}
			plain = false
		case c != previous[i]:
			return length
		case c != ' ' && c != '\t':
			plain = plain && isLetter(c)
		case j > 0 && line[j-1] != ' ':
			if plainWords++; !plain {
				plainWords = 0
			}
			if plainWords == 2 && !strings.Contains(line, "\t") {
				return length
			}
			if c == '\t' || strings.ContainsRune(":]|)>", rune(line[j-1])) || endsInStampOrLevel(line[:j]) {
				length = j
			}
			plain = true
		}
	}
	return length
}

func endsInStampOrLevel(text string) bool {
	word := text[strings.LastIndexAny(text, " \t")+1:]
	switch word {
	case "ERROR", "WARN", "WARNING", "INFO", "DEBUG", "FATAL", "E", "F", "│":
		return true
	}
	return strings.Count(word, ":") >= 2 && stampLength(word) == len(word)
}
