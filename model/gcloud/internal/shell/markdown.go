package shell

import (
	"slices"
	"strings"
)

var shellLanguages = []string{
	"bash", "sh", "shell", "zsh", "console", "shell-session", "shellscript", "terminal", "posix-terminal", "powershell", "cmd", "bat",
}

// A page follows the fences of Markdown, to tell a guide's commands from what it says about them.
type page struct {
	fence   string // the one that is open
	shell   bool   // whether its block may hold commands
	started bool   // whether this block, or this paragraph, has had a gcloud command
}

// fenceOf splits a line that opens or closes a block of code. The fence is "" for any other line.
func fenceOf(line string) (fence, language string) {
	line = strings.TrimSpace(line)
	rest := strings.TrimLeft(line, "`~")
	if len(line)-len(rest) < 3 || strings.Contains(rest, "`") {
		return "", ""
	}
	language, _, _ = strings.Cut(strings.ToLower(strings.Trim(rest, "{} ")), " ")
	return line[:len(line)-len(rest)], language
}

// cross goes over a fence. One with a language always opens, so a paste may start in the middle of a block.
func (p *page) cross(fence, language string) {
	if p.fence != "" && language == "" && strings.HasPrefix(fence, p.fence) {
		*p = page{}
	} else {
		*p = page{fence: fence, shell: language == "" || slices.Contains(shellLanguages, language)}
	}
}

// keeps reports whether a line that continues nothing is shell.
func (p *page) keeps(line string) bool {
	line = strings.TrimSpace(line)
	switch {
	case line == "" || line[0] == '#':
		p.started = p.started && p.shell
		return false
	case strings.HasPrefix(line, "--"): // on its own, a flag that the guide talks about
		return p.started
	}
	kept := p.shell || statementPattern.Get().MatchString(line)
	p.started = kept && (p.started || strings.Contains(line, "gcloud "))
	return kept
}
