package tour

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
	"github.com/tpuscope/tpuscope/model/words"
)

func capacityTerms() map[catalog.Capacity]string {
	return map[catalog.Capacity]string{
		catalog.Spot:        "It uses Spot capacity, which Google can take back at any time.",
		catalog.FlexStart:   "With flex-start it waits for room, and then runs for a limited time.",
		catalog.Reservation: "It draws on a reservation.",
	}
}

func describeMachines(t *Tour, s *Stop) (purpose, without string) {
	orders := t.stack.Orders(s.resource)
	if len(orders) == 0 {
		return describeAny(t, s)
	}
	var ordered []string
	for _, order := range orders {
		ordered = append(ordered, machinesOf(order)+in(order.Place()))
	}
	first := orders[0]
	purpose, without = "Runs "+few(ordered)+".", "Whatever runs on its VMs would have no machine."
	switch {
	case first.HasTPU():
		purpose, without = "The TPUs that the job runs on: "+few(ordered)+".", "The job would not have these chips."
	case first.Pool != nil && first.Pool.GPUs().Absent() && first.Machine.Series.Name != "":
		purpose += " They take the pods that need no accelerator, such as the cluster's DNS."
		without = "Those pods would need another pool: TPU and GPU nodes turn away pods that do not ask for their chips."
	}
	return sentences(purpose,
		when(s.Type == gcptype.Queued, "The request waits in line until the zone has room."),
		when(len(s.needs(gcptype.GKECluster)) > 0, "Its VMs are nodes of "+keys(s.needs(gcptype.GKECluster))+"."),
		capacityTerms()[first.Capacity.Value], t.setting(s)), without
}

func machinesOf(order *infra.Order) string {
	count := order.VMs.Value
	vms := words.Count(count.Most, "VM")
	switch {
	case !order.VMs.Known():
		vms = "VMs"
	case count.Least != count.Most:
		vms = strconv.Itoa(count.Least) + " to " + vms
	}
	switch slice := order.Slice.Value; {
	case order.Slice.Known() && (order.MultiHost() || order.Route == catalog.TPUAPI || count == infra.Count{Least: 1, Most: 1}):
		return fmt.Sprintf("a %s (%s on %s)", slice.Label(), words.Count(slice.Chips, "chip"), words.Count(slice.VMs, "VM"))
	case order.Slice.Known():
		return fmt.Sprintf("%s, each a %s", vms, slice.Label())
	case order.Machine != nil && order.Machine.Type.String() != "":
		return vms + " of " + infra.LastSegment(order.Machine.Type.String())
	case order.Route == catalog.TPUAPI:
		return "a slice whose size cannot be told from here"
	}
	return vms
}

// setting says where a resource's machines are on the network, and whom they run as.
func (t *Tour) setting(s *Stop) string {
	var address, identity string
	if fleets := t.stack.Fleets(s.resource); len(fleets) > 0 {
		vm, nats := fleets[0].Interfaces, s.needs(gcptype.NAT)
		switch {
		case vm.Private() && len(nats) > 0:
			address = "It has no public address, and reaches the internet through " + keys(nats) + "."
		case vm.Private():
			address = "It has no public address, and no NAT gateway of this stack serves it."
		case slices.ContainsFunc(vm, func(a infra.Attachment) bool { return a.Public }):
			address = "It has a public address, so only firewall rules stand between it and the internet."
		}
	}
	if all := t.identities(s.resource); len(all) > 0 {
		switch who := all[0]; {
		case who.Account != nil:
			identity = "It runs as " + who.Account.Key + "."
		case who.Email.String() != "":
			identity = "It runs as " + who.Email.String() + ", which is made elsewhere."
		case who.Email.Absent():
			identity = "It names no service account of its own."
		}
	}
	return sentences(address, identity)
}

func describeCluster(t *Tour, s *Stop) (purpose, without string) {
	pools := s.neededBy(gcptype.Pool)
	var own []string
	for _, order := range t.stack.Orders(s.resource) {
		own = append(own, machinesOf(order))
	}
	return sentences("The Kubernetes control plane"+in(t.stack.Location(s.resource))+", which places pods on nodes and starts them again when they fail.",
			when(len(pools) > 0, "Its nodes come from "+keys(pools)+"."),
			when(len(own) > 0, "It also holds "+few(own)+"."),
			when(s.resource.Input("workloadIdentityConfig.workloadPool").Given(), "Workload Identity is on, so pods can hold roles of their own.")),
		when(len(pools) > 0, keys(pools)+" could not exist: a node pool is a part of its cluster, and is deleted with it.")
}

func describeTemplate(_ *Tour, s *Stop) (purpose, without string) {
	groups, machine := s.neededBy(gcptype.Group, gcptype.RegionGroup), s.resource.Input("machineType").String()
	purpose = "Describes one VM" + when(machine != "", " of "+infra.LastSegment(machine)) + ", with its disks, network and account, and starts none."
	if len(groups) == 0 {
		return purpose + " No group of this stack uses it.", ""
	}
	return purpose + " It is the pattern for each VM of " + keys(groups) + ".", keys(groups) + " would have nothing to make VMs from."
}

func describePolicy(_ *Tour, s *Stop) (purpose, without string) {
	topology, users := infra.PolicyTopology(s.resource).String(), s.workers()
	switch {
	case topology != "":
		purpose, without = "Holds the topology "+topology+", so that the VMs that name it get chips which are wired together.", "would not be one slice"
	case s.resource.Input("groupPlacementPolicy").Given() || s.resource.Input("workloadPolicy").Given():
		purpose, without = "Says how close to each other the VMs that name it are placed.", "would be placed wherever the zone has room"
	default:
		return sentences("A rule for the VMs or disks that name it, such as a schedule.", usesOf(s)), ""
	}
	if len(users) == 0 {
		return purpose + " Nothing in this stack names it, and until something does it has no effect.", ""
	}
	return purpose + " It is named by " + keys(users) + ".", "The VMs of " + keys(users) + " " + without + "."
}

func describeService(t *Tour, s *Stop) (purpose, without string) {
	place := in(t.stack.Location(s.resource))
	switch s.Type {
	case gcptype.Batch:
		purpose, without = "Runs one Spark job"+place+", on machines that Google starts and stops. Creating it runs the job.", "The job would not run."
	case gcptype.DataprocCluster:
		purpose, without = "Keeps Spark machines running"+place+", to take jobs until it is deleted.", "Jobs that are sent to it would have nowhere to run."
	case gcptype.CloudRunService:
		purpose, without = "Serves a container behind a URL"+place+", with as many instances as the traffic needs.", "Its URL would not answer."
	default:
		action := "Sends a request"
		if t.stack.ScheduledBatch(s.resource) != nil {
			action = "Submits a Spark batch"
		}
		purpose = action + " on " + cmp.Or(when(s.resource.Input("schedule").Known(), "the schedule "+s.resource.Input("schedule").String()), "a schedule") + "."
		without = "Someone would have to start each run by hand."
	}
	return sentences(purpose, t.setting(s)), without
}

func describePods(_ *Tour, s *Stop) (purpose, without string) {
	pools := s.needs(gcptype.Pool, gcptype.GKECluster)
	return sentences("Runs containers as pods on Kubernetes.", when(len(pools) > 0, "They can be placed on "+keys(pools)+".")),
		"Its containers would not run" + when(len(pools) > 0, ", and nodes that stay up would be billed all the same") + "."
}
