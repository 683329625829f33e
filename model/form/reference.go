package form

import (
	"slices"
	"strings"
	"sync"

	"github.com/tpuscope/tpuscope/model/choice"
	"github.com/tpuscope/tpuscope/model/form/help"
	"github.com/tpuscope/tpuscope/model/match"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

// referenceTo spells a reference to a resource, variable or setting, or to something below it.
func referenceTo(root string, keys ...string) string {
	return program.Ref{Root: root, Path: program.PathOf(keys...)}.String()
}

// A supplier is a resource, or a variable that holds the whole result of a lookup.
type supplier struct{ key, token string }

func suppliers(doc *program.Document) []supplier {
	var all []supplier
	for _, resource := range doc.Resources() {
		all = append(all, supplier{resource.Key, TokenOf(resource)})
	}
	_, variables := doc.Section("variables")
	for _, key := range variables.Keys() {
		if lookup, isLookup := variables.Get(key).Invoke(); isLookup && lookup.Return == "" {
			all = append(all, supplier{key, schema.Canonical(lookup.Function)})
		}
	}
	return all
}

// likelyReferences are the references that suit the field.
func (f Field) likelyReferences() []choice.Choice {
	supplies := f.supplies()
	wantsResource := f.wantsResource()
	switch {
	case f.section() == "outputs":
		return f.References()
	case f.Schema == nil:
		return nil
	}
	var choices []choice.Choice
	circular := f.circularity()
	for _, other := range suppliers(f.doc) {
		if other.key == f.owner() {
			continue
		}
		if wantsResource && f.doc.Resource(other.key) != nil && (!strings.HasPrefix(f.keyPath(), "provider") || other.token == schema.Provider) {
			choices = append(choices, choice.Choice{Value: referenceTo(other.key), Detail: other.token, Unfit: circular(other.key)})
		}
		fitting := supplies
		if len(supplies) == 0 {
			fitting = f.namesake(other.token)
		}
		for _, wanted := range fitting {
			if wanted.token == other.token {
				value := strings.ReplaceAll(wanted.form, "@", program.PathOf(other.key).String())
				choices = append(choices, choice.Choice{Value: value, Detail: other.token, Unfit: circular(other.key)})
			}
		}
	}
	return choices
}

// likelyVariables are the variables and settings that are named like the field, or hold one of its values.
func (f Field) likelyVariables(values []choice.Choice) []choice.Choice {
	if f.Schema == nil || isContainer(f.Schema.Kind) {
		return nil
	}
	return slices.DeleteFunc(f.variables(), func(variable choice.Choice) bool {
		holdsOne := f.Schema.Kind == schema.String && slices.ContainsFunc(values, func(value choice.Choice) bool { return value.Value == variable.Detail })
		return !holdsOne && !strings.Contains(match.Fold(variable.Value), match.Fold(f.name()))
	})
}

// variables lists references to the variables and settings, each with its value as the detail.
func (f Field) variables() []choice.Choice {
	var choices []choice.Choice
	path, variables := f.doc.Section("variables")
	for _, key := range variables.Keys() {
		if lookup, isLookup := variables.Get(key).Invoke(); key != f.owner() && (!isLookup || lookup.Return != "") {
			value, _, _ := strings.Cut(textOf(f.doc.Value(path.Key(key))), "\n")
			choices = append(choices, choice.Choice{Value: referenceTo(key), Detail: value})
		}
	}
	for _, setting := range f.doc.Config() {
		c := choice.Choice{Value: referenceTo(setting.Name)}
		if setting.Default != nil && !setting.Secret {
			c.Detail, _, _ = strings.Cut(setting.Default.Text, "\n")
		}
		choices = append(choices, c)
	}
	return choices
}

// References lists the references that fit the field: the resources that it can name, the variables and
// settings that could be its value, and the same field of other resources. An output of the stack takes any.
func (f Field) References() []choice.Choice {
	if f.isLiteralSection() {
		return nil
	}
	var choices []choice.Choice
	if f.section() != "outputs" {
		choices = f.likelyReferences()
	}
	values := f.Values()
	likely := f.likelyVariables(values)
	for _, variable := range f.variables() {
		if slices.Contains(likely, variable) || f.couldHold(variable, values) {
			choices = append(choices, variable)
		}
	}
	circular, said, listed := f.circularity(), map[string]bool{}, len(choices)
	for _, other := range suppliers(f.doc) {
		outputs := outputsOf(other.token, f.opts)
		if other.key == f.owner() && f.section() != "outputs" || outputs == nil {
			continue
		}
		for _, output := range outputs.Fields {
			if f.declaredKind() != schema.Any && output.Name != f.name() && !slices.Contains(addresses()[other.token], output.Name) {
				continue
			}
			c := choice.Choice{Value: referenceTo(other.key, output.Name), Detail: help.KindInWords(output), Unfit: circular(other.key)}
			fits := f.declaredKind() == schema.Any || f.declaredKind() == output.Kind && f.isFreeText() && slices.Contains(addresses()[other.token], output.Name)
			// Of the resources that say the same thing, one will do.
			if theirs := f.doc.Resource(other.key); !fits && theirs != nil && f.shares(output) && theirs.Input(output.Name).Literal() && !theirs.Input(output.Name).Secret() {
				text := program.Format(theirs.Input(output.Name).Node())
				fits, said[text] = !said[text], said[text] || c.Unfit == ""
				if output.Kind == schema.String {
					c.Detail = strings.TrimSpace(text)
				}
			}
			if fits && !slices.ContainsFunc(choices[:listed], func(earlier choice.Choice) bool { return earlier.Value == c.Value }) {
				choices = append(choices, c)
			}
		}
	}
	return choice.FitFirst(choices)
}

// addresses are the outputs that a job is told, in a label, a variable or an argument.
func addresses() map[string][]string {
	return map[string][]string{gcptype.Bucket: {"name", "url"}, gcptype.Account: {"email"}, gcptype.CloudRunService: {"uri"}}
}

// isFreeText reports that the field's text is for the user's own program.
func (f Field) isFreeText() bool { return f.inMap() || f.isVerbatim() }

// shares reports that the field could repeat what another resource says in an output of the same name.
func (f Field) shares(output *schema.Field) bool {
	return !f.IsOption && output.Name == f.name() && output.Kind == f.declaredKind() && len(f.supplies()) == 0 &&
		!slices.Contains([]string{"name", "description", "type", "role", "service"}, output.Name) && !strings.HasSuffix(output.Name, "Id")
}

// couldHold reports that nothing speaks against a variable as the field's value.
func (f Field) couldHold(variable choice.Choice, values []choice.Choice) bool {
	name := program.Expression(variable.Value).Ref().Root
	value := f.doc.ConfigValue(name)
	if section, _ := f.doc.Section("variables"); f.doc.Variable(name) != nil {
		value = f.doc.Value(section.Key(name))
	}
	switch kind := f.declaredKind(); {
	case kind == schema.Any:
		return true
	case f.wantsResource():
		return false
	case !value.Known():
		return len(values) == 0 && len(f.supplies()) == 0 && kind == schema.String
	case kind == schema.String:
		return value.Kind() == program.String && len(values) == 0 && (len(f.supplies()) == 0 || strings.ContainsAny(variable.Detail, "/@"))
	default:
		return value.Kind() == map[schema.Kind]program.Kind{
			schema.Bool: program.Bool, schema.Int: program.Number, schema.Float: program.Number,
			schema.List: program.List, schema.Map: program.Map, schema.Object: program.Map,
		}[kind]
	}
}

// circularity gives a function that says why the field cannot refer to a name that depends on its owner.
func (f Field) circularity() func(name string) string {
	depends := sync.OnceValue(f.dependents)
	return func(name string) string {
		if depends()[name] {
			return name + " already depends on " + f.owner()
		}
		return ""
	}
}

// dependents are the resources and variables that need the field's owner, directly or not.
func (f Field) dependents() map[string]bool {
	neededBy := map[string][]string{}
	if f.section() != "outputs" {
		for _, section := range []string{"resources", "variables"} {
			_, entries := f.doc.Section(section)
			for _, key := range entries.Keys() {
				for _, needed := range f.doc.Needs(key) {
					neededBy[needed] = append(neededBy[needed], key)
				}
			}
		}
	}
	depends := map[string]bool{}
	for queue := slices.Clone(neededBy[f.owner()]); len(queue) > 0; queue = queue[1:] {
		if !depends[queue[0]] {
			depends[queue[0]] = true
			queue = append(queue, neededBy[queue[0]]...)
		}
	}
	return depends
}
