package catalog

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func mustSlice(t testing.TB, c *Catalog, name string) *Slice {
	t.Helper()
	s, err := c.Slice(name)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestEveryRowOfEveryTableHasASource(t *testing.T) {
	for table, data := range map[string]table{
		"generations": generationsData, "slices": slicesData, "zones": zonesData, "regions": regionsData,
		"runtimes": runtimesData, "prices": pricesData, "quotas": quotasData,
	} {
		rows := 0
		for r := range data.rows() {
			rows++
			if r.source().Where == "" || len(r.cells) > len(r.columns) {
				t.Errorf("%s: no source, or too many cells: %q", table, r.cells)
			}
		}
		if rows == 0 {
			t.Errorf("%s is empty", table)
		}
	}
}

func TestCoresChipsVMsAndHostsAreToldApart(t *testing.T) {
	for name, want := range map[string][4]float64{
		"v2-8": {8, 4, 1, 0}, "v3-32": {32, 16, 4, 0}, "v4-8": {8, 4, 1, 1}, "v5p-128": {128, 64, 16, 16},
		"v5litepod-8": {8, 8, 1, 1}, "v6e-4": {4, 4, 1, 0.5}, "v6e-16": {16, 16, 4, 2},
		"v6e 2x4 (2 VMs)": {8, 8, 2, 1}, "tpu7x-8": {8, 4, 1, 1}, "v5p 4x4x16": {512, 256, 64, 64},
	} {
		s := mustSlice(t, Embedded(), name)
		if got := [4]float64{float64(s.Cores), float64(s.Chips), float64(s.VMs), s.Hosts}; got != want {
			t.Errorf("%s: cores, chips, VMs, hosts = %v, want %v", name, got, want)
		}
	}
}

func TestSliceForgives(t *testing.T) {
	for typed, want := range map[string]string{
		"V6E-16": "v6e-16", " v6e-16 ": "v6e-16", "v5e-8": "v5litepod-8", "Trillium 16": "v6e-16", "v6e_8": "v6e-8",
		"tpu-v4-8": "v4-8", "v7x-8": "tpu7x-8", "ironwood-128": "tpu7x-128", "v6e 4X4": "v6e-16", "v4-4x4x16": "v4 4x4x16",
	} {
		if got := mustSlice(t, Embedded(), typed).Label(); got != want {
			t.Errorf("Slice(%q) = %s, want %s", typed, got, want)
		}
	}
	for _, s := range Embedded().Slices() {
		if mustSlice(t, Embedded(), s.Label()) != s {
			t.Errorf("the label %q finds another slice", s.Label())
		}
	}
}

func TestUnknownTypesAreToldFromImpossibleOnes(t *testing.T) {
	for _, test := range []struct {
		name       string
		impossible bool
		message    string
	}{
		{"v6e-12", true, `"v6e-12" is not a size that v6e comes in; try v6e-16, v6e-8 or v6e-4`},
		{"v5p-4", true, "try v5p-8"},
		{"v6e", true, "try v6e-1"},
		{"v4-8192", false, "is not in the catalog"},
		{"v9z-8", false, "not a known accelerator type"},
		{"v5litpod-8", false, `did you mean "v5litepod-8"?`},
		{"8t-8", false, "announced"},
		{"", false, "choose from v6e-1"},
	} {
		_, err := Embedded().Slice(test.name)
		typeErr, ok := errors.AsType[*TypeError](err)
		if !ok || typeErr.Impossible != test.impossible || !strings.Contains(err.Error(), test.message) {
			t.Errorf("Slice(%q): %#v", test.name, err)
		}
	}
}

func TestEverySliceCanBeHadByEachOfItsRoutes(t *testing.T) {
	c := Embedded()
	for _, s := range c.Slices() {
		for _, route := range []Route{TPUAPI, GKE, ComputeEngine} {
			zone, ok := c.DefaultZone(s, route)
			if ok != s.Routes.Has(route) {
				t.Errorf("%s by %s: default zone %q", s.Label(), route, zone)
			}
			if offer, _ := c.Offer(s, zone); ok && (offer.Tier != Documented || offer.Zone.AI) {
				t.Errorf("%s by %s defaults to %s, which is not open to all", s.Label(), route, zone)
			}
			runtime, ok := c.DefaultRuntime(s, route)
			if ok != (s.Routes.Has(route) && route != GKE) || ok && c.RuntimeMisfit(s, runtime.Name) != "" {
				t.Errorf("%s by %s: default runtime %v", s.Label(), route, runtime)
			}
		}
	}
}

func TestZones(t *testing.T) {
	c := Embedded()
	for _, zone := range c.Zones() {
		if zone.City == "" || zone.AI != slices.Contains([]string{"us-central1-ai1a", "us-south1-ai1b"}, zone.Name) {
			t.Errorf("%+v", zone)
		}
	}
	for _, test := range []struct {
		slice, zone string
		route       Route
		want        string
	}{
		{"v6e-16", "us-east5-b", TPUAPI, ""},
		{"v6e-16", "us-east5-c", AnyRoute, ""},
		{"v3-32", "us-central1-a", GKE, ""},
		{"v3-32", "us-central1-a", TPUAPI, "v3-32 is known in us-central1-a through GKE only, not the TPU API"},
		{"v6e-16", "us-east5-c", GKE, "v6e-16 is known in us-east5-c through the TPU API only, not GKE"},
		{"v2-32", "us-central1-b", TPUAPI, "us-central1-b lists v2 only as v2-8"},
		{"v6e-16", "us-west4-a", TPUAPI, "us-west4-a is not listed for v6e-16, only for v5e"},
		{"v6e-16", "mars-north1-a", TPUAPI, "mars-north1-a is not listed for v6e-16"},
		{"tpu7x-8", "us-central1-c", TPUAPI, "tpu7x-8 comes through GKE or Compute Engine, not the TPU API"},
	} {
		if got := c.ZoneMisfit(mustSlice(t, c, test.slice), test.zone, test.route); got != test.want {
			t.Errorf("%s in %s: %q, want %q", test.slice, test.zone, got, test.want)
		}
	}
}

func TestRuntimeMisfit(t *testing.T) {
	for _, test := range []struct{ slice, runtime, want string }{
		{"v6e-16", "v2-alpha-tpuv6e", ""},
		{"v6e-16", "my-own-image", ""},
		{"v6e-16", "tpu-vm-tf-2.19.0-pod-pjrt", ""},
		{"v6e-16", "tpu-ubuntu2204-base", "is built for v2, v3 or v4, not v6e"},
		{"v6e-16", "tpu-vm-tf-2.19.0-pjrt", "needs a -pod runtime"},
		{"v6e-8", "tpu-vm-tf-2.18.0-pod-pjrt", "v6e-8 has one"},
		{"v4-8", "tpu-vm-tf-2.16.1", "wrong ending"},
		{"v4-8", "tpu-vm-tf-2.10.0", "not v4"},
		{"v3-8", "v2-nightly", "retired"},
	} {
		got := Embedded().RuntimeMisfit(mustSlice(t, Embedded(), test.slice), test.runtime)
		if (got == "") != (test.want == "") || !strings.Contains(got, test.want) {
			t.Errorf("%s on %s: %q, want %q", test.runtime, test.slice, got, test.want)
		}
	}
}

func TestTensorFlowPatternAgreesWithTheTable(t *testing.T) {
	for _, listed := range Embedded().Runtimes() {
		inferred := runtimeFromName(listed.Name)
		agrees := slices.Equal(inferred.Generations, listed.Generations) && inferred.MultiHost == listed.MultiHost
		if strings.HasPrefix(listed.Name, tensorFlowPrefix) && !agrees {
			t.Errorf("from its name: %+v\nin the table: %+v", inferred, listed)
		}
	}
}

func TestPricesAndQuota(t *testing.T) {
	c := Embedded()
	for _, test := range []struct {
		slice, location string
		capacity        Capacity
		perHour         float64
		official        bool
	}{
		{"v6e-16", "us-east5-b", OnDemand, 43.2, true},
		{"v5p-8", "us-east5", OnDemand, 16.8, true},
		{"v2-8", "us-central1-b", OnDemand, 4.5, false},
		{"v2-32", "us-central1-a", OnDemand, 24, true},
		{"tpu7x-8", "us-central1-ai1a", FlexStart, 24, true},
		{"tpu7x-8", "us-central1-c", Spot, 0, false},
	} {
		price, ok := c.Price(mustSlice(t, c, test.slice), test.location, test.capacity)
		if ok != (test.perHour > 0) || price.PerHour != test.perHour || price.Official != test.official {
			t.Errorf("%+v: %+v", test, price)
		}
	}
	v5p := mustSlice(t, c, "v5p-32")
	if q, _ := c.Quota(v5p, TPUAPI, FlexStart); q.Name != "Preemptible TPU v5p cores per project per zone" || q.Amount != 32 || q.Default != 768 {
		t.Errorf("%+v", q)
	}
	if q, _ := c.Quota(v5p, GKE, OnDemand); q.Name != "TPU v5p chips" || q.Amount != 16 || q.HasDefault {
		t.Errorf("%+v", q)
	}
}

// BenchmarkFirstScreen decodes the tables that Explore and list need.
func BenchmarkFirstScreen(b *testing.B) {
	for b.Loop() {
		readSlices()
		readZones()
		readRuntimes()
	}
}
