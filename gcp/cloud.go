// Package gcp reads from Google Cloud: what a project is offered, and what
// exists in it. It never changes anything there.
//
// Credentials are looked up and connections made only inside Refresh,
// Inventory and Adopt.
package gcp

import (
	"context"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tpuscope/tpuscope/model/live"
	"github.com/tpuscope/tpuscope/model/words"
)

const (
	callTimeout = 15 * time.Second
	firstPause  = 250 * time.Millisecond
	maxTries    = 4
	maxInFlight = 32
)

// Cloud is Google Cloud as this machine's environment sets it up. It is safe for concurrent use.
type Cloud struct {
	now         func() time.Time
	callTimeout time.Duration
	firstPause  time.Duration
	// signInAnyway sends credentials even to TPUSCOPE_API_ENDPOINT, so that tests can follow a token.
	signInAnyway bool
}

// New does no I/O.
func New() *Cloud {
	return &Cloud{now: time.Now, callTimeout: callTimeout, firstPause: firstPause}
}

// inParallel runs step for 0 to count-1, a bounded number at a time, until done or cancelled.
func inParallel(ctx context.Context, count int, progress live.Progress, step func(i int)) error {
	var (
		group errgroup.Group
		mutex sync.Mutex
		done  int
	)
	group.SetLimit(maxInFlight)
	progress(0, count)
	for i := 0; i < count && ctx.Err() == nil; i++ {
		group.Go(func() error {
			step(i)
			mutex.Lock()
			defer mutex.Unlock()
			done++
			progress(done, count)
			return nil
		})
	}
	_ = group.Wait() // steps keep their own errors
	return ctx.Err()
}

// plain makes a server's text safe to print on one line.
func plain(text string) string {
	return words.Safe(strings.Join(strings.Fields(text), " "))
}

// lastPart is the end of a resource name or URL.
func shorten(text string, longest int) string {
	if letters := []rune(text); len(letters) > longest {
		return string(letters[:longest]) + "…"
	}
	return text
}
