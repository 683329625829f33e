package failure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/failure/internal/logtext"
	"github.com/tpuscope/tpuscope/model/lazy"
)

// Distances, in letters and digits.
const (
	shortGap = 80  // a * in a phrase: a name
	longGap  = 320 // a ** in a phrase: a path or a sentence
	beside   = 500 // within which two phrases belong to one message
)

// mostHits bounds the work on a log that repeats itself. It counts the messages of one phrase that differ.
const mostHits = 12

// A pattern is one phrase of a kind: pieces that follow each other, with at most gaps[i] before piece i.
type pattern struct {
	kind   *Kind
	pieces []string
	gaps   []int
	weight int
}

// Patterns are found by their first letters, so that a log is read once however many there are.
const anchorLength = 4

type patternIndex struct {
	starts   [1 << 16]bool
	byAnchor map[string][]*pattern
}

func anchorHash(s string) uint16 {
	return uint16(s[0]&15)<<12 ^ uint16(s[1]&31)<<8 ^ uint16(s[2]&31)<<4 ^ uint16(s[3]&31)
}

var patterns = lazy.Of(indexPatterns)

func indexPatterns() *patternIndex {
	index := &patternIndex{byAnchor: map[string][]*pattern{}}
	for _, kind := range kinds.Get() {
		for _, phrase := range kind.phrases {
			p, gap := &pattern{kind: kind}, 0
			for piece := range strings.SplitSeq(phrase, "*") {
				if piece == "" {
					gap = longGap
					continue
				}
				piece = logtext.Letters(piece)
				p.pieces, p.gaps, p.weight, gap = append(p.pieces, piece), append(p.gaps, gap), p.weight+len(piece), shortGap
			}
			anchor := p.pieces[0][:anchorLength]
			index.starts[anchorHash(anchor)] = true
			index.byAnchor[anchor] = append(index.byAnchor[anchor], p)
		}
	}
	return index
}

// end gives where the pattern ends if it starts at an offset.
func (p *pattern) end(letters string, at int) (int, bool) {
	for i, piece := range p.pieces {
		skipped := strings.Index(letters[at:min(len(letters), at+p.gaps[i]+len(piece))], piece)
		if skipped < 0 {
			return 0, false
		}
		at += skipped + len(piece)
	}
	return at, true
}

// A hit is a place where a pattern stands.
type hit struct {
	*pattern
	from, to int // in the letters
	at, line int // where it starts in the text, and in the raw log
}

func findHits(log *logtext.Log) []hit {
	var (
		hits    []hit
		starts  []int
		letters = log.Letters
		index   = patterns.Get()
		seen    = map[*pattern][]string{}
		last    = map[*pattern]int{}
	)
	for from := 0; from+anchorLength <= len(letters); from++ {
		if !index.starts[anchorHash(letters[from:])] {
			continue
		}
		for _, p := range index.byAnchor[letters[from:from+anchorLength]] {
			if !strings.HasPrefix(letters[from:], p.pieces[0]) || len(seen[p]) == mostHits {
				continue
			}
			to, ok := p.end(letters, from)
			if !ok || !p.kind.isAtHome(letters[max(0, from-beside):min(len(letters), to+beside)]) {
				continue
			}
			if i, again := last[p]; again && hits[i].to == to { // a later start of the same message is the tighter one
				hits[i].from = from
				continue
			}
			// Numbers are left out, since retries of one failure differ in their times and ids.
			message := strings.Map(dropDigit, letters[from:min(len(letters), to+shortGap)])
			if repeats(seen[p], message) < 2 {
				seen[p], last[p] = append(seen[p], message), len(hits)
				hits = append(hits, hit{pattern: p, from: from, to: to})
			}
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(a.from, b.from) })
	for _, h := range hits {
		starts = append(starts, h.from)
	}
	offsets, lines := log.Locate(starts)
	for i := range hits {
		hits[i].at, hits[i].line = offsets[i], lines[i]
	}
	return strongest(log.Text, slices.DeleteFunc(hits, func(h hit) bool { return isInCode(log.Text, h.at) }))
}

func repeats(messages []string, message string) (count int) {
	for _, other := range messages {
		if other == message {
			count++
		}
	}
	return count
}

func dropDigit(r rune) rune {
	if r <= '9' {
		return -1
	}
	return r
}

// isAtHome is false when a phrase that other software prints too has none of its service's words beside it.
func (k *Kind) isAtHome(letters string) bool {
	return len(k.near) == 0 || slices.ContainsFunc(k.near, func(word string) bool { return strings.Contains(letters, logtext.Letters(word)) })
}

var codeBeforePhrase = lazy.Pattern(`^(?://|#) |^@\w[\w.]*\(|^(?:(?:if|elif|case|when|return|raise|throw|assert|const|var|val|let|echo|grep) |[\w.]+ :?= )(?:[^"'\x60]|"[^"]*"|'[^']*')*(?:"[^"]*|'[^']*|\x60[^\x60]*)$|(?:\bgrep [-\w ]*)["'][^"']*$|(?:Contains|contains|includes|search|match|Compile|compile|Errorf|print)\((?:[\w.()]+, )?[rf]?["'\x60][^"'\x60]*$`)

// isInCode tells a phrase that source code prints or looks for, or that a comment quotes, from one that was printed.
func isInCode(text string, at int) bool {
	return codeBeforePhrase.Get().MatchString(lineBefore(text, at))
}

func lineBefore(text string, at int) string {
	before := text[max(0, at-200):at]
	return before[strings.LastIndexByte(before, '\n')+1:]
}

// strongest drops each hit that a better one explains: a longer phrase in the same place, or for a general kind another in the same message.
func strongest(text string, hits []hit) []hit {
	var kept []hit
	for i, h := range hits {
		explains := func(other hit) bool {
			overlap := other.from < h.to && h.from < other.to
			if h.kind.General != other.kind.General {
				reach := shortGap
				if h.kind.Cause == other.kind.Cause {
					reach = beside
				}
				near := other.from < h.to+reach && h.from < other.to+reach
				return h.kind.General && (overlap || near && !recordStart.Get().MatchString(text[min(h.at, other.at):max(h.at, other.at)]))
			}
			return overlap && other.weight > h.weight
		}
		if !slices.ContainsFunc(hits[max(0, i-mostHits):min(len(hits), i+mostHits)], explains) {
			kept = append(kept, h)
		}
	}
	return kept
}
