package export

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/schema"
	"github.com/tpuscope/tpuscope/model/words"
)

const kotlinWidth = 100

const kotlinToJSON = `// Spells JSON as Pulumi YAML does, so that the inputs stay the same.
fun toJson(value: Any?): String =
    GsonBuilder().disableHtmlEscaping().serializeNulls().create().toJson(value)
        .replace(Regex("[<>&]")) { "\\u%04x".format(it.value[0].code) }`

// manyResources is about where one function reaches the JVM's limit of 64 KiB of bytecode.
const manyResources = 300

type kotlin struct {
	*plan
	dsl       bool
	imports   map[string]string // by full name, what the code calls it
	imported  map[string]bool   // the latter
	bound     bindings          // nil outside an apply
	needsJSON bool
}

func printKotlin(chosen *selection, options Options) (*Result, error) {
	lowered, err := lower(chosen, options)
	if err != nil {
		return nil, err
	}
	k := &kotlin{plan: lowered, dsl: options.Style == DSL, imports: map[string]string{}, imported: map[string]bool{}}
	body, depth := lowered.newBody(kotlinWidth, options), 2
	if options.Snippet {
		depth = 0
	}
	writeStatements(body, depth, lowered, sequence(word(Keyword, "val "), word(Name, "config"), plain(" = ctx.config()")), k.statement, k.output)
	if !options.Snippet {
		body.write(plain("}"), 1)
		body.write(plain("}"), 0)
	}
	result := body.withComments(k.comments, Kotlin).precededBy(k.head(options.Snippet, depth))
	result.Style, result.SDK, result.Notes, result.needsGson = options.Style, k.sdk, k.notes, k.needsJSON
	result.needsRandom = k.usesRandom
	if count := len(chosen.resources); count > manyResources {
		result.Notes = append(result.Notes, fmt.Sprintf("%d resources may be too many for one JVM method; if the compiler says so, split main into functions", count))
	}
	return result, nil
}

func (k *kotlin) head(snippet bool, depth int) *page {
	head := &page{limit: kotlinWidth}
	var needs []string
	for _, library := range libraries(k.dsl, k.sdk, k.usesRandom, k.needsJSON) {
		if library.artifact != "pulumi" && library.artifact != "kotlin-stdlib" {
			needs = append(needs, library.String())
		}
	}
	head.write(word(Comment, "// Needs "+words.And(needs)), 0)
	switch {
	case snippet:
	case k.dsl:
		k.use("com.pulumi.kotlin.Pulumi")
	default:
		k.use("com.pulumi.Pulumi")
	}
	if k.needsJSON {
		k.use("com.google.gson.GsonBuilder")
	}
	for _, full := range slices.Sorted(maps.Keys(k.imports)) {
		if alias := k.imports[full]; strings.HasSuffix(full, "."+alias) {
			head.write(importLine("import "+full), 0)
		} else {
			head.write(importLine("import "+full+" as "+alias), 0)
		}
	}
	head.write(code{}, 0)
	k.writeLeftOut(head, Kotlin)
	if snippet {
		head.write(word(Comment, "// Inside Pulumi.run { ctx -> ... }"), 0)
	} else {
		head.write(sequence(word(Keyword, "fun "), plain("main() {")), 0)
		head.write(sequence(word(Type, "Pulumi"), plain(".run { ctx ->")), 1)
	}
	if k.needsJSON {
		head.write(sequence(verbatim(kotlinToJSON), newline()), depth)
	}
	return head
}

// use imports a class or function. Of two that share a name, the second gets its module as a prefix.
func (k *kotlin) use(full string) code {
	name, known := k.imports[full]
	if !known {
		name = full[strings.LastIndexByte(full, '.')+1:]
		inSDK, isGCP := strings.CutPrefix(full, "com.pulumi.gcp.")
		module, _, inModule := strings.Cut(strings.TrimPrefix(inSDK, "com.pulumi."), ".")
		if !inModule {
			module = "gcp"
		}
		if name == upperFirst(name) {
			module = upperFirst(module)
		}
		for k.imported[name] || isGCP && (isAmong(kotlinClasses, name) || isAmong(kotlinKeywords, name)) {
			name = module + upperFirst(name)
		}
		k.imports[full], k.imported[name] = name, true
	}
	return word(Type, name)
}

// named imports a name from the package of a type, or from the inputs package below it.
func (k *kotlin) named(t *schema.Type, name string) code {
	if t.Token == schema.StackReference {
		return k.use("com.pulumi.resources." + name)
	}
	return k.fromSDK(t.Package, t.Module, name)
}

func (k *kotlin) fromSDK(provider, module, name string) code {
	full := "com.pulumi." + provider + "."
	if module != "" {
		full += module + "."
	}
	if k.dsl {
		full += "kotlin."
	}
	return k.use(full + name)
}

func (k *kotlin) outputClass(method string) code {
	return sequence(k.use("com.pulumi.core.Output"), plain("."+method))
}

func (k *kotlin) statement(s *statement) code {
	return sequence(word(Keyword, "val "), word(Name, s.identifier), plain(" = "), k.value(s.value))
}

func (k *kotlin) output(e entry) code {
	return call(plain("ctx.export"), k.value(e.key), k.asOutput(e.value))
}

func (k *kotlin) asOutput(v *value) code {
	if v.pending {
		return k.value(v)
	}
	return call(k.outputClass("of"), k.value(v))
}

func (k *kotlin) setting(v *value) code {
	config := word(Name, "config")
	if v.namespace != "" {
		config = call(plain("ctx.config"), k.value(textValue(v.namespace, nil)))
	}
	key := k.value(textValue(v.text, nil))
	method := func(name string, arguments ...code) code { return call(sequence(config, plain(name)), arguments...) }
	var read code
	switch {
	case v.pending && !isScalar(v.of):
		return method(".requireSecretObject", key, k.shape(v.of))
	case v.pending:
		return method(".requireSecret"+scalarName(v.of, "", "Integer", "Double", "Boolean"), key)
	case !isScalar(v.of):
		read = method(".getObject", key, k.shape(v.of))
	case len(v.parts) == 0 && v.of.Kind != schema.Float:
		return method(".require"+scalarName(v.of, "", "Integer", "", "Boolean"), key)
	default:
		read = method(".get"+scalarName(v.of, "", "Integer", "Double", "Boolean"), key)
	}
	if len(v.parts) == 0 {
		return sequence(read, plain(".orElseThrow()"))
	}
	return call(sequence(read, plain(".orElse")), k.value(v.parts[0]))
}

func (k *kotlin) shape(t *schema.Field) code {
	shape := k.use("com.pulumi.core.TypeShape")
	element := plain("Any::class.java")
	if isScalar(t.Elem) {
		element = plain(scalarName(t.Elem, "String::class.java", "Int::class.javaObjectType", "Double::class.javaObjectType", "Boolean::class.javaObjectType"))
	}
	if t.Kind == schema.List {
		return call(sequence(shape, plain(".list")), element)
	}
	return call(sequence(shape, plain(".map")), plain("String::class.java"), element)
}

func (k *kotlin) typeName(t *schema.Field, module string) code {
	switch {
	case isScalar(t):
		return word(Type, scalarName(t, "String", "Int", "Double", "Boolean"))
	case t.Kind == schema.Object:
		return k.fromSDK("gcp", module, "inputs."+t.Class+"Args")
	}
	return word(Type, "Any")
}

// member is a field's name as a setter or getter. Java adds an underscore to its reserved words; the DSL does not.
func (k *kotlin) member(name string) code {
	switch {
	case !k.dsl && isAmong(reservedInJava, name):
		name += "_"
	case isAmong(kotlinKeywords, name):
		name = "`" + name + "`"
	}
	return word(Field, name)
}
