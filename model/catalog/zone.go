package catalog

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/match"
)

// Zone is a place that offers some TPU.
type Zone struct {
	Name   string
	Region string
	City   string // or the state or country, where Google names the region by that
	AI     bool   // an AI zone, which a project sees only after turning them on
	Live   bool   // the project's listing covers it
}

// Tier is the kind of evidence that a zone offers a slice. None promises quota or capacity.
type Tier string

// The tiers.
const (
	Documented Tier = "documented" // on Google's pages
	Observed   Tier = "observed"   // in other people's API listings
	Listed     Tier = "listed"     // only in this project's listing
)

// Offer says that a zone has a slice.
type Offer struct {
	Zone      *Zone
	Tier      Tier
	Routes    Route
	FlexStart bool // documented here for the TPU API
	Remarks   string
	Source    Source
	Live      bool // the project's listing confirms it
}

// zoneRow is an offer of some sizes of a generation, or of all when sizes is empty.
type zoneRow struct {
	Offer
	generation string
	sizes      []string
}

type zoneTable struct {
	all    []*Zone
	byName map[string]*Zone
	rows   map[string][]zoneRow // by zone
	listed map[string]listedZone
}

func readZones() *zoneTable {
	table := &zoneTable{byName: map[string]*Zone{}, rows: map[string][]zoneRow{}}
	for r := range zonesData.rows() {
		name := r.text("zone")
		if table.byName[name] == nil {
			table.byName[name] = newZone(name)
		}
		offered := zoneRow{generation: r.text("generation"), Offer: Offer{
			Tier:      Tier(r.text("tier")),
			Routes:    r.routes("routes"),
			FlexStart: r.yes("flex_start"),
			Remarks:   r.text("remarks"),
			Source:    r.source(),
		}}
		if r.text("sizes") != "all" {
			offered.sizes = r.list("sizes")
		}
		table.rows[name] = append(table.rows[name], offered)
	}
	table.all = sortZones(table.byName)
	return table
}

func sortZones(byName map[string]*Zone) []*Zone {
	return slices.SortedFunc(maps.Values(byName), func(a, b *Zone) int { return cmp.Compare(a.Name, b.Name) })
}

func newZone(name string) *Zone {
	region := RegionOf(name)
	return &Zone{Name: name, Region: region, City: City(region), AI: strings.HasPrefix(name, region+"-ai")}
}

// Zones lists every zone by name.
func (c *Catalog) Zones() []*Zone { return c.zones().all }

// Zone finds a zone, forgiving letter case and stray spaces.
func (c *Catalog) Zone(name string) (*Zone, bool) {
	zone, ok := c.zones().byName[normal(name)]
	return zone, ok
}

// Offer reports whether a zone has a slice, by any route.
func (c *Catalog) Offer(s *Slice, zone string) (Offer, bool) {
	table := c.zones()
	var offer Offer
	for _, r := range table.rows[zone] {
		if r.generation == s.Generation.Name && (r.sizes == nil || slices.Contains(r.sizes, s.Name)) {
			offer = r.Offer
			break
		}
	}
	offer.Routes &= s.Routes
	if c.listing != nil {
		offer = c.overlayOffer(offer, s, zone)
	}
	offer.Zone = table.byName[zone]
	return offer, offer.Routes != 0
}

// Offers lists the zones that have a slice, best first: confirmed by the
// project, documented, open to all, officially priced, and then cheapest.
func (c *Catalog) Offers(s *Slice) []Offer {
	type ranked struct {
		Offer
		price Price
	}
	var found []ranked
	for _, zone := range c.Zones() {
		if offer, ok := c.Offer(s, zone.Name); ok {
			price, _ := c.Price(s, zone.Region, OnDemand)
			found = append(found, ranked{offer, price})
		}
	}
	slices.SortStableFunc(found, func(a, b ranked) int {
		return cmp.Or(
			match.TrueFirst(a.Live, b.Live),
			match.TrueFirst(a.Tier == Documented, b.Tier == Documented),
			match.TrueFirst(!a.Zone.AI, !b.Zone.AI),
			match.TrueFirst(a.price.Official, b.price.Official),
			match.TrueFirst(a.price.PerChipHour > 0, b.price.PerChipHour > 0),
			cmp.Compare(a.price.PerChipHour, b.price.PerChipHour),
			match.TrueFirst(a.FlexStart, b.FlexStart),
		)
	})
	offers := make([]Offer, len(found))
	for i, r := range found {
		offers[i] = r.Offer
	}
	return offers
}

// ZoneNames names the zones that have a slice by one of the routes, best first.
func (c *Catalog) ZoneNames(s *Slice, routes Route) []string {
	names := []string{}
	for _, offer := range c.Offers(s) {
		if offer.Routes.Has(routes) {
			names = append(names, offer.Zone.Name)
		}
	}
	return names
}

// DefaultZone is the best zone for a slice by one of the routes.
func (c *Catalog) DefaultZone(s *Slice, routes Route) (string, bool) {
	if names := c.ZoneNames(s, routes); len(names) > 0 {
		return names[0], true
	}
	return "", false
}

// SlicesIn lists what a zone has, by any route.
func (c *Catalog) SlicesIn(zone string) []*Slice {
	var offered []*Slice
	for _, s := range c.Slices() {
		if _, ok := c.Offer(s, zone); ok {
			offered = append(offered, s)
		}
	}
	return offered
}
