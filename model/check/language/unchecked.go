package language

import (
	"slices"

	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
)

var uncheckedRules = []check.Rule{
	{
		Name:    check.NotChecked,
		Summary: "The program is in YAML, each type has a schema here, and each value can be worked out.",
		Why:     "Rules are silent on what they cannot see, so no findings there does not mean that it is right.",
		Source:  check.SDKSource,
		Scope:   check.WholeProgram,
		Check:   noteNotChecked,
	},
	{
		Name:    "sdk-too-old",
		Summary: "A pinned provider is release 7 or later.",
		Why:     "Older releases have other fields and other shapes, and no schema here, so their resources cannot be checked.",
		Source:  check.SDKSource,
		Scope:   check.AnyResource,
		Check:   checkPinAge,
	},
}

func noteNotChecked(c *check.Checker) {
	runtime := c.Section("runtime")
	switch language := program.FirstGiven(runtime.Key("name"), runtime).String(); {
	case len(c.Doc.Resources()) > 0 || c.Options.Registered:
	case language != "" && language != "yaml":
		c.Notef(runtime, "the %s program is not checked; run: pulumi preview --json | tpuscope check -", language)
	case c.Options.File != "":
		c.Notef(c.Section("resources"), "there are no resources to check")
	}
	for _, r := range c.Doc.Resources() {
		pin, tooOld := c.OldPin(r)
		switch at, _ := r.Part("type"); {
		case r.Type == "" || infra.IsLookedUp(r):
		case tooOld:
			c.Notef(c.Doc.Value(at), "%s is not checked: pulumi-gcp %s is too old", r.Key, pin.Version)
		case len(c.Stack.Workloads(r)) > 0:
			c.Notef(c.Doc.Value(at), "the fields of %s are not checked, only how its pods fit the program: there is no schema here for %s", r.Key, r.Type)
		case c.Stack.Token(r) == "":
			c.Notef(c.Doc.Value(at), "%s is not checked: there is no schema here for %s", r.Key, r.Type)
		case r.Inputs().Unknown():
			c.Notef(r.Inputs(), "%s is not checked: its properties are known only when the program runs", r.Key)
		}
	}
	if !c.Options.Registered {
		noteUnknownValues(c)
	}
}

// noteUnknownValues leaves out references to other resources, which rules follow even though the value is unknown.
func noteUnknownValues(c *check.Checker) {
	noted := map[string]bool{}
	for _, s := range c.Expressions().Strings {
		resource, path := c.Locate(s.Path)
		if resource == "" {
			continue
		}
		i := slices.IndexFunc(s.Parts, func(part program.Part) bool {
			return part.Ref != nil && c.Doc.Resource(part.Ref.Root) == nil && part.Ref.Root != "pulumi" && !noted[part.Ref.Root] && isUnknown(c, *part.Ref)
		})
		if i < 0 {
			continue
		}
		part := s.Parts[i]
		noted[part.Ref.Root] = true
		if c.Doc.Variable(part.Ref.Root) != nil {
			c.Notef(c.Doc.Value(s.Path), "%s of %s is not checked: %s is known only when the program runs", path, resource, part.Text)
		} else {
			c.Notef(c.Doc.Value(s.Path), "%s of %s is not checked: %s has no plain value here; --stack reads a stack's, but not its secrets or its environment's", path, resource, part.Text)
		}
	}
}

func isUnknown(c *check.Checker, ref program.Ref) bool {
	if c.Doc.Variable(ref.Root) != nil {
		v := c.Section("variables").Key(ref.Root).At(ref.Path)
		return v.Unknown() && v.Target() == nil
	}
	v := c.Doc.ConfigValue(ref.Root)
	return v.At(ref.Path).Unknown() || v.Absent() && mayResolve(c, ref.Root)
}

func checkPinAge(c *check.Checker) {
	if pin, tooOld := c.OldPin(c.Resource); tooOld {
		c.Warnf(program.FirstGiven(pin.At, c.Part("type")), "pulumi-gcp %s is too old to check, so the resources that use it are not checked; pin %s or later, or check with --sdk",
			pin.Version, schema.Targets()[0])
	}
}
