//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tpuscope/tpuscope/gcp/gcptest"
)

// sideBySide runs the two in turn, and reports their medians.
func sideBySide(b *testing.B, ours, theirs func() time.Duration) {
	ours()
	theirs()
	var times [2][]time.Duration
	for b.Loop() {
		times[0], times[1] = append(times[0], ours()), append(times[1], theirs())
	}
	var medians [2]float64
	for i, series := range times {
		slices.Sort(series)
		medians[i] = series[len(series)/2].Seconds() * 1000
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(medians[0], "ms")
	b.ReportMetric(medians[1], "peer-ms")
	b.ReportMetric(medians[0]/medians[1], "of-peer")
}

func BenchmarkFirstFrame(b *testing.B) {
	variables, peakKiB := environment(gcptest.Start(b), b.TempDir()), 0
	firstFrame := func(binary string) func() time.Duration {
		return func() time.Duration {
			cmd := exec.Command(binary)
			cmd.Env = slices.Clone(variables)
			app := startOnTerminal(b, cmd)
			defer app.kill()
			app.await("a frame", func(_, raw string) bool { return strings.Contains(raw, "help") })
			took, kiB := time.Since(app.started), 0
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
			_, peak, _ := strings.Cut(string(status), "VmHWM:")
			if _, err := fmt.Sscan(peak, &kiB); err != nil {
				b.Fatal(err)
			}
			peakKiB = max(peakKiB, kiB)
			return took
		}
	}
	binary := built(b, ".")
	sideBySide(b, firstFrame(binary), firstFrame(built(b, "./testdata/empty")))
	b.ReportMetric(float64(peakKiB)/1024, "peak-MiB")

	// The kernel caches a file that was just linked in large pieces, and maps a few MiB more of it, by chance.
	// Dropped from the cache, it is read again as after a restart, and the figure is steady.
	if output, err := exec.Command("dd", "of="+binary, "oflag=nocache", "conv=notrunc,fdatasync", "count=0").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	peakKiB = 0
	for range b.N {
		firstFrame(binary)()
	}
	b.ReportMetric(float64(peakKiB)/1024, "peak-from-disk-MiB")
}
