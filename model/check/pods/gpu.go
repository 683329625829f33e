package pods

import (
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/program"
)

func gpuRules() []check.Rule {
	return []check.Rule{
		{
			Name:    "pod-gpu",
			Summary: "A pod on GPU nodes asks for a GPU, for only one where they are shared, and has a driver and the sharing that it selects.",
			Why:     "A node offers no GPU until it has a driver, and fails a container that asks for several turns on a time-shared one.",
			Source:  "https://github.com/GoogleCloudPlatform/container-engine-accelerators/tree/master/pkg/gpu/nvidia",
			Scope:   check.WholeProgram,
			Check:   eachPod(checkGPUs),
		},
		{
			Name:    "pod-tensor-parallel",
			Summary: "A model server is split over no more GPUs than its container has, and then has shared memory for them.",
			Why:     "The GPUs' processes talk through /dev/shm, which in a pod has 64 MB unless a volume is mounted there.",
			Source:  "https://github.com/vllm-project/production-stack/issues/276",
			Scope:   check.WholeProgram,
			Check:   eachPod(checkTensorParallel),
		},
	}
}

// gpuSetting is a field of a pool's first accelerator.
func gpuSetting(pool *infra.Pool, field string) program.Value {
	return pool.Machine.Config.Get("guestAccelerators[0]").Get(field)
}

func checkGPUs(p pod) {
	gpus := p.Asks(infra.GPUResource)
	if v := p.selected(infra.GPULabel); gpus.Absent() && v.Present() && p.Kind != "DaemonSet" && !p.Spec.Key("resourceClaims").MayBeGiven() && !p.Spec.Key("tolerations").MayBeGiven() {
		p.warnf(gpus.From, "the pod selects GPU nodes but asks for no GPU, so it gets none; set the limit %s", infra.GPUResource)
	}
	if !gpus.Known() {
		return
	}
	const strategy = "gpuSharingConfig.gpuSharingStrategy"
	for _, container := range p.Containers() {
		if v := container.Get("resources.limits").Key(infra.GPUResource); v.Number() > 1 && p.runsOnlyOn(func(pool *infra.Pool) bool { return gpuSetting(pool, strategy).Is("TIME_SHARING") }) {
			p.reportf(check.Error, v, "the pool's GPUs are time-shared, and a node then refuses a container that asks for more than 1")
		}
	}
	for _, pair := range [][2]string{
		{"cloud.google.com/gke-gpu-sharing-strategy", strategy},
		{"cloud.google.com/gke-max-shared-clients-per-gpu", "gpuSharingConfig.maxSharedClientsPerGpu"},
		{"cloud.google.com/gke-gpu-partition-size", "gpuPartitionSize"},
	} {
		if v := p.selected(pair[0]); v.String() != "" && p.runsOnlyOn(func(pool *infra.Pool) bool {
			has := gpuSetting(pool, pair[1])
			return !has.Unknown() && !strings.EqualFold(strings.ReplaceAll(has.String(), "_", "-"), v.String())
		}) {
			p.warnf(v, "no pool that suits the pod has %s: %s, so it stays Pending; set the accelerator's %s, or remove the selector", pair[0], v.String(), pair[1])
		}
	}
	if p.runsOnlyOn(func(pool *infra.Pool) bool {
		return gpuSetting(pool, "gpuDriverInstallationConfig.gpuDriverVersion").Is("INSTALLATION_DISABLED")
	}) && !p.declares("DaemonSet") && !p.hasUnreadObjects() {
		p.warnf(gpus.From, "the pool installs no GPU driver and the program has no installer, so the pod stays Pending; set the pool's gpuDriverVersion to DEFAULT")
	}
}

func checkTensorParallel(p pod) {
	for _, container := range p.Spec.Key("containers").Items() {
		gpus := container.Get("resources.limits").Key(infra.GPUResource).Number()
		if gpus <= 0 {
			continue
		}
		size, mounts := infra.TensorParallelSize(container), container.Key("volumeMounts")
		// Other kinds run one server over several pods.
		if size.Value > gpus && (p.Kind == "Deployment" || p.Kind == "Pod") && infra.NumberFlag(container, "--nnodes", "--distributed-executor-backend").Absent() {
			p.warnf(size.From, "the model is split over %d GPUs and the container has %d, so the server stops; make the two equal", size.Value, gpus)
		} else if size.Value > 1 && !mounts.Unknown() && !p.Spec.Key("hostIPC").MayBeGiven() && !slices.ContainsFunc(mounts.Items(), func(v program.Value) bool {
			return v.Key("mountPath").Unknown() || strings.TrimSuffix(v.Key("mountPath").String(), "/") == "/dev/shm"
		}) {
			p.warnf(mounts, "a model split over %d GPUs needs more than a pod's 64 MB of shared memory; mount an emptyDir with medium: Memory at /dev/shm", size.Value)
		}
	}
}
