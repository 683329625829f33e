package export

import (
	"strconv"
	"strings"

	"github.com/tpuscope/tpuscope/model/lazy"
	"github.com/tpuscope/tpuscope/model/schema"
)

// standalone is value, for a place where a string may take several lines.
func (p *python) standalone(v *value) code {
	parts := v.parts
	if v.form == formText {
		parts = []*value{v}
	} else if v.form != formTemplate || v.pending && p.bound == nil {
		return p.value(v)
	}
	lines := stringLines(parts)
	if len(lines) < 2 {
		return p.value(v)
	}
	literals := make([]code, len(lines))
	for i, line := range lines {
		literal, ok := p.literal(line)
		if !ok {
			return p.value(v)
		}
		literals[i] = literal
	}
	return group(plain("("), indented(newline(), sequence(separated(literals, newline())...)), newline(), plain(")")).at(v.path)
}

func (p *python) value(v *value) code {
	if parameter, ok := p.bound[v]; ok {
		return parameter
	}
	return p.unlabelled(v).at(v.path)
}

func (p *python) values(values []*value) []code {
	codes := make([]code, len(values))
	for i, v := range values {
		codes[i] = p.standalone(v)
	}
	return codes
}

func (p *python) unlabelled(v *value) code {
	if v.pending && p.bound == nil {
		switch v.form {
		case formTemplate:
			format, arguments := asFormat(v.parts, "{}", braceEscaper.Get())
			return call(p.pulumi("Output.format"), p.values(append([]*value{format}, arguments...))...)
		case formMap, formCall, formJSON, formData:
			return p.apply(v)
		}
	}
	switch v.form {
	case formText:
		literal, _ := p.literal([]*value{v})
		return literal
	case formNumber:
		return word(Number, v.text)
	case formBool:
		return word(Keyword, upperFirst(v.text))
	case formTemplate:
		if literal, ok := p.literal(v.parts); ok {
			return literal
		}
		format, arguments := asFormat(v.parts, "{}", braceEscaper.Get())
		return call(sequence(p.standalone(format), plain(".format")), p.values(arguments)...)
	case formList:
		return bracketed("[", p.values(v.parts), "]", false)
	case formMap, formObject:
		return p.dictionary(v)
	case formReference:
		return word(Name, v.source.identifier)
	case formAccess:
		return p.access(v)
	case formCall:
		return p.call(v)
	case formSecret:
		if v.parts[0].pending { // mypy cannot infer the type of Output.secret(an Output)
			return call(sequence(p.value(v.parts[0]), plain(".apply")), p.pulumi("Output.secret"))
		}
		return call(p.pulumi("Output.secret"), p.standalone(v.parts[0]))
	case formUnsecret:
		return call(p.pulumi("Output.unsecret"), p.value(v.parts[0]))
	case formJSON:
		p.imports["import json"], p.imports["import re"] = true, true
		return call(plain("to_json"), p.value(v.parts[0]))
	case formData:
		return p.data(p.value(v.parts[0]), v.parts[0].of, v.parts[0].optional)
	case formUnchecked:
		return p.unchecked(p.value(v.parts[0]))
	case formSetting:
		return p.setting(v)
	case formLookup:
		return p.lookup(v)
	case formResource:
		return p.resource(v)
	}
	return word(Keyword, "None")
}

var braceEscaper = lazy.Of(newBraceEscaper)

func newBraceEscaper() *strings.Replacer { return strings.NewReplacer("{", "{{", "}", "}}") }

// literal is a string or an f-string. It is not ok for parts that an f-string cannot hold before Python 3.12.
func (p *python) literal(parts []*value) (literal code, ok bool) {
	var text string
	prefix := ""
	for _, part := range parts {
		if part.form == formText {
			text += part.text
		} else {
			prefix = "f"
		}
	}
	quote := '"'
	if strings.Count(text, `"`) > strings.Count(text, "'") {
		quote = '\''
	}
	if prefix == "" {
		return word(String, string(quote)+escape(text, quote, Python)+string(quote)), true
	}
	pieces := []code{word(String, prefix+string(quote))}
	for _, part := range parts {
		if part.form == formText {
			pieces = append(pieces, word(String, braceEscaper.Get().Replace(escape(part.text, quote, Python))))
			continue
		}
		printed := p.value(part)
		expression := printed.oneLine()
		if printed.width == tooWide || strings.ContainsAny(expression, `"'\{}:#!`) {
			return code{}, false
		}
		pieces = append(pieces, word(Name, "{"+expression+"}"))
	}
	return sequence(append(pieces, word(String, string(quote)))...), true
}

func (p *python) dictionary(v *value) code {
	if v.form == formObject && p.usesClass(v.of) {
		return sequence(p.gcp(v.namespace, v.of.Class+"Args"), bracketed("(", p.keywords(v.entries), ")", len(v.entries) > 1))
	}
	items := make([]code, len(v.entries))
	for i, e := range v.entries {
		var key code
		if e.field != nil {
			key = word(Field, `"`+e.field.PythonName()+`"`)
		} else {
			key = p.value(e.key)
		}
		items[i] = sequence(key, plain(": "), p.standalone(e.value)).at(e.path)
	}
	return bracketed("{", items, "}", len(items) > 1)
}

// outputMembers are Output's own attributes, which hide a field of the same name.
const outputMembers = " all apply concat format from_input future get is_known is_secret json_dumps json_loads recover resources secret unsecret "

func (p *python) access(v *value) code {
	base := v.parts[0]
	result := p.value(base)
	mayBeNone := base.optional
	ofStack := base.isResource() && base.source.value.sdkType.Token == schema.StackReference && len(v.steps) > 1 && v.steps[0].Key == "outputs"
	for i, s := range v.steps {
		if mayBeNone && !v.pending {
			result = p.unchecked(result)
		}
		onOutput := v.pending && (i > 0 || !base.isResource())
		switch name := s.to.PythonName(); {
		case ofStack && i == 0:
		case ofStack && i == 1:
			result = call(sequence(result, plain(".get_output")), p.value(textValue(s.Key, nil)))
		case s.IsIndex:
			result = sequence(result, plain("["), word(Number, strconv.Itoa(s.Index)), plain("]"))
		case !s.isField():
			result = sequence(result, plain("["), p.value(textValue(s.Key, nil)), plain("]"))
		case onOutput && isAmong(outputMembers, name):
			result = sequence(result, plain("["), word(Field, `"`+name+`"`), plain("]"))
		default:
			result = sequence(result, plain("."), word(Field, name))
		}
		mayBeNone = s.isOptional()
	}
	return result
}

func (p *python) unchecked(value code) code {
	p.imports[importCast] = true
	return call(plain("cast"), word(Type, "Any"), value)
}

func (p *python) call(v *value) code {
	f := functionNamed(v.text)
	for line := range strings.FieldsFuncSeq(f.pythonImports, isComma) {
		p.imports[line] = true
	}
	return fill(f.python, p.values(v.parts))
}

// apply computes v once the Outputs in it are known.
func (p *python) apply(v *value) code {
	lifted := lift(v)
	outputs := p.values(lifted.outputs)
	source, label := outputs[0], lifted.outputs[0].label()
	if len(outputs) > 1 {
		source, label = call(p.pulumi("Output.all"), outputs...), "values"
	} else if only := lifted.outputs[0]; only.form == formUnchecked {
		label = only.parts[0].label()
	}
	parameter := p.names.take(label, "value")
	defer p.names.release(parameter)
	p.bound = lifted.bind(func(slot int) code {
		if len(outputs) > 1 {
			return word(Name, parameter+"["+strconv.Itoa(slot)+"]")
		}
		return word(Name, parameter)
	})
	body := p.unlabelled(v)
	p.bound = nil
	lambda := sequence(word(Keyword, "lambda "), word(Name, parameter), plain(": "), body)
	return sequence(source, plain(".apply"), group(plain("("), indented(breakOr(""), lambda), breakOr(""), plain(")")))
}

// data spells out a value of the SDK's classes as lists and dictionaries, with Pulumi's own field names.
func (p *python) data(source code, t *schema.Field, optional bool) code {
	var result code
	switch {
	case !hasClass(t):
		return source
	case t.Kind == schema.Object:
		items := make([]code, len(t.Fields))
		for i, field := range t.Fields {
			part := p.data(sequence(source, plain("."+field.PythonName())), field, !field.Required)
			items[i] = sequence(word(String, `"`+field.Name+`"`), plain(": "), part)
		}
		result = bracketed("{", items, "}", false)
	default:
		item := p.names.take(singular(t.Name), "item")
		defer p.names.release(item)
		each := p.data(word(Name, item), t.Elem, false)
		loop := sequence(word(Keyword, "for "), word(Name, item), word(Keyword, " in "), source)
		if optional {
			loop, optional = sequence(loop, word(Keyword, " or "), plain("[]")), false
		}
		result = group(plain("["), indented(breakOr(""), each, breakOr(" "), loop), breakOr(""), plain("]"))
	}
	if optional {
		return sequence(source, word(Keyword, " and "), result)
	}
	return result
}
