package change

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

// A term is a value with variables and config filled in, and with a mark in place of each part that only
// Pulumi can work out. So two unknown values can be told to be the same. An absent value is a nil term.
type term struct {
	kind program.Kind // String, List or Map
	text string
	// open says that the text holds a mark, and written is then how the program spells it.
	open    bool
	written string
	secret  bool
	// A map's keys are sorted, and go with the children. The children of a text are what it was made from.
	keys     []string
	children []*term
	// target is the resource whose output the whole term is.
	target *pair
	output program.Path

	hash   string
	cause  *pair
	traced bool
}

func literal(text string) *term { return &term{kind: program.String, text: text} }

// marked is an unknown value, which equals only another with the same mark.
func marked(mark string, from ...*term) *term {
	t := &term{kind: program.String, text: "\x00" + mark + "\x00", open: true}
	return t.madeFrom(from...)
}

func (t *term) madeFrom(sources ...*term) *term {
	for _, source := range sources {
		if source != nil {
			t.children, t.secret = append(t.children, source), t.secret || source.holdsSecret()
		}
	}
	return t
}

func (t *term) is(kind program.Kind) bool { return t != nil && t.kind == kind }

func (t *term) holdsSecret() bool {
	return t != nil && (t.secret || t.kind != program.String && strings.HasPrefix(t.digest(), "secret"))
}

// digest stands for the content. It starts with "secret" if some part is.
func (t *term) digest() string {
	if t == nil {
		return ""
	}
	if t.hash == "" {
		sum, secret := sha256.New(), t.secret
		fmt.Fprintf(sum, "%d %q %q", t.kind, t.text, t.keys)
		if t.kind != program.String {
			for _, child := range t.children {
				fmt.Fprint(sum, strings.TrimPrefix(child.digest(), "secret"), ",")
				secret = secret || child.holdsSecret()
			}
		}
		if t.hash = fmt.Sprintf("%x", sum.Sum(nil)); secret {
			t.hash = "secret" + t.hash
		}
	}
	return t.hash
}

func (t *term) content() string { return strings.TrimPrefix(t.digest(), "secret") }

func (t *term) at(step program.Step) *term {
	var child *term
	switch {
	case t == nil:
	case t.kind == program.String:
		child = marked(t.content()+program.Path{step}.String(), t)
	case t.kind == program.List && step.IsIndex && step.Index < len(t.children):
		child = t.children[step.Index]
	case t.kind == program.Map && !step.IsIndex:
		if i, found := slices.BinarySearch(t.keys, step.Key); found {
			child = t.children[i]
		}
	}
	if child != nil && t.secret {
		return child.asSecret()
	}
	return child
}

func (t *term) key(name string) *term { return t.at(program.Step{Key: name}) }

func (t *term) asSecret() *term {
	if t == nil {
		return nil
	}
	secret := *t
	secret.secret, secret.hash = true, ""
	return &secret
}

func (s *side) inputsOf(r *program.Resource) *term { return s.part(r, "properties") }

func (s *side) part(r *program.Resource, name string) *term {
	_, node := r.Part(name)
	return s.evaluate(node, true)
}

// evaluate reads an expression, or else config, in which ${...} and fn:: mean nothing.
func (s *side) evaluate(node *program.Node, isExpression bool) *term {
	name, argument, isCall := node.Call()
	switch {
	case node == nil || node.Kind == program.Null:
		return nil
	case isCall && isExpression:
		return s.call(name, argument)
	case node.Kind == program.List:
		list := &term{kind: program.List}
		for _, item := range node.Items() {
			list.children = append(list.children, s.evaluate(item, isExpression))
		}
		return list
	case node.Kind == program.Map:
		return s.evaluateMap(node, isExpression)
	case node.Kind == program.Bool:
		return literal(strconv.FormatBool(node.True()))
	case node.Kind == program.String && isExpression && strings.Contains(node.Text, "$"):
		return s.interpolate(node.Text)
	}
	if number, ok := node.Float(); ok {
		return literal(strconv.FormatFloat(number, 'f', -1, 64))
	}
	return literal(node.Text)
}

func (s *side) evaluateMap(node *program.Node, isExpression bool) *term {
	if ciphertext := node.Get("secure"); !isExpression && ciphertext != nil && node.Len() == 1 {
		return marked(ciphertext.Text).asSecret()
	}
	type entry struct {
		key   string
		value *term
	}
	entries, mapping := make([]entry, 0, node.Len()), &term{kind: program.Map}
	for _, written := range node.Entries() {
		key := written.Key.Text
		if isExpression && strings.Contains(key, "$") {
			if spelt := s.interpolate(key); spelt.is(program.String) && !spelt.open && !spelt.secret {
				key = spelt.text
			}
		}
		if value := s.evaluate(written.Value, isExpression); value != nil {
			entries = append(entries, entry{key, value})
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.key, b.key) })
	mapping.keys, mapping.children = make([]string, len(entries)), make([]*term, len(entries))
	for i, e := range entries {
		mapping.keys[i], mapping.children[i] = e.key, e.value
	}
	return mapping
}

func (s *side) call(name string, argument *program.Node) *term {
	value := s.evaluate(argument, true)
	if name == "fn::secret" {
		return value.asSecret()
	}
	var result *term
	if list := value.at(program.Step{Index: 1, IsIndex: true}); name == "fn::join" && list.is(program.List) {
		var pieces []*term
		for i := range list.children {
			pieces = append(pieces, value.children[0], list.at(program.Step{Index: i, IsIndex: true}))
		}
		result = s.concatenate(pieces[min(1, len(pieces)):])
	} else {
		result = marked(name+value.content(), value)
	}
	result.written = name
	return result
}

func (s *side) interpolate(text string) *term {
	parts, err := program.Split(text)
	if err != nil {
		return literal(text) // Pulumi refuses it, and check says so
	}
	pieces := make([]*term, len(parts))
	for i, part := range parts {
		if part.Ref == nil {
			pieces[i] = literal(part.Text)
		} else {
			pieces[i] = s.follow(*part.Ref)
		}
	}
	if len(pieces) == 1 && (pieces[0] == nil || pieces[0].written != "" || !pieces[0].open) {
		return pieces[0]
	}
	result := pieces[0]
	if len(pieces) > 1 {
		result = s.concatenate(pieces)
	}
	result.written = text
	return result
}

func (s *side) concatenate(pieces []*term) *term {
	result := literal("").madeFrom(pieces...)
	var text strings.Builder
	for _, piece := range result.children {
		// Values that quote each other can double without end.
		if s.expanded += len(piece.text); piece.kind != program.String || s.expanded > 4*program.MaxSize {
			piece = marked(piece.content())
		}
		text.WriteString(piece.text)
		result.open = result.open || piece.open
	}
	result.text = text.String()
	return result
}

func (s *side) follow(ref program.Ref) *term {
	if r := s.Doc.Resource(ref.Root); r != nil {
		return s.outputOf(s.pairOf[r], ref.Path)
	}
	value, seen := s.variables[ref.Root]
	if !seen {
		value = marked(strings.TrimPrefix(ref.Root, s.Doc.Name()+":"))
		s.variables[ref.Root] = value // what a cycle finds
		if variable := s.Doc.Variable(ref.Root); variable != nil {
			value = s.evaluate(variable, true)
		} else if setting, ok := s.Doc.Setting(ref.Root); ok {
			if setting.ValueIn != nil {
				value = s.evaluate(setting.ValueIn.Root().At(setting.ValueAt), false)
			}
			if setting.Secret {
				value = value.asSecret()
			}
		}
		s.variables[ref.Root] = value
	}
	for _, step := range ref.Path {
		value = value.at(step)
	}
	return value
}

func (s *side) resourceOf(p *pair) *program.Resource {
	if s == s.old {
		return p.old
	}
	return p.new
}

// outputOf is what a reference to a resource gives, were that resource not to be replaced.
func (s *side) outputOf(p *pair, path program.Path) *term {
	input := s.resourceOf(p).Inputs().At(path)
	text, known := input.Text()
	for _, other := range []*side{s, s.old, s.new} {
		if r := other.resourceOf(p); !known && other.recorded() && r != nil {
			text, known = other.output(r.Key, path)
			if was := r.Inputs().At(path); !known && !was.Secret() {
				text, known = was.Text()
			}
		}
	}
	if !known && p.old != nil && p.new != nil && s.old.address(p.old, path) != "" && s.new.address(p.new, path) != "" {
		text, known = s.address(s.resourceOf(p), path), true
	}
	output := literal(text)
	if !known {
		output = marked(strconv.Itoa(p.number) + path.String())
	}
	output.target, output.output = p, path
	output.secret = input.Secret() || len(path) > 0 && hides(s.resourceOf(p), path)
	return output
}

// address works out an account's email or member, which programs as often write out.
func (s *side) address(r *program.Resource, output program.Path) string {
	prefix, isAddress := map[string]string{"email": "", "member": "serviceAccount:"}[output.String()]
	if !isAddress || !s.stack.Is(r, gcptype.Account) {
		return ""
	}
	name, project := s.stack.Name(r), s.stack.Project(r)
	if !name.Known() || !project.Known() || name.Secret() || project.Secret() {
		return ""
	}
	return prefix + name.Value + "@" + project.Value + ".iam.gserviceaccount.com"
}

// hides reports whether an input is to be kept from view although the program does not mark it secret.
func hides(r *program.Resource, path program.Path) bool {
	name := strings.ToLower(path.Last().Key)
	return slices.ContainsFunc([]string{"password", "rawkey", "keyraw", "keyrsa", "encryptedkey", "encryptionkey", "privatekey", "secretdata", "token", "credentials"},
		func(ending string) bool { return strings.HasSuffix(name, ending) }) ||
		slices.ContainsFunc(r.Option("additionalSecretOutputs").Items(), func(output program.Value) bool { return output.Is(path[0].Key) })
}

// shown is the term in a few words.
func (t *term) shown() string {
	const longest = 60
	if t == nil {
		return ""
	}
	text := t.text
	switch {
	case t.holdsSecret():
		return hidden
	case t.kind != program.String:
		return t.shownCollection(longest)
	case t.open:
		text = cmp.Or(t.written, "(known only when Pulumi runs)")
	}
	switch lines := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1; {
	case lines > 1:
		return fmt.Sprintf("(%d lines)", lines)
	case len(text) > 2*longest:
		return fmt.Sprintf("(%d bytes)", len(text))
	case text == "":
		return `""`
	}
	return text
}

const hidden = "[secret]"

func (t *term) shownCollection(longest int) string {
	if t.kind == program.Map {
		return "{…}"
	}
	var items []string
	for _, item := range t.children {
		if item.is(program.String) && longest > 0 {
			items = append(items, item.shown())
			longest -= len(items[len(items)-1])
		}
	}
	if len(items) < len(t.children) {
		items = append(items, "…")
	}
	return "[" + strings.Join(items, ", ") + "]"
}
