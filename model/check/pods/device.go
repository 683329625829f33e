package pods

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/internal/quantity"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/words"
)

func deviceRules() []check.Rule {
	return []check.Rule{
		{
			Name:    "pod-tpu",
			Summary: "A pod that asks for TPUs selects an accelerator and a topology, and takes all the chips of its node.",
			Why:     "GKE refuses a TPU pod without both labels, or with another number of chips than a node of that slice has.",
			Source:  tpuSource,
			Scope:   check.WholeProgram,
			Check:   eachPod(checkTPU),
		},
		{
			Name:    "pod-resources",
			Summary: "A pod asks for whole devices in its limits, and for no more GPUs, CPUs, memory or scratch space than a node has.",
			Why:     "A pod runs on one node. GKE keeps about half of a 100 GB boot disk for itself.",
			Source:  gkeDocs + "concepts/plan-node-sizes",
			Scope:   check.WholeProgram,
			Check:   eachPod(checkResources),
		},
	}
}

// slices lists those of the catalog that the pod's selectors name. A topology may come on two machine types.
func (p pod) slices() []*catalog.Slice {
	label, topology := p.selected(infra.AcceleratorLabel).String(), p.selected(infra.TopologyLabel).String()
	shape, err := catalog.ParseTopology(topology)
	if err != nil || label == "" {
		return nil
	}
	var found []*catalog.Slice
	for _, generation := range p.c.Catalog.Generations() {
		for _, machineType := range generation.MachineTypes {
			if slice, err := p.c.Catalog.OnMachineType(machineType, shape); err == nil && slice.GKELabel() == label {
				found = append(found, slice)
			}
		}
	}
	return found
}

func checkTPU(p pod) {
	chips := p.Asks(infra.TPUResource)
	if chips.Absent() {
		if v := p.selected(infra.AcceleratorLabel); v.Present() && p.Kind != "DaemonSet" && !p.Spec.Key("resourceClaims").MayBeGiven() &&
			!p.Tolerates(infra.Taint{Key: infra.TPUResource, Effect: "NoSchedule", Value: p.Spec.Get("tolerations[0].value")}) {
			p.warnf(chips.From, "the pod selects TPU nodes but asks for no chips, so their taint keeps it off; set the limit %s", infra.TPUResource)
		}
		return
	}
	if !chips.Known() {
		return
	}
	for _, label := range []string{infra.AcceleratorLabel, infra.TopologyLabel} {
		if !p.MaySelect(label) && !p.isPlacedLater() {
			p.reportf(check.Error, p.Spec.Key("nodeSelector").Key(label), "GKE refuses a TPU pod that does not select %s; add it to nodeSelector%s", label, p.adviseLabel(label))
		}
	}
	named := p.slices()
	if len(named) == 0 {
		checkTPULabels(p)
		return
	}
	fits := func(slice *catalog.Slice) bool { return slice == nil || slice.ChipsPerVM == chips.Value }
	if !slices.ContainsFunc(named, fits) {
		var counts []string
		for _, slice := range named {
			counts = append(counts, strconv.Itoa(slice.ChipsPerVM))
		}
		// Whether pods may share a lone host has changed between releases of GKE.
		mayShare := slices.ContainsFunc(named, func(slice *catalog.Slice) bool { return !slice.MultiHost() && chips.Value < slice.ChipsPerVM })
		p.reportf(check.ErrorUnless(mayShare), chips.From, "a pod takes all the chips of one node, which is %s in the topology %s, not %d", words.Or(slices.Compact(counts)), named[0].Topology, chips.Value)
	} else if p.runsOnlyOn(func(pool *infra.Pool) bool { return !fits(pool.AnySlice()) }) {
		slice := p.pools[0].AnySlice()
		p.warnf(chips.From, "the pool's %s nodes have %s each, and a pod takes all of them, not %d", slice.MachineType, words.Count(slice.ChipsPerVM, "chip"), chips.Value)
	}
}

func (p pod) adviseLabel(label string) string {
	if len(p.pools) == 0 {
		return ""
	}
	if values, _ := p.pools[0].Label(label); len(values) == 1 {
		return ", as " + values[0]
	}
	return ""
}

// checkTPULabels speaks where there is no TPU pool to compare with.
func checkTPULabels(p pod) {
	accelerator, topology := p.selected(infra.AcceleratorLabel), p.selected(infra.TopologyLabel)
	if accelerator.String() == "" || !p.nodes.Automatic && slices.ContainsFunc(p.nodes.Pools, func(pool *infra.Pool) bool { return pool.HasTPU() }) {
		return
	}
	var labels []string
	for _, generation := range p.c.Catalog.Generations() {
		for _, machineType := range generation.MachineTypes {
			if slice := p.c.Catalog.FirstOnMachineType(machineType); slice != nil && !slices.Contains(labels, slice.GKELabel()) {
				labels = append(labels, slice.GKELabel())
			}
		}
	}
	if !slices.Contains(labels, accelerator.String()) {
		p.warnf(accelerator, "%q is not a known TPU accelerator of GKE; choose %s", accelerator.String(), words.Or(labels))
	} else if topology.String() != "" {
		p.warnf(topology, "%s is not known to come in the topology %s; `tpuscope list types` has those that it does", accelerator.String(), topology.String())
	}
}

func checkResources(p pod) {
	for _, container := range p.Containers() {
		checkDeviceLimits(p, container.Get("resources.limits"), container.Get("resources.requests"))
	}
	gpus := p.Asks(infra.GPUResource)
	if gpus.Known() && p.runsOnlyOn(func(pool *infra.Pool) bool { return pool.GPUs().Known() && pool.GPUs().Value < gpus.Value }) {
		p.warnf(gpus.From, "the pod asks for %d GPUs and a node has %d, so it stays Pending; ask for fewer, in more pods", gpus.Value, p.pools[0].GPUs().Value)
	}
	checkRoom(p, "cpu", 1, "CPUs", nodeCPUs)
	checkMemory(p)
	checkRoom(p, "ephemeral-storage", quantity.GiB, "GiB of scratch space", scratchGiB)
}

func checkDeviceLimits(p pod, limits, requests program.Value) {
	devices := []string{infra.TPUResource, infra.GPUResource}
	for _, key := range limits.Keys() {
		if near := check.Nearest(key, devices); !slices.Contains(devices, key) && (check.IsTypo(key, near) || key == "tpu" || key == "gpu" || strings.HasPrefix(key, "cloud-tpus.google.com/")) {
			p.warnf(limits.Key(key), "no node of GKE has the resource %s; accelerators are %s", key, words.And(devices))
		}
	}
	for _, device := range devices {
		limit, request := limits.Key(device), requests.Key(device)
		amount, isNumber := limit.Float()
		switch _, whole := limit.Int(); {
		case isNumber && !whole:
			p.reportf(check.Error, limit, "%s is counted in whole devices, not %v", device, amount)
		case request.Number() > 0 && limit.Absent():
			p.reportf(check.Error, request, "Kubernetes refuses a request for %s with no limit; set the limit to %d", device, request.Number())
		case request.Number() > 0 && whole && request.Number() != limit.Number():
			p.reportf(check.Error, request, "the request for %s must equal its limit of %d; remove it", device, limit.Number())
		}
	}
}

// requested adds up what the containers ask of a resource, and gives the last place that asks.
func (p pod) requested(resource string, unit float64) (total float64, at program.Value) {
	for _, container := range p.Spec.Key("containers").Items() {
		v := container.Get("resources.requests").Key(resource)
		if v.Absent() {
			v = container.Get("resources.limits").Key(resource)
		}
		if amount, _ := quantity.Kubernetes(v.String()); amount > 0 {
			total, at = total+amount/unit, v
		}
	}
	return total, at
}

// checkRoom compares what the containers ask with what a node has, which is 0 where that is not known.
func checkRoom(p pod, resource string, unit float64, units string, has func(*infra.Machine) float64) {
	total, at := p.requested(resource, unit)
	if total > 0 && p.runsOnlyOn(func(pool *infra.Pool) bool { return has(pool.Machine) > 0 && total >= has(pool.Machine) }) {
		p.warnf(at, "the pod asks for %.4g %s and a node has less than %.4g for pods, so it stays Pending; ask for less, or use larger nodes", total, units, has(p.pools[0].Machine))
	}
}

func nodeCPUs(m *infra.Machine) float64 {
	withGPUs, _ := catalog.FindGPUMachine(m.Type.String())
	return float64(cmp.Or(withGPUs.VCPUs, catalog.VCPUs(m.Type.String())))
}

func nodeMemoryGiB(m *infra.Machine) float64 {
	withGPUs, _ := catalog.FindGPUMachine(m.Type.String())
	return cmp.Or(float64(withGPUs.MemoryGiB), catalog.MemoryGiB(m.Type.String()))
}

// podMemoryGiB is what GKE leaves of a node's memory in a pool that was created before 1.37. Later ones keep back less.
func podMemoryGiB(m *infra.Machine) float64 {
	size := nodeMemoryGiB(m)
	between := func(from, to float64) float64 { return max(min(size, to)-from, 0) }
	return size - 0.25*between(0, 4) - 0.2*between(4, 8) - 0.1*between(8, 16) - 0.06*between(16, 128) - 0.02*between(128, size) - 0.1
}

func checkMemory(p pod) {
	total, at := p.requested("memory", quantity.GiB)
	if total > 0 && p.runsOnlyOn(func(pool *infra.Pool) bool {
		version := pool.Config.Key("version")
		if version.Absent() && pool.Cluster != nil {
			version = pool.Cluster.Input("minMasterVersion")
		}
		mayBeOld := version.Absent() || version.Known() && version.String() < "1.37"
		return mayBeOld && total > podMemoryGiB(pool.Machine) && total < nodeMemoryGiB(pool.Machine)
	}) {
		p.warnf(at, "the pod asks for %.4g GiB of memory, and before 1.37 GKE leaves pods %.4g of a node's; ask for less, or use larger nodes", total, podMemoryGiB(p.pools[0].Machine))
	} else {
		checkRoom(p, "memory", quantity.GiB, "GiB of memory", nodeMemoryGiB)
	}
}

// scratchGiB is the boot disk less what GKE reserves of it. Machines with local SSDs may use those.
func scratchGiB(m *infra.Machine) float64 {
	const defaultDiskGiB = 100
	size := float64(cmp.Or(m.Disks[0].SizeGiB.Number(), defaultDiskGiB))
	mayHaveSSDs := m.SSDCount > 0 || m.Config.Key("ephemeralStorageLocalSsdConfig").MayBeGiven() || m.Type.Unknown() ||
		check.HasAnyPrefix(m.Series.Prefix, "a", "z") || strings.Contains(m.Type.String(), "lssd")
	if mayHaveSSDs || m.Disks[0].SizeGiB.Unknown() {
		return 0
	}
	return 0.9*size - min(0.5*size, 0.35*size+6, 100)
}
