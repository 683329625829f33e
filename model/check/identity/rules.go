// Package identity checks that accounts have the roles, and VMs the scopes, that the program shows them to need.
// A role may be granted outside the program, so a missing one is never an error.
package identity

import (
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

var workers = []string{
	gcptype.V2Vm, gcptype.Instance, gcptype.Template, gcptype.RegionTemplate, gcptype.Pool, gcptype.GKECluster,
	gcptype.DataprocCluster, gcptype.Batch, gcptype.CloudRunService, infra.RunJobType, gcptype.SchedulerJob,
}

// Rules lists the rules of this package.
func Rules() []check.Rule {
	return check.Under("Accounts, roles and scopes", []check.Rule{
		{
			Name:    "account-role",
			Summary: "An account that the program creates is granted what its job needs: to run as a node, to log, to pull its images, and to use the buckets, secrets and services that it names.",
			Why:     "A new account has no roles. The deploy often passes, and the job then fails with a 403 or waits unseen.",
			Source:  check.GoogleDocs + "iam/docs/roles-permissions",
			Types:   workers,
			Check:   checkRoles,
		},
		{
			Name:     "account-order",
			Summary:  "A Dataproc cluster or batch, and a Cloud Run service with secrets, waits for its account's grants.",
			Why:      "Both refer to the account and not to each other, so Pulumi creates them at once, and Google tests the role at the start.",
			Source:   "https://github.com/hashicorp/terraform-provider-google/issues/11907",
			Types:    []string{gcptype.DataprocCluster, gcptype.Batch, gcptype.CloudRunService, infra.RunJobType},
			YAMLOnly: true,
			Check:    checkOrder,
		},
		{
			Name:    "account-scope",
			Summary: "A VM's OAuth scopes cover what it does.",
			Why:     "Scopes cap the account's roles. A pool with a nodeConfig and no oauthScopes gets none for images, and an instance with no serviceAccount has no identity at all.",
			Source:  check.GoogleDocs + "compute/docs/access/service-accounts",
			Types:   []string{gcptype.V2Vm, gcptype.Instance, gcptype.Template, gcptype.RegionTemplate, gcptype.Pool, gcptype.GKECluster, gcptype.DataprocCluster},
			Check:   checkScopes,
		},
		{
			Name:    "account-scope-name",
			Summary: "A scope is a URL, or an alias that the provider knows.",
			Why:     "The provider sends any other word as it is, gcloud's gke-default included, and Google knows no such scope.",
			Source:  "https://github.com/GoogleCloudPlatform/k8s-config-connector/issues/352",
			Types:   []string{gcptype.Instance, gcptype.Template, gcptype.RegionTemplate, gcptype.Pool, gcptype.GKECluster, gcptype.DataprocCluster},
			Check:   checkScopeNames,
		},
		{
			Name:    "grant-binding",
			Summary: "An IAM binding is the only grant of its role on its resource, and does not take a service agent's role away.",
			Why:     "A binding replaces the role's members, so two grants undo each other at each deploy.",
			Source:  "https://github.com/GoogleCloudPlatform/rad-lab/issues/43",
			Check:   checkBindings,
		},
		{
			Name:    "key-grant",
			Summary: "A key that the program creates for a bucket or a disk is granted to Google's service agent.",
			Why:     "The agent of Cloud Storage or Compute Engine encrypts, not the VM's own account, and a new key lets nobody do so.",
			Source:  "https://github.com/hashicorp/terraform-provider-google/issues/5103",
			Types:   keyUsers,
			Check:   checkKeyGrant,
		},
		{
			Name:    "key-place",
			Summary: "A bucket's key is in the bucket's location.",
			Why:     "Cloud Storage takes no key from elsewhere, and no global one.",
			Source:  "https://github.com/googleapis/google-cloud-go/issues/1787",
			Types:   []string{gcptype.Bucket},
			Check:   checkKeyPlace,
		},
		{
			Name:    "scheduler-token",
			Summary: "A Scheduler job calls Google's APIs with an oauthToken, and a private Cloud Run service with an oidcToken.",
			Why:     "The job is created either way, and every run is then refused with a 401 or a 403.",
			Source:  check.GoogleDocs + "scheduler/docs/http-target-auth",
			Types:   []string{gcptype.SchedulerJob},
			Check:   checkToken,
		},
		{
			Name:    "workload-identity-binding",
			Summary: "A Kubernetes account that is annotated with an account of the program has roles/iam.workloadIdentityUser on it.",
			Why:     "The annotation only asks. Without the grant, for that very namespace and name, every call is denied iam.serviceAccounts.getAccessToken.",
			Source:  workloadIdentitySource,
			Scope:   check.AnyResource,
			Check:   checkBinding,
		},
		{
			Name:    "workload-identity-member",
			Summary: "A Workload Identity member is well formed, and is granted a role only once its cluster exists.",
			Why:     "A principal:// member takes the project's number, and the identity pool does not exist until the project's first cluster does.",
			Source:  workloadIdentitySource,
			Check:   checkMembers,
		},
	}, sharedNetworkRules)
}

// A duty is an infra.Duty with the pool that it is of, if any.
type duty struct {
	infra.Duty
	pool *infra.Pool
}

func dutiesOf(c *check.Checker) []duty {
	var all []duty
	for _, d := range c.Stack.Duties(c.Resource) {
		all = append(all, duty{Duty: d})
	}
	for _, p := range c.Stack.Pools(c.Resource) {
		if !p.Removed {
			all = append(all, duty{c.Stack.NodeDuty(c.Resource, p), p})
		}
	}
	if c.Input("enableAutopilot").True() || c.Input("clusterAutoscaling.enabled").True() {
		all = append(all, duty{Duty: c.Stack.NodeDuty(c.Resource, nil)})
	}
	return all
}

func nouns() map[string]string {
	return map[string]string{
		gcptype.Bucket: "bucket", infra.SecretType: "secret", infra.RepositoryType: "repository",
		gcptype.Account: "account", gcptype.CloudRunService: "service", infra.RunJobType: "job",
	}
}

// describe words a need to follow "cannot".
func describe(need infra.Need) string {
	noun, name := nouns()[need.On.Token], need.On.Name
	if need.On.Resource != nil {
		name = need.On.Resource.Key
	}
	switch {
	case noun == "":
		return need.To
	case name == "":
		return need.To + " its " + noun
	}
	return need.To + " the " + noun + " " + name
}
