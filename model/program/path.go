package program

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// A Step leads into a map by Key, or into a list by Index.
type Step struct {
	Key     string
	Index   int
	IsIndex bool
}

// A Path leads from one node to another below it. Its methods never change it.
type Path []Step

// PathOf is the path through the given map keys.
func PathOf(keys ...string) Path {
	path := make(Path, len(keys))
	for i, key := range keys {
		path[i].Key = key
	}
	return path
}

// ParsePath reads Pulumi's property path syntax: dataDisks[0].mode, limits["nvidia.com/gpu"].
func ParsePath(text string) (Path, error) {
	path, rest, err := readPath(text, ".[")
	if err == nil && rest != "" {
		err = fmt.Errorf("unexpected %q", rest)
	}
	if err != nil {
		return nil, fmt.Errorf("bad path %q: %w", text, err)
	}
	return path, nil
}

// MustPath is ParsePath for a path written in source code.
func MustPath(text string) Path {
	path, err := ParsePath(text)
	if err != nil {
		panic(err)
	}
	return path
}

// readPath reads steps up to the end of text, or up to a "}" if that is among the stops.
func readPath(text, stops string) (path Path, rest string, err error) {
	for text != "" {
		var step Step
		switch {
		case text[0] == '.':
			text = text[1:]
			continue
		case text[0] == '[':
			if step, text, err = readSubscript(text); err != nil {
				return nil, "", err
			}
		case strings.IndexByte(stops, text[0]) >= 0:
			return path, text, nil
		default:
			end := strings.IndexAny(text, stops)
			if end < 0 {
				end = len(text)
			}
			step.Key, text = text[:end], text[end:]
		}
		path = append(path, step)
	}
	return path, "", nil
}

func readSubscript(text string) (Step, string, error) {
	if quoted, ok := strings.CutPrefix(text, `["`); ok {
		for i := 0; i < len(quoted); i++ {
			if strings.HasPrefix(quoted[i:], `\"`) {
				i++
			} else if strings.HasPrefix(quoted[i:], `"]`) {
				return Step{Key: strings.ReplaceAll(quoted[:i], `\"`, `"`)}, quoted[i+2:], nil
			} else if quoted[i] == '"' {
				break
			}
		}
		return Step{}, "", errors.New(`a key in brackets must end with "]`)
	}
	digits, rest, closed := strings.Cut(text[1:], "]")
	index, err := strconv.Atoi(digits)
	if !closed || err != nil || index < 0 {
		return Step{}, "", errors.New(`brackets take a number or a quoted key, as in [0] or ["key"]`)
	}
	return Step{Index: index, IsIndex: true}, rest, nil
}

// Key is the path of a map entry below p.
func (p Path) Key(key string) Path { return p.Join(Path{{Key: key}}) }

// Index is the path of a list item below p.
func (p Path) Index(index int) Path { return p.Join(Path{{Index: index, IsIndex: true}}) }

// Join is the path of rest below p.
func (p Path) Join(rest Path) Path { return slices.Concat(p, rest) }

// Parent is p without its last step.
func (p Path) Parent() Path { return slices.Clip(p[:max(0, len(p)-1)]) }

// Last is the final step, or the zero Step for an empty path.
func (p Path) Last() Step {
	if len(p) == 0 {
		return Step{}
	}
	return p[len(p)-1]
}

// Steps gives each key, and each index in digits, as the schema takes them.
func (p Path) Steps() []string {
	steps := make([]string, len(p))
	for i, step := range p {
		if steps[i] = step.Key; step.IsIndex {
			steps[i] = strconv.Itoa(step.Index)
		}
	}
	return steps
}

// Equal reports whether both paths have the same steps.
func (p Path) Equal(other Path) bool { return slices.Equal(p, other) }

// HasPrefix reports whether p is prefix or lies below it.
func (p Path) HasPrefix(prefix Path) bool {
	return len(p) >= len(prefix) && p[:len(prefix)].Equal(prefix)
}

// String spells the path so that ParsePath reads it back.
func (p Path) String() string {
	var text strings.Builder
	for i, step := range p {
		switch {
		case step.IsIndex:
			text.WriteString("[" + strconv.Itoa(step.Index) + "]")
		case step.Key == "" || strings.ContainsAny(step.Key, ".[]}"):
			text.WriteString(`["` + strings.ReplaceAll(step.Key, `"`, `\"`) + `"]`)
		case i > 0:
			text.WriteString("." + step.Key)
		default:
			text.WriteString(step.Key)
		}
	}
	return text.String()
}

var (
	sourcePaths     sync.Map
	sourcePathCount atomic.Int32
)

// sourcePath is MustPath for the few paths that rules read over and over. The result is shared.
func sourcePath(text string) Path {
	const mostKept = 4096
	if kept, ok := sourcePaths.Load(text); ok {
		return kept.(Path)
	}
	path := PathOf(text)
	if text == "" || strings.ContainsAny(text, ".[") {
		path = slices.Clip(MustPath(text))
	}
	if sourcePathCount.Load() < mostKept {
		sourcePathCount.Add(1)
		sourcePaths.Store(strings.Clone(text), path)
	}
	return path
}
