package explain

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/lazy"
	"github.com/tpuscope/tpuscope/model/match"
	"github.com/tpuscope/tpuscope/model/schema"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
	"github.com/tpuscope/tpuscope/model/teach/layout"
)

//go:embed glossary.txt
var glossaryFile string

// A Term is an entry of the glossary. Its name is a topic for Explain.
type Term struct {
	Name    string
	Summary string

	aliases, related []string
	more, source     string
}

// Glossary lists the terms in alphabetical order. The list is shared: do not change it.
func Glossary() []Term { return glossaryTerms.Get() }

// glossaryTerms reads glossary.txt, whose first lines describe the format.
var glossaryTerms = lazy.Of(readGlossary)

func readGlossary() []Term {
	var terms []Term
	for _, entry := range strings.Split(strings.TrimSpace(glossaryFile), "\n\n")[1:] {
		lines := strings.Split(entry, "\n")
		names := strings.Split(lines[0], ", ")
		term := Term{Name: names[0], aliases: names[1:], Summary: lines[1]}
		for _, line := range lines[2:] {
			switch label, rest, _ := strings.Cut(line, ": "); label {
			case "see":
				term.related = strings.Split(rest, ", ")
			case "source":
				term.source = strings.NewReplacer("G/", layout.GoogleDocs, "P/", layout.PulumiDocs).Replace(rest)
			default:
				term.more += " " + line
			}
		}
		terms = append(terms, term)
	}
	slices.SortFunc(terms, func(a, b Term) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return terms
}

// findTerm does not fold a name, so that acceleratorType is a field and "accelerator type" a term.
func findTerm(topic string) (Term, bool) {
	plain := func(name string) string { return strings.ReplaceAll(strings.ToLower(name), "-", " ") }
	for _, term := range Glossary() {
		for _, name := range append([]string{term.Name}, term.aliases...) {
			if plain(topic) == plain(name) || plain(topic) == plain(name)+"s" {
				return term, true
			}
		}
	}
	return Term{}, false
}

// Brief is Topic without the search of every field for a term's namesakes, which is too slow for each move of a cursor.
func Brief(topic string, opts check.Options) (Explanation, error) {
	if term, ok := findTerm(topic); ok && !isTypeName(topic) {
		return Explanation{Topic: term.Name, body: term.definition()}, nil
	}
	return Topic(topic, opts)
}

// RelatedTerms lists those of the topics to see that are terms too.
func (t Term) RelatedTerms() []Term {
	return slices.DeleteFunc(slices.Clone(Glossary()), func(other Term) bool { return !slices.Contains(t.related, other.Name) })
}

// Lines lays out the definition, with no title.
func (t Term) Lines(width int) []string { return layout.Page(width, t.definition()...) }

func (t Term) definition() []layout.Block {
	return []layout.Block{layout.Prose("%s%s", t.Summary, t.more), layout.Titled("See also", layout.Indented(layout.ListOf(t.related))), layout.Sources(catalog.Source{Where: t.source})}
}

// explain adds the types and fields that bear the term's name, which the term would otherwise hide.
func (t Term) explain(opts check.Options) Explanation {
	const mostShown = 12
	namesakes := slices.DeleteFunc(inputsNamed(match.Fold(t.Name), opts.SDK), func(topic string) bool { return slices.Contains(t.related, topic) })
	shown := slices.Clone(namesakes[:min(len(namesakes), mostShown)])
	if len(namesakes) > mostShown {
		shown = append(shown, "and others")
	}
	return Explanation{Topic: t.Name, summary: t.Summary, Related: slices.Concat(t.related, namesakes),
		body: slices.Insert(t.definition(), 2, layout.Titled("Fields of this name", layout.Indented(layout.ListOf(shown))))}
}

// inputsNamed gives the topics of the main types' inputs that have a name, in any letter case.
// It is much quicker than findElements, since a term's page opens on a key.
func inputsNamed(name string, target schema.Target) []string {
	var topics []string
	var walk func(token string, steps []string, object *schema.Field)
	walk = func(token string, steps []string, object *schema.Field) {
		for _, field := range gcptype.Innermost(object).Fields {
			if strings.EqualFold(field.Name, name) {
				topics = append(topics, FieldTopic(token, append(steps, field.Name)...))
			}
			walk(token, append(steps, field.Name), field)
		}
	}
	for _, token := range schema.Resources(target) {
		walk(token, make([]string, 0, 16), schema.Resource(token, target).Inputs())
	}
	return topics
}
