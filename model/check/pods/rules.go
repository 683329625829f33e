// Package pods checks Kubernetes workloads against the node pools, clusters and buckets of their program.
package pods

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/program"
)

const (
	gkeDocs   = check.GoogleDocs + "kubernetes-engine/docs/"
	tpuSource = gkeDocs + "how-to/tpus"
)

// Rules lists the rules of this package.
func Rules() []check.Rule {
	return check.Under("Pods", selectorRules(), deviceRules(), gpuRules(), autopilotRules(), countRules(), specRules(), objectRules(), volumeRules(), claimRules(), webhookRules)
}

// A pod is a workload with what surrounds it.
type pod struct {
	*infra.Workload
	*surroundings
	pools    []*infra.Pool     // those that it may run on
	siblings []*infra.Workload // the workloads of its resource
}

// surroundings are shared by all the pods of a program.
type surroundings struct {
	c       *check.Checker
	nodes   infra.Nodes
	objects map[[2]string]infra.Object // by kind and name
	regions map[*infra.Pool]string

	kinds    map[string]bool
	repeated map[[2]string]bool // the keys of objects that several share
}

// eachPod makes a rule for the whole program, so that the pools are gathered once.
func eachPod(do func(pod)) func(*check.Checker) {
	return func(c *check.Checker) {
		var around *surroundings
		for _, r := range c.Doc.Resources() {
			workloads := c.Stack.Workloads(r)
			for _, w := range workloads {
				if around == nil {
					around = &surroundings{c: c, nodes: c.Stack.Nodes(), regions: map[*infra.Pool]string{}}
				}
				do(pod{w, around, around.nodes.For(w), workloads})
			}
		}
	}
}

func (p pod) warnf(at program.Value, format string, args ...any) {
	p.reportf(check.Warning, at, format, args...)
}

// reportf names the object when the place is a whole manifest.
func (p pod) reportf(severity check.Severity, at program.Value, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if !p.Manifest.Absent() {
		message = strings.TrimSpace(p.Kind+" "+p.Name().String()) + ": " + message
	}
	p.c.Reportf(severity, p.Place(at), "%s", message)
}

func (s *surroundings) index() {
	if s.objects != nil {
		return
	}
	s.objects, s.kinds, s.repeated = map[[2]string]infra.Object{}, map[string]bool{}, map[[2]string]bool{}
	for _, r := range s.c.Doc.Resources() {
		for _, object := range s.c.Stack.Objects(r) {
			key := [2]string{object.Kind, cmp.Or(object.Name().String(), "${"+r.Key)}
			_, s.repeated[key] = s.objects[key]
			s.objects[key], s.kinds[object.Kind] = object, true
		}
	}
}

// declares reports that the program has an object of a kind.
func (s *surroundings) declares(kind string) bool {
	s.index()
	return s.kinds[kind]
}

// hasUnreadObjects reports that the program has charts or files, which may hold anything.
func (s *surroundings) hasUnreadObjects() bool {
	return slices.ContainsFunc([]string{"Release", "Chart", "ConfigFile", "Directory"}, s.declares)
}

// find gives the object of a kind that a value names, by a reference or by its name. Its Body is absent if there is none.
func (s *surroundings) find(kind string, name program.Value) infra.Object {
	s.index()
	key := name.String()
	if target := name.Target(); key == "" && target != nil {
		key = "${" + target.Key
	}
	return s.objects[[2]string{kind, key}]
}

// isPlacedLater reports that Kueue or a compute class may add selectors and tolerations, or make nodes.
func (p pod) isPlacedLater() bool {
	const queue = "kueue.x-k8s.io/queue-name"
	return p.MaySelect(infra.ClassLabel) || p.Body.Get("metadata.labels").Key(queue).MayBeGiven() || p.Metadata.Key("labels").Key(queue).MayBeGiven() ||
		p.Metadata.Key("annotations").Key("cloud.google.com/gke-tpu-slice-topology").MayBeGiven()
}

// selected is the one value that the pod asks of a label.
func (p pod) selected(label string) program.Value {
	if sets := p.Requirements(); len(sets) == 1 {
		for _, need := range sets[0] {
			if need.Label == label && need.Operator == "In" && len(need.Values) == 1 {
				return need.Values[0]
			}
		}
	}
	return p.Spec.Key("nodeSelector").Key(label)
}

// runsOnlyOn reports that the pod has pools, and that each passes a test. Pools that GKE makes might not.
func (p pod) runsOnlyOn(test func(*infra.Pool) bool) bool {
	_, asksForDevice := p.device()
	return len(p.pools) > 0 && !p.nodes.Automatic && !p.MaySelect(infra.ClassLabel) &&
		(p.nodes.Cluster != nil || asksForDevice || p.selected(infra.PoolLabel).Known()) &&
		!slices.ContainsFunc(p.pools, func(pool *infra.Pool) bool { return !test(pool) })
}

// device is the kind of accelerator that the pod is known to ask for.
func (p pod) device() (resource string, asks bool) {
	if p.Asks(infra.TPUResource).Known() {
		return infra.TPUResource, true
	}
	return infra.GPUResource, p.Asks(infra.GPUResource).Known()
}

// countOf is 1 for a count that is absent, and 0 for one that cannot be told.
func countOf(v program.Value) int {
	if v.Absent() {
		return 1
	}
	return v.Number()
}
