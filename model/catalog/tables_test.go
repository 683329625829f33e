package catalog

import "strings"

// AddRows appends rows, given by column, to the tables. It must come before any table is read.
func AddRows(rows map[string][]map[string]string) {
	tables := map[string]*table{
		"generations": &generationsData, "slices": &slicesData, "zones": &zonesData, "prices": &pricesData,
		"quotas": &quotasData, "machines": &machinesData, "runtimes": &runtimesData,
	}
	for name, added := range rows {
		var columns map[string]int
		for r := range tables[name].rows() {
			columns = r.columns
		}
		for _, values := range added {
			cells := make([]string, len(columns))
			for column, value := range values {
				i, ok := columns[column]
				if !ok {
					panic(name + " has no column " + column)
				}
				cells[i] = value
			}
			*tables[name] += table(strings.Join(cells, "\t") + "\n")
		}
	}
}
