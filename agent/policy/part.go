package policy

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"sayso/tools/workspace"
)

// command is one simple command of a line.
type command struct {
	span Span
	// env holds the assignments before the words.
	env, words []word
	// writes names the files that output is sent to, and writeSpan shows the last of them.
	writes    []string
	writeSpan Span
	// input holds here-documents. piped says that the input is another command's output.
	input []word
	piped bool
	// seen is how many findings there were before its substitutions were judged.
	seen int
}

func (c *command) write(name string, span Span) {
	if !slices.Contains(c.writes, name) {
		c.writes = append(c.writes, name)
		c.writeSpan = span
	}
}

// part is the judging of one command.
type part struct {
	*judge
	span  Span
	dir   string
	piped bool
	// args is the command as the shell would start it in dir.
	args []word
	// outside holds the files beyond the workspace that it may not read yet. leaves is set by those that it may, too.
	outside []workspace.Path
	leaves  bool
	// gitHub is set if it reads from GitHub.
	gitHub bool
	// concern says what else needs approval, also adds to that, and mayWrite says that it is not read-only.
	concern, also string
	mayWrite      bool
	// danger says how the command destroys work.
	danger string
}

// needs notes a reason to ask about a command that still cannot write.
func (p *part) needs(reason string) {
	if p.concern == "" {
		p.concern = reason
	}
}

// unsafe notes why a command is not read-only.
func (p *part) unsafe(reason string) {
	if !p.mayWrite {
		p.concern = reason
		p.mayWrite = true
	}
}

// acts notes that a command is not read-only, by its effect if that is known.
func (p *part) acts(otherwise string) { p.unsafe(cmp.Or(p.effect(p.args), otherwise)) }

func (p *part) warn(danger string) {
	if danger != "" {
		p.danger = danger
		if !slices.Contains(p.warnings, danger) {
			p.warnings = append(p.warnings, danger)
		}
	}
}

func (j *judge) command(c command, at folders) exit {
	layers := unwrap(&c)
	words := layers[len(layers)-1]
	p := &part{judge: j, span: c.span, piped: c.piped}
	if j.rebinds(c, words) {
		p.unsafe("sets a variable in a loop")
	}
	c.env = slices.DeleteFunc(c.env, harmless)
	explained := len(j.findings) > c.seen
	for _, layer := range layers {
		p.checkDenied(layer)
	}
	p.warn(p.dangerOf(words, at))
	if len(c.env) > 0 {
		name, _, _ := strings.Cut(c.env[0].text, "=")
		p.unsafe("sets " + excerpt(name) + ", which can change what a program does")
		if len(words) > 0 {
			p.also = p.effect(words)
		}
	}
	out := exit{at, at}
	if script, ok := shellScript(words); ok && len(c.env) == 0 {
		inner := j.nested(script, c.span)
		inner.covered = j.covered || j.granted(c, layers, true)
		inner.script(at)
	} else if len(words) > 0 {
		out.ok = p.run(c, words, at)
		if len(layers) > 1 { // Only some wrappers let cd move the shell.
			out.ok = out.ok.with(at)
		}
	}
	// Where a substitution needs approval, that is the part to point at.
	if explained && !allFixed(words) && oneOf(systemProgram(words[0]), "echo ls cat") {
		p.span = Span{}
	}
	p.conclude(c, layers)
	return out
}

// run judges words in each folder, and returns where the shell is if they succeed.
func (p *part) run(c command, words []word, at folders) folders {
	p.launches(words, c.input, at)
	var after folders
	for _, dir := range at {
		p.dir = dir
		p.args = p.expand(dir, words)
		p.examine(p.args)
		if p.mayWrite {
			p.mentions(p.args)
			p.forRepository = p.forRepository || p.meantForRepository(p.args)
		}
		after = after.with(destinations(p, p.args))
	}
	return after
}

// destinations follows cd, which goes by the text of a path and, failing that, by its links.
func destinations(p *part, args []word) folders {
	if args[0].text != "cd" || len(args) != 2 || !args[1].fixed || args[1].isFlag() {
		return folders{p.dir}
	}
	byText := filepath.Clean(join(p.dir, args[1].text))
	p.names(word{text: byText, fixed: true})
	if !strings.Contains(args[1].text, "..") {
		return folders{byText}
	}
	byLinks, _ := p.locate(args[1].text)
	return folders{byText, byLinks.Abs}
}

// conclude turns what is known of a command into a finding, unless a rule allows it.
func (p *part) conclude(c command, layers [][]word) {
	words := layers[len(layers)-1]
	wild := p.danger == "" && allFixed(words)
	// A wildcard is for a command that acts, or a yes to a read would cover more.
	exact := !wild || !p.mayWrite
	f := finding{weight: unlisted, span: p.span, reasons: slices.DeleteFunc([]string{p.also, p.concern}, func(s string) bool { return s == "" })}
	if len(c.writes) > 0 {
		f.span = c.writeSpan
		if p.concern != "" {
			f.span = Span{min(c.span.Start, c.writeSpan.Start), max(c.span.End, c.writeSpan.End)}
		}
		f.reasons = append(f.reasons, writesTo(c.writes))
		p.mayWrite = true
	}
	if p.mayWrite {
		p.writers = append(p.writers, f)
	}
	if p.gitHub && slices.Contains(p.Deny, readGitHub) {
		p.add(denied, p.span, forbidden(readGitHub, "this command"))
	}
	if len(f.reasons) == 0 && !p.leaves && !p.gitHub || p.covered && p.danger == "" || p.granted(c, layers, wild) {
		return
	}
	reasons, rules := p.access()
	if len(f.reasons) == 0 && rules != nil {
		f.offer = rules
	} else {
		f.offer = p.offer(c, words, exact)
	}
	f.reasons = append(f.reasons, reasons...)
	if len(p.args) == 2 && p.args[0].text == "cd" && !p.mayWrite {
		reason := "works in " + excerpt(p.args[1].text) + " outside the workspace"
		f.move = &finding{span: f.span, reasons: []string{reason}, offer: p.offer(c, words, true)}
	}
	p.findings = append(p.findings, f)
}

// access says what a command reads beyond the workspace without leave, and returns the rules that would give it.
func (p *part) access() (reasons []string, rules []Rule) {
	switch {
	case p.gitHub && !slices.Contains(p.Allow, readGitHub):
		return []string{"reads from GitHub with your login"}, []Rule{readGitHub}
	case len(p.outside) > 0:
		return []string{readsOutside(p.outside)}, p.readOffers(p.outside)
	}
	return nil, nil
}

// granted reports whether an allow rule covers the command, with or without its wrappers.
func (j *judge) granted(c command, layers [][]word, wild bool) bool {
	return slices.ContainsFunc(j.allow, func(rule pattern) bool {
		return slices.ContainsFunc(layers, func(words []word) bool { return rule.allows(c, words, wild) })
	})
}

func (p *part) checkDenied(words []word) {
	for _, rule := range p.deny {
		switch rule.forbids(words) {
		case yes:
			p.add(denied, p.span, forbidden(rule.rule, "this command"))
		case perhaps:
			p.doubt(p.span, "may turn out to match the deny rule "+rule.rule.String())
		case no:
		}
	}
}

// excerpt shortens a piece of a command for use in a sentence.
func excerpt(text string) string {
	const limit = 60
	if line, _, more := strings.Cut(text, "\n"); more || len(line) > limit {
		return strings.ToValidUTF8(line[:min(len(line), limit)], "") + "…"
	}
	return text
}
