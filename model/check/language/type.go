package language

import (
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/lazy"
	"github.com/tpuscope/tpuscope/model/schema"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

// shortToken drops the file from a token, and forgives dots for colons: gcp:tpu/v2Vm:V2Vm gives gcp:tpu:V2Vm.
func shortToken(token string) string {
	parts := strings.FieldsFunc(strings.TrimSpace(token), func(r rune) bool { return r == ':' || r == '.' || r == '/' })
	if len(parts) < 3 {
		return strings.Join(parts, ":")
	}
	return parts[0] + ":" + parts[1] + ":" + parts[len(parts)-1]
}

// typesByWord indexes every real type by its module and by its name, in lower case. The main types come first.
var typesByWord = lazy.Of(indexTypesByWord)

func indexTypesByWord() map[string][]string {
	index := map[string][]string{}
	for _, token := range append(schema.AllResources(schema.Target{}), gcptype.Node) {
		for _, word := range strings.Split(strings.ToLower(token), ":")[1:] {
			index[word] = append(index[word], token)
		}
	}
	return index
}

// meantType returns the real type that an unknown token stands for, and whether only its form is wrong.
func meantType(token string) (meant string, sameWords bool) {
	short := strings.Replace(strings.ToLower(shortToken(token)), "pulumi_gcp:", "gcp:", 1)
	if !schema.Covers(short) {
		return "", false
	}
	const mostSlips = 2
	best := mostSlips + 1
	for _, word := range strings.Split(short, ":")[1:] {
		for _, known := range typesByWord.Get()[word] {
			lower := strings.ToLower(known)
			if short == lower || short == "gcp"+lower[strings.LastIndexByte(lower, ':'):] && strings.HasPrefix(lower, "gcp:tpu:") {
				return known, true
			}
			if max(len(short)-len(lower), len(lower)-len(short)) >= best {
				continue
			}
			if distance := levenshtein.ComputeDistance(short, lower); distance < best {
				meant, best = known, distance
			}
		}
	}
	return meant, false
}

func checkTypeToken(c *check.Checker) {
	token := c.Resource.Type
	if _, tooOld := c.OldPin(c.Resource); tooOld || c.Token != "" || token == "" {
		return
	}
	v := c.Part("type")
	switch meant, sameWords := meantType(token); {
	case sameWords && !strings.Contains(token, ":"):
		c.Errorf(v, "with dots, Pulumi silently skips this resource and the next; write %s", meant).Use(meant)
	case sameWords:
		c.Errorf(v, "Pulumi does not know the type %q; write %s", token, meant).Use(meant)
	case !strings.Contains(token, ":"):
		c.Errorf(v, "%q is not a type token, and Pulumi silently skips it; write package:module:Name, as in %s", token, gcptype.V2Vm)
	case strings.HasPrefix(token, "gcp:tpu:") || strings.HasPrefix(token, "gcp:tpu/"):
		finding := c.Errorf(v, "there is no type %s; choose %s or %s", token, gcptype.V2Vm, gcptype.Queued)
		if meant != "" {
			finding.Guess().Use(meant)
		}
	case meant != "":
		c.Warnf(v, "the type %s is not known; did you mean %s?", token, meant).Guess().Use(meant)
	case schema.Covers(token):
		c.Warnf(v, "there is no type %s, unless it is newer than this tpuscope; check its spelling", token)
	}
}
