// Package patch reads the envelope of apply_patch, in which some models are trained to write their edits.
package patch

import (
	"errors"
	"fmt"
	"strings"

	"sayso/tools/splice"
)

// Action is what a section does to its file.
type Action string

// The actions, as a patch spells them.
const (
	Add    Action = "Add"
	Delete Action = "Delete"
	Update Action = "Update"
)

// Section is the part of a patch about one file.
type Section struct {
	Action Action
	Path   string
	// Content is set for Add. MoveTo, Chunks or both are set for Update.
	Content string
	MoveTo  string
	Chunks  []splice.Chunk
}

const (
	begin     = "*** Begin Patch"
	end       = "*** End Patch"
	endOfFile = "*** End of File"
	moveTo    = "*** Move to:"
)

// Parse reads a patch, which may still be wrapped in the lines of a here-document.
func Parse(input string) ([]Section, error) {
	input = strings.TrimSpace(strings.ReplaceAll(input, "\r\n", "\n"))
	if body, ok := hereDocument(input); ok {
		input = strings.TrimSpace(body)
	}
	lines := strings.Split(input, "\n")
	if strings.TrimSpace(lines[0]) != begin {
		return nil, fmt.Errorf("its first line must be %q", begin)
	}
	if strings.TrimSpace(lines[len(lines)-1]) != end {
		return nil, fmt.Errorf("its last line must be %q", end)
	}
	p := &parser{lines: lines[:len(lines)-1], at: 1}
	var sections []Section
	for p.skipBlank(); p.at < len(p.lines); p.skipBlank() {
		section, err := p.section()
		if err != nil {
			return nil, err
		}
		sections = append(sections, section)
	}
	if len(sections) == 0 {
		return nil, errors.New("it names no file")
	}
	return sections, nil
}

// Paths returns the file of each section, also of a patch that is not valid.
func Paths(input string) (paths []string) {
	for line := range strings.Lines(input) {
		if section, ok := header(line); ok {
			paths = append(paths, section.Path)
		}
	}
	return paths
}

type parser struct {
	lines []string
	at    int
}

func (p *parser) skipBlank() {
	for p.at < len(p.lines) && strings.TrimSpace(p.lines[p.at]) == "" {
		p.at++
	}
}

// take moves over the next line if it starts with prefix, and returns its rest.
func (p *parser) take(prefix string) (rest string, ok bool) {
	if p.at < len(p.lines) {
		if rest, ok = strings.CutPrefix(p.lines[p.at], prefix); ok {
			p.at++
		}
	}
	return rest, ok
}

func (p *parser) fault(want string) error {
	return fmt.Errorf("line %d is %.80q, where it needs %s", p.at+1, p.lines[p.at], want)
}

func header(line string) (Section, bool) {
	for _, action := range []Action{Add, Delete, Update} {
		if name, ok := strings.CutPrefix(line, "*** "+string(action)+" File:"); ok {
			return Section{Action: action, Path: strings.TrimSpace(name)}, true
		}
	}
	return Section{}, false
}

func (p *parser) section() (Section, error) {
	s, ok := header(strings.TrimSpace(p.lines[p.at]))
	if !ok || s.Path == "" {
		return s, p.fault(`"*** Add File: PATH", "*** Update File: PATH" or "*** Delete File: PATH" (each line of a new file starts with +)`)
	}
	p.at++
	switch s.Action {
	case Add:
		var content strings.Builder
		for line, ok := p.take("+"); ok; line, ok = p.take("+") {
			content.WriteString(line + "\n")
		}
		s.Content = content.String()
	case Update:
		if name, ok := p.take(moveTo); ok {
			s.MoveTo = strings.TrimSpace(name)
		}
		for !p.sectionEnds() {
			chunk, err := p.chunk()
			if err != nil {
				return s, err
			}
			s.Chunks = append(s.Chunks, chunk)
		}
		if len(s.Chunks) == 0 && s.MoveTo == "" {
			return s, fmt.Errorf("the section for %s has no lines", s.Path)
		}
	case Delete:
	}
	return s, nil
}

// sectionEnds looks past empty lines, which are context only inside a section.
func (p *parser) sectionEnds() bool {
	for _, line := range p.lines[p.at:] {
		if line != "" {
			_, ok := header(line)
			return ok
		}
	}
	return true
}

// lineNumbers is the start of a unified diff's hunk, which some models write out of habit.
var lineNumbers = lazily(`^-\d+(,\d+)? \+\d+(,\d+)? @@.*`)

func (p *parser) chunk() (c splice.Chunk, err error) {
	first := p.at
	for anchor, ok := p.take("@@"); ok; anchor, ok = p.take("@@") {
		if anchor = strings.TrimPrefix(anchor, " "); strings.TrimSpace(anchor) != "" && !lineNumbers().MatchString(anchor) {
			c.Anchors = append(c.Anchors, anchor)
		}
	}
	for ; p.at < len(p.lines); p.at++ {
		line := p.lines[p.at]
		if _, next := header(line); next || strings.HasPrefix(line, "@@") {
			break
		}
		if strings.TrimRight(line, " \t") == endOfFile {
			c.AtEnd = true
			p.at++
			p.skipBlank()
			break
		}
		if line == "" {
			line = " "
		}
		if sign := line[0]; sign != ' ' && sign != '+' && sign != '-' {
			return c, p.fault("a space, + or - at its start")
		}
		c.Lines = append(c.Lines, splice.ChunkLine{Sign: line[0], Text: line[1:]})
	}
	if len(c.Lines) == 0 {
		return c, fmt.Errorf("the chunk at line %d has no lines", first+1)
	}
	return c, nil
}
