package model

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/catalog"
	"github.com/tpuscope/tpuscope/model/cost"

	"github.com/tpuscope/tpuscope/model/check"
	"github.com/tpuscope/tpuscope/model/check/rules"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
	"github.com/tpuscope/tpuscope/model/words"
)

// Options adds what rules need to know of the file.
func (f *File) Options(options check.Options) check.Options {
	options.File, options.Team, options.Registered = f.Path, f.Team, f.Snapshot != nil
	return options
}

// Check applies every rule to the file's program.
func (f *File) Check(options check.Options) []check.Finding { return f.CheckEdited(f.Doc, options) }

// CheckEdited checks doc in the place of the file's program. Each finding's File, Line
// and Column say where the user wrote its cause, and its At stays a path in doc.
func (f *File) CheckEdited(doc *program.Document, options check.Options) []check.Finding {
	return f.Place(doc, rules.Check(doc, f.Options(options)))
}

// Place moves findings on doc to the stack file, project file or JSON that their values come from.
func (f *File) Place(doc *program.Document, findings []check.Finding) []check.Finding {
	for i := range findings {
		if f.Snapshot != nil {
			f.placeInSnapshot(&findings[i])
		} else if f.project != nil || f.Stack != "" {
			f.placeInConfig(doc, &findings[i])
		}
	}
	for _, omission := range append(f.Omissions(), f.placeOfStacks(doc)...) {
		findings = append(findings, check.Finding{Rule: check.NotChecked, Line: 1, Column: 1, Message: omission})
	}
	return findings
}

// placeOfStacks says that resources may be where only a stack's config tells. No reference shows that, so no rule names it.
func (f *File) placeOfStacks(doc *program.Document) []string {
	for _, key := range []string{"gcp:zone", "gcp:region"} {
		if len(f.Stacks) > 0 && f.Stack == "" && doc.ConfigValue(key).Unknown() {
			return []string{words.Safe(fmt.Sprintf("what rests on a stack's %s is not checked; --stack reads %s", key, words.Or(f.StackNames())))}
		}
	}
	return nil
}

func (f *File) placeInSnapshot(finding *check.Finding) {
	finding.Fix = nil
	finding.Line, finding.Column = f.Snapshot.Position(finding.At)
	if r := f.Snapshot.Resource(finding.Resource); r != nil {
		if finding.Resource = r.Name; finding.Rule != check.NotChecked {
			finding.Message += words.Safe(" (in " + strings.TrimSuffix(r.Name+", "+r.DeclaredAt(), ", ") + ")")
		}
	}
}

func (f *File) placeInConfig(doc *program.Document, finding *check.Finding) {
	at := finding.At
	onConfig := len(at) > 1 && strings.HasPrefix(strings.ToLower(at[0].Key), "config")
	setting, _ := doc.Value(at).Setting()
	if onConfig {
		setting, _ = doc.Setting(at[1].Key)
	}
	path := f.pathOf(setting.ValueIn)
	if path == "" {
		return
	}
	value := setting.ValueIn.Root().At(setting.ValueAt)
	switch rule, _ := rules.Find(finding.Rule); {
	case rule.YAMLOnly && doc.Root().At(at[:min(2, len(at))]) != nil: // about how the program's own text is written
	case onConfig:
		finding.File, finding.Line, finding.Column, finding.Fix = path, int(value.Line), int(value.Column), nil
	default:
		finding.Message += words.Safe(fmt.Sprintf(" (%s is set at %s:%d)", setting.Name, filepath.Base(path), value.Line))
	}
}

// pathOf names the project's or the stack's file, and is "" for any other document.
func (f *File) pathOf(doc *program.Document) string {
	if i := f.stackIndex(f.Stack); i >= 0 && f.Stacks[i].doc == doc {
		return f.Stacks[i].Path
	}
	if f.project != nil && f.project.Doc == doc {
		return f.project.Path
	}
	return ""
}

// Cost prices doc in the place of the file's program. A nil catalog means the embedded one.
func (f *File) Cost(doc *program.Document, facts *catalog.Catalog) cost.Report {
	report := cost.Estimate(doc, facts)
	report.Omitted = f.Omissions()
	return report
}

// Omissions say which resources a preview or an export leaves out, so that they are neither checked nor priced.
func (f *File) Omissions() []string {
	var omissions []string
	if s := f.Snapshot; s != nil && s.Hidden > 0 {
		omissions = append(omissions, fmt.Sprintf("the preview leaves out %s; add --show-sames to pulumi preview", words.Count(s.Hidden, "unchanged resource")))
	}
	if s := f.Snapshot; s != nil && s.Pending > 0 {
		omissions = append(omissions, fmt.Sprintf("the export does not know the outcome of %s; run pulumi refresh", words.Count(s.Pending, "interrupted operation")))
	}
	return omissions
}

// RequireContent gives an *UncheckableError when finding no fault in the file, or no price, would mean nothing.
func (f *File) RequireContent() error {
	resources := f.Doc.Resources()
	declares := func(name string) bool { _, section := f.Doc.Section(name); return section.Len() > 0 }
	known := func(r *program.Resource) bool {
		token := schema.Canonical(r.Type)
		return token != "" && token != schema.Provider
	}
	switch {
	case f.Snapshot == nil && slices.ContainsFunc(programSections, declares), slices.ContainsFunc(resources, known):
		return nil
	case len(f.Omissions()) > 0:
		return &UncheckableError{f.Path, "has nothing to check: " + strings.Join(f.Omissions(), ", and ")}
	case len(resources) > 0:
		return &UncheckableError{f.Path, "has nothing to check: tpuscope knows the type of none of its resources"}
	case f.Snapshot != nil:
		return &UncheckableError{f.Path, "is a " + f.Snapshot.Kind() + " of a stack with no resources"}
	}
	return &UncheckableError{f.Path, "has no resources"}
}
