package catalog

import (
	"slices"
	"strings"
	"sync"
)

// Series is a Compute Engine machine series, such as N2, or the hosts of one TPU generation.
type Series struct {
	Prefix        string // how its machine types begin
	Name          string
	TPUGeneration string // empty unless its machines carry TPUs
	Arm           bool
	MaxVCPUs      int // 0 when not recorded
	CustomShapes  bool

	Disks          []string // the disk types it attaches, the usual boot disk first
	DisksOnRequest []string // those that Google turns on for a project that asks
	LocalSSD       bool
	GPUs           []string
	Confidential   []string // SEV, SEV_SNP, TDX, or "unspecified"

	// CompactDistances lists the maxDistance values that a compact placement policy
	// may have, with "any" for none. It is empty when the series has no compact placement.
	CompactDistances []string
	CompactOnGKE     bool
	WorkloadPolicy   bool
	FlexStart        bool
}

// BootDisks returns the disk types that the series can start from.
func (s Series) BootDisks() []string {
	return slices.DeleteFunc(slices.Clone(s.Disks), func(disk string) bool {
		return disk == "hyperdisk-ml" || disk == "hyperdisk-throughput" || disk == "hyperdisk-extreme"
	})
}

// MachineSeries returns every series that the catalog knows.
func MachineSeries() []Series { return machineSeries() }

// SeriesOf returns the series of a machine type, given by name or by URL.
func SeriesOf(machineType string) (Series, bool) {
	name := machineType[strings.LastIndexByte(machineType, '/')+1:]
	if strings.HasPrefix(name, "custom-") {
		name = "n1-" + name
	}
	// Longer prefixes come first in the data, so a4x-maxgpu wins over a4x.
	for _, series := range machineSeries() {
		if rest, ok := strings.CutPrefix(name, series.Prefix); ok && series.Prefix != "" && strings.HasPrefix(rest, "-") {
			return series, true
		}
	}
	return Series{}, false
}

// SeriesOfTPU returns the hosts of a TPU generation, such as v6e.
func SeriesOfTPU(generation string) (Series, bool) {
	for _, series := range machineSeries() {
		if generation != "" && series.TPUGeneration == generation {
			return series, true
		}
	}
	return Series{}, false
}

var machineSeries = sync.OnceValue(func() []Series {
	var all []Series
	for r := range machinesData.rows() {
		all = append(all, Series{
			Prefix:           r.text("prefix"),
			Name:             r.text("name"),
			Arm:              r.text("architecture") == "arm",
			MaxVCPUs:         r.int("max_vcpus"),
			CustomShapes:     r.yes("custom_shapes"),
			Disks:            r.list("disks"),
			DisksOnRequest:   r.list("disks_on_request"),
			CompactDistances: r.list("compact_distances"),
			CompactOnGKE:     r.yes("gke_compact"),
			WorkloadPolicy:   r.yes("workload_policy"),
			GPUs:             r.list("gpus"),
			LocalSSD:         r.yes("local_ssd"),
			Confidential:     r.list("confidential"),
			FlexStart:        r.yes("flex_start"),
			TPUGeneration:    r.text("tpu_generation"),
		})
	}
	return all
})
