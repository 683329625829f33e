// Package heap trades memory against the time spent collecting garbage.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// A Budget is reached only near the size limit of a program, where more collections are better than 2.5 times the memory.
type Budget int64

// Each is about the least with which time still grows in step with the input.
const (
	oneProgram Budget = 320 << 20
	// TwoPrograms is also for one program and its translation.
	TwoPrograms Budget = 640 << 20
	// Fixing holds the program before and after, and every fix.
	Fixing Budget = 900 << 20
)

var budget atomic.Int64

// Tune sets the collector's pace for the life of the process. A GOMEMLIMIT of the user's stands.
func Tune() {
	// Starting allocates just enough for one collection at the default of 100, which costs time and frees nothing.
	debug.SetGCPercent(150)
	if Allow(oneProgram); os.Getenv("GOMEMLIMIT") == "" {
		limitTo(budget.Load())
	}
}

// Allow takes effect at the next collection.
func Allow(more Budget) { budget.Store(int64(more)) }

// limitTo holds until the next collection, which frees the marker.
func limitTo(bytes int64) {
	debug.SetMemoryLimit(bytes)
	type marker struct{ _ *int }
	runtime.AddCleanup(new(marker), func(struct{}) { limitTo(fittingLimit()) }, struct{}{})
}

// fittingLimit gives up a budget that is nearly all in use, since keeping to it would mean collecting without pause.
func fittingLimit() int64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	alive, limit := int64(sample[0].Value.Uint64()), budget.Load()
	if alive > limit/8*7 {
		return alive / 3 * 5
	}
	return limit
}
