package catalog

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// longestSide is far beyond any pod, and keeps a product of three sides within 32 bits.
const longestSide = 1024

// Topology is the shape of a slice, in chips. A flat shape has 0 as its third side.
type Topology [3]int

// ParseTopology reads "4x4" or "4x4x8". It forgives X, ×, * and spaces, so
// compare the text with String to learn whether Google would take it as typed.
func ParseTopology(text string) (Topology, error) {
	sides := slices.AppendSeq(make([]string, 0, 3), strings.SplitSeq(strings.Map(plainTimes, text), "x"))
	if len(sides) < 2 || len(sides) > 3 {
		return Topology{}, fmt.Errorf("%q is not a topology: write two or three sides, such as 4x4 or 2x2x4", text)
	}
	var topology Topology
	for i, side := range sides {
		length, err := strconv.ParseUint(strings.TrimSpace(side), 10, 16)
		if err != nil || length < 1 || length > longestSide {
			return Topology{}, fmt.Errorf("%q is not a topology: each side is a whole number from 1 to %d, as in 4x4 or 2x2x4", text, longestSide)
		}
		topology[i] = int(length)
	}
	return topology, nil
}

func plainTimes(r rune) rune {
	if r == 'X' || r == '×' || r == '*' {
		return 'x'
	}
	return r
}

// Sides returns the two or three sides, or none for the zero Topology.
func (t Topology) Sides() []int {
	for i, side := range t {
		if side == 0 {
			return t[:i]
		}
	}
	return t[:]
}

// Chips is the product of the sides.
func (t Topology) Chips() int { return t[0] * t[1] * max(t[2], 1) }

func (t Topology) String() string {
	text := make([]byte, 0, 12)
	for i, side := range t.Sides() {
		if i > 0 {
			text = append(text, 'x')
		}
		text = strconv.AppendInt(text, int64(side), 10)
	}
	return string(text)
}
