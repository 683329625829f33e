package failure

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"

	"github.com/tpuscope/tpuscope/model/lazy"
)

// A Cause is the family that a failure belongs to.
type Cause string

// The causes.
const (
	Quota       Cause = "quota"
	Capacity    Cause = "capacity"
	Permission  Cause = "permission"
	APIDisabled Cause = "api-disabled"
	Network     Cause = "network"
	Config      Cause = "config"
	Runtime     Cause = "runtime"
	Conflict    Cause = "conflict"
)

// Causes lists every cause.
func Causes() []Cause {
	return []Cause{Quota, Capacity, Permission, APIDisabled, Network, Config, Runtime, Conflict}
}

// A Kind is one failure that services report, in whatever wording. docs/diagnose.md has the format.
type Kind struct {
	Name    string
	Cause   Cause
	Message string // what went wrong, in our words
	Next    string
	Source  string // where the sample was read
	Sample  string // a real message, shortened, with example names
	// General is true of a symptom or a catch-all, which gives way to any other kind beside it.
	General bool

	phrases []string
	near    []string
	advice  []string
	rules   []string
	fields  []string
	implies map[string]string
}

//go:embed data/*.txt data/roles.tsv
var data embed.FS

// Kinds lists every kind that is recognised. The list is shared: do not change it.
func Kinds() []*Kind { return kinds.Get() }

// The files are part of the program, so a malformed one panics, and the tests read them all.
var kinds = lazy.Of(readKinds)

func readKinds() []*Kind {
	var all []*Kind
	for _, cause := range Causes() {
		files, _ := fs.Glob(data, "data/"+string(cause)+"*.txt") // the pattern is well formed
		for _, file := range files {
			text, err := fs.ReadFile(data, file)
			if err != nil {
				panic(err)
			}
			for stanza := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
				all = append(all, parseKind(stanza, cause))
			}
		}
	}
	return all
}

func parseKind(stanza string, cause Cause) *Kind {
	kind := &Kind{Cause: cause, implies: map[string]string{}}
	for line := range strings.SplitSeq(stanza, "\n") {
		switch key, value, _ := strings.Cut(line, ": "); key {
		case "name":
			kind.Name = value
		case "general":
			kind.General = true
		case "match":
			kind.phrases = append(kind.phrases, value)
		case "near":
			kind.near = strings.Split(value, ", ")
		case "says":
			kind.Message = value
		case "next":
			kind.Next = value
		case "advice":
			kind.advice = strings.Fields(value)
		case "rules":
			kind.rules = strings.Fields(value)
		case "field":
			kind.fields = append(kind.fields, value)
		case "implies":
			detail, implied, _ := strings.Cut(value, " ")
			kind.implies[detail] = implied
		case "source":
			kind.Source = value
		case "sample":
			kind.Sample = value
		default:
			panic(fmt.Sprintf("data/%s*.txt: no such key in %q", cause, line))
		}
	}
	return kind
}
