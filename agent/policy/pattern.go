package policy

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// pattern is a parsed bash rule.
type pattern struct {
	rule Rule
	// env holds leading assignments, and writes the files that output may be sent to.
	env, words []word
	writes     []string
	// open is set by a final wildcard.
	open bool
	// operands is set by a final ARG...
	operands bool
}

// operandsWildcard stands for any further arguments that are not options.
const operandsWildcard = "ARG..."

// plainOperand reports whether a word cannot be, become, or name a file of, options.
func plainOperand(w word) bool {
	return w.fixed && strings.IndexAny(w.text, "-+@") != 0 && (w.glob == "" || strings.IndexAny(w.text, "*?") != 0)
}

func parse(source string) (*syntax.File, error) {
	return syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(source), "")
}

func parsePattern(body string) (pattern, error) {
	file, err := parse(body)
	if err != nil {
		return pattern{}, err
	}
	errShape := errors.New("it must hold one command, so give each part of a list or pipe its own rule")
	if len(file.Stmts) != 1 || file.Stmts[0].Background || file.Stmts[0].Negated {
		return pattern{}, errShape
	}
	var p pattern
	switch cmd := file.Stmts[0].Cmd.(type) {
	case *syntax.CallExpr:
		p.env, p.words = readAssignments(body, cmd.Assigns), readWords(body, cmd.Args...)
	case *syntax.DeclClause:
		p.words = readDeclaration(body, cmd)
	default:
		return pattern{}, errShape
	}
	for _, redirect := range file.Stmts[0].Redirs {
		p.writes = append(p.writes, readWord(redirect.Word).text)
	}
	if last := len(p.words) - 1; last >= 0 && p.words[last].text == "*" && p.words[last].glob != "" {
		p.words, p.open = p.words[:last], true
	} else if last > 0 && p.words[last].text == operandsWildcard {
		p.words, p.open, p.operands = p.words[:last], true, true
	}
	if slices.ContainsFunc(p.words, func(w word) bool { return w.glob != "" && strings.Contains(w.text, "*") }) {
		return pattern{}, errors.New("* must stand alone at the end, as in bash(go test *); quote it to mean the character")
	}
	return p, nil
}

func patterns(rules []Rule) []pattern {
	var all []pattern
	for _, rule := range rules {
		if rule.kind == textRule {
			all = append(all, pattern{rule: rule})
		}
		if rule.kind != bashRule {
			continue
		}
		if p, err := parsePattern(rule.body); err == nil {
			p.rule = rule
			all = append(all, p)
		}
	}
	return all
}

// everything reports whether the pattern is bash(*).
func (p pattern) everything() bool { return p.open && len(p.words)+len(p.env) == 0 }

func sameWord(a, b word) bool { return a.text == b.text && a.fixed == b.fixed }

// allows reads the pattern strictly. Its wildcard counts only if wild is set.
func (p pattern) allows(c command, words []word, wild bool) bool {
	if p.open {
		if !wild || len(words) < len(p.words) {
			return false
		}
		if p.operands && slices.ContainsFunc(words[len(p.words):], func(w word) bool { return !plainOperand(w) }) {
			return false
		}
		words = words[:len(p.words)]
	}
	return slices.EqualFunc(p.words, words, sameWord) &&
		!slices.ContainsFunc(c.env, func(w word) bool { return !slices.Contains(p.env, w) }) &&
		!slices.ContainsFunc(c.writes, func(name string) bool { return !slices.Contains(p.writes, name) })
}

// certainty says whether a deny rule matches.
type certainty int

const (
	no certainty = iota
	perhaps
	yes
)

// forbids reads the pattern loosely: the program may have a path, and options may stand anywhere.
func (p pattern) forbids(words []word) certainty {
	switch {
	case p.rule.kind == textRule:
		return p.forbidsText(words)
	case p.everything():
		return yes
	case len(words) == 0 || len(p.words) == 0:
		return no
	case !words[0].fixed || words[0].glob != "":
		return perhaps
	case programName(words[0]) != programName(p.words[0]):
		return no
	}
	args := words[1:]
	flags := slices.DeleteFunc(slices.Clone(p.words[1:]), func(w word) bool { return !w.isFlag() })
	match := p.operandsMatch(args)
	switch {
	case match == no:
		return no
	case !slices.ContainsFunc(flags, func(flag word) bool { return !hasFlag(args, flag.text) }):
		return match
	case !allFixed(args):
		return perhaps
	}
	return no
}

func (p pattern) operandsMatch(args []word) certainty {
	wanted := slices.DeleteFunc(slices.Clone(p.words[1:]), word.isFlag)
	for i, arg := range args {
		switch {
		case len(wanted) == 0 && p.open:
			return yes
		case len(wanted) > 0 && arg.text == wanted[0].text:
			wanted = wanted[1:]
		case arg.isFlag():
		case i > 0 && args[i-1].isFlag() && len(wanted) > 0: // It may be the option's value.
		case !arg.fixed, arg.glob != "" && len(wanted) > 0:
			return perhaps
		default:
			return no
		}
	}
	if len(wanted) > 0 {
		return no
	}
	return yes
}

// hasFlag finds an option among args, also with a value, and short ones however they are grouped.
func hasFlag(args []word, flag string) bool {
	var letters strings.Builder
	for _, arg := range args {
		if name, _, _ := strings.Cut(arg.text, "="); name == flag || arg.text == flag {
			return true
		}
		if arg.isFlag() && arg.text[1] != '-' {
			letters.WriteString(arg.text[1:])
		}
	}
	return flag[1] != '-' && strings.Trim(flag[1:], letters.String()) == ""
}
