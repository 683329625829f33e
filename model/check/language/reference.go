package language

import (
	"strings"

	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/match"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
)

var referenceRules = []check.Rule{
	{
		Name:     "reference-syntax",
		Summary:  "Every `${` starts a well-formed reference.",
		Why:      "Pulumi reads `${` in any string, so a shell's `${#list[@]}` does not parse.",
		Source:   check.PulumiYAMLSource + "ast/interpolation.go",
		Scope:    check.WholeProgram,
		YAMLOnly: true,
		Check:    checkReferenceSyntax,
	},
	{
		Name:     "reference-unknown",
		Summary:  "A reference names a resource, variable or config key of the program.",
		Why:      "A shell variable such as `${HOME}` in a script is a reference too, until its dollar sign is doubled.",
		Source:   "https://github.com/pulumi/pulumi-yaml/issues/380",
		Scope:    check.WholeProgram,
		YAMLOnly: true,
		Check:    checkReferenceRoots,
	},
	{
		Name:     "reference-output",
		Summary:  "A reference reads an output that the resource or lookup has.",
		Why:      "Pulumi checks it against the provider's schema before it runs anything.",
		Source:   check.PulumiYAMLSource + "analyser.go",
		Scope:    check.WholeProgram,
		YAMLOnly: true,
		Check:    checkOutputs,
	},
	{
		Name:     "reference-cycle",
		Summary:  "No resource or variable depends on itself.",
		Why:      "Pulumi cannot order such a program.",
		Source:   check.PulumiYAMLSource + "sort.go",
		Scope:    check.WholeProgram,
		YAMLOnly: true,
		Check:    checkCycles,
	},
}

func checkReferenceSyntax(c *check.Checker) {
	for _, s := range c.Expressions().Strings {
		if s.Err != nil {
			finding := c.Errorf(c.Doc.Value(s.Path), "Pulumi cannot read a reference here: %v; write $${ for a literal ${", s.Err)
			if !s.IsKey {
				finding.PointAt("${").Guess().Replace("double the dollar signs", program.Expression(escapeForeign(c, s.Node.Text)))
			}
		}
	}
}

// escapeForeign doubles the dollar sign of each ${ that refers to nothing in the program.
func escapeForeign(c *check.Checker, text string) string {
	var out strings.Builder
	for text != "" {
		length := 1
		if strings.HasPrefix(text, "$$") {
			length = 2
		} else if strings.HasPrefix(text, "${") {
			// Of several ${ before one }, only the last can start a reference.
			end := strings.IndexAny(text[1:], "$}") + 1
			if ref := program.Expression(text[:end+1]).Ref(); ref == nil || !mayResolve(c, ref.Root) {
				out.WriteByte('$')
			}
		}
		out.WriteString(text[:length])
		text = text[length:]
	}
	return out.String()
}

func mayResolve(c *check.Checker, name string) bool {
	return c.Doc.Declares(name) || c.Doc.MaySupply(name) || isProviderConfig(name)
}

// isProviderConfig tells gcp:project from a shell's ${X:-1} or ${env:HOME}.
func isProviderConfig(name string) bool {
	namespace, key, _ := strings.Cut(name, ":")
	return namespace != "env" && match.ConsistsOf(namespace, match.Lowercase+match.Digits+"-_") && key != "" && match.ConsistsOf(key[:1], match.Lowercase)
}

func checkReferenceRoots(c *check.Checker) {
	names := &nameSuggester{doc: c.Doc}
	for _, s := range c.Expressions().Strings {
		reported := map[string]bool{}
		var text *script
		var at program.Value
		var escape *check.Fix // one for all the string's findings
		for _, part := range s.Parts {
			if part.Ref == nil || c.Doc.Declares(part.Ref.Root) || c.Doc.MaySupply(part.Ref.Root) || reported[part.Ref.Root] {
				continue
			}
			if reported[part.Ref.Root] = true; text == nil {
				text, at = newScript(s), c.Doc.Value(s.Path)
			}
			if finding := reportUnknownRoot(c, at, text, part, names); finding != nil && !s.IsKey {
				if escape == nil {
					finding.Guess().Replace("double the dollar signs", program.Expression(escapeForeign(c, s.Node.Text)))
					escape = finding.Fix
				}
				finding.Fix = escape
			}
		}
	}
}

// reportUnknownRoot returns the finding if the reference is clearly a script's own variable.
func reportUnknownRoot(c *check.Checker, v program.Value, s *script, part program.Part, names *nameSuggester) *check.Report {
	root := part.Ref.Root
	if isProviderConfig(root) {
		c.Notef(v, "the program does not set %s, so the stack must; check with --stack", root).PointAt(part.Text)
		return nil
	}
	near := names.nearest(root)
	looksLikeShell := root == strings.ToUpper(root) || strings.ContainsAny(root, ":#%/") || s.assigns(root)
	switch {
	case looksLikeShell && (near == "" || !strings.EqualFold(near, root) || s.manyLines),
		near == "" && len(part.Ref.Path) == 0 && strings.HasPrefix(s.Node.Text, "#!"):
		return c.Errorf(v, "Pulumi reads %s as a reference, and the program declares no %q; for a shell variable write $%s", part.Text, root, part.Text).PointAt(part.Text)
	case near != "":
		finding := c.Errorf(v, "the program declares no %q; did you mean %q?", root, near).PointAt(part.Text)
		if check.IsTypo(root, near) && !s.IsKey && near != s.Path[1].Key {
			corrected := program.Ref{Root: near, Path: part.Ref.Path}.String()
			finding.Guess().Rewrite("refer to "+near, s.respell(part, corrected)...)
		}
	default:
		c.Errorf(v, "the program declares no %q; add it under resources, variables or config, or write $%s for literal text", root, part.Text).PointAt(part.Text)
	}
	return nil
}

// A nameSuggester finds the declared name nearest to a wrong one.
type nameSuggester struct {
	doc      *program.Document
	names    []string
	compared int
}

func (s *nameSuggester) nearest(name string) string {
	if s.names == nil {
		_, variables := s.doc.Section("variables")
		s.names = append(variables.Keys(), "pulumi")
		for _, r := range s.doc.Resources() {
			s.names = append(s.names, r.Key)
		}
		for _, setting := range s.doc.Config() {
			s.names = append(s.names, setting.Name)
		}
	}
	// Thousands of broken references among thousands of names would otherwise take minutes.
	const mostComparisons = 200_000
	if s.compared += len(s.names); s.compared > mostComparisons {
		return ""
	}
	return check.Nearest(name, s.names)
}

func checkOutputs(c *check.Checker) {
	for _, s := range c.Expressions().Strings {
		text := newScript(s)
		for _, part := range s.Parts {
			if part.Ref != nil && len(part.Ref.Path) > 0 {
				checkOutputPath(c, text, part)
			}
		}
	}
}

// outputsOf returns what can be read from a name, or nil when that is not known.
func outputsOf(c *check.Checker, name string) *schema.Field {
	if r := c.Doc.Resource(name); r != nil {
		if _, tooOld := c.OldPin(r); tooOld || schema.Resource(r.Type, c.SDKOf(r)).IsProvider() {
			return nil
		}
		return schema.Resource(r.Type, c.SDKOf(r)).Outputs()
	}
	invoke, _ := c.Doc.Variable(name).Invoke()
	outputs := schema.Function(invoke.Function, c.SDK).Outputs()
	if invoke.Return != "" {
		return outputs.Field(invoke.Return)
	}
	return outputs
}

func checkOutputPath(c *check.Checker, s *script, part program.Part) {
	ref, field := part.Ref, outputsOf(c, part.Ref.Root)
	for i, step := range ref.Path {
		reached := func() string { return program.PathOf(ref.Root).Join(ref.Path[:i]).String() }
		switch {
		case field == nil || field.Kind == schema.Any:
			return
		case field.Kind == schema.Map, field.Kind == schema.List && step.IsIndex:
			field = field.Elem
		case field.Kind == schema.List:
			c.Errorf(c.Doc.Value(s.Path), "%s is a list; pick an item, as in %s[0].%s", reached(), reached(), step.Key).PointAt(part.Text)
			return
		case field.Kind != schema.Object || step.IsIndex:
			c.Errorf(c.Doc.Value(s.Path), "%s is of the type %s, so it has no %s", reached(), field.Kind, program.Path{step}).PointAt(part.Text)
			return
		case field.Field(step.Key) == nil:
			finding := c.Errorf(c.Doc.Value(s.Path), "%s has no output %q; %s", reached(), step.Key, match.Hint(step.Key, field.Names())).PointAt(part.Text)
			if near := check.Nearest(step.Key, field.Names()); check.IsTypo(step.Key, near) && !s.IsKey {
				corrected := program.Ref{Root: ref.Root, Path: ref.Path[:i].Key(near).Join(ref.Path[i+1:])}
				finding.Guess().Rewrite("read "+near, s.respell(part, corrected.String())...)
			}
			return
		default:
			field = field.Field(step.Key)
		}
	}
}

// A use is one reference from a resource or variable to another.
type use struct {
	name string
	at   program.Path
}

func checkCycles(c *check.Checker) {
	var names []string
	uses := map[string][]use{}
	for _, s := range c.Expressions().Strings {
		for _, part := range s.Parts {
			if part.Ref == nil || len(s.Path) < 2 || strings.EqualFold(s.Path[0].Key, "outputs") {
				continue
			}
			if c.Doc.Resource(part.Ref.Root) != nil || c.Doc.Variable(part.Ref.Root) != nil {
				names = append(names, s.Path[1].Key)
				uses[s.Path[1].Key] = append(uses[s.Path[1].Key], use{part.Ref.Root, s.Path})
			}
		}
	}
	const done = -1
	depth := map[string]int{} // from 1, for the names on the trail
	var trail []string
	var visit func(name string)
	visit = func(name string) {
		trail = append(trail, name)
		depth[name] = len(trail)
		for _, next := range uses[name] {
			if start := depth[next.name]; start == 0 {
				visit(next.name)
			} else if start != done {
				c.Errorf(c.Doc.Value(next.at), "%s depends on itself (%s); replace one of these references with a value", next.name, describeCycle(trail[start-1:]))
			}
		}
		trail, depth[name] = trail[:len(trail)-1], done
	}
	for _, name := range names {
		if depth[name] == 0 {
			visit(name)
		}
	}
}

func describeCycle(names []string) string {
	const shown = 6
	if len(names) > shown {
		names = append(names[:shown:shown], "...")
	}
	return strings.Join(names, " -> ") + " -> " + names[0]
}
