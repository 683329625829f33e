package export

import (
	"slices"
	"strings"
	"time"

	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
)

var resourcesType = &schema.Field{Kind: schema.List, Elem: resourceType}

var optionTypes = [...]*schema.Field{
	program.SwitchOption: boolType, program.TextOption: stringType, program.TextsOption: stringsType,
	program.ResourceOption: resourceType, program.ResourcesOption: resourcesType,
}

// lookupsWaitSince is the first release whose lookups take dependsOn in both Python and Java.
const lookupsWaitSince = "8.11.0"

// optionEntry has the option's name in the language being written as its key.
func (l *lowerer) optionEntry(name string, v *value, path program.Path) entry {
	switch python := l.options.Language == Python; {
	case name == "import" && python:
		name = "import_"
	case name == "import":
		name = "importId"
	case python:
		name = strings.Join(splitWords(name), "_")
	}
	return entry{key: textValue(name, nil), value: v, path: path}
}

func (l *lowerer) resourceOptions(node *program.Node, path program.Path, t *schema.Type, isLookup bool) []entry {
	if node != nil && node.Kind != program.Null && !node.Is(program.Map) {
		l.refuse(path, "options must be a map, not %s", node.Kind)
	}
	var entries []entry
	for _, key := range node.Keys() {
		o, known := program.FindOption(key)
		at := path.Key(key)
		switch {
		case isLookup && o.Name == "dependsOn" && !l.sdk.AtLeast(lookupsWaitSince):
			l.refuseGap(at, "dependsOn on a lookup", "needs pulumi-gcp "+lookupsWaitSince+" or later")
		case !known, isLookup && !o.OnLookup && o.Name != "dependsOn",
			o.Holds == program.OtherOption && !isAmong(" customTimeouts aliases ", o.Name):
			l.refuse(at, "the option %s cannot be exported as %s", key, l.options.Language.Title())
		case o.Name == "deletedWith" && l.options.Language == Kotlin:
			l.refuse(at, "Pulumi's Java SDK has no option %s; remove it, or export as Python or YAML", key)
		case isAmong(" hideDiffs replaceWith ", o.Name) && l.options.Style == DSL:
			l.refuse(at, "the Kotlin DSL has no option %s%s", key, useBuilder)
		default:
			if v := l.optionValue(o, node.Get(key), at); v.form != formNull && (v.form != formList || len(v.parts) > 0) {
				entries = append(entries, l.optionEntry(o.Name, v, at))
			}
		}
	}
	fallback := l.defaultProviders[t.Package]
	if _, provider := node.Keyword("provider"); !t.IsProvider() && provider == nil && fallback != nil && !l.open[fallback.Key] {
		entries = append(entries, l.optionEntry("provider", l.resource(fallback, path), path))
	}
	return entries
}

// waitsForResources is true of a lookup with dependsOn.
func (v *value) waitsForResources() bool {
	return slices.ContainsFunc(v.options, func(e entry) bool { return e.value.of == resourcesType })
}

func (l *lowerer) optionValue(o program.Option, node *program.Node, path program.Path) *value {
	var v *value
	switch o.Name {
	case "customTimeouts":
		v = l.timeouts(node, path)
	case "aliases":
		v = l.aliases(node, path)
	default:
		v = l.value(node, path, optionTypes[o.Holds])
	}
	if o.Name == "provider" && v.isResource() && !v.source.value.sdkType.IsProvider() {
		return l.refuse(path, "%s is not a provider", v.source.key)
	}
	if v.waits() {
		return l.refuse(path, "the option %s cannot be exported with an output or a secret in it", o.Name)
	}
	return v
}

// settings lowers a map of strings that has fixed keys.
func (l *lowerer) settings(node *program.Node, path program.Path, class string, names ...string) *value {
	t := &schema.Field{Name: path.Last().Key, Kind: schema.Object, Class: class}
	for _, name := range names {
		t.Fields = append(t.Fields, &schema.Field{Name: name})
	}
	return l.inPlace(node, path, t)
}

func (l *lowerer) timeouts(node *program.Node, path program.Path) *value {
	v := l.settings(node, path, "CustomTimeouts", "create", "delete", "update")
	if v.form != formObject && v.form != formNull {
		return l.refuse(path, "customTimeouts must be written as a map")
	}
	for i, e := range v.entries {
		if l.options.Language != Kotlin {
			break
		}
		text, _ := l.doc.Value(e.path).Text()
		if duration, err := time.ParseDuration(text); err != nil || duration%time.Second != 0 {
			return l.refuse(e.path, "Kotlin needs a timeout in whole hours, minutes and seconds, as in 1h30m")
		}
		v.entries[i].value = textValue(text, e.path)
	}
	return v
}

// aliases are each a URN, or the parts of one that differ.
func (l *lowerer) aliases(node *program.Node, path program.Path) *value {
	if !node.Is(program.List) && !node.Is(program.Null) {
		return l.refuse(path, "aliases must be written as a list")
	}
	v := &value{form: formList, of: stringsType, path: path}
	for i, item := range node.Items() {
		if isCollection(item) {
			v.parts = append(v.parts, l.settings(item, path.Index(i), "Alias", "name", "project", "stack", "type"))
		} else {
			v.parts = append(v.parts, l.operand(item, path.Index(i), stringType))
		}
	}
	return v.withWaiting()
}
