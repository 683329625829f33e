package catalog

import (
	"path"
	"strconv"
	"strings"
	"sync"
)

// VCPUs reads the number of vCPUs from a machine type's name: n2-standard-8,
// n2-custom-8-32768. It is 0 when the name does not say.
func VCPUs(machineType string) int {
	for word := range strings.SplitSeq(path.Base(machineType), "-") {
		if count, err := strconv.ParseUint(word, 10, 16); err == nil {
			return int(count)
		}
	}
	return 0
}

// LocalSSDCounts returns the numbers of local SSDs, other than none, that a machine
// type can be asked to have. It is empty when they are not recorded.
func LocalSSDCounts(machineType string) []int {
	series, _ := SeriesOf(machineType)
	vCPUs := VCPUs(machineType)
	for _, size := range localSSDSizes()[series.Prefix] {
		if vCPUs > 0 && vCPUs <= size.upToVCPUs {
			return size.counts
		}
	}
	return nil
}

type localSSDSize struct {
	upToVCPUs int
	counts    []int
}

var localSSDSizes = sync.OnceValue(func() map[string][]localSSDSize {
	bySeries := map[string][]localSSDSize{}
	for r := range dataprocLocalSSDsData.rows() {
		size := localSSDSize{upToVCPUs: r.int("up_to_vcpus")}
		for _, text := range r.list("counts") {
			count, _ := strconv.Atoi(text)
			size.counts = append(size.counts, count)
		}
		bySeries[r.text("series")] = append(bySeries[r.text("series")], size)
	}
	return bySeries
})

// ConfidentialMachines returns how the machine types begin that Dataproc can run
// with a confidential technology: SEV, SEV_SNP or TDX.
//
// Source: https://docs.cloud.google.com/managed-spark/docs/concepts/configuring-clusters/confidential-compute (2026-10-09).
func ConfidentialMachines(technology string) []string {
	switch technology {
	case "SEV":
		return []string{"n2d-", "c2d-", "c3d-", "c4d-", "g4-standard-48"}
	case "SEV_SNP":
		return []string{"n2d-"}
	case "TDX":
		return []string{"c3-standard-", "a3-highgpu-1g"}
	}
	return nil
}

// CPUQuota names the regional quota that a machine type's vCPUs count against.
// It is empty for an unknown series, and for those with GPUs or TPUs built in, which need none.
//
// Source: https://docs.cloud.google.com/compute/resource-usage, a copy of October 2026.
func CPUQuota(machineType string) string {
	series, known := SeriesOf(machineType)
	switch series.Prefix {
	case "n1", "e2":
		return "CPUS"
	case "n2", "n2d", "t2d", "t2a", "m1", "m2", "m3", "c2", "c2d", "c3":
		return series.Name + "_CPUS"
	}
	if !known || len(series.GPUs) > 0 || series.TPUGeneration != "" {
		return ""
	}
	return "CPUS_PER_VM_FAMILY (" + series.Name + ")"
}
