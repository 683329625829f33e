// Package rules gathers the rules of every domain, and runs them.
package rules

import (
	"slices"

	"github.com/tpuscope/tpuscope/model/check/policy"

	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/check/cloudrun"
	"github.com/tpuscope/tpuscope/model/check/compute"
	"github.com/tpuscope/tpuscope/model/check/fields"
	"github.com/tpuscope/tpuscope/model/check/gke"
	"github.com/tpuscope/tpuscope/model/check/hardware"
	"github.com/tpuscope/tpuscope/model/check/identity"
	"github.com/tpuscope/tpuscope/model/check/language"
	"github.com/tpuscope/tpuscope/model/check/location"
	"github.com/tpuscope/tpuscope/model/check/naming"
	"github.com/tpuscope/tpuscope/model/check/network"
	"github.com/tpuscope/tpuscope/model/check/placement"
	"github.com/tpuscope/tpuscope/model/check/pods"
	"github.com/tpuscope/tpuscope/model/check/refused"
	"github.com/tpuscope/tpuscope/model/check/reservation"
	"github.com/tpuscope/tpuscope/model/check/spark"
	"github.com/tpuscope/tpuscope/model/check/tpu"
	"github.com/tpuscope/tpuscope/model/lazy"
	"github.com/tpuscope/tpuscope/model/program"
)

// all is ordered from form to meaning, which is also the order in which fixes are made.
var all = lazy.Of(gather)

func gather() []check.Rule {
	return slices.Concat(
		language.Rules(),
		fields.Rules(),
		naming.Rules(),
		tpu.Rules(),
		placement.Rules(),
		gke.Rules(),
		pods.Rules(),
		compute.Rules(),
		spark.Rules(),
		cloudrun.Rules(),
		hardware.Rules(),
		location.Rules(),
		network.Rules(),
		reservation.Rules(),
		identity.Rules(),
		policy.Rules(),
		refused.Rules(), // last: it speaks only where no other rule has
	)
}

// All lists every rule, those on a topic together. The list is shared: do not change it.
func All() []check.Rule { return all.Get() }

// Find looks a rule up by its name.
func Find(name string) (check.Rule, bool) {
	i := slices.IndexFunc(All(), func(rule check.Rule) bool { return rule.Name == name })
	if i < 0 {
		return check.Rule{}, false
	}
	return All()[i], true
}

// Check applies every rule, and returns the findings that no comment silences, in the order of the file.
func Check(doc *program.Document, options check.Options) []check.Finding {
	return check.Run(All(), doc, options)
}
