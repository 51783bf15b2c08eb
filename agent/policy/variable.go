package policy

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxRounds bounds the rounds of all the loops in a line that are judged one by one.
const maxRounds = 1000

// local reports whether a variable can only hold what the line itself puts there, and steers no program.
func (j *judge) local(name string) bool {
	return name != "" && name[0] >= 'a' && name == strings.ToLower(name) &&
		harmless(word{text: name + "=", fixed: true}) && j.Getenv(name) == ""
}

// plainVariable returns the name in $name or ${name}, or "".
func (j *judge) plainVariable(part syntax.WordPart) string {
	param, ok := part.(*syntax.ParamExp)
	if !ok || param.Param == nil {
		return ""
	}
	span := spanOf(param, j.source)
	name := param.Param.Value
	if text := j.source[span.Start:span.End]; text != "$"+name && text != "${"+name+"}" {
		return ""
	}
	return name
}

// printable reports whether parts are made of text, $?, local variables, and the output of commands, which are judged by themselves.
func (j *judge) printable(parts []syntax.WordPart, quoted bool) bool {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			// Braces can join a variable's name to what follows, and a lone $ can start one.
			if !quoted && strings.ContainsAny(part.Value, "{$") {
				return false
			}
		case *syntax.SglQuoted:
			if part.Dollar {
				return false
			}
		case *syntax.CmdSubst:
			if part.Backquotes || part.TempFile || part.ReplyVar {
				return false
			}
		case *syntax.DblQuoted:
			if part.Dollar || !j.printable(part.Parts, true) {
				return false
			}
		default:
			if name := j.plainVariable(part); name != "?" && !j.local(name) {
				return false
			}
		}
	}
	return true
}

// words reads a command's words, with the variables of the loops around it filled in.
func (j *judge) words(nodes ...*syntax.Word) (words []word) {
	for _, node := range nodes {
		read := readWords(j.source, node)
		if !allFixed(read) && j.printable(node.Parts, false) {
			read[0].printable = true
			if filled, fixed := readBraces(&syntax.Word{Parts: j.fill(node.Parts, false)}); fixed {
				read = filled
			}
		}
		words = append(words, read...)
	}
	return words
}

func (j *judge) fill(parts []syntax.WordPart, quoted bool) []syntax.WordPart {
	parts = slices.Clone(parts)
	for i, part := range parts {
		if inner, ok := part.(*syntax.DblQuoted); ok {
			parts[i] = &syntax.DblQuoted{Parts: j.fill(inner.Parts, true)}
		}
		value, bound := j.bound[j.plainVariable(part)]
		switch {
		case bound && quoted:
			parts[i] = &syntax.Lit{Value: strings.ReplaceAll(value, `\`, `\\`)}
		case bound && value != "" && plainText(value, "._-/"): // Any other may be split, or matched against files.
			parts[i] = &syntax.SglQuoted{Value: value}
		}
	}
	return parts
}

// assignments reads what stands before a command's words. Where no command follows, it leaves out
// local variables: what uses one is judged there.
func (j *judge) assignments(call *syntax.CallExpr) []word {
	return readAssignments(j.source, slices.DeleteFunc(slices.Clone(call.Assigns), func(a *syntax.Assign) bool {
		_, bound := j.bound[a.Name.Value]
		return len(call.Args) == 0 && !bound && j.local(a.Name.Value) && a.Index == nil && a.Value != nil && j.printable(a.Value.Parts, false)
	}))
}

// rebinds reports whether a command may give a loop's variable another value.
func (j *judge) rebinds(c command, words []word) bool {
	return len(j.bound) > 0 && (len(words) == 0 && len(c.env) > 0 || len(words) > 0 && systemProgram(words[0]) == "export")
}

// unroll judges each round of a loop over a fixed list. Unless all of them only read, it notes nothing and reports false.
func (j *judge) unroll(loop *syntax.ForClause, at folders) bool {
	list, ok := loop.Loop.(*syntax.WordIter)
	if !ok || loop.Select || !list.InPos.IsValid() || !j.local(list.Name.Value) {
		return false
	}
	if _, bound := j.bound[list.Name.Value]; bound {
		return false
	}
	round := *j
	round.report = &report{}
	round.bound = map[string]string{}
	maps.Copy(round.bound, j.bound)
	round.inside(list, at)
	for _, dir := range at {
		for _, value := range j.expand(dir, j.words(list.Items...)) {
			if j.spent.rounds++; !value.fixed || j.spent.rounds > maxRounds {
				return false
			}
			round.bound[list.Name.Value] = value.text
			if after := round.list(loop.Do, at).either(); len(round.writers) > 0 || !slices.Equal(after, at.with(nil)) {
				return false
			}
		}
	}
	j.findings = append(j.findings, round.findings...)
	j.mayBeDenied = j.mayBeDenied || round.mayBeDenied
	return len(round.writers) == 0
}
