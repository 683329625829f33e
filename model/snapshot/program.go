package snapshot

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tpuscope/tpuscope/model/program"
)

// write gives the program's root.
func (s *Snapshot) write() *program.Node {
	s.resources = slices.DeleteFunc(s.resources, func(r *Resource) bool { return s.byURN[r.URN] != r })
	s.assignKeys()
	var resources []program.Entry
	var name *program.Node
	for _, r := range s.resources {
		if parts := strings.Split(r.URN, "::"); len(parts) > 1 && name == nil {
			name = program.Expression(parts[1])
		}
		if r.key == "" {
			continue
		}
		var logicalName *program.Node
		if r.key != r.Name {
			logicalName = program.Text(r.Name)
		}
		resources = append(resources, program.Field(r.key, program.MapOf(
			program.Field("type", program.Text(r.Type)),
			program.Field("name", logicalName),
			program.Field("properties", s.inputs(r)),
			program.Field("options", program.UnlessEmpty(s.options(r))),
		)))
	}
	return program.MapOf(program.Field("name", name), program.Field("config", program.UnlessEmpty(s.settings())), program.Field("resources", program.MapOf(resources...)))
}

// assignKeys numbers namesakes, since Pulumi lets resources of different types or parents share a name.
func (s *Snapshot) assignKeys() {
	s.byKey = map[string]*Resource{}
	numbers := map[string]int{}
	for _, r := range s.resources {
		if r.isDefaultProvider() {
			continue
		}
		for r.key = r.Name; s.byKey[r.key] != nil || r.key == "" || r.key == "pulumi"; {
			numbers[r.Name]++
			r.key = r.Name + "-" + strconv.Itoa(numbers[r.Name]+1)
		}
		s.byKey[r.key] = r
	}
}

// providerKeys are the settings of the default provider that say something about resources. Others may be credentials.
var providerKeys = []string{"project", "region", "zone", "defaultLabels"}

// settings is the default provider's config. A preview lists it, and an export has it as that provider's inputs.
func (s *Snapshot) settings() *program.Node {
	prefix := "gcp:"
	used := map[string]bool{}
	for _, r := range s.resources {
		used[r.providerURN()] = true
	}
	for _, r := range s.resources {
		// After an upgrade, the state may still have that of the former release.
		if !s.IsPreview && r.isDefaultProvider() && r.Type == "pulumi:providers:gcp" && (prefix != "" || used[r.URN]) {
			s.config, prefix = r.state.Get("inputs"), ""
		}
	}
	var settings []program.Entry
	for _, key := range providerKeys {
		switch value := s.config.Get(prefix + key); {
		case value == nil:
		case value.Text == secretValue || value.Text == unknownValue:
			settings = append(settings, program.Field("gcp:"+key, program.MapOf(program.Field("secret", program.Boolean(true)))))
		default:
			settings = append(settings, program.Field("gcp:"+key, program.MapOf(program.Field("value", embedded(value)))))
		}
	}
	return program.MapOf(settings...)
}

func (s *Snapshot) inputs(r *Resource) *program.Node {
	var entries []program.Entry
	for _, input := range r.state.Get("inputs").Entries() {
		key, value := input.Key.Text, input.Value
		switch {
		// A generated name is kept, since it is the one that Google gets.
		case strings.HasPrefix(key, "__") || key != "name" && slices.Contains(r.Defaults, key):
			continue
		case !r.isProvider():
		case key == "version" || key == "pluginDownloadURL":
			continue
		case key == "credentials" || key == "accessToken":
			value = program.Expression(secretValue)
		default:
			value = embedded(value)
		}
		entries = append(entries, program.Entry{Key: reusing(input.Key, program.Expression(program.Escape(key))), Value: expression(key, value, s.among(r.state.Get("propertyDependencies").Get(key)))})
	}
	return program.MapOf(entries...)
}

// among finds the resources of a list of URNs. One that the program lacks is nil.
func (s *Snapshot) among(urns *program.Node) []*Resource {
	var found []*Resource
	for _, urn := range urns.Items() {
		if r := s.byURN[urn.Text]; r != nil && r.key != "" {
			found = append(found, r)
		} else {
			found = append(found, nil)
		}
	}
	return found
}

func defaultsOf(block *program.Node) []string {
	var names []string
	for _, name := range block.Get("__defaults").Items() {
		names = append(names, name.Text)
	}
	return names
}

// expression rewrites one input. sources are the resources that its top-level field depends on.
func expression(field string, node *program.Node, sources []*Resource) *program.Node {
	switch {
	case node.Is(program.List):
		items := make([]*program.Node, len(node.Items()))
		for i, item := range node.Items() {
			items[i] = expression(field, item, sources)
		}
		return program.ListOf(items...)
	case node.Is(program.Map):
		var entries []program.Entry
		defaults := defaultsOf(node)
		for _, entry := range node.Entries() {
			if key := entry.Key.Text; key != "__defaults" && !slices.Contains(defaults, key) {
				entries = append(entries, program.Entry{Key: reusing(entry.Key, program.Expression(program.Escape(key))), Value: expression(key, entry.Value, sources)})
			}
		}
		return program.MapOf(entries...)
	case !node.Is(program.String):
		return node
	case node.Text == secretValue:
		return program.MapOf(program.Field("fn::secret", notKnown()))
	case node.Text != unknownValue:
		return reusing(node, program.Text(node.Text))
	}
	if source := sourceOf(field, sources); source != nil {
		return program.ReferenceTo(source.key, "id")
	}
	return notKnown()
}

// reusing keeps no second node of a string that needed no rewriting, as few do.
func reusing(read, rewritten *program.Node) *program.Node {
	if rewritten.Equal(read) {
		return read
	}
	return rewritten
}

func notKnown() *program.Node { return program.ReferenceTo("pulumi", "unknown") }

// sourceOf picks the resource that an unknown value comes from: the only one, or the only one whose type the field is named after.
func sourceOf(field string, sources []*Resource) *Resource {
	if len(sources) > 1 {
		sources = slices.DeleteFunc(slices.Clone(sources), func(r *Resource) bool {
			return r == nil || !strings.HasSuffix(strings.ToLower(r.Type), ":"+strings.ToLower(field))
		})
	}
	if len(sources) != 1 {
		return nil
	}
	return sources[0]
}

func (s *Snapshot) options(r *Resource) *program.Node {
	var timeouts []program.Entry
	for _, name := range []string{"create", "update", "delete"} {
		if seconds, _ := r.state.Get("customTimeouts").Get(name).Float(); seconds > 0 {
			timeouts = append(timeouts, program.Field(name, program.Text(fmt.Sprintf("%.0fs", seconds))))
		}
	}
	var dependencies []*program.Node
	for _, needed := range s.among(r.state.Get("dependencies")) {
		if needed != nil {
			dependencies = append(dependencies, program.ReferenceTo(needed.key))
		}
	}
	provider, version := s.providerOf(r)
	entries := []program.Entry{
		program.Field("provider", provider),
		program.Field("dependsOn", program.UnlessEmpty(program.ListOf(dependencies...))),
		program.Field("customTimeouts", program.UnlessEmpty(program.MapOf(timeouts...))),
	}
	if version != "" {
		entries = append(entries, program.Field("version", program.Text(version)))
	}
	for _, names := range [][2]string{{"protect"}, {"retainOnDelete"}, {"ignoreChanges"}, {"replaceOnChanges"}, {"import", "importID"}} {
		if value := r.state.Get(cmp.Or(names[1], names[0])); value != nil {
			entries = append(entries, program.Field(names[0], expression("", value, nil)))
		}
	}
	return program.MapOf(entries...)
}

func (r *Resource) providerURN() string {
	urnAndID := program.TextOf(r.state.Get("provider"))
	return urnAndID[:max(0, strings.LastIndex(urnAndID, "::"))]
}

// providerOf gives no reference for the default provider, and an unknown one for a provider that a preview left out.
func (s *Snapshot) providerOf(r *Resource) (option *program.Node, version string) {
	urn := r.providerURN()
	provider := s.byURN[urn]
	if provider == nil {
		parts := strings.SplitN(urn, "::", 4)
		provider = &Resource{Type: "pulumi:providers:", Name: parts[len(parts)-1]}
	}
	version = program.TextOf(provider.state.Get("inputs").Get("version"))
	switch {
	case provider.key != "":
		return program.ReferenceTo(provider.key), version
	case urn != "" && !provider.isDefaultProvider():
		return notKnown(), ""
	}
	_, named, _ := strings.Cut(provider.Name, "default_")
	return nil, cmp.Or(version, strings.ReplaceAll(named, "_", "."))
}
