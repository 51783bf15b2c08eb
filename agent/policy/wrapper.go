package policy

import (
	"slices"
	"strings"
)

const (
	shells = "sh bash dash zsh ksh fish"
	// launchers run a command that stands somewhere among their arguments.
	launchers = shells + " sudo doas su runuser env exec command builtin time timeout nice nohup stdbuf setsid ionice chrt taskset " +
		"flock chroot unshare strace busybox script xargs parallel watch find eval trap npx bunx uv poetry bundle"
	// maxLaunched bounds how far into a launcher's arguments its command is looked for.
	maxLaunched = 200
)

// unwrap returns a command, then each command within it whose wrapper changes
// nothing that matters. What env assigns is added to c.env.
func unwrap(c *command) [][]word {
	layers := [][]word{c.words}
	for words := c.words; len(words) > 1 && len(layers) <= maxNesting; {
		n := wrapperLength(words)
		if n == 0 || n >= len(words) || words[n].isFlag() ||
			slices.ContainsFunc(words[:n], func(w word) bool { return !w.fixed || w.glob != "" }) {
			break
		}
		if systemProgram(words[0]) == "env" {
			c.env = append(c.env, words[1:n]...)
		}
		words = words[n:]
		layers = append(layers, words)
	}
	return layers
}

// wrapperLength returns how many words a wrapper in its plain form takes up, or 0.
func wrapperLength(words []word) int {
	n := 1
	switch systemProgram(words[0]) {
	case "command", "time", "nohup":
	case "env":
		for n < len(words) && !words[n].isFlag() && strings.Contains(words[n].text, "=") {
			n++
		}
	case "nice":
		if words[1].text == "-n" {
			n += 2
		}
	case "timeout":
		for n < len(words) && oneOf(words[n].text, "-s -k") {
			n += 2
		}
		if n < len(words) && words[n].isFlag() {
			return 0
		}
		n++
	default:
		return 0
	}
	return n
}

// shellScript returns the script of a plain sh -c, which can be judged in the command's place.
func shellScript(words []word) (string, bool) {
	if len(words) != 3 || !oneOf(systemProgram(words[0]), "sh bash") || !oneOf(words[1].text, "-c -lc -ec -euc") {
		return "", false
	}
	script := words[2]
	// sh may not be bash, and would end a command at &>.
	return script.text, script.fixed && script.glob == "" && !script.isFlag() && !strings.Contains(script.text, "&>")
}

// launches holds deny rules and warnings against whatever a launcher might run.
// Its options are not known, so every argument is tried as the command's start.
func (p *part) launches(words, input []word, at folders) {
	name := programName(words[0])
	if !oneOf(name, launchers) || name == "command" && len(words) > 1 && oneOf(words[1].text, "-v -V") {
		return
	}
	if len(words) > maxLaunched {
		p.hidden(p.span, "is too long to follow")
		return
	}
	if name == "find" { // Only what follows an action such as -exec is a command.
		action := slices.IndexFunc(words, func(w word) bool { return oneOf(w.text, findRunners) })
		if action < 0 {
			return
		}
		words = words[action:]
	}
	var fed []word
	for i, w := range words {
		if w.fixed && oneOf(programName(w), "xargs parallel") {
			fed = []word{{text: "…"}}
		}
		if i > 0 && !oneOf(name, shells) {
			p.checkDenied(slices.Concat(words[i:], fed))
			p.warn(p.dangerOf(words[i:], at))
		}
		for _, script := range scripts(words[i:], input) {
			p.inspect(script, at)
		}
	}
}

// scripts returns the shell code that a program is handed.
func scripts(words, input []word) []word {
	name, args := programName(words[0]), words[1:]
	switch {
	case oneOf(name, "eval watch"):
		return []word{{text: strings.Join(texts(args), " "), fixed: allFixed(args)}}
	case oneOf(name, "trap parallel"):
		return args
	case !oneOf(name, shells+" su runuser flock script env"):
		return nil
	}
	i := slices.IndexFunc(args, func(w word) bool {
		return oneOf(w.text, "-S --command --split-string") || w.isFlag() && w.text[1] != '-' && strings.Contains(w.text, "c")
	})
	switch {
	case i >= 0:
		return args[i+1:]
	case !oneOf(name, shells):
		return nil
	case len(input) > 0:
		return input
	case !slices.ContainsFunc(args, func(w word) bool { return w.text != "" && w.text[0] != '-' && w.text != "/dev/stdin" }):
		return []word{{}} // It reads its script from a pipe.
	}
	return nil
}

// inspect looks in a script for what no allow rule lifts. The command that runs it asks anyway.
func (p *part) inspect(script word, at folders) {
	if p.spent.scripts++; !script.fixed || p.spent.scripts > maxInspected {
		if len(p.deny) > 0 {
			p.doubt(p.span, uncheckable)
		}
		return
	}
	inner := p.nested(script.text, p.span)
	inner.report = &report{}
	inner.script(at)
	p.findings = append(p.findings, atLeast(inner.findings, secret)...)
	p.mayBeDenied = p.mayBeDenied || inner.mayBeDenied
	for _, warning := range inner.warnings {
		p.warn(warning)
	}
}
