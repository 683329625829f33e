package infra

import (
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/program"
)

// More labels that GKE gives to nodes. Pages are under https://docs.cloud.google.com/kubernetes-engine/docs/:
// concepts/spot-vms, concepts/dws, how-to/consuming-reservations and how-to/gpus.
const (
	PoolLabel        = "cloud.google.com/gke-nodepool"
	SpotLabel        = "cloud.google.com/gke-spot"
	PreemptibleLabel = "cloud.google.com/gke-preemptible"
	FlexStartLabel   = "cloud.google.com/gke-flex-start"
	QueuedLabel      = "cloud.google.com/gke-queued"
	ReservationLabel = "cloud.google.com/reservation-name"
	PolicyLabel      = "cloud.google.com/placement-policy-name"
	GPULabel         = "cloud.google.com/gke-accelerator"
	ClassLabel       = "cloud.google.com/compute-class"
)

// Label gives the values that a label has among the pool's nodes: none when they lack it. It is not told
// when only running the program can say, or when the label may be one of Google's that is not known here.
func (p *Pool) Label(label string) (values []string, told bool) {
	nodes, machine := p.Machine.Config, p.Machine
	text := func(v program.Value) ([]string, bool) {
		if v.String() == "" {
			return nil, !v.Unknown()
		}
		return []string{LastSegment(v.String())}, true
	}
	flag := func(v program.Value) ([]string, bool) {
		if v.True() {
			return []string{"true"}, true
		}
		return nil, !v.Unknown()
	}
	if own := nodes.Key("labels").Key(label); own.Present() {
		return []string{own.String()}, own.Known()
	}
	machineTold := machine.Series.Name != "" || machine.Type.Absent()
	switch label {
	case AcceleratorLabel:
		if slice := p.AnySlice(); slice != nil {
			return []string{slice.GKELabel()}, true
		}
		return nil, machineTold && !p.HasTPU()
	case TopologyLabel:
		if selector, known := p.Selector(); known {
			return []string{selector.Topology}, true
		}
		return nil, machineTold && !p.HasTPU()
	case GPULabel:
		if len(machine.GPUs) > 0 {
			return text(machine.GPUs[0].Model)
		}
		if count := p.GPUs(); !count.Absent() && len(machine.Series.GPUs) > 0 {
			return machine.Series.GPUs, true
		}
		return nil, p.GPUs().Absent()
	case PoolLabel:
		if p.Default {
			return []string{"default-pool"}, true
		}
		values, _ = text(p.Config.Key("name"))
		return values, values != nil
	case SpotLabel:
		return flag(nodes.Key("spot"))
	case PreemptibleLabel:
		return flag(nodes.Key("preemptible"))
	case FlexStartLabel:
		values, told = flag(nodes.Key("flexStart"))
		return values, told && (values != nil || p.Config.Key("queuedProvisioning").Absent())
	case QueuedLabel:
		return flag(p.Config.Get("queuedProvisioning.enabled"))
	case "cloud.google.com/gke-provisioning":
		for _, model := range []string{"spot", "preemptible"} {
			if v := nodes.Key(model); v.True() || v.Unknown() {
				return []string{model}, v.Known()
			}
		}
		return []string{"standard"}, p.WaitsForCapacity() == ""
	case ReservationLabel:
		v := nodes.Get("reservationAffinity.values[0]")
		if name := SegmentAfter(v.String(), "reservations"); name != "" {
			return []string{name}, true
		}
		return text(v)
	case PolicyLabel:
		values, told = text(p.Config.Get("placementPolicy.policyName"))
		return values, told && values != nil
	case "node.kubernetes.io/instance-type", "beta.kubernetes.io/instance-type":
		values, _ = text(machine.Type)
		return values, values != nil
	case "cloud.google.com/machine-family":
		family, _, _ := strings.Cut(machine.Series.Prefix, "-")
		return []string{family}, family != "" && !p.HasTPU()
	case "kubernetes.io/arch":
		if machine.Series.Arm {
			return []string{"arm64"}, true
		}
		return []string{"amd64"}, machineTold
	case "topology.kubernetes.io/zone", "topology.gke.io/zone":
		for _, place := range p.Places {
			values = append(values, place.Value)
		}
		return values, !slices.ContainsFunc(values, func(place string) bool { return !IsZone(place) })
	case "topology.kubernetes.io/region":
		region := regionOf(p.Place())
		return []string{region.Value}, region.Known()
	}
	domain, _, _ := strings.Cut(label, "/")
	ofSystem := slices.ContainsFunc([]string{"google.com", "gke.io", "kubernetes.io", "k8s.io", "nvidia.com"}, func(ending string) bool { return strings.HasSuffix(domain, ending) })
	labels := nodes.Key("labels")
	return nil, !ofSystem && !labels.Unknown() && !slices.ContainsFunc(labels.Keys(), func(key string) bool { return strings.Contains(key, "${") })
}

// GPUs counts those of one node. It is absent without any.
func (p *Pool) GPUs() Fact[int] {
	m, listed := p.Machine, p.Machine.Config.Key("guestAccelerators")
	first := listed.At(program.Path{}.Index(0))
	switch count := first.Key("count"); {
	case count.Unknown(), first.Key("gpuPartitionSize").MayBeGiven(), first.Key("gpuSharingConfig").MayBeGiven():
		return unknown[int](listed) // parts and shares are each offered as a GPU
	case count.Number() > 0:
		return known(count.Number(), count)
	case m.Type.Absent(), m.Series.Name != "" && (len(m.Series.GPUs) == 0 || m.Series.Traits().OptionalGPUs):
		return Fact[int]{From: listed}
	}
	if count := catalog.GPUsOf(m.Type.String()); count > 0 {
		return known(count, m.Type)
	}
	return unknown[int](m.Type)
}

// A Taint keeps pods off a pool's nodes. Its effect is spelt as in Kubernetes.
type Taint struct {
	Key, Effect string
	Value       program.Value
}

// Taints lists those that the program gives, and that a pod must tolerate.
func (p *Pool) Taints() []Taint {
	var taints []Taint
	for _, v := range p.Machine.Config.Key("taints").Items() {
		effect := "NoSchedule"
		if v.Key("effect").Is("NO_EXECUTE") {
			effect = "NoExecute"
		} else if !v.Key("effect").Is("NO_SCHEDULE") {
			continue
		}
		if key := v.Key("key").String(); key != "" {
			taints = append(taints, Taint{key, effect, v.Key("value")})
		}
	}
	return taints
}
