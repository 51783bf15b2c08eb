package policy

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const maxOffer = 200

// widen splits a command into the words that a rule keeps, and the wildcard that stands for the rest.
func (p *part) widen(words []word) (kept []word, wildcard string) {
	a, n := recognise(words)
	switch a.width {
	case anyArguments:
		return words[:n], "*"
	case anyOperands:
		end := len(words)
		for end > n && plainOperand(words[end-1]) {
			end--
		}
		// What follows an option may be its value, as in --emit stdout, unless it is a path.
		if end > n && end < len(words) && !strings.ContainsAny(words[end].text, "./") && !p.exists(join(p.dir, words[end].text)) {
			end++
		}
		return words[:end], operandsWildcard
	default:
		return words, ""
	}
}

// offer returns the narrowest rule that is worth keeping for a command, if there is one.
func (p *part) offer(c command, words []word, exact bool) []Rule {
	// A rule cannot say what a program is fed.
	if len(c.input) > 0 || len(words) > 0 && oneOf(programName(words[0]), interpreters) && (len(words) == 1 || c.piped) {
		return nil
	}
	var parts []string
	for _, assignment := range c.env {
		parts = append(parts, quoteAssignment(assignment))
	}
	kept := words
	wildcard := ""
	if len(words) > 0 && !exact {
		kept, wildcard = p.widen(words)
	}
	for i, w := range kept {
		if i > 0 && words[0].text == "export" {
			parts = append(parts, quoteAssignment(w))
		} else {
			parts = append(parts, quote(w))
		}
	}
	if wildcard != "" {
		parts = append(parts, wildcard)
	}
	for _, name := range c.writes {
		parts = append(parts, ">", quote(word{text: name, fixed: true}))
	}
	rule := Rule{bashRule, strings.Join(parts, " ")}
	parsed, err := parsePattern(rule.body)
	if err != nil || !parsed.allows(c, words, wildcard != "") || len(rule.body) > maxOffer || strings.Contains(rule.body, "\n") {
		return nil
	}
	return []Rule{rule}
}

// withNew appends those of more that list does not hold yet.
func withNew[T comparable](list []T, more ...T) []T {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func quoteAssignment(w word) string {
	name, value, ok := strings.Cut(w.text, "=")
	if !ok || !w.fixed {
		return quote(w)
	}
	return name + "=" + quote(word{text: value, fixed: true})
}

func quote(w word) string {
	if !w.fixed || w.isFlag() && plainText(w.text, "-_=./,:") {
		return w.text
	}
	quoted, err := syntax.Quote(w.text, syntax.LangBash)
	if err != nil {
		return w.text // The rule will not parse back, and so is not offered.
	}
	return quoted
}
