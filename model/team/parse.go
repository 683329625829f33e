package team

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/match"
	"github.com/tpuscope/tpuscope/model/program"
)

const version = 1

// A FileError is one mistake in a team file.
type FileError struct {
	Path         string
	Line, Column int
	Message      string
}

func (e *FileError) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.Path, e.Line, e.Column, e.Message)
}

// Parse reads a team file, in which only the named rules may be given a level.
// It refuses whatever it does not understand, since a policy that is silently
// dropped lets everything pass. Its error joins a *FileError for each mistake.
func Parse(path string, data []byte, rules []string) (*File, error) {
	doc, err := program.Parse(data)
	if syntax, ok := errors.AsType[*program.SyntaxError](err); ok {
		return nil, &FileError{path, syntax.Line, syntax.Column, syntax.Message}
	} else if err != nil {
		return nil, err
	}
	r := &reader{file: &File{Path: path, Text: doc.Text(), levels: map[string]Level{}}}
	root := doc.Root()
	switch given := root.Get("version"); {
	case given == nil:
		r.refuse(root, "the team file needs its format's version; add version: %d", version)
	case given.Text != fmt.Sprint(version):
		r.refuse(given, "this tpuscope reads version %d of the team file, not %q; a later version needs a newer tpuscope", version, given.Text)
		return nil, r.mistakes[0]
	}
	for _, problem := range doc.Problems() {
		if message := problemMessages()[problem.Kind]; message != "" {
			r.mistakes = append(r.mistakes, &FileError{path, problem.Line, problem.Column, message})
		}
	}
	r.readFile(root, rules)
	if len(r.mistakes) > 0 {
		return nil, errors.Join(r.mistakes...)
	}
	return r.file, nil
}

func problemMessages() map[program.ProblemKind]string {
	return map[program.ProblemKind]string{
		program.DuplicateKey:   "this key is given twice; keep one",
		program.SecondDocument: "a team file is one YAML document; remove the --- before this",
	}
}

var (
	sectionKeys = []string{"version", "defaults", "policy", "rules"}
	defaultKeys = []string{"project", "region", "zone", "subnetwork", "serviceAccount", "labels"}
	policyKeys  = []string{"zones", "maxUsdPerHour", "publicIps", "requiredLabels"}
	levelNames  = []string{string(Off), string(Note), string(Warning), string(Error)}
)

type reader struct {
	file     *File
	mistakes []error
}

func (r *reader) refuse(at *program.Node, format string, args ...any) {
	r.mistakes = append(r.mistakes, &FileError{r.file.Path, max(1, int(at.Line)), max(1, int(at.Column)), fmt.Sprintf(format, args...)})
}

func (r *reader) readFile(root *program.Node, rules []string) {
	r.checkKeys(root, "the team file", sectionKeys)
	r.readDefaults(root.Get("defaults"))
	r.readPolicy(root.Get("policy"))
	for _, entry := range r.entries(root.Get("rules"), "rules") {
		rule, level := entry.Key.Text, strings.ToLower(r.text(entry.Value, entry.Key.Text))
		switch {
		case !slices.Contains(rules, rule):
			r.refuse(entry.Key, "there is no rule %q; %s", rule, match.Hint(rule, rules))
		case !slices.Contains(levelNames, level):
			r.refuse(entry.Value, "%q is not a level for %s; %s", level, rule, match.Hint(level, levelNames))
		}
		r.file.levels[rule] = Level(level)
	}
	if zone := r.file.defaults.Zone; zone != "" && !r.file.policy.AllowsZone(zone) {
		r.refuse(root.Get("defaults").Get("zone"), "the default zone %s is not among policy.zones", zone)
	}
}

func (r *reader) readDefaults(node *program.Node) {
	r.checkKeys(node, "defaults", defaultKeys)
	text := func(key string) string { return r.text(node.Get(key), key) }
	d := &r.file.defaults
	d.Project, d.Region, d.Zone = text("project"), strings.ToLower(text("region")), strings.ToLower(text("zone"))
	d.Subnetwork, d.ServiceAccount = text("subnetwork"), text("serviceAccount")
	for _, label := range r.entries(node.Get("labels"), "labels") {
		d.Labels = append(d.Labels, Label{label.Key.Text, r.text(label.Value, label.Key.Text)})
	}
	if d.Zone == "" {
		return
	}
	region := d.Zone[:max(0, strings.LastIndexByte(d.Zone, '-'))]
	switch {
	case !strings.Contains(region, "-"):
		r.refuse(node.Get("zone"), "%q is not a zone such as europe-west4-a; a region goes under region", d.Zone)
	case d.Region != "" && d.Region != region:
		r.refuse(node.Get("zone"), "the zone %s is not in the region %s", d.Zone, d.Region)
	}
	d.Region = region
}

func (r *reader) readPolicy(node *program.Node) {
	r.checkKeys(node, "policy", policyKeys)
	p := &r.file.policy
	for _, item := range listed(node.Get("zones")) {
		pattern := strings.ToLower(r.text(item, "each of zones"))
		if _, err := path.Match(pattern, ""); err != nil || pattern == "" {
			r.refuse(item, "%q is not a zone, a region or a pattern such as europe-west4-*", pattern)
		}
		p.Zones = append(p.Zones, pattern)
	}
	if zones := node.Get("zones"); zones.Is(program.List) && zones.Len() == 0 {
		r.refuse(zones, "zones is empty; list the allowed ones, or remove it to allow all")
	}
	for _, item := range listed(node.Get("requiredLabels")) {
		p.RequiredLabels = append(p.RequiredLabels, r.text(item, "each of requiredLabels"))
	}
	if limit := node.Get("maxUsdPerHour"); limit != nil {
		amount, ok := limit.Float()
		if p.MaxUSDPerHour = &amount; !ok || amount < 0 {
			r.refuse(limit, "maxUsdPerHour is a number of dollars, such as 200, with no quotes or sign")
		}
	}
	if allowed := node.Get("publicIps"); allowed != nil {
		if p.NoPublicIPs = !allowed.True(); !allowed.Is(program.Bool) {
			r.refuse(allowed, "publicIps is true or false")
		}
	}
}

func (r *reader) checkKeys(node *program.Node, section string, known []string) {
	for _, entry := range r.entries(node, section) {
		switch key := entry.Key.Text; {
		case slices.Contains(known, key):
		case slices.Contains(defaultKeys, key) && match.Nearest(key, known, 1) == nil:
			r.refuse(entry.Key, "%s belongs under defaults", key)
		case slices.Contains(policyKeys, key) && match.Nearest(key, known, 1) == nil:
			r.refuse(entry.Key, "%s belongs under policy", key)
		default:
			r.refuse(entry.Key, "%s has no key %q; %s", section, key, match.Hint(key, known))
		}
	}
}

func (r *reader) entries(node *program.Node, name string) []program.Entry {
	if node == nil {
		return nil
	}
	if node.Kind != program.Map && node.Kind != program.Null {
		r.refuse(node, "%s must be a map, not %s", name, node.Kind)
	}
	return node.Entries()
}

func (r *reader) text(node *program.Node, name string) string {
	switch {
	case node == nil || node.Kind == program.Null:
		return ""
	case node.Kind == program.Map || node.Kind == program.List || node.Kind == program.Alias:
		r.refuse(node, "%s must be text, not %s", name, node.Kind)
	}
	return strings.TrimSpace(node.Text)
}

// listed takes one value for a list of one.
func listed(node *program.Node) []*program.Node {
	switch {
	case node == nil || node.Kind == program.Null:
		return nil
	case node.Kind == program.List:
		return node.Items()
	}
	return []*program.Node{node}
}
