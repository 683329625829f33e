package catalog

import (
	"slices"
	"strconv"
	"strings"
)

// Standing is how Google regards a runtime.
type Standing string

// The standings.
const (
	Recommended  Standing = "recommended"
	Supported    Standing = "supported"
	Undocumented Standing = "undocumented"
	Legacy       Standing = "legacy"
	Retired      Standing = "retired"
)

// Runtime is what a TPU VM boots: a runtime version, or on Compute Engine an image family.
type Runtime struct {
	Name        string
	Route       Route    // TPUAPI for a runtime version, ComputeEngine for an image family
	Generations []string // empty when unknown
	Frameworks  []string // JAX, PyTorch, TensorFlow
	// SingleHost and MultiHost say which slices it is for. Most are for both.
	SingleHost bool
	MultiHost  bool
	Standing   Standing
	Evidence   string // how the name is known
	Remarks    string
	Source     Source
	Live       bool // in the project's listing
}

type runtimeTable struct {
	all    []*Runtime
	byName map[string]*Runtime
}

func readRuntimes() *runtimeTable {
	spelling := strings.NewReplacer("jax", "JAX", "pytorch", "PyTorch", "tensorflow", "TensorFlow")
	var all []*Runtime
	for r := range runtimesData.rows() {
		frameworks := r.list("frameworks")
		for i, name := range frameworks {
			frameworks[i] = spelling.Replace(name)
		}
		all = append(all, &Runtime{
			Name:        r.text("name"),
			Route:       r.routes("route"),
			Generations: r.list("generations"),
			Frameworks:  frameworks,
			SingleHost:  r.text("hosts") != "multi-host",
			MultiHost:   r.text("hosts") != "single-host",
			Standing:    Standing(r.text("status")),
			Evidence:    r.text("name_evidence"),
			Remarks:     r.text("remarks"),
			Source:      r.source(),
		})
	}
	return indexRuntimes(all)
}

func indexRuntimes(all []*Runtime) *runtimeTable {
	table := &runtimeTable{all: all, byName: make(map[string]*Runtime, len(all))}
	for _, runtime := range all {
		table.byName[runtime.Name] = runtime
	}
	return table
}

// Runtimes lists every runtime version, recommended ones first, and the image families.
func (c *Catalog) Runtimes() []*Runtime { return c.runtimes().all }

// Runtime finds a runtime, forgiving letter case and stray spaces.
func (c *Catalog) Runtime(name string) (*Runtime, bool) {
	runtime, ok := c.runtimes().byName[normal(name)]
	return runtime, ok
}

// RuntimesFor lists the runtimes that fit a slice by one of the routes, best first.
func (c *Catalog) RuntimesFor(s *Slice, routes Route) []*Runtime {
	var fitting []*Runtime
	for _, runtime := range c.Runtimes() {
		if runtime.Route.Has(routes) && runtime.Fits(s) {
			fitting = append(fitting, runtime)
		}
	}
	return fitting
}

// DefaultRuntime is the runtime that Google recommends for a slice by a route.
// GKE has none. For a generation that only a project's listing knows, it is
// the listed runtime that bears the generation's name.
func (c *Catalog) DefaultRuntime(s *Slice, route Route) (*Runtime, bool) {
	for _, runtime := range c.Runtimes() {
		if runtime.Route.Has(route) && runtime.Fits(s) && (runtime.Standing == Recommended || runtime.Live) {
			return runtime, true
		}
	}
	return nil, false
}

// Fits reports whether the runtime is known to suit a slice.
func (r *Runtime) Fits(s *Slice) bool {
	return r.Route.Has(s.Routes) && slices.Contains(r.Generations, s.Generation.Name) && r.suitsHosts(s)
}

func (r *Runtime) suitsHosts(s *Slice) bool {
	return s.VMs == 0 || s.MultiHost() && r.MultiHost || !s.MultiHost() && r.SingleHost
}

const tensorFlowPrefix = "tpu-vm-tf-"

// tensorFlowName is the documented pattern tpu-vm-tf-2.MINOR.PATCH[-pod][-pjrt|-se|-v4].
type tensorFlowName struct {
	version string
	minor   int
	pod     bool
	suffix  string
}

func parseTensorFlowName(name string) (tensorFlowName, bool) {
	rest, isTensorFlow := strings.CutPrefix(name, tensorFlowPrefix)
	version, _, _ := strings.Cut(rest, "-")
	numbers := strings.Split(version, ".")
	if !isTensorFlow || len(numbers) != 3 || numbers[0] != "2" {
		return tensorFlowName{}, false
	}
	minor, err := strconv.Atoi(numbers[1])
	suffix, pod := strings.CutPrefix(rest[len(version):], "-pod")
	known := slices.Contains([]string{"", "-pjrt", "-se", "-v4"}, suffix)
	return tensorFlowName{version, minor, pod, suffix}, err == nil && known
}

// build is the name's kind in the generations' tensorflow_builds, or empty for a suffix that the version does not come with.
func (n tensorFlowName) build() string {
	const firstWithPJRT, lastWithV4Suffix = 15, 10
	ownV4Build := n.minor < lastWithV4Suffix || n.version == "2.10.0"
	switch {
	case n.minor >= firstWithPJRT && (n.suffix == "-pjrt" || n.suffix == "-se"), ownV4Build && n.suffix == "-v4":
		return n.suffix[1:]
	case n.minor >= firstWithPJRT || n.suffix != "":
		return ""
	case ownV4Build:
		return "early"
	}
	return "plain"
}

func (n tensorFlowName) generations() []string {
	var names []string
	for _, g := range generations() {
		if slices.Contains(g.tensorFlowBuilds, n.build()) {
			names = append(names, g.Name)
		}
	}
	return names
}

// OldTensorFlow reports an image of any TensorFlow before the newest that Google documents.
func (r *Runtime) OldTensorFlow() bool {
	own, ok := parseTensorFlowName(r.Name)
	return ok && slices.ContainsFunc(Embedded().Runtimes(), func(other *Runtime) bool {
		newer, ok := parseTensorFlowName(other.Name)
		return ok && newer.minor > own.minor
	})
}

// RuntimeForTensorFlow gives the runtime that has a legacy Node's version of TensorFlow ("2.13" or "2.13.0")
// for a slice. Where none has, it gives the recommended one and false; where there is neither, nil.
func (c *Catalog) RuntimeForTensorFlow(s *Slice, version string) (runtime *Runtime, keepsVersion bool) {
	for _, runtime := range c.RuntimesFor(s, TPUAPI) {
		if rest, ok := strings.CutPrefix(runtime.Name, tensorFlowPrefix+version); ok && version != "" && (rest == "" || rest[0] == '.' || rest[0] == '-') {
			return runtime, true
		}
	}
	runtime, _ = c.DefaultRuntime(s, TPUAPI)
	return runtime, false
}

// runtimeFromName describes a runtime that no table has, as far as its name tells.
func runtimeFromName(name string) *Runtime {
	runtime := &Runtime{Name: name, Route: TPUAPI, SingleHost: true, MultiHost: true, Standing: Undocumented}
	if parsed, ok := parseTensorFlowName(name); ok {
		runtime.Generations = parsed.generations()
		runtime.Frameworks = []string{"TensorFlow"}
		runtime.SingleHost, runtime.MultiHost = !parsed.pod, parsed.pod
	}
	return runtime
}
