package rewrite

import (
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/recipe"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

const (
	apiType          = "gcp:projects:Service"
	agentType        = "gcp:projects:ServiceIdentity"
	projectGrantType = "gcp:projects:IAMMember"
	bucketGrantType  = "gcp:storage:BucketIAMMember"
)

// addSupport adds the APIs, roles and cluster for each order whose type or cluster changes.
func (w *writer) addSupport() error {
	w.supports = map[string]recipe.Support{}
	cluster := w.request.Cluster
	for _, key := range w.plan.Keys {
		o, err := readOrder(w.stack, key)
		if err != nil {
			return err
		}
		to := o.recipeOrder(w.to, w.request)
		parts, err := to.Parts(w.opts)
		if err != nil || o.keepsType(parts) && cluster == "" {
			return err // the slices of a Multislice are alike
		}
		nic := o.interfaces(w.stack)[0]
		support, err := recipe.Move{
			Resource: o.main, From: o.Route, To: to, Token: parts.Main.Token, Cluster: cluster,
			Network: nic.Network, Subnet: nic.Subnet, Account: o.account(), Private: nic.Private,
		}.Support(w.doc, w.opts)
		if err != nil {
			return err
		}
		if made := support.Pool.Get("cluster").Ref(); made != nil && cluster != "" {
			cluster = made.Root
		}
		for _, note := range support.Notes {
			w.note("%s", note)
		}
		w.supports[key] = support
		w.start(support.Doc)
	}
	return nil
}

// joinCluster writes what a pool needs in its cluster, other than whom it runs as.
func (w *writer) joinCluster(o *order, at site) {
	w.supports[o.main.Key].Pool.Walk(nil, func(path program.Path, value *program.Node) {
		if value.Len() == 0 && !slices.Contains(path.Steps(), "oauthScopes") && path.Last().Key != "serviceAccount" {
			w.put(at.inputs.Join(path), value)
		}
	})
}

// useSupport makes the order wait for what was added, and rewrites the commands among the stack's outputs.
func (w *writer) useSupport(o *order, at site) {
	support, supported := w.supports[o.main.Key]
	if supported && at.kind == o.kind {
		w.joinCluster(o, at)
	}
	for _, key := range support.After {
		w.addTo(o.main.Option("dependsOn").Absolute(), program.ReferenceTo(key))
	}
	for _, tag := range support.Tags {
		w.addTo(below(at.host, tags[at.kind]), program.Text(tag))
	}
	section, outputs := w.doc.Section("outputs")
	for _, name := range outputs.Keys() {
		command := outputs.Get(name)
		if !refersTo(command, o.main.Key) || !strings.HasPrefix(command.Text, "gcloud ") && !strings.HasPrefix(command.Text, "kubectl ") {
			continue
		}
		if o.Zone != "" && w.leavesZone() {
			w.put(section.Key(name), program.Expression(strings.ReplaceAll(command.Text, "--zone="+o.Zone+" ", "--zone="+w.to.Zone+" ")))
		}
		i := slices.IndexFunc(support.Commands, func(fresh program.Entry) bool { return strings.HasSuffix(name, fresh.Key.Text) })
		if i < 0 && supported {
			w.note("The output %s is a command for the old resource; rewrite it.", name)
		} else if i >= 0 {
			// What is to run on the hosts is the user's.
			text, _, runs := strings.Cut(support.Commands[i].Value.Text, " --command=")
			if _, own, found := strings.Cut(command.Text, " --command="); runs && found {
				text += " --command=" + own
			} else {
				text = support.Commands[i].Value.Text
			}
			w.put(section.Key(name), program.Expression(text))
		}
	}
}

// addTo appends to a list that lacks the item.
func (w *writer) addTo(path program.Path, item *program.Node) {
	switch list := w.root.At(path); {
	case list == nil || list.Is(program.Null):
		w.put(path, program.ListOf(item))
	case !list.Is(program.List):
		w.note("%s comes from elsewhere; add %s to it.", nameOf(path), item.Text)
	case !slices.ContainsFunc(list.Items(), item.Equal):
		w.put(path.Index(list.Len()), item)
	}
}

func refersTo(node *program.Node, key string) bool {
	return slices.ContainsFunc(node.Refs(), func(ref program.Ref) bool { return ref.Root == key })
}

// isStacksCluster reports that a cluster is as a stack made it, and holds only these orders and its own CPU pool.
func (w *writer) isStacksCluster(cluster *program.Resource) bool {
	pools := w.stack.PoolsOf(cluster)
	return cluster.Input("deletionProtection").False() && !isProtected(cluster) && w.doc.Resource(cluster.Key+"-cpu") != nil &&
		!slices.ContainsFunc(pools, func(p *infra.Pool) bool {
			return w.isOthers(p.Resource) && (p.Resource.Key != cluster.Key+"-cpu" || isProtected(p.Resource))
		})
}

// retireSupport marks as spare what only the old route needed.
func (w *writer) retireSupport(o *order) {
	if o.Route == w.to.Route {
		return
	}
	service, roles := "tpu.googleapis.com", []string{recipe.TPUViewer}
	inUse := slices.ContainsFunc(w.stack.TPUOrders(), func(other *infra.Order) bool { return other.Route == catalog.TPUAPI && w.isOthers(other.Resource) })
	switch o.Route {
	case catalog.ComputeEngine:
		return
	case catalog.GKE:
		service, roles = "container.googleapis.com", recipe.RolesOn(catalog.GKE)
		inUse = !w.retireCluster(o) || len(w.stack.All(gcptype.GKECluster)) > 1
	}
	if inUse {
		return
	}
	holder := w.stack.Related(o.account(), gcptype.Account)
	for _, grant := range w.stack.All(projectGrantType) {
		if holder != nil && slices.Contains(roles, grant.Input("role").String()) && w.stack.Related(grant.Input("member"), gcptype.Account) == holder {
			w.spare = append(w.spare, grant.Key)
		}
	}
	for _, r := range slices.Concat(w.stack.All(agentType), w.stack.All(apiType)) {
		// Otherwise removing the resource could turn the API off for the whole project.
		if r.Input("service").Is(service) && (w.stack.Token(r) == agentType || r.Input("disableOnDestroy").False()) {
			w.spare = append(w.spare, r.Key)
		}
	}
}

// retireCluster removes a stack's cluster along with its last slice, and hands its pods' roles to the account.
func (w *writer) retireCluster(o *order) bool {
	cluster := o.read.Pool.Cluster
	if cluster == nil {
		return false
	}
	ours := map[string]bool{cluster.Key + "-cpu": true}
	for _, key := range w.plan.Keys {
		ours[key] = true
	}
	outputs, _ := w.doc.Section("outputs")
	if !w.isStacksCluster(cluster) || len(w.otherUsers(cluster, ours)) > 0 || refersTo(w.root.At(outputs), cluster.Key) {
		w.note("%s stays, and is still billed. Roles that its pods have do not reach %s.", cluster.Key, o.main.Key)
		return false
	}
	holder := w.stack.Related(o.account(), gcptype.Account)
	for _, grant := range w.stack.All(bucketGrantType) {
		member := grant.Input("member")
		if !strings.Contains(member.Written(), recipe.IdentityPoolEnding) || !refersTo(grant.Option("dependsOn").Node(), cluster.Key) {
			continue
		}
		for _, ref := range member.Node().Refs() {
			if w.doc.Variable(ref.Root) != nil {
				w.spare = append(w.spare, ref.Root)
			}
		}
		hasIt := slices.ContainsFunc(w.stack.All(bucketGrantType), func(other *program.Resource) bool {
			return w.stack.Related(other.Input("member"), gcptype.Account) == holder &&
				other.Input("role").Is(grant.Input("role").String()) && other.Input("bucket").Node().Equal(grant.Input("bucket").Node())
		})
		switch email := o.account().Node(); {
		case holder != nil && hasIt || !email.Is(program.String):
			w.spare = append(w.spare, grant.Key)
			continue
		case holder != nil:
			w.put(member.Absolute(), program.ReferenceTo(holder.Key, "member"))
		default:
			w.put(member.Absolute(), program.Expression("serviceAccount:"+email.Text))
		}
		for _, key := range w.plan.Keys {
			w.addTo(w.doc.Resource(key).Option("dependsOn").Absolute(), program.ReferenceTo(grant.Key))
		}
	}
	w.spare = append(w.spare, cluster.Key+"-cpu", cluster.Key)
	w.note("%s held only this slice, so it goes too, with whatever is deployed in it.", cluster.Key)
	return true
}

// removeSpares removes each spare resource or variable that nothing uses any more, and every wait for it.
func (w *writer) removeSpares() {
	resources, _ := w.doc.Section("resources")
	variables, _ := w.doc.Section("variables")
	used := func(key string) (found bool) {
		w.root.Walk(nil, func(path program.Path, node *program.Node) {
			waits := len(path) == entryDepth+3 && strings.EqualFold(path[entryDepth+1].Key, "dependsOn")
			found = found || !waits && node.Is(program.String) && refersTo(node, key)
		})
		return found
	}
	for removed := true; removed; {
		removed = false
		for _, key := range w.spare {
			r, path := w.doc.Resource(key), resources.Key(key)
			if r == nil {
				path = variables.Key(key)
			}
			if w.root.At(path) == nil || key == w.policy || used(key) || r != nil && slices.ContainsFunc(w.stack.UsersOf(r), w.isOthers) {
				continue
			}
			if r != nil && isProtected(r) {
				w.note("%s is no longer needed, and stays because it is protected.", key)
				continue
			}
			w.put(path, nil)
			w.stopWaitingFor(r)
			removed = true
		}
	}
}

// stopWaitingFor takes a resource out of each dependsOn. What waited for a cluster or template now waits for what that did.
func (w *writer) stopWaitingFor(gone *program.Resource) {
	if gone == nil {
		return
	}
	if w.stack.Is(gone, gcptype.GKECluster, gcptype.Template, gcptype.RegionTemplate) {
		for _, item := range gone.Option("dependsOn").Items() {
			if other := item.Target(); other != nil && w.root.At(other.Path()) != nil {
				for _, key := range w.plan.Keys {
					w.addTo(w.doc.Resource(key).Option("dependsOn").Absolute(), item.Node())
				}
			}
		}
	}
	section := gone.Path().Parent()
	for _, entry := range w.root.At(section).Entries() {
		optionsKey, options := entry.Value.Keyword("options")
		if key, list := options.Keyword("dependsOn"); list != nil {
			if i := slices.IndexFunc(list.Items(), program.ReferenceTo(gone.Key).Equal); i >= 0 {
				w.put(section.Key(entry.Key.Text).Key(optionsKey).Key(key).Index(i), nil)
			}
		}
	}
}
