package tour

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/schema"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

// A Group is a part of a stack.
type Group int

// The groups, in the order of the tour.
const (
	Work Group = iota
	Network
	Identity
	Storage
	Other
	APIs
)

func (g Group) String() string {
	return [...]string{"Work", "Network", "Identity", "Storage", "Other", "APIs"}[g]
}

const (
	apiType   = "gcp:projects:Service"
	agentType = "gcp:projects:ServiceIdentity"
)

type kind struct {
	name    string
	group   Group
	billing string // of what is not billed by the hour
}

func kinds() map[string]kind {
	return map[string]kind{
		gcptype.V2Vm:            {name: "TPU VM"},
		gcptype.Queued:          {name: "queued resource"},
		gcptype.Node:            {name: "TPU node"},
		gcptype.GKECluster:      {name: "GKE cluster"},
		gcptype.Pool:            {name: "node pool"},
		gcptype.Instance:        {name: "VM"},
		gcptype.Group:           {name: "managed group"},
		gcptype.RegionGroup:     {name: "managed group"},
		gcptype.Template:        {name: "VM template"},
		gcptype.RegionTemplate:  {name: "VM template"},
		gcptype.Policy:          {name: "resource policy"},
		gcptype.Batch:           {name: "Spark batch"},
		gcptype.DataprocCluster: {name: "Spark cluster"},
		gcptype.CloudRunService: {name: "Cloud Run service"},
		gcptype.SchedulerJob:    {name: "scheduled job", billing: "It is billed by the month, and what it starts is billed as that runs."},
		gcptype.Network:         {name: "network", group: Network},
		gcptype.Subnetwork:      {name: "subnet", group: Network},
		gcptype.Router:          {name: "router", group: Network},
		gcptype.NAT:             {name: "NAT gateway", group: Network},
		gcptype.Firewall:        {name: "firewall rule", group: Network},
		gcptype.Account:         {name: "service account", group: Identity},
		agentType:               {"service agent", Identity, "An account has no charge."},
		gcptype.Disk:            {name: "disk", group: Storage},
		gcptype.Bucket:          {"bucket", Storage, "It is billed by what it holds, and by requests and transfers."},
		gcptype.BucketObject:    {"file in a bucket", Storage, "It is billed by its size, as a part of its bucket."},
		apiType:                 {name: "API", group: APIs},
		schema.Provider:         {name: "provider", group: Other},
	}
}

// A product is the Google service behind a module of the SDK.
type product struct {
	name, api string
	group     Group
}

func products() map[string]product {
	return map[string]product{
		"artifactregistry": {"Artifact Registry", "artifactregistry", Storage},
		"bigquery":         {"BigQuery", "bigquery", Storage},
		"cloudbuild":       {"Cloud Build", "cloudbuild", Other},
		"cloudfunctionsv2": {"Cloud Functions", "cloudfunctions", Work},
		"cloudrun":         {"Cloud Run", "run", Work},
		"cloudrunv2":       {"Cloud Run", "run", Work},
		"cloudscheduler":   {"Cloud Scheduler", "cloudscheduler", Work},
		"compute":          {"Compute Engine", "compute", Other},
		"container":        {"GKE", "container", Work},
		"dataproc":         {"Dataproc", "dataproc", Work},
		"dns":              {"Cloud DNS", "dns", Network},
		"filestore":        {"Filestore", "file", Storage},
		"kms":              {"Cloud KMS", "cloudkms", Identity},
		"logging":          {"Cloud Logging", "logging", Other},
		"monitoring":       {"Cloud Monitoring", "monitoring", Other},
		"pubsub":           {"Pub/Sub", "pubsub", Other},
		"secretmanager":    {"Secret Manager", "secretmanager", Identity},
		"serviceaccount":   {"IAM", "iam", Identity},
		"sql":              {"Cloud SQL", "sqladmin", Storage},
		"storage":          {"Cloud Storage", "storage", Storage},
		"tpu":              {"Cloud TPU", "tpu", Work},
		"vertex":           {"Vertex AI", "aiplatform", Work},
	}
}

// splitToken reads gcp:pubsub:Topic, and the longer spellings of other packages.
func splitToken(token string) (pkg, module, name string) {
	pkg, rest, _ := strings.Cut(token, ":")
	module, name, found := strings.Cut(rest, ":")
	if !found {
		return pkg, "", module
	}
	module, _, _ = strings.Cut(module, "/")
	return pkg, module, name
}

func (s *Stop) product() product {
	if pkg, module, _ := splitToken(s.Type); pkg == "gcp" {
		return products()[module]
	}
	return product{}
}

func (s *Stop) isGrant() bool {
	name := strings.ToLower(s.Type)
	return strings.HasPrefix(name, "gcp:") && !infra.IsLookedUp(s.resource) &&
		(strings.HasSuffix(name, "iammember") || strings.HasSuffix(name, "iambinding") || strings.HasSuffix(name, "iampolicy"))
}

func (t *Tour) classify(s *Stop) (string, Group) {
	pkg, _, name := splitToken(s.Type)
	switch known, isKnown := kinds()[s.Type]; {
	case isKnown:
		return known.name, known.group
	case s.isGrant():
		return "role grant", Identity
	case pkg == "kubernetes":
		return "Kubernetes " + name, Work
	case s.product().name != "":
		return spaced(name), s.product().group
	}
	return cmp.Or(spaced(name), "resource"), Other
}

// spaced turns URLMap into "URL map".
func spaced(name string) string {
	var parts []string
	letters, start := []rune(name), 0
	for i := 1; i <= len(letters); i++ {
		if i < len(letters) && (!unicode.IsUpper(letters[i]) || unicode.IsUpper(letters[i-1]) && (i+1 == len(letters) || !unicode.IsLower(letters[i+1]))) {
			continue
		}
		part := string(letters[start:i])
		if part != strings.ToUpper(part) {
			part = strings.ToLower(part)
		}
		parts, start = append(parts, part), i
	}
	return strings.Join(parts, " ")
}

// A describer words a stop. With no text for its loss, the references to it give one.
type describer func(t *Tour, s *Stop) (purpose, without string)

func (t *Tour) describer(s *Stop) describer {
	switch {
	case infra.IsLookedUp(s.resource):
		return describeLookedUp
	case s.isGrant():
		return describeGrant
	case len(t.stack.Workloads(s.resource)) > 0:
		return describePods
	}
	switch s.Type {
	case gcptype.V2Vm, gcptype.Queued, gcptype.Node, gcptype.Pool, gcptype.Instance, gcptype.Group, gcptype.RegionGroup:
		return describeMachines
	case gcptype.GKECluster:
		return describeCluster
	case gcptype.Template, gcptype.RegionTemplate:
		return describeTemplate
	case gcptype.Policy:
		return describePolicy
	case gcptype.Batch, gcptype.DataprocCluster, gcptype.CloudRunService, gcptype.SchedulerJob:
		return describeService
	case gcptype.Network:
		return describeNetwork
	case gcptype.Subnetwork:
		return describeSubnet
	case gcptype.Router:
		return describeRouter
	case gcptype.NAT:
		return describeNAT
	case gcptype.Firewall:
		return describeFirewall
	case gcptype.Account:
		return describeAccount
	case agentType:
		return describeAgent
	case gcptype.Bucket:
		return describeBucket
	case gcptype.Disk:
		return describeDisk
	case apiType:
		return describeAPI
	}
	return describeAny
}

// describeAny says what the token and the references show, which is true of any type.
func describeAny(t *Tour, s *Stop) (purpose, without string) {
	pkg, module, _ := splitToken(s.Type)
	switch {
	case s.Type == schema.Provider:
		purpose = "Holds the project, region and credentials for the resources that are made with it. It creates nothing in the cloud."
	case s.Type == schema.StackReference:
		purpose = "Reads the outputs of another stack. It creates nothing in the cloud."
	case pkg == "random":
		purpose = "A random value, which Pulumi makes once and keeps in the stack's state."
	case s.product().name != "":
		purpose = fmt.Sprintf("The stack's %s in %s.", s.Kind, s.product().name)
	case pkg == "gcp" && t.stack.Token(s.resource) != "":
		purpose = fmt.Sprintf("The stack's %s, from Google Cloud's %s module.", s.Kind, module)
	default:
		purpose = fmt.Sprintf("A resource of the type %s, of which tpuscope knows only the references.", cmp.Or(s.Type, "(none)"))
	}
	named := pick(s.Needs, func(l Link) bool { return l.Tie == Names })
	return sentences(purpose, when(len(named) > 0, "It is set up with "+keys(named)+"."), usesOf(s)), ""
}

func describeLookedUp(_ *Tour, s *Stop) (purpose, without string) {
	return sentences("An existing "+s.Kind+", which this stack reads and neither creates nor deletes.", usesOf(s)), ""
}

func usesOf(s *Stop) string {
	var uses []string
	for _, link := range s.NeededBy {
		if link.Tie == Names {
			uses = append(uses, link.Stop.Key+" ("+link.How+")")
		}
	}
	return when(len(uses) > 0, "It is used by "+few(uses)+".")
}

func lossByReference(s *Stop) string {
	if users := pick(s.NeededBy, func(l Link) bool { return l.Tie == Names }); len(users) > 0 {
		return keys(users) + " could not be created as written."
	}
	if waiting := pick(s.NeededBy, func(Link) bool { return true }); len(waiting) > 0 {
		return "What " + keys(waiting) + " expected to be ready would be missing."
	}
	return "No other resource here names it, so only what uses it from outside the stack would notice."
}
