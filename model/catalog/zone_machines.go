package catalog

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// ZoneMachinesDate is when the list of each zone's machines was published.
const ZoneMachinesDate = "2026-10-28"

// ZoneMachines are what a zone offers besides TPUs.
type ZoneMachines struct {
	Zone         string
	series, gpus []string
}

// MachinesIn gives a zone's entry, or those of a region's zones. It is empty for a place that is not recorded.
func MachinesIn(place string) []ZoneMachines { return zoneMachines()[place] }

// AllZoneMachines lists the zones that are open to all.
func AllZoneMachines() []ZoneMachines { return zoneMachines()["*"] }

var zoneMachines = sync.OnceValue(func() map[string][]ZoneMachines {
	all := map[string][]ZoneMachines{}
	for r := range zoneMachinesData.rows() {
		z := ZoneMachines{r.text("zone"), append(r.list("series"), r.list("in_region")...), r.list("gpus")}
		places := []string{z.Zone, RegionOf(z.Zone), "*"}
		if slices.Contains(z.gpus, "untold") {
			places = places[:1] // a zone that Google does not list says nothing of its region, and is not open to all
		}
		for _, place := range places {
			all[place] = append(all[place], z)
		}
	}
	return all
})

// LacksSeries is false of TPU hosts, whose zones are listed apart, and of a series that is not known.
func (z ZoneMachines) LacksSeries(s Series) bool {
	if s.Name == "" || s.TPUGeneration != "" {
		return false
	}
	family, _, _ := strings.Cut(s.Prefix, "-")
	return !slices.Contains(z.series, s.Prefix) && !slices.Contains(z.series, family) || len(s.GPUs) > 0 && !s.Traits().OptionalGPUs && z.LacksGPU(s.GPUs[0])
}

// LacksGPU is false of a model that no series is known to carry.
func (z ZoneMachines) LacksGPU(model string) bool {
	return !slices.Contains(z.gpus, "untold") && !slices.Contains(z.gpus, strings.TrimSuffix(strings.TrimPrefix(model, "nvidia-"), "-vws")) &&
		slices.ContainsFunc(machineSeries(), func(s Series) bool { return slices.Contains(s.GPUs, model) })
}

// MemoryGiB is that of a predefined or custom machine type, or 0 when it is not recorded.
func MemoryGiB(machineType string) float64 {
	name, count := path.Base(machineType), VCPUs(machineType)
	if _, shape, isCustom := strings.Cut(strings.TrimSuffix(name, "-ext"), "custom-"); isCustom {
		mebibytes, _ := strconv.Atoi(shape[strings.LastIndexByte(shape, '-')+1:])
		return float64(mebibytes) / 1024
	}
	return float64(count) * machineShapes()[strings.Replace(name, "-"+strconv.Itoa(count), "-N", 1)].memoryGiB
}
