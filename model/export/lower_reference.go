package export

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tpuscope/tpuscope/model/match"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
)

func (l *lowerer) reference(ref program.Ref, path program.Path, want *schema.Field) *value {
	if resource := l.doc.Resource(ref.Root); resource != nil {
		return l.access(l.resource(resource, path), ref.Path, path)
	}
	if l.doc.Variable(ref.Root) != nil {
		return l.variable(ref.Root, ref.Path, path, want)
	}
	if ref.Root == "pulumi" {
		return l.stackFact(ref, path)
	}
	setting, declared := l.doc.Setting(ref.Root)
	encrypted, kind := l.doc.InStacks(ref.Root)
	if !declared {
		namespace, _ := splitSetting(l.doc, ref.Root)
		if namespace != "gcp" && !l.doc.MaySupply(ref.Root) {
			return l.refuse(path, "%s refers to nothing; if it is meant for a shell, write $%[1]s", ref)
		}
		setting = program.Setting{Name: ref.Root, Node: l.doc.Root()}
		switch whole := want != nil && len(ref.Path) == 0; {
		case whole && isScalar(want):
			setting.Type = want.Kind.String()
		case kind == program.Map || len(ref.Path) > 0 && !ref.Path[0].IsIndex || whole && want.Kind == schema.Map:
			setting.Type = "object"
		case kind == program.List || len(ref.Path) > 0 || whole && want.Kind == schema.List:
			setting.Type = "array"
		}
	}
	// YAML keeps secret whatever a stack encrypts. Code does so only if it asks for a secret.
	setting.Secret = setting.Secret || encrypted && setting.Default == nil
	v := l.access(l.setting(setting, path), ref.Path, path)
	// Java reads every number inside an object as a Double. The default tells which are whole.
	if sample := setting.Default.At(ref.Path); v.of.Kind == schema.Any && sample.Is(program.Number) && l.options.Language == Kotlin {
		v = l.fit(v, l.number(sample, path).of)
	}
	if encrypted && !setting.Secret { // it has a default, which secret config cannot
		return l.secret(v)
	}
	return v
}

func (l *lowerer) stackFact(ref program.Ref, path program.Path) *value {
	if len(ref.Path) != 1 || !isAmong(" stack project organization cwd rootDirectory ", ref.Path[0].Key) {
		return l.refuse(path, "%s cannot be exported; pulumi.stack, project, organization, cwd and rootDirectory can", ref)
	}
	return callValue(ref.Path[0].Key, stringType, path)
}

// inPlace is value, except that a variable is written out where it is used.
func (l *lowerer) inPlace(node *program.Node, path program.Path, want *schema.Field) *value {
	ref := node.Ref()
	if ref == nil || l.doc.Resource(ref.Root) != nil || l.doc.Variable(ref.Root).At(ref.Path) == nil {
		return l.value(node, path, want)
	}
	l.used[ref.Root] = true
	return l.within(ref.Root, path, func() *value {
		return l.inPlace(l.doc.Variable(ref.Root).At(ref.Path), l.variablePath(ref.Root).Join(ref.Path), want)
	})
}

func (l *lowerer) variablePath(name string) program.Path {
	section, _ := l.doc.Section("variables")
	return section.Key(name)
}

func isCollection(node *program.Node) bool {
	name, _, isCall := node.Call()
	return node.Is(program.List) || node.Is(program.Map) && (!isCall || !isFunction(name))
}

// variable lowers ${name} followed by steps. A nil usedAt declares a variable that nothing uses.
func (l *lowerer) variable(name string, steps, usedAt program.Path, want *schema.Field) *value {
	node, path := l.doc.Variable(name), l.variablePath(name)
	l.used[name] = true
	declared := func(as *schema.Field) *value {
		for _, s := range l.declared[name] {
			if as == nil && !hasClass(s.value.of) && !s.value.waits() || !isCollection(node) || sameType(s.value.of, as) && l.fits(s.value) {
				return l.referTo(s, usedAt)
			}
		}
		return l.within(name, usedAt, func() *value {
			return l.referTo(l.declare(name, path, node, func() *value { return l.value(node, path, as) }), usedAt)
		})
	}
	_, secret, _ := node.Call()
	switch alias := node.Ref(); {
	case node.Kind == program.Null:
		return &value{of: anyType, path: usedAt}
	case alias != nil && l.isOnlyAnAlias(*alias):
		return l.within(name, usedAt, func() *value {
			return l.reference(program.Ref{Root: alias.Root, Path: alias.Path.Join(steps)}, path, want)
		})
	case len(steps) == 0 && hasClass(want) && isCollection(secret) && !isInvoke(node):
		return l.within(name, usedAt, func() *value { return l.value(node, path, want) })
	case !isCollection(node) || usedAt == nil:
		return l.access(declared(nil), steps, usedAt)
	case len(steps) == 0 && l.canDeclare(want):
		return declared(want)
	case l.isPlainAndFlat(node) && (len(steps) > 0 || !hasClass(want)):
		return l.access(declared(nil), steps, usedAt)
	}
	return l.within(name, usedAt, func() *value { return l.partOf(node, path, steps, usedAt, want) })
}

func isInvoke(node *program.Node) bool {
	_, is := node.Invoke()
	return is
}

// fits is false of a declaration that has the wanted type, but not the shape that a field needs.
func (l *lowerer) fits(declared *value) bool {
	if hasClass(declared.of) {
		return declared.namespace == l.module()
	}
	return l.options.Language == Python || declared.pending == declared.holdsPending
}

// isOnlyAnAlias is true of a reference to a whole resource or into a collection, whose type depends on its use.
func (l *lowerer) isOnlyAnAlias(ref program.Ref) bool {
	if l.doc.Resource(ref.Root) != nil {
		return len(ref.Path) == 0
	}
	target := l.doc.Variable(ref.Root)
	return target != nil && (isCollection(target.At(ref.Path)) || target.Ref() != nil)
}

// canDeclare says whether a collection can be declared as the wanted type. The DSL has no
// readable way to name a block, and Python had no TypedDicts before 7.30.0.
func (l *lowerer) canDeclare(want *schema.Field) bool {
	switch {
	case want == nil || want.Kind == schema.Any || want.Elem == resourceType:
		return false
	case hasClass(want):
		return l.options.Style != DSL && (l.options.Style != Dict || l.sdk.AtLeast("7.30.0"))
	}
	return true
}

// isPlainAndFlat is true of a collection whose values are scalars of one kind, known before Pulumi runs.
func (l *lowerer) isPlainAndFlat(node *program.Node) bool {
	values := slices.Clip(node.Items())
	for _, e := range node.Entries() {
		values = append(values, e.Value)
	}
	for _, v := range values {
		if v.Kind != values[0].Kind || v.Kind != program.String && v.Kind != program.Bool && v.Kind != program.Number {
			return false
		}
	}
	for _, ref := range node.Refs() {
		if target := l.doc.Variable(ref.Root); !target.Is(program.String) || len(target.Refs()) > 0 {
			return false
		}
	}
	return len(values) > 0
}

// partOf writes out the part of a variable that steps lead to.
func (l *lowerer) partOf(node *program.Node, path, steps, usedAt program.Path, want *schema.Field) *value {
	for len(steps) > 0 && isCollection(node) {
		if node = node.At(steps[:1]); node == nil {
			return l.refuse(usedAt, "the variable %s has no %s", path[1:], steps[:1])
		}
		path, steps = path.Join(steps[:1]), steps[1:]
	}
	if len(steps) == 0 {
		return l.value(node, path, want)
	}
	if ref := node.Ref(); ref != nil {
		return l.reference(program.Ref{Root: ref.Root, Path: ref.Path.Join(steps)}, usedAt, want)
	}
	return l.access(l.value(node, path, nil), steps, usedAt)
}

// access reads a part of a value.
func (l *lowerer) access(base *value, steps, path program.Path) *value {
	if len(steps) == 0 || l.refusal != nil {
		return base
	}
	v := &value{form: formAccess, of: base.of, path: path, parts: []*value{base}, pending: base.pending}
	if base.form == formAccess {
		v.parts, v.steps = base.parts, slices.Clone(base.steps)
	}
	if base.isResource() {
		v.of, v.pending = base.source.value.sdkType.Outputs(), true
	}
	for _, next := range steps {
		s := step{Step: next, from: v.of}
		switch kind := v.of.Kind; {
		case kind == schema.Object && !next.IsIndex:
			s.to = v.of.Field(next.Key)
		case kind == schema.List && next.IsIndex, kind == schema.Map && !next.IsIndex:
			s.to = v.of.Elem
		case kind == schema.Any:
			s.to = anyType
		}
		if s.to == nil {
			return l.refuseStep(v, next)
		}
		v.of, v.steps, v.optional = s.to, append(v.steps, s), s.isOptional()
	}
	// Python reads into an Output by a means that type checkers cannot follow.
	if reachesIn := !v.parts[0].isResource() || len(v.steps) > 1; l.options.Language == Python && v.pending && reachesIn {
		v.lenient = true
	}
	return v
}

func (l *lowerer) refuseStep(v *value, next program.Step) *value {
	if v.of.Kind != schema.Object || next.IsIndex {
		return l.refuse(v.path, "%s has no %s", describe(v), program.Path{next})
	}
	root := v.parts[0]
	if root.form == formReference {
		root = root.source.value
	}
	var names []string
	for _, s := range v.steps {
		if s.isField() {
			names = append(names, s.Key)
		}
	}
	if names = append(names, next.Key); root.sdkType != nil {
		if gap := schema.OutputHistory(root.sdkType.Token, names...).Gap(l.sdk); gap != "" {
			return l.refuseGap(v.path, "the output "+strings.Join(names, "."), gap)
		}
	}
	return l.refuse(v.path, "there is no output %q; %s", next.Key, match.Hint(next.Key, v.of.Names()))
}

// selectFrom lowers fn::select.
func (l *lowerer) selectFrom(index, list *value, path program.Path) *value {
	if list.of.Kind == schema.Any && !list.isResource() {
		list = l.fit(list, stringsType)
	}
	if list.of.Kind != schema.List {
		return l.refuse(path, "fn::select takes a list, not %s", describe(list))
	}
	position, err := strconv.Atoi(index.text)
	switch {
	case index.form != formNumber || err != nil:
		return callValue("fn::select", list.of.Elem, path, index, list)
	case position < 0 || list.form == formList && position >= len(list.parts):
		return l.refuse(path, "the list has no item %d", position)
	case list.form == formList:
		return list.parts[position]
	}
	return l.access(list, program.Path{}.Index(position), path)
}
