package failure

import (
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/check/fix"
	"github.com/tpuscope/tpuscope/model/check/rules"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

// A Place is a field that has to do with a failure. Its Verdict means something only where it has a Fix.
type Place struct {
	check.Finding
	fix.Verdict
}

const mostPlaces = 5

func isNamed(d *Diagnosis, r *program.Resource) bool {
	return r.LogicalName() == d.Details["resource"]
}

// resources gives the one that the log names, or else all.
func (a *adviser) resources(d *Diagnosis) []*program.Resource {
	if a.stack == nil {
		return nil
	}
	return preferNamed(d, a.stack.Doc.Resources())
}

func preferNamed(d *Diagnosis, all []*program.Resource) []*program.Resource {
	if i := slices.IndexFunc(all, func(r *program.Resource) bool { return isNamed(d, r) }); i >= 0 {
		return all[i : i+1]
	}
	return all
}

func (a *adviser) checked() []check.Finding {
	if a.findings == nil {
		a.findings = append([]check.Finding{}, rules.Check(a.Doc, a.Check)...)
	}
	return a.findings
}

// pointAtFindings takes the findings of the rules that foresee this failure, with their fixes.
func (a *adviser) pointAtFindings(d *Diagnosis) {
	if a.stack == nil || len(d.rules) == 0 {
		return
	}
	var named []Place
	for _, finding := range a.checked() {
		if slices.Contains(d.rules, finding.Rule) {
			d.Places = append(d.Places, Place{Finding: finding})
			if r := a.Doc.Resource(finding.Resource); r != nil && isNamed(d, r) {
				named = append(named, Place{Finding: finding})
			}
		}
	}
	if named != nil {
		d.Places = named
	}
}

func (a *adviser) pointAtFields(d *Diagnosis) {
	for _, field := range d.fields {
		a.pointAtField(d, field)
	}
	if r := a.resources(d); len(d.Places) == 0 && len(r) == 1 && isNamed(d, r[0]) {
		at := a.typeOf(r[0])
		if path, err := program.ParsePath(d.Details["field"]); err == nil && len(path) > 0 && r[0].Inputs().At(path).Present() {
			at = r[0].Inputs().At(path)
		}
		a.point(d, at, "is where it failed", "")
	}
}

func (a *adviser) typeOf(r *program.Resource) program.Value {
	path, _ := r.Part("type")
	return a.Doc.Value(path)
}

// orderFields are the words by which a kind's "field" names a part of any order, whatever its route.
func orderFields() map[string]func(*infra.Order) program.Value {
	return map[string]func(*infra.Order) program.Value{
		"zone":  func(o *infra.Order) program.Value { return o.Place().From },
		"slice": func(o *infra.Order) program.Value { return o.Slice.From },
		"size": func(o *infra.Order) program.Value {
			return program.FirstGiven(o.VMs.From, o.Slice.From, machineOf(o).Type)
		},
		"machine":     func(o *infra.Order) program.Value { return machineOf(o).Type },
		"reservation": func(o *infra.Order) program.Value { return o.Capacity.From },
		"runtime": func(o *infra.Order) program.Value {
			if o.Route != catalog.TPUAPI {
				return program.Value{}
			}
			return o.Config.Key("runtimeVersion")
		},
	}
}

func machineOf(o *infra.Order) *infra.Machine {
	if o.Machine == nil {
		return &infra.Machine{}
	}
	return o.Machine
}

// pointAtField takes a word of orderFields, one of the words below, or "TYPE PATH [VALUE]", where VALUE is the fix.
func (a *adviser) pointAtField(d *Diagnosis, field string) {
	if a.stack == nil {
		return
	}
	if of := orderFields()[field]; of != nil {
		for _, o := range a.orders(d) {
			a.point(d, of(o), describe(of(o)), "")
		}
		return
	}
	if token, rest, typed := strings.Cut(field, " "); typed {
		path, right, _ := strings.Cut(rest, " ")
		for _, r := range preferNamed(d, a.stack.All(token)) {
			a.pointAtValue(d, r.Input(path), right)
		}
		return
	}
	for _, r := range a.resources(d) {
		switch field {
		case "name":
			if name := a.stack.Name(r); isNamed(d, r) && name.Known() {
				a.point(d, name.From, describe(name.From), "")
			}
		case "account":
			for _, identity := range a.stack.Identities(r) {
				if email := d.Details["account"]; isNamed(d, r) || email != "" && mayBe(identity, email) {
					a.point(d, identity.Email, describe(identity.Email), "")
				}
			}
		case "scopes":
			for _, identity := range a.stack.Identities(r) {
				a.pointAtScopes(d, identity.Scopes)
			}
		case "address":
			for _, vm := range a.stack.Attachments(r) {
				a.pointAtAddress(d, r, vm[0])
			}
		default:
			panic("no such field: " + field)
		}
	}
}

func mayBe(identity infra.Identity, email string) bool {
	id, _, _ := strings.Cut(email, "@")
	if identity.Account != nil {
		return identity.Account.Input("accountId").Is(id)
	}
	return identity.Email.Is(email) || identity.Email.Absent() && strings.HasSuffix(id, "-compute")
}

func (a *adviser) pointAtValue(d *Diagnosis, v program.Value, right string) {
	value := program.Text(right)
	if right == "true" || right == "false" {
		value = program.Boolean(right == "true")
	}
	switch {
	case right != "" && v.Is(right):
	case right != "" && (v.Absent() || v.Literal()):
		a.point(d, v, describe(v), "set it to "+right, program.Set(v.Absolute(), value))
	default:
		a.point(d, v, describe(v), "")
	}
}

func (a *adviser) pointAtScopes(d *Diagnosis, scopes program.Value) {
	const everyAPI = "https://www.googleapis.com/auth/cloud-platform"
	if slices.ContainsFunc(scopes.Items(), func(v program.Value) bool { return strings.HasSuffix(v.String(), "cloud-platform") }) || scopes.Unknown() {
		return
	}
	a.point(d, scopes, "lacks cloud-platform", "use the cloud-platform scope", program.Set(scopes.Absolute(), program.ListOf(program.Text(everyAPI))))
}

func (a *adviser) pointAtAddress(d *Diagnosis, r *program.Resource, nic infra.Attachment) {
	if !nic.Public {
		return
	}
	const label = "give it no external address"
	switch at := nic.Address; {
	case at.Name() == "enableExternalIps" && at.Literal():
		a.point(d, at, "gives an external address", label, program.Set(at.Absolute(), program.Boolean(false)))
	case at.Name() == "accessConfigs" && at.Node() != nil && !a.stack.Is(r, gcptype.Pool):
		a.point(d, at, "gives an external address", label, program.Remove(at.Absolute()))
	default:
		a.point(d, at, "gives an external address", "")
	}
}

func describe(v program.Value) string {
	switch text, known := v.Text(); {
	case v.Absent():
		return "is not set"
	case known && !v.Secret() && len(text) <= 80:
		return "is " + text
	}
	return "is set here"
}

// point adds a place, with a fix if there are edits and they apply.
func (a *adviser) point(d *Diagnosis, v program.Value, message, label string, edits ...program.Edit) {
	at := v.Absolute()
	if len(at) == 0 || len(d.Places) == mostPlaces || slices.ContainsFunc(d.Places, func(p Place) bool { return p.At.Equal(at) }) {
		return
	}
	finding := check.Finding{Rule: d.Name, Severity: check.Error, At: at, Path: at.String(), Message: message}
	finding.Line, finding.Column = a.Doc.Position(at)
	if r := a.stack.Owner(v); r != nil {
		finding.Resource, finding.Path = r.Key, strings.TrimPrefix(at[2:].String(), "properties.")
	}
	if len(edits) > 0 {
		if _, err := a.Doc.Apply(edits...); err == nil {
			finding.Fix = &check.Fix{Label: label, Edits: edits, Guess: true}
		}
	}
	d.Places = append(d.Places, Place{Finding: finding})
}

// replaceIn changes a value where it is written: in its field, or in the program's own config. It is nil elsewhere.
func (a *adviser) replaceIn(v program.Value, old, replacement string) []program.Edit {
	at := v.Absolute()
	if setting, ok := v.Setting(); ok {
		if setting.ValueIn == nil || setting.ValueIn.Text() != a.Doc.Text() {
			return nil
		}
		at = setting.ValueAt
	}
	node := a.Doc.Root().At(at)
	if node == nil || old == "" || !strings.Contains(node.Text, old) {
		return nil
	}
	from := strings.LastIndex(node.Text, old)
	return []program.Edit{program.Set(at, program.Expression(node.Text[:from]+replacement+node.Text[from+len(old):]))}
}

// addsNoFinding overlooks notes, and the rules that are expected.
func (a *adviser) addsNoFinding(edits []program.Edit, expected ...string) bool {
	edited, err := a.Doc.Apply(edits...)
	if err != nil || len(edits) == 0 {
		return false
	}
	return !slices.ContainsFunc(rules.Check(edited, a.Check), func(after check.Finding) bool {
		same := func(before check.Finding) bool { return before.Rule == after.Rule && before.At.Equal(after.At) }
		return after.Severity > check.Note && !slices.Contains(expected, after.Rule) && !slices.ContainsFunc(a.checked(), same)
	})
}

// finishPlaces says what each fix would do, and where the user wrote each field.
func (a *adviser) finishPlaces(d *Diagnosis) {
	d.Places = d.Places[:min(len(d.Places), mostPlaces)]
	for i := range d.Places {
		place := &d.Places[i]
		offered := place.Fix
		if a.Locate != nil {
			place.Finding = a.Locate(a.Doc, []check.Finding{place.Finding})[0]
		}
		if place.Fix != nil {
			place.Verdict = fix.Assess(a.Doc, a.Check, []check.Finding{place.Finding})[0]
		} else if offered != nil { // in a file that cannot be edited from here
			place.Message += "; " + offered.Label
		}
	}
}
