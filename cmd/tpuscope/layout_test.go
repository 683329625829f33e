package main

import (
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// A package imports only from the rows before its own. A name covers the packages below it that have no row.
var layers = [][]string{
	{"model/words", "model/lazy"},
	{"model/match", "model/internal/quantity"},
	{"model/program", "model/schema", "model/catalog"},
	{"model/snapshot", "model/team", "model/fit", "model/live"},
	{"model/infra", "model/find"},
	{"model/cost", "model/export"},
	{"model/change", "model/gcloud", "model/kubernetes"},
	{"model/check"},
	{"model/choice"},
	{"model/form"},
	{"model/recipe"},
	{"model/rewrite"},
	{"model/failure"},
	{"model/teach"},
	{"model"},
	{"gcp", "ui"},
	{"cmd"},
}

func layerOf(pkg string) (name string, row int) {
	for name = pkg; name != "."; name = path.Dir(name) {
		if row = slices.IndexFunc(layers, func(names []string) bool { return slices.Contains(names, name) }); row >= 0 {
			break
		}
	}
	if name == "model" && pkg != name {
		return pkg, -1
	}
	return name, row
}

func TestImportsPointDownTheLayers(t *testing.T) {
	const module = "github.com/tpuscope/tpuscope/"
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		imports := strings.Fields(line)
		from := strings.TrimPrefix(imports[0], module)
		layer, _, _ := strings.Cut(from, "/")
		own, row := layerOf(from)
		if row < 0 {
			t.Errorf("%s is in no layer", from)
		}
		for _, imported := range imports[1:] {
			to, ours := strings.CutPrefix(imported, module)
			other, otherRow := layerOf(to)
			switch {
			case strings.Contains(imported, "yaml") && from != "model/program":
				t.Errorf("%s parses YAML itself", from)
			case layer == "cmd" || path.Base(from) == "gcptest":
			case layer != "gcp" && slices.Contains([]string{"os", "os/exec", "net", "net/http"}, imported):
				t.Errorf("%s reaches outside through %s", from, imported)
			case layer == "model" && strings.HasPrefix(imported, "charm.land/"):
				t.Errorf("%s knows the terminal", from)
			case ours && other != own && otherRow >= row:
				t.Errorf("%s imports %s", from, to)
			}
		}
	}
}

func built(t testing.TB, pkg string) string {
	binary := filepath.Join(t.TempDir(), "program.exe")
	if output, err := exec.Command("go", "build", "-o", binary, pkg).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return binary
}

// Start-up then costs the same, however many rules, recipes and lessons there are.
func TestOnlyWhatTheFirstScreenNeedsRunsAtStartUp(t *testing.T) {
	needed := []string{"cmd/internal/headroom", "model/match", "model/schema", "model/catalog", "model/fit", "model/find", "ui/internal/look"}
	version := exec.Command(built(t, "."), "version")
	version.Env = []string{"GODEBUG=inittrace=1"}
	trace, err := version.CombinedOutput()
	started := regexp.MustCompile(`(?m)^init \S+/tpuscope/(\S+)`).FindAllStringSubmatch(string(trace), -1)
	if err != nil || len(started) == 0 {
		t.Fatalf("%v: %s", err, trace)
	}
	for _, found := range started {
		if !slices.Contains(needed, found[1]) {
			t.Errorf("%s runs code at start-up; make the variable that needs it lazy, or a function", found[1])
		}
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	root := newRootCommand()
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has no example", cmd.CommandPath())
		}
	}
}
