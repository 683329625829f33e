package rewrite

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/choice"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/internal/quantity"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/recipe"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

// A kind is the type of resource that describes an order's machines.
type kind int

const (
	tpuVM kind = iota
	queued
	instance
	group // its template describes them
	pool
	kinds
)

func kindOfToken() map[string]kind {
	return map[string]kind{
		gcptype.V2Vm: tpuVM, gcptype.Node: tpuVM, gcptype.Queued: queued, gcptype.Instance: instance,
		gcptype.Group: group, gcptype.RegionGroup: group, gcptype.Pool: pool, gcptype.GKECluster: pool,
	}
}

// An order is a TPU order as the program has it.
type order struct {
	Terms
	read  *infra.Order
	main  *program.Resource
	token string
	kind  kind
	// inputs are those of the resource, or of a pool inside its cluster. host is the template's, or else the same.
	inputs, host     program.Value
	template, policy *program.Resource
	places           []string // the zones, or the region, that are known
	// nodes is how many slices of one VM it holds, in each zone of a pool.
	nodes int
}

// Orders lists the keys of the resources that order TPUs, with one for all the slices of a Multislice.
func Orders(doc *program.Document, opts check.Options) []string {
	var keys []string
	stack, listed := infra.Read(doc, opts.Catalog), map[string]bool{}
	for _, read := range stack.TPUOrders() {
		key := read.Resource.Key
		if listed[key] {
			continue
		}
		keys, listed[key] = append(keys, key), true
		if o, err := readOrder(stack, key); err == nil {
			for _, sibling := range o.siblings(stack) {
				listed[sibling] = true
			}
		}
	}
	return keys
}

// Current gives the key and the terms of the order that a resource makes, or helps to make.
func Current(doc *program.Document, key string, opts check.Options) (string, Terms, error) {
	o, err := readOrder(infra.Read(doc, opts.Catalog), key)
	if err != nil {
		return "", Terms{}, err
	}
	return o.main.Key, o.Terms, nil
}

// ErrNoOrder is the error for a resource that orders no TPU.
var ErrNoOrder = errors.New("orders no TPU")

func readOrder(stack *infra.Stack, key string) (*order, error) {
	r := stack.Doc.Resource(key)
	if users := stack.UsersOf(r); len(users) > 0 {
		r = users[0]
	}
	reads := slices.DeleteFunc(slices.Clone(stack.Orders(r)), func(read *infra.Order) bool { return !read.HasTPU() && !read.Slice.Unknown() })
	switch {
	case len(reads) == 0:
		return nil, fmt.Errorf("%s %w", key, ErrNoOrder)
	case len(reads) > 1:
		return nil, fmt.Errorf("%s holds %d TPU orders; give each a resource of its own, or edit them in the form", key, len(reads))
	}
	read := reads[0]
	o := &order{read: read, main: r, token: stack.Token(r), kind: kindOfToken()[stack.Token(r)], inputs: r.Inputs(), nodes: 1}
	count := r.Input("targetSize")
	switch {
	case read.Group != nil:
		if o.template, o.policy = read.Group.Template, read.Group.Policy; o.template == nil || len(r.Input("versions").Items()) > 1 {
			return nil, fmt.Errorf("%s needs one template, which the program makes, for its machines to be changed", r.Key)
		}
	case read.Pool != nil && read.Pool.Default:
		return nil, fmt.Errorf("the TPUs of %s are its default pool; move them to a %s first", r.Key, gcptype.Pool)
	case read.Pool != nil:
		o.inputs, o.policy = read.Config, read.Pool.Policy
		count = program.FirstGiven(o.inputs.Get("autoscaling.maxNodeCount"), o.inputs.Get("autoscaling.totalMaxNodeCount"), read.Pool.NodeCount)
	}
	if o.host = o.inputs; o.template != nil {
		o.host = o.template.Inputs()
	}
	for _, block := range []program.Value{o.inputs, o.host, read.Config} {
		if _, _, isCall := block.Node().Call(); isCall || !block.Absent() && !block.Node().Is(program.Map) {
			return nil, fmt.Errorf("the properties of %s come from elsewhere; write them out first", r.Key)
		}
	}
	if !read.MultiHost() {
		o.nodes = max(1, count.Number())
	}
	o.readTerms()
	return o, nil
}

// readTerms takes nothing from a secret, since the terms are shown.
func (o *order) readTerms() {
	read := o.read
	if o.Route = read.Route; !read.Slice.Secret() {
		o.Slice = read.Slice.Value
	}
	if !read.Capacity.Secret() {
		o.Capacity = string(read.Capacity.Value)
	}
	if o.Capacity == recipe.FlexStart && o.inputs.Get("queuedProvisioning.enabled").True() {
		o.Capacity = recipe.QueuedProvisioning
	}
	for _, place := range read.Places {
		if !place.Secret() && (infra.IsZone(place.Value) || infra.IsRegion(place.Value)) {
			o.places = append(o.places, place.Value)
		}
	}
	if len(o.places) == 1 {
		o.Zone = o.places[0]
	} else if len(o.places) > 1 {
		o.Zone = catalog.RegionOf(o.places[0])
	}
}

// siblings are the keys of the numbered pools that are one Multislice with the order, its own first.
func (o *order) siblings(stack *infra.Stack) []string {
	keys := []string{o.main.Key}
	stem := strings.TrimRight(o.main.Key, "0123456789")
	if o.token != gcptype.Pool || stem == o.main.Key || !o.read.MultiHost() {
		return keys
	}
	for _, r := range stack.All(gcptype.Pool) {
		if r == o.main || strings.TrimRight(r.Key, "0123456789") != stem || !r.Input("cluster").Node().Equal(o.main.Input("cluster").Node()) {
			continue
		}
		if other, err := readOrder(stack, r.Key); err == nil && other.Terms == o.Terms {
			keys = append(keys, r.Key)
		}
	}
	return keys
}

func waits(capacity string) bool {
	return capacity == recipe.FlexStart || capacity == recipe.QueuedProvisioning
}

// recipeOrder is the order on other terms, written in the way that it is now as far as that can be.
func (o *order) recipeOrder(to Terms, request Request) recipe.Order {
	made := recipe.Order{
		Route: to.Route, Slice: to.Slice, Zone: to.Zone, Capacity: to.Capacity, Nodes: o.nodes, Duration: request.Duration,
		Autoscale:  !o.inputs.Key("autoscaling").Absent() && !waits(o.Capacity),
		ByTopology: !o.read.Config.Key("acceleratorConfig").Absent() && o.Slice != nil && o.Slice.Name != "",
		Queued:     o.kind == queued,
		Grouped:    o.nodes > 1 || o.kind == group && !o.read.MultiHost() && !waits(o.Capacity),
	}
	if request.byTopology != nil {
		made.ByTopology = *request.byTopology
	}
	if made.Duration == "" && waits(o.Capacity) && waits(to.Capacity) {
		// A pool with no limit runs for as long as flex-start can.
		seconds := strings.TrimSuffix(o.host.Get("nodeConfig.maxRunDuration").String(), "s") + o.host.Get("scheduling.maxRunDuration.seconds").String()
		if seconds != "" {
			made.Duration = seconds + "s"
		} else if o.kind == pool && to.Route != catalog.GKE {
			made.Duration = quantity.FormatDuration(choice.LongestFlexRun)
		}
	}
	return made
}

// stock is what a recipe would write for the order as it is. What differs from that is the user's own.
func (o *order) stock(opts check.Options) recipe.Parts {
	if o.Slice == nil {
		return recipe.Parts{}
	}
	parts, _ := o.recipeOrder(o.Terms, Request{}).Parts(opts) // an order that is refused still has parts
	return parts
}

// hostOf is the part that describes the machines.
func hostOf(parts recipe.Parts) recipe.Part {
	if parts.Template.Token != "" {
		return parts.Template
	}
	return parts.Main
}

// keepsType reports that the order's resource can be edited where it is.
func (o *order) keepsType(parts recipe.Parts) bool {
	return o.kind == kindOfToken()[parts.Main.Token] && o.token != gcptype.Node
}

// interfaces are those of the order's VMs.
func (o *order) interfaces(stack *infra.Stack) infra.Interfaces {
	if o.read.Pool != nil {
		nic := o.read.Pool.Attachment()
		nic.Subnet = program.FirstGiven(o.inputs.Get("networkConfig.subnetwork"), nic.Subnet)
		return infra.Interfaces{nic}
	}
	if vms := stack.Attachments(cmp.Or(o.template, o.main)); len(vms) > 0 {
		return vms[0]
	}
	return infra.Interfaces{{Network: o.inputs.Key("network"), Private: true}}
}

// inProject starts a new resource's properties with the order's project, if it names one.
func (o *order) inProject(properties *program.Node) *program.Node {
	return program.MapOf(slices.Insert(slices.Clone(properties.Entries()), 0, program.Field("project", o.main.Input("project").Node()))...)
}

func (o *order) account() program.Value {
	if o.kind == pool {
		return o.host.Get("nodeConfig.serviceAccount")
	}
	return o.host.Get("serviceAccount.email")
}
