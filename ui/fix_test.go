package ui

import (
	"strings"
	"testing"
)

func TestOnlyAnUnsafeFixAsksFirst(t *testing.T) {
	t.Parallel()
	w := newWorld()
	w.open(t, strings.Replace(trainProgram, "v6e-16", "V6E-16", 1)).Press("f").Sees("Fixed")
	holds(t, w.program(), "acceleratorType: v6e-16")

	w = newWorld()
	mismatched := strings.Replace(trainProgram, "v2-alpha-tpuv6e", "tpu-ubuntu2204-base", 1)
	d := w.open(t, mismatched).Press("f").Sees("Unsafe fix", "replaces train", "$43.20/h")
	if d.Press("esc"); w.program() != mismatched {
		t.Fatal(w.program())
	}
	d.Press("f", "y").Sees("Fixed")
	holds(t, w.program(), "runtimeVersion: v2-alpha-tpuv6e")
}

func TestOneKeyAppliesTheSafeFixesAndNoOthers(t *testing.T) {
	t.Parallel()
	w := newWorld()
	mismatched := strings.Replace(trainProgram, "v2-alpha-tpuv6e", "tpu-ubuntu2204-base", 1)
	misspelt := strings.NewReplacer("v6e-16", "V6E-16", "us-east5-b", "US-EAST5-B").Replace(mismatched)
	d := w.open(t, misspelt).Press("A").Sees("Applied 2 safe fixes")
	if d.Press("A").Sees("None of the fixes is safe"); w.program() != mismatched {
		t.Fatal(w.program())
	}
	if d.Press("u"); w.program() != misspelt {
		t.Error(w.program())
	}
	newWorld().open(t, trainProgram).Press("A").Sees("No error or warning has a fix")
}
