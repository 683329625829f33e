package gcp

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	tpu "google.golang.org/api/tpu/v2"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/live"
	"github.com/tpuscope/tpuscope/model/schema"
)

const longestTPUName = 63

func (d *description) fromNode(node *tpu.Node) error {
	if node.QueuedResource != "" {
		d.note("This VM was made by the queued resource %s, which deletes it in the end; consider adopting that instead.", infra.LastSegment(node.QueuedResource))
	}
	for _, disk := range node.DataDisks {
		if d.mode == live.Copy && disk != nil && disk.Mode != "READ_ONLY" {
			d.note("The original writes to the disk %s, so the copy needs a disk of its own.", infra.LastSegment(disk.SourceDisk))
		}
	}
	d.cleanNode(node)
	if err := d.read("gcp:tpu:V2Vm", node); err != nil {
		return err
	}
	d.settings["name"], d.settings["zone"] = d.newID(d.name.ID, longestTPUName), d.name.Location
	return nil
}

// cleanNode clears outputs, and what the server chose.
func (d *description) cleanNode(node *tpu.Node) {
	node.Name, node.Id, node.ApiVersion, node.CreateTime, node.ProtectionTier = "", 0, "", "", ""
	node.State, node.Health, node.HealthDescription, node.Symptoms, node.UpcomingMaintenance = "", "", "", nil, nil
	node.NetworkEndpoints, node.QueuedResource, node.MultisliceNode = nil, "", false

	// A TPU VM reports its subnet's range here. A chosen one is a /29, which a copy cannot share.
	if d.mode == live.Copy || !strings.HasSuffix(node.CidrBlock, "/29") {
		node.CidrBlock = ""
	}
	chooseTypeOrConfig(node)
	if len(node.NetworkConfigs) > 1 {
		node.NetworkConfig = nil
	} else if node.NetworkConfig != nil {
		node.NetworkConfigs = nil
	}
	if network := node.NetworkConfig; network != nil {
		network.Network, network.Subnetwork = d.unlessDefaultNetwork(network.Network), d.unlessDefaultNetwork(network.Subnetwork)
	}
	if account := node.ServiceAccount; account != nil {
		account.Email = unlessDefaultAccount(account.Email)
		account.Scope = unlessDefaultScopes(account.Scope, "cloud-platform devstorage.read_write logging.write pubsub service.management servicecontrol")
	}
	for _, disk := range node.DataDisks {
		if disk != nil && disk.Mode != "READ_ONLY" {
			disk.Mode = ""
		}
	}
}

// chooseTypeOrConfig keeps one of the two, since the API reports both and the
// provider takes one. The type will do unless the shape is a custom one.
func chooseTypeOrConfig(node *tpu.Node) {
	if node.AcceleratorType == "" || node.AcceleratorConfig == nil {
		return
	}
	named, err := catalog.Embedded().Slice(node.AcceleratorType)
	if err != nil || node.AcceleratorConfig.Topology == "" || named.Topology.String() == node.AcceleratorConfig.Topology {
		node.AcceleratorConfig = nil
	} else {
		node.AcceleratorType = ""
	}
}

func (d *description) fromQueued(request *tpu.QueuedResource) error {
	specs := nodeSpecs(request)
	if len(specs) == 0 {
		return fmt.Errorf("%s asks for no node, so there is nothing to adopt", d.name)
	}
	if terms := termsOf(request, specs); terms != nil && d.mode == live.Copy {
		return d.fromQueuedOnTerms(request, specs, terms)
	} else if terms != nil {
		d.note("The original is Spot or reserved, which Pulumi's queued resource cannot say. Were Pulumi to replace it, the new one would be on demand, so it is protected.")
		d.protect = true
	} else if d.mode == live.Copy {
		d.note("The copy is on demand. If the original is flex-start, which only the alpha API tells, it costs less and ends by itself; for that, use the recipe gce-tpu.")
	}
	request.Name, request.CreateTime, request.State = "", "", nil
	for i, spec := range specs {
		spec.Parent = d.name.Parent() // the server puts the project's number here
		if d.mode == live.Copy {
			spec.NodeId = d.copyNodeID(spec, i)
		}
		d.cleanNode(spec.Node)
		if err := nameBySize(spec.Node); err != nil {
			return err
		}
	}
	if err := d.read("gcp:tpu:V2QueuedResource", request); err != nil {
		return err
	}
	// These two say what they mean by being there, even when empty.
	if request.Spot != nil {
		d.settings["spot"] = true
	}
	if request.Guaranteed != nil && request.Guaranteed.MinDuration == "" {
		d.settings["guaranteed"] = true
	}
	d.settings["name"], d.settings["zone"] = d.newID(d.name.ID, longestTPUName), d.name.Location
	return nil
}

// termsOf is the capacity model of a queued resource, as a TPU VM says it. It is nil for on demand.
func termsOf(request *tpu.QueuedResource, specs []*tpu.NodeSpec) *tpu.SchedulingConfig {
	for _, spec := range specs {
		if own := spec.Node.SchedulingConfig; own != nil && (own.Spot || own.Preemptible || own.Reserved) {
			return own
		}
	}
	switch {
	case request.Spot != nil:
		return &tpu.SchedulingConfig{Spot: true}
	case request.Guaranteed != nil || request.ReservationName != "":
		return &tpu.SchedulingConfig{Reserved: true}
	}
	return nil
}

// fromQueuedOnTerms copies a Spot or reserved request as a TPU VM, since Pulumi's queued resource is always on demand.
func (d *description) fromQueuedOnTerms(request *tpu.QueuedResource, specs []*tpu.NodeSpec, terms *tpu.SchedulingConfig) error {
	if len(specs) > 1 || specs[0].MultisliceParams != nil {
		return fmt.Errorf("%s asks for several Spot or reserved slices, and a copy in Pulumi would be on demand, at the full price; adopt each of its TPU VMs, or take it over with --import", d.name)
	}
	d.note("Pulumi's queued resource is always on demand, so the copy is a TPU VM on the original's terms. It fails instead of waiting when there is no capacity.")
	if request.ReservationName != "" {
		d.cannotExpress("reservationName", request.ReservationName)
	}
	specs[0].Node.SchedulingConfig = terms
	return d.fromNode(specs[0].Node)
}

func (d *description) copyNodeID(spec *tpu.NodeSpec, index int) string {
	if spec.NodeId == "" {
		return d.newID(fmt.Sprintf("%s-%d", d.name.ID, index), longestTPUName)
	}
	return d.newID(spec.NodeId, longestTPUName)
}

// nameBySize gives a node of a queued resource a type, since the provider has
// no topology there and would order a v2-8. A custom shape stays, to be listed as unexpressed.
func nameBySize(node *tpu.Node) error {
	config := node.AcceleratorConfig
	if config == nil {
		return nil
	}
	facts := catalog.Embedded()
	topology, _ := catalog.ParseTopology(config.Topology)
	if g, ok := facts.Generation(config.Type); ok {
		for _, s := range facts.SlicesOf(g) {
			if s.Name == "" || s.Chips != topology.Chips() {
				continue
			}
			if node.AcceleratorType = s.Name; s.Topology == topology {
				node.AcceleratorConfig = nil
			}
			return nil
		}
	}
	return errors.New(plain(fmt.Sprintf("Pulumi's queued resource needs an accelerator type, and none is known for %s %s; adopt its TPU VM instead", config.Type, config.Topology)))
}

// fromLegacyNode imports a Node as it is, on the last SDK that has the type.
// Google creates no more of them, so a copy is the TPU VM that would replace it.
func (d *description) fromLegacyNode(node *tpu.Node, serviceNetworking bool) error {
	version := node.RuntimeVersion
	if d.mode == live.Copy {
		node.RuntimeVersion = runtimeForTensorFlow(node.AcceleratorType, version)
		d.note("Google no longer creates legacy Nodes, so the copy is a TPU VM on %s (the Node has TensorFlow %s). Code runs on the VM itself.", node.RuntimeVersion, version)
		if serviceNetworking {
			d.cannotExpress("useServiceNetworking", true)
		}
		return d.fromNode(node)
	}
	d.cleanNode(node)
	network := node.NetworkConfig
	node.RuntimeVersion, node.NetworkConfig, node.ServiceAccount = "", nil, nil
	if err := d.read("gcp:tpu:Node", node); err != nil {
		return err
	}
	d.settings["name"], d.settings["zone"], d.settings["tensorflowVersion"] = d.name.ID, d.name.Location, version
	if network != nil && network.Network != "" {
		d.settings["network"] = network.Network
	}
	if d.settings["useServiceNetworking"] = serviceNetworking; serviceNetworking {
		delete(d.settings, "cidrBlock")
	}
	var err error
	d.sdk, err = schema.ParseTarget(schema.TypeHistory(d.token).Last())
	d.note("gcp:tpu:Node was removed after pulumi-gcp %s, so use this program with --sdk %d.", d.sdk.Version(), d.sdk.Major())
	return err
}

// runtimeForTensorFlow is the runtime with a Node's version of TensorFlow, or else the recommended one.
func runtimeForTensorFlow(acceleratorType, version string) string {
	facts := catalog.Embedded()
	if s, err := facts.Slice(acceleratorType); err == nil {
		if runtime, _ := facts.RuntimeForTensorFlow(s, version); runtime != nil {
			return runtime.Name
		}
	}
	return "tpu-vm-tf-" + version
}

// unlessDefaultNetwork clears the project's own default network or subnet, but
// not one of that name in a Shared VPC's host project.
func (d *description) unlessDefaultNetwork(link string) string {
	link = relativeLink(link)
	if link == "default" || infra.LastSegment(link) == "default" && strings.HasPrefix(link, "projects/"+d.name.Project+"/") {
		return ""
	}
	return link
}

// relativeLink drops the host and version from a Compute Engine URL.
func relativeLink(link string) string {
	if _, rest, ok := strings.Cut(link, "/projects/"); ok {
		return "projects/" + rest
	}
	return link
}

func unlessDefaultAccount(email string) string {
	if email == "default" || strings.HasSuffix(email, "-compute@developer.gserviceaccount.com") {
		return ""
	}
	return email
}

// unlessDefaultScopes clears scopes that are exactly one of the default sets, each given as sorted names.
func unlessDefaultScopes(scopes []string, defaults ...string) []string {
	var names []string
	for _, scope := range scopes {
		names = append(names, infra.LastSegment(scope))
	}
	slices.Sort(names)
	if slices.Contains(defaults, strings.Join(names, " ")) {
		return nil
	}
	return scopes
}
