package export

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/match"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
)

// A selection is the part of a document to export, in the order of the file.
type selection struct {
	doc       *program.Document
	whole     bool
	resources []*program.Resource
	variables []string
	// names has every resource, variable and setting that a partial selection needs.
	names            map[string]bool
	defaultProviders map[string]*program.Resource // by package
	// stopped is what a partial export leaves out, and leftOut says so.
	stopped map[part]bool
	leftOut string
}

// Needs returns the names of the chosen resources, and of all that they refer to.
func Needs(doc *program.Document, only []string) ([]string, error) {
	chosen, err := choose(doc, Options{Only: only})
	if err != nil {
		return nil, err
	}
	return slices.Sorted(maps.Keys(chosen.names)), nil
}

func choose(doc *program.Document, options Options) (*selection, error) {
	s := &selection{doc: doc, names: map[string]bool{}, defaultProviders: map[string]*program.Resource{}}
	for _, resource := range doc.Resources() {
		if strings.HasPrefix(resource.Type, providerPrefix) {
			if _, isDefault := resource.Part("defaultProvider"); isDefault.True() {
				s.defaultProviders[packageOf(resource.Type)] = resource
			}
		}
	}
	_, variables := doc.Section("variables")
	if len(options.Only) == 0 && !options.Snippet {
		s.whole, s.resources, s.variables = true, doc.Resources(), variables.Keys()
		return s, nil
	}
	only := options.Only
	if len(only) == 0 {
		only = resourceKeys(doc)
	}
	for _, key := range only {
		if doc.Resource(key) == nil && len(doc.Resources()) == 0 {
			return nil, fmt.Errorf("there is no resource %q; the program has none", key)
		} else if doc.Resource(key) == nil {
			return nil, fmt.Errorf("there is no resource %q; %s", key, match.Hint(key, resourceKeys(doc)))
		}
		s.add(key)
	}
	s.addDefaultProvider("gcp:")
	slices.SortFunc(s.resources, func(a, b *program.Resource) int { return comparePlaces(a.Node, b.Node) })
	slices.SortFunc(s.variables, func(a, b string) int { return comparePlaces(doc.Variable(a), doc.Variable(b)) })
	return s, nil
}

func resourceKeys(doc *program.Document) []string {
	_, resources := doc.Section("resources")
	return resources.Keys()
}

func comparePlaces(a, b *program.Node) int {
	return slices.Compare([]int32{a.Line, a.Column}, []int32{b.Line, b.Column})
}

func (s *selection) add(name string) {
	if s.names[name] {
		return
	}
	s.names[name] = true
	node := s.doc.Variable(name)
	if resource := s.doc.Resource(name); resource != nil {
		s.resources, node = append(s.resources, resource), resource.Node
		s.addDefaultProvider(resource.Type)
	} else if node != nil {
		s.variables = append(s.variables, name)
	}
	for _, ref := range node.Refs() {
		s.add(ref.Root)
	}
}

const providerPrefix = "pulumi:providers:"

// packageOf gives gcp for gcp:tpu:V2Vm, and for pulumi:providers:gcp too.
func packageOf(token string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(token, providerPrefix), ":")
	return name
}

func (s *selection) addDefaultProvider(token string) {
	if provider := s.defaultProviders[packageOf(token)]; provider != nil {
		s.add(provider.Key)
	}
}

// pinnedSDK is the first version that a resource or the project pins, or the zero Target.
func (s *selection) pinnedSDK() schema.Target {
	for _, resource := range s.resources {
		if _, options := resource.Part("options"); options != nil && isGCP(resource.Type) {
			version, _ := resource.Option("version").Text()
			if pinned, ok := schema.Pinned(version); ok {
				return pinned
			}
		}
	}
	version, _ := s.doc.PackagePin("gcp")
	pinned, _ := schema.Pinned(version)
	return pinned
}

func isGCP(token string) bool { return strings.HasPrefix(token, "gcp:") || token == schema.Provider }

// walk visits every value that is exported. The path is reused between calls.
func (s *selection) walk(visit func(program.Path, *program.Node)) {
	variables, _ := s.doc.Section("variables")
	for _, name := range s.variables {
		s.doc.Variable(name).Walk(variables.Key(name), visit)
	}
	for _, resource := range s.resources {
		resource.Node.Walk(resource.Path(), visit)
	}
	if path, outputs := s.doc.Section("outputs"); s.whole {
		for _, e := range s.outputEntries(outputs) {
			e.Value.Walk(path.Key(e.Key.Text), visit)
		}
	}
}

func (s *selection) outputEntries(outputs *program.Node) []program.Entry {
	return slices.DeleteFunc(slices.Clone(outputs.Entries()), func(e program.Entry) bool { return s.stopped[part{e.Key.Text, true}] })
}

// providerConfig lists the settings that belong to a provider, as gcp:project does.
// They act on every resource, and code cannot set them.
func (s *selection) providerConfig() []program.Setting {
	return slices.DeleteFunc(s.doc.Config(), func(setting program.Setting) bool {
		namespace, _ := splitSetting(s.doc, setting.Name)
		return namespace == ""
	})
}

// splitSetting gives an empty namespace for the project's own.
func splitSetting(doc *program.Document, name string) (namespace, key string) {
	name = strings.TrimPrefix(name, doc.Name()+":")
	if namespace, key, found := strings.Cut(name, ":"); found {
		return namespace, key
	}
	return "", name
}
