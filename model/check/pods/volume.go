package pods

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/check/hardware"
	"github.com/tpuscope/tpuscope/model/check/location"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

func volumeRules() []check.Rule {
	return []check.Rule{
		{
			Name:    "pod-volume",
			Summary: "Each mount names a volume, and a disk is one that the pod's nodes can attach: its type, its zone and how it is shared.",
			Why:     "A disk that cannot attach leaves the pod in ContainerCreating. GKE's built-in storage classes make Persistent Disks, which v6e and TPU7x do not take.",
			Source:  gkeDocs + "concepts/persistent-volumes",
			Scope:   check.WholeProgram,
			Check:   eachPod(checkVolumes),
		},
		{
			Name:    "pod-bucket",
			Summary: "A pod that mounts a bucket has the driver's annotation, a cluster with the driver and Workload Identity, and a role on the bucket.",
			Why:     "The annotation adds the container that does the mounting, and it acts as the pod's Kubernetes service account, not as the node.",
			Source:  gkeDocs + "how-to/cloud-storage-fuse-csi-driver-setup",
			Scope:   check.WholeProgram,
			Check:   eachPod(checkBucketMounts),
		},
	}
}

// A volume is one of a pod's, followed through its claim as far as the program goes.
type volume struct {
	at, claim, csi program.Value // claim is the spec of its PersistentVolumeClaim
	source         program.Value // the bucket or the disk
}

func (p pod) volumes() []volume {
	var all []volume
	for _, v := range p.Spec.Key("volumes").Items() {
		found := volume{at: v, csi: v.Key("csi"), source: v.Get("csi.volumeAttributes.bucketName")}
		if name := v.Get("persistentVolumeClaim.claimName"); name.Present() {
			found.claim = p.find("PersistentVolumeClaim", name).Body.Key("spec")
			found.csi = p.find("PersistentVolume", found.claim.Key("volumeName")).Body.Get("spec.csi")
			found.source = found.csi.Key("volumeHandle")
		}
		all = append(all, found)
	}
	return all
}

func checkVolumes(p pod) {
	checkMounts(p)
	for _, v := range p.volumes() {
		modes := v.claim.Key("accessModes").Items()
		if p.hosts() > 1 && len(modes) == 1 && modes[0].Is("ReadWriteOnce") && !v.csi.Key("driver").Is(infra.BucketDriver) {
			p.warnf(v.at, "the claim is ReadWriteOnce, so only one of the slice's %d hosts can attach it; use ReadOnlyMany, a bucket or Filestore", p.hosts())
		}
		if v.csi.Key("driver").Is("pd.csi.storage.gke.io") {
			checkDisk(p, v)
		} else if v.claim.Key("volumeName").Absent() {
			checkStorageClass(p, v.at, v.claim.Key("storageClassName"))
		}
		checkStorageClass(p, v.at, v.at.Get("ephemeral.volumeClaimTemplate.spec.storageClassName"))
	}
	for _, claim := range p.Claims.Items() {
		checkStorageClass(p, claim, claim.Get("spec.storageClassName"))
	}
}

func checkMounts(p pod) {
	names := map[string]bool{}
	for _, v := range p.Spec.Key("volumes").Items() {
		names[v.Key("name").String()] = true
	}
	for _, v := range p.Claims.Items() {
		names[v.Get("metadata.name").String()] = true
	}
	if names[""] || p.Spec.Key("volumes").Unknown() || p.Claims.Unknown() || p.Body.Get("spec.volumeClaimPolicies").MayBeGiven() {
		return
	}
	for _, container := range p.Containers() {
		for _, mount := range container.Key("volumeMounts").Items() {
			// The bucket driver adds volumes of its own, and other controllers may.
			if v := mount.Key("name"); v.String() != "" && !names[v.String()] && !strings.HasPrefix(v.String(), "gke-") {
				p.reportf(check.ErrorUnless(p.Kind != "Job" && p.Kind != "Deployment" && p.Kind != "CronJob"), v, "the pod has no volume named %q; add it to volumes", v.String())
			}
		}
	}
}

func checkDisk(p pod, v volume) {
	zone := infra.SegmentAfter(v.source.String(), "zones")
	if disk := p.c.Stack.Related(v.source, gcptype.Disk); disk != nil {
		zone = p.c.Stack.Location(disk).Value
		checkDiskType(p, v.at, cmp.Or(infra.LastSegment(disk.Input("type").Written()), hardware.ProviderDiskType))
	}
	var places []infra.Fact[string]
	if p.runsOnlyOn(func(pool *infra.Pool) bool { places = append(places, pool.Places...); return true }) {
		location.CheckDisk(p.c, p.Place(v.at), zone, places)
	}
}

func builtInClasses() map[string]string {
	return map[string]string{"standard": "pd-standard", "standard-rwo": "pd-balanced", "premium-rwo": "pd-ssd"}
}

func checkStorageClass(p pod, at, name program.Value) {
	if name.Present() {
		checkDiskType(p, at, cmp.Or(p.find("StorageClass", name).Body.Get("parameters.type").String(), builtInClasses()[name.String()]))
	}
}

func checkDiskType(p pod, at program.Value, kind string) {
	var reason string
	if p.runsOnlyOn(func(pool *infra.Pool) bool {
		var severity check.Severity
		severity, reason = hardware.DiskMisfit(kind, pool.Machine.Series, false)
		return severity == check.Error
	}) {
		p.warnf(at, "the volume is a %s, and %s", kind, reason)
	}
}

func checkBucketMounts(p pod) {
	mounts := slices.DeleteFunc(p.volumes(), func(v volume) bool { return !v.csi.Key("driver").Is(infra.BucketDriver) })
	if len(mounts) == 0 {
		return
	}
	if v := p.Metadata.Key("annotations").Key(infra.BucketAnnotation); !v.Unknown() && !strings.EqualFold(v.String(), "true") {
		p.warnf(v, "a bucket is mounted only if the pod itself has the annotation %s: \"true\"; set it", infra.BucketAnnotation)
	}
	checkBucketDriver(p, mounts[0].at)
	_, readsMuch := p.device()
	for _, v := range mounts {
		asPod := v.csi.Get("volumeAttributes.hostNetworkPodKSA")
		bucket := p.c.Stack.Related(v.source, gcptype.Bucket)
		switch onHost := p.Spec.Key("hostNetwork"); {
		case v.source.Absent() || strings.Contains(v.source.Written(), "/"):
			p.warnf(v.at, "the volume needs the bucket's bare name in %s, with no gs:// and no folder", v.source.Name())
		case onHost.True() && asPod.Absent():
			p.c.Notef(p.Place(onHost), "on the host's network the bucket is mounted as the node's account, unless the volume has the attribute hostNetworkPodKSA: \"true\"")
		case bucket != nil && !onHost.Unknown() && !p.mayList(v.source):
			p.warnf(v.at, "the program gives the pod's service account %s no role that lists the bucket %s, so it cannot mount it; grant its principal roles/storage.objectUser", p.account(), bucket.Key)
		}
		if bucket != nil {
			location.CheckBucket(p.c, p.Place(v.at), bucket, p.region(), readsMuch)
		}
	}
}

func checkBucketDriver(p pod, at program.Value) {
	if cluster := p.nodes.Cluster; cluster != nil && !cluster.Input("enableAutopilot").True() && !cluster.Input("enableAutopilot").Unknown() {
		if v := cluster.Input("addonsConfig.gcsFuseCsiDriverConfig.enabled"); v.Absent() || v.False() {
			p.warnf(at, "the cluster %s lacks the driver that mounts buckets; set its addonsConfig.gcsFuseCsiDriverConfig.enabled to true", cluster.Key)
		}
		if cluster.Input("workloadIdentityConfig.workloadPool").Absent() {
			p.warnf(at, "mounting a bucket needs Workload Identity; set workloadIdentityConfig.workloadPool of the cluster %s", cluster.Key)
		}
	}
	if p.runsOnlyOn(func(pool *infra.Pool) bool {
		return pool.Machine.Config.Get("workloadMetadataConfig.mode").Is("GCE_METADATA")
	}) {
		p.warnf(at, "mounting a bucket needs Workload Identity, which the pod's pool turns off; set its workloadMetadataConfig.mode to GKE_METADATA")
	}
}

func (p pod) account() string { return cmp.Or(p.Spec.Key("serviceAccountName").String(), "default") }

// mayList is false when neither the pod's account, nor a Google account that it acts as, can list a bucket.
func (p pod) mayList(bucket program.Value) bool {
	stack := p.c.Stack
	mayHold := func(holder infra.Holder) bool {
		return stack.MayHold(holder, catalog.PermissionNamed(infra.ListObjects), stack.AssetAt(bucket, gcptype.Bucket))
	}
	name, namespace := p.Spec.Key("serviceAccountName"), p.Namespace()
	if provider := p.Resource.Option("provider").Target(); provider != nil && provider.Input("namespace").MayBeGiven() && p.Body.Get("metadata.namespace").Absent() {
		namespace = provider.Input("namespace").String()
	}
	if name.Unknown() || namespace == "" || p.Spec.Key("serviceAccount").MayBeGiven() || mayHold(infra.Holder{Name: namespace + "/" + p.account()}) {
		return true
	}
	declared := p.find("ServiceAccount", name).Body
	actsAs := declared.Get("metadata.annotations").Key("iam.gke.io/gcp-service-account")
	if account := stack.Related(actsAs, gcptype.Account); account != nil {
		return mayHold(infra.Holder{Account: account})
	}
	return actsAs.MayBeGiven() || declared.Absent() && stack.GrantsRole("roles/iam.workloadIdentityUser")
}
