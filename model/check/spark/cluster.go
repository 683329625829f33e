package spark

import (
	"slices"
	"strings"
	"time"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
	"github.com/tpuscope/tpuscope/model/words"
)

const clusterSource = check.ProviderSource + "dataproc/resource_dataproc_cluster.go"

var clusterRules = []check.Rule{
	{
		Name:    "cluster-region",
		Summary: "A cluster names its region, and its zone lies in it.",
		Why:     "The region defaults to `global`, not to the provider's region.",
		Source:  clusterSource,
		Types:   []string{gcptype.DataprocCluster},
		Check:   checkClusterRegion,
	},
	{
		Name:    "cluster-blocks",
		Summary: "A cluster is on Compute Engine or on GKE, has one kind of security, and has no empty block.",
		Why:     "The provider refuses an empty block. It lets clusterConfig with virtualClusterConfig through, and Google refuses that.",
		Source:  clusterSource,
		Types:   []string{gcptype.DataprocCluster},
		Check:   checkClusterBlocks,
	},
	{
		Name:    "cluster-option",
		Summary: "A cluster's tier, engine, type and other choices are ones that the provider takes.",
		Why:     "The provider checks these values, though the SDK does not list them.",
		Source:  clusterSource,
		Types:   []string{gcptype.DataprocCluster},
		Check:   checkClusterOptions,
	},
	{
		Name:    "cluster-property",
		Summary: "Properties go in overrideProperties, each with the prefix of its file, and an initialization action is a gs:// URI.",
		Why:     "A cluster has many configuration files, so it takes spark:spark.executor.memory where a batch takes spark.executor.memory.",
		Source:  check.DataprocAPISource,
		Types:   []string{gcptype.DataprocCluster},
		Check:   checkClusterProperties,
	},
	{
		Name:    "cluster-lifecycle",
		Summary: "Idle times are in seconds, from 5 minutes to 14 days, and a time to stop or delete is a timestamp to come.",
		Why:     "Google refuses any other.",
		Source:  check.DataprocAPISource,
		Types:   []string{gcptype.DataprocCluster},
		Check:   checkClusterLifecycle,
	},
}

func clusterOf(c *check.Checker) *infra.SparkCluster { return c.Stack.SparkCluster(c.Resource) }

func gceConfig(c *check.Checker, field string) program.Value {
	return c.Inputs.Key("clusterConfig").Key("gceClusterConfig").Key(field)
}

func clusterProperties(c *check.Checker) program.Value {
	return c.Input("clusterConfig.softwareConfig.overrideProperties")
}

func checkClusterRegion(c *check.Checker) {
	region, zone := c.Input("region"), gceConfig(c, "zone")
	ofZone := ""
	if name := infra.LastSegment(zone.String()); infra.IsZone(name) {
		ofZone = catalog.RegionOf(name)
	}
	switch {
	case region.Absent() || region.Is("global"):
		finding := c.Warnf(region, "the cluster goes to Dataproc's global endpoint, not to the provider's region; set region, such as us-central1")
		if ofProvider := c.Stack.ProviderSetting(c.Resource, "region").String(); ofZone != "" {
			finding.Use(ofZone)
		} else if infra.IsRegion(ofProvider) && zone.Absent() {
			finding.Use(ofProvider)
		}
	case infra.IsRegion(region.String()) && infra.Differ(ofZone, region.String()):
		c.Errorf(zone, "%s is outside the cluster's region, %s; choose a zone there, or leave it out and Google picks", infra.LastSegment(zone.String()), region.String())
	}
}

// The provider wants at least one field in each of these.
var neverEmptyBlocks = []string{
	"clusterConfig", "gceClusterConfig", "shieldedInstanceConfig", "reservationAffinity", "confidentialInstanceConfig", "masterConfig", "workerConfig",
	"preemptibleWorkerConfig", "diskConfig", "softwareConfig", "lifecycleConfig", "securityConfig", "virtualClusterConfig", "auxiliaryServicesConfig",
}

func checkClusterBlocks(c *check.Checker) {
	c.Exclusive(c.Input("clusterConfig"), c.Input("virtualClusterConfig"))
	security := c.Input("clusterConfig.securityConfig")
	c.Exclusive(security.Key("kerberosConfig"), security.Key("identityConfig"))
	for _, at := range c.Fields() {
		v := at.Value
		// The disks of a list's items are not held to it.
		if v.Kind() != program.Map || len(v.Keys()) > 0 || !slices.Contains(neverEmptyBlocks, v.Name()) || strings.Contains(v.Path().String(), "[") {
			continue
		}
		outermost := v.Path()
		for len(outermost) > 1 && len(c.Inputs.At(outermost.Parent()).Keys()) == 1 {
			outermost = outermost.Parent()
		}
		c.Errorf(v, "the provider refuses an empty %s; fill it in, or remove it", v.Name()).
			Rewrite("remove "+outermost.Last().Key, check.Remove(c.Inputs.At(outermost)))
	}
}

// ClusterOptions gives the values that each of a cluster's option fields takes.
func ClusterOptions() map[string][]string {
	return map[string][]string{
		"clusterConfig.clusterTier":                            {"CLUSTER_TIER_STANDARD", "CLUSTER_TIER_PREMIUM"},
		"clusterConfig.engine":                                 {"DEFAULT", "LIGHTNING"},
		"clusterConfig.clusterType":                            {"STANDARD", "SINGLE_NODE", "ZERO_SCALE"},
		"clusterConfig.preemptibleWorkerConfig.preemptibility": {"SPOT", "PREEMPTIBLE", "NON_PREEMPTIBLE"},
		"clusterConfig.gceClusterConfig.confidentialInstanceConfig.confidentialInstanceType": {"SEV", "SEV_SNP", "TDX"},
		"clusterConfig.gceClusterConfig.reservationAffinity.consumeReservationType":          {"NO_RESERVATION", "ANY_RESERVATION", "SPECIFIC_RESERVATION"},
	}
}

func checkClusterOptions(c *check.Checker) {
	for path, choices := range ClusterOptions() {
		v := c.Input(path)
		value := v.String()
		if value == "" || slices.Contains(choices, value) || strings.HasSuffix(value, "_UNSPECIFIED") {
			continue
		}
		finding := c.Errorf(v, "%s cannot be %q; choose %s", v.Name(), value, words.Or(choices))
		if tier := "CLUSTER_TIER_" + strings.ToUpper(value); slices.Contains(choices, tier) {
			finding.Use(tier)
		} else {
			finding.UseNearest(choices)
		}
	}
}

func checkClusterProperties(c *check.Checker) {
	if v := c.Input("clusterConfig.softwareConfig.properties"); len(v.Keys()) > 0 {
		c.Warnf(v, "softwareConfig.properties is what Google reports back; set properties in overrideProperties").OnKey().Rename("overrideProperties")
	}
	properties := clusterProperties(c)
	for _, key := range properties.Keys() {
		if strings.Contains(key, ":") || strings.Contains(key, "${") {
			continue
		}
		v := properties.Key(key)
		if file, _, _ := strings.Cut(key, "."); slices.Contains([]string{"spark", "dataproc", "hive"}, file) {
			c.Errorf(v, "a cluster's property needs the prefix of its file; write %s:%s", file, key).OnKey().Rename(file + ":" + key)
		} else {
			c.Errorf(v, "the property %q needs the prefix of its file, such as core:, hdfs:, yarn: or spark:", key).OnKey()
		}
	}
	for _, action := range c.Input("clusterConfig.initializationActions").Items() {
		if v := action.Key("script"); v.String() != "" && !strings.HasPrefix(v.String(), "gs://") {
			c.Reportf(check.ErrorUnless(strings.HasPrefix(v.String(), "https://") || strings.HasPrefix(v.String(), "file:")), v,
				"script takes the gs:// URI of a file in Cloud Storage; upload it with a gcp:storage:BucketObject")
		}
	}
}

func checkClusterLifecycle(c *check.Checker) {
	const shortestIdle = 5 * time.Minute
	lifecycle := c.Input("clusterConfig.lifecycleConfig")
	c.CheckSeconds(lifecycle.Key("idleDeleteTtl"), shortestIdle, longestTTL)
	c.CheckSeconds(lifecycle.Key("idleStopTtl"), shortestIdle, longestTTL)
	for _, v := range []program.Value{lifecycle.Key("autoDeleteTime"), lifecycle.Key("autoStopTime")} {
		switch when, err := time.Parse(time.RFC3339, v.String()); {
		case v.String() == "":
		case err != nil:
			c.Errorf(v, "%s %q must be a timestamp, as in 2027-01-31T18:00:00Z", v.Name(), v.String())
		case when.Before(c.AsOf):
			c.Warnf(v, "%s %s has passed; set a time to come", v.Name(), v.String())
		}
	}
}
