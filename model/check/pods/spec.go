package pods

import (
	"strings"

	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/check/location"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/program"
)

func specRules() []check.Rule {
	return []check.Rule{
		{
			Name:    "pod-restart",
			Summary: "A Job's pods have the restartPolicy Never or OnFailure.",
			Why:     "The default is Always, which Kubernetes refuses in a Job.",
			Source:  "https://github.com/kubernetes/api/blob/master/batch/v1/types.go",
			Scope:   check.WholeProgram,
			Check:   eachPod(checkRestart),
		},
		{
			Name:    "pod-image",
			Summary: "An image's name is well formed, leads to the program's repository if it means that one, and is near the nodes.",
			Why:     "Kubernetes takes any name, and the pod then waits in ImagePullBackOff while its node is billed.",
			Source:  check.GoogleDocs + "artifact-registry/docs/docker/names",
			Scope:   check.WholeProgram,
			Check:   eachPod(checkImages),
		},
	}
}

func checkRestart(p pod) {
	if v := p.Spec.Key("restartPolicy"); p.Job.Known() && (v.Is("Always") || v.Absent() && p.Kind != "JobSet") {
		p.reportf(check.Error, v, "a Job's pods need the restartPolicy Never or OnFailure; set it")
	}
}

// region is that of the pod's nodes, or "".
func (p pod) region() string {
	if len(p.pools) == 0 && p.nodes.Cluster != nil {
		return p.c.Stack.Region(p.nodes.Cluster).Value
	}
	region := ""
	for _, pool := range p.pools {
		here, kept := p.regions[pool]
		if !kept {
			here = p.c.Stack.Region(pool.Resource).Value
			p.regions[pool] = here
		}
		if here == "" || infra.Differ(here, region) {
			return ""
		}
		region = here
	}
	return region
}

func checkImages(p pod) {
	for _, v := range p.Images() {
		image := infra.ImageOf(v)
		name, _, _ := strings.Cut(v.String(), "@")
		if colon := strings.LastIndexByte(name, ':'); colon > strings.LastIndexByte(name, '/') {
			name = name[:colon]
		}
		switch {
		case v.Absent() || v.Is(""):
			p.reportf(check.ErrorUnless(p.Kind != "Pod"), v, "the container has no image; set one")
		case strings.Contains(name, "://"):
			p.warnf(v, "an image's name has no scheme; remove what stands before its host")
		case name != strings.ToLower(name) || strings.ContainsAny(name, " <>"):
			p.warnf(v, "%q cannot be pulled: an image's name is in lowercase, with no spaces", name)
		case strings.HasSuffix(image.Host, "-docker.pkg.dev") && name != "" && strings.Count(name, "/") < 3:
			p.warnf(v, "an image in Artifact Registry is named %s/PROJECT/REPOSITORY/IMAGE, and this one lacks a part", image.Host)
		default:
			checkRepository(p, v, image)
			location.CheckImage(p.c, p.Place(v), v, p.region())
		}
	}
}

func checkRepository(p pod, v program.Value, image infra.Image) {
	const mostCompared = 64
	repositories, elsewhere := p.c.Stack.All(infra.RepositoryType), ""
	if image.Repository == "" || len(repositories) > mostCompared {
		return
	}
	for _, r := range repositories {
		if r.Input("repositoryId").Is(image.Repository) && !infra.ProjectsDiffer(image.Project, p.c.Stack.Project(r).Value) {
			if elsewhere = strings.ToLower(p.c.Stack.Location(r).Value); !infra.Differ(elsewhere, image.Location) {
				return
			}
		}
	}
	if elsewhere != "" {
		p.warnf(v, "the program's repository %s is in %s, not %s; use the host %[2]s-docker.pkg.dev", image.Repository, elsewhere, image.Location)
	}
}
