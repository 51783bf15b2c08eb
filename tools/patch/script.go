package patch

import (
	"regexp"
	"strings"
	"sync"
)

var (
	invocation = lazily(`^(?:cd[ \t]+('[^']*'|"[^"$\\` + "`" + `]*"|[\pL\pN_./@+~-]+)[ \t]*&&\s*)?apply_?patch[ \t]*<<`)
	opening    = lazily(`^<<-?[ \t]*['"\\]?([^\s'"\\;&|<>]+)['"]?[ \t]*\r?\n`)
)

// lazily keeps the compiling of an expression out of start-up.
func lazily(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// FromScript returns the patch of a shell script that does nothing but hand one to apply_patch, and the folder that
// it changes to first, if any. The patch is taken literally, whether or not its delimiter is quoted.
func FromScript(script string) (dir, input string, ok bool) {
	script = strings.TrimSpace(script)
	match := invocation().FindStringSubmatch(script)
	if match == nil {
		return "", "", false
	}
	input, ok = hereDocument(script[len(match[0])-len("<<"):])
	return strings.Trim(match[1], `'"`), input, ok
}

// hereDocument returns the body of a here-document that makes up all of text.
func hereDocument(text string) (body string, ok bool) {
	match := opening().FindStringSubmatch(text)
	if match == nil {
		return "", false
	}
	body, ok = strings.CutSuffix(text[len(match[0]):], "\n"+match[1])
	return body, ok && !strings.Contains(body, "\n"+match[1]+"\n")
}
