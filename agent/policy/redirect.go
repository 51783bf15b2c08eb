package policy

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// devices can be read without touching another file.
const devices = "/dev/null /dev/stdin"

// discards reports whether writing to a name changes no file. A stream's name
// opens whatever the stream is, which a redirection of input can make a file.
func (j *judge) discards(name string) bool {
	return name == "/dev/null" || oneOf(name, "/dev/stdout /dev/stderr") && j.depth == 0 && !strings.Contains(j.source, "<")
}

func writesTo(names []string) string {
	return "writes " + listed(names)
}

// redirect judges one redirection, and notes in c what it writes or feeds in.
func (j *judge) redirect(c *command, r *syntax.Redirect, at folders) {
	span := j.span(r)
	j.inside(r, at)
	// To a POSIX sh, &> ends the command, and the words after it are another.
	if r.N != nil && !isNumber(r.N.Value) || (r.Op == syntax.RdrAll || r.Op == syntax.AppAll) && j.depth == 0 && span.End < c.span.End {
		j.unsure(span, "has a redirection that shells read in different ways")
	}
	targets := j.words(r.Word)
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		j.feed(c, span, hereDocument(r))
	case syntax.WordHdoc:
		j.feed(c, span, readWord(r.Word))
	case syntax.DplIn, syntax.DplOut:
		if target := r.Word.Lit(); target != "-" && !isNumber(target) {
			j.open(c, span, targets, at, true)
		}
	default:
		c.piped = c.piped && r.Op != syntax.RdrIn
		j.open(c, span, targets, at, r.Op != syntax.RdrIn)
	}
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

func hereDocument(r *syntax.Redirect) word {
	if r.Hdoc == nil {
		return word{fixed: true}
	}
	text := r.Hdoc.Lit()
	return word{text: text, fixed: text != ""}
}

func (j *judge) feed(c *command, span Span, text word) {
	c.input = append(c.input, text)
	if !text.fixed {
		j.unsure(span, "takes input that is not known until it runs")
	}
}

func (j *judge) open(c *command, span Span, targets []word, at folders, write bool) {
	for _, dir := range at {
		p := &part{judge: j, span: span, dir: dir}
		for _, target := range j.expand(dir, targets) {
			switch {
			case !target.fixed:
				j.unsure(span, unknownYet(target))
			case j.discards(target.text):
			case write:
				c.write(p.changes(target), span)
			case strings.HasPrefix(target.text, "/dev/tcp/") || strings.HasPrefix(target.text, "/dev/udp/"):
				j.unsure(span, "opens a network connection")
			default:
				p.reads(target)
			}
		}
		if len(p.outside) > 0 && !j.covered {
			j.findings = append(j.findings, finding{span: span, reasons: []string{readsOutside(p.outside)}, offer: j.readOffers(p.outside)})
		}
	}
}
