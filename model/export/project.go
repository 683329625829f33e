package export

import (
	_ "embed"
	"errors"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
)

// A File is one file of a project. Its path has forward slashes.
type File struct{ Path, Text string }

// The versions that the conformance tests run on.
const (
	pythonPulumi  = "3.272.0"
	javaPulumi    = "1.36.1"
	dslPulumi     = "1.11.0" // what com.pulumi:gcp 8.31.0 asks for; the DSL itself asks for an older one
	kotlinVersion = "2.4.21"
	gsonVersion   = "2.10"
	dslRandom     = "4.18.2.0" // the last release of the DSL for random
)

// randomBeyondDSL are the types that came after dslRandom. The others have the same fields there.
const randomBeyondDSL = " random:RandomUuid4 random:RandomUuid7 "

// jvmConfig keeps a program from hanging on JDK 25 with two cores. There the common pool
// has one thread, and Pulumi's Java SDK spins on it while it waits for the other tasks.
const jvmConfig = "-Djava.util.concurrent.ForkJoinPool.common.parallelism=4\n"

//go:embed pom.xml.txt
var pomTemplate string

// Project is Program with the files that `pulumi up` needs.
func Project(doc *program.Document, options Options) (*Result, error) {
	if options.Snippet {
		return nil, errors.New("a snippet is not a project")
	}
	result, chosen, err := translate(doc, options)
	if err != nil {
		return nil, err
	}
	result.Notes = slices.DeleteFunc(result.Notes, func(note string) bool { return strings.HasSuffix(note, keepInConfig) })
	chosen.findReads(result)
	switch options.Language {
	case Python:
		venv := program.MapOf(program.Field("toolchain", program.Text("pip")), program.Field("virtualenv", program.Text("venv")))
		result.Files = []File{
			chosen.projectFile(program.MapOf(program.Field("name", program.Text("python")), program.Field("options", venv))),
			{"__main__.py", result.Text},
			{"requirements.txt", requirements(result)},
		}
	case Kotlin:
		result.Files = []File{
			chosen.projectFile(program.Text("java")),
			{"pom.xml", pom(projectName(doc), result)},
			{".mvn/jvm.config", jvmConfig},
			{"src/main/kotlin/Main.kt", result.Text},
		}
	default:
		result.Files = []File{{"Pulumi.yaml", result.Text}}
	}
	return result, nil
}

func requirements(result *Result) string {
	text := fmt.Sprintf("pulumi==%s\npulumi-gcp==%s\n", pythonPulumi, result.SDK.Version())
	if result.needsRandom {
		text += "pulumi-random==" + schema.RandomVersion + "\n"
	}
	return text
}

func projectName(doc *program.Document) string {
	if name := doc.Name(); name != "" {
		return name
	}
	return "exported"
}

// projectFile keeps what the source says about the project, and the config that code cannot hold.
func (s *selection) projectFile(runtime *program.Node) File {
	root := s.doc.Root()
	if project := s.doc.Project(); project != nil {
		root = project.Root()
	}
	entries := []program.Entry{program.Field("name", program.Expression(projectName(s.doc))), program.Field("runtime", runtime)}
	for _, key := range []string{"description", "author", "website", "license", "backend", "options", "stackConfigDir"} {
		entries = append(entries, program.Field(key, root.Get(key)))
	}
	var config []program.Entry
	for _, setting := range s.providerConfig() {
		config = append(config, program.Field(setting.Name, setting.Node))
	}
	if len(config) > 0 {
		entries = append(entries, program.Field("config", program.MapOf(config...)))
	}
	return File{"Pulumi.yaml", program.Format(program.MapOf(entries...))}
}

// findReads lists the files that the program reads as it runs.
func (s *selection) findReads(result *Result) {
	s.walk(func(path program.Path, node *program.Node) {
		name, argument, _ := node.Call()
		if !isAmong(" fn::readFile fn::fileAsset fn::fileArchive fn::filebase64 fn::filebase64sha256 ", name) {
			return
		}
		file, known := s.doc.Value(path.Key(node.Entries()[0].Key.Text)).Text()
		for _, root := range []string{"${pulumi.cwd}/", "${pulumi.rootDirectory}/"} {
			if rest, inProject := strings.CutPrefix(argument.Text, root); inProject && !strings.Contains(rest, "$") {
				file, known = rest, true
			}
		}
		if !known {
			result.Notes = append(result.Notes, fmt.Sprintf("line %d: the path for %s is worked out at run time; copy that file into the project yourself", node.Line, name))
		} else if !slices.Contains(result.Reads, file) {
			result.Reads = append(result.Reads, file)
		}
	})
}

// A library is a Maven artifact.
type library struct{ group, artifact, version string }

func (l library) String() string { return l.group + ":" + l.artifact + ":" + l.version }

func libraries(dsl bool, sdk schema.Target, random, gson bool) []library {
	all := []library{{"com.pulumi", "pulumi", javaPulumi}, {"com.pulumi", "gcp", sdk.Version()}}
	if dsl {
		all = []library{{"com.pulumi", "pulumi", dslPulumi}, {"org.virtuslab", "pulumi-gcp-kotlin", sdk.Version() + ".0"}}
	}
	if random && dsl {
		all = append(all, library{"org.virtuslab", "pulumi-random-kotlin", dslRandom})
	} else if random {
		all = append(all, library{"com.pulumi", "random", schema.RandomVersion})
	}
	if gson {
		all = append(all, library{"com.google.code.gson", "gson", gsonVersion})
	}
	return append(all, library{"org.jetbrains.kotlin", "kotlin-stdlib", kotlinVersion})
}

func pom(name string, result *Result) string {
	var dependencies strings.Builder
	for _, l := range libraries(result.Style == DSL, result.SDK, result.needsRandom, result.needsGson) {
		fmt.Fprintf(&dependencies, `    <dependency>
      <groupId>%s</groupId>
      <artifactId>%s</artifactId>
      <version>%s</version>
    </dependency>
`, l.group, l.artifact, l.version)
	}
	jvm := "11"
	if result.Style == DSL {
		jvm = "21" // its jars were compiled for that
	}
	return strings.NewReplacer("\r", "", "@NAME@", html.EscapeString(name), "@JVM@", jvm, "@KOTLIN@", kotlinVersion,
		"@DEPENDENCIES@", strings.TrimSpace(dependencies.String())).Replace(pomTemplate)
}
