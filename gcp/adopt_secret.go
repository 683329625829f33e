package gcp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tpuscope/tpuscope/model/lazy"
	"github.com/tpuscope/tpuscope/model/program"
)

// A secret is a key, token or password of the original. The program reads it from secret config instead.
type secret struct{ name, value, path string }

// withheldText is a string with references in the place of its secrets.
type withheldText struct{ expression string }

// MarshalJSON serves the list of what Pulumi cannot express.
func (w withheldText) MarshalJSON() ([]byte, error) { return json.Marshal(w.expression) }

// secretName goes by how a name ends, so that tokenizer, max_tokens and token_file are none.
const secretName = `[\w.-]*(?:token|secret|password|passwd|passphrase|[_.]pwd|[_.]pass|credentials?|authorization|` +
	`(?:api|access|secret|private|account|auth|license|encryption|signing|wandb|hmac|ssh)[_.-]?key)`

type secretPatterns struct {
	name, flag, harmlessName, harmlessValue *regexp.Regexp
	// In named, the first group is the name and the last that matched is the secret. In shaped, the last group is.
	named, shaped []*regexp.Regexp
}

var patterns = lazy.Of(compileSecretPatterns)

func compileSecretPatterns() secretPatterns {
	const value = `(?:"((?:[^"\\\n]|\\.)+)"|'([^'\n]+)'|([^\s"'\\;&|,)}\]]+))`
	return secretPatterns{
		name:          regexp.MustCompile(`(?i)^(?:.*:)?` + secretName + `$`),
		flag:          regexp.MustCompile(`(?i)^--?` + secretName + `$`),
		harmlessName:  regexp.MustCompile(`(?i)(?:eos|bos|pad|unk|sep|cls|mask|stop)[_.-]?token$`),
		harmlessValue: regexp.MustCompile(`(?i)^(?:--[a-z]|(?:true|false|yes|no|none|null|bearer|basic)$|gs://|projects/|/[a-z]+/|~/|\./)`),
		named: []*regexp.Regexp{
			regexp.MustCompile(`(?i)(` + secretName + `)["']?[ \t]*[=:][ \t]*` + value),
			regexp.MustCompile(`(?i)(?:^|\s)(--?` + secretName + `)[ \t]+` + value),
			regexp.MustCompile(`(?i)\b(wandb login|docker login\b.*? -p|sshpass -p)[ \t]+(?:--relogin[ \t]+)?` + value),
		},
		shaped: []*regexp.Regexp{
			regexp.MustCompile(`(?s)(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|$))`),
			regexp.MustCompile(`\b(hf_[A-Za-z0-9]{20,}|gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}|sk-[\w-]{20,}|xox[abeprs]-[\w-]{10,}|` +
				`AIza[\w-]{35}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}|A[KS]IA[A-Z0-9]{16}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+)`),
			regexp.MustCompile(`(?i)(?:\bbearer|authorization: *(?:basic|token)) +([\w.~+/=-]{8,})`),
			regexp.MustCompile(`://[^\s:/@]*:([^\s/@$][^\s/@]*)@`),
			regexp.MustCompile(`\bcurl\b.*? (?:-u|--user) +["']?[^\s:]+:([^\s"'$][^\s"']*)`),
			regexp.MustCompile(`(https://hooks\.slack\.com/[\w/]+)`),
		},
	}
}

// withhold replaces the secrets in a value of the API. name is its map key, or the argument before it.
func (d *description) withhold(value any, name, path string) any {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			value[key] = d.withhold(value[key], key, strings.TrimPrefix(path+"."+key, "."))
		}
	case []any:
		flag := ""
		for i, item := range value {
			value[i] = d.withhold(item, flag, fmt.Sprintf("%s[%d]", path, i))
			if flag, _ = item.(string); !patterns.Get().flag.MatchString(flag) {
				flag = ""
			}
		}
	case string:
		if spans := findSecrets(value, name); len(spans) > 0 {
			var expression strings.Builder
			done := 0
			for _, span := range spans {
				config := d.configFor(secret{span.name, value[span.start:span.end], path})
				expression.WriteString(program.Escape(value[done:span.start]) + "${" + config + "}")
				done = span.end
			}
			return withheldText{expression.String() + program.Escape(value[done:])}
		}
	}
	return value
}

type span struct {
	name       string
	start, end int
}

// findSecrets gives spans that are in order and apart.
func findSecrets(text, name string) []span {
	p := patterns.Get()
	harmless := func(name, value string) bool {
		// Secret Manager's flag takes a secret's name.
		return value == "" || p.harmlessName.MatchString(name) || p.harmlessValue.MatchString(value) || name == "--secret" && strings.Contains(text, "gcloud secrets")
	}
	if p.name.MatchString(name) && !harmless(name, text) {
		return []span{{name, 0, len(text)}}
	}
	var spans []span
	for i, pattern := range slices.Concat(p.named, p.shaped) {
		for _, groups := range pattern.FindAllStringSubmatchIndex(text, -1) {
			for groups[len(groups)-1] < 0 {
				groups = groups[:len(groups)-2]
			}
			found := span{"secret", groups[len(groups)-2], groups[len(groups)-1]}
			if i < len(p.named) {
				found.name = text[groups[2]:groups[3]]
				// A whole argument such as --password=a,b has no shell around it to end the value.
				if groups[0] == 0 && strings.HasPrefix(text, "-") && !strings.ContainsAny(text, " \n") && text[found.start-1] == '=' {
					found.end = len(text)
				}
			}
			expanded := strings.ContainsAny(text[found.start:found.start+1], "$`") && (found.start == 0 || text[found.start-1] != '\'')
			if i >= len(p.named) || !expanded && !harmless(found.name, text[found.start:found.end]) {
				spans = append(spans, found)
			}
		}
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var apart []span
	for _, next := range spans {
		if last := len(apart) - 1; last >= 0 && next.start < apart[last].end {
			apart[last].end = max(apart[last].end, next.end)
		} else {
			apart = append(apart, next)
		}
	}
	return apart
}

// configFor names a secret after its resource, so that it stays apart from others in a larger program.
func (d *description) configFor(found secret) string {
	if i := slices.IndexFunc(d.secrets, func(other secret) bool { return other.value == found.value }); i >= 0 {
		return d.secrets[i].name
	}
	base := slug(d.name.ID + "-" + found.name)
	found.name = base
	for n := 2; slices.ContainsFunc(d.secrets, func(other secret) bool { return other.name == found.name }); n++ {
		found.name = base + "-" + strconv.Itoa(n)
	}
	d.secrets = append(d.secrets, found)
	d.note("A secret in %s is withheld. Set it with: pulumi config set --secret %s", found.path, found.name)
	return found.name
}

func (d *description) declareSecrets() []program.Edit {
	var edits []program.Edit
	for _, withheld := range d.secrets {
		declaration := program.MapOf(program.Field("type", program.Text("string")), program.Field("secret", program.Boolean(true)))
		edits = append(edits, program.Set(program.PathOf("config", withheld.name), declaration))
	}
	return edits
}
