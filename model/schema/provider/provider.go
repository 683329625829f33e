// Package provider knows what the Terraform provider behind pulumi-gcp does with a
// resource's inputs: which values it refuses, and which changes replace the resource.
//
// cmd/providergen generates the data: a file for each module, and in it a paragraph for each type.
// A line has a path (* for the whole type), a kind and words, with tabs between them. A type is
// decoded when it is first used.
package provider

import (
	"bytes"
	"embed"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/tpuscope/tpuscope/model/schema"
)

// SDKRelease is the release of pulumi-gcp whose provider the data was taken from.
const SDKRelease = "9.24.0"

// Limits are what the provider checks of a field or a block. Those of a list's items are the list's own.
type Limits struct {
	Enum *Enum
	// Range bounds a number, Length a string and Items a list.
	Range, Length, Items *Bounds
	// Pattern returns what a string must match.
	Pattern func() *regexp.Regexp
	// Format names a check that the provider has code for, such as cidr.
	Format string

	// Conflicts and Needs hold paths from the top of the resource: fields that cannot be set beside this one, and fields that must be.
	Conflicts, Needs []string

	// Filled says that a block cannot be empty.
	Filled bool
	// ExactlyOne and AtLeastOne hold sets of paths from a block.
	ExactlyOne, AtLeastOne [][]string
	// Unprobed names the block's beta and newer fields, any of which may belong to such a set too.
	Unprobed []string
}

// An Enum is the values that the provider takes for a string.
type Enum struct {
	Values  []string
	AnyCase bool
	// InAPI says that Google's description of its API has the field. It then lists no values but
	// these and Later, which a newer provider may take.
	InAPI bool
	Later []string
}

// Bounds include their ends, which may be infinite.
type Bounds struct{ Least, Most float64 }

// A Type is what is known of one resource type.
type Type struct {
	limits       map[string]*Limits
	replacements map[string]Replacement
	// mixed holds the blocks whose fields differ in their Replacement, each with its own.
	mixed map[string]Replacement
}

// At returns the limits of a field by its path, with no list indexes, or nil. The whole type is at "".
func (t *Type) At(path string) *Limits { return t.limits[path] }

//go:embed data
var data embed.FS

var types sync.Map // short token → *Type

// Of returns a type by any spelling of its token. One that the provider lacks has no limits.
func Of(token string) *Type {
	token = schema.Canonical(token)
	known, ok := types.Load(token)
	if !ok {
		known, _ = types.LoadOrStore(token, decode(paragraph(token)))
	}
	return known.(*Type)
}

func paragraph(token string) string {
	module, name, _ := strings.Cut(strings.TrimPrefix(token, "gcp:"), ":")
	file, _ := data.ReadFile("data/" + module + ".txt") // the provider may lack the module
	heading := []byte("\n\n" + name + "\n")
	start := bytes.Index(file, heading)
	if start < 0 {
		return ""
	}
	lines, _, _ := bytes.Cut(file[start+len(heading)-1:], []byte("\n\n"))
	return string(lines)
}

func decode(text string) *Type {
	t := &Type{map[string]*Limits{}, map[string]Replacement{}, map[string]Replacement{}}
	for line := range strings.SplitSeq(text, "\n") {
		columns := strings.Split(line, "\t")
		if len(columns) < 2 || t.readReplacements(columns[1], columns[2:]) {
			continue
		}
		path := strings.TrimPrefix(columns[0], "*")
		if t.limits[path] == nil {
			t.limits[path] = new(Limits)
		}
		t.limits[path].read(columns[1], columns[2:])
	}
	return t
}

func (l *Limits) read(kind string, words []string) {
	if l.Enum == nil && (kind == "api" || strings.HasPrefix(kind, "enum")) {
		l.Enum = new(Enum)
	}
	switch kind {
	case "enum", "enum-any-case":
		l.Enum.Values, l.Enum.AnyCase = words, kind != "enum"
	case "api":
		l.Enum.InAPI, l.Enum.Later = true, words
	case "range":
		l.Range = readBounds(words)
	case "length":
		l.Length = readBounds(words)
	case "items":
		l.Items = readBounds(words)
	case "pattern":
		l.Pattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(words[0]) })
	case "format":
		l.Format = words[0]
	case "conflicts":
		l.Conflicts = append(l.Conflicts, words...)
	case "with":
		l.Needs = append(l.Needs, words...)
	case "filled":
		l.Filled = true
	case "one":
		l.ExactlyOne = append(l.ExactlyOne, words)
	case "some":
		l.AtLeastOne = append(l.AtLeastOne, words)
	case "unprobed":
		l.Unprobed = words
	}
}

func readBounds(words []string) *Bounds {
	bounds := &Bounds{math.Inf(-1), math.Inf(1)}
	if least, err := strconv.ParseFloat(words[0], 64); err == nil {
		bounds.Least = least
	}
	if most, err := strconv.ParseFloat(words[1], 64); err == nil {
		bounds.Most = most
	}
	return bounds
}
