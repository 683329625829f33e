package export

import (
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
)

// isFunction is false of a fn:: key that Pulumi does not know, and passes on as a map.
func isFunction(name string) bool {
	return slices.Contains(program.Builtins(), name) || strings.Contains(name[len("fn::"):], ":")
}

func callValue(name string, result *schema.Field, path program.Path, arguments ...*value) *value {
	v := (&value{form: formCall, text: name, of: result, path: path, parts: arguments}).withWaiting()
	v.pending = v.holdsPending
	return v
}

func (l *lowerer) call(name string, argument, node *program.Node, path program.Path, want *schema.Field) *value {
	inner := path.Key(node.Entries()[0].Key.Text)
	if invoke, ok := node.Invoke(); ok {
		return l.lookup(invoke, inner, path)
	}
	if isAmong(" fn::join fn::split fn::select fn::stackReference ", name) && (!argument.Is(program.List) || argument.Len() != 2) {
		return l.refuse(inner, "%s takes a list of exactly two items", name)
	}
	item := func(i int, want *schema.Field) *value { return l.operand(argument.Items()[i], inner.Index(i), want) }
	switch name {
	case "fn::secret":
		if hasClass(want) {
			return l.secret(l.inPlace(argument, inner, want))
		}
		return l.secret(l.value(argument, inner, want))
	case "fn::toJSON":
		v := (&value{form: formJSON, of: stringType, path: path, parts: []*value{l.value(argument, inner, anyType)}}).withWaiting()
		v.pending = v.holdsPending
		return l.withoutResources(v)
	case "fn::join":
		return l.join(item(0, stringType), item(1, nil), path)
	case "fn::split":
		if separator := item(0, stringType); separator.form != formText || separator.text != "" {
			return callValue(name, stringsType, path, separator, item(1, stringType))
		}
		return l.refuse(inner, "fn::split cannot be exported with an empty separator")
	case "fn::select":
		return l.selectFrom(item(0, intType), item(1, nil), path)
	case "fn::length", "fn::singleOrNone":
		return l.ofCollection(name, l.operand(argument, inner, nil), path)
	case "fn::unsecret":
		return l.unsecret(l.value(argument, inner, want))
	case "fn::pulumiResourceName", "fn::pulumiResourceType":
		return l.aboutResource(name, l.operand(argument, inner, resourceType), path)
	case "fn::stackReference":
		return l.stackOutput(item(0, stringType), item(1, stringType), node, path)
	case "fn::assetArchive":
		return l.assetArchive(argument, inner, path)
	case "fn::readFile", "fn::filebase64", "fn::filebase64sha256", "fn::toBase64", "fn::fromBase64", "fn::sha1":
		return callValue(name, stringType, path, l.operand(argument, inner, stringType))
	case "fn::fileAsset", "fn::stringAsset", "fn::remoteAsset", "fn::fileArchive", "fn::remoteArchive":
		return callValue(name, assetType, path, l.operand(argument, inner, stringType))
	}
	return l.refuse(inner, "%s cannot be exported as %s; export as YAML, or choose other resources with --only", name, l.options.Language.Title())
}

func (l *lowerer) operand(node *program.Node, path program.Path, want *schema.Field) *value {
	v := l.value(node, path, want)
	if v.form == formNull {
		return l.refuse(path, "the function's argument is empty")
	}
	return v
}

func (l *lowerer) withoutResources(v *value) *value {
	if v.isResource() {
		return l.refuse(v.path, "a whole resource cannot be part of JSON; refer to one of its values")
	}
	if v.form == formJSON || v.form == formList || v.form == formMap {
		for _, child := range v.children() {
			l.withoutResources(child)
		}
	}
	return v
}

func (l *lowerer) join(separator, list *value, path program.Path) *value {
	if list.form != formList {
		return callValue("fn::join", stringType, path, separator, l.fit(list, stringsType))
	}
	var pieces []*value
	for i, item := range list.parts {
		if i > 0 {
			pieces = append(pieces, separator)
		}
		pieces = append(pieces, item)
	}
	return l.template(pieces, path)
}

func (l *lowerer) ofCollection(name string, of *value, path program.Path) *value {
	switch isLength := name == "fn::length"; {
	case isLength && (of.of.Kind == schema.List || of.of.Kind == schema.Map):
		return callValue(name, intType, path, of)
	case isLength:
		// Pulumi counts a string's characters as a reader sees them, and neither language can by itself.
		return l.refuse(path, "fn::length can be exported for a list or a map, not for %s", describe(of))
	case of.of.Kind != schema.List || of.form == formList && len(of.parts) > 1:
		return l.refuse(path, "%s takes a list of at most one item", name)
	case of.form == formList && len(of.parts) == 1:
		return of.parts[0]
	case of.form == formList:
		return &value{of: anyType, path: path}
	case l.options.Style == DSL:
		return l.refuse(path, "the Kotlin DSL takes no value that %s may leave empty%s", name, useBuilder)
	}
	v := callValue(name, of.of.Elem, path, of)
	v.optional = true
	return v
}

// aboutResource gives a resource's name or type, which the program's text says already.
func (l *lowerer) aboutResource(name string, resource *value, path program.Path) *value {
	switch {
	case !resource.isResource():
		return resource // it was refused
	case name == "fn::pulumiResourceName":
		return textValue(resource.source.value.text, path)
	}
	return textValue(resource.source.value.sdkType.FullToken, path)
}

// stackOutput lowers fn::stackReference, which reads each stack once.
func (l *lowerer) stackOutput(stack, output *value, node *program.Node, path program.Path) *value {
	if stack.form != formText || output.form != formText {
		return l.refuse(path, "fn::stackReference can be exported only with plain names; declare a %s", schema.StackReference)
	}
	key := "stack " + stack.text
	if l.declared[key] == nil {
		t := schema.Resource(schema.StackReference, l.sdk)
		l.requireLibrary(t, path)
		l.declare(key, nil, node, func() *value { return &value{form: formResource, of: resourceType, sdkType: t, text: stack.text} })
	}
	return l.access(l.referTo(l.declared[key][0], path), program.PathOf("outputs", output.text), path)
}

func (l *lowerer) assetArchive(files *program.Node, inner, path program.Path) *value {
	if !files.Is(program.Map) || files.Len() == 0 {
		return l.refuse(inner, "fn::assetArchive takes a map of names to assets")
	}
	return callValue("fn::assetArchive", assetType, path, l.mapping(files, inner, &schema.Field{Kind: schema.Map, Elem: assetType}))
}

func (l *lowerer) unsecret(v *value) *value {
	switch {
	case !v.waits():
		return v
	case !v.pending:
		return l.refuse(v.path, "fn::unsecret can be exported only around one value; put it on each secret inside")
	}
	return &value{form: formUnsecret, of: v.of, path: v.path, pending: true, optional: v.optional, lenient: v.lenient, parts: []*value{v}}
}

// secret hides the fields of a block one by one, since the SDKs' builders make plain blocks.
func (l *lowerer) secret(v *value) *value {
	if v.isDeclaredInput() {
		v = v.source.value
	}
	if v.form == formNull {
		return v
	}
	if v.form != formObject && (v.form != formList || !hasClass(v.of)) {
		return &value{form: formSecret, of: v.of, path: v.path, pending: true, optional: v.optional, lenient: v.lenient, parts: []*value{v}}
	}
	hidden := *v
	hidden.parts, hidden.entries = slices.Clone(v.parts), slices.Clone(v.entries)
	for i, part := range v.parts {
		hidden.parts[i] = l.secret(part)
	}
	for i, e := range v.entries {
		hidden.entries[i].value = l.secret(e.value)
	}
	return hidden.withWaiting()
}

func (l *lowerer) lookup(invoke program.Invoke, callPath, path program.Path) *value {
	t := schema.Function(invoke.Function, l.sdk)
	if t == nil {
		return l.refuseType(callPath, invoke.Function, "lookup", schema.AllFunctions)
	}
	v := &value{form: formLookup, sdkType: t, of: t.Outputs(), path: path}
	v.entries = l.inputs(t, func(string) (program.Path, *program.Node) { return path.Join(invoke.ArgumentsPath), invoke.Arguments })
	v.options = l.resourceOptions(invoke.Options, callPath.Key("options"), t, true)
	waits := v.withWaiting().holdsPending
	v.pending, v.holdsPending = waits || v.waitsForResources() || l.options.Style == Builder, false
	if l.options.Style == DSL && (waits || len(v.options) > 0) {
		return l.refuse(callPath, "a lookup in the Kotlin DSL takes neither outputs nor options%s", useBuilder)
	}
	if invoke.Return == "" {
		return v
	}
	return l.access(v, program.PathOf(invoke.Return), path)
}
