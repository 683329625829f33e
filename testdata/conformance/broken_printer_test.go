package conformance

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tpuscope/tpuscope/testdata/conformance/internal/corpus"
	"github.com/tpuscope/tpuscope/testdata/conformance/internal/product"
	"github.com/tpuscope/tpuscope/testdata/conformance/internal/toolchain"
)

// sabotage breaks each printer in a way that still compiles, runs and exits with 0.
var sabotage = map[string]struct{ right, wrong string }{
	"python_value.go": {`word(Keyword, upperFirst(v.text))`, `word(Keyword, "False")`},
	"kotlin_value.go": {`word(Keyword, v.text)`, `word(Keyword, "false")`},
	"yaml.go":         {`result.SDK = options.SDK`, `result.SDK = options.SDK; result.Text = strings.ReplaceAll(result.Text, "$$$$", "$$")`},
}

const sabotaged = `name: sabotaged
runtime: yaml
resources:
  train:
    type: gcp:tpu:V2Vm
    properties:
      runtimeVersion: v2-alpha-tpuv6e
      description: echo $$$$
      networkConfig:
        enableExternalIps: true
`

func sabotagedBinary(t *testing.T) product.Binary {
	dir, err := folder("sabotage")
	must(t, err)
	replaced := map[string]string{}
	for name, change := range sabotage {
		path, err := filepath.Abs(filepath.Join(repository, "model", "export", name))
		must(t, err)
		source, err := os.ReadFile(path)
		must(t, err)
		if !strings.Contains(string(source), change.right) {
			t.Fatalf("%s no longer has %s", name, change.right)
		}
		replaced[path] = filepath.Join(dir, name)
		must(t, toolchain.WriteFiles(dir, map[string]string{name: strings.Replace(string(source), change.right, change.wrong, 1)}))
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replaced})
	must(t, errors.Join(err, toolchain.WriteFiles(dir, map[string]string{"overlay.json": string(overlay)})))
	binary, err := product.Build(repository, dir, "-overlay", filepath.Join(dir, "overlay.json"))
	must(t, err)
	return binary
}

func TestABrokenPrinterFails(t *testing.T) {
	t.Parallel()
	broken, programs := sabotagedBinary(t), []corpus.Program{{Name: "feature/sabotaged", Text: sabotaged}}
	for language, open := range previewBenches {
		counted(t, language, "printers that were broken on purpose failed", func(t *testing.T) {
			b, err := open()
			must(t, err)
			right, wrong := b.trials(tpuscope, programs), b.trials(broken, programs)
			must(t, b.runAll(slices.Concat(right, wrong)))
			for i := range right {
				if right[i].verdict != nil || !errors.Is(wrong[i].verdict, errDiffers) {
					t.Errorf("%s: the whole printer got %v, and the broken one %v", right[i].name, right[i].verdict, wrong[i].verdict)
				}
			}
		})
	}
}
