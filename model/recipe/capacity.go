package recipe

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/choice"
)

// The capacity models that a recipe can ask Google for.
const (
	OnDemand           = "on-demand"
	Spot               = "spot"
	Reservation        = "reservation"
	FlexStart          = "flex-start"
	QueuedProvisioning = "queued-provisioning"
)

type CapacityModel struct {
	Name, About string
	Price       catalog.Capacity // empty when it depends on a contract
	Recipes     []string         // those that can express it
}

var CapacityModels = []CapacityModel{
	{OnDemand, "starts if there is room, and runs until deleted", catalog.OnDemand, []string{"tpu-vm", "tpu-queued", "gce-tpu", "gke-tpu-pool"}},
	{Spot, "cheaper, but can be taken back at any time", catalog.Spot, []string{"tpu-vm", "gce-tpu", "gke-tpu-pool"}},
	{Reservation, "capacity that you have already reserved", "", []string{"tpu-vm", "gce-tpu", "gke-tpu-pool"}},
	{FlexStart, "waits for room, then runs for up to 7 days", catalog.FlexStart, []string{"gce-tpu", "gke-tpu-pool"}},
	{QueuedProvisioning, "flex-start, with all of a GKE job's nodes at once", catalog.FlexStart, []string{"gke-tpu-pool"}},
}

var (
	capacityInput    = Input{Name: "capacity", Help: "How the chips are obtained and paid for."}
	spotInput        = Input{Name: "spot", Help: "yes is short for capacity=spot.", Extra: true}
	reservationInput = Input{Name: "reservation", Help: "With capacity=reservation, the reservation's name."}
	durationInput    = Input{Name: "duration", Help: "With flex-start, how long the VMs may run, up to 7d."}
)

// capacity asks for a capacity model that the recipe can express.
func (in *interview) capacity(recipe string, s choice.TPUs, slice *catalog.Slice, zone string) string {
	for word, model := range capacityAliases() {
		in.alias("capacity", model, word)
	}
	wantsSpot := in.yes("spot", false)
	switch {
	case wantsSpot:
		in.given["capacity"] = cmp.Or(in.given["capacity"], Spot)
	case in.has("reservation"):
		in.given["capacity"] = cmp.Or(in.given["capacity"], Reservation)
	}
	choices := func() []choice.Choice { return capacityChoices(recipe, s, slice, zone) }
	if c, _ := choice.Find(in.given["capacity"], choices()); c.Unfit != "" {
		in.refuseCapacity(c, recipe, s, slice)
	}
	capacity := in.pick("capacity", OnDemand, choices)
	in.ruleOut("spot", func(answer string) string {
		if c, _ := choice.Find(Spot, choices()); answer == "yes" {
			return c.Unfit
		}
		return ""
	})
	if in.has("spot") && wantsSpot != (capacity == Spot) {
		in.fail("spot=%s contradicts capacity=%s; give only one of them", in.given["spot"], capacity)
	}
	return capacity
}

func capacityChoices(recipe string, s choice.TPUs, slice *catalog.Slice, zone string) []choice.Choice {
	var choices []choice.Choice
	for _, model := range CapacityModels {
		c := model.choice(s, slice, zone)
		if c.Unfit == "" && !slices.Contains(model.Recipes, recipe) {
			c.Unfit = fmt.Sprintf("Pulumi's %s cannot ask for %s", wayOf(recipe).Title, model.Name)
		}
		choices = append(choices, c)
	}
	return choice.FitFirst(choices)
}

func (m CapacityModel) choice(s choice.TPUs, slice *catalog.Slice, zone string) choice.Choice {
	c := choice.Choice{Value: m.Name, Detail: choice.Detail(s.Hourly(slice, zone, m.Price), m.About)}
	if m.Price == catalog.FlexStart && !hasFlexStart(s, slice) {
		c.Unfit = "Google lists no flex-start for " + slice.Generation.Name
	}
	return c
}

// refuseCapacity names another route, which is a better way out than another capacity model.
func (in *interview) refuseCapacity(c choice.Choice, recipe string, s choice.TPUs, slice *catalog.Slice) {
	model := CapacityModels[slices.IndexFunc(CapacityModels, func(m CapacityModel) bool { return m.Name == c.Value })]
	able := slices.DeleteFunc(recipesFor(slice.Routes), func(other string) bool { return other == recipe || !slices.Contains(model.Recipes, other) })
	if len(able) == 0 || model.choice(s, slice, "").Unfit != "" {
		in.refuse(c.Unfit, "")
		return
	}
	in.wrongRoute = true
	in.refuse(c.Unfit, in.otherWays(able))
}

// otherWays is the way out to one of the single resources' recipes or, in a stack, to its route.
func (in *interview) otherWays(recipes []string) string {
	if !in.whole {
		return "use the recipe " + choice.Alternatives(recipes)
	}
	var routes []string
	for _, route := range stackRoutes() {
		if slices.Contains(recipes, route.single().Name) {
			routes = append(routes, route.name)
		}
	}
	return "use tpu-stack with the route " + choice.Alternatives(routes)
}

func hasFlexStart(s choice.TPUs, slice *catalog.Slice) bool {
	series, _ := catalog.SeriesOfTPU(slice.Generation.Name)
	return series.FlexStart || slices.ContainsFunc(s.Offers(slice), func(offer catalog.Offer) bool { return offer.FlexStart })
}
