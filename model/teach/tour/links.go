package tour

import (
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

// A Tie is the way in which one resource needs another.
type Tie int

// The ties, the strongest first.
const (
	// Names is a reference in an input, or the other's name or path written out.
	Names Tie = iota
	// ReliesOn is a need that no input shows, as a private VM has of a NAT gateway.
	ReliesOn
	// WaitsFor only sets the order, as dependsOn does.
	WaitsFor
)

// A Link leads to the resource at its other end.
type Link struct {
	Stop *Stop
	Tie  Tie
	How  string // the field that names it, or what it is needed for
}

// mostUnnamed bounds the links of one sort that a resource gets with no reference, which keeps the work linear.
const mostUnnamed = 64

// namingFields are the inputs that can name a resource with no reference, and the types that they mean.
func namingFields() map[string][]string {
	return map[string][]string{
		"network": {gcptype.Network}, "networkUri": {gcptype.Network},
		"subnetwork": {gcptype.Subnetwork}, "subnetworkUri": {gcptype.Subnetwork},
		"router": {gcptype.Router}, "cluster": {gcptype.GKECluster},
		"bucket": {gcptype.Bucket}, "stagingBucket": {gcptype.Bucket}, "tempBucket": {gcptype.Bucket},
		"serviceAccount": {gcptype.Account}, "serviceAccountEmail": {gcptype.Account}, "serviceAccountId": {gcptype.Account},
		"email": {gcptype.Account}, "member": {gcptype.Account}, "members": {gcptype.Account},
		"sourceDisk": {gcptype.Disk}, "source": {gcptype.Disk},
		"instanceTemplate": {gcptype.Template, gcptype.RegionTemplate},
		"policyName":       {gcptype.Policy}, "resourcePolicies": {gcptype.Policy}, "workloadPolicy": {gcptype.Policy},
		"instanceGroupManager": {gcptype.Group, gcptype.RegionGroup},
	}
}

type linker struct {
	*Tour
	linked    map[[2]*Stop]bool
	variables map[string][]*program.Resource // the resources that each is made from
	buckets   map[string]*program.Resource   // by name
	services  map[[2]string]*program.Resource
	nodes     infra.Nodes
}

func (t *Tour) link() {
	l := &linker{Tour: t, linked: map[[2]*Stop]bool{}, variables: map[string][]*program.Resource{},
		buckets: map[string]*program.Resource{}, services: map[[2]string]*program.Resource{}, nodes: t.stack.Nodes()}
	for _, bucket := range t.stack.All(gcptype.Bucket) {
		l.buckets[t.stack.Name(bucket).Value] = bucket
	}
	for _, r := range slices.Concat(t.stack.All(apiType), t.stack.All(agentType)) {
		l.services[[2]string{t.stack.Token(r), serviceOf(r)}] = r
	}
	delete(l.buckets, "")
	for _, s := range t.Stops {
		l.linkNamed(s)
	}
	for _, s := range t.Stops {
		if !infra.IsLookedUp(s.resource) {
			l.linkNetwork(s)
			l.linkIdentity(s)
			l.linkServices(s)
			l.linkPods(s)
		}
		l.linkOptions(s)
	}
}

func (l *linker) add(from *Stop, to *program.Resource, tie Tie, how string) {
	other := l.stopOf[to]
	if pair := [2]*Stop{from, other}; other != nil && other != from && !l.linked[pair] {
		l.linked[pair] = true
		from.Needs, other.NeededBy = append(from.Needs, Link{other, tie, how}), append(other.NeededBy, Link{from, tie, how})
	}
}

// behind gives the resource of a name, or those that a variable is made from.
func (l *linker) behind(name string) []*program.Resource {
	doc := l.stack.Doc
	if r := doc.Resource(name); r != nil {
		return []*program.Resource{r}
	}
	found, seen := l.variables[name]
	if !seen {
		l.variables[name] = nil // in case it leads back to itself
		for _, needed := range doc.Needs(name) {
			for _, r := range l.behind(needed) {
				if len(found) < mostUnnamed && !slices.Contains(found, r) {
					found = append(found, r)
				}
			}
		}
		l.variables[name] = found
	}
	return found
}

func (l *linker) linkNamed(s *Stop) {
	_, inputs := s.resource.Part("properties")
	// A reference that only borrows another's project says the least, so any other field comes first.
	defer func() {
		for _, ref := range inputs.Get("project").Refs() {
			for _, r := range l.behind(ref.Root) {
				l.add(s, r, Names, "project")
			}
		}
	}()
	inputs.Walk(nil, func(path program.Path, node *program.Node) {
		if !node.Is(program.String) || node == inputs.Get("project") {
			return
		}
		field, name := fieldOf(path)
		for _, ref := range node.Refs() {
			for _, r := range l.behind(ref.Root) {
				l.add(s, r, Names, field)
			}
		}
		if tokens := namingFields()[name]; tokens != nil {
			l.add(s, l.stack.Related(s.resource.Inputs().At(path), tokens...), Names, field)
		}
		if _, object, inBucket := strings.Cut(node.Text, "gs://"); inBucket && !s.resource.Inputs().At(path).Secret() {
			bucket, _, _ := strings.Cut(object, "/")
			l.add(s, l.buckets[bucket], Names, field)
		}
	})
}

// fieldOf shortens a path to its last two names. It stops at a secret, whose keys are secret too.
func fieldOf(path program.Path) (field, last string) {
	var names []string
	for _, step := range path {
		if strings.EqualFold(step.Key, "fn::secret") {
			break
		}
		if step.Key != "" && !strings.HasPrefix(step.Key, "fn::") {
			names, last = append(names, step.Key), step.Key
		}
	}
	if len(names) == 0 {
		return "properties", ""
	}
	return strings.Join(names[max(0, len(names)-2):], "."), last
}

func (l *linker) linkOptions(s *Stop) {
	for _, part := range []string{"get", "options"} {
		_, block := s.resource.Part(part)
		for _, option := range block.Keys() {
			tie := Names
			if strings.EqualFold(option, "dependsOn") {
				tie = WaitsFor
			}
			for _, ref := range block.Get(option).Refs() {
				for _, r := range l.behind(ref.Root) {
					l.add(s, r, tie, option)
				}
			}
		}
	}
}

func (l *linker) linkNetwork(s *Stop) {
	for _, fleet := range l.stack.Fleets(s.resource) {
		first := fleet.Interfaces[0]
		reach := l.stack.Reach(first)
		l.add(s, reach.Subnet, ReliesOn, "its addresses")
		l.add(s, reach.Network, ReliesOn, "its network")
		if fleet.Interfaces.Private() {
			nats := l.stack.NATsFor(reach, l.stack.Region(s.resource).Value)
			for _, nat := range nats[:min(len(nats), mostUnnamed)] {
				l.add(s, nat, ReliesOn, "the way to the internet")
			}
		}
	}
	if host, found := l.stack.HostOf(s.resource); found && len(l.stack.Fleets(s.resource)) > 0 {
		rules := l.stack.RulesFor(host)
		for _, rule := range rules[:min(len(rules), mostUnnamed)] {
			l.add(s, rule, ReliesOn, trafficOf(rule).label)
		}
	}
}

// identities are those of a resource's machines, be they described in a template or in a scheduled request.
func (t *Tour) identities(r *program.Resource) []infra.Identity {
	if group := t.stack.Group(r); group != nil && group.Template != nil {
		r = group.Template
	}
	all := t.stack.Identities(r)
	if batch := t.stack.ScheduledBatch(r); batch != nil {
		email := batch.Config.Get("environmentConfig.executionConfig.serviceAccount")
		all = append([]infra.Identity{{Email: email, Account: t.stack.Related(email, gcptype.Account)}}, all...)
	}
	return all
}

func (l *linker) linkIdentity(s *Stop) {
	if s.Type == gcptype.Template || s.Type == gcptype.RegionTemplate {
		return // it runs nothing
	}
	for _, identity := range l.identities(s.resource) {
		if identity.Account == nil {
			continue
		}
		l.add(s, identity.Account, ReliesOn, "its identity")
		grants := l.stack.Grants(identity.Account)
		for _, grant := range grants[:min(len(grants), mostUnnamed)] {
			l.add(s, grant.Resource, ReliesOn, "the right to "+abilityOf(grant.Role))
			for _, bucket := range l.stopOf[grant.Resource].needs(gcptype.Bucket) {
				l.add(s, bucket.resource, ReliesOn, "its files")
			}
		}
	}
}

func serviceOf(r *program.Resource) string {
	return strings.TrimSuffix(r.Input("service").String(), ".googleapis.com")
}

func (l *linker) linkServices(s *Stop) {
	api := s.product().api
	if s.Type == agentType {
		api = serviceOf(s.resource)
	}
	if api == "" {
		return
	}
	l.add(s, l.services[[2]string{apiType, api}], ReliesOn, "its API")
	if s.Group == Work {
		l.add(s, l.services[[2]string{agentType, api}], ReliesOn, "Google's own account")
	}
	if l.stack.ScheduledBatch(s.resource) != nil {
		l.add(s, l.services[[2]string{apiType, "dataproc"}], ReliesOn, "its batches' API")
	}
}

func (l *linker) linkPods(s *Stop) {
	for _, workload := range l.stack.Workloads(s.resource) {
		pools := l.nodes.For(workload)
		for _, pool := range pools[:min(len(pools), mostUnnamed)] {
			l.add(s, pool.Resource, ReliesOn, "nodes for its pods")
		}
	}
}

func pick(links []Link, wanted func(Link) bool) []*Stop {
	var stops []*Stop
	for _, link := range links {
		if wanted(link) {
			stops = append(stops, link.Stop)
		}
	}
	return stops
}

func ofType(tokens ...string) func(Link) bool {
	return func(l Link) bool { return l.Tie != WaitsFor && slices.Contains(tokens, l.Stop.Type) }
}

func (s *Stop) needs(tokens ...string) []*Stop    { return pick(s.Needs, ofType(tokens...)) }
func (s *Stop) neededBy(tokens ...string) []*Stop { return pick(s.NeededBy, ofType(tokens...)) }

// workers are the resources that run something and need this one. A template only describes them.
func (s *Stop) workers() []*Stop {
	return pick(s.NeededBy, func(l Link) bool {
		return l.Tie != WaitsFor && l.Stop.Group == Work && l.Stop.Type != gcptype.Template && l.Stop.Type != gcptype.RegionTemplate
	})
}
