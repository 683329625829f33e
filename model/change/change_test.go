package change

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/tpuscope/tpuscope/model/program"
)

const running = `name: demo
runtime: yaml
config:
  gcp:project: {value: lab}
  gcp:zone: {value: us-east5-a}
  gcp:region: {value: us-east5}
variables:
  type: v6e-8
resources:
  net:
    type: gcp:compute:Network
    properties: {name: ml, autoCreateSubnetworks: false}
  wall:
    type: gcp:compute:Firewall
    properties:
      network: ${net.name}
      sourceRanges: [10.0.0.0/8, 35.235.240.0/20]
      allows: [{protocol: tcp}]
  disk:
    type: gcp:compute:Disk
    properties: {size: 100, type: hyperdisk-ml}
  train:
    type: gcp:tpu:V2Vm
    properties:
      name: train
      acceleratorType: ${type}
      runtimeVersion: v2-alpha-tpuv6e
      networkConfig:
        network: ${net.id}
      dataDisks:
        - sourceDisk: ${disk.id}
      labels: {team: speech}
  pet:
    type: random:RandomPet
    properties: {length: 2}
`

// edited applies changes such as "train.labels.team: x; /variables.type: null" to the program. Null removes a place.
func edited(t *testing.T, changes string) *program.Document {
	t.Helper()
	doc, err := program.Parse([]byte(running))
	list, listErr := program.Parse([]byte(strings.ReplaceAll(changes, "; ", "\n")))
	if err != nil || listErr != nil {
		t.Fatal(err, listErr)
	}
	for _, entry := range list.Root().Entries() {
		key, fromRoot := strings.CutPrefix(entry.Key.Text, "/")
		path := program.MustPath(key)
		if !fromRoot && (path[1].Key == "options" || path[1].Key == "Name" || path[1].Key == "Type") {
			path[1].Key = strings.ToLower(path[1].Key)
			path = program.PathOf("resources").Join(path)
		} else if !fromRoot {
			path = program.PathOf("resources", path[0].Key, "properties").Join(path[1:])
		}
		edit := program.Set(path, entry.Value)
		if entry.Value.Is(program.Null) {
			edit = program.Remove(path)
		}
		if doc, err = doc.Apply(edit); err != nil {
			t.Fatal(err)
		}
	}
	return doc
}

func outline(review Review) string {
	var rows []string
	for _, c := range review.Changes {
		row := string(c.Action) + " " + c.Resource
		for _, field := range c.Fields {
			row += " " + field.Path.String() + [...]string{"", "?", "!"}[field.Effect]
		}
		rows = append(rows, row)
	}
	return strings.Join(rows, "; ")
}

func text(review Review) string {
	var out strings.Builder
	for _, line := range review.Lines(0) {
		out.WriteString(line.Text + "\n")
	}
	return out.String()
}

func TestChangesAndTheirCauses(t *testing.T) {
	const provider = "/resources.p: {type: 'pulumi:providers:gcp', properties: {project: lab, zone: %s}}; train.options.provider: ${p}"
	for _, c := range []struct{ name, before, after, want, says string }{
		{"a label", "", "train.labels.team: vision", "update train labels.team", "speech → vision"},
		{"a variable", "", "/variables.type: v6e-16", "replace train acceleratorType!", "$21.60/h → $43.20/h"},
		{"deleted first", "", "train.runtimeVersion: x", "replace train runtimeVersion!", "deleted before the new one"},
		{"a disk grows", "", "disk.size: 200", "update disk size", ""},
		{"a disk shrinks", "", "disk.size: 50", "replace disk size!; update train dataDisks[0].sourceDisk", "all data on the disk"},
		{"through a reference", "", "net.description: x", "replace net description!; update wall network; replace train networkConfig.network!", "refers to net, which is replaced"},
		{"the stack's zone", "", "/config.gcp:zone.value: us-east5-b", "replace disk zone!; replace train zone! dataDisks[0].sourceDisk", "comes from the provider"},
		{"another provider", "", fmt.Sprintf(provider, "us-east5-b"), "replace train zone!", ""},
		{"no table", "", "pet.length: 3", "update pet length?", "replacement is unknown for 1 update"},
		{"an unknown value", "", "/config.r: {type: string}; train.runtimeVersion: ${r}", "update train runtimeVersion?", "known only when Pulumi runs"},
		{"created and deleted", "", "/resources.pet: null; /resources.b: {type: 'gcp:storage:Bucket'}", "create b; delete pet", "1 to create and 1 to delete"},
		{"renamed", "", "train.Name: learn", "create train logical name!; delete train logical name!", "still has this name"},
		{"renamed with an alias", "", "train.Name: learn; train.options.aliases: [{name: train}]", "", ""},
		{"renamed with a URN", "", "train.Name: learn; train.options.aliases: ['urn:pulumi:dev::demo::gcp:tpu/v2Vm:V2Vm::train']", "", ""},
		{"a new parent", "", "pet.options.parent: ${net}", "create pet options.parent!; delete pet options.parent!", "another parent"},
		{"a new parent with an alias", "", "pet.options: {parent: '${net}', aliases: [{noParent: true}]}", "", ""},
		{"ignored", "", "train.runtimeVersion: x; train.dataDisks[0].mode: READ_ONLY; train.options.ignoreChanges: [runtimeVersion, 'dataDisks[*].mode']", "", ""},
		{"replaceOnChanges", "", "train.labels.team: x; train.options.replaceOnChanges: [labels]", "replace train labels.team!", ""},
		{"replaceWith", "", "wall.direction: EGRESS; pet.options.replaceWith: ['${wall}']", "replace wall direction!; replace pet options.replaceWith!", ""},
		{"protected", "train.options.protect: true", "train.options.protect: true; train.name: x", "replace train name!", "since it has protect"},
		{"protected and removed", "train.options.protect: true", "/resources.train: null", "delete train", "since it has protect"},
		{"retained", "train.options.retainOnDelete: true", "/resources.train: null", "delete train", "goes on costing"},
		{"an empty block in a list", "", "wall.allows[1]: {}", "update wall allows[1]", ""},

		{"the zone written out", "", "train.zone: us-east5-a; train.project: lab", "", ""},
		{"an equal provider", "", fmt.Sprintf(provider, "us-east5-a"), "", ""},
		{"other types and tokens", "", "disk.size: '100'; train.Type: gcp:tpu/v2Vm:V2Vm; pet.Type: random:index/randomPet:RandomPet", "", ""},
		{"a project that one side leaves open", "/config.gcp:project: null", "", "", "Not compared: the project"},
		{"a join", "", "train.acceleratorType: {'fn::join': ['-', [v6e, 8]]}", "", ""},
		{"a reference through a variable", "", "/variables.n: ${net.id}; train.networkConfig.network: ${n}", "", ""},
		{"a link", "", "wall.network: ${net.selfLink}", "", ""},
		{"a path", "", "wall.network: projects/lab/global/networks/ml", "", ""},
		{"a set", "", "wall.sourceRanges: [35.235.240.0/20, 10.0.0.0/8]", "", ""},
		{"defaults", "", "train.dataDisks[0].mode: READ_WRITE; train.schedulingConfig.spot: false; train.tags: []", "", ""},
		{"a default that is on", "", "net.autoCreateSubnetworks: null", "replace net autoCreateSubnetworks!; update wall network; replace train networkConfig.network!", ""},
		{"a link that a TPU compares as text", "", "train.networkConfig.network: ${net.name}", "update train networkConfig.network?", "compares the spelling"},
	} {
		t.Run(c.name, func(t *testing.T) {
			review := Compare(Version{Doc: edited(t, c.before)}, Version{Doc: edited(t, c.after)}, nil)
			if got := outline(review); got != c.want || !strings.Contains(text(review), c.says) {
				t.Errorf("got  %s\nwant %s, saying %q\n%s", got, c.want, c.says, text(review))
			}
		})
	}
}

func TestNoSecretIsShown(t *testing.T) {
	for _, change := range []string{
		"train.labels.team: {'fn::secret': hunter%d}",
		"train.labels: {'fn::secret': {hunter%d: a}}",
		"train.tags: [a, {'fn::secret': hunter%d}]",
		"/variables.s: {'fn::secret': {a: hunter%d}}; train.description: key ${s.a}",
		"/config.s: {default: hunter%d, secret: true}; train.description: {'fn::join': ['', [a, '${s}']]}",
		"/config.s: {default: hunter%d, secret: true}; train.description: {'fn::toJSON': {a: '${s}'}}",
		"/config.gcp:zone: {value: hunter%d, secret: true}",
		"disk.description: {'fn::secret': hunter%d}; train.description: ${disk.description}",
		"train.description: hunter%d; train.options.additionalSecretOutputs: [description]",
		"disk.diskEncryptionKey.rawKey: hunter%d",
	} {
		for _, before := range []string{"", fmt.Sprintf(change, 1)} {
			review := Compare(Version{Doc: edited(t, before)}, Version{Doc: edited(t, fmt.Sprintf(change, 2))}, nil)
			if shown := fmt.Sprint(text(review), review.Markdown(), review.Changes); len(review.Changes) == 0 || strings.Contains(shown, "hunter") {
				t.Errorf("%s:\n%s", change, shown)
			}
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	review := Compare(Version{Doc: edited(t, "")}, Version{Doc: edited(t,
		`train.labels.team: "`+"`a` <b>\\e[2J"+`"; "/resources.x|<img src=y>": {type: 'random:RandomPet'}; /resources.pet: null`)}, nil)
	for _, want := range []string{"→ `` `a` <b>␛[2J ``", "| create | `x\\|<img src=y>` |", "If `x|<img` `src=y>` is"} {
		if !strings.Contains(review.Markdown(), want) {
			t.Errorf("no %s in\n%s", want, review.Markdown())
		}
	}
	for _, line := range review.Lines(30) {
		if ansi.StringWidth(line.Text) > 30 || strings.Contains(line.Text, "\x1b") {
			t.Errorf("%q does not fit, or is not safe", line.Text)
		}
	}
}
