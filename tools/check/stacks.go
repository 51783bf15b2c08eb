package check

import (
	"path"
	"path/filepath"
	"strings"
)

// readStack puts a crash on its innermost frame that is in the project.
func (p *parser) readStack(line string) bool {
	if m := p.goFrame.FindStringSubmatch(line); m != nil {
		if file := p.goFile(m[1]); file != "" && p.panicked != "" {
			p.add(file, m[2], p.panicked)
			p.panicked = ""
		}
		return true
	}
	if m := p.rustPanic.FindStringSubmatch(line); m != nil {
		message := p.following(func(next string) bool {
			return !strings.HasPrefix(next, "note: ") && !strings.HasPrefix(next, "stack backtrace:")
		})
		p.add(p.find(m[2]), m[3], named(m[1], strings.TrimSpace(message)))
		return true
	}
	if p.pythonFrame.MatchString(line) {
		p.readTraceback()
		return true
	}
	if m := p.pytestTest.FindStringSubmatch(line); m != nil {
		p.readPytest(m[1])
		return true
	}
	if m := p.vitestTest.FindStringSubmatch(line); m != nil {
		p.readVitest(m[1])
		return true
	}
	return false
}

// readTraceback reads Python's frames, and the exception that ends them.
func (p *parser) readTraceback() {
	var file, number string
	for ; p.at < len(p.lines); p.at++ {
		line := p.lines[p.at]
		if m := p.pythonFrame.FindStringSubmatch(line); m != nil && p.find(m[1]) != "" {
			file = p.find(m[1])
			number = m[2]
		} else if line != "" && indentOf(line) == 0 {
			p.add(file, number, line)
			return
		}
	}
}

// readPytest reads one test's report, in which frames come before or after the lines of the error.
func (p *parser) readPytest(test string) {
	var (
		file, number string
		message      []string
	)
	for ; p.at+1 < len(p.lines); p.at++ {
		line := p.lines[p.at+1]
		if p.pytestTest.MatchString(line) || strings.HasPrefix(line, "===") || strings.HasPrefix(line, "---") {
			break
		}
		m := p.pythonFrame.FindStringSubmatch(line)
		if m == nil && indentOf(line) == 0 {
			m = p.colons.FindStringSubmatch(line)
		}
		switch {
		case m != nil && p.find(m[1]) != "":
			file = p.find(m[1])
			number = m[2]
		case m == nil && strings.HasPrefix(line, "E   ") && len(message) < mostLines:
			message = append(message, strings.TrimSpace(line[1:]))
		}
	}
	p.add(file, number, named(test, strings.Join(message, "\n")))
}

// readVitest reads one test's report: the error's line, perhaps a diff, and then frames from the innermost.
func (p *parser) readVitest(test string) {
	message := ""
	for ; p.at+1 < len(p.lines); p.at++ {
		line := p.lines[p.at+1]
		if p.vitestTest.MatchString(line) || strings.HasPrefix(line, "⎯") {
			return
		}
		if m := p.vitestFrame.FindStringSubmatch(line); m != nil && p.find(m[1]) != "" {
			p.add(p.find(m[1]), m[2], named(test, message))
			return
		}
		if message == "" {
			message = line
		}
	}
}

// goFile finds a frame's file. With -trimpath that is named by its import path, which starts like the tested package's.
func (p *parser) goFile(name string) string {
	if filepath.IsAbs(name) || path.IsAbs(name) {
		return p.find(name)
	}
	if module, _, _ := strings.Cut(p.pkg, "/"); !strings.HasPrefix(name, module+"/") || strings.Contains(name, "@") {
		return ""
	}
	return p.index.inPackage(path.Dir(name), path.Base(name))
}
