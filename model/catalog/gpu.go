package catalog

import (
	"path"
	"strconv"
	"strings"
	"sync"
)

// A GPUMachine is a machine type that comes with its GPUs.
type GPUMachine struct{ VCPUs, MemoryGiB, GPUs int }

// FindGPUMachine takes a machine type's name or URL.
func FindGPUMachine(machineType string) (GPUMachine, bool) {
	machine, found := gpuMachines()[path.Base(machineType)]
	return machine, found
}

// GPUsOf counts the GPUs that a machine type comes with, or is 0. The names of the A series end in their count.
func GPUsOf(machineType string) int {
	if machine, listed := FindGPUMachine(machineType); listed {
		return machine.GPUs
	}
	if digits, counts := strings.CutSuffix(machineType[strings.LastIndexByte(machineType, '-')+1:], "g"); counts {
		count, _ := strconv.Atoi(digits)
		return count
	}
	return 0
}

var gpuMachines = sync.OnceValue(func() map[string]GPUMachine {
	all := map[string]GPUMachine{}
	for r := range gpuMachinesData.rows() {
		all[r.text("machine_type")] = GPUMachine{r.int("vcpus"), r.int("memory_gib"), r.int("gpus")}
	}
	return all
})

// A GPUModel says how a GPU can be attached and split.
type GPUModel struct {
	// MostVCPUs is the largest N1 machine for each number of GPUs that N1 takes. It is empty for the GPUs of other series.
	MostVCPUs  map[int]int
	Partitions []string
}

// FindGPUModel takes an accelerator type's name or URL.
func FindGPUModel(name string) (GPUModel, bool) {
	model, found := gpuModels()[strings.TrimSuffix(path.Base(name), "-vws")]
	return model, found
}

var gpuModels = sync.OnceValue(func() map[string]GPUModel {
	all := map[string]GPUModel{}
	for r := range gpuModelsData.rows() {
		model := GPUModel{map[int]int{}, r.list("partitions")}
		for i, most := range r.list("n1_vcpus") {
			model.MostVCPUs[1<<i], _ = strconv.Atoi(most)
		}
		all[r.text("model")] = model
	}
	return all
})
