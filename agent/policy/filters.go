package policy

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The programs here take a script, which must be of a kind that can only print.

var formatAssigns = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[-+ #'0-9.*hjlLtz]*n`) })

// printingSed matches scripts of p, d, q, = and s without its w and e flags. A
// bracket must close before the delimiter, as seds differ on one inside it.
var printingSed = sync.OnceValue(func() *regexp.Regexp {
	const (
		expression  = `(?:[^D\\\[\n]|\\[^\n]|\[\^?(?:[^\]\[D\\\n^]|\[:\w+:\])+\])*`
		replacement = `(?:[^D\\\n]|\\[^\n])*`
	)
	delimited := func(template, delimiter string) string { return strings.ReplaceAll(template, "D", delimiter) }
	address := `(?:\d+|\$|\+\d+|` + delimited("D"+expression+"D", "/") + `)`
	actions := `[pdq=]`
	for _, delimiter := range []string{"/", `\|`, "#"} {
		actions += "|s" + delimited("D"+expression+"D"+replacement+"D", delimiter) + `[gpiI\d]*`
	}
	command := ` *(?:` + address + `(?:, *` + address + `)?)? *!?(?:` + actions + `) *`
	return regexp.MustCompile(`^` + command + `(?:;` + command + `)*;?$`)
})

func checkSed(p *part, a arguments) {
	if a.has("-i -I --in-place") {
		p.unsafe(sedEdits(a))
		return
	}
	var scripts []word
	for _, o := range a.options {
		if o.name == "-e" {
			scripts = append(scripts, word{text: o.value})
		}
	}
	if len(scripts) == 0 && len(a.operands) > 0 {
		scripts, a.operands = a.operands[:1], a.operands[1:]
	}
	if !a.only("-e -n -E -r -s -u -z --quiet --regexp-extended") ||
		slices.ContainsFunc(scripts, func(w word) bool { return w.glob != "" || !printingSed().MatchString(w.text) }) {
		p.unsafe("runs a sed script that may do more than print")
		return
	}
	readsFiles(p, a)
}

func sedEdits(a arguments) string {
	files := a.operands
	if !a.has("-e -f --expression --file") && len(files) > 0 {
		files = files[1:]
	}
	if len(files) > 1 && a.operands[0].text == "" { // BSD's -i takes a suffix.
		files = files[1:]
	}
	return "edits " + cmp.Or(listed(texts(files)), "files") + " in place"
}

const awkActs = "runs an awk script that may do more than print"

func checkAwk(p *part, a arguments) {
	if len(a.operands) == 0 || !a.only("-F -v") || a.operands[0].glob != "" {
		p.unsafe(awkActs)
		return
	}
	script := a.operands[0].text
	_, afterPrint, _ := strings.Cut(script, "print")
	if containsAny(strings.ReplaceAll(script, "||", ""), "system getline | @ ARGV ENVIRON SYMTAB") ||
		strings.Contains(afterPrint, ">") || strings.Contains(script, "\\\n") {
		p.unsafe(awkActs)
		return
	}
	readsFiles(p, arguments{operands: a.operands[1:]})
}

func checkJq(p *part, a arguments) {
	for i, operand := range a.operands {
		isData := strings.HasSuffix(operand.text, ".json") && plainText(operand.text, "./-_")
		if !isData && containsAny(strings.ReplaceAll(operand.text, ".env", ""), "env ENV import include modulemeta") {
			p.needs("runs a jq filter that may read the environment or other files")
		}
		if i > 0 || operand.glob != "" {
			p.reads(operand)
		}
	}
}

// containsAny reports whether s holds any of the words of list.
func containsAny(s, list string) bool {
	return slices.ContainsFunc(strings.Fields(list), func(part string) bool { return strings.Contains(s, part) })
}
