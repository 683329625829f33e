package language

import (
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/match"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
)

var callRules = []check.Rule{
	{
		Name:     "function-call",
		Summary:  "A `fn::` key is a built-in function, spelt as Pulumi spells it, with arguments of the right shape.",
		Why:      "Pulumi passes an unknown function on as a plain map.",
		Source:   check.PulumiYAMLSource + "ast/expr.go",
		Scope:    check.WholeProgram,
		YAMLOnly: true,
		Check:    checkCalls,
	},
	{
		Name:     "function-lookup",
		Summary:  "A lookup exists in the SDK, and has the arguments and the result that are named.",
		Why:      "A misspelt argument is dropped with no visible message, and a misspelt `return` crashes Pulumi's YAML host.",
		Source:   check.PulumiYAMLSource + "analyser.go",
		Scope:    check.WholeProgram,
		YAMLOnly: true,
		Check:    checkLookups,
	},
}

func checkCalls(c *check.Checker) {
	for _, path := range c.Expressions().Calls {
		node := c.Doc.Root().At(path)
		name, argument, _ := node.Call()
		written := node.Entries()[0].Key.Text
		v := c.Doc.Value(path.Key(written))
		invoke, isInvoke := node.Invoke()
		switch {
		case !isInvoke && !slices.Contains(program.Builtins(), name):
			c.Warnf(v, "%s is not a function of Pulumi YAML; %s", name, match.Hint(name, program.Builtins())).OnKey().RenameToNearest(program.Builtins())
		case name != written:
			c.Warnf(v, "Pulumi warns about the letter case of %s; write %s", written, name).OnKey().Rename(name)
		case isInvoke && invoke.Function == "":
			c.Errorf(v, "fn::invoke needs a map with function, and optionally arguments and return").OnKey()
		case (name == "fn::join" || name == "fn::split" || name == "fn::select") && (!argument.Is(program.List) || argument.Len() != 2):
			c.Errorf(v, "%s takes a list of exactly two items", name).OnKey()
		}
	}
}

func checkLookups(c *check.Checker) {
	if _, tooOld := c.OldPin(nil); tooOld {
		return
	}
	for _, path := range c.Expressions().Calls {
		node := c.Doc.Root().At(path)
		invoke, _ := node.Invoke()
		call := path.Key(node.Entries()[0].Key.Text)
		function := schema.Function(invoke.Function, c.SDK)
		switch gap := schema.TypeHistory(invoke.Function).Gap(c.SDK); {
		case function != nil:
			checkLookup(c, function, invoke, call, c.Doc.Value(path.Join(invoke.ArgumentsPath)))
		case gap != "" && invoke.Options.Len() == 0:
			c.Errorf(c.Doc.Value(call), "%s %s; remove the lookup, or check with --sdk", invoke.Function, gap)
		case gap == "" && strings.HasPrefix(invoke.Function, "gcp:tpu"):
			c.Errorf(c.Doc.Value(call), "there is no lookup %s; %s", invoke.Function, match.Hint(invoke.Function, schema.Functions(c.SDK)))
		case gap == "" && schema.Covers(invoke.Function) && !isProviderFunction(invoke.Function):
			c.Warnf(c.Doc.Value(call), "there is no lookup %s, unless it is newer than this tpuscope; check its spelling", invoke.Function)
		}
	}
}

func checkLookup(c *check.Checker, function *schema.Type, invoke program.Invoke, call program.Path, arguments program.Value) {
	inputs, outputs := function.Inputs(), function.Outputs()
	for _, key := range arguments.Keys() {
		if inputs.Field(key) == nil {
			c.Warnf(arguments.Key(key), "%s has no argument %q, and ignores it; %s", function.Name, key, match.Hint(key, inputs.Names())).OnKey().RenameToNearest(inputs.Names())
		}
	}
	for _, field := range inputs.Fields {
		if v := arguments.Key(field.Name); field.Required && v.Absent() {
			c.Errorf(v, "%s needs the argument %s; add it", function.Name, field.Name)
		}
	}
	if invoke.Return != "" && outputs.Field(invoke.Return) == nil {
		key, _ := c.Doc.Root().At(call).Keyword("return")
		finding := c.Errorf(c.Doc.Value(call.Key(key)), "%s returns no %q; %s", function.Name, invoke.Return, match.Hint(invoke.Return, outputs.Names()))
		if near := check.Nearest(invoke.Return, outputs.Names()); check.IsTypo(invoke.Return, near) {
			finding.GuessAmong(invoke.Return, outputs.Names()).Replace("return "+near, program.Text(near))
		}
	}
}

// isProviderFunction is true of the few functions that only take a name apart, which have no schema.
func isProviderFunction(token string) bool {
	return check.EndsInAny(strings.ToLower(token), "fromid", "fromzone")
}
