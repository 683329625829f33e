package catalog

import (
	"cmp"
	"path"
	"strconv"
	"strings"
	"sync"
)

// HoursPerMonth is the month that Google's price lists use.
const HoursPerMonth = 730

// A Rate is the list price of one unit of something for an hour, in US dollars.
type Rate struct {
	PerHour  float64
	Official bool // from a dated copy of Google's price page, not a third party
	Source   Source
}

type rateKey struct{ item, region string }

var rates = sync.OnceValue(func() map[rateKey]Rate {
	perHour := map[string]float64{"second": 3600, "hour": 1, "month": 1.0 / HoursPerMonth}
	table := map[rateKey]Rate{}
	for r := range ratesData.rows() {
		unit := r.text("unit")
		period := unit[strings.LastIndexByte(unit, '-')+1:]
		table[rateKey{r.text("item"), r.text("region")}] = Rate{r.float("usd") * perHour[period], r.text("basis") == "official", r.source()}
	}
	return table
})

// RateOf gives the price of an item of data/rates.tsv, such as pd-ssd, in a zone or region.
func RateOf(item, location string) (Rate, bool) {
	if rate, everywhere := rates()[rateKey{item, "all"}]; everywhere {
		return rate, true
	}
	rate, ok := rates()[rateKey{item, RegionOf(location)}]
	return rate, ok
}

type machinePrice struct {
	onDemand, spot machineShape // dollars for each vCPU and each GiB
	date           string
}

type machineShape struct{ vCPUs, memoryGiB float64 }

var machinePrices = sync.OnceValue(func() map[rateKey]machinePrice {
	table := map[rateKey]machinePrice{}
	for r := range machinePricesData.rows() {
		table[rateKey{r.text("series"), r.text("region")}] = machinePrice{
			machineShape{r.float("cpu"), r.float("memory")}, machineShape{r.float("spot_cpu"), r.float("spot_memory")}, r.text("source_date"),
		}
	}
	return table
})

var machineShapes = sync.OnceValue(func() map[string]machineShape {
	table := map[string]machineShape{}
	for r := range machineShapesData.rows() {
		table[r.text("shape")] = machineShape{r.float("vcpus"), r.float("memory_gib")}
	}
	return table
})

// MachineRate gives the price of one VM of a predefined machine type with no accelerators, on demand or Spot.
func MachineRate(machineType, location string, capacity Capacity) (Rate, bool) {
	name, count := path.Base(machineType), VCPUs(machineType)
	series, _, _ := strings.Cut(name, "-")
	shape := cmp.Or(machineShapes()[name], machineShapes()[strings.Replace(name, "-"+strconv.Itoa(count), "-N", 1)])
	price := machinePrices()[rateKey{series, RegionOf(location)}]
	unit := map[Capacity]machineShape{OnDemand: price.onDemand, Spot: price.spot}[capacity]
	if shape.vCPUs == 0 || unit.vCPUs == 0 {
		return Rate{}, false
	}
	perHour := float64(max(count, 1)) * (shape.vCPUs*unit.vCPUs + shape.memoryGiB*unit.memoryGiB)
	return Rate{PerHour: perHour, Source: Source{"Cyclenerd/google-cloud-pricing-cost-calculator pricing.yml", price.date}}, true
}
