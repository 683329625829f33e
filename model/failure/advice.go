package failure

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/infra"
)

// An adviser adds what the catalog and the program know to the diagnoses of one log.
type adviser struct {
	Options
	catalog  *catalog.Catalog
	stack    *infra.Stack    // nil without a program
	findings []check.Finding // nil until they are needed
}

func newAdviser(options Options) *adviser {
	a := &adviser{Options: options, catalog: options.Check.Catalog}
	if a.catalog == nil {
		a.catalog = catalog.Embedded()
	}
	if a.Doc != nil {
		a.stack = infra.Read(a.Doc.WithoutSecrets(), a.catalog)
	}
	return a
}

// advisers are what a kind's "advice" may name.
func advisers() map[string]func(*adviser, *Diagnosis) {
	return map[string]func(*adviser, *Diagnosis){
		"zones":      (*adviser).otherZones,
		"memory":     (*adviser).largerSlices,
		"runtime":    (*adviser).rightRuntime,
		"quota":      (*adviser).quotaToAskFor,
		"role":       (*adviser).roleToGrant,
		"api":        (*adviser).apiToEnable,
		"constraint": (*adviser).constraintToMeet,
	}
}

func (a *adviser) advise(d *Diagnosis) {
	a.pointAtFindings(d)
	for _, name := range d.advice {
		advisers()[name](a, d)
	}
	if len(d.Places) == 0 {
		a.pointAtFields(d)
	}
	a.finishPlaces(d)
}

func (d *Diagnosis) advisef(format string, args ...any) {
	d.Advice = append(d.Advice, fmt.Sprintf(format, args...))
}

// isAboutTPUs is true where the message rules out machines without TPUs.
func (d *Diagnosis) isAboutTPUs() bool {
	quota := strings.ToUpper(d.Details["quota"])
	return strings.HasPrefix(d.Name, "tpu") || d.Details["slice"] != "" || strings.Contains(quota, "TPU")
}

// orders lists those of the program that the message may be about.
func (a *adviser) orders(d *Diagnosis) []*infra.Order {
	var orders []*infra.Order
	for _, r := range a.resources(d) {
		orders = append(orders, slices.DeleteFunc(slices.Clone(a.stack.Orders(r)), func(o *infra.Order) bool { return !a.mayBeAbout(d, o) })...)
	}
	return orders
}

func (a *adviser) mayBeAbout(d *Diagnosis, o *infra.Order) bool {
	here := func(place infra.Fact[string]) bool {
		if infra.IsZone(place.Value) && d.Details["zone"] != "" {
			return place.Value == d.Details["zone"]
		}
		return !infra.Differ(catalog.RegionOf(place.Value), d.Details["region"])
	}
	machine, slice, quota := "", a.namedSlice(d), d.Details["quota"]
	if o.Machine != nil {
		machine = infra.LastSegment(o.Machine.Type.String())
	}
	switch {
	case o.Pool != nil && o.Pool.Removed, d.isAboutTPUs() && !o.HasTPU():
	case len(o.Places) > 0 && !slices.ContainsFunc(o.Places, here):
	case d.Details["machine"] != "" && d.Cause != Quota && (o.Route == catalog.TPUAPI || infra.Differ(machine, d.Details["machine"])):
	case slice != nil && o.Slice.Known() && o.Slice.Value.Label() != slice.Label():
	case quota != "" && strings.HasSuffix(quota, "ForTPUAPI") != (o.Route == catalog.TPUAPI):
	case a.generationOfQuota(quota) != nil && o.Generation != nil && a.generationOfQuota(quota) != o.Generation:
	case strings.Contains(quota, "GPU") && (o.HasTPU() || o.Machine != nil && len(o.Machine.GPUs) == 0 && len(o.Machine.Series.GPUs) == 0):
	case strings.HasSuffix(quota, "CPUS") && (o.HasTPU() || isOfAnotherSeries(quota, machine)):
	default:
		return true
	}
	return false
}

// isOfAnotherSeries is true of N2_CPUS and e2-standard-4. Plain CPUS counts several series.
func isOfAnotherSeries(quota, machine string) bool {
	counted, _, _ := strings.Cut(strings.ToLower(quota), "_")
	series, _, known := strings.Cut(machine, "-")
	return known && strings.ContainsAny(counted, "0123456789") && counted != series
}

func (a *adviser) namedSlice(d *Diagnosis) *catalog.Slice {
	if d.Details["slice"] == "" {
		return nil
	}
	slice, _ := a.catalog.Slice(d.Details["slice"]) // a type that the catalog lacks gets no advice
	return slice
}

// A request is the slice that was asked for, as far as the message and the program tell.
type request struct {
	slice    *catalog.Slice // nil when they do not
	routes   catalog.Route
	capacity catalog.Capacity
	place    string
	orders   []*infra.Order // those of the program that fit, if all are for one slice
}

func (a *adviser) request(d *Diagnosis) request {
	asked := request{slice: a.namedSlice(d), routes: catalog.AnyRoute, capacity: catalog.OnDemand, place: d.Details["zone"]}
	if strings.Contains(strings.ToLower(d.Details["quota"]), "preemptible") {
		asked.capacity = catalog.Spot
	}
	if d.Cause == Capacity && strings.HasPrefix(d.Name, "tpu") {
		asked.routes = catalog.TPUAPI
	}
	orders := a.orders(d)
	if withTPUs := slices.DeleteFunc(slices.Clone(orders), func(o *infra.Order) bool { return !o.HasTPU() }); len(withTPUs) > 0 {
		orders = withTPUs // the scarce ones
	}
	differs := func(o *infra.Order) bool { return o.Slice.Value != orders[0].Slice.Value }
	if len(orders) > 0 && !slices.ContainsFunc(orders, differs) {
		o := orders[0]
		asked.orders = orders
		if asked.routes = o.Route; o.Slice.Known() {
			asked.slice = o.Slice.Value
		}
		if o.Capacity.Known() && o.Capacity.Value != catalog.Reservation {
			asked.capacity = o.Capacity.Value
		}
		if asked.place == "" {
			asked.place = o.Place().Value
		}
	}
	if asked.slice == nil && d.Details["machine"] != "" {
		asked.slice, asked.routes = a.catalog.FirstOnMachineType(catalog.PlainMachineType(d.Details["machine"])), catalog.GKE|catalog.ComputeEngine
	}
	return asked
}
