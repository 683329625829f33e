package export

import (
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
)

// printYAML keeps the user's text, comments included, as far as it can. It pins the SDK that was asked for.
func printYAML(chosen *selection, options Options, asked schema.Target) (*Result, error) {
	doc, err := chosen.doc, error(nil)
	if !chosen.whole || doc.Project() != nil || doc.Name() == "" || doc.Root().Get("runtime") == nil {
		doc, err = assemble(chosen.sections(options.Snippet))
	}
	if err == nil {
		doc, err = makeRunnable(doc, asked)
	}
	if err != nil {
		return nil, &Error{Line: 1, Column: 1, Message: err.Error()}
	}
	result := &Result{Text: doc.Text()}
	if !options.TextOnly {
		result = tokenize(doc)
	}
	result.SDK = options.SDK
	if options.Snippet {
		if strings.HasPrefix(strings.ToLower(result.Text), "resources:") {
			_, result.Text, _ = strings.Cut(result.Text, "\n")
			result.Lines = result.Lines[min(1, len(result.Lines)):]
		}
		if others := doc.Root().Keys(); len(others) > 1 {
			result.Notes = append(result.Notes, "the snippet ends with "+strings.Join(others[1:], " and ")+
				", so paste it after your last resource, and merge any section that you have already")
		}
	}
	return result, nil
}

// An excerpt is an entry of a map. With no document, it has no text to keep.
type excerpt struct {
	doc  *program.Document
	path program.Path
	node *program.Node
}

// A section is a top-level entry: all of it, or else only some of its own entries.
type section struct {
	excerpt
	entries []excerpt
}

func excerptOf(doc *program.Document, path program.Path) excerpt {
	return excerpt{doc, path, doc.Root().At(path)}
}

func made(key string, node *program.Node) section {
	return section{excerpt: excerpt{path: program.PathOf(key), node: node}}
}

func (s *selection) sections(snippet bool) []section {
	if snippet {
		return s.snippetSections()
	}
	var sections []section
	settings := s.doc
	if s.doc.Project() != nil {
		settings = s.doc.Project()
	}
	if settings.Name() == "" {
		sections = append(sections, made("name", program.Expression(projectName(s.doc))))
	}
	if settings.Root().Get("runtime") == nil {
		sections = append(sections, made("runtime", program.Text("yaml")))
	}
	for _, key := range settings.Root().Keys() {
		if !isAmong(" config configuration variables resources outputs components main ", strings.ToLower(key)) && (key != "name" || settings.Name() != "") {
			sections = append(sections, section{excerpt: excerptOf(settings, program.PathOf(key))})
		}
	}
	sections = append(sections, s.configSections(func(name string) bool {
		namespace, _ := splitSetting(s.doc, name)
		return s.whole || namespace != "" || s.needsSetting(name)
	})...)
	if !s.whole {
		return append(sections, s.partOf("variables", s.variables), s.partOf("resources", s.resourceKeys()))
	}
	for _, name := range []string{"components", "variables", "resources", "outputs"} {
		path, _ := s.doc.Section(name)
		sections = append(sections, section{excerpt: excerptOf(s.doc, path)})
	}
	return sections
}

func (s *selection) needsSetting(name string) bool {
	_, key := splitSetting(s.doc, name)
	return s.names[name] || s.names[s.doc.Name()+":"+key] || s.names[strings.TrimPrefix(name, s.doc.Name()+":")]
}

func (s *selection) resourceKeys() []string {
	keys := make([]string, len(s.resources))
	for i, resource := range s.resources {
		keys[i] = resource.Key
	}
	return keys
}

func (s *selection) partOf(name string, keys []string) section {
	path, _ := s.doc.Section(name)
	part := section{excerpt: excerpt{path: path}}
	for _, key := range keys {
		part.entries = append(part.entries, excerptOf(s.doc, path.Key(key)))
	}
	return part
}

func (s *selection) configSections(wanted func(name string) bool) []section {
	sections := []section{made("config", nil), made("configuration", nil)}
	for _, setting := range s.doc.Config() {
		declaring, into := s.doc, &sections[0]
		if s.doc.Root().At(setting.Path) != setting.Node {
			declaring = s.doc.Project()
		}
		if strings.EqualFold(setting.Path[0].Key, "configuration") {
			into = &sections[1]
		}
		if wanted(setting.Name) {
			into.entries = append(into.entries, excerptOf(declaring, setting.Path))
		}
	}
	return sections
}

// assemble makes a document of the sections. It writes them anew if their own text does not give the same tree.
func assemble(sections []section) (*program.Document, error) {
	var text strings.Builder
	var intended []program.Entry
	for _, s := range sections {
		if len(s.entries) > 0 {
			s.node = program.MapOf()
			text.WriteString(s.path[0].Key + ":\n")
		} else if s.node != nil {
			s.write(&text, "")
		}
		for _, e := range s.entries {
			s.node.AddEntry(program.Field(e.path.Last().Key, e.node))
			e.write(&text, "  ")
		}
		intended = append(intended, program.Field(s.path[0].Key, s.node))
	}
	root := program.MapOf(intended...)
	if len(root.Entries()) == 0 {
		return program.Parse(nil)
	}
	if doc, err := program.Parse([]byte(text.String())); err == nil && doc.Root().Equal(root) {
		return doc, nil
	}
	return program.Parse([]byte(program.Format(root)))
}

func (e excerpt) write(out *strings.Builder, margin string) {
	text, indent, kept := "", 0, false
	if e.doc != nil {
		text, indent, kept = e.doc.EntryText(e.path)
	}
	if !kept {
		text = strings.TrimSuffix(program.Format(program.MapOf(program.Field(e.path.Last().Key, e.node))), "\n")
	}
	for line := range strings.SplitSeq(text, "\n") {
		line = strings.TrimSuffix(line, "\r")
		if line = line[min(indent, len(line)-len(strings.TrimLeft(line, " "))):]; line != "" {
			out.WriteString(margin + line)
		}
		out.WriteByte('\n')
	}
}

// snippetSections fills in the variables and config that are plain values, since a snippet goes under resources.
func (s *selection) snippetSections() []section {
	needed := &selection{doc: s.doc, names: map[string]bool{}}
	resources := s.partOf("resources", s.resourceKeys())
	for i, e := range resources.entries {
		if filled := s.filledIn(e.node); filled != e.node {
			resources.entries[i] = excerpt{path: e.path, node: filled}
		}
		for _, ref := range resources.entries[i].node.Refs() {
			if s.doc.Resource(ref.Root) == nil {
				needed.add(ref.Root)
			}
		}
	}
	if len(needed.names) == 0 {
		return []section{resources}
	}
	variables := slices.DeleteFunc(slices.Clone(s.variables), func(name string) bool { return !needed.names[name] })
	return append([]section{resources, s.partOf("variables", variables)}, s.configSections(needed.needsSetting)...)
}

// filledIn returns node itself when there is nothing to fill in.
func (s *selection) filledIn(node *program.Node) *program.Node {
	if node.Kind == program.String {
		return s.filledInText(node)
	}
	copied, changed := &program.Node{Kind: node.Kind}, false
	for _, item := range node.Items() {
		filled := s.filledIn(item)
		copied.AddItem(filled)
		changed = changed || filled != item
	}
	for _, e := range node.Entries() {
		filled := s.filledIn(e.Value)
		copied.AddEntry(program.Entry{Key: e.Key, Value: filled})
		changed = changed || filled != e.Value
	}
	if changed {
		return copied
	}
	return node
}

func (s *selection) filledInText(node *program.Node) *program.Node {
	if !strings.Contains(node.Text, "${") {
		return node
	}
	if ref := node.Ref(); ref != nil {
		if constant := s.constant(*ref); constant != nil {
			return constant
		}
		return node
	}
	parts, _ := program.Split(node.Text) // a malformed string stays as it is
	var text strings.Builder
	changed := false
	for _, part := range parts {
		if part.Ref == nil {
			text.WriteString(program.Escape(part.Text))
		} else if constant := s.constant(*part.Ref); constant.Is(program.String) {
			parts, _ := program.Split(constant.Text)
			for _, literal := range parts {
				text.WriteString(program.Escape(literal.Text))
			}
			changed = true
		} else {
			text.WriteString(part.Text)
		}
	}
	if changed {
		return program.Expression(text.String())
	}
	return node
}

// constant is what a reference to a variable or a setting stands for, if that is written out with no references.
func (s *selection) constant(ref program.Ref) *program.Node {
	if s.doc.Resource(ref.Root) != nil {
		return nil
	}
	node := s.doc.Variable(ref.Root)
	if setting, ok := s.doc.Setting(ref.Root); node == nil && ok && setting.Default != nil && !setting.Secret {
		node = escaped(setting.Default)
	}
	node = node.At(ref.Path)
	isPlain := node != nil && len(node.Refs()) == 0
	node.Walk(nil, func(_ program.Path, part *program.Node) {
		if _, _, isCall := part.Call(); isCall {
			isPlain = false
		}
	})
	if _, err := program.Split(program.TextOf(node)); !isPlain || err != nil {
		return nil
	}
	return node
}
