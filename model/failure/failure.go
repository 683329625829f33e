// Package failure finds the error messages in a log, and says what caused each and what to do next.
// It knows a message by its service's own phrases, which are data, and says nothing of any other text.
package failure

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/failure/internal/logtext"
	"github.com/tpuscope/tpuscope/model/program"
)

// MaxSize bounds a log in bytes.
const MaxSize = 16 << 20

// MostDiagnoses bounds the answer for one log.
const MostDiagnoses = 20

// The errors of Diagnose.
var (
	ErrNotRecognised = errors.New("not recognised: the text has no error message that tpuscope knows")
	ErrTooLarge      = errors.New("the log is too large")
)

// Options say what else is known. The zero Options diagnose the text alone.
type Options struct {
	// Doc is the program whose deployment failed, or nil.
	Doc *program.Document
	// Check is what the program is checked with. Its Catalog counts without a program too.
	Check check.Options
	// Locate moves findings to the files that the user wrote, as model.File.Place does. It may be nil.
	Locate func(*program.Document, []check.Finding) []check.Finding
}

// A Diagnosis is one failure that a log reports.
type Diagnosis struct {
	*Kind
	Line    int // of the log
	Details Details
	// Advice is what the catalog and the program add to Next, in sentences.
	Advice []string
	// Offers are other zones for the slice, or larger slices, best first.
	Offers []Offer
	AskFor float64 // the least quota that would do, or 0
	Role   string  // the smallest that has the permission, or ""
	// Places are the fields of the program that have to do with it.
	Places []Place

	warning bool // Pulumi printed it as one, and went on
}

// Recognises reports whether Diagnose would find something.
func Recognises(log string) bool {
	return len(log) <= MaxSize && len(findHits(logtext.Read(log))) > 0
}

// Diagnose lists the failures in a log, likeliest first: causes before symptoms and warnings, and then in the log's order,
// since a first failure brings on others. With none, the error is ErrNotRecognised.
func Diagnose(log string, options Options) ([]Diagnosis, error) {
	if len(log) > MaxSize {
		return nil, fmt.Errorf("%w: the limit is %d MiB; pass its end, or the part around the error", ErrTooLarge, MaxSize>>20)
	}
	all := recognise(logtext.Read(log))
	if len(all) == 0 {
		return nil, ErrNotRecognised
	}
	adviser := newAdviser(options)
	for i := range all {
		adviser.advise(&all[i])
	}
	return all, nil
}

func recognise(log *logtext.Log) []Diagnosis {
	var all []Diagnosis
	hits := findHits(log)
	for i, h := range hits {
		// Another phrase of the same kind belongs to the same message; one that starts alike starts a new one.
		starts := func(other hit) bool {
			return other.kind != h.kind || other.pieces[0] == h.pieces[0] && other.from != h.from
		}
		from, to := -1, len(log.Text)
		if i > 0 && starts(hits[i-1]) {
			from = hits[i-1].at
		}
		if next := slices.IndexFunc(hits[i+1:], starts); next >= 0 {
			to = hits[i+1+next].at
		}
		d := Diagnosis{Kind: h.kind, Line: h.line, Details: readDetails(h.kind, log.Text, from, h.at, to)}
		d.warning = strings.HasPrefix(lineBefore(log.Text, h.at), "warning: ")
		if same := slices.IndexFunc(all, d.repeats); same < 0 {
			all = append(all, d)
		} else {
			all[same].warning = all[same].warning && d.warning
			for name, value := range d.Details {
				all[same].Details.set(name, value)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Diagnosis) int { return cmp.Compare(a.rank(), b.rank()) })
	return all[:min(len(all), MostDiagnoses)]
}

func (d Diagnosis) rank() int {
	if d.warning {
		return 2
	} else if d.General && d.Cause != Permission { // a refusal is no symptom, however plainly it is put
		return 1
	}
	return 0
}

// repeats reports that two messages are of one kind, and disagree in nothing.
func (d Diagnosis) repeats(other Diagnosis) bool {
	for name, value := range d.Details {
		if theirs := other.Details[name]; theirs != "" && theirs != value {
			return false
		}
	}
	return d.Kind == other.Kind
}
