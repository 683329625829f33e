package gcloud

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/export"
	"github.com/tpuscope/tpuscope/model/gcloud/internal/adapt"
	"github.com/tpuscope/tpuscope/model/gcloud/internal/fields"
	"github.com/tpuscope/tpuscope/model/gcloud/internal/shell"
	"github.com/tpuscope/tpuscope/model/gcloud/internal/table"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/internal/quantity"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

func hasCommand(token string) bool {
	return slices.ContainsFunc(table.Commands(), func(command *table.Command) bool { return slices.Contains(command.Types, token) })
}

// A step is what the script does for one resource.
type step struct {
	resource  *program.Resource
	command   *table.Command // nil when there is none; why then says so
	why       string
	arguments []table.Argument
	leftOut   []string
}

func newResolver(doc *program.Document) *resolver {
	return &resolver{stack: infra.Read(doc, nil), variables: map[string]string{}, origins: map[string]string{}}
}

func refusal(doc *program.Document, path program.Path, format string, args ...any) error {
	line, column := doc.Position(path)
	return &export.Error{Line: line, Column: column, Path: path, Message: fmt.Sprintf(format, args...)}
}

// Export writes the commands that create a program's resources, each after those that it needs.
// Of the options it uses Only, Snippet and TextOnly. A refusal is an *export.Error.
func Export(doc *program.Document, options export.Options) (*export.Result, error) {
	r := newResolver(doc)
	if _, err := export.Needs(doc, options.Only); err != nil {
		return nil, err
	}
	var steps []step
	for _, resource := range r.inOrder(options.Only) {
		step, err := r.step(resource, nil)
		if err != nil {
			return nil, err
		}
		steps = append(steps, step)
	}
	if len(steps) > 0 && !slices.ContainsFunc(steps, func(s step) bool { return s.command != nil }) {
		last := steps[len(steps)-1]
		return nil, refusal(doc, last.resource.Path(), "there is no command to print: %s is left out, as %s", last.resource.Key, last.why)
	}
	_, outputs := doc.Section("outputs")
	result := r.script(steps, outputs.Len() > 0 && len(options.Only) == 0 && !options.Snippet, options.TextOnly)
	result.SDK = options.SDK
	return result, nil
}

// inOrder lists the chosen resources, or all, with what they refer to by reference or by name before them.
func (r *resolver) inOrder(only []string) []*program.Resource {
	doc := r.stack.Doc
	var ordered []*program.Resource
	seen := map[string]bool{}
	var visit func(name string)
	visit = func(name string) {
		if seen[name] {
			return
		}
		seen[name] = true
		resource := doc.Resource(name)
		for _, needed := range slices.Concat(doc.Needs(name), r.named(resource)) {
			visit(needed)
		}
		if resource != nil && r.stack.Token(resource) != schema.Provider {
			ordered = append(ordered, resource)
		}
	}
	for _, key := range only {
		visit(key)
	}
	for _, resource := range doc.Resources() {
		if len(only) == 0 {
			visit(resource.Key)
		}
	}
	return ordered
}

func (r *resolver) named(resource *program.Resource) (keys []string) {
	at := slices.IndexFunc(table.Commands(), func(command *table.Command) bool { return slices.Contains(command.Types, r.stack.Token(resource)) })
	if at < 0 {
		return nil
	}
	for _, flag := range table.Commands()[at].Flags {
		kind, _, refers := strings.Cut(flag.Refers, ".")
		if !refers {
			continue
		}
		target := slices.IndexFunc(table.Commands(), func(command *table.Command) bool { return adapt.KindOf(command).Name == kind })
		if related := r.stack.Related(resource.Input(flag.Field), table.Commands()[target].Types...); related != nil {
			keys = append(keys, related.Key)
		}
	}
	return keys
}

// step writes one resource's command. change, if not nil, makes another resource of it first.
func (r *resolver) step(resource *program.Resource, change func(*adapt.Resource)) (step, error) {
	s, token := step{resource: resource}, r.stack.Token(resource)
	switch {
	case infra.IsLookedUp(resource) || resource.Option("import").Present():
		s.why = "it exists already"
		return s, nil
	case !hasCommand(token):
		s.why = "tpuscope has no command for " + resource.Type
		return s, nil
	}
	inputs := cmp.Or(r.value(resource.Inputs(), false), fields.Map())
	if r.spent > maxResolved {
		return s, refusal(r.stack.Doc, resource.Path(), "the program expands to more than the limit of %d MiB", maxResolved>>20)
	}
	if block := r.settle(inputs, gcptype.Newest(token).Inputs(), false); block != nil {
		return s, refusal(r.stack.Doc, block.Path, "gcloud takes this as several flags, so it must be a block whose keys are known")
	}
	if s.command = adapt.CommandFor(token, inputs); s.command == nil {
		s.why = "tpuscope has no command for this kind of " + resource.Type
		return s, nil
	}
	adapted := &adapt.Resource{Value: inputs, Command: s.command, Token: token}
	r.inherit(resource, adapted)
	if change != nil {
		change(adapted)
	}
	adapted.ToGcloud()
	s.command, s.arguments = adapted.Command, adapted.Command.Write(inputs)
	s.leftOut = leftOut(resource, inputs)
	return s, nil
}

// settle makes variables of files that gcloud cannot read. It returns a value that should be a block, and is not.
func (r *resolver) settle(value *fields.Value, field *schema.Field, takesFile bool) *fields.Value {
	if field == nil {
		return nil
	}
	blocks := field.Kind == schema.Object || field.Kind == schema.List && field.Elem.Kind == schema.Object
	if value.Scalar() && (blocks || field.Kind == schema.List && field.Name == "args") {
		return value
	}
	if value.File && !takesFile {
		value.Text, value.File = r.standIn(r.stack.Doc.Value(value.Path), "the file's text in"), false
	}
	for _, item := range value.Items() {
		if block := r.settle(item, cmp.Or(field.Elem, field), false); block != nil {
			return block
		}
	}
	for _, key := range value.Keys() {
		if block := r.settle(value.Key(key), field.At(key), key == "metadataStartupScript" || field.Name == "metadata"); block != nil {
			return block
		}
	}
	return nil
}

// inherit spells out the name, project, labels and place that Pulumi would find elsewhere.
func (r *resolver) inherit(resource *program.Resource, adapted *adapt.Resource) {
	typeInputs := gcptype.Newest(adapted.Token).Inputs()
	for _, field := range []string{"name", "project", "zone", "region", "location"} {
		adapted.Drop(field, "")
	}
	if typeInputs.Field("name") != nil {
		adapted.Default("name", fields.Text(r.name(resource)))
	}
	if adapted.Get("project") == nil {
		adapted.Set("project", r.project(resource))
	}
	adapted.Drop("project", table.OwnProject)
	if defaults := r.stack.ProviderSetting(resource, "defaultLabels"); defaults.Known() && typeInputs.Field("labels") != nil {
		labels := r.value(defaults, false)
		for _, key := range labels.Keys() {
			if adapted.Default("labels", fields.Map()); adapted.Get("labels").Key(key) == nil {
				adapted.Get("labels").SetKey(key, labels.Key(key))
			}
		}
	}
	for _, field := range []string{"zone", "region", "location"} {
		if typeInputs.Field(field) == nil || adapted.Get(field) != nil {
			continue
		}
		adapted.Set(field, r.location(resource))
		if len(adapted.Command.Types) > 1 && adapted.Command.ID != "template" { // the flag that is given chooses the type
			adapted.Default(field, fields.Text(shell.Unknown(strings.ToUpper(field))))
		}
	}
}

// leftOut names the inputs that no flag took, and the options, which only Pulumi has.
func leftOut(resource *program.Resource, rest *fields.Value) []string {
	var names []string
	seen := map[string]bool{}
	add := func(path program.Path) {
		if name := path.String(); !seen[name] {
			names, seen[name] = append(names, name), true
		}
	}
	rest.Walk(func(value *fields.Value) {
		if value.Scalar() && len(value.Path) > 3 {
			add(value.Path[3:])
		}
	})
	_, options := resource.Part("options")
	for _, option := range options.Keys() {
		if !slices.Contains([]string{"dependson", "provider", "providers", "version"}, strings.ToLower(option)) {
			add(program.PathOf("options", option))
		}
	}
	return names
}

// A Request is what a queued resource can ask for with gcloud, and not with Pulumi.
type Request struct {
	// Capacity, when empty, is what the program asks for.
	Capacity catalog.Capacity
	// Slices above 1 ask for Multislice.
	Slices int
	// RunFor, if set, ends a flex-start slice after that long.
	RunFor time.Duration
}

// ErrNotQueueable says that a resource is neither a TPU VM nor a queued resource.
var ErrNotQueueable = errors.New("only a TPU VM or a queued resource can be asked for in the queue")

// Queued writes the command that queues a program's TPU VM or queued resource on the terms of the request.
func Queued(doc *program.Document, key string, request Request) (*export.Result, error) {
	r := newResolver(doc)
	resource := doc.Resource(key)
	if !r.stack.Is(resource, gcptype.V2Vm, gcptype.Queued) || resource.Option("import").Present() {
		return nil, ErrNotQueueable
	}
	s, err := r.step(resource, func(adapted *adapt.Resource) {
		if adapted.Token == gcptype.V2Vm {
			if terms := adapted.Get("schedulingConfig"); terms.Get("spot").Is("true") || terms.Get("preemptible").Is("true") {
				request.Capacity = cmp.Or(request.Capacity, catalog.Spot)
			} else if terms.Get("reserved").Is("true") {
				request.Capacity = cmp.Or(request.Capacity, catalog.Reservation)
			}
			adapted.Queue()
			adapted.Command, adapted.Token = table.Find("queued"), gcptype.Queued
		}
		switch request.Capacity {
		case catalog.Spot:
			adapted.Set(adapt.QueuedNode+".~spot", fields.Bool(true))
		case catalog.Reservation:
			adapted.Set(adapt.QueuedNode+".~reserved", fields.Bool(true))
		case catalog.FlexStart:
			if adapted.Set(adapt.QueuedNode+".~model", fields.Text("FLEX_START")); request.RunFor > 0 {
				adapted.Set(adapt.QueuedNode+".~maxRunDuration", fields.Text(quantity.FormatDuration(request.RunFor)))
			}
		}
		if request.Slices > 1 {
			adapted.Set("~nodeCount", fields.Int(request.Slices))
			adapted.Set("~nodePrefix", cmp.Or(adapted.Take("tpu.nodeSpecs[0].nodeId"), fields.Text(adapted.Get("name").Text)))
		}
	})
	if err != nil {
		return nil, err
	}
	return r.script([]step{s}, false, false), nil
}
