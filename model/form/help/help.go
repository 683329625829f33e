// Package help holds the words that say what each type, field and resource option does.
package help

import (
	"embed"
	"io/fs"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/lazy"
	"github.com/tpuscope/tpuscope/model/schema"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

//go:embed text/*.txt
var helpFiles embed.FS

// The places in the help files that are not a type.
const (
	anyType         = "any"
	ResourceOptions = "options"
)

// A Entry is one line for the form, and sometimes a paragraph more for Explain.
type Entry struct{ Line, More string }

// Field says in one line what an input or output of a type does or, with no steps,
// what the type is. Steps are field names, map keys and list indexes. A field that has
// no help of its own is described from the schema, and an unknown one gives "".
func Field(token string, steps ...string) string {
	token, steps = schema.Canonical(token), gcptype.WithoutIndexes(steps)
	if entry, ok := Written(token, steps); ok {
		return entry.Line
	}
	field, _ := gcptype.AnyReleaseField(token, steps)
	if field == nil || len(steps) == 0 {
		return ""
	}
	parent := steps[:len(steps)-1]
	if container, _ := gcptype.AnyReleaseField(token, parent); container != nil && container.Kind == schema.Map {
		return Field(token, parent...)
	}
	return Describe(field)
}

// Option says in one line what a resource option such as customTimeouts.create does.
func Option(steps ...string) string { return OptionEntry(steps...).Line }

// OptionEntry is all the help on a resource option.
func OptionEntry(steps ...string) Entry {
	return helpEntries.Get()[Key(ResourceOptions, gcptype.WithoutIndexes(steps)...)]
}

// Written is the help that was written for a field, if any was.
func Written(token string, steps []string) (Entry, bool) {
	if entry, ok := helpEntries.Get()[Key(strings.TrimPrefix(token, "gcp:"), steps...)]; ok {
		return entry, true
	}
	if field, _ := gcptype.AnyReleaseField(token, steps); field == nil || len(steps) != 1 || !gcptype.IsResource(token) {
		return Entry{}, false
	}
	entry, ok := helpEntries.Get()[Key(anyType, steps...)]
	return entry, ok
}

func Key(place string, steps ...string) string {
	return strings.Join(append([]string{place}, steps...), ".")
}

// HelpedKeys lists the keys of a map that have help of their own.
func HelpedKeys(token string, steps []string) []string {
	prefix := Key(strings.TrimPrefix(token, "gcp:"), steps...) + "."
	var keys []string
	for key := range helpEntries.Get() {
		if rest, ok := strings.CutPrefix(key, prefix); ok {
			keys = append(keys, rest)
		}
	}
	slices.Sort(keys)
	return keys
}

// Describe is the help that the schema alone can give.
func Describe(field *schema.Field) string {
	text := "Optional " + KindInWords(field)
	switch {
	case field.Deprecated:
		text = "Deprecated " + KindInWords(field)
	case field.Required:
		text = "Required " + KindInWords(field)
	}
	inner := gcptype.Innermost(field)
	switch {
	case len(inner.Enum) > 0:
		text += ": " + FirstFew(inner.Enum)
	case len(inner.Fields) > 0:
		text += " with " + FirstFew(inner.Names())
	}
	if field.Default != "" {
		text += "; by default " + field.Default
	}
	return text + "."
}

func KindInWords(field *schema.Field) string {
	if field.Elem == nil {
		return field.Kind.String()
	}
	return field.Kind.String() + " of " + field.Elem.Kind.String() + "s"
}

func FirstFew(names []string) string {
	const shown = 4
	if len(names) > shown {
		return strings.Join(names[:shown], ", ") + " and more"
	}
	return strings.Join(names, ", ")
}

var helpEntries = lazy.Of(readHelpEntries)

func readHelpEntries() map[string]Entry {
	entries := map[string]Entry{}
	readHelpFiles(func(key string, entry Entry) { entries[key] = entry })
	return entries
}

// readHelpFiles visits every entry at every place. text/common.txt describes the format.
func readHelpFiles(visit func(key string, entry Entry)) {
	names, _ := fs.Glob(helpFiles, "text/*.txt")
	for _, name := range names {
		data, _ := helpFiles.ReadFile(name)
		var places []string
		for line := range strings.Lines(strings.ReplaceAll(string(data), "\n  ", "\t")) {
			switch line = strings.TrimSpace(line); {
			case line == "" || line[0] == '#':
			case line[0] == '[':
				places = strings.Fields(strings.Trim(line, "[]"))
			default:
				path, text, _ := strings.Cut(line, ": ")
				first, more, _ := strings.Cut(text, "\t")
				entry := Entry{first, strings.Join(strings.Fields(more), " ")}
				for _, place := range places {
					visit(strings.TrimRight(Key(place, path), "."), entry)
				}
			}
		}
	}
}
