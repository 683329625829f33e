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
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/recipe"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
	"github.com/tpuscope/tpuscope/model/words"
)

// settle works out the new terms. The route follows a slice or a capacity model that it cannot give, and the zone
// follows within its region.
func (w *writer) settle(o *order) (Terms, error) {
	to, err := w.request.read(o.Terms, w.opts)
	switch {
	case err != nil:
		return to, err
	case to.Slice == nil:
		return to, fmt.Errorf("the slice of %s cannot be told from the program; name the type too", o.main.Key)
	case to.Capacity == "":
		return to, fmt.Errorf("the capacity model of %s cannot be told from the program; name it too", o.main.Key)
	}
	if refusal := w.refusal(o, to); refusal != nil {
		able := slices.DeleteFunc(slices.Clone(recipe.Routes), func(route catalog.Route) bool {
			return w.refusal(o, Terms{to.Slice, to.Capacity, to.Zone, route}) != nil
		})
		if len(able) == 0 {
			return to, refusal
		}
		if w.request.Route != "" {
			return to, &choice.Refusal{Reason: refusal.Error(), WayOut: "use the route " + recipe.RouteName(able[0])}
		}
		to.Route = able[0]
		w.note("The route changes to %s, since %s.", to.Route, refusal)
	}
	switch {
	case w.request.Reservation != "" && to.Route == catalog.TPUAPI:
		return to, errors.New("the TPU API takes no reservation's name; ask only for the capacity reservation")
	case w.request.Reservation != "" && to.Capacity != recipe.Reservation:
		return to, fmt.Errorf("a reservation's name has no use with %s; leave one of them out", to.Capacity)
	case w.request.Duration != "" && !waits(to.Capacity):
		return to, errors.New("a duration is only for flex-start; leave it out")
	case w.request.Cluster != "" && to.Route != catalog.GKE:
		return to, errors.New("a cluster is only for the route gke; leave it out")
	case o.token == gcptype.GKECluster && (to.Route != catalog.GKE || w.request.Cluster != ""):
		return to, fmt.Errorf("the pool is written inside %s; move it to a %s first", o.main.Key, gcptype.Pool)
	}
	to.Zone, err = w.zoneFor(o, to)
	return to, err
}

// read puts what was asked for in the place of what is there.
func (r Request) read(now Terms, opts check.Options) (to Terms, err error) {
	to = now
	if typed := strings.TrimSpace(r.Type); typed != "" {
		if to.Slice, err = choice.TPUsBy(opts, catalog.AnyRoute).Slice(typed); err != nil {
			return now, err
		}
	}
	if r.Reservation != "" {
		to.Capacity = recipe.Reservation
	}
	if r.Capacity != "" {
		if to.Capacity, err = recipe.CapacityNamed(r.Capacity); err != nil {
			return now, err
		}
	}
	if r.Route != "" {
		if to.Route, err = recipe.RouteNamed(r.Route); err != nil {
			return now, err
		}
	}
	to.Zone = cmp.Or(strings.ToLower(strings.TrimSpace(r.Zone)), to.Zone)
	return to, nil
}

// refusal says why a route cannot give the slice and capacity model anywhere, or is nil.
func (w *writer) refusal(o *order, to Terms) error {
	_, err := o.recipeOrder(to, w.request).Parts(w.opts)
	if refusal, ok := errors.AsType[*choice.Refusal](err); ok {
		return errors.New(refusal.Reason) // its way out is another recipe
	}
	return err
}

func (w *writer) zoneFor(o *order, to Terms) (string, error) {
	s, policy := choice.TPUsBy(w.opts, to.Route), w.opts.Team.Policy()
	offering := s.ZoneNames(to.Slice, to.Route)
	asked := w.request.Zone != ""
	if asked && !infra.IsRegion(to.Zone) {
		if slices.Contains(offering, to.Zone) {
			return to.Zone, nil
		}
		return choice.Require("zone", to.Zone, s.ZoneChoices(to.Slice))
	}
	lacks := func(zone string) bool { return !slices.Contains(offering, zone) }
	switch {
	case asked:
	case to.Slice == o.Slice && to.Route == o.Route && (to.Zone != "" || to.Route != catalog.ComputeEngine):
		return to.Zone, nil // it runs there now, listed or not
	case to.Zone == "" && (to.Route == catalog.GKE || to.Route == catalog.ComputeEngine && to.Slice.MultiHost()):
		return "", &RegionError{"the zone of " + o.main.Key + " cannot be told from the program, and its region must be written out", w.zoneChoices(s, to.Slice)}
	case to.Zone == "":
		w.note("The zone cannot be told from the program. %s is listed in %s.", to.Slice.Label(), words.And(offering))
		return "", nil
	case !slices.ContainsFunc(o.places, lacks) && (len(o.places) == 1 || to.Route == o.Route && !to.Slice.MultiHost()):
		return to.Zone, nil
	}
	region := catalog.RegionOf(to.Zone)
	// The zones that it is in come first.
	for _, zone := range slices.Concat(o.places, offering) {
		if !lacks(zone) && catalog.RegionOf(zone) == region && policy.AllowsZone(zone) {
			if !asked {
				w.note("It moves from %s to %s, in the same region, to get %s.", words.And(o.places), zone, to.Slice.Label())
			}
			return zone, nil
		}
	}
	reason := fmt.Sprintf("%s is not listed in %s through %s", to.Slice.Label(), region, to.Route)
	if catalog.RegionOf(s.BestZone(to.Slice, region)) == region {
		reason = fmt.Sprintf("the team's policy allows no zone of %s that has %s", region, to.Slice.Label())
	}
	for _, route := range recipe.Routes {
		there := catalog.RegionOf(choice.TPUsBy(w.opts, route).BestZone(to.Slice, region)) == region
		if route != to.Route && there && !strings.HasPrefix(reason, "the team") && w.refusal(o, Terms{to.Slice, to.Capacity, "", route}) == nil {
			reason += ", only through " + route.String()
			break
		}
	}
	return "", &RegionError{reason, nearestFirst(w.zoneChoices(s, to.Slice), region)}
}

// zoneChoices are the zones that have a slice, those that the team rules out last.
func (w *writer) zoneChoices(s choice.TPUs, slice *catalog.Slice) []choice.Choice {
	zones := slices.DeleteFunc(s.ZoneChoices(slice), func(zone choice.Choice) bool { return zone.Unfit != "" })
	return choice.WithinPolicy(zones, w.opts)
}

// nearestFirst puts the zones on a region's continent before the others.
func nearestFirst(zones []choice.Choice, region string) []choice.Choice {
	area, _, _ := strings.Cut(region, "-")
	away := func(zone choice.Choice) int {
		if strings.HasPrefix(zone.Value, area+"-") {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(zones, func(a, b choice.Choice) int { return away(a) - away(b) })
	return choice.FitFirst(zones)
}

// Choices are what each part of a request may be, given the others.
type Choices struct{ Types, Capacities, Routes, Zones, Clusters []choice.Choice }

// ChoicesFor lists the choices for the order of a resource. A part of the request that cannot be read counts as empty.
func ChoicesFor(doc *program.Document, key string, request Request, opts check.Options) Choices {
	w := &writer{opts: opts}
	o, err := readOrder(infra.Read(doc, opts.Catalog), key)
	if err != nil {
		return Choices{}
	}
	to, _ := request.read(o.Terms, opts)
	s := choice.TPUsBy(opts, catalog.AnyRoute)
	choices := Choices{Types: s.TypeChoices(to.Zone, true)}
	for _, cluster := range recipe.Read(doc, opts).Clusters {
		choices.Clusters = append(choices.Clusters, choice.Choice{Value: cluster.Value, Detail: cluster.Place})
	}
	choices.Clusters = append(choices.Clusters, choice.Choice{Value: "new", Detail: "make a private cluster"})
	if to.Slice == nil {
		return choices
	}
	for _, route := range recipe.Routes {
		c := choice.Choice{Value: recipe.RouteName(route), Detail: routeDetails()[route]}
		if err := w.refusal(o, Terms{to.Slice, to.Capacity, to.Zone, route}); err != nil {
			c.Unfit = err.Error()
		} else if route == to.Route {
			s.Route = route
		}
		choices.Routes = append(choices.Routes, c)
	}
	choices.Routes, choices.Zones = choice.FitFirst(choices.Routes), choice.WithinPolicy(s.ZoneChoices(to.Slice), opts)
	if !slices.Contains(s.ZoneNames(to.Slice, catalog.AnyRoute), to.Zone) {
		to.Zone = ""
	}
	choices.Capacities = recipe.Capacities(to.Slice, to.Zone, opts)
	return choices
}

func routeDetails() map[catalog.Route]string {
	return map[catalog.Route]string{
		catalog.ComputeEngine: "ordinary VMs; where Google puts new generations",
		catalog.GKE:           "a node pool of a Kubernetes cluster",
		catalog.TPUAPI:        "a TPU VM; one resource",
	}
}
