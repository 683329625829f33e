package pods

import (
	"path"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/program"
)

func autopilotRules() []check.Rule {
	return []check.Rule{
		{
			Name:    "pod-autopilot-host",
			Summary: "On Autopilot a pod is not privileged, and uses neither the host's namespaces nor its files outside /var/log.",
			Why:     "GKE Warden refuses such a pod unless an allowlist covers it. Manifests written for Standard clusters often have them.",
			Source:  "https://github.com/kubeshark/kubeshark/issues/1425",
			Scope:   check.WholeProgram,
			Check:   eachPod(checkHostAccess),
		},
		{
			Name:    "pod-autopilot-gpu",
			Summary: "On Autopilot a GPU pod selects a GPU that the region has, or a compute class, and no pod selects a pool.",
			Why:     "Autopilot makes the node from the pod's selectors, and GKE Warden refuses those that it cannot use.",
			Source:  "https://github.com/GoogleCloudPlatform/ai-on-gke/pull/983",
			Scope:   check.WholeProgram,
			Check:   eachPod(checkAutopilotSelectors),
		},
	}
}

func (s *surroundings) isAutopilot() bool {
	return s.nodes.Cluster != nil && s.nodes.Cluster.Input("enableAutopilot").True()
}

func checkHostAccess(p pod) {
	if !p.isAutopilot() {
		return
	}
	// The agents of Google's partners are let in, and they run on every node.
	severity := check.ErrorUnless(p.Kind == "DaemonSet" || p.declares("AllowlistSynchronizer") || p.declares("WorkloadAllowlist") ||
		p.Metadata.Key("labels").Key("cloud.google.com/matching-allowlist").MayBeGiven())
	switches := []program.Value{p.Spec.Key("hostNetwork"), p.Spec.Key("hostPID"), p.Spec.Key("hostIPC")}
	for _, container := range p.Containers() {
		switches = append(switches, container.Get("securityContext.privileged"))
	}
	for _, v := range switches {
		if v.True() {
			p.reportf(severity, v, "Autopilot refuses a pod with %s; remove it, or use a Standard cluster", v.Name())
		}
	}
	for _, volume := range p.Spec.Key("volumes").Items() {
		if v := volume.Get("hostPath.path"); v.String() != "" && !strings.HasPrefix(path.Clean(v.String())+"/", "/var/log/") {
			p.reportf(severity, v, "Autopilot lets a pod read only /var/log of its host; use an emptyDir or a claim")
		}
	}
}

func checkAutopilotSelectors(p pod) {
	if !p.isAutopilot() {
		return
	}
	// A compute class may be the default of a namespace, and so apply without being named.
	hasClass := p.isPlacedLater() || p.declares("ComputeClass")
	if v := p.Spec.Key("nodeSelector").Key(infra.PoolLabel); v.Present() {
		p.reportf(check.ErrorUnless(hasClass), v, "Autopilot refuses a pod that selects a pool; remove this selector")
	}
	if p.Asks(infra.GPUResource).Known() && !p.MaySelect(infra.GPULabel) && !hasClass {
		p.reportf(check.Error, p.Spec.Key("nodeSelector").Key(infra.GPULabel), "Autopilot refuses a GPU pod that does not select %s; add it to nodeSelector", infra.GPULabel)
	}
	v, region := p.selected(infra.GPULabel), p.region()
	if zones := catalog.MachinesIn(region); len(zones) > 0 && !slices.ContainsFunc(zones, func(z catalog.ZoneMachines) bool { return !z.LacksGPU(v.String()) }) {
		p.warnf(v, "Google does not list %s in %s (as of %s), so the pod stays Pending; choose another GPU or region", v.String(), region, catalog.ZoneMachinesDate)
	}
}
