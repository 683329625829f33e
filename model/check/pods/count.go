package pods

import (
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/words"
)

func countRules() []check.Rule {
	return []check.Rule{
		{
			Name:    "pod-count",
			Summary: "A workload has one pod for each host of its slices, and no more pods than its pools have room for.",
			Why:     "A slice starts only when all of its hosts run a pod. Until then the others wait, and every host is billed.",
			Source:  gkeDocs + "how-to/tpu-multislice",
			Scope:   check.WholeProgram,
			Check:   eachPod(checkCounts),
		},
		{
			Name:    "pod-hosts",
			Summary: "The pods of a multi-host slice are numbered and can find each other, and each slice of a JobSet has a pool to itself.",
			Why:     "GKE tells each host its number and its peers only in an Indexed Job with a subdomain, which a headless Service must serve.",
			Source:  tpuSource,
			Scope:   check.WholeProgram,
			Check:   eachPod(checkHosts),
		},
	}
}

// hosts counts those of the slice that the pod selects. It is 0 when that cannot be told.
func (p pod) hosts() int {
	chips := p.Asks(infra.TPUResource).Value
	for _, slice := range p.slices() {
		if slice.ChipsPerVM == chips {
			return slice.VMs
		}
	}
	return 0
}

func (p pod) hasExclusivePools() bool {
	const annotation = "alpha.jobset.sigs.k8s.io/exclusive-topology"
	job := p.c.Doc.Value(p.Job.Absolute().Parent())
	return p.Body.Get("metadata.annotations").Key(annotation).MayBeGiven() || !p.Manifest.Absent() && strings.Contains(p.Manifest.Written(), annotation) ||
		p.Manifest.Absent() && job.Get("metadata.annotations").Key(annotation).MayBeGiven()
}

func checkCounts(p pod) {
	together, copies := countOf(p.Together), countOf(p.Copies)
	if p.Kind == "LeaderWorkerSet" {
		leader := p.Body.Get("spec.leaderWorkerTemplate.leaderTemplate.spec")
		if p.Spec.Path().Equal(leader.Path()) || leader.Unknown() {
			return // the workers' template speaks for the group
		}
		if resource, _ := p.device(); leader.Known() && (&infra.Workload{Spec: leader}).Asks(resource).Absent() {
			together--
		}
	}
	if together <= 0 || copies <= 0 || p.Kind == "DaemonSet" {
		return
	}
	at := program.FirstGiven(p.Together, p.Copies)
	if p.Job.Absent() && p.Kind != "LeaderWorkerSet" {
		at = program.FirstGiven(p.Copies, p.selected(infra.TopologyLabel))
	}
	inOneSlice := together
	if p.Kind != "LeaderWorkerSet" && (p.Kind != "JobSet" || !p.hasExclusivePools()) {
		inOneSlice *= copies
	}
	// Several jobs of a JobSet, or several objects of a manifest, may make up one slice.
	mayShare := len(p.siblings) > 1 && p.Kind != "LeaderWorkerSet" && (p.Kind != "JobSet" || !p.hasExclusivePools()) && p.hasTPUSibling()
	if hosts := p.hosts(); hosts > 1 && inOneSlice%hosts != 0 && !mayShare {
		p.warnf(at, "the topology %s has %d hosts and the %s runs %s on it, so the slice never starts; run one pod on each host",
			p.selected(infra.TopologyLabel).String(), hosts, p.Kind, words.Count(inOneSlice, "pod"))
		return
	}
	if room, known := p.room(); known && together*copies > room && (together > 1 || p.Job.Absent() || p.Kind == "JobSet") {
		p.warnf(program.FirstGiven(p.Copies, at), "%d pods run at once and the program's pools have room for %d, so the rest stay Pending; run fewer, or add nodes", together*copies, room)
	}
}

func (p pod) hasTPUSibling() bool {
	const mostCompared = 16
	return slices.ContainsFunc(p.siblings[:min(len(p.siblings), mostCompared)], func(w *infra.Workload) bool {
		return w != p.Workload && w.Kind == p.Kind && w.Name().String() == p.Name().String() && !w.Asks(infra.TPUResource).Absent()
	})
}

// room is how many such pods the accelerators of the pools hold at their largest.
func (p pod) room() (pods int, known bool) {
	resource, asks := p.device()
	asked := p.Asks(resource).Value
	known = asks && p.runsOnlyOn(func(pool *infra.Pool) bool {
		var each int
		if slice := pool.AnySlice(); slice != nil {
			each = slice.ChipsPerVM
		} else {
			each = pool.GPUs().Value
		}
		fitting := each / asked
		pods += fitting * pool.VMs.Value.Most
		return fitting > 0 && pool.VMs.Known() && pool.VMs.From.Present()
	})
	return pods, known
}

func checkHosts(p pod) {
	if p.hosts() <= 1 || p.Job.Absent() {
		return
	}
	mode, completions := p.Job.Key("completionMode"), p.Job.Key("completions")
	if mode.Is("NonIndexed") || mode.Absent() && p.Kind != "JobSet" {
		p.warnf(mode, "the hosts of a slice need their numbers; set completionMode to Indexed")
	}
	if together := p.Together.Number(); together > 0 && completions.Number() > 0 && completions.Number() < together {
		p.warnf(completions, "with %d completions, no more than that many of the %d pods run; make the two equal", completions.Number(), together)
	}
	if p.Kind == "JobSet" {
		if p.Copies.Number() > 1 && countOf(p.Together) > 1 && !p.hasExclusivePools() && !p.isPlacedLater() && !p.Spec.Key("affinity").MayBeGiven() {
			p.warnf(p.Copies, "the pods of one job may land on different slices; give the JobSet the annotation alpha.jobset.sigs.k8s.io/exclusive-topology: %s", infra.PoolLabel)
		}
		return
	}
	setsPeers := slices.ContainsFunc(p.Containers(), func(container program.Value) bool {
		return container.Key("env").Unknown() || slices.ContainsFunc(container.Key("env").Items(), func(v program.Value) bool { return v.Key("name").Is("TPU_WORKER_HOSTNAMES") })
	})
	subdomain := p.Spec.Key("subdomain")
	service := p.find("Service", subdomain).Body
	if subdomain.Absent() && !setsPeers {
		p.warnf(subdomain, "the hosts cannot find each other; set subdomain to the name of a Service with clusterIP: None")
	} else if address := service.Get("spec.clusterIP"); service.Known() && !address.Unknown() && !address.Is("None") {
		p.warnf(subdomain, "the Service that subdomain names is not headless, so the hosts cannot find each other; set its clusterIP to None")
	}
}
