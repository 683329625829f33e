package identity

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

// nodeRole is the least that Google gives GKE nodes: https://docs.cloud.google.com/kubernetes-engine/security/configure-node-service-accounts.
const nodeRole = "roles/container.defaultNodeServiceAccount"

func checkRoles(c *check.Checker) {
	if len(c.Stack.All(gcptype.Account))+len(c.Stack.All(infra.SecretType)) == 0 {
		return
	}
	said := map[string]bool{}
	for _, d := range dutiesOf(c) {
		holder, who := infra.Holder{Account: d.Account}, ""
		switch {
		case d.Account != nil && !d.Account.Option("import").Present():
			who = "the account " + d.Account.Key
		case d.Email.Absent() && (c.Token == gcptype.CloudRunService || c.Token == infra.RunJobType):
			// The default account is at most an editor, and an editor reads no secret.
			holder, who = infra.DefaultAccount, "the default account"
			d.Needs = slices.DeleteFunc(d.Needs, func(need infra.Need) bool {
				return need.Permission.Name != infra.ReadSecrets || need.On.Resource == nil
			})
		default:
			continue
		}
		var advised []string // roles on the project, which would meet later needs too
		for _, need := range d.Needs {
			if check.IsPlaceholder(need.On.Name) || mayMeet(c, holder, need) || slices.ContainsFunc(advised, need.Permission.InRole) {
				continue
			}
			role := need.Permission.UsualRole
			if (c.Token == gcptype.Pool || c.Token == gcptype.GKECluster) && need.Permission.InRole(nodeRole) {
				role = nodeRole
			}
			if need.On.Token == "" {
				advised = append(advised, role)
			}
			message := fmt.Sprintf("the program gives %s no role to %s; grant it %s", who, describe(need), role)
			if !said[message] && c.Claim(message, c.Resource) == c.Resource {
				said[message] = true
				offerGrant(c, c.Warnf(d.Email, "%s", message), d.Account, role, need.On)
			}
		}
	}
}

// checkOrder looks at what is tested as soon as the resource is created: Dataproc's node role, and Cloud Run's secrets.
func checkOrder(c *check.Checker) {
	for _, d := range c.Stack.Duties(c.Resource) {
		i := slices.IndexFunc(d.Needs, func(need infra.Need) bool {
			return need.Permission.Name == infra.ReadSecrets || strings.HasPrefix(need.Permission.Name, "dataproc")
		})
		if d.Account == nil || i < 0 {
			continue
		}
		grant := c.Stack.GrantOf(infra.Holder{Account: d.Account}, d.Needs[i].Permission)
		isGrant := func(r *program.Resource) bool { return len(c.Stack.GrantsIn(r)) > 0 }
		if grant == nil || mayLeadTo(c, c.Resource, isGrant) {
			continue
		}
		finding := c.Warnf(d.Email, "nothing makes this wait for the grant %s, so a first deploy may start before the account can %s; add the grant to dependsOn", grant.Key, describe(d.Needs[i]))
		waits := c.Resource.Option("dependsOn")
		if waits.Absent() && !mayLeadTo(c, grant, func(r *program.Resource) bool { return r == c.Resource }) {
			finding.Offer("depend on "+grant.Key, program.Set(waits.Absolute(), program.ListOf(program.ReferenceTo(grant.Key))))
		}
	}
}

func mayMeet(c *check.Checker, holder infra.Holder, need infra.Need) bool {
	return c.Stack.MayHold(holder, need.Permission, need.On) || need.Or != nil && c.Stack.MayHold(holder, need.Or, need.On)
}

// grantForms say how to grant a role on each type: the grant's type, then each of its fields with the output that fills it.
func grantForms() map[string][]string {
	return map[string][]string{
		gcptype.Bucket:          {"gcp:storage:BucketIAMMember", "bucket", "name"},
		infra.SecretType:        {"gcp:secretmanager:SecretIamMember", "project", "project", "secretId", "secretId"},
		infra.RepositoryType:    {"gcp:artifactregistry:RepositoryIamMember", "project", "project", "location", "location", "repository", "name"},
		gcptype.Account:         {"gcp:serviceaccount:IAMMember", "serviceAccountId", "name"},
		gcptype.CloudRunService: {"gcp:cloudrunv2:ServiceIamMember", "project", "project", "location", "location", "name", "name"},
		infra.RunJobType:        {"gcp:cloudrunv2:JobIamMember", "project", "project", "location", "location", "name", "name"},
		"":                      {"gcp:projects:IAMMember", "project", "project"},
	}
}

// offerGrant is a guess, since who may do what is the author's to decide. It offers no role on a project for the sake of one bucket or secret.
func offerGrant(c *check.Checker, finding *check.Report, account *program.Resource, role string, on infra.Asset) {
	if account == nil {
		return
	}
	_, name, _ := strings.Cut(role, ".")
	target, key := on.Resource, account.Key+"-"+name
	if target != nil {
		key += "-" + target.Key
	} else if on.Token == "" && !infra.ProjectsDiffer(on.Project, c.Stack.Project(account).Value) {
		target = account
	}
	if target == nil || c.Doc.Declares(key) {
		return
	}
	form := grantForms()[on.Token]
	var properties []program.Entry
	for field := range slices.Chunk(form[1:], 2) {
		properties = append(properties, program.Field(field[0], program.ReferenceTo(target.Key, field[1])))
	}
	properties = append(properties, program.Field("role", program.Text(role)), program.Field("member", program.ReferenceTo(account.Key, "member")))
	grant := []program.Entry{program.Field("type", program.Text(form[0])), program.Field("properties", program.MapOf(properties...))}
	if provider := target.Option("provider").Node(); provider != nil {
		grant = append(grant, program.Field("options", program.MapOf(program.Field("provider", provider))))
	}
	finding.Guess().Offer("grant "+role, program.Set(c.Resource.Path().Parent().Key(key), program.MapOf(grant...)))
}

func checkToken(c *check.Checker) {
	target := c.Input("httpTarget")
	uri, oauth, oidc := target.Key("uri"), target.Key("oauthToken"), target.Key("oidcToken")
	host, _, _ := strings.Cut(strings.TrimPrefix(uri.Written(), "https://"), "/")
	headers := target.Key("headers")
	if headers.Unknown() || check.IndexFold(headers.Keys(), "Authorization") >= 0 || oauth.MayBeGiven() && oidc.MayBeGiven() {
		return
	}
	service, isGuarded := c.Stack.GuardedService(uri)
	switch {
	case strings.HasSuffix(host, ".googleapis.com") && oidc.Present():
		c.Warnf(oidc, "Google's APIs take an oauthToken, and refuse an oidcToken; use that").OnKey()
	case strings.HasSuffix(host, ".googleapis.com") && oauth.Absent() && (strings.Contains(host, "dataproc.") || strings.Contains(host, "run.")):
		c.Warnf(oauth, "the job calls %s as nobody; add an oauthToken with a serviceAccountEmail", host)
	case !isGuarded || c.Stack.MayHold(infra.Everyone, catalog.PermissionNamed(infra.InvokeRun), service) || oidc.MayBeGiven():
	default:
		c.Warnf(program.FirstGiven(oidc, oauth), "the service %s takes only callers with an identity token; give the job an oidcToken with a serviceAccountEmail", service.Resource.Key)
	}
}
