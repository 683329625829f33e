package catalog

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/tpuscope/tpuscope/model/internal/quantity"
)

// Limits and defaults of a serverless batch.
//
// Sources, under https://docs.cloud.google.com/managed-spark/docs/concepts/:
// spark-properties-serverless (2026-10-19), autoscaling-serverless (2026-10-09)
// and versions/spark-runtime-4.0 (2026-11-10).
const (
	SparkMinMiBPerCore = 1024
	SparkMinExecutors  = 2
	SparkMaxExecutors  = 2000

	standardMaxMiBPerCore = 7424
	premiumMaxMiBPerCore  = 24576
	defaultSparkCores     = 4
	defaultMaxExecutors   = 1000
	defaultDiskGiBPerCore = 100
	defaultGiBPerCore     = 4
	highmemGiBPerCore     = 7.75
	standardGiBPerCore    = 3.75
)

// SparkGPUProperty is the Spark property that gives a batch's executors GPUs.
const SparkGPUProperty = "spark.dataproc.executor.resource.accelerator.type"

// SparkGPU is one shape of an executor with GPUs.
type SparkGPU struct {
	Type         string // l4, a100-40 or a100-80
	Cores, GPUs  int
	DiskGiB      int // 0 when any premium size will do
	MaxMemoryMiB int
	Quota        string
}

// SparkGPUs returns the executor shapes with GPUs. Each type's default shape comes first.
func SparkGPUs() []SparkGPU { return sparkGPUs() }

var sparkGPUs = sync.OnceValue(func() []SparkGPU {
	var shapes []SparkGPU
	for r := range sparkGPUsData.rows() {
		shapes = append(shapes, SparkGPU{
			Type:         r.text("type"),
			Cores:        r.int("cores"),
			GPUs:         r.int("gpus"),
			DiskGiB:      r.int("disk_gib"),
			MaxMemoryMiB: r.int("max_memory_mib"),
			Quota:        r.text("quota"),
		})
	}
	return shapes
})

// BatchSize is what a batch's Spark properties come to, with defaults filled in.
// A count that cannot be worked out is -1.
type BatchSize struct {
	Driver, Executor        SparkNode
	Executors, MaxExecutors int // at the start, and at most
}

// SparkNode is the driver or one executor. A figure that cannot be worked out is 0.
type SparkNode struct {
	Role  string // "driver" or "executor", as in the property names
	Cores int
	// The memory is 0 when it is left to Google. OverheadPercent is 0 when the overhead is given as a size.
	MemoryMiB, OverheadMiB, OverheadPercent int
	DiskGiB                                 int
	Premium, PremiumDisk                    bool
	GPU                                     SparkGPU

	billedGiB float64
}

// MiBPerCore returns memory and overhead per core, which is what Google limits.
func (n SparkNode) MiBPerCore() float64 {
	if n.Cores == 0 || n.MemoryMiB == 0 {
		return 0
	}
	return float64(n.MemoryMiB+n.OverheadMiB) / float64(n.Cores)
}

// MaxMiBPerCore returns the most memory per core on the node's tier.
func (n SparkNode) MaxMiBPerCore() int {
	if n.Premium {
		return premiumMaxMiBPerCore
	}
	return standardMaxMiBPerCore
}

// DCUs returns the node's Data Compute Units. Google also bills the system's share of
// memory, which it does not publish, so for a node with its memory set this is a lower bound.
//
// Source: https://cloud.google.com/dataproc-serverless/pricing (undated, before runtime 4.0).
func (n SparkNode) DCUs() float64 {
	if n.Cores == 0 || n.billedGiB == 0 {
		return 0
	}
	cores := float64(n.Cores)
	cheapGiB := min(n.billedGiB, 8*cores)
	return 0.6*cores + 0.1*cheapGiB + 0.2*(n.billedGiB-cheapGiB)
}

// SizeBatch works out the nodes of a batch. A property whose value is not known yet is given as "".
func SizeBatch(runtime SparkRuntime, pyspark bool, properties map[string]string) BatchSize {
	settings := sparkSettings{runtime, pyspark, properties}
	size := BatchSize{Driver: settings.node("driver"), Executor: settings.node("executor")}
	size.Executors, size.MaxExecutors = settings.executors()
	return size
}

type sparkSettings struct {
	runtime    SparkRuntime
	pyspark    bool
	properties map[string]string
}

func (s sparkSettings) has(key string) bool {
	_, set := s.properties[key]
	return set
}

func (s sparkSettings) is(key, value string) bool { return strings.EqualFold(s.properties[key], value) }

// count returns a whole-number property, the fallback when it is unset, or -1.
func (s sparkSettings) count(key string, fallback int) int {
	if !s.has(key) {
		return fallback
	}
	count, err := strconv.ParseUint(strings.TrimSpace(s.properties[key]), 10, 20)
	if err != nil {
		return -1
	}
	return int(count)
}

func (s sparkSettings) mebibytes(key string) (int, bool) {
	bytes, ok := quantity.SparkSize(s.properties[key])
	return int(bytes / quantity.MiB), ok
}

func (s sparkSettings) executors() (initial, most int) {
	fixed := s.count("spark.executor.instances", SparkMinExecutors)
	if s.is("spark.dynamicAllocation.enabled", "false") {
		return fixed, fixed
	}
	least := s.count("spark.dynamicAllocation.minExecutors", SparkMinExecutors)
	first := least
	if s.is("spark.dynamicAllocation.profile", "performance") {
		first = 10
	}
	first = s.count("spark.dynamicAllocation.initialExecutors", first)
	fixed = s.count("spark.executor.instances", 0)
	most = s.count("spark.dynamicAllocation.maxExecutors", defaultMaxExecutors)
	if min(fixed, least, first) < 0 {
		return -1, most
	}
	// Spark starts with the largest of the three.
	return max(fixed, least, first), most
}

func (s sparkSettings) node(role string) SparkNode {
	node := SparkNode{Role: role, Cores: max(s.count("spark."+role+".cores", defaultSparkCores), 0)}
	node.Premium = s.premium("spark.dataproc." + role + ".compute.tier")
	node.PremiumDisk = s.is("spark.dataproc."+role+".disk.tier", "premium") || s.runtime.AtLeast(4, 0) && node.Premium
	if role == "executor" && s.has(SparkGPUProperty) {
		node.GPU = s.gpu()
		node.Cores = node.GPU.Cores
	}
	node.DiskGiB = cmp.Or(node.GPU.DiskGiB, defaultDiskGiBPerCore*node.Cores)
	if key := "spark.dataproc." + role + ".disk.size"; s.has(key) {
		mebibytes, _ := s.mebibytes(key)
		node.DiskGiB = mebibytes / 1024
	} else if s.runtime.AtLeast(4, 0) {
		node.DiskGiB = 0 // its default sizes are not recorded
	}
	s.addMemory(&node)
	return node
}

func (s sparkSettings) premium(computeTier string) bool {
	switch {
	case s.runtime.AtLeast(4, 0):
		return !s.is("dataproc.tier", "standard")
	case s.runtime.AtLeast(3, 0) && s.has(computeTier):
		return s.is(computeTier, "premium")
	}
	return s.is("dataproc.tier", "premium") || s.is(computeTier, "premium")
}

func (s sparkSettings) gpu() SparkGPU {
	for _, shape := range sparkGPUs() {
		if s.is(SparkGPUProperty, shape.Type) && s.count("spark.executor.cores", shape.Cores) == shape.Cores {
			return shape
		}
	}
	return SparkGPU{}
}

func (s sparkSettings) addMemory(node *SparkNode) {
	key := "spark." + node.Role + ".memory"
	memory, known := s.mebibytes(key)
	switch {
	case node.GPU.Type != "":
		// Whatever the heap leaves of a GPU machine becomes overhead.
		node.MemoryMiB, node.OverheadMiB = memory, max(node.GPU.MaxMemoryMiB-memory, 0)
		node.billedGiB = float64(node.GPU.MaxMemoryMiB) / 1024
	case !s.has(key):
		node.billedGiB = float64(node.Cores) * s.defaultGiBPerCore(node.Role)
	case known:
		if overhead, percent, known := s.overhead(key, memory); known {
			node.MemoryMiB, node.OverheadMiB, node.OverheadPercent = memory, overhead, percent
			node.billedGiB = float64(memory+overhead) / 1024
		}
	}
}

func (s sparkSettings) overhead(memoryKey string, memory int) (mebibytes, percent int, known bool) {
	if s.has(memoryKey + "Overhead") {
		mebibytes, known = s.mebibytes(memoryKey + "Overhead")
		return mebibytes, 0, known
	}
	percent = 10
	if s.pyspark {
		percent = 40
	}
	if s.has(memoryKey + "OverheadFactor") {
		factor, err := strconv.ParseFloat(s.properties[memoryKey+"OverheadFactor"], 64)
		if valid := err == nil && factor > 0 && factor < 100; !valid {
			return 0, 0, false
		}
		percent = int(math.Round(100 * factor))
	}
	return memory * percent / 100, percent, true
}

func (s sparkSettings) defaultGiBPerCore(role string) float64 {
	shape := "spark.dataproc." + role + ".memory.shape"
	switch {
	case !s.runtime.AtLeast(4, 0):
		return defaultGiBPerCore
	case s.is(shape, "standard"):
		return standardGiBPerCore
	case s.is(shape, "highmem") || !s.has(shape):
		return highmemGiBPerCore
	}
	return 0
}
