package export

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tpuscope/tpuscope/model/match"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
)

func textValue(text string, path program.Path) *value {
	return &value{form: formText, of: stringType, text: text, path: path}
}

// value lowers a node for a place of the wanted type. With none wanted, it keeps its own.
func (l *lowerer) value(node *program.Node, path program.Path, want *schema.Field) *value {
	if l.budget--; l.budget < 0 {
		return l.refuse(path, "the program's variables expand to more than the limit of %d values", maxValues)
	}
	if name, argument, isCall := node.Call(); isCall && isFunction(name) {
		return l.fit(l.call(name, argument, node, path, want), want)
	}
	switch {
	case node == nil || node.Kind == program.Null || l.refusal != nil:
		return &value{of: anyType, path: path}
	case node.Kind == program.Alias:
		return l.refuse(path, "Pulumi refuses the alias *%s; use a variable", node.Text)
	case node.Kind == program.Bool:
		return l.fit(&value{form: formBool, of: boolType, text: strconv.FormatBool(node.True()), path: path}, want)
	case node.Kind == program.Number:
		return l.fit(l.number(node, path), want)
	case node.Kind == program.String:
		return l.fit(l.text(node, path, want), want)
	case node.Kind == program.List:
		return l.list(node, path, want)
	case want != nil && want.Kind == schema.Object:
		return l.object(node, path, want)
	}
	return l.mapping(node, path, want)
}

func (l *lowerer) number(node *program.Node, path program.Path) *value {
	number, ok := node.Float()
	if !ok {
		return l.refuse(path, "%s is not a finite number", node.Text)
	}
	v := &value{form: formNumber, of: floatType, text: strconv.FormatFloat(number, 'f', -1, 64), path: path}
	if number == math.Trunc(number) && math.Abs(number) < 1<<53 {
		v.of = intType
	}
	return v
}

func (l *lowerer) text(node *program.Node, path program.Path, want *schema.Field) *value {
	if !strings.Contains(node.Text, "$") {
		return textValue(node.Text, path)
	}
	if ref := node.Ref(); ref != nil {
		return l.reference(*ref, path, want)
	}
	parts, err := program.Split(node.Text)
	if err != nil {
		return l.refuse(path, "%v; write $$ for a dollar sign", err)
	}
	pieces := make([]*value, len(parts))
	for i, part := range parts {
		if pieces[i] = textValue(part.Text, path); part.Ref != nil {
			pieces[i] = l.reference(*part.Ref, path, nil)
		}
	}
	return l.template(pieces, path)
}

// template joins pieces of text, and merges those that are literal.
func (l *lowerer) template(pieces []*value, path program.Path) *value {
	v := &value{form: formTemplate, of: stringType, path: path}
	var literal strings.Builder
	endLiteral := func() {
		if literal.Len() > 0 {
			v.parts = append(v.parts, textValue(literal.String(), path))
			literal.Reset()
		}
	}
	var add func(pieces []*value)
	add = func(pieces []*value) {
		for _, piece := range pieces {
			switch {
			case piece.form == formText || piece.form == formNumber || piece.form == formBool:
				literal.WriteString(piece.text)
			case piece.form == formTemplate:
				add(piece.parts)
			case piece.form == formNull || piece.isResource() || !isScalar(piece.of) && piece.of.Kind != schema.Any:
				l.refuse(path, "%s cannot be part of a string; refer to one of its values", describe(piece))
			default:
				endLiteral()
				if piece.of.Kind == schema.Bool && l.options.Language == Python {
					piece = callValue("boolText", stringType, path, piece)
				}
				v.parts = append(v.parts, piece)
			}
		}
	}
	add(pieces)
	if len(v.parts) == 0 {
		return textValue(literal.String(), path)
	}
	endLiteral()
	v.pending = v.withWaiting().holdsPending
	return v
}

// elementOf is the type that a collection's values are lowered for, or nil if the collection does not fit.
func elementOf(want *schema.Field, kind schema.Kind) *schema.Field {
	switch {
	case want == nil || want == anyType || want.Kind == schema.Any && want != resourceType:
		return anyType
	case want.Kind == kind:
		return want.Elem
	}
	return nil
}

func (l *lowerer) list(node *program.Node, path program.Path, want *schema.Field) *value {
	element := elementOf(want, schema.List)
	if element == nil {
		return l.refuseKind(path, "a list", want)
	}
	v := &value{form: formList, path: path, namespace: l.module()}
	for i, item := range node.Items() {
		part := l.value(item, path.Index(i), element)
		if part.form == formNull && element != anyType {
			l.refuse(path.Index(i), "this item of the list is empty")
		}
		v.parts = append(v.parts, part)
	}
	return l.collection(v, schema.List, want, v.parts)
}

func (l *lowerer) mapping(node *program.Node, path program.Path, want *schema.Field) *value {
	element := elementOf(want, schema.Map)
	if element == nil {
		return l.refuseKind(path, "a map", want)
	}
	v := &value{form: formMap, path: path}
	var values []*value
	for _, written := range node.Entries() {
		at := path.Key(written.Key.Text)
		e := entry{key: l.value(written.Key, at, stringType), value: l.value(written.Value, at, element), path: at}
		if e.key.form == formNull {
			l.refuse(at, "a key cannot be empty")
		}
		if e.value.form != formNull || element == anyType {
			v.entries, values = append(v.entries, e), append(values, e.value)
			v.pending = v.pending || e.key.pending
		}
	}
	return l.collection(v, schema.Map, want, values)
}

// collection gives a list or map its type. In Kotlin a typed one that holds an Output must be an Output itself.
func (l *lowerer) collection(v *value, kind schema.Kind, want *schema.Field, values []*value) *value {
	v.withWaiting()
	if want != nil && want.Kind == kind {
		v.of = want
		v.pending = v.pending || l.options.Language == Kotlin && v.holdsPending && !hasClass(want)
		return v
	}
	v.of = &schema.Field{Kind: kind, Required: true, Elem: anyType}
	differs := func(other *value) bool { return !sameType(other.of, values[0].of) }
	if len(values) > 0 && isScalar(values[0].of) && !slices.ContainsFunc(values, differs) {
		v.of.Elem = values[0].of
	}
	return v
}

func (l *lowerer) module() string {
	if l.owner == nil {
		return ""
	}
	return l.owner.Module
}

func (l *lowerer) object(node *program.Node, path program.Path, want *schema.Field) *value {
	v := &value{form: formObject, of: want, path: path, namespace: l.module(), entries: make([]entry, 0, node.Len())}
	for _, written := range node.Entries() {
		at := path.Key(written.Key.Text)
		field := want.Field(written.Key.Text)
		if field == nil {
			return l.refuseField(at, want)
		}
		child := l.value(written.Value, at, field)
		// A lookup's blocks take outputs, though their types say otherwise.
		if l.options.Language == Python && isOfLookup(want) && child.waits() && !hasClass(field) {
			child = uncheckedValue(child, field).withWaiting()
		}
		if child.form != formNull {
			v.entries = append(v.entries, entry{field: field, value: child, path: at})
		}
	}
	return v.withWaiting()
}

func (l *lowerer) refuseField(path program.Path, object *schema.Field) *value {
	name := path.Last().Key
	if l.owner != nil {
		steps := append(stepsTo(l.owner.Inputs(), object), name)
		if gap := schema.FieldHistory(l.owner.Token, steps...).Gap(l.sdk); gap != "" {
			return l.refuseGap(path, strings.Join(steps, "."), gap)
		}
	}
	return l.refuse(path, "there is no field %q here; %s", name, match.Hint(name, object.Names()))
}

// stepsTo names the fields that lead from one object to another, which a variable may have supplied.
func stepsTo(from, to *schema.Field) []string {
	for _, field := range from.Fields {
		inner := field
		for inner.Elem != nil {
			inner = inner.Elem
		}
		if steps := stepsTo(inner, to); inner == to || steps != nil {
			return append([]string{field.Name}, steps...)
		}
	}
	return nil
}

// fit converts a value to the wanted type where the provider would, and refuses it where Pulumi would.
func (l *lowerer) fit(v *value, want *schema.Field) *value {
	literal := v.form == formNumber || v.form == formBool
	switch {
	case want == nil || v.form == formNull || want == resourceType && v.isResource():
		return v
	case want == resourceType:
	case want.Kind == schema.Any:
		return l.asData(v)
	case v.isResource() && want.Kind == schema.String:
		return l.access(v, program.PathOf("id"), v.path) // what a provider is given for a whole resource
	case v.isResource():
	case v.of.Kind == schema.Any && v.form != formData && (want.Kind != schema.String || v.pending && l.options.Language == Python):
		return l.typed(v, want)
	case want.Kind == schema.Int && v.of.Kind == schema.Float && !literal:
		return callValue("int", intType, v.path, v)
	case want.Kind == schema.Int && literal && l.options.Language == Kotlin && v.of.Kind == schema.Int && !fitsInt32(v.text):
		return l.refuse(v.path, "%s is too large for an Int in Kotlin", v.text)
	case hasClass(want) && v.form != formObject && v.form != formList && !v.isDeclaredInput():
		return l.outputAsInput(v, want)
	case sameType(v.of, want):
		return l.asCertain(v, want)
	case want.Kind == schema.String && literal:
		return textValue(v.text, v.path)
	case want.Kind == schema.String && v.of.Kind == schema.Bool:
		return callValue("boolText", stringType, v.path, v)
	case want.Kind == schema.String && (isScalar(v.of) || v.of.Kind == schema.Any):
		return callValue("text", stringType, v.path, v)
	case want.Kind == schema.Float && v.of.Kind == schema.Int && l.options.Language == Python:
		return l.asCertain(v, want)
	case want.Kind == schema.Float && v.of.Kind == schema.Int && literal:
		return &value{form: formNumber, of: floatType, text: v.text, path: v.path}
	case want.Kind == schema.Float && v.of.Kind == schema.Int:
		return callValue("double", floatType, v.path, v)
	case v.of.Kind == want.Kind && l.options.Language == Python && (v.of.Elem.Kind == schema.Any || want.Elem.Kind == schema.Any):
		return l.asCertain(v, want)
	}
	return l.refuseKind(v.path, describe(v), want)
}

// typed takes a value whose type only shows when the program runs for one of the wanted type.
func (l *lowerer) typed(v *value, want *schema.Field) *value {
	switch {
	case l.options.Language == Python:
		same := *v
		same.of, same.lenient = want, true
		return &same
	case isScalar(want) || want.Elem != nil && want.Elem.Kind == schema.String:
		return callValue("as "+want.Kind.String(), want, v.path, v)
	}
	return l.refuse(v.path, "Kotlin cannot take a value of no known type for %s; write it out, field by field", describeType(want))
}

func fitsInt32(digits string) bool {
	_, err := strconv.ParseInt(digits, 10, 32)
	return err == nil
}

// isDeclaredInput is true of a variable that was declared as one of the SDK's input classes.
func (v *value) isDeclaredInput() bool {
	return v.form == formReference && (v.source.value.form == formObject || v.source.value.form == formList && hasClass(v.of))
}

// asCertain tells Python's type checkers to let an output through that may be None.
func (l *lowerer) asCertain(v *value, want *schema.Field) *value {
	takesNone := !want.Required && (l.sdk.Major() >= 10 || !v.pending)
	if l.options.Language != Python || !v.optional || v.lenient || takesNone {
		return v
	}
	return uncheckedValue(v, v.of)
}

func uncheckedValue(v *value, of *schema.Field) *value {
	return &value{form: formUnchecked, of: of, path: v.path, pending: v.pending, parts: []*value{v}}
}

// asData keeps the field names that YAML gives to an output. Java's classes could not be exported at all.
func (l *lowerer) asData(v *value) *value {
	if v.isResource() && l.options.Style == DSL {
		return l.refuse(v.path, "the Kotlin DSL cannot use a whole resource as a value%s", useBuilder)
	}
	if !hasClass(v.of) {
		return v
	}
	return &value{form: formData, of: anyType, path: v.path, pending: v.pending, parts: []*value{v}}
}

// outputAsInput passes one resource's block to another. The SDKs have different classes for the two.
func (l *lowerer) outputAsInput(v *value, want *schema.Field) *value {
	switch {
	case v.of.Kind != want.Kind || !hasClass(v.of):
		return l.refuseKind(v.path, describe(v), want)
	case l.options.Language == Python:
		return uncheckedValue(v, want)
	case want.Kind != schema.Object:
		return l.refuse(v.path, "Kotlin has different classes for these items as outputs and as inputs; write the list out, item by item")
	}
	copied := &value{form: formObject, of: want, path: v.path, namespace: l.module()}
	for _, field := range want.Fields {
		if v.of.Field(field.Name) != nil {
			part := l.fit(l.access(v, program.PathOf(field.Name), v.path), field)
			copied.entries = append(copied.entries, entry{field: field, value: part, path: v.path})
		}
	}
	return copied.withWaiting()
}

func (l *lowerer) refuseKind(path program.Path, found string, want *schema.Field) *value {
	name := "this place"
	if want.Name != "" {
		name = want.Name
	}
	return l.refuse(path, "%s takes %s, not %s", name, describeType(want), found)
}

func describe(v *value) string {
	if v.form == formNull {
		return "an empty value"
	}
	return describeType(v.of)
}

func describeType(t *schema.Field) string {
	name := t.Kind.String()
	switch {
	case t == resourceType:
		return "a whole resource"
	case t.Elem != nil && t.Elem != resourceType:
		return "a " + name + " of " + t.Elem.Kind.String() + "s"
	case strings.ContainsAny(name[:1], "aio"):
		return "an " + name
	}
	return "a " + name
}
