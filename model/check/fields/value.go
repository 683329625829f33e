package fields

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/check/spark"
	"github.com/tpuscope/tpuscope/model/match"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
	"github.com/tpuscope/tpuscope/model/words"
)

// valueRules check what each field holds against the SDK's schema.
var valueRules = []check.Rule{
	{
		Name:    "value-type",
		Summary: "Each value is of its field's type.",
		Why:     "Pulumi refuses \"true\", `on` and `yes` for a boolean, \"2\" for a number, and one value for a list. It cuts 2.5 down to 2.",
		Source:  check.PulumiYAMLSource + "analyser.go",
		Check:   checkValueTypes,
	},
	{
		Name:    "value-enum",
		Summary: "A field with a fixed set of values has one of them.",
		Why:     "The provider refuses others where it checks. Where the SDK only lists values, its list may lag behind Google's.",
		Source:  check.SDKSource,
		Check:   checkEnums,
	},
	{
		Name:     "value-unquoted",
		Summary:  "Text that YAML could read as something else is quoted.",
		Why:      "Unquoted, 2.10 reaches Google as 2.1, 1.0 as 1 and 0123 as 83, and everything after \" #\" is lost.",
		Source:   check.YAMLSyntaxSource,
		YAMLOnly: true,
		Check:    checkUnquoted,
	},
}

// fitsKind is false when a value is known to be of a kind that the field refuses.
func fitsKind(v program.Value, field *schema.Field) bool {
	kind := v.Kind()
	switch {
	case !v.Known() || field.Kind == schema.Any || field.Kind == schema.Asset:
		return true
	case field.Kind == schema.List:
		return kind == program.List
	case field.Kind == schema.Map || field.Kind == schema.Object:
		return kind == program.Map
	case kind == program.List || kind == program.Map:
		return false
	case field.Kind == schema.Bool:
		// Pulumi guesses the type of a config string, so only one written in place is sure to stay a string.
		_, err := strconv.ParseBool(v.String())
		return kind == program.Bool || !v.Literal() && err == nil
	case field.Kind == schema.Int || field.Kind == schema.Float:
		_, isNumber := v.Float()
		return isNumber && (kind == program.Number || !v.Literal())
	}
	return true
}

func checkValueTypes(c *check.Checker) {
	for _, at := range c.Fields() {
		// Outside YAML the bridge converts between scalars, and a provider's own inputs are all strings.
		converted := (c.Options.Registered || c.Token == schema.Provider) && at.Value.Kind() == program.String
		if at.Field != nil && (!converted || c.Token != schema.Provider && !isScalar(at.Field)) {
			CheckKind(c, at.Value, at.Field)
		}
	}
}

func isScalar(field *schema.Field) bool {
	return field.Kind != schema.List && field.Kind != schema.Map && field.Kind != schema.Object
}

// CheckKind reports a value of a kind that its field refuses.
func CheckKind(c *check.Checker, v program.Value, field *schema.Field) {
	if fitsKind(v, field) {
		if amount, ok := v.Float(); field.Kind == schema.Int && ok && amount != math.Trunc(amount) {
			c.Warnf(v, "%s takes a whole number, so %s is cut down to %v", v.Name(), v.String(), math.Trunc(amount))
		}
		return
	}
	got := v.Kind().String()
	if written := v.String(); written != "" && len(written) < 40 {
		got = strings.Replace(got, "a ", "the ", 1) + " " + strconv.Quote(written)
	}
	wanted := [...]string{
		schema.String: "a string", schema.Int: "a whole number", schema.Float: "a number", schema.Bool: "true or false, unquoted",
		schema.List: "a list", schema.Map: "a map", schema.Object: "one block of fields",
	}[field.Kind]
	finding := c.Errorf(v, "%s takes %s, not %s", v.Name(), wanted, got)
	if v.Literal() {
		offerConversion(finding, v, field)
	}
}

func offerConversion(finding *check.Report, v program.Value, field *schema.Field) {
	items := v.Items()
	word := strings.ToLower(strings.TrimSpace(v.String()))
	switch whole, err := strconv.Atoi(word); {
	case field.Kind == schema.Bool && slices.Contains([]string{"true", "yes", "on"}, word):
		finding.UseBool(true)
	case field.Kind == schema.Bool && slices.Contains([]string{"false", "no", "off"}, word):
		finding.UseBool(false)
	case (field.Kind == schema.Int || field.Kind == schema.Float) && err == nil:
		finding.UseNumber(whole)
	case finding.HoldsComment():
	case field.Kind == schema.List && fitsKind(v, field.Elem) && !strings.Contains(word, ","):
		finding.Replace("make it a list", program.ListOf(v.Node()))
	case len(items) == 1 && items[0].Known() && fitsKind(items[0], field):
		finding.Replace("take it out of the list", items[0].Node())
	}
}

func checkEnums(c *check.Checker) {
	for _, at := range c.Fields() {
		if at.Field == nil || len(at.Field.Enum) == 0 {
			continue
		}
		v, choices := at.Value, at.Field.Enum
		value := v.String()
		if value == "" || slices.Contains(choices, value) || valueGap(c, at) != "" || hasOwnRule(c, v) {
			continue
		}
		near := check.Nearest(value, choices)
		switch slip := check.IsTypo(value, near); {
		case slip && match.Fold(value) == match.Fold(near) && !at.Field.Closed && strings.EqualFold(value, near):
			c.Notef(v, "the SDK spells %q as %s", value, near).Use(near)
		case slip:
			c.Reportf(check.ErrorUnless(!at.Field.Closed || c.SDK.IsBeyondKnown() && match.Fold(value) != match.Fold(near)), v,
				"%s cannot be %q; did you mean %s?", v.Name(), value, near).GuessAmong(value, choices).Use(near)
		case at.Field.Closed:
			// A release after the newest that is known here may have added the value.
			c.Reportf(check.ErrorUnless(c.SDK.IsBeyondKnown()), v, "%s cannot be %q; choose from %s", v.Name(), value, words.Or(choices))
		default:
			c.Notef(v, "the SDK does not list %q for %s, only %s", value, v.Name(), words.Or(choices))
		}
	}
}

// hasOwnRule is true of the fields whose values a rule knows better than the SDK's list.
func hasOwnRule(c *check.Checker, v program.Value) bool {
	switch path := v.Path().String(); c.Token {
	case gcptype.V2Vm:
		return path == "acceleratorConfig.type"
	case gcptype.Pool, gcptype.GKECluster:
		if strings.HasSuffix(path, "placementPolicy.type") {
			return true
		}
	case gcptype.DataprocCluster:
		return spark.ClusterOptions()[path] != nil
	case gcptype.CloudRunService:
		return path == "template.nodeSelector.accelerator"
	}
	return strings.HasPrefix(v.String(), "pd-") || strings.HasPrefix(v.String(), "hyperdisk-")
}

func checkUnquoted(c *check.Checker) {
	for _, at := range c.Fields() {
		v := at.Value
		if at.Field == nil || at.Field.Kind != schema.String || !v.Known() {
			continue
		}
		written := v.Node()
		if ref := written.Ref(); ref != nil && len(ref.Path) == 0 && c.Doc.Variable(ref.Root).Is(program.Number) {
			section, _ := c.Doc.Section("variables")
			v = c.Doc.Value(section.Key(ref.Root))
			written = v.Node()
		}
		switch {
		case (written.Is(program.Number) || written.Is(program.Bool)) && v.String() != written.Text:
			c.Warnf(v, "YAML reads %s as %s, so Google gets %q; write %q", written.Text, written.Kind, v.String(), written.Text).
				Offer("quote it", check.Set(v, written.Text))
		case written.Is(program.Number):
			c.Notef(v, "%s takes text, and YAML reads %s as a number; write %q", at.Value.Name(), written.Text, written.Text).
				Offer("quote it", check.Set(v, written.Text))
		case written.Is(program.String) && cutByComment(c, written):
			c.Notef(v, "YAML ends the value at %q, and reads the rest as a comment; quote it if the # is part of it", written.Text)
		}
	}
}

// cutByComment spots `a #b`. A real comment has a space after its #.
func cutByComment(c *check.Checker, node *program.Node) bool {
	const longestLine = 1000 // a file on one line is JSON, and searching it for each value would take long
	if node.Column > longestLine {
		return false
	}
	line := c.Doc.Line(int(node.Line))
	before, comment, found := strings.Cut(line, " #")
	endsHere := found && strings.HasSuffix(before, node.Text) && utf8.RuneCountInString(before) == int(node.Column)-1+utf8.RuneCountInString(node.Text)
	return endsHere && comment != "" && comment[0] != ' ' && !strings.HasPrefix(comment, check.IgnoreMarker)
}
