package rules_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

// Each respelling keeps the infrastructure as it is, and returns the same document where it does not apply.
// They go by the provider's documentation and use nothing of package infra, which they test.
var respellings = []struct {
	name    string
	rewrite func(speller) *program.Document
}{
	{"explicit providers", explicitProviders},
	{"a default provider", func(s speller) *program.Document { return s.hoist(defaultProvider) }},
	{"project config", func(s speller) *program.Document { return s.hoist(projectConfig) }},
	{"stack config", func(s speller) *program.Document { return s.hoist(stackConfig) }},
	{"the cluster's location", clusterLocation},
	{"the cluster's zones", clusterZones},
	{"the parent's zone", parentZone},
	{"links by name", func(s speller) *program.Document { return s.relink(byName) }},
	{"links by path", func(s speller) *program.Document { return s.relink(byPath) }},
	{"links by reference", func(s speller) *program.Document { return s.relink(byReference) }},
	{"pools inside their cluster", poolsInside},
	{"variables", variables},
	{"long tokens", longTokens},
}

type speller struct {
	t      *testing.T
	doc    *program.Document
	random *rand.Rand
}

func (s speller) apply(edits ...program.Edit) *program.Document {
	if len(edits) == 0 {
		return s.doc
	}
	doc, err := s.doc.Apply(edits...)
	if err != nil {
		s.t.Fatalf("%v in:\n%s", err, s.doc.Text())
	}
	return doc
}

func (s speller) all(tokens ...string) []*program.Resource {
	return slices.DeleteFunc(slices.Clone(s.doc.Resources()), func(r *program.Resource) bool {
		return !slices.Contains(tokens, schema.Canonical(r.Type)) || r.Node.Get("get") != nil
	})
}

func set(v program.Value, text string) program.Edit {
	return program.Set(v.Absolute(), program.Text(text))
}

func remove(v program.Value) program.Edit { return program.Remove(v.Absolute()) }

func has(r *program.Resource, field string) bool {
	return schema.Resource(r.Type, schema.Target{}).Inputs().Field(field) != nil
}

func declare(key, token string, properties []program.Entry, more ...program.Entry) program.Edit {
	entries := []program.Entry{program.Field("type", program.Text(token)), program.Field("properties", program.MapOf(properties...))}
	return program.Set(program.PathOf("resources", key), program.MapOf(append(entries, more...)...))
}

// spellOut says what the respellings move about: each resource's project, and each pool's cluster.
func spellOut(s speller) *program.Document {
	for _, pool := range s.all(gcptype.Pool) {
		name, location := pool.Input("cluster"), pool.Input("location")
		if len(s.all(gcptype.GKECluster)) == 0 && name.Literal() && location.Literal() && !strings.Contains(name.String(), "/") {
			s.doc = s.apply(declare("the-cluster", gcptype.GKECluster, []program.Entry{
				program.Field("name", name.Node()), program.Field("location", location.Node()), program.Field("project", pool.Input("project").Node()),
				program.Field("removeDefaultNodePool", program.Boolean(true)), program.Field("initialNodeCount", program.Integer(1)),
			}))
		}
	}
	project := "lab-project"
	if found := projectInPath.FindStringSubmatch(s.doc.Text()); found != nil {
		project = found[1]
	}
	for _, r := range slices.Backward(s.doc.Resources()) {
		project = cmp.Or(r.Input("project").String(), project)
	}
	var edits []program.Edit
	for _, r := range s.doc.Resources() {
		if v := r.Input("project"); has(r, "project") && v.Absent() && r.Node.Get("get") == nil {
			edits = append(edits, set(v, project))
		}
	}
	return s.apply(edits...)
}

var projectInPath = regexp.MustCompile(`projects/([a-z][a-z0-9-]*)/(?:locations|zones|regions)/`)

// inheritors are the types that take each setting from their provider when they leave it out.
var inheritors = map[string][]string{
	"zone":   {gcptype.V2Vm, gcptype.Node, gcptype.Queued, gcptype.Instance, gcptype.Group, gcptype.Disk},
	"region": {gcptype.Policy, gcptype.Subnetwork, gcptype.Router, gcptype.NAT, gcptype.RegionGroup, gcptype.RegionTemplate},
}

var settings = []string{"project", "region", "zone"}

// movable gives a setting that the resource would inherit, unless another place reads it.
func (s speller) movable(r *program.Resource, name string) (program.Value, bool) {
	field := schema.Resource(r.Type, schema.Target{}).Inputs().Field(name)
	inherits := name == "project" && field != nil && !field.Required || slices.Contains(inheritors[name], schema.Canonical(r.Type))
	v := r.Input(name)
	return v, inherits && v.Literal() && v.Given() && !strings.Contains(s.doc.Text(), "${"+r.Key+"."+name+"}")
}

func (s speller) usesProviders() bool {
	return len(s.all(schema.Provider)) > 0 || s.doc.ConfigValue("gcp:project").Present()
}

func explicitProviders(s speller) *program.Document {
	if s.usesProviders() {
		return s.doc
	}
	var edits []program.Edit
	for _, r := range s.doc.Resources() {
		var moved []program.Entry
		for _, name := range settings {
			if v, ok := s.movable(r, name); ok {
				moved, edits = append(moved, program.Field(name, v.Node())), append(edits, remove(v))
			}
		}
		if moved != nil {
			key := r.Key + "-provider"
			edits = append(edits, declare(key, schema.Provider, moved), program.Set(r.Option("provider").Absolute(), program.Expression("${"+key+"}")))
		}
	}
	return s.apply(edits...)
}

// hoist moves the first project, region and zone to a place that all resources share.
func (s speller) hoist(to func(speller, []program.Entry) *program.Document) *program.Document {
	// A resource that names no place would start to inherit one.
	placeless := slices.ContainsFunc(s.doc.Resources(), func(r *program.Resource) bool {
		return (has(r, "zone") || has(r, "region") || has(r, "location")) && schema.Canonical(r.Type) != gcptype.Template &&
			!r.Input("zone").Given() && !r.Input("region").Given() && !r.Input("location").Given()
	})
	var moved []program.Entry
	var edits []program.Edit
	for _, name := range settings {
		shared := ""
		for _, r := range s.doc.Resources() {
			if v, ok := s.movable(r, name); ok && (name == "project" || !placeless) && (shared == "" || v.Is(shared)) {
				shared, edits = v.String(), append(edits, remove(v))
			}
		}
		if shared != "" {
			moved = append(moved, program.Field(name, program.Text(shared)))
		}
	}
	if s.usesProviders() || moved == nil {
		return s.doc
	}
	s.doc = s.apply(edits...)
	return to(s, moved)
}

func defaultProvider(s speller, moved []program.Entry) *program.Document {
	return s.apply(declare("google", schema.Provider, moved, program.Field("defaultProvider", program.Boolean(true))))
}

// projectConfig also chooses a stack, since until then the values are only defaults.
func projectConfig(s speller, moved []program.Entry) *program.Document {
	var edits []program.Edit
	for _, entry := range moved {
		edits = append(edits, program.Set(program.PathOf("config", "gcp:"+entry.Key.Text, "value"), entry.Value))
	}
	return s.apply(edits...).WithStack(parse(s.t, "config: {}"))
}

func stackConfig(s speller, moved []program.Entry) *program.Document {
	text := "config:\n"
	for _, entry := range moved {
		text += fmt.Sprintf("  gcp:%s: %q\n", entry.Key.Text, entry.Value.Text)
	}
	return s.doc.WithStack(parse(s.t, text))
}

// onlyCluster gives the program's one cluster and its pools, if they are all in it and say so in the same words.
func (s speller) onlyCluster() (*program.Resource, []*program.Resource) {
	clusters, pools := s.all(gcptype.GKECluster), s.all(gcptype.Pool)
	if len(clusters) != 1 || len(pools) == 0 || slices.ContainsFunc(pools, func(pool *program.Resource) bool {
		differs := func(name string) bool {
			return pool.Input(name).Present() && !pool.Input(name).Is(clusters[0].Input(name).String())
		}
		return s.linked(pool.Input("cluster"), gcptype.GKECluster) == nil || differs("location") || differs("project")
	}) {
		return nil, nil
	}
	return clusters[0], pools
}

func clusterLocation(s speller) *program.Document {
	var edits []program.Edit
	_, pools := s.onlyCluster()
	for _, pool := range pools {
		if v := pool.Input("location"); v.Present() {
			edits = append(edits, remove(v))
		}
	}
	return s.apply(edits...)
}

func clusterZones(s speller) *program.Document {
	cluster, pools := s.onlyCluster()
	if len(pools) != 1 || !cluster.Input("nodeLocations").Absent() || !cluster.Input("removeDefaultNodePool").True() {
		return s.doc
	}
	zones, region := pools[0].Input("nodeLocations"), cluster.Input("location").String()
	if !zones.Literal() || len(zones.Items()) != 1 || !strings.HasPrefix(zones.Items()[0].String(), region+"-") {
		return s.doc
	}
	return s.apply(program.Set(cluster.Input("nodeLocations").Absolute(), zones.Node()), remove(zones))
}

func parentZone(s speller) *program.Document {
	var edits []program.Edit
	for _, r := range s.all(gcptype.Queued) {
		zone, specs := r.Input("zone"), r.Input("tpu.nodeSpecs").Items()
		if zone.Literal() && len(specs) > 0 && !slices.ContainsFunc(specs, func(spec program.Value) bool {
			return !strings.HasSuffix(spec.Key("parent").String(), "/locations/"+zone.String())
		}) {
			edits = append(edits, remove(zone))
		}
	}
	return s.apply(edits...)
}

// links gives the type that each field names.
var links = map[string]string{
	"instanceTemplate": gcptype.Template, "policyName": gcptype.Policy, "workloadPolicy": gcptype.Policy, "resourcePolicies": gcptype.Policy,
	"subnetwork": gcptype.Subnetwork, "subnetworkUri": gcptype.Subnetwork, "network": gcptype.Network, "networkUri": gcptype.Network,
	"cluster": gcptype.GKECluster, "router": gcptype.Router, "serviceAccount": gcptype.Account, "email": gcptype.Account,
}

func (s speller) linked(v program.Value, token string) *program.Resource {
	for _, r := range s.all(token) {
		if v.Target() == r || v.Literal() && v.Given() && (v.Is(s.nameOf(r)) || v.Is(s.pathOf(r))) {
			return r
		}
	}
	return nil
}

func (s speller) nameOf(r *program.Resource) string {
	if id, project := r.Input("accountId").String(), r.Input("project").String(); id != "" && project != "" {
		return id + "@" + project + ".iam.gserviceaccount.com"
	}
	return r.Input("name").String()
}

// pathOf is "" unless the resource says all the parts itself.
func (s speller) pathOf(r *program.Resource) string {
	place := map[string]string{
		gcptype.Template: "global/instanceTemplates", gcptype.Network: "global/networks",
		gcptype.Policy:     "regions/" + r.Input("region").String() + "/resourcePolicies",
		gcptype.Subnetwork: "regions/" + r.Input("region").String() + "/subnetworks",
		gcptype.GKECluster: "locations/" + r.Input("location").String() + "/clusters",
	}[schema.Canonical(r.Type)]
	path := "projects/" + r.Input("project").String() + "/" + place + "/" + r.Input("name").String()
	if strings.Contains(path+"/", "//") {
		return ""
	}
	return path
}

func byName(s speller, r *program.Resource) string { return s.nameOf(r) }

func byPath(s speller, r *program.Resource) string { return s.pathOf(r) }

func byReference(_ speller, r *program.Resource) string {
	if schema.Canonical(r.Type) == gcptype.Account {
		return "${" + r.Key + ".email}"
	}
	return "${" + r.Key + ".id}"
}

func (s speller) relink(spell func(speller, *program.Resource) string) *program.Document {
	var edits []program.Edit
	s.eachScalar(func(v program.Value) {
		if target := s.linked(v, links[v.Name()]); links[v.Name()] != "" && target != nil {
			if text := spell(s, target); text != "" && text != v.Node().Text {
				edits = append(edits, program.Set(v.Absolute(), program.Expression(text)))
			}
		}
	})
	return s.apply(edits...)
}

func (s speller) eachScalar(visit func(program.Value)) {
	for _, r := range s.doc.Resources() {
		base, properties := r.Part("properties")
		properties.Walk(base, func(path program.Path, node *program.Node) {
			if node.Kind != program.Map && node.Kind != program.List && node.Kind != program.Null && !strings.Contains(path.String(), "fn::") {
				visit(s.doc.Value(slices.Clone(path)))
			}
		})
	}
}

func poolsInside(s speller) *program.Document {
	cluster, pools := s.onlyCluster()
	if cluster == nil || !cluster.Input("removeDefaultNodePool").True() || !cluster.Input("nodeConfig").Absent() || !cluster.Input("nodePools").Absent() {
		return s.doc
	}
	edits := []program.Edit{remove(cluster.Input("removeDefaultNodePool"))}
	if v := cluster.Input("initialNodeCount"); v.Present() {
		edits = append(edits, remove(v))
	}
	var inside []*program.Node
	for _, pool := range pools {
		// Pulumi names only a resource, and only a resource has options and outputs.
		if !pool.Input("name").Given() || pool.Input("namePrefix").Present() || pool.Option("ignoreChanges").Present() || pool.Option("provider").Present() ||
			strings.Contains(s.doc.Text(), "${"+pool.Key+".") || strings.Contains(s.doc.Text(), "${"+pool.Key+"}") {
			return s.doc
		}
		fields := slices.DeleteFunc(slices.Clone(pool.Inputs().Node().Entries()), func(entry program.Entry) bool {
			return schema.Resource(gcptype.GKECluster, schema.Target{}).Inputs().At("nodePools", entry.Key.Text) == nil
		})
		inside, edits = append(inside, program.MapOf(fields...)), append(edits, program.Remove(pool.Path()))
	}
	return s.apply(append(edits, program.Set(cluster.Input("nodePools").Absolute(), program.ListOf(inside...)))...)
}

func variables(s speller) *program.Document {
	var edits []program.Edit
	s.eachScalar(func(v program.Value) {
		if name := fmt.Sprint("moved", len(edits)); s.random.IntN(3) == 0 {
			edits = append(edits, program.Set(program.PathOf("variables", name), v.Node()), program.Set(v.Absolute(), program.Expression("${"+name+"}")))
		}
	})
	return s.apply(edits...)
}

func longTokens(s speller) *program.Document {
	var edits []program.Edit
	for _, r := range s.doc.Resources() {
		if kind := schema.Resource(r.Type, schema.Target{}); kind != nil && kind.FullToken != r.Type {
			edits = append(edits, program.Set(r.Path().Key("type"), program.Text(kind.FullToken)))
		}
	}
	return s.apply(edits...)
}
