package catalog

import "testing"

func TestGPUsComeFromTheTableOrTheName(t *testing.T) {
	for machineType, want := range map[string]int{
		"g2-standard-24": 2, "g2-standard-32": 1, "zones/z/machineTypes/g4-standard-384": 8,
		"a3-ultragpu-8g": 8, "a2-highgpu-1g": 1, "n2-standard-8": 0, "g2-custom-4-19456": 0, "big": 0, "": 0,
	} {
		if got := GPUsOf(machineType); got != want {
			t.Errorf("%q has %d GPUs, want %d", machineType, got, want)
		}
	}
}
