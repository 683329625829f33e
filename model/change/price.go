package change

import (
	"fmt"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/cost"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/words"
)

// A Price is what some resources cost an hour.
type Price struct {
	cost.Range
	// Priced and Unpriced count the items that the range holds, and those that it leaves out.
	Priced, Unpriced int
	// Chips and DCUs tell a rise where there is no price.
	Chips int
	DCUs  float64
}

// Plus is the price of both.
func (p Price) Plus(other Price) Price {
	return Price{cost.Range{Least: p.Least + other.Least, Most: p.Most + other.Most},
		p.Priced + other.Priced, p.Unpriced + other.Unpriced, p.Chips + other.Chips, p.DCUs + other.DCUs}
}

// String gives "$43.20/h", "$43.20/h and 1 unpriced item" or "unpriced".
func (p Price) String() string {
	switch {
	case p.Unpriced == 0:
		return p.Range.String()
	case p.Priced == 0:
		return "unpriced"
	}
	return fmt.Sprintf("%s and %s", p.Range, words.Count(p.Unpriced, "unpriced item"))
}

type prices struct {
	byKey map[string]Price
	total Price
}

func pricesOf(doc *program.Document, facts *catalog.Catalog) prices {
	all := prices{byKey: map[string]Price{}}
	for item := range cost.Items(doc, facts) {
		price := Price{Unpriced: 1, Chips: item.Chips, DCUs: max(item.DCUs, item.MaxDCUs)}
		if item.Price != nil {
			price.Range, price.Priced, price.Unpriced = item.Price.Range, 1, 0
		}
		all.byKey[item.Resource], all.total = all.byKey[item.Resource].Plus(price), all.total.Plus(price)
	}
	return all
}

func (p prices) of(r *program.Resource) *cost.Range {
	if r == nil {
		return &cost.Range{}
	}
	if price := p.byKey[r.Key]; price.Priced > 0 {
		return &price.Range
	}
	return nil
}

// Total gives the price of each whole program.
func (r Review) Total() (before, after Price) { return r.before.total, r.after.total }

// PriceOf gives the price of the resource with a key in each program. It may
// move with no Change of its own, as when the policy that sizes it is updated.
func (r Review) PriceOf(key string) (before, after Price) {
	return r.before.byKey[key], r.after.byKey[key]
}
