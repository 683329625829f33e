package failure

import (
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

const (
	apiType          = "gcp:projects:Service"
	projectGrantType = "gcp:projects:IAMMember"
	bucketGrantType  = "gcp:storage:BucketIAMMember"
)

// smallestRole looks a permission up in any letter case, and gives its proper spelling too.
func smallestRole(permission string) (spelling, role, size string) {
	if permission == "" {
		return "", "", ""
	}
	table, err := data.ReadFile("data/roles.tsv")
	if err != nil {
		panic(err)
	}
	for line := range strings.Lines(string(table)) {
		if cells := strings.Split(line, "\t"); len(cells) == 3 {
			for name := range strings.FieldsSeq(cells[2]) {
				if strings.EqualFold(name, permission) {
					return name, cells[0], cells[1]
				}
			}
		}
	}
	return "", "", ""
}

func (a *adviser) roleToGrant(d *Diagnosis) {
	permission, role, size := smallestRole(d.Details["permission"])
	if role == "" {
		return
	}
	d.Role = role
	d.advisef("The smallest role of its service with %s is %s, which has %s permissions in all.", permission, role, size)
	email, bucket := d.Details["account"], d.Details["bucket"]
	// In a refusal to act as an account, the one that is named is not the one that lacks the role.
	if a.stack == nil || email == "" || strings.HasPrefix(permission, "iam.serviceAccounts.") {
		return
	}
	id, _, _ := strings.Cut(email, "@")
	for _, account := range a.stack.All(gcptype.Account) {
		if !account.Input("accountId").Is(id) {
			continue
		}
		token, on, scope := projectGrantType, "the project", program.Field("project", program.ReferenceTo(account.Key, "project"))
		if strings.HasPrefix(permission, "storage.") && bucket != "" {
			token, on, scope = bucketGrantType, bucket, program.Field("bucket", program.Text(bucket))
		} else if check.HasAnyPrefix(permission, "storage.", "secretmanager.", "cloudkms.") {
			// A role on every bucket, secret or key would be far more than was asked for.
			a.point(d, account.Input("accountId"), "lacks "+role+" on what it was refused", "")
			return
		}
		key := a.Doc.FreeName(account.Key + "-" + strings.ToLower(role[strings.LastIndexByte(role, '.')+1:]))
		grant := a.addResource(key, token, scope, program.Field("role", program.Text(role)), program.Field("member", program.ReferenceTo(account.Key, "member")))
		a.point(d, account.Input("accountId"), "is the account that lacks "+permission, "grant it "+role+" on "+on, grant)
	}
}

func (a *adviser) addResource(key, token string, inputs ...program.Entry) program.Edit {
	section, _ := a.Doc.Section("resources")
	return program.Insert(section.Key(key), program.MapOf(program.Field("type", program.Text(token)), program.Field("properties", program.MapOf(inputs...))))
}

// modulesOfAPI has the APIs whose resources are not in the pulumi-gcp module of the same name.
func modulesOfAPI() map[string][]string {
	return map[string][]string{"run": {"cloudrunv2", "cloudrun"}, "iam": {"serviceaccount", "iam"}, "file": {"filestore"}, "sqladmin": {"sql"}}
}

func (a *adviser) apiToEnable(d *Diagnosis) {
	api := d.Details["api"]
	if api == "" {
		return
	}
	d.advisef("Run `gcloud services enable %s`, or add a %s with service: %s, and make what uses it depend on that.", api, apiType, api)
	if a.stack == nil {
		return
	}
	short := strings.TrimSuffix(api, ".googleapis.com")
	var edits []program.Edit
	key, label := a.Doc.FreeName(short+"-api"), "add a resource that enables "+api+", and wait for it"
	enablers := a.stack.All(apiType)
	if i := slices.IndexFunc(enablers, func(r *program.Resource) bool { return r.Input("service").Is(api) }); i >= 0 {
		key, label = enablers[i].Key, "wait for "+enablers[i].Key+", which enables it"
	} else {
		edits = append(edits, a.addResource(key, apiType, program.Field("service", program.Text(api)), program.Field("disableOnDestroy", program.Boolean(false))))
	}
	var first *program.Resource
	waits := map[string]bool{}
	for _, r := range a.Doc.Resources() {
		module, _, _ := strings.Cut(strings.TrimPrefix(a.stack.Token(r), "gcp:"), ":")
		if module != short && !slices.Contains(modulesOfAPI()[short], module) && !isNamed(d, r) || r.Key == key || a.waitsFor(r.Key, key, waits) {
			continue
		}
		if first == nil || isNamed(d, r) {
			first = r
		}
		switch list := r.Option("dependsOn"); {
		case list.Absent():
			edits = append(edits, program.Set(list.Absolute(), program.ListOf(program.ReferenceTo(key))))
		case list.Node() != nil && list.Node().Kind == program.List:
			edits = append(edits, program.Insert(list.Absolute().Index(list.Node().Len()), program.ReferenceTo(key)))
		}
	}
	if first != nil {
		a.point(d, a.typeOf(first), "needs "+api, label, edits...)
	} else if len(edits) == 0 {
		d.advisef("The program does so already, in %s. An API can take a few minutes to start, so run it again.", key)
	}
}

// waitsFor reports whether one resource is made after another. It keeps its answers in known, which also ends a cycle.
func (a *adviser) waitsFor(key, other string, known map[string]bool) bool {
	if _, asked := known[key]; !asked {
		known[key] = false
		known[key] = slices.ContainsFunc(a.Doc.Needs(key), func(need string) bool { return need == other || a.waitsFor(need, other, known) })
	}
	return known[key]
}

// constraintSteps say how to meet the constraints that stop VMs and buckets most often.
func constraintSteps() map[string]struct{ step, field string } {
	return map[string]struct{ step, field string }{
		"compute.vmExternalIpAccess":       {"Create the VMs with no external address, and give their subnet Cloud NAT and Private Google Access.", "address"},
		"compute.requireShieldedVm":        {"Turn Secure Boot on in the VMs' shieldedInstanceConfig.", "machine"},
		"gcp.resourceLocations":            {"Use a zone or region that the policy allows.", "zone"},
		"storage.uniformBucketLevelAccess": {"Set uniformBucketLevelAccess on the bucket.", gcptype.Bucket + " uniformBucketLevelAccess true"},
	}
}

func (a *adviser) constraintToMeet(d *Diagnosis) {
	if known, ok := constraintSteps()[strings.TrimPrefix(d.Details["constraint"], "constraints/")]; ok {
		d.advisef("%s", known.step)
		a.pointAtField(d, known.field)
	}
}
