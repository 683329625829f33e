package tpu

import (
	"net/netip"
	"unicode/utf8"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/check/hardware"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/lazy"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

var vmRules = []check.Rule{
	{
		Name:    "tpu-exclusive-fields",
		Summary: "A TPU sets at most one of two fields that say the same thing.",
		Why:     "The provider refuses acceleratorType with acceleratorConfig, networkConfig with networkConfigs, and on a Node cidrBlock with useServiceNetworking.",
		Source:  check.ProviderSource + "tpuv2/resource_tpu_v2_vm.go",
		Types:   []string{gcptype.V2Vm, gcptype.Node},
		Check:   checkTPUExclusiveFields,
	},
	{
		Name:    "tpu-cidr-block",
		Summary: "cidrBlock is a /29 that nothing else in the network uses.",
		Why:     "Google refuses any other size, and a range that another TPU or a subnet holds.",
		Source:  check.TPUAPISource,
		Types:   []string{gcptype.V2Vm, gcptype.Node},
		Check:   checkCIDRBlock,
	},
	{
		Name:    "tpu-description",
		Summary: "A TPU's description has at most 512 characters.",
		Why:     "Google refuses a longer one.",
		Source:  check.TPUAPISource,
		Types:   []string{gcptype.V2Vm, gcptype.Queued, gcptype.Node},
		Check:   checkTPUDescription,
	},
	{
		Name:    "tpu-data-disk",
		Summary: "A data disk is given by its full path, is in the TPU's zone, and is within the VM's limit.",
		Why:     "The TPU API takes no bare disk name, and a disk attaches only in its own zone.",
		Source:  check.GoogleDocs + "tpu/docs/attach-durable-block-storage",
		Types:   []string{gcptype.V2Vm},
		Check:   checkDataDisks,
	},
	{
		Name:    "tpu-data-disk-mode",
		Summary: "A slice of several VMs attaches its data disks read-only.",
		Why:     "Every VM of the slice gets the disk, and the default mode is READ_WRITE. Hyperdisk Balanced has no read-only mode, so it suits a single VM only.",
		Source:  check.GoogleDocs + "tpu/docs/attach-durable-block-storage",
		Types:   []string{gcptype.V2Vm},
		Check:   checkDataDiskModes,
	},
	{
		Name:    "tpu-scheduling",
		Summary: "A TPU does not ask for both reserved and Spot capacity.",
		Why:     "A reservation is capacity held for you, and Spot is capacity that Google may take back.",
		Source:  check.GoogleDocs + "tpu/docs/spot",
		Types:   []string{gcptype.V2Vm},
		Check:   checkTPUScheduling,
	},
	{
		Name:    "tpu-spot",
		Summary: "Spot TPUs have their own quota and do not come back by themselves.",
		Why:     "A preempted TPU VM cannot be restarted; it has to be deleted and created again.",
		Source:  check.GoogleDocs + "tpu/docs/spot",
		Types:   []string{gcptype.V2Vm},
		Check:   noteSpot,
	},
}

func checkTPUExclusiveFields(c *check.Checker) {
	c.Exclusive(c.Input("acceleratorType"), c.Input("acceleratorConfig"))
	c.Exclusive(c.Input("networkConfig"), c.Input("networkConfigs"))
	if shared := c.Input("useServiceNetworking"); shared.True() {
		c.Exclusive(c.Input("cidrBlock"), shared)
	}
}

func checkCIDRBlock(c *check.Checker) {
	const blockBits = 29
	v := c.Input("cidrBlock")
	if v.String() == "" {
		return
	}
	block, err := netip.ParsePrefix(v.String())
	if err != nil || block.Bits() != blockBits || !block.Addr().Is4() {
		c.Errorf(v, "cidrBlock %q is not a /29 such as 10.2.0.0/29; write one, or leave it out and Google picks", v.String())
		return
	}
	network := tpuNetwork(c, c.Resource)
	if first := c.Claim(network+" "+block.Masked().String(), c.Resource); first != c.Resource && network != "" {
		c.Errorf(v, "%s is already the cidrBlock of %s; give each TPU its own /29", block, first.Key)
	}
	// The provider's own example overlaps its subnet, so a refusal is not certain.
	if subnet := c.Stack.Related(c.Input("networkConfig.subnetwork"), gcptype.Subnetwork); subnet != nil {
		if used, err := netip.ParsePrefix(subnet.Input("ipCidrRange").String()); err == nil && used.Overlaps(block) {
			c.Warnf(v, "%s lies inside %s, the range of the subnet %s; pick a /29 outside it", block, used, subnet.Key)
		}
	}
}

// tpuNetwork identifies the network of a TPU within the program, or is "" when that cannot be told.
func tpuNetwork(c *check.Checker, r *program.Resource) string {
	v := program.FirstGiven(r.Input("networkConfig.network"), r.Input("network"))
	project := c.Stack.Project(r)
	provider, told := c.Stack.Provider(r)
	switch network := c.Stack.Related(v, gcptype.Network); {
	case network != nil:
		return network.Key
	case r.Input("networkConfigs").Present() || !told || project.Unknown() || project.Absent() && provider != nil:
		return ""
	case v.Absent() && r.Input("networkConfig.subnetwork").Absent():
		return project.Value + "/default"
	case v.Known():
		return project.Value + "/" + infra.LastSegment(v.String())
	}
	return ""
}

func checkTPUDescription(c *check.Checker) {
	const longest = 512
	for _, order := range c.Stack.Orders(c.Resource) {
		v := order.Config.Key("description")
		if length := utf8.RuneCountInString(v.String()); length > longest {
			c.Errorf(v, "the description has %d characters; shorten it to %d", length, longest)
		}
	}
}

var diskPathPattern = lazy.Pattern(`(^|/)projects/[^/]+/(zones|regions)/[^/]+/disks/[^/]+$`)

func checkDataDisks(c *check.Checker) {
	disks := c.Input("dataDisks")
	if !disks.Given() {
		return
	}
	for _, attachment := range disks.Items() {
		source := attachment.Key("sourceDisk")
		if path := source.String(); path != "" && !diskPathPattern.Get().MatchString(path) {
			finding := c.Errorf(source, "sourceDisk %q is not a full path; write projects/PROJECT/zones/ZONE/disks/NAME, or refer to the disk's id", path)
			if disk := source.Target(); disk != nil {
				finding.Replace("refer to the id of "+disk.Key, program.ReferenceTo(disk.Key, "id"))
			}
		} else if ref := c.Reference(source); ref != nil && ref.Path.String() == "name" && c.Stack.Related(source, gcptype.Disk) != nil {
			c.Errorf(source, "%s is a bare name, and sourceDisk takes a full path; refer to the disk's id", ref).
				Replace("refer to the id of "+ref.Root, program.ReferenceTo(ref.Root, "id"))
		}
		hardware.CheckDiskZone(c, source)
	}
	limit := 0
	for _, generation := range c.Catalog.Generations() {
		limit = max(limit, generation.MaxDisks)
	}
	if slice := c.Stack.SliceOf(c.Resource); slice != nil && slice.Generation.MaxDisks > 0 {
		limit = slice.Generation.MaxDisks
	}
	if count := len(disks.Items()); count >= limit {
		c.Errorf(disks, "%d data disks and the boot disk are more than the %d that this VM takes", count, limit)
	}
}

func checkDataDiskModes(c *check.Checker) {
	slice := c.Stack.SliceOf(c.Resource)
	for _, attachment := range c.Input("dataDisks").Items() {
		mode, source := attachment.Key("mode"), attachment.Key("sourceDisk")
		disk := c.Stack.Related(source, gcptype.Disk)
		neverReadOnly := disk != nil && infra.LastSegment(disk.Input("type").String()) == "hyperdisk-balanced"
		multiHost := slice != nil && slice.MultiHost()
		switch {
		case neverReadOnly && multiHost:
			c.Errorf(source, "%s has %d VMs and needs read-only disks, but %s is a hyperdisk-balanced, which has no such mode; use hyperdisk-ml",
				slice.Label(), slice.VMs, disk.Key)
		case neverReadOnly && mode.String() == "READ_ONLY":
			c.Errorf(mode, "%s is a hyperdisk-balanced, which has no read-only mode; use READ_WRITE, or a hyperdisk-ml", disk.Key)
		case multiHost && (mode.Absent() || mode.String() == "READ_WRITE"):
			c.Errorf(mode, "the %d VMs of %s cannot share a READ_WRITE disk; set mode to READ_ONLY", slice.VMs, slice.Label()).Use("READ_ONLY")
		}
	}
}

func wantsSpot(c *check.Checker) (program.Value, bool) {
	capacity := c.Stack.Orders(c.Resource)[0].Capacity
	return capacity.From, capacity.Value == catalog.Spot
}

func checkTPUScheduling(c *check.Checker) {
	reserved := c.Input("schedulingConfig.reserved")
	if spot, ok := wantsSpot(c); ok && reserved.True() {
		c.Warnf(reserved, "reserved and %s ask for different kinds of capacity; keep one", spot.Name())
	}
}

func noteSpot(c *check.Checker) {
	if spot, ok := wantsSpot(c); ok {
		c.Notef(spot, "this draws on preemptible quota, and once preempted the TPU has to be created again; write checkpoints")
	}
}
