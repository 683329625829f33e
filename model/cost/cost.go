// Package cost works out the hourly list price of what a program runs, and the quota that it needs.
// What has no sourced price is unpriced, never 0, and a total that leaves it out is partial.
package cost

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

// Estimate costs a program. A nil catalog means the embedded one. It reads no secret,
// since a price or a quota would give the value away.
func Estimate(doc *program.Document, facts *catalog.Catalog) Report {
	var report Report
	e := newEstimator(doc, facts)
	for _, r := range e.Doc.Resources() {
		items := e.itemsOf(r)
		report.Items = append(report.Items, items...)
		if len(items) == 0 && !e.isFree(r) {
			report.NotCounted = append(report.NotCounted, r.Key)
		}
	}
	report.Quotas = addUpQuotas(report.Items)
	return report
}

// Items gives the items of Estimate one at a time, for a caller that keeps less of each.
func Items(doc *program.Document, facts *catalog.Catalog) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		e := newEstimator(doc, facts)
		for _, r := range e.Doc.Resources() {
			for _, item := range e.itemsOf(r) {
				if !yield(item) {
					return
				}
			}
		}
	}
}

type estimator struct {
	*infra.Stack
	behindNAT map[*program.Resource]infra.Count // filled on first use
}

func newEstimator(doc *program.Document, facts *catalog.Catalog) *estimator {
	if doc.HasSecrets() {
		doc = doc.WithoutSecrets()
	}
	return &estimator{Stack: infra.Read(doc, facts)}
}

func (e *estimator) itemsOf(r *program.Resource) (items []Item) {
	if infra.IsLookedUp(r) {
		return nil
	}
	for _, order := range e.Orders(r) {
		items = append(items, e.orderItems(order)...)
	}
	switch e.Token(r) {
	case gcptype.GKECluster:
		items = append(items, e.clusterFee(r))
	case gcptype.Batch:
		items = []Item{batchItem(e.Batch(r), e.Location(r))}
	case gcptype.SchedulerJob:
		if batch := e.ScheduledBatch(r); batch != nil {
			items = []Item{scheduledBatchItem(batch)}
		}
	case gcptype.DataprocCluster:
		items = e.sparkClusterItems(r)
	case gcptype.CloudRunService:
		items = []Item{serviceItem(e.Service(r), e.Location(r))}
	case gcptype.Disk:
		items = []Item{diskItem(infra.DiskOf(r), e.Location(r))}
	case gcptype.NAT:
		items = []Item{e.natItem(r)}
	}
	if len(items) > 0 {
		if mistake := e.Mistake(r); mistake != nil {
			items = []Item{{What: "what it orders", Location: items[0].Location, Unpriced: mistake.Error(), QuotaUnknown: true}}
		}
	}
	switch {
	case slices.Contains(unpricedTypes, e.Token(r)):
		items = []Item{{What: e.Token(r), Location: e.Location(r).Value, Unpriced: "no price is known for this type", QuotaUnknown: true}}
	case e.Token(r) == "" && mayBeGoogles(r.Type) && !e.isFree(r):
		items = []Item{{What: "what it orders", Unpriced: "its type is not known; `tpuscope check` explains it", QuotaUnknown: true}}
	}
	for i := range items {
		items[i].Resource = r.Key
	}
	return items
}

// These are billed by the hour, so a total without them is partial.
var unpricedTypes = []string{gcptype.Reservation, "gcp:compute:RegionDisk", gcptype.FromTemplate, gcptype.FromMachineImage}

// mayBeGoogles is true of a type that is missing, is no token, or names Google's package.
func mayBeGoogles(written string) bool {
	return !strings.Contains(written, ":") || strings.HasPrefix(strings.ToLower(written), "gcp")
}

func (e *estimator) isFree(r *program.Resource) bool {
	return infra.IsLookedUp(r) || gcptype.IsPassive(cmp.Or(e.Token(r), r.Type))
}
