package ui

import (
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/check/rules"
	"github.com/tpuscope/tpuscope/model/form"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/recipe"
	"github.com/tpuscope/tpuscope/model/schema"
	"github.com/tpuscope/tpuscope/ui/internal/uitest"
)

// find goes to a field by the search behind a, which also starts on its value.
func find(d *uitest.Driver, field string) *uitest.Driver {
	return d.Press("a").Type(field).Press("enter")
}

func set(d *uitest.Driver, field, value string) *uitest.Driver {
	return find(d, field).Press("ctrl+u").Type(value).Press("enter")
}

func addRecipe(d *uitest.Driver, name string) *uitest.Driver {
	return d.Press("n").Type(name).Press("enter", "enter")
}

func TestEveryRecipeIsAddedWithNoProblem(t *testing.T) {
	t.Parallel()
	for _, chosen := range recipe.All() {
		t.Run(chosen.Name, func(t *testing.T) {
			w := newWorld()
			d := addRecipe(w.start(t).Press("f2"), chosen.Name).Press("down").Sees(chosen.Makes[0][:4])
			for _, finding := range rules.Check(w.app.builder.Doc(), w.app.builder.Options()) {
				if finding.Severity > check.Note && finding.Rule != "placeholder" {
					t.Errorf("%s: %s", finding.Rule, finding.Message)
				}
			}
			if len(form.Placeholders(w.app.builder.Doc())) == 0 {
				d.Sees("✓ no problems")
			} else {
				d.Sees("─ 1 warning", "placeholder")
			}
			for range 3 {
				d.Press("l", "down").Lacks("for this:")
			}
		})
	}
}

func TestChoicesFollowANewType(t *testing.T) {
	t.Parallel()
	w := newWorld()
	set(w.open(t, trainProgram), "acceleratorType", "v4-8").Sees("Move to another region?").Press("enter", "enter", "down").Sees("no problems")
	holds(t, w.program(), "# The training stack.", "zone: us-central2-b # where the quota is", "runtimeVersion: tpu-ubuntu2204-base")
}

func TestAFindingAppearsAsYouTypeAndOneKeyFixesIt(t *testing.T) {
	t.Parallel()
	w := newWorld()
	d := find(w.open(t, trainProgram), "runtimeVersion").Type("tpu-ubuntu2204-base").Sees("1 warning")
	d.Press("enter").Sees("f use v2-alpha-tpuv6e").Press("E").Sees("tpu-runtime-mismatch").Press("esc", "f").Sees("replaces train").Press("y").Sees("Fixed")
	if w.program() != trainProgram {
		t.Fatal(w.program())
	}
}

func TestUndoAndRedo(t *testing.T) {
	t.Parallel()
	w := newWorld()
	d := set(w.open(t, trainProgram), "description", "for ${HOME}")
	edited := w.program()
	holds(t, edited, "description: for $${HOME}")
	if d.Press("u"); w.program() != trainProgram {
		t.Fatal(w.program())
	}
	if d.Press("U"); w.program() != edited {
		t.Fatal(w.program())
	}
}

func TestListsMapsAndReferences(t *testing.T) {
	t.Parallel()
	w := newWorld()
	d := w.open(t, trainProgram).Press("n").Type("gcp:compute:Disk").Press("enter", "shift+tab")
	find(d, "dataDisks[0].sourceDisk").Type("disk.id").Press("enter")
	find(d, "labels").Type("team").Press("enter").Type("ml").Press("enter")
	find(d, "tags").Type("a").Press("enter")
	d.Press("tab", "r", "ctrl+u").Type("corpus").Press("enter", "tab", "y").Sees("cannot share a READ_WRITE disk").Press("F")
	holds(t, w.program(), "- sourceDisk: ${corpus.id}", "team: ml", "tags:\n        - a")
	holds(t, w.board.text, "corpus = gcp.compute.Disk(", `"source_disk": corpus.id`)
}

func TestOnlyAFieldThatMustBeSetIsMarkedRequired(t *testing.T) {
	t.Parallel()
	for _, optional := range []string{"startup-script", "tags"} {
		find(newWorld().open(t, trainProgram), optional).Lacks("required")
	}
	without := strings.Replace(trainProgram, "      runtimeVersion: v2-alpha-tpuv6e\n", "", 1)
	newWorld().open(t, without).Sees("↻ required")
}

func TestALookupFeedsAFieldAndAnOutputIsExported(t *testing.T) {
	t.Parallel()
	w := newWorld()
	d := w.open(t, trainProgram).Press("n").Type("getV2RuntimeVersions").Press("enter", "shift+tab")
	find(d, "runtimeVersion").Press("esc", "=", "down", "enter")
	d.Press("o").Type("networkEndpoints").Press("enter", "Y")
	holds(t, w.board.text, "gcp.tpu.get_v2_runtime_versions(", ".versions[0]", "pulumi.export(", "train.network_endpoints")
	d.Press("g").Sees("Resources and references", "train")
}

func TestThePreviewFollowsTheCursor(t *testing.T) {
	t.Parallel()
	d := newWorld().open(t, trainProgram).Sees(`>    name="train"`)
	d.Press("down").Sees(`>    zone="us-east5-b"`).Press("l").Sees(`>        zone("us-east5-b")`).Press("l").Sees(">      zone: us-east5-b")
}

func TestKotlinSwitchesToBuilderAndSaysWhy(t *testing.T) {
	t.Parallel()
	d := newWorld().open(t, trainProgram).Send(tea.WindowSizeMsg{Width: 140, Height: 40}).Press("l").Sees("dsl SDK 8.31.0")
	set(d, "deletionPolicy", "ABANDON").Sees("builder SDK 10", "deletionPolicy")
}

func TestAnOlderSDKNamesWhatItLacks(t *testing.T) {
	t.Parallel()
	d := find(newWorld().open(t, trainProgram), "spot").Press("t").Type("8.21.0").Press("enter").Sees("1 error", "8.22.0")
	d.Press("y").Sees("nothing was copied")
}

func TestCopyingCodeWithErrorsAsksFirst(t *testing.T) {
	t.Parallel()
	w := newWorld()
	d := w.open(t, strings.Replace(trainProgram, "v6e-16", "v6e-17", 1)).Press("y").Sees("This code has 1 error")
	if w.board.text != "" {
		t.Fatal("it was copied unasked")
	}
	d.Press("F").Sees("It has errors")
}

func TestTheStatusLineAndTheBatchSum(t *testing.T) {
	t.Parallel()
	d := newWorld().open(t, trainProgram).Sees("$43.20/h (2026-10-14)", "16 chips × $2.70", "quota 16 of TPU v6e")
	find(addRecipe(d, "dataproc-batch"), "spark.executor.memory").Type("16g").Sees("16g + 40%", "DCUs")
}

func TestEveryInputCanBeFound(t *testing.T) {
	t.Parallel()
	for _, token := range []string{"gcp:tpu:V2Vm", "gcp:dataproc:Batch"} {
		var walk func(path string, field *schema.Field)
		walk = func(path string, field *schema.Field) {
			switch field.Kind {
			case schema.Object:
				for _, child := range field.Fields {
					walk(strings.TrimPrefix(path+"."+child.Name, "."), child)
				}
			case schema.List:
				if field.Elem.Kind == schema.Object {
					walk(path+"[0]", field.Elem)
				}
			case schema.String, schema.Int, schema.Bool:
				w := newWorld()
				d := find(w.open(t, "resources:\n  it:\n    type: "+token+"\n"), path)
				if field.Kind != schema.Bool {
					d.Paste("7").Press("enter")
				}
				if !w.app.builder.Doc().Resource("it").Input(path).Present() {
					t.Errorf("%s of %s was not set:\n%s", path, token, d.Screen())
				}
			}
		}
		walk("", schema.Resource(token, schema.Target{}).Inputs())
	}
}

// BenchmarkFormKeystroke is one key in a text field: the edit, the check, the price, the preview and the frame.
func BenchmarkFormKeystroke(b *testing.B) {
	for _, count := range []int{10, 100} {
		b.Run(fmt.Sprint(count, " resources"), func(b *testing.B) {
			text := trainProgram
			_, resource, _ := strings.Cut(trainProgram, "resources:\n")
			for i := 1; i < count; i++ {
				text += strings.ReplaceAll(resource, "train", fmt.Sprint("train-", i))
			}
			w := newWorld()
			find(w.open(b, text).Send(tea.WindowSizeMsg{Width: 140, Height: 40}), "description").Type("a")
			keys := []tea.KeyPressMsg{{Code: 'x', Text: "x"}, {Code: tea.KeyBackspace}}
			for i := 0; b.Loop(); i++ {
				w.app.Update(keys[i%2])
				w.app.View()
			}
			holds(b, w.program(), "description: a")
		})
	}
}

// BenchmarkKeystrokeBesideAScript types in a field of a resource that has a long script, and in the script itself.
func BenchmarkKeystrokeBesideAScript(b *testing.B) {
	for _, lines := range []int{500, 5000} {
		for _, field := range []string{"description", "startup-script"} {
			b.Run(fmt.Sprint(lines, " lines/", field), func(b *testing.B) {
				script := strings.Repeat("          gsutil cp \"gs://example-data/$${SHARD}\" /data # a line of the script\n", lines)
				w := newWorld()
				d := w.open(b, trainProgram+"      metadata:\n        startup-script: |\n"+script).Send(tea.WindowSizeMsg{Width: 140, Height: 40})
				if field == "description" {
					find(d, field)
				} else {
					w.app.builder.GoTo(program.MustPath("resources.train.properties.metadata").Key(field))
					d.Press("m")
				}
				d.Type("Z")
				keys := []tea.KeyPressMsg{{Code: 'x', Text: "x"}, {Code: tea.KeyBackspace}}
				for i := 0; b.Loop(); i++ {
					w.app.Update(keys[i%2])
					w.app.View()
				}
				holds(b, w.program(), " Z")
			})
		}
	}
}

// BenchmarkSearchKeystroke types and erases a query, with a frame for each key.
func BenchmarkSearchKeystroke(b *testing.B) {
	w := newWorld()
	w.start(b).Send(tea.WindowSizeMsg{Width: 140, Height: 40})
	var keys []tea.KeyPressMsg
	for _, letter := range "trillium 16" {
		keys = append(keys, tea.KeyPressMsg{Code: letter, Text: string(letter)})
	}
	for range len(keys) {
		keys = append(keys, tea.KeyPressMsg{Code: tea.KeyBackspace})
	}
	for i := 0; b.Loop(); i++ {
		w.app.Update(keys[i%len(keys)])
		w.app.View()
	}
}
