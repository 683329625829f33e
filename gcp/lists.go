package gcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"
	"cloud.google.com/go/tpu/apiv1/tpupb"
	tpu "google.golang.org/api/tpu/v2"

	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/live"
)

// The iterators of the cloud.google.com clients are driven by InternalFetch,
// the only way to make exactly one request: Next runs past empty pages, which
// would lose their unreachable lists and escape the deadline of one call.

// dataprocPageSize is the most that Dataproc allows. Its default for batches is 20.
const dataprocPageSize = 1000

func (s *session) parent(location string) string {
	return "projects/" + s.project + "/locations/" + location
}

func (s *session) listZones(ctx context.Context) ([]string, error) {
	locations, err := allPages(ctx, s, tpuAPI, func(ctx context.Context, token string) (*page[tpu.Location], error) {
		reply, err := s.tpu.Projects.Locations.List("projects/" + s.project).PageToken(token).Context(ctx).Do()
		if reply == nil {
			return nil, err
		}
		return &page[tpu.Location]{items: reply.Locations, next: reply.NextPageToken}, nil
	})
	if err != nil {
		return nil, err
	}
	var zones []string
	for _, location := range locations {
		zone := cmp.Or(location.LocationId, infra.LastSegment(location.Name))
		if !live.IsLocation(zone) {
			return nil, fmt.Errorf("the %s lists %q, which is not a zone", tpuAPI.title, zone)
		}
		zones = append(zones, zone)
	}
	slices.Sort(zones)
	return slices.Compact(zones), nil
}

func (s *session) listTypes(ctx context.Context, zone string) ([]*tpu.AcceleratorType, error) {
	return allPages(ctx, s, tpuAPI, func(ctx context.Context, token string) (*page[tpu.AcceleratorType], error) {
		reply, err := s.tpu.Projects.Locations.AcceleratorTypes.List(s.parent(zone)).PageToken(token).Context(ctx).Do()
		if reply == nil {
			return nil, err
		}
		return &page[tpu.AcceleratorType]{reply.AcceleratorTypes, reply.NextPageToken, reply.Unreachable}, nil
	})
}

func (s *session) listRuntimes(ctx context.Context, zone string) ([]*tpu.RuntimeVersion, error) {
	return allPages(ctx, s, tpuAPI, func(ctx context.Context, token string) (*page[tpu.RuntimeVersion], error) {
		reply, err := s.tpu.Projects.Locations.RuntimeVersions.List(s.parent(zone)).PageToken(token).Context(ctx).Do()
		if reply == nil {
			return nil, err
		}
		return &page[tpu.RuntimeVersion]{reply.RuntimeVersions, reply.NextPageToken, reply.Unreachable}, nil
	})
}

func (s *session) listNodes(ctx context.Context, zone string) ([]*tpu.Node, error) {
	return allPages(ctx, s, tpuAPI, func(ctx context.Context, token string) (*page[tpu.Node], error) {
		reply, err := s.tpu.Projects.Locations.Nodes.List(s.parent(zone)).PageToken(token).Context(ctx).Do()
		if reply == nil {
			return nil, err
		}
		return &page[tpu.Node]{reply.Nodes, reply.NextPageToken, reply.Unreachable}, nil
	})
}

func (s *session) listQueued(ctx context.Context, zone string) ([]*tpu.QueuedResource, error) {
	return allPages(ctx, s, tpuAPI, func(ctx context.Context, token string) (*page[tpu.QueuedResource], error) {
		reply, err := s.tpu.Projects.Locations.QueuedResources.List(s.parent(zone)).PageToken(token).Context(ctx).Do()
		if reply == nil {
			return nil, err
		}
		return &page[tpu.QueuedResource]{reply.QueuedResources, reply.NextPageToken, reply.Unreachable}, nil
	})
}

func (s *session) listTensorFlowVersions(ctx context.Context, zone string) ([]*tpupb.TensorFlowVersion, error) {
	return allPages(ctx, s, tpuAPI, func(ctx context.Context, token string) (*page[tpupb.TensorFlowVersion], error) {
		pages := s.v1.ListTensorFlowVersions(ctx, &tpupb.ListTensorFlowVersionsRequest{Parent: s.parent(zone)})
		items, next, err := pages.InternalFetch(0, token)
		return &page[tpupb.TensorFlowVersion]{items, next, unreachableIn(pages.Response)}, err
	})
}

func (s *session) listV1Nodes(ctx context.Context, zone string) ([]*tpupb.Node, error) {
	return allPages(ctx, s, tpuAPI, func(ctx context.Context, token string) (*page[tpupb.Node], error) {
		pages := s.v1.ListNodes(ctx, &tpupb.ListNodesRequest{Parent: s.parent(zone)})
		items, next, err := pages.InternalFetch(0, token)
		return &page[tpupb.Node]{items, next, unreachableIn(pages.Response)}, err
	})
}

func (s *session) listBatches(ctx context.Context, region string) ([]*dataprocpb.Batch, error) {
	return allPages(ctx, s, dataprocAPI, func(ctx context.Context, token string) (*page[dataprocpb.Batch], error) {
		pages := s.batches.ListBatches(ctx, &dataprocpb.ListBatchesRequest{Parent: s.parent(region)})
		items, next, err := pages.InternalFetch(dataprocPageSize, token)
		return &page[dataprocpb.Batch]{items, next, unreachableIn(pages.Response)}, err
	})
}

func (s *session) listClusters(ctx context.Context, region string) ([]*dataprocpb.Cluster, error) {
	return allPages(ctx, s, dataprocAPI, func(ctx context.Context, token string) (*page[dataprocpb.Cluster], error) {
		pages := s.clusters.ListClusters(ctx, &dataprocpb.ListClustersRequest{ProjectId: s.project, Region: region})
		items, next, err := pages.InternalFetch(dataprocPageSize, token)
		return &page[dataprocpb.Cluster]{items: items, next: next}, err
	})
}

func unreachableIn(response any) []string {
	if reply, ok := response.(interface{ GetUnreachable() []string }); ok {
		return reply.GetUnreachable()
	}
	return nil
}
