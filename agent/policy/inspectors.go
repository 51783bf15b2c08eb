package policy

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The programs here do not read their options as getopt does, so only forms that are spelt out count as read-only.

// lsofArgument leaves out a host after -i, whose name would be looked up.
var lsofArgument = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(-[anPpt]+|-[anPt]*i[46]?(?i:tcp|udp)?(:\d+)?|(?i:tcp|udp)?:?\d+|-sTCP:LISTEN)$`)
})

// inspects reports whether a command is one of those forms, and then judges the files that it reads.
func (p *part) inspects(name string, args []word) bool {
	all := func(args []word, ok func(string) bool) bool {
		return !slices.ContainsFunc(args, func(w word) bool { return !ok(w.text) })
	}
	switch name {
	case "go":
		return len(args) == 1 && args[0].text == "version" || len(args) > 0 && args[0].text == "env" &&
			all(args[1:], func(text string) bool { return text == "-json" || plainText(text, "_") })
	case "ps": // Other forms, and mixtures of these, show each process's environment.
		return len(args) == 0 || len(args) == 1 && oneOf(args[0].text, "aux auxw auxww ax -A -e -ef") ||
			len(args) == 2 && args[0].text == "-p" && isNumber(args[1].text)
	case "lsof":
		return len(args) > 0 && all(args, lsofArgument().MatchString)
	case "gofmt":
		files, ok := afterOptions(args, "-l -d -e -s", "")
		for _, file := range files {
			p.sweep(p.reads(file).Abs, true, func(name string, isDir bool) bool { return !isDir && !strings.HasSuffix(name, ".go") })
		}
		return ok
	case "xxd": // It writes to a second file.
		files, ok := afterOptions(args, "-a -b -e -i -p -u", "-c -g -l -s")
		readsFiles(p, arguments{operands: files})
		return ok && len(files) < 2
	}
	return false
}

// afterOptions returns the operands, if only the given switches, and options with a number, stand among args.
func afterOptions(args []word, switches, numbered string) (operands []word, ok bool) {
	for len(args) > 0 && oneOf(args[0].text, switches+" "+numbered) {
		if oneOf(args[0].text, numbered) {
			if args = args[1:]; len(args) == 0 || !isNumber(args[0].text) {
				return nil, false
			}
		}
		args = args[1:]
	}
	if slices.ContainsFunc(args, word.isFlag) {
		return nil, false
	}
	return args, true
}
