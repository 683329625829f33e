// Package heap trades memory against the time spent collecting garbage.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// usualLimit is reached only by a program near the size limit, for which more collections are better than 2.5 times the memory.
	usualLimit = 320 << 20
	// With more than mostAlive in use, keeping to usualLimit would mean collecting without pause.
	mostAlive = 280 << 20
)

// Tune sets the collector's pace for the life of the process. A GOMEMLIMIT of the user's stands.
func Tune() {
	// Starting allocates just enough for one collection at the default of 100, which costs time and frees nothing.
	debug.SetGCPercent(150)
	if os.Getenv("GOMEMLIMIT") == "" {
		limitTo(usualLimit)
	}
}

// limitTo holds until the next collection, which frees the marker.
func limitTo(bytes int64) {
	debug.SetMemoryLimit(bytes)
	type marker struct{ _ *int }
	runtime.AddCleanup(new(marker), func(struct{}) { limitTo(fittingLimit()) }, struct{}{})
}

func fittingLimit() int64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	if alive := int64(sample[0].Value.Uint64()); alive > mostAlive {
		return alive * 5 / 3
	}
	return usualLimit
}
