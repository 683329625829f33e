package pods

import (
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/internal/quantity"
	"github.com/tpuscope/tpuscope/model/match"
	"github.com/tpuscope/tpuscope/model/program"
)

const validationSource = "https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/"

func objectRules() []check.Rule {
	return []check.Rule{
		{
			Name:    "pod-quantity",
			Summary: "CPU, memory and scratch space are Kubernetes quantities, and a request is no more than its limit.",
			Why:     "Kubernetes refuses 16GB, which it spells 16G or 16Gi.",
			Source:  validationSource + "core/validation/validation.go",
			Scope:   check.WholeProgram,
			Check:   eachPod(checkQuantities),
		},
		{
			Name:    "pod-labels",
			Summary: "A workload's selector matches the labels of its own pods.",
			Why:     "Kubernetes refuses a workload that could not find the pods that it makes.",
			Source:  validationSource + "apps/validation/validation.go",
			Scope:   check.WholeProgram,
			Check:   eachPod(checkOwnLabels),
		},
		{
			Name:    "pod-namespace",
			Summary: "A pod's service account and claims are in its own namespace.",
			Why:     "A pod finds them by name, and only there.",
			Source:  bucketTroubleSource,
			Scope:   check.WholeProgram,
			Check:   eachPod(checkNamespaces),
		},
		{
			Name:    "pod-node-label",
			Summary: "A selector spells GKE's labels right, and a pod for Arm nodes says so.",
			Why:     "No node has a misspelt label, and GKE taints Arm nodes against pods that neither select nor tolerate kubernetes.io/arch.",
			Source:  gkeDocs + "release-notes",
			Scope:   check.WholeProgram,
			Check:   eachPod(checkNodeLabels),
		},
	}
}

func checkQuantities(p pod) {
	for _, container := range p.Containers() {
		limits, requests := container.Get("resources.limits"), container.Get("resources.requests")
		for _, resource := range []string{"cpu", "memory", "ephemeral-storage"} {
			limit, request := limits.Key(resource), requests.Key(resource)
			for _, v := range []program.Value{limit, request} {
				// Only a wrong unit is reported: a manifest may hold a template's variable, and Kubernetes has units below m.
				unit := strings.TrimLeft(v.String(), match.Digits+".")
				if _, valid := quantity.Kubernetes(strings.TrimSpace(v.String())); !valid && unit != v.String() && unit != "n" && unit != "u" && match.ConsistsOf(strings.ToLower(unit), match.Lowercase+" ") {
					p.reportf(check.Error, v, "Kubernetes cannot read %q; write a quantity such as 500m, 4, 512Mi or 16Gi", v.String())
				}
			}
			most, _ := quantity.Kubernetes(limit.String())
			if asked, _ := quantity.Kubernetes(request.String()); most > 0 && asked > most*(1+1e-9) {
				p.reportf(check.Error, request, "the request of %s is more than the limit of %s; lower it, or raise the limit", request.String(), limit.String())
			}
		}
	}
}

func checkOwnLabels(p pod) {
	selector, labels := p.Body.Get("spec.selector.matchLabels"), p.Metadata.Key("labels")
	if p.Job.Present() || p.Kind == "LeaderWorkerSet" || strings.Contains(strings.Join(labels.Keys(), ""), "${") {
		return
	}
	for _, key := range selector.Keys() {
		if want, has := selector.Key(key), labels.Key(key); want.Known() && !has.Unknown() && has.String() != want.String() && !strings.Contains(key, "${") {
			p.reportf(check.Error, want, "the %s's own pods lack the label %s: %s; add it to the template's labels", p.Kind, key, want.String())
		}
	}
}

// namespaceOf is "" when it cannot be told, as when a provider may choose it.
func (s *surroundings) namespaceOf(object infra.Object) string {
	provider := object.Resource.Option("provider").Target()
	mayBeChosen := provider != nil && provider.Input("namespace").MayBeGiven() || s.c.HasConfig("kubernetes:namespace") || object.Resource.Input("namespace").MayBeGiven()
	if mayBeChosen && object.Body.Get("metadata.namespace").Absent() {
		return ""
	}
	return object.Namespace()
}

func checkNamespaces(p pod) {
	own := p.namespaceOf(p.Object)
	compare := func(kind string, name program.Value) {
		object := p.find(kind, name)
		if name.Absent() || name.Is("default") || object.Resource == nil || p.repeated[[2]string{kind, object.Name().String()}] {
			return
		}
		if other := p.namespaceOf(object); infra.Differ(own, other) {
			p.warnf(name, "the program's %s is in the namespace %s and the pod in %s; put both in one", kind, other, own)
		}
	}
	compare("ServiceAccount", p.Spec.Key("serviceAccountName"))
	for _, v := range p.Spec.Key("volumes").Items() {
		compare("PersistentVolumeClaim", v.Get("persistentVolumeClaim.claimName"))
	}
}

var usualLabels = []string{"gke-accelerator", "gke-tpu-accelerator", "gke-tpu-topology", "gke-nodepool", "gke-preemptible", "reservation-name"}

func checkNodeLabels(p pod) {
	const domain, arch = "cloud.google.com/", "kubernetes.io/arch"
	selector := p.Spec.Key("nodeSelector")
	for _, label := range selector.Keys() {
		if name, isGoogles := strings.CutPrefix(label, domain); isGoogles && !slices.Contains(usualLabels, name) {
			if meant := check.Nearest(name, usualLabels); meant != "" && check.IsTypo(name, meant) && max(len(name)-len(meant), len(meant)-len(name)) <= 1 {
				p.warnf(selector.Key(label), "GKE's nodes have no label %s, so the pod stays Pending; use %s", label, domain+meant)
			}
		}
	}
	if p.Kind != "DaemonSet" && p.runsOnlyOn(func(pool *infra.Pool) bool {
		return pool.Machine.Series.Arm && pool.Machine.Config.Key("taintConfig").Absent()
	}) && !p.MaySelect(arch) && !p.isPlacedLater() && !p.Spec.Key("tolerations").MayBeGiven() {
		p.warnf(selector, "the pod's pool has Arm nodes, whose taint keeps it off; add %s: arm64 to nodeSelector", arch)
	}
}
