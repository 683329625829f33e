package gcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"cloud.google.com/go/tpu/apiv1/tpupb"
	tpu "google.golang.org/api/tpu/v2"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/live"
)

// Refresh asks what the project is offered in each zone, and saves the answer.
// A zone that fails keeps its earlier data and is among the Failures. With an
// error, cancellation included, the cache is as it was.
func (c *Cloud) Refresh(ctx context.Context, project string, progress live.Progress) (live.Refresh, error) {
	project, err := live.ParseProject(project)
	if err != nil {
		return live.Refresh{}, err
	}
	s, err := c.connect(ctx, project)
	if err != nil {
		return live.Refresh{}, err
	}
	defer s.close()
	zones, err := s.listZones(ctx)
	if err != nil {
		return live.Refresh{}, err
	}
	answers := make([]zoneAnswer, len(zones))
	if err := inParallel(ctx, len(zones), progress, func(i int) { answers[i] = s.askZone(ctx, zones[i]) }); err != nil {
		return live.Refresh{}, err
	}
	return s.save(answers)
}

type zoneAnswer struct {
	cachedZone
	v1Answered bool
	err        error
}

func (s *session) askZone(ctx context.Context, zone string) zoneAnswer {
	answer := zoneAnswer{cachedZone: cachedZone{Name: zone}}
	types, err := s.listTypes(ctx, zone)
	var runtimes []*tpu.RuntimeVersion
	if err == nil {
		runtimes, err = s.listRuntimes(ctx, zone)
	}
	if answer.err = err; err != nil {
		return answer
	}
	answer.Types = cachedTypes(types)
	answer.Runtimes = namesOf(runtimes, func(r *tpu.RuntimeVersion) string { return cmp.Or(r.Version, infra.LastSegment(r.Name)) })
	answer.v1Answered = s.askV1(func() error {
		versions, err := s.listTensorFlowVersions(ctx, zone)
		answer.TensorFlowVersions = namesOf(versions, func(v *tpupb.TensorFlowVersion) string { return cmp.Or(v.Version, infra.LastSegment(v.Name)) })
		return err
	})
	return answer
}

func cachedTypes(types []*tpu.AcceleratorType) []cachedType {
	var cached []cachedType
	for _, listed := range types {
		entry := cachedType{Name: cmp.Or(listed.Type, infra.LastSegment(listed.Name))}
		if config := defaultConfig(listed.AcceleratorConfigs); config != nil {
			entry.ConfigType, entry.Topology = config.Type, config.Topology
		}
		if !isNotName(entry.Name) && !isNotName(entry.Name+entry.ConfigType) {
			cached = append(cached, entry)
		}
	}
	return cached
}

// defaultConfig picks the most cube-like topology, which is what a type's name alone orders.
func defaultConfig(configs []*tpu.AcceleratorConfig) *tpu.AcceleratorConfig {
	var best *tpu.AcceleratorConfig
	shortest := 0
	for _, config := range configs {
		if config == nil {
			continue
		}
		t, err := catalog.ParseTopology(config.Topology)
		if sum := t[0] + t[1] + t[2]; err == nil && (best == nil || sum < shortest) {
			best, shortest = config, sum
		}
	}
	return best
}

func namesOf[T any](items []T, name func(T) string) []string {
	var names []string
	for _, item := range items {
		names = append(names, name(item))
	}
	slices.Sort(names)
	return slices.Compact(slices.DeleteFunc(names, isNotName))
}

// save merges the answers with the earlier cache. That is read only now, so
// that a refresh which ended meanwhile is not undone.
func (s *session) save(answers []zoneAnswer) (live.Refresh, error) {
	result := live.Refresh{Zones: len(answers), Notes: s.v1Notes("legacy TensorFlow versions")}
	before := catalog.Embedded()
	result.Since = "the embedded facts of " + before.Date()
	earlier, err := readCache(s.project)
	if err == nil {
		before, result.Since = earlier.catalog(), "the refresh of "+earlier.Date
	} else if earlier = new(cacheFile); !errors.Is(err, live.ErrNotRefreshed) {
		result.Notes = append(result.Notes, err.Error())
	}

	cache := &cacheFile{Format: cacheFormat, Project: s.project, Date: s.now().Format(time.DateOnly)}
	var failed failures
	for _, answer := range answers {
		cache.add(answer, earlier)
		if answer.err != nil {
			failed.add("TPU types and runtimes", answer.Name, answer.err)
		} else {
			result.Answered++
		}
	}
	switch {
	case len(answers) == 0:
		return live.Refresh{}, fmt.Errorf("the %s lists no zones for project %s, so nothing was saved", tpuAPI.title, s.project)
	case result.Answered == 0:
		return live.Refresh{}, fmt.Errorf("no zone answered, so nothing was saved: %s", failed.list[0].Describe(5))
	}
	if err := cache.write(); err != nil {
		return live.Refresh{}, fmt.Errorf("saving the refresh: %w", err)
	}
	result.Catalog, result.Failures = cache.catalog(), failed.list
	result.Changes = catalog.Changes(before, result.Catalog)
	return result, nil
}

// add records a zone's answer, or what is left of its last one.
func (f *cacheFile) add(answer zoneAnswer, earlier *cacheFile) {
	last, hasLast := earlier.zone(answer.Name)
	switch {
	case answer.err == nil:
		answer.Date = f.Date
		if !answer.v1Answered {
			answer.TensorFlowVersions = last.TensorFlowVersions
		}
		f.Zones = append(f.Zones, answer.cachedZone)
	case hasLast:
		f.Zones = append(f.Zones, last)
	default:
		f.Unread = append(f.Unread, answer.Name)
	}
}
