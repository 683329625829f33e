// Package quantity reads and writes the amounts that programs hold as text:
// durations, Spark sizes and Kubernetes quantities.
package quantity

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/tpuscope/tpuscope/model/lazy"
)

const day = 24 * time.Hour

var (
	secondsPattern = lazy.Pattern(`^[0-9]+(\.[0-9]{1,9})?s$`)
	termPattern    = lazy.Pattern(`^([0-9]+(?:\.[0-9]+)?)\s*([a-z]*)\s*`)
)

// Seconds reads a duration in the one form that Google's APIs take, such as 600s or 3.5s.
func Seconds(text string) (time.Duration, bool) {
	if !secondsPattern.Get().MatchString(text) {
		return 0, false
	}
	duration, err := time.ParseDuration(text)
	return duration, err == nil
}

// Duration reads a duration as people write it: 600s, 4h, 8h30m, 14d or "2 hours".
// A bare number counts seconds.
func Duration(text string) (time.Duration, bool) {
	rest := strings.ToLower(strings.TrimSpace(text))
	var total float64
	for terms := 0; terms == 0 || rest != ""; terms++ {
		term := termPattern.Get().FindStringSubmatch(rest)
		if term == nil {
			return 0, false
		}
		rest = rest[len(term[0]):]
		// The 30 of 1h30 could be minutes or seconds.
		if term[2] == "" && (terms > 0 || rest != "") {
			return 0, false
		}
		count, err := strconv.ParseFloat(term[1], 64)
		unit, known := timeUnit(term[2])
		if err != nil || !known {
			return 0, false
		}
		total += count * float64(unit)
	}
	if total >= math.MaxInt64 {
		return 0, false
	}
	return time.Duration(math.Round(total)), true
}

func timeUnit(name string) (time.Duration, bool) {
	switch name {
	case "ms":
		return time.Millisecond, true
	case "", "s", "sec", "secs", "second", "seconds":
		return time.Second, true
	case "m", "min", "mins", "minute", "minutes":
		return time.Minute, true
	case "h", "hr", "hrs", "hour", "hours":
		return time.Hour, true
	case "d", "day", "days":
		return day, true
	}
	return 0, false
}

// FormatSeconds writes a duration for Google's APIs: 14400s.
func FormatSeconds(duration time.Duration) string {
	text := strconv.FormatInt(int64(duration/time.Second), 10)
	if nanoseconds := duration % time.Second; nanoseconds != 0 {
		padded := strconv.FormatInt(int64(time.Second+nanoseconds), 10)[1:]
		text += "." + strings.TrimRight(padded, "0")
	}
	return text + "s"
}

// FormatDuration writes a duration for people and for Pulumi's customTimeouts: 4h, 8h30m.
// It never uses days, which Pulumi does not read.
func FormatDuration(duration time.Duration) string {
	text := duration.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}
