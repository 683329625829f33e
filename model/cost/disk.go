package cost

import (
	"cmp"
	"fmt"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/program"
)

// Sources, under https://docs.cloud.google.com/compute/docs/disks/: hd-types/hyperdisk-ml, local-ssd;
// and https://cloud.google.com/compute/disks-image-pricing (2026-10-14).
const (
	// DefaultMLThroughputPerGiB is the MiB/s that a Hyperdisk ML is given, and billed for, when it asks for none.
	DefaultMLThroughputPerGiB = 24

	localSSDGiB = 375
)

// A speed is IOPS or throughput that a disk type is billed for, beyond what comes free.
type speed struct {
	throughput bool
	free       int
	perGiB     int // the default, or 0 where it is not known
}

func billedSpeeds() map[string][]speed {
	return map[string][]speed{
		"pd-extreme":           {{}},
		"hyperdisk-extreme":    {{}},
		"hyperdisk-balanced":   {{free: 3000}, {throughput: true, free: 140}},
		"hyperdisk-throughput": {{throughput: true}},
		"hyperdisk-ml":         {{throughput: true, perGiB: DefaultMLThroughputPerGiB}},
	}
}

func diskItem(d infra.Disk, place infra.Fact[string]) Item {
	item := disksItem(d, "", infra.Count{Least: 1, Most: 1}, place)
	item.sum = item.sumOfTerms()
	if item.Price != nil {
		item.sum = fmt.Sprintf("%s, %s: %s", item.Price.Range, item.Price.Monthly(), item.sum)
	}
	return item
}

// machineDiskItems prices the disks that machines create. One whose size is left to Google is small, and is passed over.
func machineDiskItems(m *infra.Machine, vms infra.Count, place infra.Fact[string], capacity catalog.Capacity) []Item {
	var items []Item
	for _, d := range m.Disks {
		if d.SizeGiB.Absent() || d.Source.Given() || vms.Most == 0 {
			continue
		}
		item := disksItem(d, m.DefaultDiskKind, vms, place)
		if item.What = describeCount(vms) + " × " + item.What; d.Boot {
			item.What += " to boot from"
		}
		items = append(items, item)
	}
	if m.SSDCount > 0 && vms.Most > 0 {
		item := Item{What: describeCount(infra.Count{Least: vms.Least * m.SSDCount, Most: vms.Most * m.SSDCount}) + " × local SSD", Location: place.Value}
		kind, each := "local-ssd", float64(m.SSDCount*localSSDGiB)
		if capacity == catalog.Spot {
			kind += "-spot"
		}
		item.bill(place, term{each * float64(vms.Least), each * float64(vms.Most), "GiB", listed(kind)})
		items = append(items, item)
	}
	return items
}

func disksItem(d infra.Disk, defaultKind string, count infra.Count, place infra.Fact[string]) Item {
	if d.DefaultsToStandard {
		defaultKind = "pd-standard"
	}
	kind, size := cmp.Or(infra.LastSegment(d.Kind.String()), defaultKind), d.SizeGiB.Number()
	item := Item{What: "disk", Location: place.Value}
	for _, v := range []program.Value{d.Kind, d.SizeGiB, d.IOPS, d.Throughput} {
		if v.Unknown() {
			item.Unpriced = infra.Untold(v).Error()
			return item
		}
	}
	if kind == "" || size <= 0 {
		item.Unpriced = "the program does not give its type and size"
		return item
	}
	item.What = fmt.Sprintf("%s GiB %s", amount(float64(size)), kind)
	times := func(each int, unit, rate string) term {
		return term{float64(each) * float64(count.Least), float64(each) * float64(count.Most), unit, listed(rate)}
	}
	terms := []term{times(size, "GiB", kind)}
	for _, s := range billedSpeeds()[kind] {
		asked, unit, rate := d.IOPS, "IOPS", kind+"-iops"
		if s.throughput {
			asked, unit, rate = d.Throughput, "MiB/s", kind+"-throughput"
		}
		if provisioned := cmp.Or(asked.Number(), s.perGiB*size); provisioned > 0 {
			terms = append(terms, times(max(provisioned-s.free, 0), unit, rate))
		} else {
			item.Lacks = append(item.Lacks, "the "+unit+" that Google gives it by default")
		}
	}
	if item.bill(place, terms...); item.Price == nil {
		item.Lacks = nil
	}
	return item
}
