package rules

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/tpuscope/tpuscope/model/check"
)

func repeated(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(format, "#", fmt.Sprint(i)))
	}
	return text.String()
}

// shapes are programs that grow in one way each, and have something to fix all along it.
var shapes = func() map[string]func(n int) string {
	const (
		head   = "name: growth\nruntime: yaml\nresources:\n"
		inputs = "      zone: us-east5-a\n      acceleratorType: v6e-8\n      runtimeVersion: v2-alpha-tpuv6e\n"
		vm     = "    type: gcp:tpu:V2Vm\n    properties:\n" + inputs
		one    = head + "  train:\n" + vm
		script = one + "      metadata:\n        startup-script: |\n"
	)
	of := func(start, each, end string) func(int) string {
		return func(n int) string { return start + repeated(n, each) + end }
	}
	return map[string]func(int) string{
		"script":       of(script, "          echo ${SHARD_#}\n", ""),
		"script typos": of(script, "          echo ${train.selfLnk} ${trian.labels.k#}\n", ""),
		"long line":    of(one+"      description: a", " ${SHARD_#}", "\n"),
		"one-line": of(`{"name": "growth", "description": "café", "runtime": "yaml", "resources": {`,
			`"t#": {"type": "gcp:tpu:V2Vm", "properties": {"zone": "us-east5-a", "acceleratorType": "v5e-8", "runtimeVersion": "v2-alpha-tpuv6e"}}, `,
			`"net": {"type": "gcp:compute:Network"}}}`),
		"legacy": of(head, "  t#:\n    type: gcp:tpu:Node\n    properties:\n      zone: us-central1-b\n      acceleratorType: v2-8\n      tensorflowVersion: \"2.13.0\"\n", ""),
		"moves":  of(head, "  t#:\n"+vm+"      spot: true\n", ""),
		"adds": of(head, "  p#:\n    type: gcp:container:NodePool\n    properties:\n      cluster: c\n      location: us-central1-c\n      nodeCount: 2\n"+
			"      nodeConfig: {machineType: tpu7x-standard-4t}\n      placementPolicy: {type: COMPACT, tpuTopology: 2x2x2}\n", ""),
		"many keys":      of(one+"      labels:\n", "        Key#: Value\n", ""),
		"flow keys":      of(one+"      metadata: {", "#: 1.10, ", "a: b}\n"),
		"unknown fields": of(one, "      field#: a\n", ""),
		"many items":     of(one+"      dataDisks:\n", "        - {sourceDisk: projects/p/zones/us-east5-a/disks/d#, mode: read_only}\n", ""),
		"shared subnet": of(head+"  subnet:\n    type: gcp:compute:Subnetwork\n    properties: {network: n, region: us-east5, ipCidrRange: 10.0.0.0/8}\n",
			"  t#:\n"+vm+"      networkConfig: {subnetwork: \"${subnet.id}\"}\n", ""),
		"config default": of("config:\n  zone: {default: us-west4-a}\n"+head, "  t#:\n"+strings.Replace(vm, "us-east5-a", "${zone}", 1)+"      spot: true\n", ""),
		"protected":      of(head, "  t#:\n"+vm+"      spot: true\n    options: {protect: true}\n", ""),
	}
}()

func TestFixingGrowsNoFasterThanTheProgram(t *testing.T) {
	for name, shape := range shapes {
		for _, unsafe := range []bool{false, true} {
			allocated := func(n int) float64 {
				var before, after runtime.MemStats
				text := shape(n)
				runtime.ReadMemStats(&before)
				fixAll(parse(t, text), check.Options{AsOf: testDay}, unsafe)
				runtime.ReadMemStats(&after)
				return float64(after.TotalAlloc - before.TotalAlloc)
			}
			allocated(1) // decodes what is used first
			// Slices and maps grow in steps, so the bound is looser than the target. Quadratic growth gives 100.
			if few, many := allocated(30), allocated(300); many > 15*few {
				t.Errorf("%s (unsafe: %v): ten times the input allocates %.1f times the bytes", name, unsafe, many/few)
			}
		}
	}
}

func BenchmarkFix(b *testing.B) {
	for name, shape := range shapes {
		for _, unsafe := range []bool{false, true} {
			for _, n := range []int{500, 5000} {
				b.Run(fmt.Sprintf("%s/unsafe=%v/%d", name, unsafe, n), func(b *testing.B) {
					text := shape(n)
					b.ReportAllocs()
					for b.Loop() {
						fixAll(parse(b, text), check.Options{AsOf: testDay}, unsafe)
					}
				})
			}
		}
	}
}
