package policy

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"sayso/config/skill"
	"sayso/tools/workspace"
)

type ruleKind string

const (
	bashRule   ruleKind = "bash"
	editRule   ruleKind = "edit"
	readRule   ruleKind = "read"
	mcpRule    ruleKind = "mcp"
	fetchRule  ruleKind = "fetch"
	taskRule   ruleKind = "task"
	githubRule ruleKind = "github"
	// textRule is Claude Code's rule for commands, where * is any text. It never allows.
	textRule ruleKind = "Bash"
)

// Rule is bash(WORDS), edit(GLOB), read(GLOB), mcp(SERVER/TOOL), fetch(HOST), task(NAME) or github(read). Rules can be compared.
type Rule struct {
	kind ruleKind
	body string
}

func (r Rule) String() string { return string(r.kind) + "(" + r.body + ")" }

// ParseRule reads a rule as it is written in settings and flags.
func ParseRule(s string) (Rule, error) {
	kind, rest, _ := strings.Cut(strings.TrimSpace(s), "(")
	body, closed := strings.CutSuffix(rest, ")")
	rule := Rule{ruleKind(strings.ToLower(strings.TrimSpace(kind))), strings.TrimSpace(body)}
	var err error
	switch {
	case !closed || rule.body == "" || !oneOf(string(rule.kind), "bash edit read mcp fetch task") && rule != readGitHub:
		err = errors.New("write bash(WORDS), edit(GLOB), read(GLOB), mcp(SERVER/TOOL), fetch(HOST), task(NAME) or github(read)")
	case rule.kind == bashRule:
		_, err = parsePattern(rule.body)
	case rule.kind == fetchRule:
		err = checkHost(rule.body)
	case !doublestar.ValidatePattern(rule.body):
		err = errors.New(`its glob has an unclosed [ or {, or ends in \`)
	case rule.kind == taskRule:
		rule.body = skill.AgentName(rule.body)
	case rule.kind == mcpRule && !strings.Contains(rule.body, "/"):
		rule.body += "/*"
	case rule.kind != mcpRule && strings.HasSuffix(rule.body, "/"):
		rule.body += "**"
	}
	if err != nil {
		return Rule{}, fmt.Errorf("%q is not a rule: %w", s, err)
	}
	return rule, nil
}

// denies finds a deny rule for the file or a folder above it, in any case.
func (p Policy) denies(kind ruleKind, file workspace.Path) (Rule, bool) {
	for _, rule := range p.Deny {
		if rule.kind != kind {
			continue
		}
		if forbids(p.operands(rule, file)) {
			return rule, true
		}
		// Through a link, the rule's folder has another name.
		if glob := p.outsideGlob(rule); glob != "" && !within(p.Root, file.Abs) && forbids(glob, filepath.ToSlash(file.Abs)) {
			return rule, true
		}
	}
	return Rule{}, false
}

var literalBrackets = strings.NewReplacer("[", `\[`, "]", `\]`)

// forbids reports whether a deny rule's glob may mean a name or a folder above it: in either case,
// in either Unicode form, and with brackets taken as a class or as themselves, as in app/[id].
func forbids(glob, name string) bool {
	glob = strings.ToLower(norm.NFC.String(glob))
	name = strings.ToLower(norm.NFC.String(name))
	return slices.ContainsFunc([]string{glob, literalBrackets.Replace(glob)}, func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name)
	})
}

func (p Policy) allowsEdit(file workspace.Path) bool {
	return slices.ContainsFunc(p.Allow, func(rule Rule) bool {
		return rule.kind == editRule && doublestar.MatchUnvalidated(p.operands(rule, file))
	})
}

// operands returns a rule's glob and the file's name, both absolute or both relative to the workspace.
func (p Policy) operands(rule Rule, file workspace.Path) (glob, name string) {
	glob = p.fromHome(path.Clean(rule.body))
	if path.IsAbs(glob) || filepath.IsAbs(glob) {
		return glob, filepath.ToSlash(file.Abs)
	}
	if relative, err := filepath.Rel(p.Root, file.Abs); err == nil {
		return glob, filepath.ToSlash(relative)
	}
	return glob, file.Name
}

func (p Policy) fromHome(glob string) string {
	if rest, ok := strings.CutPrefix(glob, "~/"); ok && p.Home != "" {
		return escapeGlob(filepath.ToSlash(p.Home)) + "/" + rest
	}
	return glob
}

func editOffer(file workspace.Path) Rule { return Rule{editRule, escapeGlob(file.Name)} }

// escapeGlob returns a glob that matches only name.
func escapeGlob(name string) string {
	var glob strings.Builder
	for i := range len(name) {
		if strings.IndexByte(`*?[]{}\`, name[i]) >= 0 || i == 0 && name[i] == '~' {
			glob.WriteByte('\\')
		}
		glob.WriteByte(name[i])
	}
	return glob.String()
}

func mcpMatch(rules []Rule, name string) (Rule, bool) {
	for _, rule := range rules {
		// A tool's name may hold slashes, which a final * is meant to cover.
		if rule.kind == mcpRule && (doublestar.MatchUnvalidated(rule.body, name) ||
			strings.HasSuffix(rule.body, "*") && doublestar.MatchUnvalidated(rule.body+"/**", name)) {
			return rule, true
		}
	}
	return Rule{}, false
}
