package export

import (
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
)

// makeRunnable makes the edits that a program needs to run unedited from a Pulumi.yaml, on the SDK that was asked for.
func makeRunnable(doc *program.Document, asked schema.Target) (*program.Document, error) {
	doc, err := doc.Apply(splitTabs(doc)...)
	if err != nil {
		return nil, err
	}
	// Unpinned, Pulumi installs the newest provider.
	if asked.Exact() || asked.Major() != (schema.Target{}).Major() {
		return doc.Apply(pins(doc, asked.Version())...)
	}
	return doc, nil
}

func startsWithTab(text string) bool {
	return strings.HasPrefix(text, "\t") && strings.Contains(text, "\n")
}

// splitTabs rewrites the strings and keys that the Pulumi CLI cannot read back: it writes
// Pulumi.yaml anew, and spoils a multi-line string that starts with a tab, and the key "<<".
func splitTabs(doc *program.Document) []program.Edit {
	var values, keys []program.Edit
	stand := map[string]string{} // the variable that stands for a key's first character
	variables, _ := doc.Section("variables")
	visit := func(path program.Path, node *program.Node) {
		if node.Kind == program.String && startsWithTab(node.Text) {
			rest := strings.TrimLeft(node.Text, "\t")
			tabs := program.Expression(node.Text[:len(node.Text)-len(rest)])
			joined := program.MapOf(program.Field("fn::join", program.ListOf(program.Text(""), program.ListOf(tabs, program.Expression(rest)))))
			values = append(values, program.Set(slices.Clone(path), joined))
		}
		if key := path.Last().Key; len(path) > 2 && (key == "<<" && node.Kind != program.Alias || startsWithTab(key)) {
			first := key[:1]
			if stand[first] == "" {
				stand[first] = doc.FreeName(map[string]string{"\t": "tab", "<": "lessThan"}[first])
				values = append(values, program.Set(variables.Key(stand[first]), program.Text(first)))
			}
			keys = append(keys, program.Rename(slices.Clone(path), program.Ref{Root: stand[first]}.String()+key[1:]))
		}
	}
	for _, name := range []string{"variables", "resources", "outputs"} {
		path, section := doc.Section(name)
		section.Walk(path, visit)
	}
	slices.Reverse(keys) // the deepest first, while their paths still hold
	return append(values, keys...)
}

// pins gives a version to each resource and lookup of the provider that has neither one nor a provider of its own.
func pins(doc *program.Document, version string) []program.Edit {
	var edits []program.Edit
	pin := func(path program.Path, options *program.Node) {
		_, pinned := options.Keyword("version")
		_, provider := options.Keyword("provider")
		if pinned == nil && provider == nil && (options == nil || options.Is(program.Null) || isCollection(options)) {
			edits = append(edits, program.Set(path.Key("version"), program.Text(version)))
		}
	}
	chosen, _ := choose(doc, Options{}) // the whole program is never refused
	for _, resource := range doc.Resources() {
		if resource.Type == schema.Provider || isGCP(resource.Type) && chosen.defaultProviders["gcp"] == nil {
			pin(resource.Part("options"))
		}
	}
	chosen.walk(func(path program.Path, node *program.Node) {
		invoke, ok := node.Invoke()
		if !ok || !isGCP(invoke.Function) || chosen.defaultProviders["gcp"] != nil {
			return
		}
		if name, call, _ := node.Call(); name == "fn::invoke" {
			key, options := call.Keyword("options")
			pin(path.Key(node.Entries()[0].Key.Text).Key(key), options)
			return
		}
		// The short form has no place for options.
		edits = append(edits, program.Set(slices.Clone(path), program.MapOf(program.Field("fn::invoke", program.MapOf(
			program.Field("function", program.Text(invoke.Function)),
			program.Field("arguments", invoke.Arguments),
			program.Field("options", program.MapOf(program.Field("version", program.Text(version)))),
		)))))
	})
	return edits
}
