package program

import (
	"slices"
	"testing"
)

const configured = `name: demo
config:
  zone: us-east5-a
  token: {type: string, secret: true}
  gcp:region: {value: us-east5}
variables:
  hidden: {fn::secret: {key: hunter2}}
resources:
  a:
    properties:
      plain: text
      zone: zones/${zone}
      direct: {fn::secret: hunter2}
      below: ${hidden.key}
      quoted: ${b.id}-${hidden.key}
      joined: {fn::join: ["-", [x, "${a.direct}"]]}
      encoded: {fn::toBase64: "${a.direct}"}
      token: ${token}
      user: ${db.user}
      password: ${db.password}
  b: {}
`

func parsedForConfig(t *testing.T, text string) *Document {
	t.Helper()
	doc, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestSecrecyFollowsValues(t *testing.T) {
	stack := parsedForConfig(t, "config:\n  demo:db: {user: admin, password: {secure: v1:abc}}\n")
	a := parsedForConfig(t, configured).WithStack(stack).Resource("a")
	for _, key := range a.Inputs().Keys() {
		if want := key != "plain" && key != "zone" && key != "user"; a.Input(key).Secret() != want {
			t.Errorf("%s: secret should be %v", key, want)
		}
	}
	if !a.Input("user").Is("admin") || !a.Input("password").Unknown() || !a.Input("joined").Is("x-hunter2") {
		t.Error("plain parts should be known, and encrypted ones unknown")
	}
}

func TestWithoutSecretsNoSecretIsKnown(t *testing.T) {
	doc := parsedForConfig(t, configured)
	a := doc.WithoutSecrets().Resource("a")
	if !doc.HasSecrets() || New("demo").HasSecrets() || a.Input("joined").Known() || a.Input("below").Known() || !a.Input("plain").Known() {
		t.Error("secrets, and only they, should be unknown")
	}
}

func TestADefaultIsOverridableUntilAStackSettlesIt(t *testing.T) {
	doc := parsedForConfig(t, configured)
	for stack, want := range map[string]bool{
		"config: {}":                                        false,
		"config: {demo:zone: other-a}":                      false,
		"environment: [team/prod]":                          true,
		"environment: {values: {pulumiConfig: {zone: x}}}":  true,
		"environment: {values: {pulumiConfig: {other: x}}}": false,
	} {
		if _, got := doc.WithStack(parsedForConfig(t, stack)).Resource("a").Input("zone").Default(); got != want {
			t.Errorf("with %s: overridable is %v", stack, got)
		}
	}
	if setting, ok := doc.Resource("a").Input("zone").Default(); !ok || setting.Path.String() != "config.zone" {
		t.Errorf("with no stack: %v, %v", setting.Path, ok)
	}
	if len(doc.Defaults()) != 2 || doc.WithoutDefaults("zone").WithoutSecrets().Resource("a").Input("zone").Known() {
		t.Errorf("the defaults are %v, and a hidden one should be unknown", doc.Defaults())
	}
}

func TestProviderConfig(t *testing.T) {
	doc, stack := parsedForConfig(t, configured), parsedForConfig(t, "config: {gcp:zone: us-west4-a}")
	if region := doc.ConfigValue("gcp:region"); !region.Is("us-east5") || doc.Root().At(region.Absolute()) != region.Node() {
		t.Errorf("the project's region is at %s", region.Absolute())
	}
	zone := doc.WithStack(stack).ConfigValue("gcp:zone")
	if setting, _ := zone.Setting(); !zone.Is("us-west4-a") || zone.Literal() || setting.ValueIn != stack {
		t.Error("the stack's zone should be known, and lie in the stack's file")
	}
	if !doc.ConfigValue("gcp:zone").Absent() || !doc.WithStacks([]*Document{stack}).ConfigValue("gcp:zone").Unknown() {
		t.Error("a zone is absent, unless a stack that was not chosen sets it")
	}
}

func TestTemplatesSupplyPlaceholdersAndConfig(t *testing.T) {
	template := parsedForConfig(t, "name: demo\ntemplate: {config: {size: {default: 2}}}")
	if !template.MaySupply("PROJECT") || !template.MaySupply("size") || template.MaySupply("HOME") || New("demo").MaySupply("PROJECT") {
		t.Error("only a template supplies its two placeholders and the config that it asks for")
	}
}

func TestAnyUnchosenStackMaySupplyAKey(t *testing.T) {
	with := func(texts ...string) *Document {
		var stacks []*Document
		for _, text := range texts {
			stacks = append(stacks, parsedForConfig(t, text))
		}
		return New("demo").WithStacks(stacks)
	}
	doc := with("config: {size: 2, demo:token: {secure: x}}", "config: {gcp:config:zone: z, other:region: r, empty: null}", "environment: {values: {pulumiConfig: {demo:disk: 1}}}")
	for name, want := range map[string]bool{
		"size": true, "demo:size": true, "token": true, "gcp:zone": true, "disk": true,
		"zone": false, "region": false, "gcp:size": false, "empty": false, "HOME": false,
	} {
		if doc.MaySupply(name) != want {
			t.Errorf("MaySupply(%q) is not %v", name, want)
		}
	}
	if secret, _ := doc.InStacks("token"); !secret || !with("config: {size: 2}", "environment: [shared]").MaySupply("HOME") {
		t.Error("a stack's encrypted key is secret, and an imported environment may set any key")
	}
	work := func(stacks int) float64 {
		doc := with(slices.Repeat([]string{"config: {size: 2}"}, stacks)...)
		return testing.AllocsPerRun(10, func() { doc.MaySupply("HOME") })
	}
	if few, many := work(1), work(100); many > few {
		t.Errorf("a key that no stack has costs %v allocations with one stack, and %v with a hundred", few, many)
	}
}
