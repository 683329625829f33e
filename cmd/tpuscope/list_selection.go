package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tpuscope/tpuscope/cmd/internal/files"
	"github.com/tpuscope/tpuscope/model"
	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/find"
	"github.com/tpuscope/tpuscope/model/fit"
	"github.com/tpuscope/tpuscope/model/match"
)

// A tpuSelection is the slices, zones and runtimes that go with a query, a zone and a type.
type tpuSelection struct {
	facts    *catalog.Catalog
	found    *find.Results
	sort     find.Sort
	slices   []*catalog.Slice
	zones    []*catalog.Zone
	runtimes []*catalog.Runtime
	problem  string // why nothing is left, as a clause
}

// teamFinder searches under the working folder's team file, and says so if that leaves zones out.
func teamFinder(cmd *cobra.Command, facts *catalog.Catalog) (*find.Finder, error) {
	team, err := model.FindTeam(files.Disk{}, ".")
	if err != nil {
		return nil, err
	}
	finder := find.ForTeam(facts, team)
	if finder.Allows != nil && !cmd.Flags().Changed("zone") {
		tell(cmd, "Only in %s, from %s", finder.Limit, team.Path)
	}
	finder.ReadModel = readModel
	return finder, nil
}

func (f listFlags) selectTPUs(finder *find.Finder, query string) (s tpuSelection, err error) {
	facts := finder.Catalog
	zone, acceleratorType := strings.ToLower(strings.TrimSpace(f.zone)), strings.TrimSpace(f.acceleratorType)
	var zones []*catalog.Zone
	if zone != "" {
		if zones, err = zonesNamed(facts, zone); err != nil {
			return s, err
		}
		names := zoneNames(zones)
		finder.Limit, finder.Allows = zone, func(name string) bool { return slices.Contains(names, name) }
	}
	found := finder.Search(query)
	s = tpuSelection{facts, found, found.Sort, found.Slices, found.Zones, found.Runtimes, found.Problem}
	if found.Relaxed != nil {
		s.problem += "; " + found.Relaxed.Advice
	}
	if f.sort != "" {
		if s.sort, err = parseSort(f.sort); err != nil {
			return s, err
		}
		s.slices = found.Sorted(s.sort)
	}
	if query == "" {
		s.runtimes = slices.Clone(facts.Runtimes()) // a zone's listing may have some that suit no known slice
	}
	if acceleratorType != "" {
		wanted, err := slicesNamed(facts, acceleratorType)
		if err != nil {
			return s, err
		}
		s.keepSlices(wanted)
		if len(wanted) == 1 && zone != "" {
			s.problem = cmp.Or(s.problem, facts.ZoneMisfit(wanted[0], zone, catalog.AnyRoute))
		}
	}
	if zone != "" {
		s.keepZones(zones)
	}
	if len(s.slices) == 1 {
		s.rankFor(s.slices[0])
	}
	return s, nil
}

// sortKeys are in the order of find's keys, from find.ByPrice on.
func sortKeys() []string {
	return []string{"price", "chips", "hbm", "flops", "per-pflop", "per-gib", "region"}
}

func parseSort(text string) (find.Sort, error) {
	name, descending := strings.CutPrefix(strings.ToLower(strings.TrimSpace(text)), "-")
	i := slices.Index(sortKeys(), name)
	if i < 0 {
		return find.Sort{}, fmt.Errorf("cannot sort by %q; %s", text, match.Hint(name, sortKeys()))
	}
	return find.Sort{Key: find.ByPrice + find.Key(i), Descending: descending}, nil
}

// reading says how the query was understood, and what its model needs.
func (s *tpuSelection) reading() string {
	var parts []string
	for _, reading := range s.found.Readings {
		parts = append(parts, reading.Text+" → "+reading.Meaning)
	}
	if parts == nil {
		return ""
	}
	text := "Read as: " + strings.Join(parts, " · ")
	if e := s.found.Estimate; e != nil {
		text += "\n" + strings.Join(slices.Concat([]string{"To " + e.Work.Job.Verb() + " it " + e.Summary() + "."}, e.Notes, []string{fit.Caveat}), " ")
	}
	return text
}

// slicesNamed reads one type, or a whole generation.
func slicesNamed(facts *catalog.Catalog, name string) ([]*catalog.Slice, error) {
	if generation, known := facts.Generation(name); known && len(facts.SlicesOf(generation)) > 0 {
		return facts.SlicesOf(generation), nil
	}
	slice, err := facts.Slice(name)
	return []*catalog.Slice{slice}, err
}

// zonesNamed reads one zone, or a whole region.
func zonesNamed(facts *catalog.Catalog, name string) ([]*catalog.Zone, error) {
	var named, nearby []*catalog.Zone
	for _, zone := range facts.Zones() {
		if match.Fold(zone.Name) == match.Fold(name) || match.Fold(zone.Region) == match.Fold(name) {
			named = append(named, zone)
		} else if zone.Region == catalog.RegionOf(name) {
			nearby = append(nearby, zone)
		}
	}
	if len(named) > 0 {
		return named, nil
	}
	if len(nearby) == 0 {
		nearby = facts.Zones()
	}
	return nil, fmt.Errorf("no zone %q is known to offer TPUs; %s", name, match.Hint(name, zoneNames(nearby)))
}

func (s *tpuSelection) keepSlices(wanted []*catalog.Slice) {
	listed := slices.Contains(s.facts.Slices(), wanted[0])
	if listed {
		s.slices = slices.DeleteFunc(s.slices, func(slice *catalog.Slice) bool { return !slices.Contains(wanted, slice) })
	} else if slices.ContainsFunc(s.slices, func(slice *catalog.Slice) bool { return slice.Generation == wanted[0].Generation }) {
		s.slices = wanted // a legal shape that no table has
	} else {
		s.slices = nil
	}
	s.zones = slices.DeleteFunc(s.zones, func(zone *catalog.Zone) bool { return len(s.slicesIn(zone)) == 0 })
	s.runtimes = slices.DeleteFunc(s.runtimes, func(runtime *catalog.Runtime) bool { return !slices.ContainsFunc(s.slices, runtime.Fits) })
}

func (s *tpuSelection) keepZones(wanted []*catalog.Zone) {
	s.zones = slices.DeleteFunc(s.zones, func(zone *catalog.Zone) bool { return !slices.Contains(wanted, zone) })
	s.slices = slices.DeleteFunc(s.slices, func(slice *catalog.Slice) bool {
		return !slices.ContainsFunc(s.zones, func(zone *catalog.Zone) bool { return s.offers(slice, zone) })
	})
	s.runtimes = slices.DeleteFunc(s.runtimes, func(runtime *catalog.Runtime) bool {
		return !slices.ContainsFunc(s.zones, func(zone *catalog.Zone) bool { return s.bootsIn(runtime, zone) })
	})
}

// bootsIn trusts a project's listing for the TPU API, and otherwise looks for a slice that the runtime suits.
func (s *tpuSelection) bootsIn(runtime *catalog.Runtime, zone *catalog.Zone) bool {
	if zone.Live && runtime.Route == catalog.TPUAPI {
		return s.facts.RuntimeZoneMisfit(runtime.Name, zone.Name) == ""
	}
	return slices.ContainsFunc(s.slices, func(slice *catalog.Slice) bool {
		if !runtime.Fits(slice) {
			return false
		}
		offer, _ := s.facts.Offer(slice, zone.Name)
		return offer.Routes.Has(runtime.Route)
	})
}

// rankFor puts the best zones and runtimes for a slice first.
func (s *tpuSelection) rankFor(slice *catalog.Slice) {
	zones, runtimes := s.facts.ZoneNames(slice, catalog.AnyRoute), s.facts.RuntimesFor(slice, catalog.AnyRoute)
	slices.SortStableFunc(s.zones, func(a, b *catalog.Zone) int { return cmp.Compare(rankIn(zones, a.Name), rankIn(zones, b.Name)) })
	slices.SortStableFunc(s.runtimes, func(a, b *catalog.Runtime) int { return cmp.Compare(rankIn(runtimes, a), rankIn(runtimes, b)) })
}

func rankIn[T comparable](best []T, item T) int {
	if i := slices.Index(best, item); i >= 0 {
		return i
	}
	return len(best)
}

func (s *tpuSelection) offers(slice *catalog.Slice, zone *catalog.Zone) bool {
	_, offered := s.facts.Offer(slice, zone.Name)
	return offered
}

func (s *tpuSelection) slicesIn(zone *catalog.Zone) []*catalog.Slice {
	return slices.DeleteFunc(slices.Clone(s.slices), func(slice *catalog.Slice) bool { return !s.offers(slice, zone) })
}

// zonesOf names the selected zones that have a slice, best first.
func (s *tpuSelection) zonesOf(slice *catalog.Slice) []string {
	if len(s.zones) == 1 && s.offers(slice, s.zones[0]) {
		return zoneNames(s.zones) // ranking every zone is most of the work
	}
	return slices.DeleteFunc(s.facts.ZoneNames(slice, catalog.AnyRoute), func(name string) bool {
		return !slices.ContainsFunc(s.zones, func(zone *catalog.Zone) bool { return zone.Name == name })
	})
}

func zoneNames(zones []*catalog.Zone) []string {
	names := make([]string, len(zones))
	for i, zone := range zones {
		names[i] = zone.Name
	}
	return names
}

// typeNames leaves out the shapes that have no accelerator type.
func typeNames(all []*catalog.Slice) []string {
	names := []string{}
	for _, slice := range all {
		if slice.Name != "" {
			names = append(names, slice.Name)
		}
	}
	return names
}
