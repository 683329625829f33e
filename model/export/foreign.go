package export

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
	"github.com/tpuscope/tpuscope/model/words"
)

// A part is a resource, variable or output. Outputs have names of their own.
type part struct {
	name     string
	isOutput bool
}

func (p part) String() string {
	if p.isOutput {
		return "the output " + p.name
	}
	return p.name
}

// A cause is a use of a resource type or lookup from a provider that has no schema here.
type cause struct {
	part
	token string
	path  program.Path
}

// A stoppage is what other providers keep out of Python and Kotlin.
type stoppage struct {
	causes     []cause
	dependents []part
	stopped    map[part]bool
	rest       []string // the resources that are not stopped
}

func isForeign(token string) bool { return strings.Contains(token, ":") && !schema.Covers(token) }

func (s *selection) findStopped() *stoppage {
	found := &stoppage{stopped: map[part]bool{}}
	var stopped []part
	stop := func(p part) (isNew bool) {
		if isNew = !found.stopped[p]; isNew {
			found.stopped[p], stopped = true, append(stopped, p)
		}
		return isNew
	}
	for _, r := range s.resources {
		if path, _ := r.Part("type"); isForeign(r.Type) && stop(part{name: r.Key}) {
			found.causes = append(found.causes, cause{part{name: r.Key}, r.Type, path})
		}
	}
	partAt := func(path program.Path) part { return part{path[1].Key, strings.EqualFold(path[0].Key, "outputs")} }
	s.walk(func(path program.Path, node *program.Node) {
		if invoke, ok := node.Invoke(); ok && isForeign(invoke.Function) && stop(partAt(path)) {
			found.causes = append(found.causes, cause{partAt(path), invoke.Function, slices.Clone(path)})
		}
	})
	if len(found.causes) == 0 {
		return found
	}
	users := map[string][]part{}
	s.walk(func(path program.Path, node *program.Node) {
		if len(path) == 2 {
			for _, ref := range node.Refs() {
				users[ref.Root] = append(users[ref.Root], partAt(path))
			}
		}
	})
	for _, r := range s.resources {
		if provider := s.defaultProviders[packageOf(r.Type)]; provider != nil && r.Option("provider").Absent() {
			users[provider.Key] = append(users[provider.Key], part{name: r.Key})
		}
	}
	for i := 0; i < len(stopped); i++ {
		for _, user := range users[stopped[i].name] {
			if !stopped[i].isOutput && stop(user) {
				found.dependents = append(found.dependents, user)
			}
		}
	}
	found.rest = slices.DeleteFunc(s.resourceKeys(), func(key string) bool { return found.stopped[part{name: key}] })
	return found
}

// names lists the causes with their types, and what depends on them. It spells out at most so many of each.
func (s *stoppage) names(most int) string {
	var causes, dependents []string
	for _, c := range s.causes {
		causes = append(causes, fmt.Sprintf("%s (%s)", c.part, c.token))
	}
	for _, p := range s.dependents {
		dependents = append(dependents, p.String())
	}
	if len(dependents) == 0 {
		return firstOf(causes, most)
	}
	return firstOf(causes, most) + ", and what depends on that: " + firstOf(dependents, most)
}

func firstOf(names []string, most int) string {
	if len(names) > most {
		names = append(names[:most:most], fmt.Sprintf("%d more", len(names)-most))
	}
	return words.And(names)
}

// mostNamed keeps a refusal readable. A partial export names everything.
const mostNamed = 12

func (s *stoppage) refusal(doc *program.Document, language Language) *Error {
	next := "export as YAML"
	if len(s.rest) > 0 {
		next = fmt.Sprintf("--partial exports the rest (%s), --only chooses resources, and YAML keeps all", firstOf(s.rest, mostNamed))
	}
	line, column := doc.Position(s.causes[0].path)
	message := fmt.Sprintf("%s is written only for the providers gcp and random, which stops %s; %s", language.Title(), s.names(mostNamed), next)
	return &Error{Line: line, Column: column, Path: s.causes[0].path, Message: message, Rest: s.rest}
}

func (s *selection) leaveOut(found *stoppage) {
	s.stopped = found.stopped
	s.resources = slices.DeleteFunc(slices.Clone(s.resources), func(r *program.Resource) bool { return s.stopped[part{name: r.Key}] })
	s.variables = slices.DeleteFunc(slices.Clone(s.variables), func(name string) bool { return s.stopped[part{name: name}] })
	s.leftOut = "left out, since it needs another provider: " + found.names(len(s.stopped))
}
