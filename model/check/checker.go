package check

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

// A Checker is what a rule reads the program through, and reports to.
type Checker struct {
	Doc *program.Document
	// Stack says what the program asks for, however that is spelt. Rules work out none of it themselves.
	Stack   *infra.Stack
	Options Options
	Catalog *catalog.Catalog
	AsOf    time.Time

	// The resource being checked, unless the rule is for the whole program.
	Resource *program.Resource
	Token    string // short, or "" for a type that the schema lacks
	Inputs   program.Value
	SDK      schema.Target
	Pool     *infra.Pool // set for the scope EachPool

	rules   []Rule
	rule    *Rule
	reports []*Report
	// reported counts all findings, and unlisted says which of them were too many to keep.
	reported map[kindOfFinding]int
	unlisted []*Report

	claims          map[*Rule]map[string]*program.Resource
	packagePin      *Pin
	fieldsRead      []PlacedField
	expressionsRead *expressions
}

func newChecker(rules []Rule, doc *program.Document, options Options) *Checker {
	stack := infra.Read(doc, options.Catalog)
	return &Checker{
		Doc: doc, Stack: stack, Options: options, Catalog: stack.Catalog, AsOf: options.AsOf,
		rules: rules, reported: map[kindOfFinding]int{}, claims: map[*Rule]map[string]*program.Resource{},
	}
}

func (c *Checker) applyRules() {
	c.SDK = c.SDKOf(nil)
	for i := range c.rules {
		if c.rules[i].Scope == WholeProgram {
			c.apply(&c.rules[i])
		}
	}
	byToken := map[string][]*Rule{}
	for _, r := range c.Doc.Resources() {
		c.Resource, c.Token, c.Inputs, c.SDK, c.fieldsRead = r, c.Stack.Token(r), r.Inputs(), c.SDKOf(r), c.fieldsRead[:0]
		token := c.Token
		if _, tooOld := c.OldPin(r); tooOld || infra.IsLookedUp(r) {
			token = ""
		}
		if byToken[token] == nil {
			byToken[token] = rulesFor(c.rules, token)
		}
		earlier := len(c.reports)
		for _, rule := range byToken[token] {
			if rule.Scope == EachPool {
				c.EachPool(func() { c.apply(rule) })
			} else {
				c.apply(rule)
			}
		}
		c.dropSurplus(min(earlier, len(c.reports))) // Fallbackf may have removed earlier ones
	}
	clear(c.claims)
}

func rulesFor(rules []Rule, token string) []*Rule {
	found := []*Rule{}
	for i, rule := range rules {
		covers := rule.Scope == CoveredResource && token != "" && (rule.Types == nil || slices.Contains(rule.Types, token))
		hasPools := rule.Scope == EachPool && (token == gcptype.Pool || token == gcptype.GKECluster)
		if covers || hasPools || rule.Scope == AnyResource {
			found = append(found, &rules[i])
		}
	}
	return found
}

func (c *Checker) apply(rule *Rule) {
	if rule.Check != nil && (!rule.YAMLOnly || !c.Options.Registered) {
		c.rule = rule
		rule.Check(c)
	}
}

// EachPool does something with Pool and Inputs set to each of the resource's node pools in turn.
func (c *Checker) EachPool(do func()) {
	inputs := c.Inputs
	for _, pool := range c.Stack.Pools(c.Resource) {
		c.Pool, c.Inputs = pool, pool.Config
		do()
	}
	c.Pool, c.Inputs = nil, inputs
}

// Input is the value at a path below Inputs.
func (c *Checker) Input(path string) program.Value { return c.Inputs.Get(path) }

// Part is the resource's own "type", "name" or "options".
func (c *Checker) Part(name string) program.Value {
	path, _ := c.Resource.Part(name)
	return c.Doc.Value(path)
}

// Section is a top-level entry of the program, in any letter case.
func (c *Checker) Section(name string) program.Value {
	at, _ := c.Doc.Section(name)
	return c.Doc.Value(at)
}

// HasConfig reports whether the program or its stack has a config key.
func (c *Checker) HasConfig(name string) bool {
	_, declared := c.Doc.Setting(name)
	return declared
}

// Claim returns the first resource to have claimed a key under the current rule.
func (c *Checker) Claim(key string, r *program.Resource) *program.Resource {
	if c.claims[c.rule] == nil {
		c.claims[c.rule] = map[string]*program.Resource{}
	}
	claims := c.claims[c.rule]
	if claims[key] == nil {
		claims[key] = r
	}
	return claims[key]
}

// IgnoresChanges reports whether the resource's ignoreChanges may cover an input, by itself or by a block around it.
func (c *Checker) IgnoresChanges(input program.Value) bool {
	ignored := c.Resource.Option("ignoreChanges")
	return ignored.Unknown() || slices.ContainsFunc(ignored.Items(), func(v program.Value) bool {
		steps, path := strings.FieldsFunc(v.String(), func(r rune) bool { return strings.ContainsRune(`.[]"`, r) }), input.Path()
		return v.Unknown() || len(steps) > 0 && len(steps) <= len(path) && slices.EqualFunc(steps, path[:len(steps)], func(written string, step program.Step) bool {
			return written == "*" || written == step.Key || step.IsIndex && written == strconv.Itoa(step.Index)
		})
	})
}

// Reference is the one reference that a value is, looking through variables, or nil.
func (c *Checker) Reference(v program.Value) *program.Ref {
	const mostVariables = 16 // also ends a cycle
	ref := v.Node().Ref()
	for range mostVariables {
		if ref != nil && c.Doc.Variable(ref.Root) != nil {
			ref = c.Doc.Variable(ref.Root).At(ref.Path).Ref()
		}
	}
	return ref
}
