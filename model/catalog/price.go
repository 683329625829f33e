package catalog

import (
	"strings"
	"sync"
)

// Capacity is a way to pay for chips.
type Capacity string

// The capacity models.
const (
	OnDemand  Capacity = "on-demand"
	Spot      Capacity = "spot"
	FlexStart Capacity = "flex-start"
	Calendar  Capacity = "calendar"
	Commit1Y  Capacity = "commit-1y"
	Commit3Y  Capacity = "commit-3y"
	// Reservation is billed as its owner agreed with Google, so it has no list price.
	Reservation Capacity = "reservation"
)

// Capacities lists the capacity models in the order to show them.
func Capacities() []Capacity {
	return []Capacity{OnDemand, Spot, FlexStart, Calendar, Commit1Y, Commit3Y}
}

func (r row) capacities(column string) []Capacity {
	var capacities []Capacity
	for _, name := range r.list(column) {
		capacities = append(capacities, Capacity(name))
	}
	return capacities
}

// Price is a list price in US dollars. That a price exists does not mean that
// the region offers the slice or the capacity model.
type Price struct {
	Capacity    Capacity
	PerChipHour float64
	PerHour     float64 // for the whole slice
	Official    bool    // from Google's price page, not a third party
	Undated     bool    // the source has no date, so Source.Date is the day that it was read
	Source      Source
}

type priceKey struct {
	generation, variant, region string
	capacity                    Capacity
}

var prices = sync.OnceValue(func() map[priceKey]*Price {
	table := make(map[priceKey]*Price, strings.Count(string(pricesData), "\n"))
	for r := range pricesData.rows() {
		key := priceKey{r.text("generation"), r.text("variant"), r.text("region"), Capacity(r.text("model"))}
		table[key] = &Price{
			Capacity:    key.capacity,
			PerChipHour: r.float("usd_per_chip_hour"),
			Official:    r.text("basis") == "official",
			Undated:     r.text("basis") == "third-party-undated",
			Source:      r.source(),
		}
	}
	return table
})

// Price gives the price of a slice in a zone or region, if one is known.
func (c *Catalog) Price(s *Slice, location string, capacity Capacity) (Price, bool) {
	key := priceKey{s.Generation.Name, "", RegionOf(location), capacity}
	listed, ok := prices()[key]
	if !ok {
		key.variant = s.variant()
		listed, ok = prices()[key]
	}
	if !ok || s.Chips == 0 {
		return Price{}, false
	}
	price := *listed
	price.PerHour = price.PerChipHour * float64(s.Chips)
	return price, true
}

// Prices lists the known prices of a slice in a zone or region.
func (c *Catalog) Prices(s *Slice, location string) []Price {
	var known []Price
	for _, capacity := range Capacities() {
		if price, ok := c.Price(s, location, capacity); ok {
			known = append(known, price)
		}
	}
	return known
}
