package recipe

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tpuscope/tpuscope/model/choice"
	"github.com/tpuscope/tpuscope/model/lazy"
)

// A schedule is when something runs. The zero one is for something that runs once.
type schedule struct {
	cron string
	// gap is the shortest time between two runs, or a day if they are further apart.
	gap time.Duration
}

var namedSchedules = []choice.Choice{
	{Value: "0 * * * *", Detail: "hourly"},
	{Value: "0 0 * * *", Detail: "daily"},
	{Value: "0 0 * * 0", Detail: "weekly"},
	{Value: "0 0 1 * *", Detail: "monthly"},
}

// Source: https://docs.cloud.google.com/scheduler/docs/configuring/cron-job-schedules.
var cronFields = []struct {
	name        string
	least, most int
	words       string
}{
	{"minute", 0, 59, ""},
	{"hour", 0, 23, ""},
	{"day of the month", 1, 31, ""},
	{"month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"},
	{"day of the week", 0, 7, "sun mon tue wed thu fri sat"},
}

func (in *interview) askSchedule() schedule {
	if !in.whole {
		return schedule{}
	}
	var when schedule
	if typed := strings.ToLower(in.given["schedule"]); typed != "" && typed != useNone && typed != "no" {
		var err error
		when, err = parseSchedule(in.given["schedule"])
		in.passes(err)
	}
	in.settle("schedule", cmp.Or(when.cron, useNone), func() []choice.Choice {
		return append([]choice.Choice{{Value: useNone, Detail: "run it once"}}, namedSchedules...)
	})
	return when
}

func parseSchedule(typed string) (schedule, error) {
	typed = strings.Trim(typed, `"'`)
	for _, named := range namedSchedules {
		if strings.EqualFold(strings.TrimPrefix(typed, "@"), named.Detail) {
			typed = named.Value
		}
	}
	fields := strings.Fields(typed)
	if len(fields) != len(cronFields) {
		return schedule{}, fmt.Errorf(`the schedule %q is not cron's five fields: minute, hour, day, month and weekday; try "0 2 * * *", hourly or daily`, typed)
	}
	var values [][]int
	for i, field := range fields {
		matched := cronValues(strings.ToLower(field), i)
		if len(matched) == 0 {
			limits := cronFields[i]
			return schedule{}, fmt.Errorf("%q is no %s of a schedule; write *, numbers from %d to %d, a range or a step", field, limits.name, limits.least, limits.most)
		}
		values = append(values, matched)
	}
	const day = 24 * 60
	var starts []int
	for _, hour := range values[1] {
		for _, minute := range values[0] {
			starts = append(starts, hour*60+minute)
		}
	}
	gap := starts[0] + day - starts[len(starts)-1]
	for i := range starts[1:] {
		gap = min(gap, starts[i+1]-starts[i])
	}
	return schedule{strings.Join(fields, " "), time.Duration(gap) * time.Minute}, nil
}

// cronValues lists in order what one field matches. It is empty for a field that is wrong.
func cronValues(field string, position int) []int {
	limits := cronFields[position]
	number := func(text string) int {
		if i := slices.Index(strings.Fields(limits.words), text); i >= 0 {
			return i + limits.least
		}
		if n, err := strconv.Atoi(text); err == nil && limits.least <= n && n <= limits.most {
			return n
		}
		return -1
	}
	var values []int
	for part := range strings.SplitSeq(field, ",") {
		span, stepText, stepped := strings.Cut(part, "/")
		step, err := strconv.Atoi(stepText)
		if !stepped {
			step, err = 1, nil
		}
		first, last := limits.least, limits.most
		if from, to, isRange := strings.Cut(span, "-"); isRange {
			first, last = number(from), number(to)
		} else if span != "*" {
			if first = number(span); !stepped {
				last = first
			}
		}
		if err != nil || step < 1 || step > limits.most+1 || first < 0 || last < first {
			return nil
		}
		for n := first; n <= last; n += step {
			values = append(values, n)
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

var timeZoneName = lazy.Pattern(`^([A-Z][\w+-]*(/[A-Z][\w+-]*){1,2}|UTC)$`)

// timeZone goes by form alone, since the list of zones is the system's.
func (in *interview) timeZone() string {
	in.alias("time-zone", "Etc/UTC", "utc")
	zone := in.text("time-zone", "Etc/UTC")
	if !timeZoneName.Get().MatchString(zone) {
		in.fail("%q is not the name of a time zone; write it as the tz database does, such as America/New_York", zone)
	}
	return zone
}
