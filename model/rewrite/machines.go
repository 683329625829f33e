package rewrite

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/choice"
	"github.com/tpuscope/tpuscope/model/form"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/recipe"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

// Fields that the recipes work out, below the block that describes the machines, by what they follow.
var (
	followSlice = [kinds]string{
		tpuVM:    "acceleratorType acceleratorConfig",
		queued:   "tpu.nodeSpecs[0].node.acceleratorType",
		instance: "machineType",
		group:    "machineType",
		pool:     "nodeConfig.machineType placementPolicy.type placementPolicy.tpuTopology",
	}
	followCapacity = [kinds]string{
		tpuVM:    "schedulingConfig.spot schedulingConfig.preemptible schedulingConfig.reserved",
		instance: vmCapacity,
		group:    vmCapacity,
		pool:     "nodeConfig.spot nodeConfig.preemptible nodeConfig.flexStart queuedProvisioning",
	}
	// mayFollow are fields that users set for reasons of their own too. One changes only where the recipes change it.
	mayFollow = [kinds]string{
		instance: vmExtras,
		group:    vmExtras,
		pool:     "nodeConfig.maxRunDuration nodeConfig.reservationAffinity management.autoRepair",
	}
)

const (
	vmCapacity = "scheduling.provisioningModel scheduling.preemptible scheduling.onHostMaintenance"
	vmExtras   = "scheduling.automaticRestart scheduling.instanceTerminationAction scheduling.maxRunDuration reservationAffinity advancedMachineFeatures.threadsPerCore"
)

// A site is where an order's resources are in the new tree.
type site struct {
	kind         kind
	token        string
	inputs, host program.Path
	hostToken    string
}

func (w *writer) rewriteOrders() error {
	orders := w.orders()
	for _, o := range orders {
		parts, err := o.recipeOrder(w.to, w.request).Parts(w.opts)
		if err != nil {
			return err
		}
		if o.Terms != w.to {
			for _, note := range parts.Notes {
				w.note("%s", note)
			}
		}
		var at site
		if o.keepsType(parts) {
			at = w.edit(o, parts)
		} else {
			at = w.convert(o, parts)
		}
		w.setPolicy(o, at, parts.Policy)
		w.setZone(o, at)
		w.setBoot(o, at, parts)
		if name := w.request.Reservation; name != "" {
			w.put(below(at.host, reservationName[at.kind]), program.ListOf(form.Typed(w.doc, strings.TrimSpace(name))))
		}
		if err := w.fitDisks(o, at); err != nil {
			return err
		}
		w.useSupport(o, at)
		w.redirect(o, at)
	}
	w.retireSupport(orders[0])
	w.removeSpares()
	return w.writeWithComments(orders)
}

// edit changes an order whose resources keep their types.
func (w *writer) edit(o *order, parts recipe.Parts) site {
	at := site{kind: o.kind, token: o.token, inputs: o.inputs.Absolute(), host: o.host.Absolute(), hostToken: w.stack.Token(cmp.Or(o.template, o.main))}
	if o.template != nil && len(w.stack.UsersOf(o.template)) > 1 && o.Terms != w.to {
		key := w.freeKey(o.main.Key + "-template")
		w.declare(key, o.main, o.template.Node.With(program.PathOf("name"), nil).With(o.template.InputPath(program.PathOf("name"))[entryDepth:], nil))
		w.put(below(at.inputs, "versions[0].instanceTemplate"), program.ReferenceTo(key, "selfLink"))
		at.host = o.main.Path().Parent().Key(key).Join(at.host[entryDepth:])
		w.note("Other groups use %s, so %s gets a template of its own.", o.template.Key, o.main.Key)
	}
	fresh, stock := hostOf(parts).Properties, hostOf(o.stock(w.opts)).Properties
	follow := func(fields string) {
		for field := range strings.FieldsSeq(fields) {
			w.overwrite(below(at.host, field), fresh.At(program.MustPath(field)))
		}
	}
	if w.to.Slice != o.Slice || w.request.byTopology != nil {
		follow(followSlice[o.kind])
	}
	if w.to.Capacity != o.Capacity {
		follow(followCapacity[o.kind])
	}
	for field := range strings.FieldsSeq(mayFollow[o.kind]) {
		path := program.MustPath(field)
		own, was, now := w.root.At(at.host.Join(path)), stock.At(path), fresh.At(path)
		// A limit on the VMs' time cannot go without what happens at its end.
		limited := field == "scheduling.instanceTerminationAction" && !waits(o.Capacity) &&
			(!o.host.Get("scheduling.maxRunDuration").Absent() || !o.host.Get("scheduling.terminationTime").Absent())
		leavesReservation := o.Capacity == recipe.Reservation && w.to.Capacity != o.Capacity && strings.HasSuffix(field, "reservationAffinity")
		if leavesReservation || !was.Equal(now) && (now != nil || was.Equal(own) && !limited) {
			follow(field)
		}
	}
	if name := o.host.Get(cmp.Or(reservationName[o.kind], "none")); name.Given() && w.root.At(below(at.host, reservationName[o.kind])) == nil && !check.IsPlaceholder(name.Get("[0]").String()) {
		w.lose("%s: %s uses no reservation", nameOf(name.Absolute()), w.to.Capacity)
	}
	w.resize(o, at, parts.Main.Properties)
	if o.Route == catalog.ComputeEngine && (w.to.Slice != o.Slice || w.to.Capacity != o.Capacity) {
		w.note("VMs that run already keep their image, and in a group their machine type too. To remake them, give pulumi up --replace with the URN of %s.", o.main.Key)
	}
	return at
}

// resize changes the counts of a group or pool. A count of 0 stays, since it means "not now".
func (w *writer) resize(o *order, at site, fresh *program.Node) {
	if o.kind == pool && (waits(w.to.Capacity) && !waits(o.Capacity) || o.inputs.Key("autoscaling").Absent() != (fresh.Get("autoscaling") == nil)) {
		for _, field := range []string{"nodeCount", "initialNodeCount", "autoscaling"} {
			w.overwrite(at.inputs.Key(field), fresh.Get(field))
		}
		return
	}
	if w.to.Slice == o.Slice || !w.to.Slice.MultiHost() && !o.read.MultiHost() {
		return
	}
	counts := []program.Value{o.inputs.Key("targetSize"), o.inputs.Key("nodeCount"), o.inputs.Key("initialNodeCount")}
	for _, limit := range []string{"minNodeCount", "maxNodeCount", "totalMinNodeCount", "totalMaxNodeCount"} {
		counts = append(counts, o.inputs.Key("autoscaling").Key(limit))
	}
	for _, token := range []string{gcptype.Resize, gcptype.RegionResize} {
		for _, request := range w.stack.Referrers(o.main, token, "instanceGroupManager") {
			counts = append(counts, request.Input("resizeBy"))
		}
	}
	for _, count := range counts {
		if count.Present() && !count.Is("0") {
			w.overwrite(count.Absolute(), program.Integer(w.to.Slice.VMs))
		}
	}
	if o.kind == group {
		if !o.inputs.Key("targetSize").Is("0") {
			w.overwrite(at.inputs.Key("targetSizePolicies"), fresh.Get("targetSizePolicies"))
		}
		for _, field := range []string{"listManagedInstancesResults", "instanceLifecyclePolicy.defaultActionOnFailure"} {
			if value := fresh.At(program.MustPath(field)); value != nil {
				w.overwrite(below(at.inputs, field), value)
			}
		}
	}
}

// setPolicy gives the order the policy that its slice needs: its own, changed, or else a new one.
func (w *writer) setPolicy(o *order, at site, fresh recipe.Part) {
	if _, converted := w.supports[o.main.Key]; at.kind == o.kind && w.to.Slice == o.Slice && !w.leavesRegion() || o.policy == nil && fresh.Token == "" && converted {
		return
	}
	use, output := below(at.inputs, "resourcePolicies.workloadPolicy"), "selfLink"
	if at.kind == pool {
		use, output = below(at.inputs, "placementPolicy.policyName"), "name"
	}
	if o.policy != nil {
		w.spare = append(w.spare, o.policy.Key)
	} else if w.root.At(use) != nil && at.kind == o.kind {
		w.lose("%s: that policy is made elsewhere, for the old slice or region", nameOf(use))
	}
	if fresh.Token == "" {
		if at.kind == pool && o.kind == pool { // the policy may have held the topology
			w.put(use.Parent(), nil)
			if w.to.Slice.MultiHost() {
				w.put(use.Parent(), program.MapOf(program.Field("type", program.Text("COMPACT")), program.Field("tpuTopology", program.Text(w.to.Slice.Topology.String()))))
			}
		}
		w.put(use, nil)
		return
	}
	region := program.Text(catalog.RegionOf(w.to.Zone))
	switch {
	case w.policy != "":
	case o.policy != nil && !o.policy.Input("workloadPolicy").Absent() && !slices.ContainsFunc(w.stack.UsersOf(o.policy), w.isOthers):
		w.policy = o.policy.Key
		if topology := infra.PolicyTopology(o.policy); !topology.Is(w.to.Slice.Topology.String()) {
			w.overwrite(topology.Absolute(), program.Text(w.to.Slice.Topology.String()))
		}
		if w.leavesRegion() {
			w.place(o.policy.Input("region"), region)
		}
	default:
		w.policy = w.freeKey(o.main.Key + "-policy")
		properties := fresh.Properties.With(program.PathOf("name"), program.Text(form.CloudName(w.policy, 63))).With(program.PathOf("region"), region)
		w.declarePart(w.policy, o, recipe.Part{Token: fresh.Token, Properties: properties})
	}
	if o.policy == nil || o.policy.Key != w.policy || at.kind != o.kind {
		w.put(use, program.ReferenceTo(w.policy, output))
	}
}

// isOthers reports that a resource is none of the orders that change.
func (w *writer) isOthers(r *program.Resource) bool { return !slices.Contains(w.plan.Keys, r.Key) }

// setBoot fits the runtime or image, and the boot disk's type, to the slice. Those that still fit stay.
func (w *writer) setBoot(o *order, at site, parts recipe.Parts) {
	s, slice := choice.TPUsBy(w.opts, w.to.Route), w.to.Slice
	newGeneration := o.Slice == nil || o.Slice.Generation != slice.Generation
	if field := bootsFrom[at.kind]; field != "" && o.Route == w.to.Route && o.Terms != w.to {
		path, old := below(at.host, field), o.host.Get(bootsFrom[o.kind])
		switch name := old.String(); {
		case o.token == gcptype.Node:
		case o.Route == catalog.TPUAPI:
			wasBest := o.Slice != nil && name == s.BestRuntime(o.Slice, o.Zone)
			misfit := old.Absent() || name != "" && s.RuntimeMisfit(slice, name)+s.RuntimeZoneMisfit(name, w.to.Zone) != ""
			if best := s.RuntimeLike(name, slice, w.to.Zone); best != name && (misfit || newGeneration && (wasBest || old.Unknown())) {
				w.overwrite(path, program.Text(best))
			}
		case newGeneration && strings.Contains(name, choice.TPUImageProject):
			w.overwrite(path, hostOf(parts).Properties.At(program.MustPath(field)))
		case newGeneration:
			w.note("%s is your own, and stays. It needs the drivers for %s.", nameOf(old.Absolute()), slice.Generation.Name)
		}
	}
	series, _ := catalog.SeriesOfTPU(slice.Generation.Name)
	fields := []string{bootDiskType[at.kind]}
	if at.kind == pool {
		fields = append(fields, "nodeConfig.bootDisk.diskType")
	}
	for _, field := range fields {
		if field == "" || len(series.BootDisks()) == 0 || at.kind == o.kind && !newGeneration {
			continue
		}
		path, kind := below(at.host, field), series.BootDisks()[0]
		old := w.root.At(path)
		if old.Ref() != nil {
			old = program.Text(w.doc.Value(o.host.Get(bootDiskType[o.kind]).Absolute()).String())
		}
		if old == nil && at.kind == pool || old != nil && slices.Contains(series.BootDisks(), old.Text) {
			continue
		}
		w.overwrite(path, program.Text(kind))
		for _, rate := range []string{"provisionedIops", "provisionedThroughput"} {
			if place := path.Parent().Key(rate); w.root.At(place) != nil && !strings.HasPrefix(kind, "hyperdisk") {
				w.put(place, nil)
				w.lose("%s: a %s disk has none", nameOf(place), kind)
			}
		}
	}
}

// freeKey also avoids the keys that this step has added.
func (w *writer) freeKey(name string) string {
	resources, _ := w.doc.Section("resources")
	return form.Numbered(name, func(key string) bool { return form.FreeKey(w.doc, key) != key || w.root.At(resources.Key(key)) != nil })
}

// declarePart adds a template or policy in the order's project, with the options that say how it is deployed.
func (w *writer) declarePart(key string, o *order, part recipe.Part) {
	var options *program.Node
	for _, name := range []string{"provider", "parent", "version"} {
		options = options.With(program.PathOf(name), o.main.Option(name).Node())
	}
	for _, api := range w.stack.All(apiType) {
		if api.Input("service").Is("compute.googleapis.com") {
			options = options.With(program.PathOf("dependsOn"), program.ListOf(program.ReferenceTo(api.Key)))
		}
	}
	w.declare(key, o.main, program.MapOf(program.Field("type", program.Expression(part.Token)),
		program.Field("properties", o.inProject(part.Properties)), program.Field("options", options)))
}

// declare puts a resource above the one that uses it. Above the first it would take over the comment there, so then it goes below.
func (w *writer) declare(key string, user *program.Resource, resource *program.Node) {
	section := user.Path().Parent()
	resources := w.root.At(section)
	at := max(1, slices.Index(resources.Keys(), user.Key))
	w.put(section, program.MapOf(slices.Insert(slices.Clone(resources.Entries()), at, program.Field(key, resource))...))
}
