package language

import (
	"strings"
	"time"

	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/check/fields"
	"github.com/tpuscope/tpuscope/model/internal/quantity"
	"github.com/tpuscope/tpuscope/model/lazy"
	"github.com/tpuscope/tpuscope/model/match"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
)

var optionRules = []check.Rule{
	{
		Name:     "option-unknown",
		Summary:  "Each key under options is a resource option.",
		Why:      "Pulumi refuses any other.",
		Source:   check.PulumiYAMLSource + "analyser.go",
		Scope:    check.AnyResource,
		YAMLOnly: true,
		Check:    checkOptionNames,
	},
	{
		Name:     "option-value",
		Summary:  "dependsOn lists whole resources, switches are real booleans, version is a full version, and timeouts are durations.",
		Why:      "Pulumi refuses a bare name or `${r.id}` in dependsOn, a quoted \"true\", and a version such as 10.1.",
		Source:   check.PulumiYAMLSource + "run.go",
		Scope:    check.AnyResource,
		YAMLOnly: true,
		Check:    checkOptionValues,
	},
}

var timeoutNames = []string{"create", "update", "delete", "read"}

var optionNames = lazy.Of(listOptionNames)

func listOptionNames() (names []string) {
	for _, option := range program.Options() {
		names = append(names, option.Name)
	}
	return names
}

func checkOptionNames(c *check.Checker) {
	path, node := c.Resource.Part("options")
	if node == nil {
		return
	}
	options := c.Doc.Value(path)
	if node.Kind != program.Map && node.Kind != program.Null && node.Kind != program.Alias {
		c.Errorf(options, "options must be a map, not %s", node.Kind)
	}
	for _, key := range node.Keys() {
		if v := options.Key(key); !check.IsOption(key) && schema.Resource(c.Token, c.SDK).Inputs().Field(key) != nil {
			c.Errorf(v, "%s is an input, not an option; put it under properties", key).OnKey().MoveTo(c.Inputs.Key(key))
		} else {
			checkKeyword(c, check.Error, v, key, optionNames.Get())
		}
	}
	timeouts := c.Resource.Option("customTimeouts")
	for _, key := range timeouts.Node().Keys() {
		checkKeyword(c, check.Warning, timeouts.Key(key), key, timeoutNames)
	}
}

func checkKeyword(c *check.Checker, severity check.Severity, v program.Value, key string, known []string) {
	if check.IndexFold(known, key) >= 0 || key == "<<" {
		return
	}
	c.Reportf(severity, v, "there is no option %q; %s", key, match.Hint(key, known)).OnKey().RenameToNearest(known)
}

var fullVersionPattern = lazy.Pattern(`^v?\d+\.\d+\.\d+([-+].*)?$`)

func checkOptionValues(c *check.Checker) {
	if _, options := c.Resource.Part("options"); options == nil {
		return
	}
	for _, option := range program.Options() {
		if !c.Resource.HasOption(option.Name) {
			continue
		}
		switch v := c.Resource.Option(option.Name); {
		case v.Node() == nil:
		case option.Holds == program.ResourcesOption:
			checkResourceList(c, v)
		case option.Holds == program.ResourceOption:
			checkWholeResource(c, v)
		case option.Holds == program.SwitchOption && v.Literal():
			fields.CheckKind(c, v, &schema.Field{Name: option.Name, Kind: schema.Bool})
		case option.Holds == program.TextsOption && v.Literal():
			fields.CheckKind(c, v, &schema.Field{Name: option.Name, Kind: schema.List, Elem: &schema.Field{Kind: schema.String}})
		}
	}
	if v := c.Resource.Option("version"); v.Literal() && !v.Is("") && !fullVersionPattern.Get().MatchString(v.Node().Text) {
		c.Errorf(v, "the version %q must be a full one, such as %s", v.Node().Text, c.Options.SDK.Version())
	}
	if !c.Resource.HasOption("customTimeouts") {
		return
	}
	for _, name := range timeoutNames {
		v := c.Resource.Option("customTimeouts." + name)
		if _, err := time.ParseDuration(v.String()); err != nil && v.String() != "" {
			finding := c.Warnf(v, "Pulumi does not read the timeout %q; write hours, minutes and seconds, as in 1h30m", v.String())
			if meant, ok := quantity.Duration(v.String()); ok && !check.IsDigits(v.String()) {
				finding.Use(quantity.FormatDuration(meant))
			}
		}
	}
}

func checkResourceList(c *check.Checker, v program.Value) {
	node := v.Node()
	if ref := node.Ref(); node.Is(program.String) && (ref == nil || c.Doc.Resource(ref.Root) != nil) {
		finding := c.Errorf(v, "%s takes a list, even of one resource", v.Name())
		if meant := resourceNamed(c, node); meant != nil {
			finding.Replace("make it a list", program.ListOf(program.ReferenceTo(meant.Key)))
		}
	}
	if node.Is(program.List) {
		for i, item := range node.Items() {
			// Nearly every item is ${name}, and a stack has hundreds.
			if name, ok := strings.CutPrefix(item.Text, "${"); !ok || strings.ContainsAny(name, ".[") || c.Doc.Resource(strings.TrimSuffix(name, "}")) == nil {
				checkWholeResource(c, v.At(program.Path{}.Index(i)))
			}
		}
	}
}

// resourceNamed returns the resource that a string names, bare or in a reference.
func resourceNamed(c *check.Checker, node *program.Node) *program.Resource {
	if ref := node.Ref(); ref != nil {
		return c.Doc.Resource(ref.Root)
	}
	return c.Doc.Resource(node.Text)
}

func checkWholeResource(c *check.Checker, v program.Value) {
	node := v.Node()
	if !node.Is(program.String) {
		return
	}
	ref, meant := node.Ref(), resourceNamed(c, node)
	switch {
	case meant == nil && v.Literal():
		c.Errorf(v, "%s takes a reference to a resource, as in ${name}, and %q is text", v.Name(), node.Text)
	case meant == nil:
	case ref == nil || len(ref.Path) == 1 && check.IndexFold([]string{"id", "name", "urn", "selfLink"}, ref.Path[0].Key) >= 0:
		whole := program.ReferenceTo(meant.Key)
		c.Errorf(v, "%s takes the whole resource; write %s", v.Name(), whole.Text).Replace("use "+whole.Text, whole)
	}
}
