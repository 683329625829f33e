package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/choice"
	"github.com/tpuscope/tpuscope/model/form"
	"github.com/tpuscope/tpuscope/model/internal/quantity"
	"github.com/tpuscope/tpuscope/model/lazy"
	"github.com/tpuscope/tpuscope/model/program"
)

// An interview is one run of a recipe. The recipe asks for its inputs in the
// order in which they depend on each other, so one function gives both the
// resources and the questions. A bad answer is recorded and replaced by the
// default, which lets a recipe read straight through.
type interview struct {
	doc      *program.Document
	existing *Existing
	opts     check.Options
	given    map[string]string
	// whole is true of a stack, which makes what its machines need and the program lacks.
	whole        bool
	stackName    string // a stack's default name, in place of that of the recipe that it builds on
	joinsCluster bool
	grouped      bool // one VM on Compute Engine is to be in a group too

	answers            map[string]answer
	chosenSlice        *catalog.Slice
	blueprints         []*blueprint
	main               *blueprint        // nil when it is the last
	apis               map[string]string // the keys of those added, by name
	variables, outputs []program.Entry
	notes              []string
	err                error // the first
	question           *AmbiguousError

	// What speaks against this recipe where another would do: its route cannot give what was
	// asked for, it cannot stay in the program's region, or Google must first admit the project.
	wrongRoute, away, allowlisted bool
}

type answer struct {
	value   string
	choices func() []choice.Choice
}

func (r Recipe) interview(existing *Existing, given map[string]string, opts check.Options) *interview {
	in := &interview{
		doc: existing.stack.Doc, existing: existing, opts: opts, whole: r.whole,
		given: map[string]string{}, answers: map[string]answer{}, apis: map[string]string{},
	}
	for _, spelling := range slices.Sorted(maps.Keys(given)) {
		name, err := r.inputNamed(spelling)
		if value := strings.TrimSpace(given[spelling]); in.passes(err) && value != "" {
			in.given[name] = value
		}
	}
	r.plan(in)
	for _, input := range r.inputs {
		if _, asked := in.answers[input.Name]; !asked && in.has(input.Name) {
			in.fail("%s=%s has no use with the other inputs; leave it out (%s)", input.Name, in.given[input.Name], strings.TrimSuffix(input.Help, "."))
		}
	}
	return in
}

// passes records an error, and reports that there was none.
func (in *interview) passes(err error) bool {
	if in.err == nil {
		in.err = err
	}
	return err == nil
}

func (in *interview) fail(format string, args ...any) { in.passes(fmt.Errorf(format, args...)) }

func (in *interview) refuse(reason, wayOut string) {
	in.passes(&choice.Refusal{Reason: reason, WayOut: wayOut})
}

// reasonOf leaves out the way out, for a list whose other entries show it.
func reasonOf(err error) string {
	if refusal, ok := errors.AsType[*choice.Refusal](err); ok {
		return refusal.Reason
	}
	return err.Error()
}

// has reports whether any of the inputs was given.
func (in *interview) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return in.given[name] != "" })
}

// settle records an input's value and choices, and returns the value.
func (in *interview) settle(name, value string, choices func() []choice.Choice) string {
	in.answers[name] = answer{value, choices}
	return value
}

// ruleOut marks as unfit those of an input's choices for which reason gives one.
func (in *interview) ruleOut(name string, reason func(value string) string) {
	earlier := in.answers[name]
	in.settle(name, earlier.value, func() []choice.Choice {
		choices := earlier.choices()
		for i, c := range choices {
			choices[i].Unfit = cmp.Or(c.Unfit, reason(c.Value))
		}
		return choice.FitFirst(choices)
	})
}

// text asks for free text.
func (in *interview) text(name, fallback string) string {
	return in.settle(name, cmp.Or(in.given[name], fallback), nil)
}

// value asks for free text that goes into a field. It may be a reference, and is nil when empty.
func (in *interview) value(name, fallback string) *program.Node {
	if text := in.text(name, fallback); text != "" {
		return in.expression(text)
	}
	return nil
}

func (in *interview) expression(typed string) *program.Node {
	return form.Typed(in.doc, typed)
}

// pick asks for one of a closed set.
func (in *interview) pick(name, fallback string, choices func() []choice.Choice) string {
	if in.has(name) {
		if value, err := choice.Require(name, in.given[name], choices()); in.passes(err) {
			return in.settle(name, value, choices)
		}
	}
	return in.settle(name, fallback, choices)
}

// alias lets an input be given in other words.
func (in *interview) alias(name, means string, words ...string) {
	if _, found := choice.Find(in.given[name], choice.Plain(words...)); found {
		in.given[name] = means
	}
}

func (in *interview) yes(name string, fallback bool) bool {
	value := fallback
	if in.has(name) {
		if typed, err := choice.ParseYesNo(name, in.given[name]); in.passes(err) {
			value = typed
		}
	}
	word := "no"
	if value {
		word = "yes"
	}
	in.settle(name, word, choice.YesOrNo)
	return value
}

func (in *interview) count(name string, fallback, least, most int) int {
	value := fallback
	if in.has(name) {
		if typed, err := strconv.Atoi(strings.TrimSuffix(in.given[name], "%")); err == nil && least <= typed && typed <= most {
			value = typed
		} else {
			in.fail("%s takes a whole number from %d to %d, not %q", name, least, most, in.given[name])
		}
	}
	in.settle(name, strconv.Itoa(value), nil)
	return value
}

// gigabytes asks for a size that may have a unit, or for 0, which is the default.
func (in *interview) gigabytes(name string, least, most int) int {
	typed := cmp.Or(in.given[name], "0")
	size, err := strconv.Atoi(typed)
	if bytes, ok := quantity.Size(typed); err != nil && ok && bytes%quantity.GiB == 0 {
		size, err = int(bytes/quantity.GiB), nil
	}
	if err != nil || size != 0 && (size < least || size > most) {
		in.fail("%s takes 0, or a size from %d to %d GB, not %q", name, least, most, typed)
		size = 0
	}
	in.settle(name, strconv.Itoa(size), nil)
	return size
}

func (in *interview) duration(name string, fallback, least, most time.Duration) time.Duration {
	value := fallback
	if in.has(name) {
		if typed, ok := quantity.Duration(in.given[name]); ok && least <= typed && typed <= most {
			value = typed.Round(time.Second)
		} else {
			in.fail("%s takes a time from %s to %s, such as 4h, not %q", name, quantity.FormatDuration(least), quantity.FormatDuration(most), in.given[name])
		}
	}
	in.settle(name, quantity.FormatDuration(value), nil)
	return value
}

var cloudName = lazy.Pattern(`^[a-z]([-a-z0-9]*[a-z0-9])?$`)

// name asks for a name that Google accepts, and makes it a free one.
func (in *interview) name(fallback string, longest int) string {
	if in.stackName != "" {
		fallback, longest = in.stackName, longestStackName
	}
	name := strings.ToLower(cmp.Or(in.given["name"], fallback))
	if !cloudName.Get().MatchString(name) || len(name) > longest {
		in.fail("the name %q needs up to %d letters, digits and hyphens, with a letter first and no hyphen last, such as %s", name, longest, fallback)
		name = fallback
	}
	return in.settle("name", form.FreeKey(in.doc, name), nil)
}
