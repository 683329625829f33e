package spark

import (
	"strings"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/lazy"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
	"github.com/tpuscope/tpuscope/model/words"
)

var libraryRules = []check.Rule{
	{
		Name:    "spark-scala-version",
		Summary: "A jar or package whose name gives a Scala version has the one of the runtime or image.",
		Why:     "Scala 2.12 and 2.13 cannot load each other's classes, so the job starts and then dies. Runtimes from 2.0 on have 2.13, but cluster images before 3.0 have 2.12.",
		Source:  "https://github.com/GoogleCloudPlatform/dataproc-templates/issues/665",
		Types:   []string{gcptype.Batch, gcptype.DataprocCluster, clusterJob},
		Check:   checkScalaVersions,
	},
	{
		Name:    "spark-library-version",
		Summary: "A connector or table format is built for the Spark of the runtime or image.",
		Why:     "Iceberg, Hudi, Delta Lake, the BigQuery connector and Spark's own modules each have a build for each Spark release. The BigQuery connector is also built in, and a second copy can clash with it.",
		Source:  "https://github.com/GoogleCloudDataproc/spark-bigquery-connector/issues/1214",
		Types:   []string{gcptype.Batch, gcptype.DataprocCluster, clusterJob},
		Check:   checkLibraryVersions,
	},
	{
		Name:    "spark-built-in-jar",
		Summary: "A jar of the runtime or image is named by the path that it has there.",
		Why:     "With Spark 3.4 the Avro jar moved from /usr/lib/spark/external to /usr/lib/spark/connector.",
		Source:  "https://github.com/GoogleCloudPlatform/dataproc-templates/pull/995",
		Types:   []string{gcptype.Batch, gcptype.DataprocCluster, clusterJob},
		Check:   checkBuiltInPaths,
	},
}

const clusterJob = "gcp:dataproc:Job"

// A library is a jar's file name or a package's Maven coordinates.
type library struct {
	at   program.Value
	name string
}

// sparkRelease returns the runtime or image that the resource runs on, with what to call it.
func sparkRelease(c *check.Checker) (release catalog.SparkRelease, title string, known bool) {
	if c.Token == gcptype.Batch {
		runtime := batchOf(c).Runtime
		return runtime.SparkRelease, "runtime " + runtime.Version, batchOf(c).RuntimeKnown
	}
	cluster := c.Resource
	if c.Token == clusterJob {
		if cluster = c.Stack.Related(c.Input("placement.clusterName"), gcptype.DataprocCluster); cluster == nil {
			return release, "", false
		}
	}
	_, image, known := c.Stack.SparkCluster(cluster).Image()
	return image.SparkRelease, "image " + image.Version, known
}

// sparkProperty returns a property of Spark itself, in a batch or a cluster.
func sparkProperty(c *check.Checker, name string) program.Value {
	if c.Token == gcptype.Batch {
		return batchOf(c).Property(name)
	}
	return clusterProperties(c).Key("spark:" + name)
}

func libraries(c *check.Checker) []library {
	places := []program.Value{sparkProperty(c, "spark.jars"), sparkProperty(c, "spark.jars.packages")}
	switch c.Token {
	case gcptype.Batch:
		places = append(places, batchOf(c).Property("dataproc.sparkBqConnector.uri"))
		for _, workload := range workloads(c) {
			places = append(append(places, workload.Key("mainJarFileUri")), workload.Key("jarFileUris").Items()...)
		}
	case clusterJob:
		for _, job := range []program.Value{c.Input("sparkConfig"), c.Input("pysparkConfig"), c.Input("sparksqlConfig")} {
			places = append(places, job.Key("mainJarFileUri"), job.Key("properties").Key("spark.jars"), job.Key("properties").Key("spark.jars.packages"))
			places = append(places, job.Key("jarFileUris").Items()...)
		}
	default:
		metadata := gceConfig(c, "metadata")
		places = append(places, metadata.Key("SPARK_BQ_CONNECTOR_URL"), metadata.Key("spark-bigquery-connector-url"))
	}
	var found []library
	for _, v := range places {
		for entry := range strings.SplitSeq(v.Written(), ",") {
			if name := infra.LastSegment(strings.TrimSpace(entry)); name != "" {
				found = append(found, library{v, name})
			}
		}
	}
	return found
}

var (
	scalaPattern = lazy.Pattern(`_(2\.1[0-3])(?:[-:_]|\.jar$|$)`)
	deltaPattern = lazy.Pattern(`delta-(?:core|spark)_2\.1\d[-:](\d+\.\d+)\.`)
	// Each alternative captures a Spark release.
	sparkBuildPattern = lazy.Pattern(`spark-(\d\.\d)-bigquery|iceberg-spark-runtime-(\d\.\d)_|hudi-spark(\d\.\d)-bundle|` +
		`(?:^|org\.apache\.spark:)spark-(?:avro|protobuf|hadoop-cloud|(?:sql|streaming|token-provider)-kafka-0-10)_2\.1\d[-:](\d\.\d)\.`)
)

func (l library) scala() string {
	if l.name == "spark-bigquery-latest.jar" {
		return "2.11" // the name has never moved on
	}
	if found := scalaPattern.Get().FindStringSubmatch(l.name); found != nil {
		return found[1]
	}
	return ""
}

// spark returns the major.minor of Spark that the library is built for, or "".
func (l library) spark() string {
	if found := sparkBuildPattern.Get().FindStringSubmatch(l.name); found != nil {
		return strings.Join(found[1:], "")
	}
	if found := deltaPattern.Get().FindStringSubmatch(l.name); found != nil {
		return catalog.SparkOfDelta(found[1])
	}
	return ""
}

func checkScalaVersions(c *check.Checker) {
	release, title, known := sparkRelease(c)
	if !known {
		return
	}
	for _, l := range libraries(c) {
		if scala := l.scala(); infra.Differ(scala, release.Scala) {
			advice := "use its _" + release.Scala + " build"
			if fitting := runtimesWhere(c, func(r catalog.SparkRuntime) bool { return r.Scala == scala }); c.Token == gcptype.Batch && len(fitting) > 0 {
				advice += ", or runtime " + words.Or(fitting)
			}
			c.Warnf(l.at, "%s is built for Scala %s, and %s has Scala %s; %s", l.name, scala, title, release.Scala, advice)
		}
	}
}

func checkLibraryVersions(c *check.Checker) {
	release, title, known := sparkRelease(c)
	if !known {
		return
	}
	has := release.Spark[:strings.LastIndexByte(release.Spark, '.')]
	for _, l := range libraries(c) {
		built, isBigQuery := l.spark(), strings.Contains(l.name, "spark-") && strings.Contains(l.name, "-bigquery")
		// The BigQuery connector's builds also run on later releases of the same major.
		carriesOver := isBigQuery && built != "" && built[0] == has[0] && built < has
		switch field := l.at.Name(); {
		case infra.Differ(built, has) && !carriesOver:
			c.Warnf(l.at, "%s is built for Spark %s, and %s has Spark %s; use a build for %s", l.name, built, title, release.Spark, has)
		case isBigQuery && (c.Token == gcptype.Batch || release.AtLeast(2, 1)) && strings.Contains(field, "jar") && field != "mainJarFileUri" && !strings.Contains(l.at.Written(), "file:"):
			choice := "the cluster's metadata SPARK_BQ_CONNECTOR_VERSION"
			if c.Token == gcptype.Batch {
				choice = "the property dataproc.sparkBqConnector.version"
			}
			c.Warnf(l.at, "%s has the BigQuery connector built in, and a second copy can clash with it; remove this one, and choose a release with %s", title, choice)
		case strings.Contains(l.name, "gcs-connector") && !strings.Contains(l.at.Written(), "file:"):
			c.Warnf(l.at, "%s has the Cloud Storage connector built in, and a second copy can clash with it; remove this one", title)
		}
	}
}

func checkBuiltInPaths(c *check.Checker) {
	release, title, known := sparkRelease(c)
	if !known {
		return
	}
	gone, there := "/usr/lib/spark/external/spark-avro", "/usr/lib/spark/connector/spark-avro"
	if release.Spark < "3.4" {
		gone, there = there, gone
	}
	for _, l := range libraries(c) {
		if strings.HasPrefix(l.name, "spark-avro") && strings.Contains(l.at.Written(), gone) {
			c.Warnf(l.at, "%s has no %s.jar; it is at %s.jar", title, gone, there).Use(strings.ReplaceAll(l.at.String(), gone, there))
		}
	}
}
