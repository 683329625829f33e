package recipe

import (
	"path"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/form"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

func batchStackRecipe() Recipe {
	return Recipe{
		Name:    "dataproc-stack",
		Summary: "A private serverless Spark job with its account, bucket and network, run once or on a schedule",
		Makes:   slices.Concat([]string{gcptype.Batch, gcptype.SchedulerJob, accountGrantType, gcptype.BucketObject}, siteTypes),
		inputs: batchInputs(
			Input{Name: "main", Help: "The file to run: in Cloud Storage, or beside the program, to be uploaded."},
			[]Input{
				{Name: "schedule", Help: "When Cloud Scheduler submits it, in cron's five fields. none runs it once, during pulumi up."},
				{Name: "time-zone", Help: "With a schedule, the zone of its times, such as Europe/Paris."},
			},
			Input{Name: "internet", Help: "Add Cloud NAT, for a job that downloads packages or calls other services."},
			stackSubnetInput, stackAccountInput,
		),
		plan:  planBatch,
		whole: true,
	}
}

// batchSite is where a batch runs and, in a stack, its bucket.
//
// Source: https://docs.cloud.google.com/managed-spark/docs/concepts/iam-serverless and network-serverless (2026-10).
func (in *interview) batchSite(name, region string, runtime catalog.SparkRuntime) (*site, *blueprint) {
	n := needs{name: name, region: region, apis: []string{"dataproc"}, roles: []string{"roles/dataproc.worker"}}
	if runtime.AtLeast(3, 0) {
		n.apis, n.roles = append(n.apis, "dataprocrm"), []string{"roles/dataproc.serverlessNode", "roles/dataprocrm.nodeServiceAgent"}
	}
	if !in.whole {
		return in.site(n), nil
	}
	n.internet = in.yes("internet", false)
	s := in.site(n)
	bucket := in.bucket(s)
	s.waitFor(in.grantOnBucket(name, bucket.output("name"), s.account.member, useOfBucket...)...)
	if !runtime.AtLeast(3, 0) && s.account.key != "" {
		in.notes = append(in.notes, "roles/dataproc.worker can read and write every bucket of the project. Runtime 3.0 and later take narrower roles.")
	}
	return s, bucket
}

// reachCode uploads a local file to the stack's bucket, or lets the account read the bucket that holds the file.
func (in *interview) reachCode(s *site, bucket *blueprint, main *program.Node, runtime catalog.SparkRuntime) *program.Node {
	inStorage, isStored := strings.CutPrefix(main.Text, "gs://")
	switch holder, _, _ := strings.Cut(inStorage, "/"); {
	case bucket == nil || check.IsPlaceholder(main.Text):
	case isStored && s.account.key != "" && runtime.AtLeast(3, 0): // before that, its role reads every bucket of the project
		s.waitFor(in.grantOnBucket(s.name+"-code", program.Expression(holder), s.account.member, "roles/storage.objectViewer")...)
	case !strings.Contains(main.Text, "://") && len(main.Refs()) == 0:
		object := in.resource(in.key(s.name+"-code"), gcptype.BucketObject)
		object.set("name", program.Expression("code/"+path.Base(strings.ReplaceAll(main.Text, `\`, "/"))))
		object.set("bucket", bucket.output("name"))
		object.set("source", program.MapOf(program.Field("fn::fileAsset", main)))
		return program.Expression("gs://" + object.output("bucket").Text + "/" + object.output("name").Text)
	}
	return main
}

// schedule puts a Cloud Scheduler job in the place of a batch. The request names no batch ID,
// so that Google makes one up for each run.
//
// Source: https://docs.cloud.google.com/scheduler/docs/http-target-auth (2026-10).
func (in *interview) schedule(batch *blueprint, s *site, when schedule) {
	in.blueprints = slices.DeleteFunc(in.blueprints, func(b *blueprint) bool { return b == batch })
	batch.set("labels.job", batch.key)
	body := program.MapOf(slices.DeleteFunc(slices.Clone(batch.properties.Entries()), func(entry program.Entry) bool {
		return slices.Contains([]string{"project", "batchId", "location"}, entry.Key.Text)
	})...)
	body = withValues(body, program.PathOf("labels"), form.TeamLabels(in.opts))

	s.after = append(s.after, in.api("cloudscheduler")...)
	submitter := in.makeAccount(s.name, "scheduler", "scheduler")
	role := "roles/dataproc.editor"
	if runtime, _ := catalog.FindSparkRuntime(in.answers["runtime"].value); runtime.AtLeast(3, 0) {
		role = "roles/dataproc.serverlessEditor"
	}
	in.grantOnProject(s, submitter, role)
	actAs := in.resource(in.key(submitter.key+"-acts-as-job"), accountGrantType)
	if s.account.key != "" {
		actAs.set("serviceAccountId", reference(s.account.key, "name"))
	} else {
		actAs.set("serviceAccountId", program.Expression("projects/-/serviceAccounts/"+s.account.email.Text))
	}
	actAs.set("role", "roles/iam.serviceAccountUser")
	actAs.set("member", submitter.member)
	s.waitFor(actAs)

	job := in.resource(batch.key, gcptype.SchedulerJob)
	job.set("name", batch.key)
	job.set("region", s.region)
	job.set("schedule", when.cron)
	job.set("timeZone", in.timeZone())
	job.set("httpTarget.httpMethod", "POST")
	job.set("httpTarget.uri", program.Expression("https://dataproc.googleapis.com/v1/projects/"+in.projectID(submitter.key).Text+"/locations/"+s.region+"/batches"))
	job.setAt(program.PathOf("httpTarget", "headers", "Content-Type"), "application/json")
	job.set("httpTarget.oauthToken.serviceAccountEmail", submitter.email)
	job.set("httpTarget.body", program.MapOf(program.Field("fn::toBase64", program.MapOf(program.Field("fn::toJSON", body)))))
	job.after(s.after...)

	where := " --project=" + job.output("project").Text
	in.output(job.key+"-run-now", program.Expression("gcloud scheduler jobs run "+job.output("name").Text+where+" --location="+s.region))
	in.output(job.key+"-list-runs", program.Expression("gcloud dataproc batches list"+where+" --region="+s.region+" --filter='labels.job = "+job.key+"'"))
	in.notes = append(in.notes, "Cloud Scheduler only submits the batch, and does not learn whether it succeeds. The stack's outputs have the command that lists the runs.")
}
