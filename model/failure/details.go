package failure

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/failure/internal/logtext"
	"github.com/tpuscope/tpuscope/model/lazy"
)

// Details are what a message names, by the keys of DetailNames. They are all that is ever repeated
// from a log, and each must have the form of its kind of name, so no secret or control character gets through.
type Details map[string]string

// DetailNames lists the keys of Details in the order to show them.
func DetailNames() []string {
	return []string{
		"resource", "slice", "machine", "zone", "region", "quota", "limit", "need", "available", "account",
		"permission", "bucket", "api", "constraint", "field", "hbm_need_gib", "hbm_gib",
	}
}

func (d Details) number(name string) (float64, bool) {
	number, err := strconv.ParseFloat(strings.ReplaceAll(d[name], ",", ""), 64)
	return number, err == nil
}

const (
	regionForm     = `(?:us|europe|asia|australia|northamerica|southamerica|me|africa)-(?:north|south|east|west|central){1,2}\d\d?`
	zoneForm       = regionForm + `-(?:ai\d)?[a-f]`
	numberForm     = `(\d{1,15}(?:,\d{3})*(?:\.\d{1,6})?)`
	permissionForm = `([a-z]{2,30}\.[a-zA-Z]{2,40}\.[a-z][a-zA-Z]{1,40}?)`
	emailForm      = `([a-z0-9][\w.+-]{0,63}@[a-z0-9.-]{1,80}\.(?:com|org|net|edu|gov|dev|[a-z]{2}))`
	sizeForm       = `(\d{1,15}(?:\.\d+)? [KMGT]?)`
)

// forms has each detail's spellings, best first. Lines are joined with nothing between them, since a break
// may fall in mid-word, so a space here stands for any number. A ' stands for any quote, or none.
func forms() map[string][]string {
	return map[string][]string{
		"resource": {`urn:pulumi:[\w.-]+::[\w.-]+::[\w:/$]+::([\w.-]{1,63})[:"']`},
		"zone":     {`zones? '(` + zoneForm + `)`, `(` + zoneForm + `)`},
		"region":   {`region '(` + regionForm + `)`, `(` + regionForm + `)`},
		"slice":    {`(?:^|[^\w.-]|accelerator|type|TPU|tpu-)((?:v[2-4]|v5p|v5e|v5litepod|v6e|tpu7x)-\d{1,5})`},
		"machine": {
			`((?:ct\d[a-z]{0,2}|tpu7x)-(?:standard|hightpu)-\dt)`,
			`([a-z]\d[a-z]?-(?:(?:standard|highmem|highcpu|megamem|ultramem)-\d{1,4}|(?:high|mega|ultra|edge)gpu-\d+g|micro|small|medium))`,
		},
		"quota": {
			`Quota (?:limit )?["']([\w-]{3,80})["']`, `resource:? ["']([A-Z][A-Z\d_]{2,60})["']`, `Insufficient '([A-Z][A-Z\d_]{2,60})' quota`,
			`quota (?:metric|group) ["']([\w ./-]{3,80})["']`, `violated: ([A-Z]\w{2,80}?) requested`, `Quota ([A-Z][A-Z\d_]{2,60}) exceeded`,
			`quota limits: ([a-z]+\.googleapis\.com/[a-z\d_]{3,80})`, `[Qq]uota (TPU\w{3,80}?API)`,
		},
		"limit":     {`[Ll]imit:? '` + numberForm, `quota (?:of|is) '` + numberForm, `allowed: ` + numberForm},
		"need":      {`requires '` + numberForm, `[Rr]equested:? ` + numberForm},
		"available": {`with '` + numberForm + `' available`, `, available ` + numberForm},
		"account": {
			`([a-z0-9][a-z0-9-]{0,62}@[a-z0-9.-]{1,80}\.gserviceaccount\.com)`, `(?:^|[ "'\[])` + emailForm + `\]? does not have`, `(?:authenticated as|User \[) ` + emailForm,
		},
		"permission": {
			`one of \[["']` + permissionForm + `["']`, `[Pp]ermission(?:s|\(s\))?:? \[?'` + permissionForm + `(?:["'\],]| denied| on[ '"]| is required)`, `Required '` + permissionForm + `' permission`,
			`have '` + permissionForm + `' (?:access|permission)`, `["']` + permissionForm + `["'] permission`, `with the ` + permissionForm + ` permission`, `permission"?: ["']?` + permissionForm + `\b`,
		},
		"api":    {`apis/(?:api|library)/([a-z0-9-]{2,40}\.googleapis\.com)`, `(?:API|[Ss]ervice)'[:=]? \[?'([a-z0-9-]{2,40}\.googleapis\.com)`},
		"bucket": {`(?:storage/v1/b/|_/buckets/|gs://|GCS bucket ")([a-z0-9][a-z0-9._-]{2,62})[/?"']`},
		"constraint": {
			`(constraints/[a-z]{2,30}\.(?:managed\.)?[a-zA-Z]{3,60}?)(?:[^a-zA-Z]|violated|$)`,
		},
		"field":        {`field '(?:resource\.)([a-zA-Z][\w.\[\]]{1,100})["']`},
		"hbm_need_gib": {`Used ` + sizeForm + ` of`, `temporaries \(` + sizeForm},
		"hbm_gib":      {`of ` + sizeForm + ` hbm`, `available HBM \(` + sizeForm},
	}
}

// apisByTitle serves a message that was cut off before its link. The titles are in the form of logtext.Letters.
func apisByTitle() map[string]string {
	return map[string]string{
		"cloudtpu": "tpu", "computeengine": "compute", "kubernetesengine": "container", "clouddataproc": "dataproc", "cloudrunadmin": "run",
		"artifactregistry": "artifactregistry", "cloudresourcemanager": "cloudresourcemanager", "managementiam": "iam",
		"secretmanager": "secretmanager", "cloudscheduler": "cloudscheduler", "serviceusage": "serviceusage",
		"bigquery": "bigquery", "cloudbuild": "cloudbuild", "cloudlogging": "logging", "cloudmonitoring": "monitoring", "awareproxy": "iap",
		"accountcredentials": "iamcredentials", "cloudbilling": "cloudbilling", "servicenetworking": "servicenetworking", "cloudfilestore": "file",
	}
}

// onlyFor keeps a detail to the cause for which its words mean what they seem to.
func onlyFor() map[string]Cause {
	return map[string]Cause{"quota": Quota, "limit": Quota, "need": Quota, "available": Quota, "api": APIDisabled, "bucket": Permission}
}

var compiledForms = lazy.Of(compileForms)

func compileForms() map[string][]*regexp.Regexp {
	loosen := strings.NewReplacer(`[:"']`, `[:"']`, `["']`, `["']`, `[/?"']`, `[/?"']`, `[ "'\[]`, `[ "'\[]`, `["'\],]`, `["'\],]`, `[ '"]`, `[ '"]`, `[\w ./-]`, `[\w ./-]`, ` `, `\s*`, `'`, `["'\x60]?`)
	compiled := map[string][]*regexp.Regexp{}
	for name, spellings := range forms() {
		for _, spelling := range spellings {
			compiled[name] = append(compiled[name], regexp.MustCompile(loosen.Replace(spelling)))
		}
	}
	return compiled
}

var (
	// A record starts at a blank line, a log level or the heading of one of Pulumi's diagnostics.
	recordStart       = lazy.Pattern(`\n(?:\n|\[?(?:INFO|DEBUG|WARN|WARNING|ERROR)\b|(?:error|Error|warning|info): |[IWE]\d{4} |\$ |\w+:[\w/]+:\w+ \()`)
	wordBeforeAccount = lazy.Pattern(`((?:^|\s)(?:[Aa]ccount|as|[Uu]ser|[Cc]aller|[Pp]rincipal|for|to|40[13]))\n`)
	pulumiResource    = lazy.Pattern(`(?m)^\w+:[\w/]+:\w+ \(([\w.-]{1,63})\):`)
	credential        = lazy.Pattern(`AIza|ya29|GOCSPX|AKIA|eyJ|\b(?:gh[pousr]_|hf_|pul-|sk-|xox.-)|[0-9a-fA-F]{24}`)
)

// Bytes that are read on either side of a phrase.
const (
	messageReach = 900
	commandReach = 3000
)

// readDetails reads the message around text[at]. It does not go below from or past to, where other messages stand; from is -1 if none does.
func readDetails(kind *Kind, text string, from, at, to int) Details {
	before, after := text[max(0, from, at-messageReach):at], text[at:min(to, at+messageReach)]
	if starts := recordStart.Get().FindAllStringIndex(before, -1); len(starts) > 0 {
		before = before[starts[len(starts)-1][0]:]
	} else if from >= 0 && from >= at-messageReach { // all but its own line is the last message's
		before = before[strings.LastIndexByte(before, '\n')+1:]
		if len(before) == at-from {
			before = ""
		}
	}
	if start := recordStart.Get().FindStringIndex(after); start != nil {
		after = after[:start[0]]
	}
	own, whole, earlier := joinLines(after), joinLines(before+after), text[max(0, at-commandReach):at]
	details := Details{}
	for name := range forms() {
		switch cause, limited := onlyFor()[name]; {
		case limited && cause != kind.Cause:
		case name == "account", name == "permission": // these often stand just before the phrase
			details.read(name, whole)
		default:
			details.read(name, own, whole)
		}
	}
	if slices.Contains(kind.advice, "zones") || kind.Cause == Quota || slices.Contains(kind.advice, "memory") {
		details.read("slice", lastAcceleratorFlag(earlier))
	}
	if all := pulumiResource.Get().FindAllStringSubmatch(earlier, -1); len(all) > 0 && !strings.HasPrefix(all[len(all)-1][0], "pulumi:") {
		details.set("resource", all[len(all)-1][1])
	}
	for title, api := range apisByTitle() {
		if kind.Cause == APIDisabled && strings.HasSuffix(logtext.Letters(before), title+"api") {
			details.set("api", api+".googleapis.com")
		}
	}
	for name, value := range kind.implies {
		details.set(name, value)
	}
	details.tidy()
	return details
}

func joinLines(text string) string {
	joined := strings.ReplaceAll(wordBeforeAccount.Get().ReplaceAllString(text, "$1 "), "\n", "")
	return strings.ReplaceAll(joined, `\`, "") // as YAML leaves them where it folds a string
}

// lastAcceleratorFlag finds the slice in a command that was copied along with its error.
func lastAcceleratorFlag(text string) string {
	if i := strings.LastIndex(text, "--accelerator-type"); i >= 0 {
		return text[i:min(len(text), i+40)]
	}
	return ""
}

func (d Details) read(name string, texts ...string) {
	for _, text := range texts {
		for _, form := range compiledForms.Get()[name] {
			if d[name] != "" {
				return
			}
			if found := form.FindStringSubmatch(text); found != nil {
				d.set(name, found[1])
			}
		}
	}
}

func (d Details) set(name, value string) {
	if d[name] == "" && value != "" && !credential.Get().MatchString(value) {
		d[name] = value
	}
}

func (d Details) tidy() {
	if zone := d["zone"]; zone != "" {
		d["region"] = catalog.RegionOf(zone)
	}
	if permission, _, _ := smallestRole(d["permission"]); permission != "" {
		d["permission"] = permission // services differ in their capitals
	}
	for _, name := range []string{"limit", "need", "available"} {
		if number, ok := d.number(name); ok {
			d[name] = formatNumber(number)
		}
	}
	for _, name := range []string{"hbm_need_gib", "hbm_gib"} {
		if size := d[name]; size != "" {
			digits := strings.TrimRight(size, " KMGT")
			number, _ := strconv.ParseFloat(digits, 64) // sizeForm lets only a number through
			scale := map[string]float64{"": 1 << 30, "K": 1 << 20, "M": 1 << 10, "G": 1, "T": 1.0 / (1 << 10)}[strings.TrimSpace(size[len(digits):])]
			d[name] = strconv.FormatFloat(number/scale, 'f', 2, 64)
		}
	}
}

func formatNumber(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }
