package policy

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	maxNesting = 4
	// maxDepth bounds how deep substitutions, subshells and blocks may stand in one another.
	maxDepth   = 50
	maxFolders = 8
	// maxInspected bounds the scripts that launchers in one line may be handed.
	maxInspected = 100
	// maxOpeners keeps the parser, which recurses, from exhausting the stack.
	maxOpeners = 20_000
)

// folders holds every folder that the shell may be in.
type folders []string

func (f folders) with(more folders) folders {
	all := slices.Concat(f, more)
	slices.Sort(all)
	return slices.Compact(all)
}

// exit says where the shell may be after a statement succeeds, and after it fails.
type exit struct{ ok, failed folders }

func (e exit) either() folders { return e.ok.with(e.failed) }

// judge walks one script: the line itself, or a string in it that a shell will run.
type judge struct {
	Policy
	*report
	allow, deny []pattern
	source      string
	// covered is set when a rule allows the whole script, bar what destroys work.
	covered bool
	// depth counts the scripts around this one, and outer is where it stands in the line.
	depth int
	outer Span
	// repositories remembers what git said of each folder.
	repositories map[string]repository
	// bound holds the variables of the loops that are being unrolled.
	bound map[string]string
	spent *effort
}

// effort counts the work done for a whole line.
type effort struct{ scripts, rounds int }

func newJudge(p Policy, line string) *judge {
	j := &judge{
		Policy: p, report: &report{}, allow: patterns(p.Allow), deny: patterns(p.Deny),
		source: line, repositories: map[string]repository{}, spent: &effort{},
	}
	j.covered = slices.ContainsFunc(j.allow, pattern.everything)
	return j
}

// nested returns a judge for a script that the command at span runs.
func (j *judge) nested(script string, span Span) *judge {
	inner := *j
	inner.source = script
	inner.depth++
	inner.outer = span
	inner.bound = nil
	return &inner
}

func spanOf(node syntax.Node, source string) Span {
	end := min(int(node.End().Offset()), len(source))
	return Span{min(int(node.Pos().Offset()), end), end}
}

func (j *judge) span(node syntax.Node) Span {
	if j.depth > 0 {
		return j.outer
	}
	return spanOf(node, j.source)
}

func (j *judge) add(w weight, span Span, reason string) {
	j.findings = append(j.findings, finding{weight: w, span: span, reasons: []string{reason}})
}

// doubt notes that a deny rule may match.
func (j *judge) doubt(span Span, reason string) {
	j.add(doubtful, span, reason)
	j.mayBeDenied = true
}

// unsure notes something that is not understood, and so may do anything.
func (j *judge) unsure(span Span, reason string) {
	j.writers = append(j.writers, finding{span: span, reasons: []string{reason}})
	if !j.covered {
		j.add(unlisted, span, reason)
	}
}

const (
	uncheckable = "cannot be checked against your deny rules"
	tooDeep     = "is nested too deeply to follow"
)

// hidden notes code that cannot be seen, which a deny rule might be about.
func (j *judge) hidden(span Span, reason string) {
	j.unsure(span, reason)
	if len(j.deny) > 0 {
		j.doubt(span, uncheckable)
	}
}

func (j *judge) script(at folders) {
	whole := Span{0, len(j.source)}
	if j.depth > 0 {
		whole = j.outer
	}
	if j.depth > maxNesting || strings.Count(j.source, "(")+strings.Count(j.source, "{") > maxOpeners {
		j.hidden(whole, tooDeep)
		return
	}
	for _, rule := range j.deny {
		// Only the whole line can match a rule that holds a pipe or a list.
		if rule.rule.kind == textRule && strings.ContainsAny(rule.rule.body, "|&;<>") && matchText(rule.rule.body, strings.TrimSpace(j.source)) {
			j.add(denied, whole, forbidden(rule.rule, "this command"))
		}
	}
	file, err := parse(j.source)
	if err != nil {
		j.hidden(whole, "is not valid shell ("+err.Error()+")")
		return
	}
	if deeperThan(file, maxDepth) {
		j.hidden(whole, tooDeep)
		return
	}
	if ambiguous(file, j.source) {
		j.hidden(whole, "has characters that shells read in different ways")
	}
	j.list(file.Stmts, at)
}

// deeperThan counts statements and expansions within one another. A list or a pipe is one level however long it is.
func deeperThan(file *syntax.File, limit int) bool {
	depths := []int{0}
	deep := false
	syntax.Walk(file, func(node syntax.Node) bool {
		depth := depths[len(depths)-1]
		switch node := node.(type) {
		case nil:
			depths = depths[:len(depths)-1]
			return true
		case *syntax.Stmt:
			if _, isList := node.Cmd.(*syntax.BinaryCmd); !isList {
				depth++
			}
		case *syntax.ParamExp:
			depth++
		}
		if deep = deep || depth > limit; !deep {
			depths = append(depths, depth)
		}
		return !deep
	})
	return deep
}

// ambiguous looks for the places where the parser and a real shell may disagree on what is code.
func ambiguous(file *syntax.File, source string) bool {
	found := strings.ContainsFunc(source, func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' }) ||
		strings.Contains(source, "$\\\n")
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Comment:
			before := source[:spanOf(node, source).Start]
			glued := before != "" && !strings.ContainsAny(before[len(before)-1:], " \t\n") || strings.HasSuffix(before, "\\\n")
			found = found || glued || strings.HasSuffix(strings.TrimSuffix(node.Text, "\n"), `\`)
		case *syntax.Redirect:
			found = found || node.Hdoc != nil && node.Word.Lit() != "" && strings.Contains(source, "\\\n")
		}
		return !found
	})
	return found
}

func (j *judge) list(stmts []*syntax.Stmt, at folders) exit {
	last := exit{at, at}
	for _, stmt := range stmts {
		last = j.statement(stmt, last.either(), false)
	}
	return last
}

func (j *judge) statement(stmt *syntax.Stmt, at folders, piped bool) exit {
	if len(at) > maxFolders {
		j.unsure(j.span(stmt), "changes folder too often to follow")
		at = at[:maxFolders]
	}
	c := command{span: j.span(stmt), piped: piped, seen: len(j.findings)}
	if stmt.Cmd != nil {
		c.span = j.span(stmt.Cmd)
	}
	for _, redirect := range stmt.Redirs {
		j.redirect(&c, redirect, at)
	}
	var out exit
	switch cmd := stmt.Cmd.(type) {
	case nil:
		out = j.command(c, at)
	case *syntax.CallExpr:
		j.inside(cmd, at)
		c.env = j.assignments(cmd)
		c.words = j.words(cmd.Args...)
		out = j.command(c, at)
	case *syntax.DeclClause:
		j.inside(cmd, at)
		c.words = readDeclaration(j.source, cmd)
		out = j.command(c, at)
	default:
		if len(c.writes) > 0 {
			j.unsure(c.writeSpan, writesTo(c.writes))
		}
		out = j.compound(cmd, at, c.piped)
		if len(stmt.Redirs) > 0 {
			out.failed = out.failed.with(at)
		}
	}
	switch {
	case stmt.Background:
		return exit{at, at}
	case stmt.Negated:
		return exit{out.failed, out.ok}
	}
	return out
}

func (j *judge) compound(cmd syntax.Command, at folders, piped bool) exit {
	switch cmd := cmd.(type) {
	case *syntax.BinaryCmd:
		return j.binary(cmd, at, piped)
	case *syntax.Block:
		return j.list(cmd.Stmts, at)
	case *syntax.Subshell:
		j.list(cmd.Stmts, at)
	case *syntax.IfClause:
		condition := j.list(cmd.Cond, at)
		after := j.list(cmd.Then, condition.ok).either().with(condition.failed)
		if cmd.Else != nil {
			after = after.with(j.compound(cmd.Else, condition.failed, false).either())
		}
		return exit{after, after}
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			after := j.statement(cmd.Stmt, at, false).either()
			return exit{after, after}
		}
	case *syntax.ForClause:
		if !j.unroll(cmd, at) {
			j.opaque(cmd, "runs a loop", at)
		}
	case *syntax.WhileClause:
		j.opaque(cmd, "runs a loop", at)
	default:
		j.opaque(cmd, "uses shell code whose effect is not known beforehand", at)
	}
	return exit{at, at}
}

// opaque notes a construct that is not followed, and judges the commands in it all the same.
func (j *judge) opaque(cmd syntax.Command, reason string, at folders) {
	j.unsure(j.span(cmd), reason)
	j.inside(cmd, at)
}

func (j *judge) binary(cmd *syntax.BinaryCmd, at folders, piped bool) exit {
	left := j.statement(cmd.X, at, piped)
	switch cmd.Op {
	case syntax.AndStmt:
		right := j.statement(cmd.Y, left.ok, false)
		return exit{right.ok, right.failed.with(left.failed)}
	case syntax.OrStmt:
		right := j.statement(cmd.Y, left.failed, false)
		return exit{right.ok.with(left.ok), right.failed}
	}
	j.statement(cmd.Y, at, true)
	return exit{at, at}
}

// inside judges the statements within node: a loop's body, or the substitutions in words.
func (j *judge) inside(node syntax.Node, at folders) {
	syntax.Walk(node, func(node syntax.Node) bool {
		stmt, ok := node.(*syntax.Stmt)
		if ok {
			at = at.with(j.statement(stmt, at, false).either())
		}
		return !ok
	})
}
