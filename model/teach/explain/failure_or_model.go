package explain

import (
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/failure"
	"github.com/tpuscope/tpuscope/model/fit"
	"github.com/tpuscope/tpuscope/model/teach/layout"
)

// explainFailureOrModel comes last, for a text that is no other topic: a failure's name, an error message or a model.
func explainFailureOrModel(text string, opts check.Options) (Explanation, bool) {
	name := strings.ToLower(strings.TrimSpace(text))
	if i := slices.IndexFunc(failure.Kinds(), func(kind *failure.Kind) bool { return kind.Name == name }); i >= 0 {
		return explainFailure(failure.Kinds()[i]), true
	}
	if found, ok := explainError(text, opts); ok {
		return found, true
	}
	family, _, _ := strings.Cut(name[strings.LastIndex(name, "/")+1:], " ")
	if _, exactly := fit.StartsName(family); exactly {
		if model, err := fit.Named(name); err == nil {
			return explainModel(model), true
		}
	}
	return Explanation{}, false
}

// explainError never repeats the message, which may hold a secret.
func explainError(message string, opts check.Options) (Explanation, bool) {
	found, err := failure.Diagnose(message, failure.Options{Check: opts})
	if err != nil {
		return Explanation{}, false
	}
	page := explainFailure(found[0].Kind)
	page.Topic = "An error message"
	page.body = []layout.Block{func(width int) []string {
		return strings.Split(strings.TrimSpace(failure.Text(found, "", width)), "\n")
	}}
	return page, true
}

func termOfCause() map[failure.Cause]string {
	return map[failure.Cause]string{
		failure.Quota: "quota", failure.Capacity: "capacity", failure.Permission: "role", failure.APIDisabled: "API",
		failure.Network: "VPC", failure.Config: "severity", failure.Runtime: "runtime", failure.Conflict: "logical name",
	}
}

func explainFailure(kind *failure.Kind) Explanation {
	return Explanation{Topic: kind.Name, summary: kind.Message, Related: []string{termOfCause()[kind.Cause], "diagnose"}, body: []layout.Block{
		layout.Prose("%s", kind.Message),
		layout.Table([]string{"Cause", string(kind.Cause)}, []string{"Next", kind.Next}),
		layout.Prose("tpuscope diagnose reads a whole log, and with --program points to the resource."),
		layout.Sources(catalog.Source{Where: kind.Source}),
	}}
}

func explainModel(model *fit.Model) Explanation {
	var jobs [][]string
	for _, job := range []fit.Job{fit.Serve, fit.LoRA, fit.Finetune} {
		jobs = append(jobs, []string{string(job), model.Estimate(fit.Work{Job: job}).Summary()})
	}
	return Explanation{Topic: model.Name, summary: model.Size(), Related: []string{"fit", "parameter", "KV cache", "HBM"}, body: []layout.Block{
		layout.Prose("A language model with %s. %s", model.Size(), strings.Join(model.Notes, " ")),
		layout.Table(jobs...),
		layout.Prose("%s tpuscope fit finds the smallest slices that hold it.", fit.Caveat),
		layout.Sources(model.Source),
	}}
}
