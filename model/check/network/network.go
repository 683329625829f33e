package network

import (
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/lazy"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

const privateAccessSource = check.GoogleDocs + "vpc/docs/private-google-access"

var networkedTypes = []string{gcptype.V2Vm, gcptype.Queued, gcptype.Instance, gcptype.Template, gcptype.RegionTemplate}

var networkRules = []check.Rule{
	{
		Name:    "network-google-access",
		Summary: "A TPU with no external address is on a subnet with Private Google Access or NAT.",
		Why:     "Without one it cannot reach Cloud Storage or any other Google API. The setting is off on a new subnet.",
		Source:  privateAccessSource,
		Types:   networkedTypes,
		Check:   checkGoogleAccess,
	},
	{
		Name:    "network-internet",
		Summary: "A VM whose startup script downloads from the internet has an external address or NAT.",
		Why:     "Private Google Access reaches Google's APIs only. The VM is created and billed, and its script fails unseen.",
		Source:  privateAccessSource,
		Types:   networkedTypes,
		Check:   checkInternetAccess,
	},
	{
		Name:    "network-subnet",
		Summary: "A VM's subnet is in its region and its network, and is named when the network makes none of its own.",
		Why:     "A subnet serves one region of one network.",
		Source:  check.ProviderDocs + "compute_instance.html.markdown",
		Types: []string{
			gcptype.Batch, gcptype.DataprocCluster, gcptype.CloudRunService, gcptype.GKECluster,
			gcptype.V2Vm, gcptype.Queued, gcptype.Instance, gcptype.Template, gcptype.RegionTemplate,
		},
		Check: checkSubnets,
	},
	{
		Name:    "network-egress",
		Summary: "The network has a default route, and no firewall rule that cuts its VMs off from Google's APIs.",
		Why:     "Even a VM with no external address reaches Google's APIs by the route to the internet gateway. Without it a TPU or a Dataproc node cannot report in or read Cloud Storage.",
		Source:  check.GoogleDocs + "dataproc/docs/concepts/network",
		Types:   []string{gcptype.V2Vm, gcptype.Queued, gcptype.Batch, gcptype.DataprocCluster, gcptype.GKECluster},
		Check:   checkEgress,
	},
}

// privateVMs returns the first interface, which has the default route, of each VM with no external address.
func privateVMs(c *check.Checker) []infra.Attachment {
	var first []infra.Attachment
	for _, vm := range c.Stack.Attachments(c.Resource) {
		if vm.Private() {
			first = append(first, vm[0])
		}
	}
	return first
}

func checkGoogleAccess(c *check.Checker) {
	if machines := c.Stack.Machines(c.Resource); len(machines) > 0 && machines[0].Series.TPUGeneration == "" {
		return
	}
	for _, a := range privateVMs(c) {
		switch found := c.Stack.Reach(a); {
		case found.GoogleAPIs:
		case found.Subnet != nil:
			OfferGoogleAccess(c.Warnf(a.Subnet, "the TPU has no external address, and the subnet %s has neither Private Google Access nor NAT, so it cannot reach Google's APIs; set privateIpGoogleAccess there", found.Subnet.Key), found.Subnet)
		case found.Declared:
			c.Warnf(a.Network, "the TPU has no external address, and this network's automatic subnets have no Private Google Access; declare a subnet with privateIpGoogleAccess, or set %s", a.Address.Name())
		default:
			c.Notef(a.Address, "with no external address the TPU needs Private Google Access on its subnet, and NAT to install packages; otherwise set %s", a.Address.Name())
		}
	}
}

var downloadWords = []string{"install", "apt", "git clone", "docker pull", "curl", "wget"}

const installers = `(?:pip3?|conda|npm) install|apt(?:-get)? (?:-\S+ )*(?:update|install)|git clone|docker pull`

var downloadPattern = lazy.Pattern(`(?m)^[^#\n]*?\b((?:` + installers + `)\b|(?:curl|wget)\b[^\n]*https?://)[^\n]*`)

// InternetCommand returns the first command of a script that needs more than Google's own hosts, or "".
func InternetCommand(script string) string {
	if strings.Contains(script, "_proxy=") || strings.Contains(script, "_PROXY=") {
		return ""
	}
	nearby := []string{"googleapis.com", "pkg.dev", "gcr.io", "//metadata", "//169.254.", "//localhost", "//127.", "//10.", ".internal", "--no-index", ".whl"}
	for line := range strings.Lines(script) {
		// The pattern is slow, and a script is read again on every key.
		if !slices.ContainsFunc(downloadWords, func(word string) bool { return strings.Contains(line, word) }) {
			continue
		}
		found := downloadPattern.Get().FindStringSubmatch(line)
		if found != nil && !slices.ContainsFunc(nearby, func(mark string) bool {
			return strings.Contains(found[0], mark) && !strings.Contains(found[0], "jax-releases")
		}) {
			words := strings.Fields(found[1])
			if strings.HasSuffix(found[1], "://") {
				return words[0]
			}
			return words[0] + " " + words[len(words)-1]
		}
	}
	return ""
}

func checkInternetAccess(c *check.Checker) {
	script := program.FirstGiven(c.Input("metadata").Key("startup-script"), c.Input("metadataStartupScript"))
	if !script.Present() {
		return
	}
	for _, a := range privateVMs(c) {
		if c.Stack.Reach(a).Internet {
			continue
		}
		if command := InternetCommand(script.Written()); command != "" {
			c.Warnf(a.Address, "the startup script runs %s, but the VM has no external address and the program gives it no NAT; set %s, or add a gcp:compute:RouterNat",
				command, a.Address.Name())
		}
	}
}

func checkSubnets(c *check.Checker) {
	interfaces := []infra.Attachment{infra.ClusterAttachment(c.Resource)}
	if c.Token != gcptype.GKECluster {
		interfaces = slices.Concat(c.Stack.Attachments(c.Resource)...)
	}
	for _, a := range interfaces {
		network, subnet := c.Stack.Related(a.Network, gcptype.Network), c.Stack.Related(a.Subnet, gcptype.Subnetwork)
		there := infra.SegmentAfter(a.Subnet.String(), "regions")
		if subnet != nil && there == "" {
			there = c.Stack.Region(subnet).Value
		}
		// A global template's region is only a default for its subnet.
		if here := c.Stack.Region(c.Resource).Value; infra.Differ(here, there) && c.Token != gcptype.Template {
			c.Errorf(a.Subnet, "the subnet is in %s and the VM in %s; use a subnet of %s", there, here, here)
		}
		switch {
		case network == nil:
		case subnet != nil:
			if owner := c.Stack.Related(subnet.Input("network"), gcptype.Network); owner != nil && owner != network {
				c.Errorf(a.Subnet, "the subnet %s belongs to the network %s, not %s; name a matching pair", subnet.Key, owner.Key, network.Key)
			}
		case a.Subnet.Absent() && network.Input("autoCreateSubnetworks").False():
			reportUnnamedSubnet(c, a, network)
		}
	}
}

func reportUnnamedSubnet(c *check.Checker, a infra.Attachment, network *program.Resource) {
	const mostCompared = 64
	subnets := c.Stack.Referrers(network, gcptype.Subnetwork, "network")
	subnets = slices.DeleteFunc(slices.Clone(subnets[:min(len(subnets), mostCompared)]), func(subnet *program.Resource) bool {
		return infra.Differ(c.Stack.Region(subnet).Value, c.Stack.Region(c.Resource).Value)
	})
	// Cloud Run falls back on the subnet that has the network's name.
	if c.Token == gcptype.CloudRunService && slices.ContainsFunc(subnets, func(subnet *program.Resource) bool {
		return !infra.Differ(c.Stack.Name(subnet).Value, c.Stack.Name(network).Value) && !c.Stack.Name(subnet).Absent()
	}) {
		return
	}
	refusalSeen := slices.Contains([]string{gcptype.Instance, gcptype.DataprocCluster, gcptype.GKECluster}, c.Token)
	finding := c.Reportf(check.ErrorUnless(!refusalSeen), a.Subnet, "the network %s makes no subnets of its own, so the VM must name one in %s", network.Key, a.Subnet.Name())
	if len(subnets) != 1 || !refusalSeen {
		return
	}
	edits := []program.Edit{program.Set(a.Subnet.Absolute(), program.ReferenceTo(subnets[0].Key, "id"))}
	if c.Token == gcptype.DataprocCluster {
		edits = append(edits, check.Remove(a.Network))
	}
	finding.Guess().Offer("use the subnet "+subnets[0].Key, edits...)
}

func checkEgress(c *check.Checker) {
	const https = 443
	host, isOurs := c.Stack.HostOf(c.Resource)
	if !isOurs {
		return
	}
	if host.Network.Input("deleteDefaultRoutesOnCreate").True() && !c.Stack.DeclaresType("route") {
		c.Warnf(host.At, "the network %s deletes its default route and the program adds none, so Google's APIs are out of reach; add a gcp:compute:Route to default-internet-gateway", host.Network.Key)
	}
	// Private Service Connect gives Google's APIs an address inside the network.
	if block, blocked := c.Stack.Blocked(infra.Flow{Host: host, Egress: true, Port: https}); blocked && !c.Stack.DeclaresType("globalforwardingrule") {
		c.Warnf(host.At, "the firewall rule %s denies outbound traffic to Google's APIs; add an EGRESS rule that allows tcp 443, with a lower priority number", block.Denied.Key)
	}
}

// OfferGoogleAccess offers to turn on Private Google Access in a subnet.
func OfferGoogleAccess(finding *check.Report, subnet *program.Resource) {
	if access := subnet.Input("privateIpGoogleAccess"); access.Absent() || access.Literal() {
		finding.Offer("turn on Private Google Access in "+subnet.Key, program.Set(access.Absolute(), program.Boolean(true)))
	}
}
