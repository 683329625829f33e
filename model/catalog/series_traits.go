package catalog

import "sync"

// SeriesTraits are what sets a machine series apart. The zero value says that nothing is known.
type SeriesTraits struct {
	Processor              string // Intel, AMD or Arm; empty when not known, and with AnyProcessor
	AnyProcessor           bool   // Google picks one
	NoNestedVirtualization bool
	SSDsByType             bool // only the machine types that end in -lssd have local SSDs
	OptionalGPUs           bool // its machine types come without, and can have them attached

	compactVMs [2]int // at the distances 1 and 2
}

// Traits is zero for TPU hosts and for the zero Series.
func (s Series) Traits() SeriesTraits { return seriesTraits()[s.Prefix] }

var seriesTraits = sync.OnceValue(func() map[string]SeriesTraits {
	all := map[string]SeriesTraits{}
	for r := range seriesTraitsData.rows() {
		traits := SeriesTraits{
			AnyProcessor:           r.text("processor") == "any",
			NoNestedVirtualization: !r.yes("nested_virtualization"),
			SSDsByType:             r.yes("ssds_by_type"),
			OptionalGPUs:           r.yes("optional_gpus"),
			compactVMs:             [2]int{r.int("compact_vms_1"), r.int("compact_vms_2")},
		}
		if !traits.AnyProcessor {
			traits.Processor = r.text("processor")
		}
		all[r.text("prefix")] = traits
	}
	return all
})

// CompactVMs is the most VMs of the series that a compact placement policy holds at a maxDistance, where 0 means none is set.
// For a series that is not known, it is the most of any.
func (s Series) CompactVMs(distance int) int {
	const atAnyDistance = 1500
	if distance != 1 && distance != 2 {
		return atAnyDistance
	}
	most := s.Traits().compactVMs[distance-1]
	if most == 0 {
		for _, traits := range seriesTraits() {
			most = max(most, traits.compactVMs[distance-1])
		}
	}
	return most
}

// A SmallMachine is a machine type that is too small for a Dataproc node.
type SmallMachine struct {
	SharedCore bool
	FromImage  string // the first image that refuses it; empty when all do
	Disputed   bool   // the provider's own examples use it
	Instead    string // the smallest like it that will do
}

// TooSmallForDataproc looks a machine type up by its name.
func TooSmallForDataproc(machineType string) (SmallMachine, bool) {
	small, listed := smallMachines()[machineType]
	return small, listed
}

var smallMachines = sync.OnceValue(func() map[string]SmallMachine {
	all := map[string]SmallMachine{}
	for r := range dataprocSmallMachinesData.rows() {
		all[r.text("machine_type")] = SmallMachine{r.yes("shared_core"), r.text("from_image"), r.yes("disputed"), r.text("instead")}
	}
	return all
})
