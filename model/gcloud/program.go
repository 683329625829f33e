package gcloud

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tpuscope/tpuscope/model/gcloud/internal/adapt"
	"github.com/tpuscope/tpuscope/model/gcloud/internal/fields"
	"github.com/tpuscope/tpuscope/model/gcloud/internal/shell"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
	"github.com/tpuscope/tpuscope/model/words"
)

// wordsOf splits a name such as TPU_NAME, tpuName or tpu-name into its words, in lower case.
func wordsOf(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, char := range name {
		if char > unicode.MaxASCII || !unicode.IsLetter(char) && !unicode.IsDigit(char) {
			char = ' '
		} else if unicode.IsUpper(char) && (unicode.IsLower(previous) || unicode.IsDigit(previous)) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(char))
		previous = char
	}
	return strings.Fields(spaced.String())
}

// keyFor is a resource's name, where that is known and makes a key, or else its kind.
func keyFor(resource *made) string {
	key := strings.Join(wordsOf(resource.name()), "-")
	if !shell.Known(resource.name()) || key == "" || key[0] <= '9' || len(key) > 63 {
		return adapt.KindOf(resource.Command).Name
	}
	return key
}

// A builder writes the resources as a program.
type builder struct {
	taken    map[string]int // names in the program
	settings map[string]*setting
	order    []*setting
	links    map[*fields.Value]string
}

// A setting is the config key for an unknown value.
type setting struct{ key, kind string }

func (b *builder) freeName(name, separator string) string {
	free := name
	for b.taken[free] > 0 {
		b.taken[name]++
		free = name + separator + strconv.Itoa(b.taken[name])
	}
	b.taken[free]++
	return free
}

func (im *importer) program() (*program.Document, error) {
	b := im.builder
	for _, resource := range im.resources {
		im.link(resource)
	}
	resources := program.MapOf()
	for _, resource := range im.resources {
		if t := schema.Resource(resource.Token, im.sdk); t != nil {
			listBlocks(resource.Value, t.Inputs())
		}
		var options *program.Node
		if resource.IgnoreChanges != nil {
			options = program.MapOf(program.Field("ignoreChanges", b.node(fields.Texts(resource.IgnoreChanges...))))
		}
		resources.AddEntry(program.Field(resource.key, program.MapOf(program.Field("type", program.Text(resource.Token)),
			program.Field("properties", b.node(inReadingOrder(resource.Value))), program.Field("options", options))))
	}
	var config *program.Node
	if len(b.order) > 0 {
		config = program.MapOf()
		var keys []string
		for _, setting := range b.order {
			keys = append(keys, setting.key)
			config.AddEntry(program.Field(setting.key, program.MapOf(program.Field("type", program.Text(setting.kind)))))
		}
		im.Notes = append(im.Notes, "what the text does not give is config; set "+words.And(keys)+" with pulumi config set")
	}
	return program.Parse([]byte(program.Format(program.MapOf(program.Field("name", program.Text(im.resources[0].key)),
		program.Field("runtime", program.Text("yaml")), program.Field("config", config), program.Field("resources", resources)))))
}

// listBlocks puts a block in a list where an older SDK has a list of them, as for a container's ports.
func listBlocks(value *fields.Value, field *schema.Field) {
	if field == nil {
		return
	}
	for _, item := range value.Items() {
		listBlocks(item, field.Elem)
	}
	for _, key := range value.Keys() {
		inner := field.Field(key)
		if inner != nil && inner.Kind == schema.List && value.Key(key).Kind == program.Map {
			list := fields.List()
			list.Append("", value.Key(key))
			value.SetKey(key, list)
		}
		listBlocks(value.Key(key), inner)
	}
}

// inReadingOrder puts first what says which resource this is.
func inReadingOrder(inputs *fields.Value) *fields.Value {
	ordered := fields.Map()
	for _, key := range slices.Concat([]string{"name", "batchId", "project", "zone", "region", "location"}, inputs.Keys()) {
		ordered.SetKey(key, inputs.Key(key))
	}
	return ordered
}

// link makes a reference of each name that another command of the paste creates.
func (im *importer) link(resource *made) {
	for _, flag := range resource.Command.Flags {
		kind, output, refers := strings.Cut(flag.Refers, ".")
		if !refers || resource.Get(flag.Field) == nil {
			continue
		}
		value := resource.Get(flag.Field)
		target := im.find(kind, value.Text)
		if target == nil {
			continue
		}
		folder := ""
		if output == "name" {
			folder = value.Text[:strings.LastIndexByte(value.Text, '/')+1]
		}
		im.builder.links[value] = im.builder.text(folder) + "${" + target.key + "." + output + "}"
	}
}

func (b *builder) setting(name string) *setting {
	parts := wordsOf(name)
	for i := 1; i < len(parts); i++ {
		parts[i] = strings.ToUpper(parts[i][:1]) + parts[i][1:]
	}
	key := strings.Join(parts, "")
	if b.settings[key] == nil {
		b.settings[key] = &setting{b.freeName(key, ""), "string"}
		b.order = append(b.order, b.settings[key])
	}
	return b.settings[key]
}

func (b *builder) text(text string) string {
	return shell.Spell(text, program.Escape, func(name string) string { return "${" + b.setting(name).key + "}" })
}

func (b *builder) node(value *fields.Value) *program.Node {
	switch {
	case b.links[value] != "":
		return program.Expression(b.links[value])
	case value.Kind == program.List:
		list := program.ListOf()
		for _, item := range value.Items() {
			list.AddItem(b.node(item))
		}
		return list
	case value.Kind == program.Map:
		entries := program.MapOf()
		for _, key := range value.Keys() {
			entries.AddEntry(program.Field(b.text(key), b.node(value.Key(key))))
		}
		return entries
	case value.File:
		return program.MapOf(program.Field("fn::readFile", program.Expression(b.text(value.Text))))
	case shell.Known(value.Text) && value.Kind == program.String:
		return program.Text(value.Text)
	case shell.Known(value.Text):
		return &program.Node{Kind: value.Kind, Text: value.Text}
	}
	if name := shell.Name(value.Text); name != "" && value.Kind != program.String {
		kind := map[bool]string{true: "number", false: "integer"}[value.Fraction]
		b.setting(name).kind = cmp.Or(map[program.Kind]string{program.Bool: "boolean"}[value.Kind], kind)
	}
	return program.Expression(b.text(value.Text))
}
