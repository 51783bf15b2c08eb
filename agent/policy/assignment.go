package policy

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A variable steers which programs run, or which files they read, if its name
// is, starts with or ends with one of these.
const (
	steeringNames = "ENV IFS CC CXX CPP LD AR AS FC MAKE RUSTC RUSTDOC PS4 PWD OLDPWD TMPDIR MAGIC GLOBIGNORE POSIXLY_CORRECT " +
		"GOENV GOWORK GOTOOLCHAIN GOCACHEPROG GOAUTH MAKEFILES BROWSER VISUAL EXECIGNORE " +
		"RANDOM SRANDOM SECONDS OPTIND HISTCMD LINENO MAILCHECK" // bash evaluates what these are given.
	steeringStarts = "LD_ DYLD_ GIT_ BASH XDG_ RIPGREP_ GREP_ LESS SSH_ PYTHON PYTEST_ PERL RUBY NPM_ YARN_ CARGO_ RUSTUP_ PIP_ UV_ GH_"
	steeringEnds   = "PATH HOME ROOT SHELL OPTS OPTIONS FLAGS PROXY PAGER EDITOR WRAPPER CONFIG COMMAND CMD"
)

// harmless reports whether NAME=value can be ignored when a command is judged.
func harmless(assignment word) bool {
	name, value, _ := strings.Cut(assignment.text, "=")
	name = strings.ToUpper(name)
	if strings.HasPrefix(name, "LC_") || name == "LANG" { // In some encodings, a backslash can be part of a letter.
		if !oneOf(value, "C POSIX") && !strings.HasSuffix(value, ".UTF-8") {
			return false
		}
	}
	return assignment.fixed && !assignment.isFlag() && plainText(name, "_") &&
		plainText(value, "_-.,") && !strings.HasPrefix(value, "-") && !oneOf(name, steeringNames) &&
		!slices.ContainsFunc(strings.Fields(steeringStarts), func(start string) bool { return strings.HasPrefix(name, start) }) &&
		!slices.ContainsFunc(strings.Fields(steeringEnds), func(end string) bool { return strings.HasSuffix(name, end) })
}

// plainText reports whether s holds only ASCII letters, digits and the characters in extra.
func plainText(s, extra string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune(extra, r)
	})
}

func readAssignments(source string, assignments []*syntax.Assign) []word {
	var words []word
	for _, a := range assignments {
		value := word{fixed: true}
		if a.Value != nil {
			value = readWord(a.Value)
		}
		switch {
		case !value.fixed || a.Append || a.Index != nil || a.Array != nil:
			span := spanOf(a, source)
			words = append(words, word{text: source[span.Start:span.End]})
		case a.Name == nil:
			words = append(words, word{text: value.text, fixed: true})
		case a.Naked:
			words = append(words, word{text: a.Name.Value, fixed: true})
		default:
			words = append(words, word{text: a.Name.Value + "=" + value.text, fixed: true})
		}
	}
	return words
}

// readDeclaration reads export and its like as a plain command.
func readDeclaration(source string, clause *syntax.DeclClause) []word {
	words := append([]word{{text: clause.Variant.Value, fixed: true}}, readAssignments(source, clause.Args)...)
	if last := &words[len(words)-1]; last.text == "*" {
		last.glob = "*"
	}
	return words
}
