package form

import (
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/lazy"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

// Main names the children that a form shows even when they are not set, in order.
func (f Field) Main() []string {
	if f.Schema == nil || f.Schema.Kind == schema.List {
		return nil
	}
	place := f.Token
	if f.IsOption {
		place = "options"
	}
	var names []string
	for _, rivals := range strings.Fields(mainFields.Get()[strings.TrimSpace(place+" "+f.keyPath())]) {
		names = append(names, f.shownOf(strings.Split(rivals, "|"))...)
	}
	for _, field := range f.Schema.Fields {
		if field.Required && !slices.Contains(names, field.Name) {
			names = append(names, field.Name)
		}
	}
	const few = 5
	if len(names) == 0 && len(f.Schema.Fields) <= few {
		return f.Schema.Names()
	}
	return names
}

// shownOf picks among fields that exclude each other: those that are set or, until one is, all.
func (f Field) shownOf(rivals []string) []string {
	rivals = slices.DeleteFunc(rivals, func(name string) bool { return f.Schema.At(name) == nil })
	if !slices.ContainsFunc(rivals, func(name string) bool { return f.Node.Get(name) != nil }) {
		return rivals
	}
	return slices.DeleteFunc(rivals, func(name string) bool { return f.Node.Get(name) == nil })
}

// nextMainSibling is the key that a new entry goes above, so that the file reads like the form.
func (f Field) nextMainSibling() string {
	parent := f.at(f.Path.Parent())
	main := parent.Main()
	if i := slices.Index(main, f.Path.Last().Key); i >= 0 && parent.Node.Is(program.Map) {
		for _, key := range main[i+1:] {
			if parent.Node.Get(key) != nil {
				return key
			}
		}
	}
	return ""
}

// mainFields is keyed by token and path. A bar joins fields that exclude each other.
var mainFields = lazy.Of(listMainFields)

func listMainFields() map[string]string {
	const (
		tpuNetwork = "enableExternalIps network subnetwork"
		workers    = "numInstances machineType diskConfig"
		bootDisk   = "bootDiskType bootDiskSizeGb"
		scheduling = "provisioningModel onHostMaintenance instanceTerminationAction maxRunDuration"
		group      = "baseInstanceName versions targetSize targetSizePolicies resourcePolicies instanceLifecyclePolicy"
	)
	byType := map[string]map[string]string{
		"options": {"": "dependsOn protect", "customTimeouts": "create update delete"},
		gcptype.V2Vm: {
			"":                  "name zone acceleratorType|acceleratorConfig runtimeVersion schedulingConfig networkConfig|networkConfigs metadata labels",
			"acceleratorConfig": "type topology",
			"schedulingConfig":  "spot reserved",
			"networkConfig":     tpuNetwork,
			"networkConfigs":    tpuNetwork,
			"dataDisks":         "sourceDisk mode",
			"metadata":          "startup-script",
		},
		gcptype.Queued: {
			"":                                 "name zone tpu",
			"tpu.nodeSpecs":                    "parent nodeId node",
			"tpu.nodeSpecs.node":               "acceleratorType runtimeVersion networkConfig",
			"tpu.nodeSpecs.node.networkConfig": tpuNetwork,
		},
		gcptype.Node: {"": "name zone acceleratorType tensorflowVersion schedulingConfig network"},
		gcptype.Policy: {
			"":                     "name region groupPlacementPolicy|workloadPolicy|snapshotSchedulePolicy|instanceSchedulePolicy|diskConsistencyGroupPolicy",
			"groupPlacementPolicy": "collocation vmCount tpuTopology|gpuTopology",
			"workloadPolicy":       "type acceleratorTopology|maxTopologyDistance",
		},
		gcptype.Pool: {
			"":                "name cluster location nodeLocations nodeCount|autoscaling nodeConfig placementPolicy",
			"autoscaling":     "minNodeCount|totalMinNodeCount maxNodeCount|totalMaxNodeCount locationPolicy",
			"nodeConfig":      "machineType spot flexStart reservationAffinity",
			"placementPolicy": "type policyName tpuTopology",
		},
		gcptype.Batch: {
			"":                                  "batchId location pysparkBatch|sparkBatch|sparkSqlBatch|sparkRBatch runtimeConfig environmentConfig labels",
			"pysparkBatch":                      "mainPythonFileUri args pythonFileUris",
			"sparkBatch":                        "mainJarFileUri|mainClass args jarFileUris",
			"sparkSqlBatch":                     "queryFileUri queryVariables",
			"sparkRBatch":                       "mainRFileUri args",
			"runtimeConfig":                     "version properties cohort autotuningConfig",
			"environmentConfig":                 "executionConfig",
			"environmentConfig.executionConfig": "ttl subnetworkUri|networkUri serviceAccount",
		},
		gcptype.DataprocCluster: {
			"":                                      "name region clusterConfig|virtualClusterConfig labels",
			"clusterConfig":                         "softwareConfig gceClusterConfig masterConfig workerConfig preemptibleWorkerConfig lifecycleConfig",
			"clusterConfig.softwareConfig":          "imageVersion optionalComponents overrideProperties",
			"clusterConfig.gceClusterConfig":        "zone subnetwork|network internalIpOnly confidentialInstanceConfig",
			"clusterConfig.masterConfig":            workers,
			"clusterConfig.masterConfig.diskConfig": bootDisk,
			"clusterConfig.workerConfig":            workers,
			"clusterConfig.workerConfig.diskConfig": bootDisk,
			"clusterConfig.lifecycleConfig":         "idleDeleteTtl",
			ConfidentialConfig:                      "confidentialInstanceType|enableConfidentialCompute",
			SecondaryWorkers:                        "numInstances preemptibility instanceFlexibilityPolicy diskConfig",
			SecondaryWorkers + ".diskConfig":        bootDisk,

			SecondaryWorkers + ".instanceFlexibilityPolicy": "provisioningModelMix instanceSelectionLists",
		},
		gcptype.CloudRunService: {
			"":                                     "name location template deletionProtection",
			"template":                             "nodeSelector gpuZonalRedundancyDisabled scaling containers",
			"template.containers":                  "image resources ports envs",
			"template.containers.envs":             "name value|valueSource",
			"template.containers.resources":        "limits",
			"template.containers.resources.limits": "cpu memory nvidia.com/gpu",
			"template.scaling":                     "minInstanceCount maxInstanceCount",
		},
		gcptype.Instance: {
			"":                          "name zone machineType bootDisk networkInterfaces scheduling serviceAccount metadataStartupScript labels",
			"bootDisk":                  "initializeParams|source",
			"bootDisk.initializeParams": "image type size",
			"networkInterfaces":         "network|subnetwork accessConfigs",
			"scheduling":                scheduling,
		},
		gcptype.Template: {
			"":                  "machineType disks networkInterfaces scheduling serviceAccount metadataStartupScript labels",
			"disks":             "boot sourceImage|source diskType diskSizeGb",
			"networkInterfaces": "network|subnetwork accessConfigs",
			"scheduling":        scheduling,
		},
		gcptype.Group:        {"": "name zone " + group, "instanceLifecyclePolicy": "defaultActionOnFailure"},
		gcptype.RegionGroup:  {"": "name region distributionPolicyTargetShape " + group, "instanceLifecyclePolicy": "defaultActionOnFailure"},
		gcptype.GKECluster:   {"": "name location initialNodeCount removeDefaultNodePool releaseChannel network subnetwork deletionProtection"},
		gcptype.Network:      {"": "name autoCreateSubnetworks mtu"},
		gcptype.Subnetwork:   {"": "name region network ipCidrRange privateIpGoogleAccess"},
		gcptype.Router:       {"": "name region network"},
		gcptype.Disk:         {"": "name zone type size"},
		gcptype.Account:      {"": "accountId displayName"},
		gcptype.Bucket:       {"": "name location uniformBucketLevelAccess forceDestroy"},
		gcptype.BucketObject: {"": "name bucket source|content"},
		schema.Provider:      {"": "project region zone"},

		"gcp:compute:Firewall":            {"": "name network allows|denies sourceRanges targetTags"},
		"gcp:compute:RouterNat":           {"": "name region router natIpAllocateOption sourceSubnetworkIpRangesToNat"},
		"gcp:compute:ResizeRequest":       {"": "name zone instanceGroupManager resizeBy requestedRunDuration"},
		"gcp:compute:RegionResizeRequest": {"": "name region instanceGroupManager resizeBy requestedRunDuration"},
		"gcp:projects:Service":            {"": "service disableOnDestroy"},

		gcptype.TypesLookup:      {"": "zone project"},
		gcptype.RuntimesLookup:   {"": "zone project"},
		gcptype.TensorFlowLookup: {"": "zone project"},
		gcptype.PolicyLookup:     {"": "name region"},
		gcptype.EngineLookup:     {"": "location versionPrefix"},
		gcptype.ClusterLookup:    {"": "name location"},
	}
	byType[gcptype.RegionTemplate] = byType[gcptype.Template]
	fields := map[string]string{}
	for token, keyPaths := range byType {
		for keyPath, names := range keyPaths {
			fields[strings.TrimSpace(token+" "+keyPath)] = names
		}
	}
	return fields
}
