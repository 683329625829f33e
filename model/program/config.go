package program

import (
	"slices"
	"strings"
)

// A Setting is one config key. Pulumi takes config literally: ${...} and $$ mean nothing in it.
type Setting struct {
	Name    string
	Type    string // as declared, or ""
	Default *Node  // from default, value or the short form; nil when a stack must set it
	Secret  bool
	Node    *Node // the declaration
	Path    Path  // of the declaration, in the file that has it
	// ValueIn and ValueAt are the file and the place that give the value: the program, its
	// Pulumi.yaml or the stack's file. ValueIn is nil when none does.
	ValueIn *Document
	ValueAt Path

	overridable bool // a stack that was not read, or an environment, may set another value
}

// WithProject is d as a Main.yaml, whose name and config come from the Pulumi.yaml beside it.
func (d *Document) WithProject(project *Document) *Document {
	next := d.clone()
	next.project = project
	return next
}

// Project is the Pulumi.yaml that WithProject attached, or nil.
func (d *Document) Project() *Document { return d.project }

// configSections includes the older spelling, which Pulumi still reads.
var configSections = []string{"config", "configuration"}

// Config lists the settings that the program and its project file declare.
func (d *Document) Config() []Setting {
	var settings []Setting
	for _, name := range configSections {
		path, section := d.Section(name)
		for _, key := range section.Keys() {
			settings = append(settings, d.readSetting(path.Key(key), section.Get(key)))
		}
	}
	if d.project != nil {
		settings = append(settings, slices.DeleteFunc(d.project.Config(), func(outer Setting) bool {
			_, shadowed := d.ownSetting(outer.Name)
			return shadowed
		})...)
	}
	return settings
}

// Defaults lists the settings with a value that a stack may still override.
func (d *Document) Defaults() []Setting {
	var defaults []Setting
	for _, declared := range d.Config() {
		if setting, _ := d.Setting(declared.Name); setting.overridable && setting.Default != nil {
			defaults = append(defaults, setting)
		}
	}
	return defaults
}

// Setting finds the config that ${name} refers to. When the stack file sets it, Default is that value.
func (d *Document) Setting(name string) (Setting, bool) {
	prefix := d.Name() + ":"
	name = strings.TrimPrefix(name, prefix)
	var setting Setting
	declared := false
	for _, spelling := range []string{name, prefix + name} {
		for _, file := range []*Document{d, d.project} {
			if !declared && file != nil {
				setting, declared = file.ownSetting(spelling)
			}
		}
	}
	stack := d.chosenStack()
	if path, value := stackValue(stack, prefix, name); value != nil {
		setting.Name, setting.Default, setting.ValueIn, setting.ValueAt = name, value, d.stack, path
		if holdsCiphertext(value) {
			setting.Default, setting.Secret = nil, true
		}
		return setting, true
	}
	setting.overridable = stack == nil || environmentMaySet(stack, prefix, name)
	return setting, declared
}

// ConfigValue is the value of a config key such as gcp:zone, from the stack's file or else the project's config.
// It is unknown where MaySupply holds. When another file gives it, it has no Node, its path is
// config.NAME, and Setting tells the true place.
func (d *Document) ConfigValue(name string) Value {
	section, _ := d.Section("config")
	v := Value{start: &start{doc: d, base: section.Key(name)}, meaning: d.configMeaning(name)}
	if setting := v.meaning.setting; setting != nil && setting.ValueIn == d {
		v.start.base, v.written = setting.ValueAt, setting.Default
	}
	return v
}

func (d *Document) configMeaning(name string) meaning {
	setting, declared := d.Setting(name)
	if setting.ValueIn == nil {
		return meaning{unknown: declared || d.MaySupply(name), secret: setting.Secret}
	}
	// Only the encrypted parts of a stack's object are secret: the rest is plain in its file.
	from := meaning{secret: setting.Secret && setting.Default != nil, setting: &setting}
	if from.secret && d.resolver.hidesSecrets || d.resolver.hidden[strings.TrimPrefix(name, d.Name()+":")] {
		return unknown.restingOn(from)
	}
	return from.literalPart(setting.ValueIn.root.At(setting.ValueAt))
}

func (d *Document) ownSetting(name string) (Setting, bool) {
	for _, section := range configSections {
		if key, node := d.root.Keyword(section); node.Get(name) != nil {
			return d.readSetting(PathOf(key, name), node.Get(name)), true
		}
	}
	return Setting{}, false
}

func (d *Document) readSetting(path Path, node *Node) Setting {
	setting := Setting{Name: path.Last().Key, Node: node, Path: path}
	value := node
	if node.Kind == Map {
		_, secret := node.Keyword("secret")
		setting.Type, setting.Secret = node.keywordText("type"), secret.True()
		var key string
		if key, value = node.Keyword("value"); value == nil {
			key, value = node.Keyword("default")
		}
		path = path.Key(key)
	}
	if value != nil && value.Kind != Null {
		setting.Default, setting.ValueIn, setting.ValueAt = value, d, path
	}
	return setting
}
