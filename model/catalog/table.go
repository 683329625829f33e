package catalog

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// A table is the text of a file in data/. The first line names the columns; blank lines and
// lines that start with # are skipped. The tables are part of the program, so a malformed
// one panics, and the package's tests read them all.
type table string

// row is one line of a table. It holds only until the next is read.
type row struct {
	columns map[string]int
	cells   []string
}

func (t table) rows() iter.Seq[row] { return t.rowsStarting("") }

// rowsOf yields the rows that have key in their first column, and splits no others.
func (t table) rowsOf(key string) iter.Seq[row] { return t.rowsStarting(key + "\t") }

func (t table) rowsStarting(prefix string) iter.Seq[row] {
	return func(yield func(row) bool) {
		var r row
		for line := range t.lines {
			if r.columns == nil {
				r.cells = strings.Split(line, "\t")
				r.columns = numberColumns(r.cells)
			} else if strings.HasPrefix(line, prefix) {
				if r.cells = slices.AppendSeq(r.cells[:0], strings.SplitSeq(line, "\t")); !yield(r) {
					return
				}
			}
		}
	}
}

// keys lists the values of the first column, each once, in order.
func (t table) keys() []string {
	var keys []string
	for line := range t.lines {
		if key, _, _ := strings.Cut(line, "\t"); !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys[1:]
}

func (t table) lines(yield func(string) bool) {
	for line := range strings.Lines(string(t)) {
		if line = strings.TrimRight(line, "\r\n"); line != "" && line[0] != '#' && !yield(line) {
			return
		}
	}
}

func numberColumns(header []string) map[string]int {
	columns := make(map[string]int, len(header))
	for i, name := range header {
		columns[name] = i
	}
	return columns
}

// text reads a cell. Editors strip trailing tabs, so a short row ends in empty cells.
func (r row) text(column string) string {
	i, ok := r.columns[column]
	if !ok {
		panic(fmt.Sprintf("the row %q has no column %q", r.cells, column))
	}
	if i >= len(r.cells) {
		return ""
	}
	return r.cells[i]
}

// float reads a number, or 0 from an empty cell.
func (r row) float(column string) float64 {
	text := r.text(column)
	if text == "" {
		return 0
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		panic(fmt.Sprintf("the row %q, column %s: %v", r.cells, column, err))
	}
	return number
}

func (r row) int(column string) int { return int(r.float(column)) }

func (r row) yes(column string) bool { return r.text(column) == "yes" }

// list reads values joined by commas.
func (r row) list(column string) []string {
	if text := r.text(column); text != "" {
		return strings.Split(text, ",")
	}
	return nil
}

// source reads the columns source and source_date.
func (r row) source() Source {
	return Source{Where: r.text("source"), Date: r.text("source_date")}
}
