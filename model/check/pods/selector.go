package pods

import (
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
	"github.com/tpuscope/tpuscope/model/words"
)

func selectorRules() []check.Rule {
	return []check.Rule{
		{
			Name:    "pod-selector",
			Summary: "Some pool of the program has the labels and the accelerator that a pod asks for, and no taint that keeps it off.",
			Why:     "Kubernetes takes a pod that fits no node and leaves it Pending, while the pool is billed.",
			Source:  tpuSource,
			Scope:   check.WholeProgram,
			Check:   eachPod(checkSelector),
		},
	}
}

func checkSelector(p pod) {
	selector := p.Spec.Key("nodeSelector")
	for _, label := range selector.Keys() {
		if v := selector.Key(label); v.Kind() == program.Bool || v.Kind() == program.Number {
			p.warnf(v, "a label's value is a string, and Kubernetes refuses %s; write \"%s\"", v.Kind(), v.String())
		}
	}
	checkGeneratedName(p)
	if len(p.pools) > 0 || len(p.nodes.Pools) == 0 && p.nodes.Cluster == nil || p.nodes.Automatic || p.MaySelect(infra.ClassLabel) || p.Kind == "DaemonSet" {
		return
	}
	left := slices.Clone(p.nodes.Pools)
	keep := func(test func(*infra.Pool) bool) bool {
		kept := slices.DeleteFunc(slices.Clone(left), func(pool *infra.Pool) bool { return !test(pool) })
		if len(kept) > 0 {
			left = kept
		}
		return len(kept) > 0
	}
	// A cluster that is made elsewhere has pools of its own, so only a pod that is meant for the program's is reported.
	resource, asks := p.device()
	hasDevice := keep(func(pool *infra.Pool) bool { return !asks || pool.MayHave(resource) })
	name := p.selected(infra.PoolLabel).String()
	isNamed := name != "" && slices.ContainsFunc(left, func(pool *infra.Pool) bool {
		return pool.Config.Key("name").Is(name)
	})
	switch {
	case p.nodes.Cluster == nil && (!asks || !hasDevice) && !isNamed:
		return
	case !hasDevice && asks:
		p.warnf(p.Asks(resource).From, "no pool of the program has %s, so the pod stays Pending; add one", resource)
		return
	}
	for _, need := range p.Requirements()[0] {
		if !keep(func(pool *infra.Pool) bool { return pool.MayMeet(need) }) {
			p.warnf(need.From, "no pool that suits the pod has %s, so it stays Pending; %s", describeNeed(need), describeLabel(left, need.Label))
			return
		}
	}
	for _, pool := range left {
		for _, taint := range pool.Taints() {
			if !p.Tolerates(taint) && !p.isPlacedLater() {
				p.warnf(p.Spec.Key("tolerations"), "the pool that suits the pod has the taint %s=%s:%s, so it stays Pending; add a toleration", taint.Key, taint.Value.String(), taint.Effect)
				return
			}
		}
	}
}

func describeNeed(need infra.Requirement) string {
	var values []string
	for _, v := range need.Values {
		values = append(values, v.Written())
	}
	if need.Operator == "In" {
		return need.Label + ": " + words.Or(values)
	}
	return strings.TrimSpace(need.Label + " " + need.Operator + " " + words.Or(values))
}

func describeLabel(pools []*infra.Pool, label string) string {
	var values []string
	for _, pool := range pools {
		has, _ := pool.Label(label)
		values = append(values, has...)
	}
	slices.Sort(values)
	if values = slices.Compact(values); len(values) == 0 {
		return "remove the selector, or change the pool"
	}
	return "the program has " + words.And(values[:min(len(values), 5)])
}

// checkGeneratedName finds a pod that selects a pool by its name in the program, to which Pulumi adds a suffix.
func checkGeneratedName(p pod) {
	v := p.selected(infra.PoolLabel)
	r := p.c.Doc.Resource(v.String())
	if !p.c.Stack.Is(r, gcptype.Pool) || !r.Input("name").Absent() || p.c.Options.Registered || p.c.HasConfig("pulumi:autonaming") ||
		slices.ContainsFunc(p.nodes.Pools, func(pool *infra.Pool) bool { return pool.Config.Key("name").Is(v.String()) }) {
		return
	}
	p.warnf(v, "the pool %s has no name, so Pulumi makes one up that this does not match; use %s", r.Key, program.ReferenceTo(r.Key, "name").Text)
}
