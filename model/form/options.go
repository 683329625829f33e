package form

import (
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/lazy"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
)

// OptionsSchema describes the resource options of Pulumi YAML.
func OptionsSchema() *schema.Field { return optionsSchema.Get() }

var optionsSchema = lazy.Of(newOptionsSchema)

func newOptionsSchema() *schema.Field {
	options := &schema.Field{Name: "options", Kind: schema.Object}
	for _, option := range program.Options() {
		options.Fields = append(options.Fields, optionField(option))
	}
	slices.SortFunc(options.Fields, func(a, b *schema.Field) int { return strings.Compare(a.Name, b.Name) })
	return options
}

func optionField(option program.Option) *schema.Field {
	field := &schema.Field{Name: option.Name, Kind: schema.Any}
	switch {
	case option.Holds == program.SwitchOption:
		field.Kind = schema.Bool
	case option.Holds == program.TextOption, option.Holds == program.ResourceOption:
		field.Kind = schema.String
	case option.Holds == program.TextsOption, option.Holds == program.ResourcesOption, option.Name == "aliases":
		field.Kind, field.Elem = schema.List, &schema.Field{Name: option.Name, Kind: schema.String}
	case option.Name == "customTimeouts":
		field.Kind = schema.Object
		for _, name := range []string{"create", "delete", "update"} {
			field.Fields = append(field.Fields, &schema.Field{Name: name, Kind: schema.String})
		}
	}
	return field
}

// wantsResource reports that the field is an option that refers to whole resources.
func (f Field) wantsResource() bool {
	option, _ := program.FindOption(f.keyPath())
	return f.IsOption && (option.Holds == program.ResourceOption || option.Holds == program.ResourcesOption)
}
