package gcp

import (
	_ "embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"
	"google.golang.org/protobuf/proto"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/live"
)

const (
	longestBatchID     = 63
	longestClusterName = 51
)

//go:embed server_properties.txt
var serverProperties string

// setByServer reports whether a batch or cluster gets a property without
// asking for it. Dataproc returns those mixed with the user's own. The value of
// a sized one depends on the machines, so it cannot be told from a chosen one.
func setByServer(kind live.Kind, key, value string) (set, sized bool) {
	for line := range strings.Lines(serverProperties) {
		if fields := strings.Fields(line); len(fields) == 3 && fields[0] == string(kind) && fields[1] == key {
			return fields[2] == "*" || slices.Contains(strings.Split(fields[2], "|"), value), fields[2] == "*"
		}
	}
	return false, false
}

func (d *description) fromBatch(batch *dataprocpb.Batch) error {
	if workload := workloadOf(batch); workload == "" || workload == "notebook" {
		return fmt.Errorf("%s is not a PySpark, Spark, Spark SQL or SparkR batch, and Pulumi can express no other kind", d.name)
	}
	clearOutputs(batch)
	if runtime := batch.RuntimeConfig; runtime != nil {
		runtime.Version = withoutPatch(runtime.Version)
		runtime.Properties = chosenBatchProperties(runtime.Properties)
		if len(runtime.Properties) > 0 {
			// The provider reads no properties back, so after an import they would look new, and rerun the job.
			d.ignoreChanges = []string{"runtimeConfig.properties"}
		}
	}
	if execution := batch.EnvironmentConfig.GetExecutionConfig(); execution != nil {
		execution.ServiceAccount = unlessDefaultAccount(execution.ServiceAccount)
		runtime, ok := catalog.FindSparkRuntime(batch.RuntimeConfig.GetVersion())
		if ok && execution.Ttl.AsDuration() == runtime.DefaultTTL {
			execution.Ttl = nil
		}
	}
	if d.mode == live.Copy {
		d.note("Deploying the copy runs the job again.")
	}
	if err := d.read("gcp:dataproc:Batch", batch); err != nil {
		return err
	}
	d.settings["batchId"], d.settings["location"] = d.newID(d.name.ID, longestBatchID), d.name.Location
	return nil
}

// chosenBatchProperties drops the server's own, and the prefix that it puts on every name.
func chosenBatchProperties(reported map[string]string) map[string]string {
	chosen := map[string]string{}
	for key, value := range reported {
		key = strings.TrimPrefix(strings.TrimPrefix(key, "spark:"), "dataproc:")
		namedAfterBatch := key == "spark.app.name" && strings.Contains(value, "/batches/")
		if set, _ := setByServer(live.Batch, key, value); !set && !namedAfterBatch {
			chosen[key] = value
		}
	}
	return chosen
}

// withoutPatch turns the 2.2.47-debian12 that the server resolved back into 2.2-debian12.
func withoutPatch(version string) string {
	return regexp.MustCompile(`^(\d+\.\d+)\.\d+(-RC\d+)?`).ReplaceAllString(version, "$1")
}

func (d *description) fromCluster(cluster *dataprocpb.Cluster) error {
	clearOutputs(cluster)
	cluster.ProjectId, cluster.ClusterName = "", ""
	if virtual := cluster.VirtualClusterConfig; virtual != nil {
		cluster.Config = nil
		virtual.StagingBucket = unlessAutomaticBucket(virtual.StagingBucket)
	}
	if config := cluster.Config; config != nil {
		config.ConfigBucket, config.TempBucket = unlessAutomaticBucket(config.ConfigBucket), unlessAutomaticBucket(config.TempBucket)
		d.cleanMachines(config.GceClusterConfig)
		d.cleanSoftware(config.SoftwareConfig)
		d.cleanLifecycle(config.LifecycleConfig)
		cleanGroups(config)
	}
	if err := d.read("gcp:dataproc:Cluster", cluster); err != nil {
		return err
	}
	d.settings["name"], d.settings["region"] = d.newID(d.name.ID, longestClusterName), d.name.Location
	return nil
}

func unlessAutomaticBucket(bucket string) string {
	if regexp.MustCompile(`^dataproc-((staging|temp)-[a-z0-9-]+-\d{6,}-[a-z0-9]{8}|[0-9a-f-]{36}-[a-z0-9-]+)$`).MatchString(bucket) {
		return ""
	}
	return bucket
}

func (d *description) cleanMachines(machines *dataprocpb.GceClusterConfig) {
	if machines == nil {
		return
	}
	machines.ZoneUri = infra.LastSegment(machines.ZoneUri)
	if machines.SubnetworkUri != "" {
		machines.NetworkUri = "" // the provider takes only one, and the subnet implies the network
	}
	machines.NetworkUri, machines.SubnetworkUri = d.unlessDefaultNetwork(machines.NetworkUri), relativeLink(machines.SubnetworkUri)
	machines.ServiceAccount = unlessDefaultAccount(machines.ServiceAccount)
	machines.ServiceAccountScopes = unlessDefaultScopes(machines.ServiceAccountScopes,
		"bigquery bigtable.admin.table bigtable.data cloud.useraccounts.readonly devstorage.full_control devstorage.read_write logging.write")
}

func (d *description) cleanSoftware(software *dataprocpb.SoftwareConfig) {
	if software == nil {
		return
	}
	software.ImageVersion = withoutPatch(software.ImageVersion)
	var sizing []string
	for _, key := range slices.Sorted(maps.Keys(software.Properties)) {
		value := software.Properties[key]
		set, sized := setByServer(live.Cluster, key, value)
		if set {
			delete(software.Properties, key)
		}
		if name, ok := strings.CutPrefix(key, "spark:"); ok && sized {
			sizing = append(sizing, name+"="+value)
		}
	}
	if len(sizing) > 0 {
		d.note("Properties that Dataproc sizes from the machines are left out. Put back under overrideProperties any that you chose, such as: %s.", strings.Join(sizing, ", "))
	}
}

func (d *description) cleanLifecycle(lifecycle *dataprocpb.LifecycleConfig) {
	if lifecycle.GetAutoDeleteTime() != nil || lifecycle.GetAutoStopTime() != nil {
		d.note("The original is stopped or deleted at a fixed time, and so is the copy; check lifecycleConfig.")
	}
}

func cleanGroups(config *dataprocpb.ClusterConfig) {
	primary, secondary := config.WorkerConfig, config.SecondaryWorkerConfig
	cleanGroup(config.MasterConfig, dataprocpb.InstanceGroupConfig_NON_PREEMPTIBLE)
	cleanGroup(primary, dataprocpb.InstanceGroupConfig_NON_PREEMPTIBLE)
	cleanGroup(secondary, dataprocpb.InstanceGroupConfig_PREEMPTIBLE)
	for _, auxiliary := range config.AuxiliaryNodeGroups {
		if group := auxiliary.NodeGroup; group != nil {
			group.Name = ""
			cleanGroup(group.NodeGroupConfig, dataprocpb.InstanceGroupConfig_NON_PREEMPTIBLE)
		}
	}
	if primary == nil || secondary == nil {
		return
	}
	// Secondary workers take these from the primary ones, and the provider has no field for them.
	if secondary.MachineTypeUri == primary.MachineTypeUri {
		secondary.MachineTypeUri = ""
	}
	if secondary.ImageUri == primary.ImageUri {
		secondary.ImageUri = ""
	}
	if secondary.MinCpuPlatform == primary.MinCpuPlatform {
		secondary.MinCpuPlatform = ""
	}
	if slices.EqualFunc(secondary.Accelerators, primary.Accelerators, func(a, b *dataprocpb.AcceleratorConfig) bool { return proto.Equal(a, b) }) {
		secondary.Accelerators = nil
	}
}

func cleanGroup(group *dataprocpb.InstanceGroupConfig, usual dataprocpb.InstanceGroupConfig_Preemptibility) {
	if group == nil {
		return
	}
	group.MachineTypeUri = infra.LastSegment(group.MachineTypeUri)
	if len(group.InstanceFlexibilityPolicy.GetInstanceSelectionList()) > 0 {
		group.MachineTypeUri = ""
	}
	if strings.Contains(group.ImageUri, "projects/cloud-dataproc/") {
		group.ImageUri = "" // it follows from the image version
	}
	if group.MinCpuPlatform == "AUTOMATIC" {
		group.MinCpuPlatform = ""
	}
	if group.Preemptibility == usual {
		group.Preemptibility = dataprocpb.InstanceGroupConfig_PREEMPTIBILITY_UNSPECIFIED
	}
	if group.DiskConfig.GetBootDiskType() == "pd-standard" {
		group.DiskConfig.BootDiskType = ""
	}
	for _, accelerator := range group.Accelerators {
		accelerator.AcceleratorTypeUri = infra.LastSegment(accelerator.AcceleratorTypeUri)
	}
}
