package catalog

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// SparkRelease is what a serverless runtime and a cluster image have in common:
// a version, the software in it and the days on which it ends.
type SparkRelease struct {
	Version              string // major.minor
	Spark, Scala, Python string
	// Each is the last day, or zero when Google has published none.
	SupportedUntil, UsableUntil time.Time
	Source                      Source
}

// UsableOn reports whether Google still creates resources with the release on a day.
func (r SparkRelease) UsableOn(day time.Time) bool { return lastsThrough(r.UsableUntil, day) }

// SupportedOn reports whether the release still gets fixes on a day.
func (r SparkRelease) SupportedOn(day time.Time) bool { return lastsThrough(r.SupportedUntil, day) }

func lastsThrough(last, day time.Time) bool {
	return last.IsZero() || day.Format(time.DateOnly) <= last.Format(time.DateOnly)
}

// AtLeast reports whether the release is the given major.minor or a later one.
func (r SparkRelease) AtLeast(major, minor int) bool {
	majorText, minorText, _ := strings.Cut(r.Version, ".")
	ownMajor, _ := strconv.Atoi(majorText)
	ownMinor, _ := strconv.Atoi(minorText)
	return ownMajor > major || ownMajor == major && ownMinor >= minor
}

// Software lists the versions that a job must match: "Spark 3.5.3, Scala 2.13, Python 3.11".
func (r SparkRelease) Software() string {
	return fmt.Sprintf("Spark %s, Scala %s, Python %s", r.Spark, r.Scala, r.Python)
}

// SparkRuntime is a version of the serverless runtime that batches run on.
type SparkRuntime struct {
	SparkRelease
	LTS        bool
	Default    bool          // what a batch with no version gets
	DefaultTTL time.Duration // when a batch with no ttl is cancelled; 0 for never
}

// SparkRuntimes returns the serverless runtimes, newest first, expired ones included.
func SparkRuntimes() []SparkRuntime { return sparkRuntimes() }

// FindSparkRuntime returns the runtime of a batch's version, which may be empty for the default.
func FindSparkRuntime(version string) (SparkRuntime, bool) {
	for _, runtime := range sparkRuntimes() {
		if version == "" && runtime.Default || version == runtime.Version || strings.HasPrefix(version, runtime.Version+".") {
			return runtime, true
		}
	}
	return SparkRuntime{}, false
}

// ClusterImage is a line of Dataproc cluster images, such as 2.3.
type ClusterImage struct {
	SparkRelease
	Systems       []string // what may follow the version, Debian first: debian12, ubuntu22-arm
	Components    []string // optional components; not recorded for lines before 2.1
	ArmComponents []string // those that the Arm image has

	FlexibleVMsFrom int // the first patch release that takes lists of machine types

	currentPatchesFrom, alsoCurrentPatch int
}

// Ubuntu returns the line's plain Ubuntu image, such as 2.3-ubuntu22.
func (i ClusterImage) Ubuntu() string {
	for _, system := range i.Systems {
		if strings.HasPrefix(system, "ubuntu") {
			return i.Version + "-" + system
		}
	}
	return ""
}

// Withdrawn reports whether a patch release came with Conda channels built in.
// Google's pages end the use of those on 2026-08-25.
func (i ClusterImage) Withdrawn(patch int) bool {
	return patch < i.currentPatchesFrom && (i.alsoCurrentPatch == 0 || patch != i.alsoCurrentPatch)
}

// WithdrawnUsableOn reports whether the withdrawn patch releases could still be used on a day.
func WithdrawnUsableOn(day time.Time) bool {
	return lastsThrough(time.Date(2026, time.August, 25, 0, 0, 0, 0, time.UTC), day)
}

// ClusterImages returns the image lines, newest first, expired ones included.
func ClusterImages() []ClusterImage { return clusterImages() }

// ImageVersion is a cluster's imageVersion taken apart: 2.2.42-ubuntu22.
type ImageVersion struct {
	Line   string // 2.2
	Patch  int    // 42, or -1 for the latest
	System string // ubuntu22; empty means Debian
}

var imageVersionPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d+\.\d+)(?:\.(\d+)(?:-RC\d+)?)?(?:-([a-z][a-z0-9-]*))?$`)
})

// ParseImageVersion takes an imageVersion apart. Aliases such as "preview" do not parse.
func ParseImageVersion(text string) (ImageVersion, bool) {
	parts := imageVersionPattern().FindStringSubmatch(text)
	if parts == nil {
		return ImageVersion{}, false
	}
	patch, err := strconv.Atoi(parts[2])
	if err != nil {
		patch = -1
	}
	return ImageVersion{Line: parts[1], Patch: patch, System: parts[3]}, true
}

// Image returns the facts about the version's line.
func (v ImageVersion) Image() (ClusterImage, bool) {
	for _, image := range clusterImages() {
		if image.Version == v.Line {
			return image, true
		}
	}
	return ClusterImage{}, false
}

// SecondaryWorkerMix splits secondary workers into standard and Spot VMs: the base is
// standard, and so is a percentage of the rest. Google does not say how it rounds a
// fraction of a VM, so that is rounded to the nearest and exact is false.
//
// Source: https://docs.cloud.google.com/managed-spark/docs/concepts/compute/secondary-vms (2026-10-16).
func SecondaryWorkerMix(workers, base, percentAboveBase int) (standard, spot int, exact bool) {
	workers = max(workers, 0)
	base = min(max(base, 0), workers)
	hundredths := (workers - base) * min(max(percentAboveBase, 0), 100)
	standard = base + (hundredths+50)/100
	return standard, workers - standard, hundredths%100 == 0
}

var sparkRuntimes = sync.OnceValue(func() []SparkRuntime {
	var runtimes []SparkRuntime
	for r := range sparkRuntimesData.rows() {
		ttl, _ := time.ParseDuration(r.text("default_ttl"))
		runtimes = append(runtimes, SparkRuntime{
			SparkRelease: readSparkRelease(r),
			LTS:          r.yes("lts"),
			Default:      r.yes("default"),
			DefaultTTL:   ttl,
		})
	}
	return runtimes
})

var clusterImages = sync.OnceValue(func() []ClusterImage {
	var images []ClusterImage
	for r := range dataprocImagesData.rows() {
		images = append(images, ClusterImage{
			SparkRelease:       readSparkRelease(r),
			Systems:            r.list("systems"),
			Components:         r.list("components"),
			ArmComponents:      r.list("arm_components"),
			FlexibleVMsFrom:    r.int("flexible_vms_from"),
			currentPatchesFrom: r.int("current_patches_from"),
			alsoCurrentPatch:   r.int("also_current_patch"),
		})
	}
	return images
})

func readSparkRelease(r row) SparkRelease {
	supported, _ := time.Parse(time.DateOnly, r.text("supported_until"))
	usable, _ := time.Parse(time.DateOnly, r.text("usable_until"))
	return SparkRelease{
		Version:        r.text("version"),
		Spark:          r.text("spark"),
		Scala:          r.text("scala"),
		Python:         r.text("python"),
		SupportedUntil: supported,
		UsableUntil:    usable,
		Source:         r.source(),
	}
}

// SparkOfDelta returns the major.minor of Spark that a major.minor of Delta Lake is built for, or "".
func SparkOfDelta(delta string) string { return deltaReleases()[delta] }

var deltaReleases = sync.OnceValue(func() map[string]string {
	releases := map[string]string{}
	for r := range deltaLakeData.rows() {
		releases[r.text("delta")] = r.text("spark")
	}
	return releases
})
