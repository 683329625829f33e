package explain

import (
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/form"
	"github.com/tpuscope/tpuscope/model/form/help"
	"github.com/tpuscope/tpuscope/model/lazy"
	"github.com/tpuscope/tpuscope/model/match"
	"github.com/tpuscope/tpuscope/model/schema"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

// An element is a type, or the options that every type has, or something below one of those.
type element struct {
	token  string          // or resourceOptions
	chain  []*schema.Field // from the top down; empty for the type itself
	key    string          // of the map that the chain ends in
	output bool            // it can be read and not set
}

// FieldTopic is the topic of a type or of its input or output, given as field names, map keys and list indexes.
func FieldTopic(token string, steps ...string) string {
	return strings.Join(append([]string{TypeTopic(token)}, gcptype.WithoutIndexes(steps)...), ".")
}

// OptionTopic is the topic of a resource option, such as customTimeouts.create.
func OptionTopic(steps ...string) string {
	return help.Key(help.ResourceOptions, gcptype.WithoutIndexes(steps)...)
}

// TypeTopic is a type's name, with its module unless it is the only main type of that name.
func TypeTopic(token string) string {
	canonical := schema.Canonical(token)
	switch canonical {
	case "":
		return token
	case schema.Provider:
		return "Provider"
	}
	name := canonical[strings.LastIndex(canonical, ":"):]
	if !schema.IsMain(canonical) || slices.ContainsFunc(everyToken(), func(other string) bool { return other != canonical && strings.HasSuffix(other, name) }) {
		return strings.ReplaceAll(strings.TrimPrefix(canonical, "gcp:"), ":", ".")
	}
	return name[1:]
}

// everyToken lists the resources and then the lookups of every release, retired ones last.
func everyToken() []string { return slices.Clone(mainTokens.Get()) }

var mainTokens = lazy.Of(listMainTokens)

func listMainTokens() []string {
	var tokens []string
	for _, list := range []func(schema.Target) []string{schema.Resources, schema.Functions} {
		for _, target := range slices.Backward(schema.Targets()) {
			for _, token := range list(target) {
				if !slices.Contains(tokens, token) {
					tokens = append(tokens, token)
				}
			}
		}
	}
	return tokens
}

func (s element) steps() []string {
	var steps []string
	for _, field := range s.chain {
		steps = append(steps, field.Name)
	}
	if s.key != "" {
		steps = append(steps, s.key)
	}
	return steps
}

func (s element) topic() string { return FieldTopic(s.token, s.steps()...) }

// field is the last of the chain.
func (s element) field() *schema.Field { return s.chain[len(s.chain)-1] }

func (s element) parent() element {
	if s.key == "" {
		s.chain = s.chain[:len(s.chain)-1]
	}
	s.key, s.output = "", s.output && len(s.chain) > 0
	return s
}

// elementsOf lists a type and all that is below it in any major release. Where the releases
// differ, the target's account of a field counts, and then the newest.
func elementsOf(token string, target schema.Target) []element {
	all := []element{{token: token}}
	seen := map[string]bool{}
	var walk func(above element, path string, object *schema.Field)
	walk = func(above element, path string, object *schema.Field) {
		for _, field := range gcptype.Innermost(object).Fields {
			below, path := above, path+"."+field.Name
			below.chain = append(slices.Clip(above.chain), field)
			if !seen[path] {
				seen[path], all = true, append(all, below)
				all = append(all, below.wellKnownKeys()...)
			}
			walk(below, path, field)
		}
	}
	if token == help.ResourceOptions {
		walk(all[0], "", form.OptionsSchema())
		return all
	}
	var releases []*schema.Type
	for _, release := range slices.Backward(append(slices.Clone(schema.Targets()), target)) {
		if found := gcptype.In(token, release); found != nil {
			releases = append(releases, found)
			walk(all[0], "", found.Inputs())
		}
	}
	for _, found := range releases {
		walk(element{token: token, output: true}, "", found.Outputs())
	}
	return all
}

func (s element) wellKnownKeys() []element {
	if s.field().Kind != schema.Map {
		return nil
	}
	var keys []element
	for _, key := range help.HelpedKeys(s.token, s.steps()) {
		s.key = key
		keys = append(keys, s)
	}
	return keys
}

// topicWords splits a path at each language's punctuation, and folds the spellings of each name into one.
func topicWords(topic string) []string {
	words := strings.FieldsFunc(topic, func(char rune) bool { return strings.ContainsRune(`.:/[]{}()$"'* `, char) })
	for i, word := range words {
		words[i] = match.Fold(word)
	}
	return gcptype.WithoutIndexes(words)
}

// cutType finds the types that the first words name, and returns the other words.
func cutType(words []string) (tokens, rest []string) {
	longest := 0
	for _, token := range append(everyToken(), help.ResourceOptions) {
		for _, spelling := range typeSpellings(token) {
			switch n := len(spelling); {
			case n < longest || n > len(words) || !slices.Equal(words[:n], spelling):
			case n > longest:
				tokens, longest = []string{token}, n
			case !slices.Contains(tokens, token):
				tokens = append(tokens, token)
			}
		}
	}
	if longest == 0 {
		return cutOtherType(words)
	}
	return tokens, words[longest:]
}

// cutOtherType finds a type that is not a main one. There are too many to go by a name alone, so it needs its module.
func cutOtherType(words []string) (tokens, rest []string) {
	if len(words) < 2 {
		return nil, words
	}
	for _, token := range slices.Concat(schema.AllResources(schema.Target{}), schema.AllFunctions(schema.Target{})) {
		whole := topicWords(token)
		for _, spelling := range [][]string{whole, whole[1:]} {
			if n := len(spelling); n > 1 && n <= len(words) && slices.Equal(words[:n], spelling) {
				return []string{token}, words[n:]
			}
		}
	}
	return nil, words
}

func typeSpellings(token string) [][]string {
	switch token {
	case help.ResourceOptions:
		return [][]string{{"options"}, {"opts"}}
	case schema.Provider:
		return [][]string{topicWords(token), {"gcp", "provider"}, {"provider"}}
	}
	words := topicWords(token)
	module, name := words[1], words[2]
	return [][]string{words, {module, name}, {name}, {name + "args"}, {module + name}, {"google" + module + name}, {"gcp", module, name, name}, {"pulumigcp", module, name}}
}

// findElements gives what a topic may mean: a whole path from a type if there is one, or else each
// field whose path ends with it.
func findElements(topic string, target schema.Target) []element {
	words := topicWords(topic)
	if strings.HasPrefix(topic, "${") && len(words) > 1 {
		words = words[1:] // a reference starts with a name of the user's own
	}
	if len(words) == 0 {
		return nil
	}
	if tokens, rest := cutType(words); len(tokens) > 0 {
		switch {
		case len(rest) > 1 && rest[0] == help.ResourceOptions:
			tokens, rest = []string{help.ResourceOptions}, rest[1:]
		case len(rest) > 0 && rest[0] == "properties":
			rest = rest[1:]
		}
		if found := closestFits(tokens, rest, target, wholePath); len(found) > 0 {
			return found
		}
	}
	found := closestFits(append(everyToken(), help.ResourceOptions), words, target, endOfPath)
	// What a lookup returns repeats the resource that it reads.
	if own := slices.DeleteFunc(slices.Clone(found), element.ofLookup); len(own) > 0 {
		return own
	}
	return found
}

func (s element) ofLookup() bool { return strings.Contains(s.token, ":get") }

// A pathFit is how well some words name an element.
type pathFit int

const (
	noFit pathFit = iota
	indirect
	endOfPath
	wholePath
)

// closestFits gives the elements that fit best, where any fit beyond enough counts as no better.
func closestFits(tokens, words []string, target schema.Target, enough pathFit) []element {
	var found []element
	best := indirect
	for _, token := range tokens {
		for _, s := range elementsOf(token, target) {
			switch fit := min(s.fit(words), enough); {
			case fit > best:
				found, best = []element{s}, fit
			case fit == best:
				found = append(found, s)
			}
		}
	}
	return found
}

func (s element) fit(words []string) pathFit {
	path := topicWords(strings.Join(s.steps(), "."))
	switch spare := len(path) - len(words); {
	case slices.Equal(path, words):
		return wholePath
	case len(path) == 0 || len(words) == 0:
		return noFit
	case spare > 0 && slices.Equal(path[spare:], words) && len(words) >= len(topicWords(s.key)):
		return endOfPath
	case s.key != "":
		return noFit
	case spare < 0 && s.field().Kind == schema.Map && slices.Equal(words[:len(path)], path), // a key of the user's own
		len(words) == 1 && s.hasClassOrValue(words[0]),
		len(words) == 2 && len(path) > 1 && path[len(path)-1] == words[1] && s.parent().hasClassOrValue(words[0]):
		return indirect
	}
	return noFit
}

// hasClassOrValue finds a block by its class, as in V2VmDataDiskArgs, and a field by a value such as COLLOCATED.
func (s element) hasClassOrValue(word string) bool {
	inner := gcptype.Innermost(s.field())
	return inner.Class != "" && strings.EqualFold(inner.Class, strings.TrimSuffix(word, "args")) ||
		slices.ContainsFunc(inner.Enum, func(value string) bool { return match.Fold(value) == word })
}
