package form

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/choice"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

// TeamLabels are the team's defaults, and a placeholder for each other label that its policy requires.
func TeamLabels(opts check.Options) []program.Entry {
	var labels []program.Entry
	has := map[string]bool{}
	for _, label := range opts.Team.Defaults().Labels {
		labels, has[label.Key] = append(labels, program.Field(program.Escape(label.Key), program.Text(label.Value))), true
	}
	for _, key := range opts.Team.Policy().RequiredLabels {
		if !has[key] {
			labels = append(labels, program.Field(program.Escape(key), program.Text(check.PlaceholderPrefix+key)))
		}
	}
	return labels
}

// LabelsPath leads to a type's labels in Google Cloud. It is nil for a type that has none.
func LabelsPath(token string, opts check.Options) program.Path {
	labels := program.PathOf("labels")
	switch token {
	case gcptype.GKECluster:
		labels = program.PathOf("resourceLabels")
	case gcptype.Pool:
		labels = program.PathOf("nodeConfig", "resourceLabels")
	}
	if field := schema.Resource(token, opts.SDK).Inputs().At(labels.Steps()...); field == nil || field.Kind != schema.Map {
		return nil
	}
	return labels
}

// teamValue is the team's default for the field, or "".
func (f Field) teamValue() string {
	if f.opts.Team == nil || f.IsOption || f.inMap() || f.declaredKind() != schema.String || !strings.HasPrefix(f.Token, "gcp:") {
		return ""
	}
	defaults := f.opts.Team.Defaults()
	switch name := f.keyPath(); {
	case name == "project":
		return defaults.Project
	case name == "zone":
		return defaults.Zone
	case name == "region", name == "location":
		return cmp.Or(defaults.Region, catalog.RegionOf(defaults.Zone))
	case slices.Contains(f.supplies(), supply{gcptype.Subnetwork, "${@.id}"}):
		return defaults.Subnetwork
	case slices.Contains(f.supplies(), supply{gcptype.Account, "${@.email}"}):
		return defaults.ServiceAccount
	}
	return ""
}

// withTeams adds the team's default to a field's choices, and marks the places that its policy rules out.
func (f Field) withTeams(choices []choice.Choice) []choice.Choice {
	if own := f.teamValue(); own != "" && !slices.ContainsFunc(choices, func(c choice.Choice) bool { return c.Value == own }) {
		choices = slices.Insert(choices, 0, choice.Choice{Value: own, Detail: "the team's default"})
	}
	return choice.WithinPolicy(choices, f.opts)
}

// machineSettings are where the types that run machines name their subnet and account.
func machineSettings() map[string]string {
	return map[string]string{
		gcptype.V2Vm:            "networkConfig.subnetwork serviceAccount.email",
		gcptype.Instance:        "networkInterfaces[0].subnetwork serviceAccount.email",
		gcptype.Template:        "networkInterfaces[0].subnetwork serviceAccount.email",
		gcptype.RegionTemplate:  "networkInterfaces[0].subnetwork serviceAccount.email",
		gcptype.Batch:           "environmentConfig.executionConfig.subnetworkUri environmentConfig.executionConfig.serviceAccount",
		gcptype.DataprocCluster: "clusterConfig.gceClusterConfig.subnetwork clusterConfig.gceClusterConfig.serviceAccount",
		gcptype.Pool:            "nodeConfig.serviceAccount",
		gcptype.GKECluster:      "subnetwork",
		gcptype.CloudRunService: "template.serviceAccount",
	}
}

// teamDefaults fills in a new resource's properties. What the program already says comes before what the team does.
func (f Field) teamDefaults() []program.Edit {
	var edits []program.Edit
	stack, resource := f.stack(), f.resource()
	for name := range strings.FieldsSeq("project zone region location " + machineSettings()[f.Token]) {
		field := f.at(f.Path.Join(program.MustPath(name)))
		value := program.Text(field.teamValue())
		isSetting := len(field.Steps) == 1 && len(field.supplies()) == 0 || name == "project"
		switch references := choice.FitValues(field.likelyReferences()); {
		case value.Text == "", name == "region" && f.Child("zone").Schema != nil:
			continue
		case len(references) > 0:
			value = program.Expression(references[0])
		case isSetting && name != "location" && !field.Required() && !stack.ProviderSetting(resource, name).Absent():
			continue
		case isSetting:
			for _, other := range slices.Backward(f.doc.Resources()) {
				if theirs := other.Input(name); other != resource && theirs.Node().Is(program.String) && theirs.Target() == nil && (name != "location" || infra.IsRegion(theirs.String())) {
					value = theirs.Node()
				}
			}
		}
		edits = append(edits, program.Set(field.Path, value))
		if scopes := f.at(field.Path.Parent().Key("scopes")); scopes.Schema != nil {
			edits = append(edits, program.Set(scopes.Path, NodeOf([]string{choice.EveryAPI})))
		}
	}
	if labels, own := LabelsPath(f.Token, f.opts), TeamLabels(f.opts); labels != nil && len(own) > 0 {
		edits = append(edits, program.Set(f.Path.Join(labels), program.MapOf(own...)))
	}
	return edits
}
