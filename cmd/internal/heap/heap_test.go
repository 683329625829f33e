package heap

import (
	"runtime"
	"runtime/debug"
	"testing"
	"time"
)

func TestTheLimitGivesWayOnlyWhileMuchIsAlive(t *testing.T) {
	limit := func() int64 { return debug.SetMemoryLimit(-1) }
	settles := func(wanted func() bool) bool {
		for range 2000 {
			if runtime.GC(); wanted() {
				return true
			}
			time.Sleep(5 * time.Millisecond) // the cleanup runs on another goroutine
		}
		return false
	}
	t.Setenv("GOMEMLIMIT", "1GiB")
	before := limit()
	if Tune(); limit() != before {
		t.Fatalf("the user's limit became %d", limit())
	}

	t.Setenv("GOMEMLIMIT", "")
	if Tune(); limit() != int64(oneProgram) {
		t.Fatalf("the limit starts at %d", limit())
	}
	held := make([]byte, 300<<20)
	if !settles(func() bool { return limit() >= 500<<20 }) {
		t.Errorf("with 300 MiB alive the limit is %d", limit())
	}
	runtime.KeepAlive(held)
	if !settles(func() bool { return limit() == int64(oneProgram) }) {
		t.Errorf("with nothing alive the limit stays at %d", limit())
	}

	if Allow(Fixing); !settles(func() bool { return limit() == int64(Fixing) }) {
		t.Errorf("with more allowed the limit is %d", limit())
	}
}
