package program

import (
	"errors"
	"strings"
)

// A Ref is what stands in ${...}: a resource, variable or config name, and a path into it.
type Ref struct {
	Root string
	Path Path
}

// String spells the reference with its ${ and }.
func (r Ref) String() string { return "${" + PathOf(r.Root).Join(r.Path).String() + "}" }

// A Part of a string is a reference or, when Ref is nil, literal text.
type Part struct {
	Text string // for a reference, its spelling in the string
	Ref  *Ref
	// Offset is where a reference starts in the string, in bytes.
	Offset int
}

// Escape protects literal text from Pulumi's interpolation.
func Escape(literal string) string { return strings.ReplaceAll(literal, "$", "$$") }

// Split divides a string into literal text, with each $$ read as $, and references.
func Split(text string) ([]Part, error) {
	parts := make([]Part, 0, 2*strings.Count(text, "${")+1)
	if err := eachPart(text, func(part Part) { parts = append(parts, part) }); err != nil || len(parts) == 0 {
		return nil, err
	}
	return parts, nil
}

// eachPart is Split with nothing kept, for a script may hold a great many parts.
func eachPart(text string, visit func(Part)) error {
	var literal strings.Builder
	endLiteral := func() {
		if literal.Len() > 0 {
			visit(Part{Text: literal.String()})
			literal.Reset()
		}
	}
	for whole := len(text); text != ""; {
		switch dollar := strings.IndexByte(text, '$'); {
		case dollar < 0:
			literal.WriteString(text)
			text = ""
		case strings.HasPrefix(text[dollar:], "${"):
			literal.WriteString(text[:dollar])
			endLiteral()
			ref, length, err := readRef(text[dollar:])
			if err != nil {
				return err
			}
			visit(Part{Text: text[dollar : dollar+length], Ref: ref, Offset: whole - len(text) + dollar})
			text = text[dollar+length:]
		default:
			literal.WriteString(text[:dollar+1])
			text = strings.TrimPrefix(text[dollar+1:], "$")
		}
	}
	endLiteral()
	return nil
}

// readRef reads the ${...} that text starts with.
func readRef(text string) (ref *Ref, length int, err error) {
	if end := strings.IndexAny(text, ".[}"); end > len("${") && text[end] == '}' {
		return &Ref{Root: text[len("${"):end]}, end + 1, nil // a bare name, which is the commonest
	}
	path, rest, err := readPath(text[len("${"):], ".[}")
	switch {
	case err != nil:
		return nil, 0, err
	case rest == "":
		return nil, 0, errors.New("${ is never closed with }")
	case len(path) == 0 || path[0].IsIndex:
		return nil, 0, errors.New("${...} must start with a name")
	}
	return &Ref{Root: path[0].Key, Path: path[1:]}, len(text) - len(rest) + len("}"), nil
}

// Ref is the reference that makes up the whole of a string, or nil.
func (n *Node) Ref() *Ref {
	if !n.Is(String) || !strings.HasPrefix(n.Text, "${") {
		return nil
	}
	if ref, length, err := readRef(n.Text); err == nil && length == len(n.Text) {
		return ref
	}
	return nil
}

// Refs lists the references in n and below it, those in map keys included.
func (n *Node) Refs() []Ref { return n.appendRefs(nil) }

func (n *Node) appendRefs(refs []Ref) []Ref {
	if n == nil {
		return refs
	}
	if n.Kind == String && strings.Contains(n.Text, "${") {
		before := len(refs)
		if eachPart(n.Text, func(part Part) {
			if part.Ref != nil {
				refs = append(refs, *part.Ref)
			}
		}) != nil {
			refs = refs[:before] // a malformed string refers to nothing
		}
	}
	for _, item := range n.Items() {
		refs = item.appendRefs(refs)
	}
	for _, entry := range n.Entries() {
		refs = entry.Value.appendRefs(entry.Key.appendRefs(refs))
	}
	return refs
}

var builtins = []string{
	"fn::invoke", "fn::join", "fn::split", "fn::select", "fn::length", "fn::singleOrNone",
	"fn::toJSON", "fn::toBase64", "fn::fromBase64", "fn::sha1", "fn::secret", "fn::unsecret",
	"fn::readFile", "fn::filebase64", "fn::filebase64sha256", "fn::stackReference",
	"fn::pulumiResourceName", "fn::pulumiResourceType", "fn::assetArchive",
	"fn::fileAsset", "fn::stringAsset", "fn::remoteAsset", "fn::fileArchive", "fn::remoteArchive",
}

// Builtins names the fn:: functions of Pulumi YAML. The list is shared and must not be changed.
func Builtins() []string { return builtins }

// Call reads a map whose only key starts with fn::. A built-in's name comes back
// in its usual letter case ("fn::toJSON"), and any other name as written.
func (n *Node) Call() (name string, argument *Node, ok bool) {
	if !n.Is(Map) || len(n.Entries()) != 1 {
		return "", nil, false
	}
	name, argument = n.Entries()[0].Key.Text, n.Entries()[0].Value
	if len(name) < len("fn::") || !strings.EqualFold(name[:len("fn::")], "fn::") {
		return "", nil, false
	}
	for _, builtin := range builtins {
		if strings.EqualFold(name, builtin) {
			return builtin, argument, true
		}
	}
	return name, argument, true
}

// An Invoke is a call of a provider's lookup function. Parts that were left out are nil or empty.
type Invoke struct {
	Function, Return   string
	Arguments, Options *Node
	// ArgumentsPath leads from the calling node to Arguments.
	ArgumentsPath Path
}

// Invoke reads fn::invoke, or its short form fn::gcp:tpu:getV2RuntimeVersions.
func (n *Node) Invoke() (Invoke, bool) {
	name, argument, ok := n.Call()
	if !ok {
		return Invoke{}, false
	}
	path := PathOf(n.Entries()[0].Key.Text)
	if name == "fn::invoke" {
		key, arguments := argument.Keyword("arguments")
		_, options := argument.Keyword("options")
		return Invoke{argument.keywordText("function"), argument.keywordText("return"), arguments, options, path.Key(key)}, true
	}
	function := name[len("fn::"):]
	if !strings.Contains(function, ":") {
		return Invoke{}, false
	}
	if !argument.Is(Map) {
		argument = nil
	}
	return Invoke{Function: function, Arguments: argument, ArgumentsPath: path}, true
}

func (n *Node) keywordText(name string) string {
	if _, value := n.Keyword(name); value != nil && value.Kind != Null {
		return value.Text
	}
	return ""
}
