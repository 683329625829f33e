package fix

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/program"
)

// Options say which fixes All applies.
type Options struct {
	check.Options
	Rules []check.Rule
	// Unsafe asks for the unsafe fixes as well. Protected ones are never applied.
	Unsafe bool
}

// An Applied fix has the place of its finding as it stood at the time.
type Applied struct {
	Rule, Label  string
	Line, Column int
	Verdict
}

// All applies the fixes of errors and warnings until none that it may apply is left.
// Its only error is program.ErrTooLarge, and it then applies none.
func All(doc *program.Document, options Options) (*program.Document, []Applied, error) {
	// Trying each fix once ends the loop even if two undo each other, and the limit does if thousands contest one place.
	const mostRounds = 100
	options.EveryFix = true
	var applied []Applied
	tried := map[attempt]bool{}
	for range mostRounds {
		round := nextRound(doc, options, tried)
		if len(round) == 0 {
			break
		}
		verdicts := slices.Repeat([]Verdict{{Safety: Safe}}, len(round))
		if options.Unsafe {
			verdicts = Assess(doc, options.Options, round)
		}
		next, made, err := apply(doc, round, indexes(len(round)))
		if err != nil {
			return nil, nil, err
		}
		doc, applied = next, slices.Grow(applied, len(made))
		for _, i := range made {
			f := round[i]
			applied = append(applied, Applied{f.Rule, f.Fix.Label, f.Line, f.Column, verdicts[i]})
		}
	}
	return doc, applied, nil
}

type attempt struct{ rule, place, label string }

func attemptOf(finding check.Finding) attempt {
	return attempt{finding.Rule, finding.At.String(), finding.Fix.Label}
}

// nextRound picks the fixes of one rule for each resource, since one rule's fix may change what another would say.
func nextRound(doc *program.Document, options Options, tried map[attempt]bool) []check.Finding {
	findings := slices.DeleteFunc(check.Run(options.Rules, doc, options.Options), func(f check.Finding) bool {
		inOtherFile := isIn(f.At, "config") && len(f.At) > 1 && doc.Root().At(f.At[:2]) == nil
		return f.Fix == nil || inOtherFile || f.Severity == check.Note || tried[attemptOf(f)]
	})
	rank := map[string]int{}
	for i, rule := range options.Rules {
		rank[rule.Name] = i
	}
	allowed, guards := indexes(len(findings)), &uses{doc: doc, options: options.Options}
	if options.Unsafe {
		allowed = slices.DeleteFunc(allowed, func(i int) bool { return guards.guardOf(findings[i].Fix.Edits) != "" })
	} else {
		safeties := Safeties(doc, options.Options, findings)
		allowed = slices.DeleteFunc(allowed, func(i int) bool { return safeties[i] != Safe })
	}
	slices.SortStableFunc(allowed, func(a, b int) int { return cmp.Compare(rank[findings[a].Rule], rank[findings[b].Rule]) })
	ruleOf := map[string]string{}
	allowed = slices.DeleteFunc(allowed, func(i int) bool {
		f := findings[i]
		ruleOf[f.Resource] = cmp.Or(ruleOf[f.Resource], f.Rule)
		return ruleOf[f.Resource] != f.Rule
	})
	together, _ := compatible(findings, allowed)
	round := make([]check.Finding, len(together))
	for place, i := range together {
		round[place], tried[attemptOf(findings[i])] = findings[i], true
	}
	return round
}

// apply makes those of some fixes that can be made, and finds the others by halving.
func apply(doc *program.Document, findings []check.Finding, chosen []int) (*program.Document, []int, error) {
	if next, err := doc.Apply(editsOf(findings, chosen)...); err == nil || errors.Is(err, program.ErrTooLarge) {
		return next, chosen, err
	}
	if len(chosen) == 1 {
		return doc, nil, nil
	}
	// The later half goes first, so that list items keep their indexes for the earlier.
	middle, later, err := apply(doc, findings, chosen[len(chosen)/2:])
	if err != nil {
		return nil, nil, err
	}
	// A splice counts bytes in the text that it was made for.
	earlier := slices.DeleteFunc(slices.Clone(chosen[:len(chosen)/2]), func(i int) bool {
		return slices.ContainsFunc(distinctPlaces(findings[i].Fix.Edits), func(edit program.Edit) bool {
			return edit.Splices() && !doc.Root().At(edit.Path()).Equal(middle.Root().At(edit.Path()))
		})
	})
	next, earlier, err := apply(middle, findings, earlier)
	return next, slices.Concat(earlier, later), err
}

func indexes(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}
