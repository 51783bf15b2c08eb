package policy

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"strings"
)

// ErrNoSuchTool is for a rule about a tool that sayso has no rules for.
var ErrNoSuchTool = errors.New("sayso has no rules for that tool")

// FromClaude returns the counterpart of a rule in Claude Code's spelling, from its list for an outcome.
// An allow rule is never widened. A path that starts with a single / starts at base.
func FromClaude(text string, list Outcome, base string) ([]Rule, error) {
	tool, body, opened := strings.Cut(strings.TrimSpace(text), "(")
	body, closed := strings.CutSuffix(body, ")")
	body = strings.TrimSpace(body)
	restricts := list != Allow
	glob := claudeGlob(body, restricts, base)
	switch {
	case opened && !restricts && (!closed || body == ""):
		return nil, errors.New("it is not complete")
	case tool == "Bash":
		return claudeBash(body, restricts)
	case tool == "Read" && list == Deny:
		return parseRules("read("+glob+")", "edit("+glob+")")
	case tool == "Read":
		return parseRules("read(" + glob + ")")
	case tool == "Edit", restricts && oneOf(tool, "Write MultiEdit") && body == "":
		return parseRules("edit(" + glob + ")")
	case tool == "Write":
		return nil, errors.New("only Edit rules cover writing")
	case tool == "WebFetch" && body == "":
		return parseRules("fetch(*)")
	case tool == "WebFetch" && strings.HasPrefix(body, "domain:"):
		return parseRules("fetch(" + strings.TrimPrefix(body, "domain:") + ")")
	case oneOf(tool, "Agent Task") && restricts:
		return parseRules("task(" + cmp.Or(body, "*") + ")")
	case strings.HasPrefix(tool, "mcp__") && body == "":
		return parseRules("mcp(" + strings.Replace(strings.TrimPrefix(tool, "mcp__"), "__", "/", 1) + ")")
	}
	return nil, ErrNoSuchTool
}

func parseRules(texts ...string) (rules []Rule, err error) {
	for _, text := range texts {
		rule, err := ParseRule(text)
		if err != nil {
			return nil, err
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

func claudeBash(body string, restricts bool) ([]Rule, error) {
	if prefix, old := strings.CutSuffix(body, ":*"); old {
		body = prefix + " *"
	}
	if body == "" || body == "*" {
		return parseRules("bash(*)")
	}
	rules, err := parseRules("bash(" + body + ")")
	switch {
	case err == nil && !strings.Contains(strings.TrimSuffix(body, " *"), "*") && !strings.HasSuffix(body, operandsWildcard):
		return rules, nil
	case restricts:
		return []Rule{{textRule, body}}, nil
	}
	return nil, errors.New("an allow rule must hold one command, with * only at its end and after a space")
}

// claudeGlob reads a path as .gitignore does, where a bare name matches at any depth.
func claudeGlob(body string, restricts bool, base string) string {
	body = strings.NewReplacer("{", `\{`, "}", `\}`).Replace(body)
	name := strings.TrimSuffix(body, "/")
	if restricts {
		name = strings.TrimSuffix(name, "/**")
	}
	switch {
	case body == "" || body == "**" || body == "*":
		return "**"
	case strings.HasPrefix(body, "//"):
		return body[1:]
	case strings.HasPrefix(body, "/"):
		return path.Clean(escapeGlob(filepath.ToSlash(base))) + body
	case !strings.Contains(name, "/") && !oneOf(name, "~ . .."):
		return "**/" + body
	}
	return body
}

// matchText reports whether text fits a pattern in which * stands for any text.
func matchText(pattern, text string) bool {
	if prefix, ok := strings.CutSuffix(pattern, " *"); ok && matchText(prefix, text) {
		return true
	}
	pieces := strings.Split(pattern, "*")
	last := len(pieces) - 1
	text, ok := strings.CutPrefix(text, pieces[0])
	if last == 0 {
		return ok && text == ""
	}
	for _, piece := range pieces[1:last] {
		var found bool
		_, text, found = strings.Cut(text, piece)
		ok = ok && found
	}
	return ok && strings.HasSuffix(text, pieces[last])
}

// forbidsText is forbids for a rule on a command's text.
func (p pattern) forbidsText(words []word) certainty {
	if len(words) == 0 {
		return no
	}
	all := texts(words)
	asWritten := strings.Join(all, " ")
	all[0] = programName(words[0])
	if matchText(p.rule.body, asWritten) || matchText(p.rule.body, strings.Join(all, " ")) {
		return yes
	}
	start, _, _ := strings.Cut(p.rule.body, "*")
	for i, w := range words {
		if known := strings.Join(all[:i], " "); !w.fixed {
			if strings.HasPrefix(start, known) || strings.HasPrefix(known, start) {
				return perhaps
			}
			break
		}
	}
	return no
}
