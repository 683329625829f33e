package form

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tpuscope/tpuscope/model/choice"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
)

// read gives the value that typed text stands for in this field.
func (f Field) read(typed string) (*program.Node, error) {
	trimmed := strings.TrimSpace(typed)
	_, _, isCall := f.Node.Call()
	kind := f.declaredKind()
	switch {
	case !utf8.ValidString(typed):
		return nil, errors.New("the text is not UTF-8")
	case !f.isLiteralSection() && f.scope().refers(program.Expression(trimmed).Ref(), true):
		return program.Expression(trimmed), nil
	case strings.HasPrefix(strings.ToLower(trimmed), "fn::") && (isCall || strings.Contains(trimmed, ": ")):
		return parseValue(trimmed)
	case isContainer(kind), kind == schema.Any && isContainer(f.Kind()):
		return f.readContainer(trimmed)
	}
	return f.readScalar(typed)
}

func (f Field) readScalar(typed string) (*program.Node, error) {
	text := f.tidy(typed)
	switch f.scalarKind(text) {
	case schema.Bool:
		value, err := choice.ParseYesNo(f.name(), text)
		return program.Boolean(value), err
	case schema.Int:
		value, err := strconv.Atoi(text)
		if err != nil {
			return nil, fmt.Errorf("%s takes a whole number, not %q", f.name(), text)
		}
		return program.Integer(value), nil
	case schema.Float:
		value, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsInf(value, 0) || math.IsNaN(value) {
			return nil, fmt.Errorf("%s takes a number, not %q", f.name(), text)
		}
		return program.Decimal(value), nil
	case schema.Asset:
		return program.MapOf(program.Field("fn::fileAsset", program.Expression(f.written(text)))), nil
	}
	if text == emptyString {
		text = ""
	}
	return program.Expression(f.written(text)), nil
}

// scalarKind is the schema's kind. With no schema a string stays a string, and
// other text is a boolean or a number only if it reads back the same: 2.10 does not.
func (f Field) scalarKind(text string) schema.Kind {
	number, err := strconv.ParseFloat(text, 64)
	switch kind := f.declaredKind(); {
	case kind != schema.Any:
		return kind
	case f.Node.Is(program.String) && f.Node.Ref() == nil:
		return schema.String
	case text == "true", text == "false":
		return schema.Bool
	case err == nil && math.Abs(number) < 1e11 && strconv.FormatFloat(number, 'f', -1, 64) == text:
		return schema.Float
	}
	return schema.String
}

// tidy spells typed text as Google does, where the meaning is plain. Other text comes back trimmed.
func (f Field) tidy(typed string) string {
	if f.isScript() || f.isVerbatim() || strings.Contains(strings.TrimSpace(typed), "\n") {
		return strings.ReplaceAll(strings.TrimPrefix(typed, "\ufeff"), "\r\n", "\n")
	}
	text := strings.TrimSpace(typed)
	if strings.Contains(text, "${") {
		return text
	}
	m := f.meaning()
	m.values = f.Values
	return m.spell(text)
}

// spell tidies text, or gives the choice that it stands for. Numbers are never respelt: 22 is not 2.2.
func (m meaning) spell(text string) string {
	if m.tidy != nil {
		return m.tidy(text)
	}
	if m.values != nil && strings.ContainsFunc(text, unicode.IsLetter) {
		if c, found := choice.Find(text, m.values()); found {
			return c.Value
		}
	}
	return text
}

// isScript reports that the field usually holds several lines.
func (f Field) isScript() bool {
	switch name := f.name(); name {
	case "metadataStartupScript", "content":
		return f.Token != ""
	case "user-data", "ssh-keys":
		return true
	default:
		return strings.HasSuffix(name, "-script")
	}
}

// isVerbatim reports that the text is handed to the user's own program, to which spaces may matter.
func (f Field) isVerbatim() bool {
	return f.declaredKind() == schema.String && (slices.Contains([]string{"args", "commands", "value"}, f.name()) ||
		strings.HasPrefix(f.keyPath(), "sparkSqlBatch.queryVariables."))
}

// readContainer takes YAML, or else "a, b" for a list and "key=value, key=value" for the others.
func (f Field) readContainer(text string) (*program.Node, error) {
	node, err := parseValue(text)
	isList := f.declaredKind() == schema.List || f.declaredKind() == schema.Any && f.Node.Is(program.List)
	switch {
	case node.Is(program.List) && isList, node.Is(program.Map) && !isList:
		return f.conform(node)
	case err != nil && strings.ContainsAny(text[:min(len(text), 1)], "[{"):
		return nil, err
	case isList && f.Schema != nil && isContainer(f.Schema.Elem.Kind):
		return nil, fmt.Errorf("%s is a list of objects; set a field of an item, such as %s[0].%s", f.name(), f.name(), firstOr(f.NewItem().Main(), "NAME"))
	case isList:
		var items []*program.Node
		for _, item := range choice.SplitList(text) {
			items = append(items, program.Expression(f.written(item)))
		}
		return f.conform(program.ListOf(items...))
	}
	pairs, err := choice.SplitPairs(f.name(), text)
	if err != nil {
		return nil, err
	}
	var entries []program.Entry
	for _, pair := range pairs {
		entries = append(entries, program.Field(f.written(pair.Key), program.Expression(f.written(pair.Value))))
	}
	return f.conform(program.MapOf(entries...))
}

// conform reads each scalar in a parsed value as if it had been typed into its own field.
func (f Field) conform(node *program.Node) (*program.Node, error) {
	_, _, isCall := node.Call()
	switch {
	case isCall, node.Is(program.Null), f.declaredKind() == schema.Any && node.Kind < program.String:
		return node, nil
	case node.Is(program.List):
		items := make([]*program.Node, len(node.Items()))
		for i, item := range node.Items() {
			var err error
			if items[i], err = f.at(f.Path.Index(i)).conform(item); err != nil {
				return nil, err
			}
		}
		return program.ListOf(items...), nil
	case node.Is(program.Map):
		var entries []program.Entry
		for _, entry := range node.Entries() {
			key := f.keyFor(f.editable(entry.Key.Text))
			value, err := f.Child(key).conform(entry.Value)
			if err != nil {
				return nil, err
			}
			entries = slices.DeleteFunc(entries, func(earlier program.Entry) bool { return earlier.Key.Text == key })
			entries = append(entries, program.Field(key, value))
		}
		return program.MapOf(entries...), nil
	case f.declaredKind() == schema.Any:
		return program.Expression(f.written(f.editable(node.Text))), nil
	case isContainer(f.declaredKind()) && node.Ref() == nil:
		return nil, fmt.Errorf("%s takes a %s, not %q", f.name(), f.declaredKind(), node.Text)
	case node.Ref() != nil && f.scope().refers(node.Ref(), true):
		return program.Expression(node.Text), nil
	}
	return f.readScalar(f.editable(node.Text))
}

// parseValue reads text as one YAML value.
func parseValue(text string) (*program.Node, error) {
	doc, err := program.Parse([]byte("value:\n  " + strings.ReplaceAll(text, "\n", "\n  ") + "\n"))
	var syntax *program.SyntaxError
	switch {
	case errors.As(err, &syntax):
		return nil, fmt.Errorf("this is not valid YAML: %s", syntax.Message)
	case err != nil:
		return nil, err
	case len(doc.Problems()) > 0:
		return nil, errors.New("this YAML has an alias, a repeated key or a key that is not text, which Pulumi refuses")
	}
	return doc.Root().Get("value"), nil
}

func firstOr(values []string, fallback string) string {
	if len(values) > 0 {
		return values[0]
	}
	return fallback
}
