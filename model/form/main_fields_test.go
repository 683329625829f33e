package form

import (
	"strings"
	"testing"

	"github.com/tpuscope/tpuscope/model/form/help"
	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
	"github.com/tpuscope/tpuscope/model/schema/gcptype"
)

func TestEveryMainFieldIsInTheSchemaAndHasWrittenHelp(t *testing.T) {
	for place, names := range mainFields.Get() {
		token, keyPath, _ := strings.Cut(place, " ")
		for _, name := range strings.Fields(strings.ReplaceAll(names, "|", " ")) {
			steps := append(schema.Steps(keyPath), name)
			if token == help.ResourceOptions {
				continue
			}
			for i := range steps {
				field, _ := gcptype.AnyReleaseField(token, steps[:i+1])
				if field == nil {
					t.Errorf("%s has no %v", token, steps)
					break
				}
				if _, written := help.Written(token, steps[:i+1]); !written {
					t.Errorf("write help for %s %v", token, steps[:i+1])
				}
				if field.Kind == schema.Map {
					break
				}
			}
		}
	}
}

func TestEveryOptionHasHelp(t *testing.T) {
	for _, option := range program.Options() {
		if help.Option(option.Name) == "" {
			t.Errorf("write help for %s", option.Name)
		}
	}
}
