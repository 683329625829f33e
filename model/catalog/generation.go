package catalog

import (
	"cmp"
	"strings"
	"sync"

	"github.com/tpuscope/tpuscope/model/match"
)

// Generation is a kind of TPU chip. Figures are per chip, and 0 when unknown.
type Generation struct {
	Name       string // v5e
	Alias      string // Trillium
	Status     string
	TypePrefix string // v5litepod, as in v5litepod-8
	ConfigType string // V5LITE_POD, the value of acceleratorConfig.type

	// NameCountsCores tells v5p-8 (8 cores on 4 chips) from v6e-8 (8 chips).
	NameCountsCores bool
	CoresPerChip    int
	HBMGiB          int
	BF16TFLOPs      float64

	Dimensions    int // sides of a topology
	PodChips      int
	MaxSliceChips int
	ChipsPerHost  int // of a physical machine, which may carry several VMs

	MachineTypes []string
	// GKELabels and GKEMinVersions have one entry, or on v3 two: for a single VM, then for more.
	GKELabels      []string
	GKEMinVersions []string

	Routes Route // none for a generation that is only announced
	// UndocumentedRoutes are in real use, though Google's pages rule them out.
	UndocumentedRoutes Route

	// NeedsWorkloadPolicy says that a multi-host GKE pool must name a workload policy, where others are COMPACT.
	NeedsWorkloadPolicy bool
	// NoMultislice and NoGKEFlexStart are false where nothing is known.
	NoMultislice, NoGKEFlexStart bool
	// Allowlisted are the capacity models that Compute Engine gives only to projects on Google's allowlist.
	Allowlisted []Capacity
	MaxDisks    int // of a TPU VM, with its boot disk
	// OneThreadMachineTypes must run one thread per core on Compute Engine.
	OneThreadMachineTypes []string

	otherNames, tensorFlowBuilds []string
	wraps                        string

	Remarks string
	Source  Source
	Live    bool // known only from a project's listing
}

var generations = sync.OnceValue(func() []*Generation {
	var all []*Generation
	for r := range generationsData.rows() {
		all = append(all, &Generation{
			Name:            r.text("generation"),
			Alias:           r.text("alias"),
			Status:          r.text("status"),
			TypePrefix:      cmp.Or(r.text("api_prefix"), r.text("generation")),
			ConfigType:      r.text("accelerator_config_type"),
			NameCountsCores: r.text("name_counts") == "cores",
			CoresPerChip:    r.int("tensorcores_per_chip"),
			HBMGiB:          r.int("hbm_gib_per_chip"),
			BF16TFLOPs:      r.float("bf16_tflops"),
			Dimensions:      r.int("ici_dims"),
			PodChips:        r.int("pod_chips"),
			MaxSliceChips:   r.int("max_slice_chips"),
			ChipsPerHost:    r.int("chips_per_physical_host"),
			MachineTypes:    r.list("machine_types"),
			GKELabels:       r.list("gke_accelerator_label"),
			GKEMinVersions:  r.list("gke_standard_min_version"),
			Routes:          r.routes("routes"),
			Remarks:         r.text("remarks"),
			Source:          r.source(),

			UndocumentedRoutes:    r.routes("undocumented_routes"),
			NeedsWorkloadPolicy:   r.text("placement") == "workload-policy",
			NoMultislice:          r.text("multislice") == "no",
			NoGKEFlexStart:        r.text("gke_flex_start") == "no",
			Allowlisted:           r.capacities("allowlisted_capacity"),
			MaxDisks:              r.int("max_disks"),
			OneThreadMachineTypes: r.list("one_thread_machine_types"),
			otherNames:            r.list("other_names"),
			tensorFlowBuilds:      r.list("tensorflow_builds"),
			wraps:                 r.text("wraps"),
		})
	}
	return all
})

// Generations lists every generation, oldest first, with those only announced.
func (c *Catalog) Generations() []*Generation { return c.slices().generations }

// Generation finds a generation by any of its names, in any letter case:
// v5e, v5litepod, V5LITE_POD, Trillium, v7x, "TPU v4".
func (c *Catalog) Generation(name string) (*Generation, bool) {
	g, ok := c.slices().generationByName[generationKey(name)]
	return g, ok
}

// GenerationOfMachineType finds the generation of a machine type such as ct6e-standard-4t.
func (c *Catalog) GenerationOfMachineType(machineType string) (*Generation, bool) {
	g, ok := c.slices().generationByMachine[normal(machineType)]
	return g, ok
}

// Title is the name with its alias: "v6e (Trillium)".
func (g *Generation) Title() string {
	if g.Alias == "" {
		return g.Name
	}
	return g.Name + " (" + g.Alias + ")"
}

// Names lists what people call the generation.
func (g *Generation) Names() []string {
	return append([]string{g.Name, g.TypePrefix, g.Alias, g.ConfigType}, g.otherNames...)
}

func generationKey(name string) string {
	return strings.TrimPrefix(match.Fold(strings.TrimSpace(name)), "tpu")
}

// normal forgives letter case and stray spaces.
func normal(name string) string { return strings.ToLower(strings.TrimSpace(name)) }
