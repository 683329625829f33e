package quantity

import (
	"math"
	"strconv"
	"strings"

	"github.com/tpuscope/tpuscope/model/lazy"
)

// Sizes in bytes.
const (
	MiB = 1 << 20
	GiB = 1 << 30
)

var (
	sparkPattern      = lazy.Pattern(`^([0-9]+)([kmgtp]?)(b?)$`)
	loosePattern      = lazy.Pattern(`^([0-9]+(?:\.[0-9]+)?)\s*([kmgtp])i?b?$`)
	kubernetesPattern = lazy.Pattern(`^\+?((?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)([mkMGTPE]|[KMGTPE]i)?$`)
)

// SparkSize reads a size as Spark does, in bytes: a whole number and a binary unit,
// such as 512m or 8g. A bare number counts MiB.
func SparkSize(text string) (int64, bool) {
	parts := sparkPattern.Get().FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if parts == nil {
		return 0, false
	}
	if parts[2] == "" && parts[3] == "" {
		return scaled(parts[1], "m")
	}
	return scaled(parts[1], parts[2])
}

// Size reads a size as people write it, in bytes: 1.5g, 16Gi or "16 GB". Every unit is binary.
func Size(text string) (int64, bool) {
	parts := loosePattern.Get().FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if parts == nil {
		return 0, false
	}
	return scaled(parts[1], parts[2])
}

func scaled(number, binaryUnit string) (int64, bool) {
	bytes, err := strconv.ParseFloat(number, 64)
	if binaryUnit != "" {
		bytes *= math.Pow(1024, float64(strings.Index("kmgtp", binaryUnit)+1))
	}
	if err != nil || bytes >= math.MaxInt64 {
		return 0, false
	}
	return int64(bytes), true
}

// FormatSparkSize writes bytes for Spark, rounded down to a whole MiB: 8g, 1536m.
func FormatSparkSize(bytes int64) string { return formatBinary(bytes, "m", "g") }

// FormatKubernetes writes bytes as a Kubernetes quantity, rounded down to a whole MiB: 16Gi, 512Mi.
func FormatKubernetes(bytes int64) string { return formatBinary(bytes, "Mi", "Gi") }

func formatBinary(bytes int64, mebi, gibi string) string {
	mebibytes := bytes / MiB
	if mebibytes > 0 && mebibytes%1024 == 0 {
		return strconv.FormatInt(mebibytes/1024, 10) + gibi
	}
	return strconv.FormatInt(mebibytes, 10) + mebi
}

// Kubernetes reads a quantity such as 4, 500m, 16G or 16Gi. Case matters: m is a
// thousandth and M a million.
func Kubernetes(text string) (float64, bool) {
	parts := kubernetesPattern.Get().FindStringSubmatch(text)
	if parts == nil {
		return 0, false
	}
	amount, err := strconv.ParseFloat(parts[1], 64)
	switch unit := parts[2]; {
	case unit == "m":
		amount /= 1000
	case strings.HasSuffix(unit, "i"):
		amount *= math.Pow(1024, float64(strings.Index("KMGTPE", unit[:1])+1))
	case unit != "":
		amount *= math.Pow(1000, float64(strings.Index("kMGTPE", unit)+1))
	}
	if err != nil || math.IsInf(amount, 0) {
		return 0, false
	}
	return amount, true
}
