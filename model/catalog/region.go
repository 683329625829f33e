package catalog

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

type region struct{ city, country, continent, otherNames string }

var regions = sync.OnceValue(func() map[string]region {
	byName := map[string]region{}
	for r := range regionsData.rows() {
		byName[r.text("region")] = region{r.text("city"), r.text("country"), r.text("continent"), r.text("other_names")}
	}
	return byName
})

var areaNames = sync.OnceValue(func() map[string][]string {
	byArea := map[string][]string{}
	for r := range areasData.rows() {
		byArea[r.text("area")] = r.list("other_names")
	}
	return byArea
})

// RegionOf gives the region of a zone, AI zones included. A region comes back as it is.
func RegionOf(location string) string {
	if strings.Count(location, "-") < 2 {
		return location
	}
	return location[:strings.LastIndex(location, "-")]
}

// Regions names the Google Cloud regions, whether or not they have TPUs.
func Regions() []string { return slices.Sorted(maps.Keys(regions())) }

// City names the place of a region or zone, or is empty.
func City(location string) string { return regions()[RegionOf(location)].city }

// PlaceNames lists what people call the place of a region: its city, country and continent, and their other names.
func PlaceNames(region string) []string {
	r := regions()[region]
	names := slices.Concat([]string{r.city, r.country, r.continent}, strings.Split(r.otherNames, ","), areaNames()[r.country], areaNames()[r.continent])
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}
