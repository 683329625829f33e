package catalog

import "fmt"

// Slice is a set of connected chips that is ordered as one. A figure is 0 when unknown.
type Slice struct {
	// Name is the accelerator type. It is empty for a shape that can only be
	// ordered by generation and topology. TPU7x names are xpk's: no documented API takes them.
	Name       string
	Generation *Generation
	Topology   Topology

	Chips       int
	Cores       int
	VMs         int // workers, or GKE nodes; what most people mean by hosts
	ChipsPerVM  int
	Hosts       float64 // physical machines: v6e-4 is half of one
	MachineType string
	Routes      Route

	Documented bool // printed on Google's pages
	Remarks    string
	Source     Source
	Live       bool // in the project's listing
}

// Label is the name, or for an unnamed shape "v4 4x4x16" or "v6e 2x4 (2 VMs)".
// Catalog.Slice reads every label back.
func (s *Slice) Label() string {
	switch {
	case s.Name != "":
		return s.Name
	case s.Generation.Dimensions == 2:
		return fmt.Sprintf("%s %s (%d VMs)", s.Generation.Name, s.Topology, s.VMs)
	}
	return s.Generation.Name + " " + s.Topology.String()
}

// MultiHost reports whether the slice has several VMs.
func (s *Slice) MultiHost() bool { return s.VMs > 1 }

// HBMGiB is the memory of all the chips.
func (s *Slice) HBMGiB() int { return s.Chips * s.Generation.HBMGiB }

// BF16TFLOPs is the peak of all the chips.
func (s *Slice) BF16TFLOPs() float64 { return float64(s.Chips) * s.Generation.BF16TFLOPs }

// Wraps reports, for each side, whether links are known to join its two ends.
func (s *Slice) Wraps() []bool {
	g := s.Generation
	var wraps []bool
	for _, side := range s.Topology.Sides() {
		wraps = append(wraps, g.wraps == "cubes" && s.Chips >= cubeChips ||
			g.wraps == "pod" && s.Chips == g.PodChips ||
			g.wraps == "full-side" && side*side == g.PodChips)
	}
	return wraps
}

// GKELabel is the value of cloud.google.com/gke-tpu-accelerator on the slice's nodes, or empty.
func (s *Slice) GKELabel() string {
	switch labels := s.Generation.GKELabels; {
	case len(labels) == 0:
		return ""
	case s.MultiHost():
		return labels[len(labels)-1]
	default:
		return labels[0]
	}
}

// variant is how the price and quota tables split v2 and v3.
func (s *Slice) variant() string {
	if s.MultiHost() {
		return "pod"
	}
	return "device"
}
