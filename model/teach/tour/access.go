package tour

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

// abilities say what the usual roles are granted for: see their permissions in iann0036/iam-dataset, gcp/roles.
func abilities() map[string]string {
	return map[string]string{
		"owner":                               "change almost anything, roles too",
		"editor":                              "change almost anything",
		"viewer":                              "read almost anything",
		"logging.logWriter":                   "write logs",
		"monitoring.metricWriter":             "write metrics",
		"tpu.viewer":                          "look up TPUs",
		"tpu.admin":                           "create, delete and log in to TPUs",
		"storage.objectViewer":                "read files",
		"storage.objectCreator":               "add files",
		"storage.objectUser":                  "read and write files",
		"storage.objectAdmin":                 "read, write and share files",
		"storage.legacyBucketReader":          "look up the bucket itself",
		"storage.admin":                       "manage buckets and their files",
		"artifactregistry.reader":             "pull container images",
		"container.defaultNodeServiceAccount": "work as a GKE node",
		"dataproc.worker":                     "work as a Dataproc VM",
		"dataproc.serverlessNode":             "work as a batch's VM",
		"dataproc.editor":                     "submit Spark jobs",
		"dataproc.serverlessEditor":           "submit Spark batches",
		"iam.serviceAccountUser":              "start things that run as another account",
		"iam.workloadIdentityUser":            "act as a service account",
		"iap.tunnelResourceAccessor":          "connect through IAP",
		"run.invoker":                         "call the service",
		"secretmanager.secretAccessor":        "read secrets",
	}
}

func abilityOf(role program.Value) string {
	return cmp.Or(abilities()[strings.TrimPrefix(role.String(), "roles/")], "use "+cmp.Or(role.String(), "the role"))
}

// runAs lists the resources whose machines or requests run as an account.
func (t *Tour) runAs(account *Stop) []*Stop {
	return slices.DeleteFunc(account.workers(), func(s *Stop) bool {
		return !slices.ContainsFunc(t.identities(s.resource), func(who infra.Identity) bool { return who.Account == account.resource })
	})
}

func describeAccount(t *Tour, s *Stop) (purpose, without string) {
	users := t.runAs(s)
	var rights []string
	for _, grant := range t.stack.Grants(s.resource) {
		if right := abilityOf(grant.Role); len(rights) < mostUnnamed && !slices.Contains(rights, right) {
			rights = append(rights, right)
		}
	}
	roles := cmp.Or(when(len(rights) > 0, "This stack lets it "+strings.Join(rights, "; ")+"."), "No grant in this stack is known to give it a role.")
	if len(users) == 0 {
		return sentences("An identity for code. No machine of this stack runs as it.", roles), ""
	}
	return sentences("The identity of "+keys(users)+": Google checks this account's roles, not those of the person who deploys.", roles),
		keys(users) + " would need another account. The project's default one is shared by everything that names none, and often may edit the whole project."
}

// holdersOf names whom a grant is for.
func (t *Tour) holdersOf(grant *Stop) []string {
	var names []string
	for _, given := range t.stack.GrantsIn(grant.resource) {
		written := given.Member.Written()
		_, pods, inCluster := strings.Cut(written, "/subject/ns/")
		switch account := t.stack.Member(given.Member); {
		case account != nil:
			names = append(names, account.Key)
		case given.Member.Secret():
			names = append(names, "a member that is secret")
		case inCluster:
			names = append(names, "pods that run as the Kubernetes account "+strings.Replace(pods, "/sa/", "/", 1))
		case given.Member.Target() != nil:
			names = append(names, given.Member.Target().Key)
		default:
			names = append(names, cmp.Or(given.Member.String(), "a member that is known only when it is deployed"))
		}
	}
	return names
}

// scopeOf names what a grant is on.
func (t *Tour) scopeOf(grant *Stop) string {
	_, module, _ := splitToken(grant.Type)
	switch module {
	case "projects":
		return "the whole project"
	case "folder", "organizations":
		return "every project below it"
	}
	for _, link := range grant.Needs {
		if link.Tie == Names && !slices.Contains([]string{"member", "members", "project", "role", "provider", "parent"}, link.How) {
			return link.Stop.Key
		}
	}
	return cmp.Or(grant.resource.Input("bucket").String(), "a resource that is made elsewhere")
}

func describeGrant(t *Tour, s *Stop) (purpose, without string) {
	role, scope, kind := s.resource.Input("role"), t.scopeOf(s), strings.ToLower(s.Type)
	if strings.HasSuffix(kind, "policy") {
		return "Sets every role on " + scope + ", and removes any grant there that it does not list.", "Those whom it lists would lose their roles there."
	}
	holders := cmp.Or(few(t.holdersOf(s)), "nobody")
	named := abilities()[strings.TrimPrefix(role.String(), "roles/")] != ""
	return sentences("Gives "+holders+" "+cmp.Or(role.String(), "a role")+" on "+scope+when(named, ", to "+abilityOf(role))+".",
			when(strings.HasSuffix(kind, "binding"), "As a binding, it takes that role there from everyone else.")),
		"Unless another grant allows it, " + cmp.Or(keys(s.workers()), holders) + " could not " + abilityOf(role) + ": Google would answer 403, permission denied."
}

func describeAgent(_ *Tour, s *Stop) (purpose, without string) {
	return "Makes sure that Google's own account for " + cmp.Or(s.resource.Input("service").String(), "a service") + " exists in the project. " +
			"Google acts as that account to set up " + cmp.Or(keys(s.workers()), "the service's resources") + ".",
		"In a new project the account may not exist yet, and the first deployment could fail."
}

// laterUses say what an API is for when no resource is created through it.
func laterUses() map[string]string {
	return map[string]string{
		"iap":        "tunnels SSH to VMs that have no public address",
		"logging":    "takes the logs of VMs and pods",
		"monitoring": "takes the metrics of VMs and pods",
	}
}

func describeAPI(_ *Tour, s *Stop) (purpose, without string) {
	users := pick(s.NeededBy, func(l Link) bool { return l.Tie == ReliesOn })
	later := laterUses()[serviceOf(s.resource)]
	purpose = "Turns on " + cmp.Or(s.resource.Input("service").String(), "one of Google's APIs") + " in the project" + when(later != "", ", which "+later) + "."
	refused := "calls to it"
	if len(users) > 0 {
		purpose, refused = purpose+" It is needed to create "+keys(users)+".", "to create "+keys(users)
	}
	return purpose, "Where the API is on already, nothing changes. In a new project, Google would refuse " + refused + " with SERVICE_DISABLED."
}

func describeBucket(t *Tour, s *Stop) (purpose, without string) {
	var holders []string
	for _, grant := range pick(s.NeededBy, func(l Link) bool { return l.Stop.isGrant() }) {
		for _, holder := range t.holdersOf(grant) {
			if len(holders) < mostUnnamed && !slices.Contains(holders, holder) {
				holders = append(holders, holder)
			}
		}
	}
	users, place, force := s.workers(), s.resource.Input("location").String(), s.resource.Input("forceDestroy")
	return sentences("Keeps files"+when(place != "", " in "+place)+when(len(users) > 0, " for "+keys(users))+", such as code, data and checkpoints. They outlive any VM.",
			when(len(holders) > 0, "Roles on it go to "+few(holders)+"."),
			when(force.True(), "With forceDestroy, pulumi destroy deletes its files too."),
			when(force.Absent() || force.False(), "While it holds files, pulumi destroy will not delete it.")),
		"Its files would be gone. What " + cmp.Or(keys(users), "a job") + " kept on a VM's own disk instead would be lost whenever that VM is deleted, replaced or preempted."
}

func describeDisk(t *Tour, s *Stop) (purpose, without string) {
	disk := infra.DiskOf(s.resource)
	users := append(s.workers(), s.neededBy(gcptype.Template, gcptype.RegionTemplate)...)
	purpose = "A " + cmp.Or(infra.LastSegment(disk.Kind.String()), "persistent") + " disk" + when(disk.SizeGiB.Number() > 0, " of "+disk.SizeGiB.String()+" GiB") +
		in(t.stack.Location(s.resource)) + ", which stays when a VM is deleted."
	if len(users) == 0 {
		return purpose + " Nothing in this stack attaches it, and it is billed all the same.", "Its data would be gone."
	}
	return purpose + " It is attached to " + keys(users) + ".", "Its data would be gone, and " + keys(users) + " could not be created as written."
}
