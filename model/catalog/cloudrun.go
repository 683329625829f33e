package catalog

import "sync"

// CloudRunGPU is a GPU that a Cloud Run service can have, one to an instance.
type CloudRunGPU struct {
	Accelerator          string // the value of nodeSelector.accelerator
	Name                 string
	MemoryGB             int // on the card
	MinCPU, MinMemoryGiB int
	Regions              []string
	InvitationRegions    []string
	// StartingQuota is how many a project gets in a region unasked, without zonal redundancy.
	StartingQuota int
	QuotaPerGPU   int // 1, or 1000 where the quota counts thousandths
	Source        Source

	quotaMetric string
}

// QuotaMetric names the regional quota that the GPU draws on.
func (g CloudRunGPU) QuotaMetric(zonalRedundancy bool) string {
	if zonalRedundancy {
		return g.quotaMetric
	}
	return g.quotaMetric + "_no_zonal_redundancy"
}

// CloudRunGPUs returns the GPUs of Cloud Run, smallest first.
func CloudRunGPUs() []CloudRunGPU { return cloudRunGPUs() }

// FindCloudRunGPU returns the GPU that a nodeSelector.accelerator names.
func FindCloudRunGPU(accelerator string) (CloudRunGPU, bool) {
	for _, gpu := range cloudRunGPUs() {
		if gpu.Accelerator == accelerator {
			return gpu, true
		}
	}
	return CloudRunGPU{}, false
}

// CloudRunSize is the memory that goes with a number of CPUs.
type CloudRunSize struct {
	CPU                        float64
	MinMemoryMiB, MaxMemoryMiB int
}

// CloudRunSizes returns the sizes of an instance, smallest first. Only a GPU that
// needs more than the largest takes a service beyond them.
func CloudRunSizes() []CloudRunSize { return cloudRunSizes() }

var cloudRunGPUs = sync.OnceValue(func() []CloudRunGPU {
	var gpus []CloudRunGPU
	for r := range cloudRunGPUsData.rows() {
		gpus = append(gpus, CloudRunGPU{
			Accelerator:       r.text("accelerator"),
			Name:              r.text("name"),
			MemoryGB:          r.int("gpu_memory_gb"),
			MinCPU:            r.int("min_cpu"),
			MinMemoryGiB:      r.int("min_memory_gib"),
			Regions:           r.list("regions"),
			InvitationRegions: r.list("invitation_regions"),
			StartingQuota:     r.int("starting_quota"),
			QuotaPerGPU:       r.int("quota_per_gpu"),
			Source:            r.source(),
			quotaMetric:       r.text("quota_metric"),
		})
	}
	return gpus
})

var cloudRunSizes = sync.OnceValue(func() []CloudRunSize {
	var sizes []CloudRunSize
	for r := range cloudRunSizesData.rows() {
		sizes = append(sizes, CloudRunSize{r.float("cpu"), r.int("min_memory_mib"), r.int("max_memory_mib")})
	}
	return sizes
})
