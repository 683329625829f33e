package catalog

import (
	"slices"
	"sync"
)

// A sliceTable reads a generation's slices when they are first asked for. Most programs need one
// generation, and those most in use have the fewest rows.
type sliceTable struct {
	sizes               []func() *sizes // the generations most in use first
	sizesOf             map[*Generation]func() *sizes
	all                 func() []*Slice
	generations         []*Generation
	generationByName    map[string]*Generation
	generationByMachine map[string]*Generation
}

// sizes are the slices of one generation.
type sizes struct {
	all     []*Slice
	byLabel map[string]*Slice
}

func readSlices() *sliceTable {
	table := newSliceTable(generations())
	for _, name := range slicesData.keys() {
		g := table.generationByName[generationKey(name)]
		table.add(g, func() []*Slice { return readSlicesOf(g) })
	}
	return table
}

func readSlicesOf(g *Generation) []*Slice {
	var all []*Slice
	for r := range slicesData.rowsOf(g.Name) {
		topology, err := ParseTopology(r.text("topology"))
		if err != nil {
			panic(err)
		}
		all = append(all, &Slice{
			Name:        r.text("accelerator_type"),
			Generation:  g,
			Topology:    topology,
			Chips:       r.int("chips"),
			Cores:       r.int("tensorcores"),
			VMs:         r.int("vms"),
			ChipsPerVM:  r.int("chips_per_vm"),
			Hosts:       r.float("physical_hosts"),
			MachineType: r.text("machine_type"),
			Routes:      r.routes("routes"),
			Documented:  r.yes("documented"),
			Remarks:     r.text("remarks"),
			Source:      r.source(),
		})
	}
	return all
}

// indexSlices makes a table of slices that are read already.
func indexSlices(generations []*Generation, all []*Slice) *sliceTable {
	table, byGeneration := newSliceTable(generations), map[*Generation][]*Slice{}
	for _, s := range all {
		if byGeneration[s.Generation] == nil {
			table.add(s.Generation, func() []*Slice { return byGeneration[s.Generation] })
		}
		byGeneration[s.Generation] = append(byGeneration[s.Generation], s)
	}
	return table
}

func newSliceTable(generations []*Generation) *sliceTable {
	table := &sliceTable{
		sizesOf:             map[*Generation]func() *sizes{},
		generations:         generations,
		generationByName:    map[string]*Generation{},
		generationByMachine: map[string]*Generation{},
	}
	table.all = sync.OnceValue(func() (all []*Slice) {
		for _, read := range table.sizes {
			all = append(all, read().all...)
		}
		return all
	})
	// Backwards, so that a listed generation never takes a name from an embedded one.
	for _, g := range slices.Backward(generations) {
		for _, name := range g.Names() {
			table.generationByName[generationKey(name)] = g
		}
		for _, machineType := range g.MachineTypes {
			table.generationByMachine[machineType] = g
		}
	}
	delete(table.generationByName, "")
	return table
}

func (t *sliceTable) add(g *Generation, read func() []*Slice) {
	t.sizesOf[g] = sync.OnceValue(func() *sizes {
		all := read()
		byLabel := make(map[string]*Slice, len(all))
		for _, s := range all {
			byLabel[normal(s.Label())] = s
		}
		return &sizes{all, byLabel}
	})
	t.sizes = append(t.sizes, t.sizesOf[g])
}

func (t *sliceTable) labelled(label string) (*Slice, bool) {
	for _, read := range t.sizes {
		if s, ok := read().byLabel[label]; ok {
			return s, true
		}
	}
	return nil, false
}

// Slices lists every slice: the generations most in use first, each from small to large.
func (c *Catalog) Slices() []*Slice { return c.slices().all() }

// SlicesOf lists the slices of one generation, from small to large.
func (c *Catalog) SlicesOf(g *Generation) []*Slice {
	if read := c.slices().sizesOf[g]; read != nil {
		return read().all
	}
	return nil
}
