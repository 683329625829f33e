package live

import (
	"fmt"
	"strings"

	"github.com/tpuscope/tpuscope/model/lazy"
	"github.com/tpuscope/tpuscope/model/match"
)

// The collections that a Name can be in.
const (
	Nodes           = "nodes"
	QueuedResources = "queuedResources"
	Batches         = "batches"
	Clusters        = "clusters"
)

// Names end up in URLs and file names, so these patterns leave no room for a path or a query.
var (
	projectPattern  = lazy.Pattern(`^([a-z0-9][-a-z0-9.]{0,62}:)?[a-z0-9][-a-z0-9]{0,62}$`)
	locationPattern = lazy.Pattern(`^[a-z][-a-z0-9]{0,62}$`)
	idPattern       = lazy.Pattern(`^[A-Za-z0-9_][-A-Za-z0-9_.~+]{0,254}$`)
)

// ParseProject reads a project's ID or number. It forgives letter case, stray
// spaces and a leading "projects/".
func ParseProject(text string) (string, error) {
	project := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "projects/")
	if !projectPattern.Get().MatchString(project) {
		return "", fmt.Errorf("%q is not a project ID, which has only letters, digits and hyphens; `gcloud projects list` shows yours", text)
	}
	return project, nil
}

// IsLocation reports whether text has the form of a zone or region.
func IsLocation(text string) bool { return locationPattern.Get().MatchString(text) }

// Name is the full name of a resource.
type Name struct {
	Project, Location, Collection, ID string
}

// ParseName reads projects/P/locations/L/COLLECTION/ID. It takes zones or
// regions for locations, and the URL or //service/ form that logs print.
func ParseName(text string) (Name, error) {
	trimmed := strings.Trim(strings.TrimSpace(text), "/")
	if service, rest, ok := strings.Cut(trimmed, "/projects/"); ok && strings.Contains(service, ".googleapis.com") {
		trimmed = "projects/" + rest
	}
	parts := strings.Split(trimmed, "/")
	if len(parts) != 6 || parts[0] != "projects" || parts[2] != "locations" && parts[2] != "regions" && parts[2] != "zones" {
		return Name{}, fmt.Errorf("%q is not a full resource name, such as projects/PROJECT/locations/ZONE/nodes/NAME", text)
	}
	project, err := ParseProject(parts[1])
	if err != nil {
		return Name{}, err
	}
	name := Name{Project: project, Location: strings.ToLower(parts[3]), ID: parts[5]}
	collections := []string{Nodes, QueuedResources, Batches, Clusters}
	for _, collection := range collections {
		if match.Fold(parts[4]) == match.Fold(collection) {
			name.Collection = collection
		}
	}
	switch {
	case name.Collection == "":
		return Name{}, fmt.Errorf("%q cannot be adopted; %s", parts[4], match.Hint(parts[4], collections))
	case !IsLocation(name.Location):
		return Name{}, fmt.Errorf("%q is not a zone or region", parts[3])
	case !idPattern.Get().MatchString(name.ID):
		return Name{}, fmt.Errorf("%q is not the name of a resource, which has only letters, digits and -_.~+", name.ID)
	}
	return name, nil
}

// Parent is the project and location: projects/P/locations/L.
func (n Name) Parent() string {
	if n.Collection == Clusters {
		return "projects/" + n.Project + "/regions/" + n.Location
	}
	return "projects/" + n.Project + "/locations/" + n.Location
}

func (n Name) String() string { return n.Parent() + "/" + n.Collection + "/" + n.ID }
