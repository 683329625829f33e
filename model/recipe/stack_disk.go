package recipe

import (
	"fmt"
	"slices"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

var (
	dataDiskInput = Input{Name: "data-disk", Help: "The size in GB of a disk to mount at /mnt/data. 0 adds none."}
	snapshotInput = Input{Name: "snapshot", Help: "With a data disk, what it starts with. Several VMs can only read a disk, so they need one."}
)

// Source: https://docs.cloud.google.com/compute/docs/disks/hd-types/hyperdisk-ml and hyperdisk-balanced (2026-10).
const (
	smallestDataDisk, largestDataDisk = 10, 65536

	sharedDiskType = "hyperdisk-ml"
	// Hyperdisk Balanced gives this much at no charge, and by default more, at a price.
	baselineIOPS, baselineThroughput = 3000, 140
	// mostSharingVMs is how many VMs can read one balanced persistent disk.
	mostSharingVMs = 10
)

// leastSharedThroughput is in MiB/s. Left out, Hyperdisk ML gets 24 for each GiB, and all of it is billed.
func leastSharedThroughput(gigabytes, vms int) int { return max(400, (gigabytes*12+99)/100, 20*vms) }

// A dataDisk is a disk for a slice's VMs.
type dataDisk struct {
	*blueprint
	mode string
}

// dataDisk is nil unless one is asked for.
func (in *interview) dataDisk(name, zone string, slice *catalog.Slice) *dataDisk {
	if !in.whole {
		return nil
	}
	in.alias("data-disk", "0", "no", "none")
	size := in.gigabytes("data-disk", smallestDataDisk, largestDataDisk)
	if size == 0 {
		return nil
	}
	settings, err := DataDiskFor(slice, size)
	if !in.passes(err) {
		return nil
	}
	disk, snapshot := &dataDisk{in.resource(in.key(name+"-data"), gcptype.Disk), "READ_WRITE"}, ""
	if slice.MultiHost() {
		disk.mode, snapshot = "READ_ONLY", check.PlaceholderPrefix+"snapshot"
	}
	disk.set("zone", zone)
	disk.set("type", settings.Get("type"))
	disk.set("size", size)
	disk.set("snapshot", in.value("snapshot", snapshot))
	for _, setting := range settings.Entries() {
		disk.set(setting.Key.Text, setting.Value)
	}
	if settings.Get("type").Text == sharedDiskType {
		in.notes = append(in.notes, disk.key+" has the least throughput that Google allows. Raise provisionedThroughput to read faster; it is billed by the hour.")
	}
	disk.after(in.api("compute")...)
	return disk
}

// DataDiskFor gives the type of a disk that a slice's VMs can attach, with the settings that go with that type.
func DataDiskFor(slice *catalog.Slice, gigabytes int) (*program.Node, error) {
	series, _ := catalog.SeriesOfTPU(slice.Generation.Name)
	if len(series.BootDisks()) == 0 {
		return nil, fmt.Errorf("no disk type is known to suit %s; leave the data disk out", slice.Label())
	}
	switch kind := series.BootDisks()[0]; {
	case slice.MultiHost() && slices.Contains(series.Disks, sharedDiskType):
		return program.MapOf(program.Field("type", program.Text(sharedDiskType)), program.Field("accessMode", program.Text("READ_ONLY_MANY")),
			program.Field("provisionedThroughput", program.Integer(leastSharedThroughput(gigabytes, slice.VMs)))), nil
	case slice.VMs > mostSharingVMs:
		return nil, fmt.Errorf("at most %d VMs can share a %s disk, and %s has %d; read the data from the bucket", mostSharingVMs, kind, slice.Label(), slice.VMs)
	case kind == "hyperdisk-balanced":
		return program.MapOf(program.Field("type", program.Text(kind)),
			program.Field("provisionedIops", program.Integer(baselineIOPS)), program.Field("provisionedThroughput", program.Integer(baselineThroughput))), nil
	default:
		return program.MapOf(program.Field("type", program.Text(kind))), nil
	}
}

// dataDevice is the name that Google gives a VM's first disk after its boot disk.
const dataDevice = "persistent-disk-1"

func (d *dataDisk) mount(host *blueprint) {
	host.setAt(program.PathOf("metadata", "startup-script"), MountScript(d.mode))
}

// MountScript has each VM mount the data disk as it boots. Only a disk that blkid finds blank, with status 2, is formatted.
func MountScript(mode string) string {
	script := "#!/bin/bash\nset -eu\ndisk=/dev/disk/by-id/google-" + dataDevice + "\nmkdir -p /mnt/data\n"
	if mode == "READ_ONLY" {
		script += "mountpoint -q /mnt/data || mount -o ro,noload \"$disk\" /mnt/data\n"
	} else {
		script += "status=0\nblkid -p \"$disk\" || status=$?\nif [ \"$status\" = 2 ]; then mkfs.ext4 -m 0 \"$disk\"; fi\n" +
			"mountpoint -q /mnt/data || mount -o discard \"$disk\" /mnt/data\nchmod 1777 /mnt/data\n"
	}
	return script
}
