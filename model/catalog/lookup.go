package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tpuscope/tpuscope/model/match"
	"github.com/tpuscope/tpuscope/model/words"
)

// TypeError says that no slice has a name.
type TypeError struct {
	Generation *Generation // nil when the name starts with none that is known
	// Impossible means that the generation cannot have this size, as opposed
	// to the size being missing from the catalog.
	Impossible bool
	Nearest    []string // accelerator types, best first
	message    string
}

func (e *TypeError) Error() string { return e.message }

// Slice finds a slice by accelerator type or label. It forgives letter case,
// spaces and product names (V6E-16, v5e-8, "trillium 16"), so compare the text
// with Name to learn whether Google would take it as typed. A generation with
// a topology ("v5p 4x4x16") gives what Shape does. The error is a *TypeError,
// or in that last form a *ShapeError.
func (c *Catalog) Slice(name string) (*Slice, error) {
	table := c.slices()
	if s, ok := table.labelled(normal(name)); ok {
		return s, nil
	}
	prefix, size := splitSize(normal(name))
	g, ok := c.Generation(prefix)
	if !ok {
		return nil, c.unknownType(name)
	}
	if topology, err := ParseTopology(size); err == nil {
		return c.Shape(g, topology)
	}
	if s, ok := table.labelled(g.TypePrefix + "-" + size); ok {
		return s, nil
	}
	count, _ := strconv.Atoi(size)
	return nil, c.unknownSize(name, g, count)
}

func splitSize(name string) (prefix, size string) {
	if i := strings.LastIndexAny(name, "-_ "); i >= 0 {
		return name[:i], name[i+1:]
	}
	return name, ""
}

func (c *Catalog) unknownType(name string) *TypeError {
	if g, ok := c.Generation(name); ok {
		return c.unknownSize(name, g, 0)
	}
	names := typeNames(c.Slices())
	return &TypeError{
		Nearest: match.Nearest(name, names, 3),
		message: fmt.Sprintf("%q is not a known accelerator type; %s", name, match.Hint(name, names)),
	}
}

func (c *Catalog) unknownSize(name string, g *Generation, count int) *TypeError {
	chips := count
	if g.NameCountsCores {
		chips = count / g.CoresPerChip
	}
	nearest := typeNames(nearestInSize(c.SlicesOf(g), chips))
	if len(nearest) == 0 {
		return &TypeError{Generation: g, message: fmt.Sprintf("no accelerator type is known for %s: %s", g.Title(), g.Status)}
	}
	err := &TypeError{Generation: g, Nearest: nearest[:min(len(nearest), 3)]}
	wholeCubes := g.Dimensions == 3 && chips > 0 && count%(cubeChips*g.CoresPerChip) == 0 && chips <= g.PodChips
	err.Impossible = !wholeCubes && !g.Live
	verdict := "is not in the catalog"
	if err.Impossible {
		verdict = "is not a size that " + g.Name + " comes in"
	}
	err.message = fmt.Sprintf("%q %s; try %s", name, verdict, words.Or(err.Nearest))
	return err
}

// nearestInSize orders slices by how far they are from a count of chips; a tie goes to the larger.
func nearestInSize(candidates []*Slice, chips int) []*Slice {
	distance := func(s *Slice) int { return max(s.Chips-chips, chips-s.Chips) }
	return slices.SortedStableFunc(slices.Values(candidates), func(a, b *Slice) int {
		return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(b.Chips, a.Chips))
	})
}

func typeNames(of []*Slice) []string {
	var names []string
	for _, s := range of {
		if s.Name != "" {
			names = append(names, s.Name)
		}
	}
	return names
}
