package lazy

import (
	"sync"
	"testing"
)

func TestAValueIsMadeOnceAndNotBeforeItIsAskedFor(t *testing.T) {
	made := 0
	value := Of(func() int { made++; return made })
	if made != 0 {
		t.Fatal("it was made at once")
	}
	var askers sync.WaitGroup
	for range 8 {
		askers.Go(func() {
			if got := value.Get(); got != 1 {
				t.Errorf("got %d", got)
			}
		})
	}
	askers.Wait()
}

func TestAPatternIsCompiledOnce(t *testing.T) {
	digits := Pattern(`^\d+$`)
	if first := digits.Get(); first != digits.Get() || !first.MatchString("16") {
		t.Error("it should be one expression that matches")
	}
}
