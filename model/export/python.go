package export

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/schema"
)

// pythonWidth is that of Black and Ruff.
const pythonWidth = 88

const (
	importPulumi = "import pulumi"
	importGCP    = "import pulumi_gcp as gcp"
	importRandom = "import pulumi_random as random"
	importAny    = "from typing import Any"
	importCast   = "from typing import Any, cast"
)

const pythonToJSON = `def to_json(value: object) -> str:
    """Spell JSON as Pulumi YAML does, so that the inputs stay the same."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    return re.sub("[<>&\u2028\u2029]", lambda char: f"\\u{ord(char[0]):04x}", text)`

type python struct {
	*plan
	style   Style
	imports map[string]bool
	bound   bindings // nil outside an apply
}

func printPython(chosen *selection, options Options) (*Result, error) {
	options.Style = cmp.Or(options.Style, Dict)
	lowered, err := lower(chosen, options)
	if err != nil {
		return nil, err
	}
	p := &python{plan: lowered, style: options.Style, imports: map[string]bool{}}
	body := lowered.newBody(pythonWidth, options)
	writeStatements(body, 0, lowered, sequence(word(Name, "config"), plain(" = pulumi.Config()")), p.statement, p.output)
	result := body.withComments(p.comments, Python).precededBy(p.head())
	result.Style, result.SDK, result.Notes, result.needsRandom = p.style, p.sdk, p.notes, p.usesRandom
	return result, nil
}

// writeStatements sets each resource apart, and keeps settings, variables and outputs together.
func writeStatements(body *page, depth int, lowered *plan, config code, statement func(*statement) code, output func(entry) code) {
	previous := formNull
	separate := func(next form) {
		if previous != formNull && (next != previous || next == formResource) {
			body.write(code{}, 0)
		}
		previous = next
	}
	if slices.ContainsFunc(lowered.statements, isOwnSetting) {
		separate(formSetting)
		body.write(config, depth)
	}
	for _, s := range lowered.statements {
		if kind := s.value.form; kind == formSetting || kind == formResource {
			separate(kind)
		} else {
			separate(formReference)
		}
		body.write(statement(s).at(s.path), depth)
	}
	for _, e := range lowered.outputs {
		separate(formData)
		body.write(output(e).at(e.path), depth)
	}
}

func (p *plan) writeLeftOut(head *page, language Language) {
	if p.leftOut != "" {
		head.write(sequence(word(Comment, commentText(" "+upperFirst(p.leftOut), language)), newline()), 0)
	}
}

func isOwnSetting(s *statement) bool { return s.value.form == formSetting && s.value.namespace == "" }

// head is the imports, in isort's order, and the functions that the statements call.
func (p *python) head() *page {
	head := &page{limit: pythonWidth}
	if p.imports[importCast] {
		delete(p.imports, importAny)
	}
	var standard, installed []string
	for _, line := range slices.Sorted(maps.Keys(p.imports)) {
		if strings.HasPrefix(line, importPulumi) {
			installed = append(installed, line)
		} else {
			standard = append(standard, line)
		}
	}
	slices.SortStableFunc(standard, func(a, b string) int { return cmp.Compare(b[0], a[0]) }) // "import" before "from"
	for _, lines := range [][]string{standard, installed} {
		for _, line := range lines {
			head.write(importLine(line), 0)
		}
		if len(lines) > 0 {
			head.write(code{}, 0)
		}
	}
	p.writeLeftOut(head, Python)
	if p.imports["import json"] {
		head.write(sequence(newline(), verbatim(pythonToJSON), newline(), newline()), 0)
	}
	return head
}

func importLine(line string) code {
	var words []code
	for text := range strings.SplitSeq(line, " ") {
		if isAmong(" import from as ", text) {
			words = append(words, word(Keyword, text))
		} else {
			words = append(words, plain(text))
		}
	}
	return sequence(separated(words, plain(" "))...)
}

func (p *python) pulumi(name string) code {
	p.imports[importPulumi] = true
	return plain("pulumi." + name)
}

func (p *python) gcp(module, name string) code {
	p.imports[importGCP] = true
	return sequence(plain(strings.TrimSuffix("gcp."+module, ".")+"."), word(Type, name))
}

// named is a class or function of a type's own package.
func (p *python) named(t *schema.Type, name string) code {
	switch t.Package {
	case "pulumi":
		return p.pulumi(name)
	case "random":
		p.imports[importRandom] = true
		return sequence(plain("random."), word(Type, name))
	}
	return p.gcp(t.Module, name)
}

// usesClass says how a block is written. A lookup always gets classes, since
// Pulumi sends the keys of a dictionary to it unchanged, in snake case.
func (p *python) usesClass(t *schema.Field) bool { return p.style == Args || isOfLookup(t) }

func (p *python) statement(s *statement) code {
	return sequence(word(Name, s.identifier), p.annotation(s.value), plain(" = "), p.standalone(s.value))
}

// annotation is there only where a type checker would infer a type that the SDK does not take.
func (p *python) annotation(v *value) code {
	switch {
	case v.form != formList && v.form != formMap && v.form != formObject || v.pending:
	case hasClass(v.of) && (!p.usesClass(v.of) || len(v.parts) == 0 && v.form == formList),
		!hasClass(v.of) && (v.holdsPending || len(v.children()) == 0 || !isScalar(v.of.Elem)):
		return sequence(plain(": "), p.typeName(v.of, v.namespace, v.holdsPending))
	}
	return code{}
}

func (p *python) typeName(t *schema.Field, module string, holdsPending bool) code {
	name := "str"
	switch t.Kind {
	case schema.List:
		return sequence(plain("list["), p.typeName(t.Elem, module, holdsPending), plain("]"))
	case schema.Map:
		return sequence(plain("dict[str, "), p.typeName(t.Elem, module, holdsPending), plain("]"))
	case schema.Object:
		if !p.usesClass(t) {
			return p.gcp(module, t.Class+"ArgsDict")
		}
		return p.gcp(module, t.Class+"Args")
	case schema.Any, schema.Asset:
		p.imports[importAny] = true
		return word(Type, "Any")
	case schema.Int, schema.Float, schema.Bool:
		name = scalarName(t, "str", "int", "float", "bool")
	}
	if holdsPending {
		return sequence(p.pulumi("Input["), word(Type, name), plain("]"))
	}
	return word(Type, name)
}

// scalarName picks the name for a type among those of string, integer, float and boolean.
func scalarName(t *schema.Field, names ...string) string {
	return names[slices.Index([]schema.Kind{schema.String, schema.Int, schema.Float, schema.Bool}, t.Kind)]
}

func (p *python) output(e entry) code {
	return call(p.pulumi("export"), p.value(e.key), p.standalone(e.value))
}

func (p *python) resource(v *value) code {
	class := p.named(v.sdkType, v.sdkType.PythonName())
	arguments := []code{p.value(textValue(v.text, nil))}
	if len(v.parts) > 0 {
		class, arguments = sequence(class, plain(".get")), append(arguments, p.value(v.parts[0]))
	}
	arguments = append(arguments, p.keywords(v.entries)...)
	arguments = append(arguments, p.options("ResourceOptions", v.options)...)
	return sequence(class, bracketed("(", arguments, ")", len(v.entries) > 0))
}

func (p *python) lookup(v *value) code {
	name := v.sdkType.PythonName()
	if v.pending {
		name += "_output"
	}
	options := "InvokeOptions"
	if v.waitsForResources() {
		options = "InvokeOutputOptions"
	}
	return call(p.named(v.sdkType, name), append(p.keywords(v.entries), p.options(options, v.options)...)...)
}

func keyword(name string, value code) code { return sequence(word(Field, name), plain("="), value) }

func (p *python) keywords(entries []entry) []code {
	arguments := make([]code, len(entries))
	for i, e := range entries {
		arguments[i] = keyword(e.field.PythonName(), p.standalone(e.value)).at(e.path)
	}
	return arguments
}

func (p *python) options(class string, options []entry) []code {
	if len(options) == 0 {
		return nil
	}
	arguments := make([]code, len(options))
	for i, e := range options {
		arguments[i] = keyword(e.key.text, p.option(e.value)).at(e.path)
	}
	return []code{keyword("opts", call(p.pulumi(class), arguments...)).at(options[0].path.Parent())}
}

func (p *python) option(v *value) code {
	var parts []code
	switch v.form {
	case formObject:
		for _, e := range v.entries {
			parts = append(parts, keyword(strings.Replace(e.field.Name, "type", "type_", 1), p.value(e.value)).at(e.path))
		}
		return call(p.pulumi(v.of.Class), parts...)
	case formList:
		for _, part := range v.parts {
			parts = append(parts, p.option(part))
		}
		return bracketed("[", parts, "]", false)
	}
	return p.standalone(v)
}

func (p *python) setting(v *value) code {
	config := word(Name, "config")
	if p.imports[importPulumi] = true; v.namespace != "" {
		config = call(p.pulumi("Config"), p.value(textValue(v.namespace, nil)))
	}
	method, arguments := ".require", []code{p.value(textValue(v.text, nil))}
	if len(v.parts) > 0 {
		method, arguments = ".get", append(arguments, p.value(v.parts[0]))
	}
	if v.pending {
		method += "_secret"
	}
	if isScalar(v.of) {
		method += scalarName(v.of, "", "_int", "_float", "_bool")
	} else {
		method += "_object"
	}
	return call(sequence(config, plain(method)), arguments...)
}
