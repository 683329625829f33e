package gcp

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"
	"cloud.google.com/go/tpu/apiv1/tpupb"
	tpu "google.golang.org/api/tpu/v2"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/live"
	"github.com/tpuscope/tpuscope/model/words"
)

func describeNode(node *tpu.Node) live.Resource {
	r := live.Resource{
		Name:    live.Name{ID: infra.LastSegment(node.Name)},
		Kind:    live.TPUVM,
		Shape:   shapeOf(node),
		Runtime: node.RuntimeVersion,
		State:   node.State,
		Health:  node.Health,
		Created: dayOf(node.CreateTime),
	}
	if isLegacy(node) {
		r.Kind = live.LegacyNode
	}
	if r.Health == "HEALTH_UNSPECIFIED" {
		r.Health = ""
	}
	r.Symptoms = joined(r.Symptoms, node.HealthDescription)
	for _, symptom := range node.Symptoms {
		if symptom != nil && symptom.WorkerId != "" {
			r.Symptoms = joined(r.Symptoms, symptom.SymptomType+" on worker "+symptom.WorkerId, symptom.Details)
		} else if symptom != nil {
			r.Symptoms = joined(r.Symptoms, symptom.SymptomType, symptom.Details)
		}
	}
	if node.UpcomingMaintenance != nil && node.UpcomingMaintenance.WindowStartTime != "" {
		r.Symptoms = joined(r.Symptoms, "maintenance from "+node.UpcomingMaintenance.WindowStartTime)
	}
	unhealthy := r.Health != "" && r.Health != "HEALTHY"
	r.Troubled = unhealthy || len(node.Symptoms) > 0 || slices.Contains([]string{"PREEMPTED", "TERMINATED", "REPAIRING"}, r.State)
	return r
}

// joined adds one line made of the parts that are not empty, if any.
func joined(lines []string, parts ...string) []string {
	if parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" }); len(parts) > 0 {
		return append(lines, strings.Join(parts, ": "))
	}
	return lines
}

func isLegacy(node *tpu.Node) bool { return strings.HasPrefix(node.ApiVersion, "V1") }

func shapeOf(node *tpu.Node) string {
	if node.AcceleratorType == "" && node.AcceleratorConfig != nil {
		return node.AcceleratorConfig.Type + " " + node.AcceleratorConfig.Topology
	}
	return node.AcceleratorType
}

// asV2 puts a node of API v1 in the form that API v2 uses.
func asV2(old *tpupb.Node) *tpu.Node {
	node := &tpu.Node{
		Name:              old.Name,
		ApiVersion:        old.ApiVersion.String(),
		Description:       old.Description,
		AcceleratorType:   old.AcceleratorType,
		RuntimeVersion:    old.TensorflowVersion,
		CidrBlock:         old.CidrBlock,
		Labels:            old.Labels,
		State:             old.State.String(),
		Health:            old.Health.String(),
		HealthDescription: old.HealthDescription,
		CreateTime:        dayOfTimestamp(old.CreateTime),
		NetworkConfig:     &tpu.NetworkConfig{Network: old.Network},
		SchedulingConfig:  &tpu.SchedulingConfig{Preemptible: old.SchedulingConfig.GetPreemptible(), Reserved: old.SchedulingConfig.GetReserved()},
	}
	if old.ApiVersion == tpupb.Node_API_VERSION_UNSPECIFIED {
		node.ApiVersion = "V1"
	}
	for _, symptom := range old.Symptoms {
		node.Symptoms = append(node.Symptoms, &tpu.Symptom{SymptomType: symptom.SymptomType.String(), Details: symptom.Details, WorkerId: symptom.WorkerId})
	}
	return node
}

func describeQueued(request *tpu.QueuedResource) live.Resource {
	r := live.Resource{Name: live.Name{ID: infra.LastSegment(request.Name)}, Kind: live.QueuedResource, Created: dayOf(request.CreateTime)}
	var shapes []string
	for _, spec := range nodeSpecs(request) {
		shapes = append(shapes, shapeOf(spec.Node))
		r.Runtime = spec.Node.RuntimeVersion
	}
	r.Shape = strings.Join(shapes, ", ")
	if state := request.State; state != nil {
		r.State = state.State
		r.Troubled = state.State == "FAILED" || state.State == "SUSPENDED"
		if state.FailedData != nil && state.FailedData.Error != nil {
			r.Symptoms = joined(nil, state.FailedData.Error.Message)
		}
	}
	return r
}

// nodeSpecs lists the specs that have a node.
func nodeSpecs(request *tpu.QueuedResource) []*tpu.NodeSpec {
	if request.Tpu == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(request.Tpu.NodeSpec), func(spec *tpu.NodeSpec) bool { return spec == nil || spec.Node == nil })
}

func describeBatch(batch *dataprocpb.Batch) live.Resource {
	return live.Resource{
		Name:     live.Name{ID: infra.LastSegment(batch.Name)},
		Kind:     live.Batch,
		Shape:    workloadOf(batch),
		Runtime:  batch.RuntimeConfig.GetVersion(),
		State:    batch.State.String(),
		Symptoms: joined(nil, batch.StateMessage),
		Troubled: batch.State == dataprocpb.Batch_FAILED,
		Created:  dayOfTimestamp(batch.CreateTime),
	}
}

func workloadOf(batch *dataprocpb.Batch) string {
	switch batch.BatchConfig.(type) {
	case *dataprocpb.Batch_PysparkBatch:
		return "PySpark"
	case *dataprocpb.Batch_SparkBatch:
		return "Spark"
	case *dataprocpb.Batch_SparkRBatch:
		return "SparkR"
	case *dataprocpb.Batch_SparkSqlBatch:
		return "Spark SQL"
	case *dataprocpb.Batch_PysparkNotebookBatch:
		return "notebook"
	}
	return ""
}

func describeCluster(cluster *dataprocpb.Cluster) live.Resource {
	config, status := cluster.Config, cluster.Status
	workers := config.GetWorkerConfig().GetNumInstances() + config.GetSecondaryWorkerConfig().GetNumInstances()
	r := live.Resource{
		Name:     live.Name{ID: cluster.ClusterName},
		Kind:     live.Cluster,
		Shape:    words.Count(int(workers), "worker"),
		Runtime:  config.GetSoftwareConfig().GetImageVersion(),
		State:    status.GetState().String(),
		Symptoms: joined(nil, status.GetDetail()),
	}
	if cluster.VirtualClusterConfig != nil {
		r.Shape = "on GKE"
	}
	if status.GetSubstate() != dataprocpb.ClusterStatus_UNSPECIFIED {
		r.Health = status.GetSubstate().String()
	}
	r.Troubled = r.Health != "" || strings.HasPrefix(r.State, "ERROR")
	// A cluster has no time of creation, only that of its first status.
	r.Created = dayOfTimestamp(cmp.Or(append(cluster.StatusHistory, status)...).GetStateStartTime())
	return r
}

func dayOf(timestamp string) string {
	day, _, _ := strings.Cut(timestamp, "T")
	return day
}

func dayOfTimestamp(timestamp *timestamppb.Timestamp) string {
	if timestamp == nil {
		return ""
	}
	return timestamp.AsTime().Format(time.DateOnly)
}
