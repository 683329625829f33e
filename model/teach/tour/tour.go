// Package tour says of each resource of a stack what it is for there, what depends on it,
// what breaks without it and what it costs.
package tour

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/cost"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
	"github.com/tpuscope/tpuscope/model/teach/explain"
	"github.com/tpuscope/tpuscope/model/words"
)

// A Tour is a stack's resources in the order to meet them: what does the work, and then what supports it.
// It holds names from the program as they are, and no secret. It is not safe for concurrent use.
type Tour struct {
	Name  string
	Stops []*Stop

	stack  *infra.Stack
	costs  cost.Report
	stopOf map[*program.Resource]*Stop
}

// A Stop is one resource.
type Stop struct {
	Key   string
	Type  string // its short token
	Kind  string // the type in a few words: "subnet"
	Group Group
	// Needs and NeededBy hold each other resource once, by its strongest link.
	Needs, NeededBy []Link

	resource  *program.Resource
	items     []cost.Item
	uncounted bool
}

// An Account is what the tour says at a stop, in whole sentences.
type Account struct {
	Purpose, Without string
	Cost             []string
}

// New reads a program. A nil catalog means the embedded one.
func New(doc *program.Document, facts *catalog.Catalog, costs cost.Report) *Tour {
	doc = doc.WithoutSecrets()
	t := &Tour{Name: doc.Name(), stack: infra.Read(doc, facts), costs: costs, stopOf: map[*program.Resource]*Stop{}}
	for _, r := range doc.Resources() {
		stop := &Stop{Key: r.Key, Type: cmp.Or(t.stack.Token(r), r.Type), resource: r}
		stop.Kind, stop.Group = t.classify(stop)
		t.Stops, t.stopOf[r] = append(t.Stops, stop), stop
	}
	for _, item := range costs.Items {
		if stop := t.stopOf[doc.Resource(item.Resource)]; stop != nil {
			stop.items = append(stop.items, item)
		}
	}
	for _, key := range costs.NotCounted {
		if stop := t.stopOf[doc.Resource(key)]; stop != nil {
			stop.uncounted = true
		}
	}
	slices.SortStableFunc(t.Stops, func(a, b *Stop) int { return cmp.Compare(a.Group, b.Group) })
	t.link()
	return t
}

// Summary counts the resources and gives their price, with what either leaves out.
func (t *Tour) Summary() string {
	text := words.Count(len(t.Stops), "resource") + "."
	if total := t.costs.Summary(); total != "" {
		text += " List price: " + total + "."
	}
	return sentences(append([]string{text}, t.costs.Omitted...)...)
}

// Describe words a stop.
func (t *Tour) Describe(stop *Stop) Account {
	purpose, without := t.describer(stop)(t, stop)
	return Account{purpose, cmp.Or(without, lossByReference(stop)), stop.costLines()}
}

// Topic is the stop's type as explain knows it, or "".
func (s *Stop) Topic() string {
	if !schema.IsMain(s.Type) {
		return ""
	}
	return explain.TypeTopic(s.Type)
}

// Price is short enough for a column: "$43.20/h", "unpriced", or "" for what is not billed by the hour.
func (s *Stop) Price() string {
	part := cost.Report{Items: s.items}
	switch total, priced := part.Total(); {
	case priced && part.Partial():
		return total.String() + " and more"
	case priced:
		return total.String()
	case len(s.items) > 0:
		return "unpriced"
	}
	return ""
}

func (s *Stop) costLines() []string {
	switch {
	case infra.IsLookedUp(s.resource):
		return []string{"Nothing to this stack, which only reads it."}
	case s.uncounted:
		return []string{cmp.Or(kinds()[s.Type].billing, "tpuscope has no hourly price for it.") + " It is not in the total."}
	case len(s.items) == 0:
		return []string{"It has no hourly charge of its own."}
	}
	var lines []string
	for _, item := range s.items {
		if item.Price == nil {
			lines = append(lines, "No price for "+item.What+": "+strings.TrimSuffix(item.Unpriced, ".")+".")
			continue
		}
		line := item.Price.String() + ", or " + item.Price.Monthly() + " (" + item.What + ")."
		if item.DCUs > 0 {
			line = item.Price.String() + " (" + item.What + ")."
		}
		if len(item.Lacks) > 0 {
			line += " That leaves out " + words.And(item.Lacks) + "."
		}
		lines = append(lines, line)
	}
	return lines
}

// sentences joins those that are not empty.
func sentences(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(sentence string) bool { return sentence == "" }), " ")
}

// when gives the text if the condition holds.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// few lists some names in a sentence, and counts the rest.
func few(names []string) string {
	const most = 5
	if len(names) > most+1 {
		names = append(names[:most:most], words.Count(len(names)-most, "other"))
	}
	return words.And(names)
}

func keys(stops []*Stop) string {
	names := make([]string, len(stops))
	for i, stop := range stops {
		names[i] = stop.Key
	}
	return few(names)
}

// texts gives the known items of a list.
func texts(list program.Value) []string {
	var known []string
	for _, item := range list.Items() {
		if item.String() != "" {
			known = append(known, item.String())
		}
	}
	return known
}

// in gives " in us-east5", or "" where the place cannot be told.
func in(place infra.Fact[string]) string { return when(place.Known(), " in "+place.Value) }
