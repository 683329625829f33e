package catalog

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestParseTopology(t *testing.T) {
	for text, want := range map[string]string{
		"4x4": "4x4", "4X4": "4x4", "4×4": "4x4", " 2 x 2 x 1 ": "2x2x1", "4*8": "4x8",
		"": "", "4": "", "4x": "", "0x4": "", "-4x4": "", "+4x4": "", "2x2x2x2": "", "4x4x8_twisted": "", "99999999999x4": "",
	} {
		got, err := ParseTopology(text)
		if got.String() != want || (err != nil) != (want == "") {
			t.Errorf("ParseTopology(%q) = %q, %v; want %q", text, got, err, want)
		}
	}
}

func FuzzTopology(f *testing.F) {
	for _, seed := range []string{"4x4", "4×4×8", "2x2x1", "1024x1024x1024", "8x4x4", "x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		topology, err := ParseTopology(text)
		if err != nil {
			return
		}
		if again, err := ParseTopology(topology.String()); again != topology || err != nil {
			t.Fatalf("%q does not survive printing: %v", text, err)
		}
		for _, g := range Embedded().Generations() {
			s, err := Embedded().Shape(g, topology)
			if err == nil && (s.VMs*s.ChipsPerVM != topology.Chips() || s.Chips > g.MaxSliceChips) {
				t.Errorf("%+v", s)
			}
			if refusal, ok := errors.AsType[*ShapeError](err); ok {
				for _, suggested := range refusal.Nearest {
					if _, err := Embedded().Shape(g, suggested); err != nil {
						t.Errorf("the suggestion is refused too: %v", err)
					}
				}
			}
		}
	})
}

// The table's figures come from Google's pages and xpk, so they check the rules.
func TestRulesReproduceThePublishedSlices(t *testing.T) {
	for r := range slicesData.rows() {
		s := mustSlice(t, Embedded(), r.text("generation")+" "+r.text("topology"))
		if s.Generation.Dimensions != 3 || s.Chips < cubeChips {
			continue
		}
		if err := s.Generation.refuseShape(s.Topology); err != nil {
			t.Error(err)
		}
		figures := func(s *Slice) string {
			return fmt.Sprint(s.Chips, s.Cores, s.VMs, s.ChipsPerVM, s.Hosts, s.MachineType, s.Routes)
		}
		if got := figures(s.Generation.cubeSlice(s.Topology, s.MachineType)); got != figures(s) {
			t.Errorf("%s: the rules give %s, the table %s", s.Label(), got, figures(s))
		}
	}
}

func TestIllegalShapesGiveTheReason(t *testing.T) {
	for _, test := range []struct {
		shape    string
		disputed bool
		want     string
	}{
		{"v6e 2x2x2", false, "its topologies have 2 sides; try 2x4"},
		{"v6e 4x2", false, "only in fixed shapes; try 2x4"},
		{"v6e 32x32", false, "the largest slice has 256"},
		{"v5p 4x4", false, "3 sides"},
		{"v5p 1x1x1", false, "a few shapes"},
		{"v5p 4x4x5", false, "multiple of 4"},
		{"v5p 4x4x6", true, "multiple of 4"},
		{"v4 16x4x4", true, "shortest to longest; try 4x4x16"},
		{"v5p 16x20x28", true, "the largest slice has 6144"},
	} {
		_, err := Embedded().Slice(test.shape)
		refusal, ok := errors.AsType[*ShapeError](err)
		if !ok || refusal.Disputed != test.disputed || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: %v (%#v)", test.shape, err, err)
		}
	}
}

func TestOnMachineType(t *testing.T) {
	for _, test := range []struct{ machineType, topology, want string }{
		{"ct6e-standard-4t", "", "v6e-4"},
		{"ct6e-standard-8t", "2x4", "v6e-8"},
		{"ct6e-standard-4t", "2x4", "v6e 2x4 (2 VMs)"},
		{"tpu7x-standard-4t", "4x4x16", "tpu7x 4x4x16"},
		{"ct6e-standard-8t", "4x4", "4x4 needs the machine type ct6e-standard-4t, not ct6e-standard-8t; try 2x4"},
		{"ct3p-hightpu-4t", "", "ct3p-hightpu-4t makes only slices of several VMs, so it needs a topology; try 4x4, 4x8 or 8x8"},
		{"n2-standard-4", "", `"n2-standard-4" is not a known TPU machine type`},
	} {
		topology, _ := ParseTopology(test.topology)
		s, err := Embedded().OnMachineType(test.machineType, topology)
		got := fmt.Sprint(err)
		if err == nil {
			got = s.Label()
		}
		if got != test.want {
			t.Errorf("%s %s: %s, want %s", test.machineType, test.topology, got, test.want)
		}
	}
}

func TestWraps(t *testing.T) {
	for name, want := range map[string]string{
		"v6e-16": "[false false]", "v5litepod-128": "[false true]", "v6e-256": "[true true]",
		"v2-256": "[false false]", "v5p-32": "[false false false]", "v5p-128": "[true true true]",
	} {
		if got := fmt.Sprint(mustSlice(t, Embedded(), name).Wraps()); got != want {
			t.Errorf("%s wraps %s, want %s", name, got, want)
		}
	}
}
