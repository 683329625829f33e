// Package table holds gcloud's create commands and their flags, as data, and reads and writes by it.
//
// The files in data have these rows:
//
//	command ID TYPE[,REGIONAL TYPE] WORDS...
//	for ID...                    the commands that the next rows belong to
//	in [PATH]                    what the next rows' fields lie below
//	FLAG FIELD [OPTION]...       a flag with a field; indented rows are the keys of a dict or the flags of a section
//	lost [OPTION]... FLAG...     flags with no field, whose loss changes the bill or the behaviour
//	minor FLAG...                flags with no field, whose loss does not
//	steers FLAG...               flags that only steer gcloud itself
//	offer NAME TEXT              what to do about a lost flag
//
// A FLAG ends in = if it takes a value, and in =? if it may. NAME is the positional argument, and -- the
// arguments after that word. A FIELD that ends in [] gains an item each time. Where two rows have one field,
// the first is the one that is written. The options are those of Flag.
package table

import (
	"embed"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/lazy"
)

// A Track is a release track of gcloud. Each has the flags of those before it.
type Track int

// The tracks.
const (
	Stable Track = iota
	Beta
	Alpha
)

func (t Track) String() string { return [...]string{"", "beta", "alpha"}[t] }

// Weight says what losing a flag does.
type Weight int

// The weights.
const (
	Matters Weight = iota // it changes the bill or the behaviour
	Minor
	Steers
)

// The names of the rows that are not flags.
const (
	Positional = "NAME"
	Remainder  = "--"
)

// A Command is one way to create a resource.
type Command struct {
	ID    string
	Types []string
	Words []string
	Flags []*Flag
}

// A Flag is one row.
type Flag struct {
	Name, Also           string
	TakesValue, Optional bool
	Field                string // "" when there is none
	// Shape is list, map, files (a map of paths), dict (named keys), section (flags that follow), or "" for one value.
	Shape string
	// Form is how a value is spelt: text, lower, enum, dashed, bucket, int, float, gb, seconds, count-seconds,
	// yes-no or true-false. With none it is a name, and one in capitals is taken for a placeholder.
	Form string
	// String says that the field holds its number as a string.
	String bool
	// Choices pair gcloud's spellings with the field's.
	Choices [][2]string
	// States are the field's values with a switch on and, if it can be, off.
	States []string
	// With are fields that the flag sets to a constant as well.
	With [][2]string
	// Default is what gcloud sends without the flag, and Silent what Pulumi sends without the field.
	Default, Silent string
	// Properties are the settings of gcloud that stand in for the flag.
	Properties []string
	// Refers names the kind of resource that the value may be, and its output: policy.name.
	Refers string
	// Bare says that gcloud takes a name for a path that holds this text, and Relative that Google takes one with no project.
	Bare              string
	Relative          bool
	Required, Repeats bool
	Track             Track
	// AlphaValues need the alpha track, although the flag does not.
	AlphaValues []string
	Weight      Weight
	Offer       string
	Keys        []*Flag
}

//go:embed data/*.txt
var files embed.FS

type contents struct {
	commands []*Command
	offers   map[string]string
}

var everything = lazy.Of(readContents)

func readContents() contents {
	all := contents{offers: map[string]string{}}
	for _, name := range []string{"common", "tpu", "pool", "machine", "group", "dataproc", "service"} {
		data, err := files.ReadFile("data/" + name + ".txt")
		if err != nil {
			panic(err)
		}
		all.read(string(data))
	}
	return all
}

// Commands lists them all. They are shared: do not change them.
func Commands() []*Command { return everything.Get().commands }

// Find is the command with an ID.
func Find(id string) *Command { return everything.Get().find(id) }

// Offer is the advice of that name, or "".
func Offer(name string) string { return everything.Get().offers[name] }

func (c contents) find(id string) *Command {
	return c.commands[slices.IndexFunc(c.commands, func(command *Command) bool { return command.ID == id })]
}

func (c *contents) read(text string) {
	var owners []*Command
	var above [3]*Flag // the last row at each depth
	prefix := ""
	add := func(flag *Flag) {
		for _, owner := range owners {
			owner.Flags = append(owner.Flags, flag)
		}
	}
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		if len(words) == 0 || words[0] == "#" {
			continue
		}
		switch depth := len(line) - len(strings.TrimLeft(line, "\t")); words[0] {
		case "command":
			c.commands = append(c.commands, &Command{ID: words[1], Types: strings.Split(words[2], ","), Words: words[3:]})
		case "offer":
			c.offers[words[1]] = strings.Join(words[2:], " ")
		case "for":
			owners, prefix = nil, ""
			for _, id := range words[1:] {
				owners = append(owners, c.find(id))
			}
		case "in":
			prefix = strings.Join(append(words[1:], ""), ".")
		case "lost", "minor", "steers":
			first := slices.IndexFunc(words, func(word string) bool { return word[0] == '-' })
			for _, name := range words[first:] {
				add(newFlag(name, "", "", words[:first]))
			}
		default:
			if depth == 0 {
				above[0] = newFlag(words[0], prefix, words[1], words[2:])
				add(above[0])
			} else {
				above[depth] = newFlag(words[0], "", words[1], words[2:])
				above[depth-1].Keys = append(above[depth-1].Keys, above[depth])
			}
		}
	}
}

func newFlag(name, prefix, field string, options []string) *Flag {
	f := &Flag{Name: strings.TrimRight(name, "=?"), Field: prefix + field, Optional: strings.HasSuffix(name, "?")}
	if f.TakesValue = f.Name != name || name == Positional || name == Remainder; !f.TakesValue {
		f.States = []string{"true", "false"}
	} else if name == Remainder {
		f.Shape, f.Form = "list", "text"
	}
	switches := map[string]*bool{"string": &f.String, "relative": &f.Relative, "required": &f.Required, "repeats": &f.Repeats}
	texts := map[string]*string{"default": &f.Default, "silent": &f.Silent, "refers": &f.Refers, "also": &f.Also, "offer": &f.Offer}
	for _, option := range options {
		option, value, _ := strings.Cut(option, "=")
		values := strings.Split(value, ",")
		switch option {
		case "list", "map", "files", "dict", "section":
			f.Shape = option
		case "text", "lower", "enum", "dashed", "bucket", "int", "float", "gb", "seconds", "count-seconds", "yes-no", "true-false":
			f.Form = option
		case "off":
			f.States = []string{"false", "true"}
		case "states":
			f.States = values
		case "choices":
			f.Choices = pairs(values, "")
		case "with":
			f.With = pairs(values, prefix)
		case "property":
			f.Properties = values
		case "bare":
			f.Bare = "/" + value
		case "beta":
			f.Track = Beta
		case "alpha":
			if value == "" {
				f.Track = Alpha
			} else {
				f.AlphaValues = values
			}
		case "lost":
		case "minor":
			f.Weight = Minor
		case "steers":
			f.Weight = Steers
		default:
			if on, isSwitch := switches[option]; isSwitch {
				*on = true
			} else if text, isText := texts[option]; isText {
				*text = value
			} else {
				panic("unknown option " + option + " of " + name)
			}
		}
	}
	return f
}

func pairs(items []string, prefix string) [][2]string {
	var found [][2]string
	for _, item := range items {
		left, right, _ := strings.Cut(item, ":")
		found = append(found, [2]string{prefix + left, right})
	}
	return found
}

// Flag finds a row by its name, within a section too. It is nil for a flag that gcloud lacks.
func (c *Command) Flag(name string) *Flag { return findFlag(c.Flags, name) }

func findFlag(flags []*Flag, name string) *Flag {
	for _, flag := range flags {
		if flag.Name == name || flag.Also == name && name != "" {
			return flag
		}
		if flag.Shape == "section" {
			if inner := findFlag(flag.Keys, name); inner != nil {
				return inner
			}
		}
	}
	return nil
}
