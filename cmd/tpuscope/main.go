// Command tpuscope browses Cloud TPUs, builds and checks Pulumi programs for
// them, and exports Python, Kotlin or YAML. It is the only package that wires
// in files, the clock and the network.
package main

import (
	"errors"
	"fmt"
	"os"

	_ "github.com/tpuscope/tpuscope/cmd/internal/headroom" // for its start-up code alone
	"github.com/tpuscope/tpuscope/cmd/internal/heap"
	"github.com/tpuscope/tpuscope/model/words"
)

// The exit codes are a public contract.
const (
	exitFailed = 1 // error findings, a refused export or a failed request
	exitMisuse = 2 // a wrong command line, or input that cannot be read
)

// A failure is an error in doing what was properly asked. Any other error is misuse.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// errReported is a failure whose details have been printed already.
var errReported = failure{errors.New("failed")}

func main() {
	heap.Tune()
	err := newRootCommand().Execute()
	if err == nil {
		return
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintln(os.Stderr, "tpuscope:", words.SafeLines(err.Error()))
	}
	if errors.As(err, new(failure)) {
		os.Exit(exitFailed)
	}
	os.Exit(exitMisuse)
}
