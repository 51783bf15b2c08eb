package check

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// mostLines is how much of a message stands in a finding. The rest is in the output.
const mostLines = 6

// patterns holds the ways in which tools name a place. A file's name comes before its line, and any text last.
type patterns struct {
	colons, brackets, arrow, eslint            *regexp.Regexp
	goTest, goOutcome, goFrame                 *regexp.Regexp
	rustPanic, pythonFrame, pytestTest, folder *regexp.Regexp
	vitestTest, vitestFrame                    *regexp.Regexp
	// excerpt is the source that compilers draw under a message.
	excerpt *regexp.Regexp
}

var formats = sync.OnceValue(func() patterns {
	const file = `((?:[A-Za-z]:)?[^\s:][^:]*?)`
	return patterns{
		colons:      regexp.MustCompile(`^\s*(?:vet: )?` + file + `:(\d+)(?::\d+)?(?::| -)(?: |$)(.*)`),
		brackets:    regexp.MustCompile(`^` + file + `\((\d+),\d+\): (.+)`),
		arrow:       regexp.MustCompile(`^\s*--> ` + file + `:(\d+):\d+$`),
		eslint:      regexp.MustCompile(`^\s+(\d+):\d+\s+((?:error|warning)\s.*)`),
		goTest:      regexp.MustCompile(`^\s*(?:=== (?:RUN|CONT|NAME)|--- FAIL:) +(\S+)`),
		goOutcome:   regexp.MustCompile(`^\s*--- (?:PASS|SKIP): (\S+)`),
		goFrame:     regexp.MustCompile(`^\t(.+\.go):(\d+)(?: \+0x[0-9a-f]+)?$`),
		rustPanic:   regexp.MustCompile(`^thread '(.*?)'.* panicked at ` + file + `:(\d+):\d+:$`),
		pythonFrame: regexp.MustCompile(`^E?\s+File "(.+)", line (\d+)`),
		pytestTest:  regexp.MustCompile(`^_+ ([^_ ].*?) _+$`),
		vitestTest:  regexp.MustCompile(`^ FAIL  (?:.*? > (.+)|.+)`),
		vitestFrame: regexp.MustCompile(`^ ❯ (?:.* )?(\S+):(\d+):\d+$`),
		folder:      regexp.MustCompile("^g?make(?:\\[\\d+\\])?: (Entering|Leaving) directory [`'](.+)'$"),
		excerpt:     regexp.MustCompile(`^\s*\d*\s+\|`),
	}
})

// Parse finds what a command's output says about lines of the project's files, which are named from root.
// It goes by the shape of the text and not by the command, which may be a script that runs many tools.
func Parse(output, root string, files []string) []Finding {
	p := &parser{patterns: formats(), index: newIndex(root, files), seen: map[Finding]bool{}}
	start := 0
	lines := strings.Split(output, "\n")
	for i, line := range lines {
		// go test names a package only after all that it has to say of it.
		if fields := strings.Split(line, "\t"); len(fields) > 1 && (fields[0] == "FAIL" || fields[0] == "ok  ") {
			pkg, _, _ := strings.Cut(fields[1], " ")
			p.read(lines[start:i], pkg)
			start = i + 1
		}
	}
	p.read(lines[start:], "")
	return p.found
}

type parser struct {
	patterns
	index index
	found []Finding
	seen  map[Finding]bool
	// folders are those that make has entered.
	folders []string

	// lines are being read at the index at. They are about the Go package pkg, if that is set.
	lines []string
	at    int
	pkg   string
	// test is the Go test that is speaking, and passed holds those whose words are only a log.
	test   string
	passed map[string]bool
	// heading is the last line that was not indented: the message for an arrow, and the file for eslint.
	heading string
	// panicked is the message of a Go panic, until a frame of the project has taken it.
	panicked string
}

func (p *parser) read(lines []string, pkg string) {
	p.lines = lines
	p.pkg = pkg
	p.test = ""
	p.panicked = ""
	p.passed = map[string]bool{}
	for _, line := range lines {
		if m := p.goOutcome.FindStringSubmatch(line); m != nil {
			p.passed[m[1]] = true
		}
	}
	for p.at = 0; p.at < len(lines); p.at++ {
		line := lines[p.at]
		if !p.readContext(line) && !p.readStack(line) {
			p.readMessage(line)
		}
		if line != "" && indentOf(line) == 0 {
			p.heading = line
		}
	}
}

// readContext takes in a line that bears on later ones.
func (p *parser) readContext(line string) bool {
	if m := p.goTest.FindStringSubmatch(line); m != nil {
		p.test = m[1]
		return true
	}
	if m := p.folder.FindStringSubmatch(line); m != nil {
		if m[1] == "Entering" {
			p.folders = append(p.folders, m[2])
		} else if len(p.folders) > 0 {
			p.folders = p.folders[:len(p.folders)-1]
		}
		return true
	}
	if strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
		message, _, _ := strings.Cut(line, " [recovered")
		p.panicked = cmp.Or(p.panicked, named(p.test, message))
		return true
	}
	return false
}

// readMessage reads the forms in which a place and its text stand together.
func (p *parser) readMessage(line string) {
	if m := p.arrow.FindStringSubmatch(line); m != nil {
		if !isAside(p.heading) {
			p.add(p.find(m[1]), m[2], p.heading+p.caretLabel())
		}
		return
	}
	if m := p.eslint.FindStringSubmatch(line); m != nil {
		p.add(p.find(p.heading), m[1], strings.Join(strings.Fields(m[2]), " "))
		return
	}
	m := p.brackets.FindStringSubmatch(line)
	if m == nil {
		m = p.colons.FindStringSubmatch(line)
	}
	if m == nil || isAside(m[3]) {
		return
	}
	file := p.find(m[1])
	test := ""
	if indentOf(line) > 0 && p.test != "" {
		test = p.test
		file = cmp.Or(p.index.inPackage(p.pkg, m[1]), file)
	}
	if file == "" || p.passed[test] {
		return
	}
	more := p.following(func(next string) bool {
		return indentOf(next) > indentOf(line) && !p.excerpt.MatchString(next) && !p.goTest.MatchString(next) && !p.isUnderlined(p.at+1)
	})
	p.add(file, m[2], named(test, strings.TrimSpace(m[3]+more)))
}

// isUnderlined reports whether a line is source with carets under it, as mypy --pretty draws it. The review shows that line already.
func (p *parser) isUnderlined(at int) bool {
	return at+1 < len(p.lines) && strings.Contains(p.lines[at+1], "^") && strings.Trim(p.lines[at+1], " ^~") == ""
}

// caretLabel returns what the excerpt after an arrow says at its carets, which for rustc is the useful half.
func (p *parser) caretLabel() string {
	for _, line := range p.lines[p.at+1:] {
		if !p.excerpt.MatchString(line) {
			break
		}
		if marks, label, ok := strings.Cut(line, "^ "); ok && strings.Trim(marks, " |^-_") == "" && !isAside(label) {
			return ": " + label
		}
	}
	return ""
}

// following takes the next lines for as long as they belong to the message, and returns the first few.
func (p *parser) following(belongs func(line string) bool) (text string) {
	for n := 1; p.at+1 < len(p.lines) && strings.TrimSpace(p.lines[p.at+1]) != "" && belongs(p.lines[p.at+1]); n++ {
		p.at++
		if n < mostLines {
			text += "\n" + strings.TrimSpace(p.lines[p.at])
		}
	}
	return text
}

func (p *parser) find(name string) string {
	if len(p.folders) == 0 {
		return p.index.find("", name)
	}
	return p.index.find(p.folders[len(p.folders)-1], name)
}

func (p *parser) add(file, number, text string) {
	line, err := strconv.Atoi(number)
	if f := (Finding{Path: file, Line: line, Text: text}); err == nil && file != "" && line > 0 && text != "" && !p.seen[f] {
		p.seen[f] = true
		p.found = append(p.found, f)
	}
}

// isAside reports whether a message only adds to another.
func isAside(text string) bool {
	return strings.HasPrefix(text, "note:") || strings.HasPrefix(text, "help:")
}

func named(test, text string) string {
	if test == "" || text == "" {
		return cmp.Or(text, test)
	}
	return test + ": " + text
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
