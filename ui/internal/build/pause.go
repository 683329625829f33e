package build

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/tpuscope/tpuscope/model/program"
)

// Checking a program with more resources or text than this can outlast a frame, so it then waits for a pause in the typing.
const (
	mostCheckedPerKey    = 100
	longestCheckedPerKey = 128 << 10
	typingPause          = 120 * time.Millisecond
)

// paused says that time has passed since a key made the document.
type paused struct{ after *program.Document }

func (s *Screen) typeKey(msg tea.Msg) tea.Cmd {
	before := s.Doc()
	cmd := s.form().Update(msg)
	doc := s.Doc()
	if doc == before || len(doc.Resources()) <= mostCheckedPerKey && len(doc.Text()) <= longestCheckedPerKey {
		return cmd
	}
	s.unchecked = doc
	return tea.Batch(cmd, tea.Tick(typingPause, func(time.Time) tea.Msg { return paused{doc} }))
}

// awaitsPause reports that the last report still stands in. No fix can be applied from it, since a field has the keys.
func (s *Screen) awaitsPause() bool { return s.unchecked == s.Doc() && s.Typing() }
