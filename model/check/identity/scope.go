package identity

import (
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

const wholeScope = "https://www.googleapis.com/auth/cloud-platform"

// addedScopes are those that Google adds to any list, by the descriptions of serviceAccountScopes and oauthScopes in its APIs.
func addedScopes() map[string][]string {
	return map[string][]string{
		gcptype.DataprocCluster: {"devstorage.read_write", "logging.write"},
		gcptype.Pool:            {"logging.write", "monitoring"},
		gcptype.GKECluster:      {"logging.write", "monitoring"},
	}
}

func checkScopes(c *check.Checker) {
	for _, d := range dutiesOf(c) {
		if hasDefaultScopes(c, d) || d.Scopes.Unknown() || slices.ContainsFunc(d.Scopes.Items(), program.Value.Unknown) {
			continue
		}
		scopes := slices.Clone(addedScopes()[c.Token])
		for _, v := range d.Scopes.Items() {
			scopes = append(scopes, v.String())
		}
		allows := func(permission *catalog.Permission) bool {
			return permission != nil && (!permission.NeedsScope() || slices.ContainsFunc(scopes, permission.InScope))
		}
		i := slices.IndexFunc(d.Needs, func(need infra.Need) bool { return !allows(need.Permission) && !allows(need.Or) })
		switch {
		case i >= 0 && d.pool == nil && c.Token != gcptype.DataprocCluster && c.Token != gcptype.GKECluster && c.Input("serviceAccount").Absent():
			c.Warnf(c.Input("serviceAccount"), "with no serviceAccount the VM has no identity, so it cannot %s; add one with the scope cloud-platform", describe(d.Needs[i]))
		case i >= 0:
			offerWholeScope(c.Warnf(d.Scopes, "no OAuth scope lets the VMs %s, whatever their account's roles; use cloud-platform, and limit them by roles", describe(d.Needs[i])), d.Scopes)
		case d.pool != nil && !allows(catalog.PermissionNamed(infra.PullImages)):
			// With no account and no scopes the author has said nothing of access, and the images may all be public.
			severity := check.Warning
			if d.Email.Absent() && d.Scopes.Absent() || len(c.Stack.ImagesOn(d.pool)) > 0 {
				severity = check.Note
			}
			offerWholeScope(c.Reportf(severity, d.Scopes, "no OAuth scope lets the nodes pull a private image or read a bucket; set oauthScopes to cloud-platform, and limit them by roles"), d.Scopes)
		}
	}
}

// scopeAliases are the words that the provider turns into URLs, in tpgresource/service_scope.go, and the scopes of OpenID, which have no URL.
var scopeAliases = []string{
	"bigquery", "cloud-platform", "cloud-source-repos", "cloud-source-repos-ro", "compute-ro", "compute-rw", "datastore",
	"logging-write", "monitoring", "monitoring-read", "monitoring-write", "pubsub", "service-control", "service-management",
	"sql", "sql-admin", "storage-full", "storage-ro", "storage-rw", "taskqueue", "trace", "useraccounts-ro",
	"useraccounts-rw", "userinfo-email", "email", "openid", "profile",
}

func checkScopeNames(c *check.Checker) {
	refusalSeen := c.Token == gcptype.Pool || c.Token == gcptype.GKECluster
	for _, identity := range c.Stack.Identities(c.Resource) {
		for _, v := range identity.Scopes.Items() {
			if scope := v.String(); scope != "" && !strings.Contains(scope, "://") && !slices.Contains(scopeAliases, scope) {
				c.Reportf(check.ErrorUnless(!refusalSeen), v, "the provider has no scope named %q; give a whole URL, such as %s", scope, wholeScope)
			}
		}
	}
}

// hasDefaultScopes is true where leaving the scopes out gives enough, or gives what only Google knows.
func hasDefaultScopes(c *check.Checker, d duty) bool {
	switch {
	case d.Scopes.Given():
		return false
	case d.pool != nil:
		return !d.pool.Machine.Config.Known() // the provider sends its own list only when there is no nodeConfig
	}
	return c.Token == gcptype.V2Vm || c.Token == gcptype.DataprocCluster || c.Token == gcptype.GKECluster
}

// offerWholeScope is a guess: it lets the VMs do all that their account may.
func offerWholeScope(finding *check.Report, scopes program.Value) {
	if scopes.Absent() || scopes.Literal() {
		finding.Guess().Offer("use the scope cloud-platform", program.Set(scopes.Absolute(), program.ListOf(program.Text(wholeScope))))
	}
}
