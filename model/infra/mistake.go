package infra

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/match"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

// billedFields decide what is ordered, where, how much of it and on what terms.
var billedFields = []string{
	"zone", "region", "location", "nodeLocations", "distributionPolicyZones",
	"acceleratorType", "acceleratorConfig", "topology", "tpuTopology", "acceleratorTopology", "placementPolicy", "tpu", "nodeSpecs", "node",
	"machineType", "nodeConfig", "nodePools", "guestAccelerators", "accelerators", "acceleratorCount", "count",
	"schedulingConfig", "scheduling", "spot", "preemptible", "reserved", "flexStart", "queuedProvisioning", "provisioningModel",
	"reservationAffinity", "consumeReservationType", "preemptibility",
	"nodeCount", "initialNodeCount", "removeDefaultNodePool", "autoscaling", "minNodeCount", "maxNodeCount", "totalMinNodeCount", "totalMaxNodeCount",
	"targetSize", "autoscalingPolicy", "minReplicas", "maxReplicas",
	"clusterConfig", "masterConfig", "workerConfig", "preemptibleWorkerConfig", "numInstances", "runtimeConfig", "properties",
	"template", "containers", "resources", "limits", "nodeSelector", "accelerator", "gpuZonalRedundancyDisabled", "scaling", "minInstanceCount", "maxInstanceCount",
	"size", "diskSizeGb", "bootDiskSizeGb", "diskType", "bootDiskType", "provisionedIops", "provisionedThroughput",
	"bootDisk", "initializeParams", "disks", "diskConfig", "scratchDisks", "numLocalSsds", "localSsdCount", "enableAutopilot", "pysparkBatch",
}

// billedChoices are the Spark properties that choose a price or a count, with the values that each takes.
func billedChoices() map[string][]string {
	return map[string][]string{
		"dataproc.tier":                        {"standard", "premium"},
		"spark.dataproc.driver.compute.tier":   {"standard", "premium"},
		"spark.dataproc.driver.disk.tier":      {"standard", "premium"},
		"spark.dataproc.executor.compute.tier": {"standard", "premium"},
		"spark.dataproc.executor.disk.tier":    {"standard", "premium"},
		"spark.dynamicAllocation.enabled":      {"true", "false"},
	}
}

// A MistakeError says that a field which decides the bill is misspelt, misplaced or of the wrong kind,
// so that the default which the views fill in is not what the author asked for.
type MistakeError struct {
	Resource *program.Resource
	Field    program.Path // below the resource, or from the root when that is nil
}

func (e *MistakeError) Error() string {
	if e.Resource == nil {
		return fmt.Sprintf("%s has an error; `tpuscope check` explains it", e.Field)
	}
	return fmt.Sprintf("%s of %s has an error; `tpuscope check` explains it", e.Field, e.Resource.Key)
}

// Mistake finds the first such field in a resource, or in the template, policy, cluster,
// autoscaler or provider that it draws on. Its error is a *MistakeError, or an *UnknownError for a switch
// that the views would take to be off.
func (s *Stack) Mistake(r *program.Resource) error {
	provider, _ := s.Provider(r)
	drawnOn, defaulted := []*program.Resource{r, provider}, s.Is(r, gcptype.Disk) && r.Input("type").Absent()
	for _, o := range s.Orders(r) {
		if o.Pool != nil {
			drawnOn = append(drawnOn, o.Pool.Policy)
		} else if o.Group != nil {
			drawnOn = append(drawnOn, o.Group.Template, o.Group.Policy, o.Group.Autoscaler)
		}
		defaulted = defaulted || o.Slice.Known() && o.Slice.From.Absent() || o.VMs.Known() && o.VMs.From.Absent() ||
			o.Machine != nil && o.Machine.Type.Absent()
	}
	if twice := s.givenTwice(nil); twice != nil {
		return &MistakeError{nil, twice}
	}
	for _, source := range slices.Compact(drawnOn) {
		if source == nil {
			continue
		}
		if twice := s.givenTwice(source); twice != nil {
			return &MistakeError{nil, twice}
		}
		// When the very thing ordered is left to a default, any stray key may have been meant to name it.
		if field := s.mistakeIn(source, defaulted); field != nil {
			return &MistakeError{source, field}
		}
	}
	return s.unreadChoice(r)
}

// givenTwice finds a key that is given twice in a resource or, for nil, in what any resource may draw on.
// Only the first is read, and the author may well mean the second.
func (s *Stack) givenTwice(r *program.Resource) program.Path {
	if s.duplicates == nil {
		s.duplicates = map[*program.Resource]program.Path{}
		for _, problem := range s.Doc.Problems() {
			if at := problem.Path; problem.Kind == program.DuplicateKey && len(at) > 0 && !strings.EqualFold(at[0].Key, "outputs") {
				s.duplicates[s.Owner(s.Doc.Value(at))] = at
			}
		}
	}
	return s.duplicates[r]
}

// unreadChoice looks at the switches and choices for which the views take any other value as the default.
func (s *Stack) unreadChoice(r *program.Resource) error {
	for _, name := range []string{"removeDefaultNodePool", "enableAutopilot"} {
		if s.Is(r, gcptype.GKECluster) && r.Input(name).Unknown() {
			return Untold(r.Input(name))
		}
	}
	batch := s.Batch(r)
	if scheduled := s.ScheduledBatch(r); scheduled != nil {
		batch = scheduled.Batch
	}
	if batch == nil {
		return nil
	}
	for _, key := range batch.Properties.Keys() {
		v, choices := batch.Properties.Key(key), billedChoices()[SparkPropertyName(key)]
		switch {
		case choices == nil || v.Absent():
		case v.Unknown():
			return Untold(v)
		case !slices.Contains(choices, strings.ToLower(v.String())):
			return &MistakeError{r, v.Path()}
		}
	}
	return nil
}

func (s *Stack) mistakeIn(r *program.Resource, anyStray bool) program.Path {
	matters := func(key string) bool { return anyStray || len(match.Nearest(key, billedFields, 1)) > 0 }
	for _, key := range r.Node.Keys() {
		isPulumis := slices.Contains([]string{"type", "name", "properties", "options", "defaultprovider", "metadata", "condition"}, strings.ToLower(key))
		if !isPulumis && (matters(key) || r.Node.Get(key).Is(program.Map)) { // a stray block may be meant for options
			return program.PathOf(key)
		}
	}
	_, options := r.Node.Keyword("options")
	for _, key := range options.Keys() {
		if _, known := program.FindOption(key); !known && (options.Get(key).Ref() != nil || matters(key)) { // or for provider
			return program.PathOf("options", key)
		}
	}
	kind := gcptype.Newest(s.Token(r))
	if diskType := r.Input("type"); s.Is(r, gcptype.Disk) && diskType.Known() && diskType.Kind() != program.String {
		return diskType.Path()
	}
	if at, found := mistakeBelow(r.Inputs(), kind.Inputs(), true, matters); found && len(at.Path()) > 0 {
		return at.Path()
	} else if found {
		return program.PathOf("properties")
	}
	return nil
}

func mistakeBelow(v program.Value, field *schema.Field, billed bool, matters func(key string) bool) (program.Value, bool) {
	switch {
	case field == nil || !v.Known():
	case !suits(v, field):
		return v, billed
	case field.Kind == schema.List:
		for _, item := range v.Items() {
			if at, found := mistakeBelow(item, field.Elem, billed, matters); found {
				return at, true
			}
		}
	case field.Kind == schema.Map && field.Name == "limits":
		for _, key := range v.Keys() {
			if !slices.Contains([]string{"cpu", "memory", "nvidia.com/gpu"}, key) {
				return v.Key(key), true
			}
		}
	case field.Kind == schema.Object:
		for _, key := range v.Keys() {
			inner := field.Field(key)
			// A stray key that holds settings may be any block, and one with a dot may be a Spark property.
			if inner == nil && (matters(key) || strings.Contains(key, ".") || slices.ContainsFunc(v.Key(key).Keys(), matters)) {
				return v.Key(key), true
			}
			isBilled := slices.Contains(billedFields, key) || key == "enabled" && field.Name == "queuedProvisioning" || key == "type" && billed
			if at, found := mistakeBelow(v.Key(key), inner, isBilled, matters); found {
				return at, true
			}
		}
	}
	return program.Value{}, false
}

// capacityValues are those of a capacity field that the provider passes on unchecked.
func capacityValues(field string) []string {
	switch field {
	case "provisioningModel":
		return []string{"STANDARD", "SPOT", "FLEX_START", "RESERVATION_BOUND"}
	case "consumeReservationType":
		return []string{"UNSPECIFIED", "NO_RESERVATION", "ANY_RESERVATION", "SPECIFIC_RESERVATION"}
	case "preemptibility":
		return []string{"PREEMPTIBILITY_UNSPECIFIED", "NON_PREEMPTIBLE", "PREEMPTIBLE", "SPOT"}
	}
	return nil
}

func suits(v program.Value, field *schema.Field) bool {
	switch field.Kind {
	case schema.Object, schema.Map:
		return v.Kind() == program.Map
	case schema.List:
		return v.Kind() == program.List
	case schema.Bool:
		return v.Is("true") || v.Is("false")
	case schema.Int:
		_, whole := v.Int()
		return whole
	case schema.String:
		text, isText := v.Text()
		values := capacityValues(field.Name)
		return isText && (text == "" || values == nil && field.Accepts(text) || slices.Contains(values, text))
	}
	return true
}
