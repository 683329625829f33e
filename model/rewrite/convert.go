package rewrite

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/form"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/recipe"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

// Where each kind keeps a setting, below the block that describes the machines. "" is nowhere.
var (
	bootsFrom       = [kinds]string{"runtimeVersion", node + "runtimeVersion", bootDisk + "image", "disks[0].sourceImage"}
	bootDiskType    = [kinds]string{instance: bootDisk + "type", group: "disks[0].diskType", pool: "nodeConfig.diskType"}
	reservationName = [kinds]string{instance: reserved, group: reserved, pool: "nodeConfig.reservationAffinity.values"}
	tags            = [kinds]string{"tags", "", "tags", "tags", "nodeConfig.tags"}
	metadata        = [kinds]string{"metadata", "", "metadata", "metadata", "nodeConfig.metadata"}

	settings = [][kinds]string{
		{"description", node + "description", "description", "instanceDescription", ""},
		{"labels", "", "labels", "labels", "nodeConfig.resourceLabels"},
		tags,
		{"serviceAccount.email", "", "serviceAccount.email", "serviceAccount.email", "nodeConfig.serviceAccount"},
		{"serviceAccount.scopes", "", "serviceAccount.scopes", "serviceAccount.scopes", "nodeConfig.oauthScopes"},
		{secureBoot, "", secureBoot, secureBoot, "nodeConfig." + secureBoot},
		{instance: integrity, group: integrity, pool: "nodeConfig." + integrity},
		bootDiskType,
		{instance: bootDisk + "size", group: "disks[0].diskSizeGb", pool: "nodeConfig.diskSizeGb"},
		{instance: bootDisk + "provisionedIops", group: "disks[0].provisionedIops", pool: "nodeConfig.bootDisk.provisionedIops"},
		{instance: bootDisk + "provisionedThroughput", group: "disks[0].provisionedThroughput", pool: "nodeConfig.bootDisk.provisionedThroughput"},
		{instance: bootDisk + "labels", group: "disks[0].labels"},
		{instance: "bootDisk.autoDelete", group: "disks[0].autoDelete"},
		{instance: "bootDisk.deviceName", group: "disks[0].deviceName"},
		{instance: "bootDisk.kmsKeySelfLink", group: "disks[0].diskEncryptionKey.kmsKeySelfLink", pool: "nodeConfig.bootDiskKmsKey"},
		{instance: "minCpuPlatform", group: "minCpuPlatform", pool: "nodeConfig.minCpuPlatform"},
		{instance: "params.resourceManagerTags", group: "resourceManagerTags", pool: "nodeConfig.resourceManagerTags"},
	}
)

const (
	node       = "tpu.nodeSpecs[0].node."
	bootDisk   = "bootDisk.initializeParams."
	reserved   = "reservationAffinity.specificReservation.values"
	secureBoot = "shieldedInstanceConfig.enableSecureBoot"
	integrity  = "shieldedInstanceConfig.enableIntegrityMonitoring"

	// Fields of a resource that say what is ordered and where, and that the new one says in its own way.
	orderFields = "zone region location cluster nodeLocations distributionPolicyZones distributionPolicyTargetShape baseInstanceName versions targetSize " +
		"targetSizePolicies resourcePolicies.workloadPolicy nodeCount initialNodeCount placementPolicy tpu.nodeSpecs[0].parent tpu.nodeSpecs[0].nodeId"
	// What a recipe writes so that a pool works in its cluster.
	poolFields = "maxPodsPerNode nodeConfig.gvnic nodeConfig.workloadMetadataConfig"
)

// A conversion carries an order's settings to resources of other types.
type conversion struct {
	*writer
	from *order
	at   site
	// handled holds the places whose values are carried over, or are said in another way.
	handled map[string]bool
}

// convert writes the order anew, under the same key, and names what it cannot carry over.
func (w *writer) convert(o *order, parts recipe.Parts) site {
	at := site{kind: kindOfToken()[parts.Main.Token], token: parts.Main.Token, inputs: o.inputs.Absolute(), hostToken: hostOf(parts).Token}
	typePath, _ := o.main.Part("type")
	w.put(typePath, program.Expression(at.token))
	w.put(at.inputs, o.inProject(parts.Main.Properties))
	if at.host = at.inputs; at.kind == group {
		key := w.freeKey(o.main.Key + "-template")
		w.declarePart(key, o, parts.Template)
		at.host = o.main.Path().Parent().Key(key).Key("properties")
		w.put(below(at.inputs, "versions[0].instanceTemplate"), program.ReferenceTo(key, "selfLink"))
		w.put(at.inputs.Key("baseInstanceName"), cmp.Or(o.inputs.Key("name").Node(), program.Text(form.CloudName(o.main.Key, 58))))
		if !w.to.Slice.MultiHost() {
			w.put(at.inputs.Key("targetSize"), program.Integer(o.nodes))
		}
	}
	if o.template != nil {
		w.spare = append(w.spare, o.template.Key)
	}
	w.joinCluster(o, at)
	c := &conversion{w, o, at, map[string]bool{}}
	c.carrySettings()
	c.carryMetadata()
	c.carryInterfaces()
	c.carryDisks()
	c.carryOptions(parts.Main.Options)
	c.nameTheRest()
	w.note("%s becomes a %s. Pulumi makes it before it deletes the old one, so both need quota for a while.", o.main.Key, at.token)
	return at
}

// written is a value as another field can repeat it. Inside a block that a variable supplies, that is a reference.
func (w *writer) written(v program.Value) *program.Node {
	if v.Absent() || v.Node() != nil {
		return v.Node()
	}
	path := v.Absolute()
	for end := len(path) - 1; end > entryDepth && v.Present(); end-- {
		if ref := w.doc.Root().At(path[:end]).Ref(); ref != nil {
			return program.Expression(program.Ref{Root: ref.Root, Path: ref.Path.Join(path[end:])}.String())
		}
	}
	return nil
}

func (c *conversion) handle(values ...program.Value) {
	for _, v := range values {
		c.handled[v.Absolute().String()] = true
	}
}

// carry moves a value to a field of the new machines, if the SDK has that field.
func (c *conversion) carry(v program.Value, field string) {
	if field != "" && hasInput(c.at.hostToken, program.MustPath(field), c.opts) {
		c.carryAs(v, below(c.at.host, field), c.written(v))
	}
}

func (c *conversion) carryAs(v program.Value, to program.Path, value *program.Node) {
	if value != nil {
		c.put(to, value)
		c.handle(v)
		c.moves = append(c.moves, move{v.Absolute(), to})
	}
}

func hasInput(token string, path program.Path, opts check.Options) bool {
	return gcptype.In(token, opts.SDK).Inputs().At(path.Steps()...) != nil
}

func (c *conversion) carrySettings() {
	o, at := c.from, c.at
	if o.inputs.Key("name").Absent() {
		c.put(at.inputs.Key("name"), nil)
	}
	for _, field := range []string{"name", "project", "deletionPolicy"} {
		if v := o.inputs.Key(field); hasInput(at.token, program.PathOf(field), c.opts) {
			c.carryAs(v, at.inputs.Key(field), v.Node())
		}
	}
	rows := settings
	if o.Route == c.to.Route {
		rows = append(slices.Clone(rows), bootsFrom)
	}
	if c.to.Capacity == recipe.Reservation {
		rows = append(slices.Clone(rows), reservationName)
	}
	for _, row := range rows {
		if row[o.kind] != "" {
			c.carry(o.host.Get(row[o.kind]), row[at.kind])
		}
	}
	if old, now := strings.Fields(followSlice[o.kind]), strings.Fields(followSlice[at.kind]); len(old) > 0 {
		c.moves = append(c.moves, move{below(o.host.Absolute(), old[0]), below(at.host, now[0])})
	}
	if bootsFrom[o.kind] != "" && bootsFrom[at.kind] != "" {
		c.moves = append(c.moves, move{below(o.host.Absolute(), bootsFrom[o.kind]), below(at.host, bootsFrom[at.kind])})
	}
	for field := range strings.FieldsSeq(followSlice[o.kind] + " " + followCapacity[o.kind] + " " + poolFields + " region") {
		c.handle(o.host.Get(field))
	}
	for field := range strings.FieldsSeq(orderFields) {
		c.handle(o.inputs.Get(field))
	}
	if disk := o.host.Get("nodeConfig.diskType"); o.kind == pool && slices.Index(o.read.Machine.Series.BootDisks(), disk.String()) == 0 {
		c.handle(disk) // the usual one
	}
	if o.template != nil {
		c.handle(o.host.Key("project"), o.host.Key("name"), o.host.Key("namePrefix"))
	}
	if o.nodes > 1 && at.kind != group && at.kind != pool && !c.to.Slice.MultiHost() {
		c.lose("the count of %s: it had %d VMs, and a %s is one slice", o.main.Key, o.nodes, at.token)
	}
	if o.Route == catalog.ComputeEngine && o.host.Key("serviceAccount").Absent() {
		c.note("%s ran as no account, and now runs as the project's default one.", o.main.Key)
	}
}

// Source: https://docs.cloud.google.com/kubernetes-engine/docs/reference/rest/v1/NodeConfig, under metadata.
var keptForGKE = []string{
	"cluster-location", "cluster-name", "cluster-uid", "configure-sh", "containerd-configure-sh", "enable-os-login",
	"gci-ensure-gke-docker", "gci-metrics-enabled", "gci-update-strategy", "instance-template", "kube-env", "startup-script", "user-data",
}

func (c *conversion) carryMetadata() {
	const legacy = "disable-legacy-endpoints" // GKE adds it, and the provider then replaces a pool whose metadata lacks it
	if metadata[c.from.kind] == "" || metadata[c.at.kind] == "" {
		return
	}
	old, to := c.from.host.Get(metadata[c.from.kind]), below(c.at.host, metadata[c.at.kind])
	script := c.from.host.Key("metadataStartupScript")
	if c.from.kind != pool && c.at.kind != pool {
		c.carry(old, metadata[c.at.kind])
		if c.carry(script, "metadataStartupScript"); c.at.kind == tpuVM && script.Present() && (old.Absent() || old.Literal()) {
			c.carryAs(script, to.Key("startup-script"), script.Node())
		}
		return
	}
	for _, key := range old.Keys() {
		if v := old.Key(key); key == legacy {
			c.handle(v)
		} else if c.at.kind != pool || !slices.Contains(keptForGKE, key) {
			c.carryAs(v, to.Key(key), c.written(v))
		}
	}
	if c.at.kind == pool && c.root.At(to) != nil {
		c.put(to.Key(legacy), program.Text("true"))
	}
}

// carryInterfaces keeps each VM on its networks, and as private or as public as it was.
func (c *conversion) carryInterfaces() {
	nics := c.from.interfaces(c.stack)
	if c.at.kind == pool {
		c.carryToPool(nics[0])
		return
	}
	if c.at.kind != tpuVM {
		c.put(c.at.host.Key("networkInterfaces"), program.ListOf())
	}
	c.put(c.at.host.Key("networkConfig"), nil)
	for i, nic := range nics {
		to := c.at.host.Key("networkInterfaces").Index(i)
		if c.at.kind == tpuVM && len(nics) == 1 {
			to = c.at.host.Key("networkConfig")
		} else if c.at.kind == tpuVM {
			to = c.at.host.Key("networkConfigs").Index(i)
		}
		c.carryAs(nic.Network, to.Key("network"), c.written(nic.Network))
		c.carryAs(nic.Subnet, to.Key("subnetwork"), c.written(nic.Subnet))
		if c.from.kind != pool && len(nic.Address.Path()) > 0 {
			block := c.from.host.At(nic.Address.Absolute().Parent()[len(c.from.host.Absolute()):])
			c.carryAs(block.Key("queueCount"), to.Key("queueCount"), c.written(block.Key("queueCount")))
			// The TPU API says this of each interface, and Compute Engine of the VM.
			forwards, holder := program.FirstGiven(block.Key("canIpForward"), c.from.host.Key("canIpForward")), c.at.host
			if c.at.kind == tpuVM {
				holder = to
			}
			if i == 0 || c.at.kind == tpuVM {
				c.carryAs(forwards, holder.Key("canIpForward"), c.written(forwards))
			}
		}
		// A pool of a cluster that is made elsewhere may be either, and private is the safe reading.
		if nic.Private || nic.Public || nic.Address.Absent() {
			c.handle(nic.Address)
		}
		switch {
		case c.at.kind == tpuVM:
			c.put(to.Key("enableExternalIps"), program.Boolean(nic.Public))
			c.moves = append(c.moves, move{nic.Address.Absolute(), to.Key("enableExternalIps")})
			if address := nic.Address.Get("[0].natIp"); address.Present() {
				c.lose("%s: a TPU VM cannot choose its address", nameOf(address.Absolute()))
			}
		case nic.Public && c.from.Route == catalog.ComputeEngine:
			c.carryAs(nic.Address, to.Key("accessConfigs"), c.written(nic.Address))
		case nic.Public:
			c.put(below(to, "accessConfigs[0].networkTier"), program.Text("PREMIUM"))
		}
		if nic.Network.Absent() && nic.Subnet.Absent() && c.at.kind != tpuVM {
			c.put(to.Key("network"), program.Text("default"))
		}
	}
	if c.from.kind == pool && c.from.read.Pool.Cluster == nil && nics[0].Subnet.Absent() {
		c.note("The network of the cluster is not in the program, so %s is on the default network, with no public address unless the pool had one.", c.from.main.Key)
	}
	if c.at.kind == group && !nics[0].Subnet.Absent() && c.to.Zone != "" {
		c.put(c.at.host.Key("region"), program.Text(catalog.RegionOf(c.to.Zone))) // where the provider looks for the subnet
	}
}

func (c *conversion) carryToPool(nic infra.Attachment) {
	onSubnet := c.supports[c.from.main.Key].OnSubnet
	if onSubnet {
		c.handle(nic.Subnet)
	} else {
		c.carry(nic.Subnet, "networkConfig.subnetwork")
	}
	if onSubnet || nic.Network.Is("default") || !nic.Subnet.Absent() {
		c.handle(nic.Network)
	}
	if nic.Private || nic.Public {
		c.handle(nic.Address)
	}
	if nic.Public {
		c.note("Whether the nodes of %s have public addresses is now up to their cluster.", c.from.main.Key)
	}
}

// carryOptions follows the fields that options name, and drops what can only mean the old resource.
func (c *conversion) carryOptions(fresh *program.Node) {
	o := c.from
	for _, name := range []string{"ignoreChanges", "replaceOnChanges", "hideDiffs", "additionalSecretOutputs"} {
		list := o.main.Option(name)
		if !list.Absent() && !list.Literal() {
			continue
		}
		var kept []*program.Node
		for _, item := range list.Items() {
			path, err := program.ParsePath(item.String())
			to := c.movedTo(o.inputs.Absolute().Join(path))
			switch {
			case o.kind == instance && item.Is(bootsFrom[instance]):
			case err != nil || item.Is("*") || hasInput(c.at.token, path, c.opts):
				kept = append(kept, item.Node())
			case to.HasPrefix(c.at.inputs):
				kept = append(kept, program.Text(to[len(c.at.inputs):].String()))
			default:
				c.lose("%s in %s: a %s has no such field", item, nameOf(list.Absolute()), c.at.token)
			}
		}
		if added := fresh.Get(name); added != nil && len(kept) == 0 {
			c.put(list.Absolute(), added)
		} else if added != nil {
			c.put(list.Absolute(), program.ListOf(append(kept, added.Items()...)...))
		} else if len(kept) > 0 {
			c.put(list.Absolute(), program.ListOf(kept...))
		} else {
			c.put(list.Absolute(), nil)
		}
	}
	for _, name := range []string{"import", "aliases"} {
		if option := o.main.Option(name); option.Node() != nil {
			c.put(option.Absolute(), nil)
			c.lose("%s: it means a resource of the old type", nameOf(option.Absolute()))
		}
	}
}

// movedTo is the new place of what was at a path, or nil.
func (w *writer) movedTo(path program.Path) program.Path {
	for _, m := range w.moves {
		if len(m.from) > entryDepth && path.HasPrefix(m.from) {
			return m.to.Join(path[len(m.from):])
		}
	}
	return nil
}

// nameTheRest goes through what is not yet handled. An instance and a template have most fields in common.
func (c *conversion) nameTheRest() {
	o, stock := c.from, c.from.stock(c.opts)
	var visit func(v program.Value, base program.Path, usual *program.Node, isHost bool)
	visit = func(v program.Value, base program.Path, usual *program.Node, isHost bool) {
		path := v.Absolute()[len(base):]
		switch {
		case v.Absent() || c.handled[v.Absolute().String()] || v.Node() != nil && v.Node().Equal(usual.At(path)):
		case len(v.Keys()) > 0 && !v.Secret():
			for _, key := range v.Keys() {
				visit(v.Key(key), base, usual, isHost)
			}
		case v.Get("[0]").Kind() == program.Map && !v.Secret():
			for _, item := range v.Items() {
				visit(item, base, usual, isHost)
			}
		case isHost && o.Route == catalog.ComputeEngine && o.Route == c.to.Route && hasInput(c.at.hostToken, path, c.opts) && !c.endsWithCapacity(path):
			c.carry(v, path.String())
		case v.Name() == "runtimeVersion":
			c.lose("%s: %s has no runtimes, so install what yours had", nameOf(v.Absolute()), c.to.Route)
		case c.endsWithCapacity(path):
			c.lose("%s: it went with %s", nameOf(v.Absolute()), o.Capacity)
		default:
			c.lose("%s", nameOf(v.Absolute()))
		}
	}
	visit(o.host, o.host.Absolute(), hostOf(stock).Properties, true)
	if o.template != nil {
		visit(o.inputs, o.inputs.Absolute(), stock.Main.Properties, false)
	}
}

// endsWithCapacity reports that a field belongs to the capacity model that the order leaves.
func (c *conversion) endsWithCapacity(path program.Path) bool {
	name := path.String()
	return c.from.Capacity != c.to.Capacity && (strings.Contains(name, "reservationAffinity") ||
		waits(c.to.Capacity) && (strings.HasPrefix(name, "scheduling.maxRunDuration") || strings.HasPrefix(name, "scheduling.instanceTermination")))
}
