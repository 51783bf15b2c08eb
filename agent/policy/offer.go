package policy

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	maxOffer = 200

	// withVerbs are programs whose first argument says what they do.
	withVerbs = "git go cargo npm pnpm yarn bun deno make just task mvn gradle gradlew dotnet swift zig mix bundle rake composer " +
		"pip pip3 uv poetry npx bunx golangci-lint ruff bazel docker podman kubectl terraform gh"
	// deeperVerbs need one more word to say it.
	deeperVerbs = "run exec x dlx tool mod pip compose stash remote worktree submodule pr issue repo"
	// checkers do much the same whatever their arguments.
	checkers = "pytest tox jest vitest mocha rspec phpunit ctest tsc mypy pyright eslint prettier black flake8 pylint " +
		"gofmt goimports staticcheck rustfmt shellcheck mkdir touch"
	interpreters = shells + " python python3 node ruby perl php"
)

// stem returns how many leading words say what a command does, or 0 if all of them matter.
func stem(words []word) int {
	plain := func(n int) int {
		if len(words) < n || slices.ContainsFunc(words[1:n], word.isFlag) {
			return 0
		}
		return n
	}
	name := programName(words[0])
	switch {
	case oneOf(name, checkers):
		return 1
	case oneOf(name, "python python3") && len(words) > 2 && words[1].text == "-m":
		return 3
	case oneOf(name, withVerbs) && len(words) > 1 && oneOf(words[1].text, deeperVerbs):
		return plain(3)
	case oneOf(name, withVerbs), oneOf(name, interpreters):
		return plain(2)
	}
	return 0
}

// offer returns the narrowest rule that is worth keeping for a command, if there is one.
func offer(c command, words []word, exact bool) []Rule {
	// A rule cannot say what a program is fed.
	if len(c.input) > 0 || len(words) > 0 && oneOf(programName(words[0]), interpreters) && (len(words) == 1 || c.piped) {
		return nil
	}
	var parts []string
	for _, assignment := range c.env {
		parts = append(parts, quoteAssignment(assignment))
	}
	n := 0
	if len(words) > 0 && !exact {
		n = stem(words)
	}
	for i, w := range words {
		if n > 0 && i == n {
			break
		}
		if i > 0 && words[0].text == "export" {
			parts = append(parts, quoteAssignment(w))
		} else {
			parts = append(parts, quote(w))
		}
	}
	if n > 0 {
		parts = append(parts, "*")
	}
	for _, name := range c.writes {
		parts = append(parts, ">", quote(word{text: name, fixed: true}))
	}
	rule := Rule{bashRule, strings.Join(parts, " ")}
	p, err := parsePattern(rule.body)
	if err != nil || !p.allows(c, words, !exact) || len(rule.body) > maxOffer || strings.Contains(rule.body, "\n") {
		return nil
	}
	return []Rule{rule}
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
