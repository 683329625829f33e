// Package headroom grows the main goroutine's stack once, before the libraries start up.
//
// Left alone, the stack doubles several times deep inside their calls, and each copy reads the
// tables of every function on it from the binary. That is a twentieth of a short command's time.
// The package imports nothing, so that it is among the first to run.
package headroom

func init() { reserve(false) }

// reserve needs room for its frame whether or not it uses it.
//
//go:noinline
func reserve(use bool) (last byte) {
	if use {
		var frame [40 << 10]byte
		for i := range frame {
			frame[i] = last + byte(i)
			last = frame[i/2]
		}
	}
	return last
}
