package recipe

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/choice"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/match"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

// Routes are the three services that a slice is ordered through, with the one that Google recommends first.
var Routes = []catalog.Route{catalog.ComputeEngine, catalog.GKE, catalog.TPUAPI}

// routeNames has each route's name first, and then the other words that stand for it.
func routeNames() map[catalog.Route][]string {
	return map[catalog.Route][]string{
		catalog.TPUAPI:        {"tpu-api", "tpu-vm", "tpu"},
		catalog.ComputeEngine: {"compute-engine", "gce", "gce-tpu", "compute"},
		catalog.GKE:           {"gke", "kubernetes", "gke-tpu-pool"},
	}
}

// RouteName is a route as it is typed.
func RouteName(route catalog.Route) string { return routeNames()[route][0] }

// RouteNamed reads a route as it is typed.
func RouteNamed(typed string) (catalog.Route, error) {
	var names []string
	for _, route := range Routes {
		if slices.ContainsFunc(routeNames()[route], func(name string) bool { return match.Fold(name) == match.Fold(strings.TrimSpace(typed)) }) {
			return route, nil
		}
		names = append(names, RouteName(route))
	}
	return 0, fmt.Errorf("unknown route %q; %s", typed, match.Hint(typed, names))
}

// An Order is the machines of one slice, with nothing around them.
type Order struct {
	Route catalog.Route
	Slice *catalog.Slice
	// Zone may be empty, or one that is not listed for the slice. The parts then name another.
	Zone, Capacity string
	Duration       string // of flex-start
	Nodes          int    // in a pool of single VMs
	// These keep a way of writing an order that the recipe would not choose by itself, where it still can be used.
	Autoscale, ByTopology, Queued, Grouped bool
}

// A Part is one resource as a recipe writes it. One that is not needed has no Token.
type Part struct {
	Token               string
	Properties, Options *program.Node
}

// Parts are the resources of an order.
type Parts struct {
	Main, Template, Policy Part
	Capacity               string // as CapacityModels spells it
	Notes                  []string
}

// Parts gives what the route's recipe writes for the order. A *choice.Refusal says that the route cannot give it.
func (o Order) Parts(opts check.Options) (Parts, error) {
	opts.Team = nil
	given := map[string]string{"type": o.Slice.Label(), "capacity": o.Capacity, "duration": o.Duration}
	if slices.Contains(choice.TPUsBy(opts, o.Route).ZoneNames(o.Slice, o.Route), o.Zone) {
		given["zone"] = o.Zone
	}
	single := computeRecipe()
	switch o.Route {
	case catalog.TPUAPI:
		if delete(given, "duration"); o.Queued && o.Capacity == OnDemand && o.Slice.Name != "" {
			single = queuedRecipe()
		} else if single = tpuVMRecipe(); o.ByTopology && o.Slice.Generation.ConfigType != "" && o.Slice.Chips > 0 {
			given["topology"] = o.Slice.Topology.String()
		}
	case catalog.GKE:
		if single = poolRecipe(); o.Autoscale {
			given["autoscale"] = "yes"
		}
		if o.Nodes > 1 && !o.Slice.MultiHost() {
			given["nodes"] = strconv.Itoa(o.Nodes)
		}
	}
	plan := single.plan
	single.plan = func(in *interview) {
		in.grouped = o.Grouped
		plan(in)
	}
	in := single.interview(Read(program.New(single.Name), opts), given, opts)
	parts := Parts{Capacity: in.answers["capacity"].value, Notes: in.notes}
	for _, b := range in.blueprints {
		switch part := (Part{b.token, b.properties, b.options}); b.token {
		case gcptype.Template:
			parts.Template = part
		case gcptype.Policy:
			parts.Policy = part
		default:
			parts.Main = part
		}
	}
	return parts, in.err
}

// CapacityNamed reads a capacity model as it is typed.
func CapacityNamed(typed string) (string, error) {
	var names []string
	for _, model := range CapacityModels {
		names = append(names, model.Name)
	}
	return choice.Require("capacity", cmp.Or(capacityAliases()[match.Fold(strings.TrimSpace(typed))], typed), choice.Plain(names...))
}

func capacityAliases() map[string]string {
	return map[string]string{"standard": OnDemand, "reserved": Reservation, "flex": FlexStart, "queued": QueuedProvisioning}
}

// The comments that recipes write.
const (
	whyImageIsIgnored  = "The provider never matches this image family with the image that it reads back, and would replace the VM on every run."
	whyNodesAreIgnored = "nodeConfig is for the first pool, which is removed. It would then differ, and replace the cluster."
)

// Wrote reports that a line of comment is a recipe's, and not the user's.
func Wrote(comment string) bool {
	return comment == whyImageIsIgnored || comment == whyNodesAreIgnored || NamesSelectors(comment)
}

// NamesSelectors reports that a line of comment is one of those that tell a pod how to reach a pool.
func NamesSelectors(comment string) bool {
	return strings.HasPrefix(comment, "To run on ") && strings.HasSuffix(comment, "and this nodeSelector:") ||
		strings.HasPrefix(comment, "  "+infra.AcceleratorLabel+": ") || strings.HasPrefix(comment, "  "+infra.TopologyLabel+": ")
}
