package language

import (
	"slices"

	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/match"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

var resourceRules = []check.Rule{
	{
		Name:     "resource-shape",
		Summary:  "A resource has a type, and otherwise only name, properties, options, get and defaultProvider.",
		Why:      "An input or option that is indented one level too little is refused.",
		Source:   check.PulumiYAMLSource + "analyser.go",
		Scope:    check.AnyResource,
		YAMLOnly: true,
		Check:    checkResourceShape,
	},
	{
		Name:     "resource-name",
		Summary:  "A resource's key and logical name are its own, and the logical name holds no reference.",
		Why:      "Resources, variables and config share one set of names, `pulumi` is taken, and two resources of a type cannot share a logical name.",
		Source:   check.PulumiYAMLSource + "sort.go",
		Scope:    check.AnyResource,
		YAMLOnly: true,
		Check:    checkResourceName,
	},
	{
		Name:    "type-unknown",
		Summary: "A type token has the form package:module:Name, and is not a misspelling of a known one.",
		Why:     "With dots, as in gcp.tpu.V2Vm, `pulumi up` succeeds and skips that resource and the next.",
		Source:  check.PulumiYAMLSource + "packages.go",
		Scope:   check.AnyResource,
		Check:   checkTypeToken,
	},
}

// Pulumi also lets condition and metadata stand here, and does nothing with them.
var resourceKeys = []string{"type", "name", "properties", "options", "get", "defaultProvider", "condition", "metadata"}

func checkResourceShape(c *check.Checker) {
	whole := c.Doc.Value(c.Resource.Path())
	if !c.Resource.Node.Is(program.Map) {
		if !c.Resource.Node.Is(program.Alias) {
			c.Errorf(whole, "a resource is a map with type and properties, not %s", c.Resource.Node.Kind)
		}
		return
	}
	if c.Resource.Type == "" {
		c.Errorf(c.Part("type"), "the resource %s has no type; add one, such as %s", c.Resource.Key, gcptype.V2Vm)
	}
	for _, entry := range c.Resource.Node.Entries() {
		if key := entry.Key.Text; key != "<<" && (key == "metadata" || !slices.Contains(resourceKeys, key)) {
			checkResourceKey(c, whole.Key(key), key)
		}
	}
	if infra.IsLookedUp(c.Resource) && c.Inputs.Node().Len() > 0 {
		c.Errorf(c.Part("get"), "get reads a resource that exists and properties creates one; keep one")
	}
}

func checkResourceKey(c *check.Checker, v program.Value, key string) {
	isInput := schema.Resource(c.Token, c.SDK).Inputs().Field(key) != nil
	switch i := check.IndexFold(resourceKeys, key); {
	case key == "metadata":
		c.Warnf(v, "Pulumi ignores metadata here; indent it under properties").OnKey().MoveTo(c.Inputs.Key(key))
	case i >= 0:
		c.Warnf(v, "Pulumi warns about the letter case of %s; write %s", key, resourceKeys[i]).OnKey().Rename(resourceKeys[i])
	case isInput:
		c.Errorf(v, "%s is an input; indent it under properties", key).OnKey().MoveTo(c.Inputs.Key(key))
	case check.IsOption(key):
		c.Errorf(v, "%s is an option; put it under options", key).OnKey().MoveTo(c.Resource.Option(key))
	default:
		c.Errorf(v, "a resource has no %q; %s", key, match.Hint(key, resourceKeys[:6])).OnKey().RenameToNearest(resourceKeys[:6])
	}
}

func checkResourceName(c *check.Checker) {
	key := c.Resource.Key
	report := func(format string, args ...any) { c.Errorf(c.Doc.Value(c.Resource.Path()), format, args...).OnKey() }
	switch {
	case key == "pulumi":
		report("the name pulumi is reserved; choose another")
	case c.Doc.Variable(key) != nil:
		report("%s is also the name of a variable; rename one", key)
	case c.HasConfig(key):
		report("%s is also the name of a config key; rename one", key)
	}
	if _, name := c.Resource.Part("name"); len(name.Refs()) > 0 {
		c.Errorf(c.Part("name"), "the logical name cannot hold a reference; for the name in Google Cloud, set name under properties")
	}
	if c.Resource.Option("parent").Absent() {
		token := c.Token
		if token == "" {
			token = c.Resource.Type
		}
		if first := c.Claim(token+" "+c.Resource.LogicalName(), c.Resource); first != c.Resource {
			report("%s has the same type and logical name as %s; change the name beside type", key, first.Key)
		}
	}
}
