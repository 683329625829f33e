package pods

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

const bucketTroubleSource = "https://github.com/GoogleCloudPlatform/gcs-fuse-csi-driver/blob/main/docs/troubleshooting.md"

func claimRules() []check.Rule {
	return []check.Rule{
		{
			Name:    "pod-claim",
			Summary: "A claim that several nodes write is not a Persistent Disk, and one for Filestore has a cluster with its driver.",
			Why:     "Only one node at a time writes to a Persistent Disk, so the claim or the other pods wait for ever.",
			Source:  "https://github.com/netbox-community/netbox-chart/issues/390",
			Scope:   check.WholeProgram,
			Check:   eachPod(checkClaims),
		},
		{
			Name:    "pod-identity",
			Summary: "A pod that acts as a Google account runs with Workload Identity, and a bucket that it writes as itself has uniform access.",
			Why:     "Without Workload Identity the annotation is ignored. A bucket with ACLs answers a federated identity with a 412.",
			Source:  bucketTroubleSource,
			Scope:   check.WholeProgram,
			Check:   eachPod(checkIdentity),
		},
	}
}

func checkClaims(p pod) {
	for _, v := range p.volumes() {
		if !v.claim.Known() || v.claim.Key("volumeName").MayBeGiven() {
			continue
		}
		class, modes := v.claim.Key("storageClassName"), v.claim.Key("accessModes").Items()
		declared := p.find("StorageClass", class).Body
		isDefault := class.Absent() && p.nodes.Cluster != nil && !p.declares("StorageClass")
		isDisk := (isDefault || strings.HasPrefix(cmp.Or(declared.Get("parameters.type").String(), builtInClasses()[class.String()]), "pd-")) && !p.declares("PersistentVolume")
		isFilestore := declared.Key("provisioner").Is("filestore.csi.storage.gke.io") || class.Is("standard-rwx") || class.Is("premium-rwx") || class.Is("enterprise-rwx")
		switch {
		case isDisk && !v.claim.Key("volumeMode").Is("Block") && slices.ContainsFunc(modes, func(mode program.Value) bool { return mode.Is("ReadWriteMany") }):
			p.warnf(v.at, "the claim is ReadWriteMany, which a Persistent Disk cannot be, so it is never bound; use Filestore or a bucket")
		case isDisk && len(modes) == 1 && modes[0].Is("ReadWriteOnce") && p.needsSeveralGPUNodes():
			p.warnf(v.at, "the claim is ReadWriteOnce, and the pods' GPUs take more than one node; use ReadOnlyMany, a bucket or Filestore")
		case isFilestore && p.nodes.Cluster != nil && !p.nodes.Cluster.Input("enableAutopilot").True() && !p.nodes.Cluster.Input("enableAutopilot").Unknown():
			if on := p.nodes.Cluster.Input("addonsConfig.gcpFilestoreCsiDriverConfig.enabled"); on.Absent() || on.False() {
				p.warnf(v.at, "the cluster %s does not turn on Filestore's driver; set its addonsConfig.gcpFilestoreCsiDriverConfig.enabled to true", p.nodes.Cluster.Key)
			}
		}
	}
}

func (p pod) needsSeveralGPUNodes() bool {
	pods := countOf(p.Copies) * countOf(p.Together)
	gpus := pods * p.Asks(infra.GPUResource).Value
	return pods > 1 && p.runsOnlyOn(func(pool *infra.Pool) bool { return pool.GPUs().Known() && pool.GPUs().Value < gpus })
}

func checkIdentity(p pod) {
	name := p.Spec.Key("serviceAccountName")
	actsAs := p.find("ServiceAccount", name).Body.Get("metadata.annotations").Key("iam.gke.io/gcp-service-account")
	if cluster := p.nodes.Cluster; actsAs.Present() && cluster != nil && !p.isAutopilot() && !cluster.Input("enableAutopilot").Unknown() && cluster.Input("workloadIdentityConfig.workloadPool").Absent() {
		p.warnf(name, "the cluster %s has no Workload Identity, so the pod runs as its node, whatever its account's annotation; set workloadIdentityConfig.workloadPool", cluster.Key)
	}
	if actsAs.MayBeGiven() || name.Unknown() {
		return
	}
	for _, v := range p.volumes() {
		if !v.csi.Key("driver").Is(infra.BucketDriver) || v.csi.Key("readOnly").True() || v.at.Get("persistentVolumeClaim.readOnly").True() {
			continue
		}
		bucket := p.c.Stack.Related(v.source, gcptype.Bucket)
		if bucket == nil || p.c.Stack.GrantOf(infra.Holder{Name: p.Namespace() + "/" + p.account()}, catalog.PermissionNamed(infra.WriteObjects)) == nil {
			continue
		}
		if uniform := bucket.Input("uniformBucketLevelAccess"); uniform.Absent() || uniform.False() {
			p.warnf(v.at, "the pod's own identity can write only to a bucket with uniform access; set uniformBucketLevelAccess of the bucket %s to true", bucket.Key)
		}
	}
}
