package model_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tpuscope/tpuscope/model"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/check/rules"
	"github.com/tpuscope/tpuscope/model/export"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// outcome is all that a user learns of a file, less the places.
func outcome(data string) string {
	file, err := model.Parse("a.yaml", []byte(data))
	if err != nil {
		return err.Error()
	}
	var out strings.Builder
	for _, f := range rules.Check(file.Doc, check.Options{}) {
		fmt.Fprintln(&out, f.Severity, f.Resource, f.Path, f.Rule)
	}
	for _, language := range []export.Language{export.Python, export.Kotlin} {
		if exported, err := model.Export(file.Doc, model.ExportOptions{Options: export.Options{Language: language}, Force: true}); err == nil {
			out.WriteString(exported.Text)
		}
	}
	return out.String()
}

func TestAFileAsPeopleSaveItGivesTheSameResults(t *testing.T) {
	for _, path := range must(filepath.Glob("../testdata/cases/*.yaml")) {
		clean := string(must(os.ReadFile(path)))
		for form, text := range map[string]string{
			"BOM":             "\ufeff" + clean,
			"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
			"UTF-16":          must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
			"document marker": "---\n" + clean + "...\n",
		} {
			if got, want := outcome(text), outcome(clean); got != want || want == "" {
				t.Errorf("%s with %s:\n%s\nwant:\n%s", path, form, got, want)
			}
		}
	}
	block := "name: a\nruntime: yaml\nresources:\n  vm:\n    type: gcp:tpu:V2Vm\n    properties:\n      acceleratorType: v5e-8\n      runtimeVersion: b\n"
	for _, text := range []string{
		strings.TrimSpace(block), strings.ReplaceAll(block, "  ", "    "), strings.ReplaceAll(block, "\n", "  \n"),
		"{name: a, runtime: yaml, resources: {vm: {type: 'gcp:tpu:V2Vm', properties: {acceleratorType: v5e-8, runtimeVersion: b}}}}",
		"{\n\t\"name\": \"a\", \"runtime\": \"yaml\",\n\t\"resources\": {\"vm\": {\"type\": \"gcp:tpu:V2Vm\",\n\t\"properties\": {\"acceleratorType\": \"v5e-8\", \"runtimeVersion\": \"b\"}}}}",
	} {
		if got := outcome(text); got != outcome(block) || !strings.Contains(got, "tpu-accelerator-type") {
			t.Errorf("%s\ngave:\n%s", text, got)
		}
	}
}

func TestTextOnlyChangesNoText(t *testing.T) {
	for _, path := range must(filepath.Glob("../testdata/cases/*.yaml")) {
		doc := must(model.Parse(path, must(os.ReadFile(path)))).Doc
		for _, options := range []export.Options{{Language: export.Python}, {Language: export.Kotlin}, {Language: export.YAML}, {Language: export.YAML, Snippet: true}, {Language: export.Gcloud}} {
			labelled, err := model.Translate(doc, options)
			options.TextOnly = true
			plain, plainErr := model.Translate(doc, options)
			if fmt.Sprint(err) != fmt.Sprint(plainErr) || err == nil && (plain.Text != labelled.Text || options.Language != export.YAML && len(plain.Lines) >= len(labelled.Lines)) {
				t.Errorf("%s differs as %+v", path, options)
			}
		}
	}
}

func TestTextFromAWebPageGetsItsCause(t *testing.T) {
	for text, want := range map[string]string{
		"```yaml\nname: a\n```\n":       "a.yaml:1:1: this line is a Markdown code fence",
		"name:\u00a0a\nruntime: yaml\n": "a.yaml:1:6: a no-break space",
	} {
		if got := outcome(text); !strings.HasPrefix(got, want) {
			t.Errorf("%q gave %s", text, got)
		}
	}
}

// hostileInputs maps what must be said to an input that could otherwise hang or crash.
func hostileInputs() map[string]string {
	aliases, doubling, chain := "variables:\n  a0: &a0 [x, x]\n", "variables:\n  a0: xx\n", "variables:\n"
	for i := 1; i < 60; i++ {
		aliases += fmt.Sprintf("  a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
		doubling += fmt.Sprintf("  a%d: ${a%d}${a%[2]d}\n", i, i-1)
	}
	var cycle strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&cycle, "  a%d: ${a%d}\n", i, (i+1)%5000)
	}
	return map[string]string{
		"limit of 16 MiB": strings.Repeat("#", 16<<20+1),
		"100 levels":      "variables: " + strings.Repeat("[", 1<<20),
		"binary":          "\x7fELF\x00\x01",
		"yaml-alias":      aliases,
		"expand":          doubling,
		"reference-cycle": chain + cycle.String(),
	}
}

func TestHostileInputGetsItsCause(t *testing.T) {
	for want, text := range hostileInputs() {
		if got := outcome(text); !strings.Contains(got, want) {
			t.Errorf("no %q in %.300s", want, got)
		}
	}
}

func BenchmarkHostileInput(b *testing.B) {
	for name, text := range hostileInputs() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				outcome(text)
			}
		})
	}
}

// fleet is a program in which each TPU refers to a variable, a network and a disk of its own.
func fleet(resources int) []byte {
	var text strings.Builder
	text.WriteString("name: fleet\nruntime: yaml\nvariables:\n  zone: us-east5-b\nresources:\n  net:\n    type: gcp:compute:Network\n")
	for i := range resources / 2 {
		fmt.Fprintf(&text, `  disk-%05d:
    type: gcp:compute:Disk
    properties:
      zone: ${zone}
      type: hyperdisk-ml
  train-%05[1]d:
    type: gcp:tpu:V2Vm
    properties:
      zone: ${zone}
      acceleratorType: v6e-8
      runtimeVersion: v2-alpha-tpuv6e
      networkConfig:
        network: ${net.id}
        enableExternalIps: true
      dataDisks:
        - sourceDisk: ${disk-%05[1]d.id}
`, i)
	}
	return []byte(text.String())
}

func BenchmarkScale(b *testing.B) {
	for _, job := range []string{"check", "python", "kotlin", "yaml"} {
		for _, resources := range []int{100, 1000, 10000} {
			b.Run(fmt.Sprint(job, "/", resources), func(b *testing.B) {
				data := fleet(resources)
				b.ReportAllocs()
				for b.Loop() {
					if doc := must(model.Parse("a.yaml", data)).Doc; job == "check" {
						rules.Check(doc, check.Options{})
					} else {
						must(model.Export(doc, model.ExportOptions{Options: export.Options{Language: export.Language(job)}}))
					}
				}
			})
		}
	}
}
