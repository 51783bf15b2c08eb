package policy

import (
	"slices"
	"strings"
)

// reader describes a program that writes nothing, so long as check agrees.
type reader struct {
	grammar
	check func(*part, arguments)
}

// findReader is the table of read-only programs.
func findReader(name string) (reader, bool) {
	switch name {
	case "true", "false", ":", "pwd", "sleep", "seq", "basename", "dirname", "uname", "whoami", "id", "nproc", "which", "type", "tr",
		"exit", "break", "continue":
		return reader{check: func(*part, arguments) {}}, true
	case "ls":
		return reader{grammar{banned: "-L --dereference"}, listsNames}, true
	case "stat", "realpath", "readlink", "df":
		return reader{check: listsNames}, true
	case "du":
		return reader{grammar{banned: "-L -X --dereference --files0-from --exclude-from"}, listsNames}, true
	case "tree":
		return reader{grammar{banned: "-o -R -l -H --fromfile --fromtabfile --infofile --gitfile --hintro --houtro"}, listsNames}, true
	case "cat", "tac", "nl", "rev", "head", "tail", "comm", "cmp", "paste", "fold", "column", "od", "hexdump":
		return reader{check: readsFiles}, true
	case "wc":
		return reader{grammar{banned: "--files0-from"}, readsFiles}, true
	case "md5sum", "sha1sum", "sha256sum", "shasum", "cksum":
		return reader{grammar{banned: "-c --check"}, readsFiles}, true
	case "cut":
		return reader{grammar{valued: "-d -f -c -b --delimiter --fields --characters --bytes --output-delimiter"}, readsFiles}, true
	case "file":
		return reader{grammar{banned: "-C -f -m -M -z -Z -p --compile --files-from --magic-file --uncompress-noreport --preserve-date"}, readsFiles}, true
	case "sort":
		return reader{grammar{"-t -k", "-o -T --output --temporary-directory --compress-program --files0-from --random-source"}, readsFiles}, true
	case "uniq":
		return reader{check: checkUniq}, true
	case "date":
		return reader{grammar{"-d", "-s -f -r --set --file --reference"}, checkDate}, true
	case "diff":
		return reader{grammar{banned: "-l -X --paginate --from-file --to-file --exclude-from"}, checkDiff}, true
	case "grep", "egrep", "fgrep":
		return reader{grammar{grepValued, grepBanned}, checkGrep}, true
	case "rg":
		return reader{grammar{ripgrepValued, ripgrepBanned}, checkRipgrep}, true
	case "sed":
		return reader{grammar{valued: "-e"}, checkSed}, true
	case "awk":
		return reader{grammar{valued: "-F -v"}, checkAwk}, true
	case "jq":
		return reader{grammar{banned: "-f -L --from-file --library-path --run-tests"}, checkJq}, true
	}
	return reader{}, false
}

// examine decides whether a command is read-only, and judges the files that it reads.
func (p *part) examine(words []word) {
	name, args := systemProgram(words[0]), words[1:]
	if i := slices.IndexFunc(words, func(w word) bool { return !w.fixed && (name != "echo" || !w.printable) }); i >= 0 {
		p.unsafe(unknownYet(words[i]))
		p.also = p.effect(words)
		return
	}
	if r, ok := findReader(name); ok {
		if sorted, refused := r.sort(args); refused != "" {
			p.unsafe(moreThanReads(name, refused))
		} else {
			r.check(p, sorted)
		}
		return
	}
	switch {
	case name == "git":
		p.git(args)
	case name == "gh" && onlyReadsGitHub(args):
		p.gitHub = true
	case name == "find":
		p.find(args)
	case name == "test" || name == "[":
		p.test(args)
	case name == "cd" && len(args) == 1 && !strings.HasPrefix(args[0].text, "-"):
		p.names(args[0])
	case !harmlessBuiltin(name, args) && !p.inspects(name, args):
		p.acts("runs " + excerpt(leadingWords(words)))
	}
}

// leadingWords returns a program and what look like its verbs.
func leadingWords(words []word) string {
	n := 1
	for n < min(len(words), 3) && !words[n].isFlag() && plainText(words[n].text, "-") {
		n++
	}
	return strings.Join(texts(words[:n]), " ")
}

func unknownYet(w word) string {
	return "uses " + excerpt(w.text) + ", which is not known until it runs"
}

func moreThanReads(program, option string) string {
	return "runs " + program + " with " + excerpt(option) + ", which can do more than read"
}

func harmlessBuiltin(name string, args []word) bool {
	switch name {
	case "echo":
		return true
	case "printf": // -v and %n assign, and the name that they assign to can hold code.
		return len(args) > 0 && !args[0].isFlag() && args[0].glob == "" && !formatAssigns().MatchString(args[0].text)
	case "command":
		return len(args) > 0 && oneOf(args[0].text, "-v -V")
	case "export":
		return len(args) > 0 && !slices.ContainsFunc(args, func(w word) bool { return !harmless(w) })
	case "set":
		return len(args) > 0 && !slices.ContainsFunc(args, func(w word) bool { return !oneOf(w.text, "-e -u -x -o -eu -ex -eux -eo -euo -euxo pipefail") })
	}
	return false
}

func listsNames(p *part, a arguments) {
	for _, operand := range a.operands {
		p.names(operand)
	}
}

func readsFiles(p *part, a arguments) {
	for _, operand := range a.operands {
		p.reads(operand)
	}
}

func checkUniq(p *part, a arguments) {
	if len(a.operands) > 1 {
		p.unsafe("writes " + excerpt(a.operands[1].text))
	}
	readsFiles(p, a)
}

func checkDate(p *part, a arguments) {
	if slices.ContainsFunc(a.operands, func(w word) bool { return !strings.HasPrefix(w.text, "+") }) {
		p.unsafe("may set the clock")
	}
}

func checkDiff(p *part, a arguments) {
	for _, operand := range a.operands {
		p.sweep(p.reads(operand).Abs, true, func(string, bool) bool { return false })
	}
}

// findRunners are the actions of find that run a command.
const findRunners = "-exec -execdir -ok -okdir"

func (p *part) find(args []word) {
	starts := true
	for _, arg := range args {
		if oneOf(arg.text, findRunners+" -delete -fprint -fprint0 -fprintf -fls -files0-from -follow -L -f -D --") {
			p.unsafe(findEffect(arg.text))
			return
		}
		leading := oneOf(arg.text, "-H -P -E -X -d -s -x") || strings.HasPrefix(arg.text, "-O")
		if starts = starts && (leading || !arg.isFlag()); starts && !leading {
			p.names(arg)
		}
	}
}

func findEffect(option string) string {
	switch {
	case option == "-delete":
		return "deletes the files that it finds"
	case oneOf(option, findRunners):
		return "runs a command on the files that it finds"
	}
	return moreThanReads("find", option)
}

func (p *part) test(args []word) {
	for _, arg := range args {
		if oneOf(arg.text, "-v -R") { // The name of a variable can hold code.
			p.unsafe(moreThanReads("test", arg.text))
		} else if !arg.isFlag() {
			p.names(arg)
		}
	}
}
