package catalog

import (
	"strings"
	"sync"
)

// Quota is the limit that a slice counts against.
type Quota struct {
	Name       string
	Amount     int    // what the slice uses
	Unit       string // cores on the TPU API, else chips
	Scope      string // zone on the TPU API, else region
	Default    int    // what a project starts with, if HasDefault
	HasDefault bool
	Source     Source
}

type quotaRow struct {
	Quota
	generation, variant string
	routes              Route
	preemptible         bool
}

var quotas = sync.OnceValue(func() []quotaRow {
	var rows []quotaRow
	for r := range quotasData.rows() {
		rows = append(rows, quotaRow{
			Quota:       Quota{Name: r.text("name"), Default: r.int("default"), HasDefault: r.text("default") != "", Source: r.source()},
			generation:  r.text("generation"),
			variant:     r.text("variant"),
			routes:      r.routes("routes"),
			preemptible: r.yes("preemptible"),
		})
	}
	return rows
})

// Quota gives the quota that a slice needs by one route, if its name is known.
// Spot and flex-start draw on preemptible quota.
func (c *Catalog) Quota(s *Slice, route Route, capacity Capacity) (Quota, bool) {
	preemptible := capacity == Spot || capacity == FlexStart
	for _, r := range quotas() {
		sameKind := r.generation == s.Generation.Name && (r.variant == "" || r.variant == s.variant())
		if !sameKind || !r.routes.Has(route&s.Routes) || r.preemptible != preemptible {
			continue
		}
		quota := r.Quota
		quota.Amount, quota.Unit, quota.Scope = s.Chips, "chips", "region"
		if r.routes == TPUAPI {
			quota.Amount, quota.Unit, quota.Scope = s.Cores, "cores", "zone"
		}
		return quota, true
	}
	return Quota{}, false
}

// Regional gives the quota that the TPU API keeps for each region beside that of a zone. Google's pages
// give no default for it, and it is known from refusals that name TPU...PerProjectPerRegionForTPUAPI.
func (q Quota) Regional() (Quota, bool) {
	name, zonal := strings.CutSuffix(q.Name, "per zone")
	return Quota{Name: name + "per region", Amount: q.Amount, Unit: q.Unit, Scope: "region", Source: q.Source}, zonal
}
