package model

import (
	"math"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/program"
)

// Excerpts gives the function that finds a finding's line of source. That is "" for a line that may hold a secret.
func (f *File) Excerpts() func(check.Finding) string {
	if f.Snapshot != nil {
		lines := strings.Split(f.Snapshot.Text(), "\n")
		return func(finding check.Finding) string { return lines[min(max(finding.Line, 1), len(lines))-1] }
	}
	hasSecrets := f.Doc.HasSecrets()
	var hidden []lineRange
	if hasSecrets {
		hidden = secretLines(f.Doc)
	}
	return func(finding check.Finding) string {
		doc := f.Doc
		if i := f.stackIndex(f.Stack); i >= 0 && finding.File == f.Stacks[i].Path {
			doc = f.Stacks[i].doc
		} else if finding.File != "" {
			doc = f.projectFile().Doc
		}
		next, _ := slices.BinarySearchFunc(hidden, finding.Line, func(lines lineRange, line int) int { return lines.last - line })
		if doc != f.Doc && hasSecrets || next < len(hidden) && hidden[next].first <= finding.Line {
			return ""
		}
		return doc.Line(finding.Line)
	}
}

type lineRange struct{ first, last int }

// secretLines lists, in order, the lines of each fn::secret and each secret setting. One ends where the next value starts.
func secretLines(doc *program.Document) []lineRange {
	settings := map[*program.Node]bool{}
	for _, setting := range doc.Config() {
		settings[setting.Node] = setting.Secret
	}
	var ranges []lineRange
	var inside program.Path
	doc.Root().Walk(nil, func(path program.Path, node *program.Node) {
		if inside != nil && path.HasPrefix(inside) {
			return
		}
		if inside != nil {
			start := node
			if key := doc.Root().KeyAt(path); key != nil {
				start = key
			}
			open := &ranges[len(ranges)-1]
			// Text before the next value on its line may be the secret's end.
			if open.last = int(start.Line); int(start.Line) > open.first && startsLine(doc.Line(int(start.Line)), int(start.Column)) {
				open.last--
			}
			inside = nil
		}
		if len(path) > 0 && strings.EqualFold(path.Last().Key, "fn::secret") || settings[node] {
			first, _ := doc.Position(path)
			ranges, inside = append(ranges, lineRange{first, math.MaxInt32}), slices.Clone(path)
		}
	})
	return ranges
}

func startsLine(line string, column int) bool {
	return len(line)-len(strings.TrimLeft(line, " -")) >= column-1
}
