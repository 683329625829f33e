package recipe

import (
	"slices"

	"github.com/tpuscope/tpuscope/model/form"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
)

// A blueprint is a resource that a recipe is putting together.
type blueprint struct {
	key, token          string
	properties, options *program.Node
	in                  *interview
}

// resource starts a resource, in the recipe's project.
func (in *interview) resource(key, token string) *blueprint {
	b := &blueprint{key: key, token: token, in: in}
	in.blueprints = append(in.blueprints, b)
	if gap := schema.TypeHistory(token).Gap(in.opts.SDK); gap != "" {
		in.fail("%w: %s %s", form.ErrSDK, token, gap)
	}
	if project := in.project(); b.inputs().Field("project") != nil {
		b.set("project", project)
	}
	return b
}

// set gives a field a value that nodeOf takes. A field that the SDK lacks fails the interview.
func (b *blueprint) set(path string, value any) { b.setAt(program.MustPath(path), value) }

func (b *blueprint) setAt(path program.Path, value any) {
	node := form.NodeOf(value)
	if node == nil {
		return
	}
	if steps := form.StepsOf(path); b.inputs().At(steps...) == nil {
		b.in.fail("%w: %s of %s %s", form.ErrSDK, path, b.token, schema.FieldHistory(b.token, steps...).Gap(b.in.opts.SDK))
	}
	b.properties = b.properties.With(path, node)
}

func (b *blueprint) option(path string, value any) {
	b.options = b.options.With(program.MustPath(path), form.NodeOf(value))
}

func (b *blueprint) inputs() *schema.Field { return schema.Resource(b.token, b.in.opts.SDK).Inputs() }

// after makes the resource wait for others that none of its fields refers to.
func (b *blueprint) after(keys ...string) {
	for _, key := range keys {
		other, waits := program.ReferenceTo(key), b.options.Get("dependsOn")
		if !slices.ContainsFunc(waits.Items(), other.Equal) {
			b.options = b.options.With(program.PathOf("dependsOn").Index(waits.Len()), other)
		}
	}
}

// output refers to one of the resource's outputs.
func (b *blueprint) output(name string) *program.Node { return reference(b.key, name) }

func reference(key, output string) *program.Node {
	return program.ReferenceTo(key, output)
}

// key is a name that neither the program nor the recipe has used.
func (in *interview) key(name string) string {
	return form.Numbered(name, func(key string) bool {
		return form.FreeKey(in.doc, key) != key || slices.ContainsFunc(in.blueprints, func(b *blueprint) bool { return b.key == key })
	})
}

// output adds a stack output.
func (in *interview) output(name string, value *program.Node) {
	_, exported := in.doc.Section("outputs")
	in.outputs = append(in.outputs, program.Field(form.Numbered(name, func(name string) bool { return exported.Get(name) != nil }), value))
}

// lookup adds a variable for one result of a function, and refers to it.
func (in *interview) lookup(name, function, result string, arguments ...program.Entry) *program.Node {
	key := in.key(name)
	var options *program.Node
	if provider := in.providerOption(); provider != nil {
		options = program.MapOf(program.Field("provider", provider))
	}
	in.variables = append(in.variables, program.Field(key, program.MapOf(program.Field("fn::invoke", program.MapOf(
		program.Field("function", program.Text(function)),
		program.Field("arguments", program.MapOf(arguments...)),
		program.Field("options", options),
		program.Field("return", program.Text(result)),
	)))))
	return program.ReferenceTo(key)
}

// providerOption is the provider that the program's other resources name, or nil.
func (in *interview) providerOption() *program.Node {
	if in.existing.provider == nil {
		return nil
	}
	return program.ReferenceTo(in.existing.provider.Key)
}

// withValues is Node.With for each of a map's entries.
func withValues(tree *program.Node, path program.Path, entries []program.Entry) *program.Node {
	for _, entry := range entries {
		tree = tree.With(path.Key(entry.Key.Text), entry.Value)
	}
	return tree
}
