package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sayso/agent/event"
	"sayso/diffview"
	"sayso/diffview/diff"
)

// comment is a remark on some lines of a file or, with Line 0, on all of it.
type comment = event.Note

// commentOn returns a comment without text about the rows. It is about the proposal's
// lines, unless all that the rows change is removed.
func (f *file) commentOn(rows []diffview.Row) comment {
	var adds, removes bool
	for _, r := range rows {
		adds = adds || r.Kind == diffview.Changed && r.New >= 0
		removes = removes || r.Kind == diffview.Changed && r.Old >= 0
	}
	c := comment{Path: f.Path, Old: removes && !adds}
	for _, r := range rows {
		if line := lineOf(r, c.Old); line > 0 {
			c.Line, c.EndLine = cmp.Or(c.Line, line), line
		}
	}
	if c.Line > 0 {
		c.Quote = quote(f.side(c.Old)[c.Line-1 : c.EndLine])
	}
	return c
}

// lineOf returns the row's line on one side, counted from 1, or 0.
func lineOf(r diffview.Row, old bool) int {
	if old {
		return r.Old + 1
	}
	return r.New + 1
}

func (f *file) side(old bool) []diff.Line {
	if old {
		return f.Old
	}
	return f.New
}

func quote(lines []diff.Line) string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.Text
	}
	return strings.Join(texts, "\n")
}

// covers reports whether the comment is about the row.
func covers(c comment, r diffview.Row) bool {
	if c.Line == 0 {
		return r.Kind == diffview.Title
	}
	line := lineOf(r, c.Old)
	return c.Line <= line && line <= c.EndLine
}

// standsUnder reports whether the row is the one under which the comment is drawn.
func standsUnder(c comment, r diffview.Row) bool {
	return covers(c, r) && lineOf(r, c.Old) == c.EndLine && r.Part == 0
}

// putComment adds a comment in place of any on the same lines. Without text, it only removes.
func (f *file) putComment(c comment) {
	f.comments = slices.DeleteFunc(f.comments, func(other comment) bool { return sameLines(c, other) })
	if c.Text != "" {
		f.comments = append(f.comments, c)
	}
	slices.SortStableFunc(f.comments, func(a, b comment) int { return a.Line - b.Line })
}

func sameLines(a, b comment) bool {
	return a.Old == b.Old && a.Line == b.Line && a.EndLine == b.EndLine
}

// adopt takes over comments that were made on another version of the file.
func (f *file) adopt(comments []comment) {
	for _, c := range comments {
		c = f.anchor(c)
		if i := slices.IndexFunc(f.comments, func(other comment) bool { return sameLines(c, other) }); i >= 0 {
			c.Text = f.comments[i].Text + "; " + c.Text
		}
		f.putComment(c)
	}
	f.rows = nil
}

// anchor moves a comment to the nearest lines that read as its Quote. If they are gone it
// stays as near as it can, and the Quote still tells the model what was meant.
func (f *file) anchor(c comment) comment {
	lines := f.side(c.Old)
	if c.Line <= 0 || len(lines) == 0 || len(f.Hunks) == 0 {
		c.Line, c.EndLine, c.Old = 0, 0, false
		return c
	}
	quoted := strings.Split(c.Quote, "\n")
	found := 0
	for at := 1; at+len(quoted)-1 <= len(lines); at++ {
		same := slices.EqualFunc(lines[at-1:at-1+len(quoted)], quoted, func(l diff.Line, text string) bool { return l.Text == text })
		if same && (found == 0 || at-c.Line < c.Line-found) {
			found = at
		}
	}
	if found > 0 {
		c.Line, c.EndLine = found, found+len(quoted)-1
		return c
	}
	c.Line = min(c.Line, len(lines))
	c.EndLine = min(max(c.EndLine, c.Line), len(lines))
	return c
}

// pinned lists the lines of New under which comments stand, so that no fold hides one.
func (f *file) pinned() []int {
	var lines []int
	for _, c := range f.comments {
		line := c.EndLine - 1
		if c.Old {
			for _, h := range f.Hunks {
				if h.OldEnd < c.EndLine {
					line = c.EndLine - 1 + h.NewEnd - h.OldEnd
				}
			}
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return lines
}

// place names what a comment is about.
func place(c comment) string {
	age := ""
	if c.Old {
		age = "old "
	}
	switch c.Line {
	case 0:
		return "the file"
	case c.EndLine:
		return fmt.Sprintf("%sline %d", age, c.Line)
	}
	return fmt.Sprintf("%slines %d-%d", age, c.Line, c.EndLine)
}

func (p *Pane) askComment() {
	f, rows := p.doc.current(), p.doc.selected()
	c := f.commentOn(rows)
	for _, other := range f.comments {
		if sameLines(c, other) || !p.doc.ranging && covers(other, rows[0]) {
			c = other
			if standsUnder(other, rows[0]) {
				break
			}
		}
	}
	p.ask(&prompt{label: "Comment on " + place(c), enter: "keep", prose: true, removable: c.Text != "", submit: func(text string) Outcome {
		c.Text = text
		f.putComment(c)
		p.doc.ranging = false
		p.doc.moved = true
		return Outcome{}
	}}, c.Text)
}

// comments returns all the comments, for a verdict.
func (p *Pane) comments() []comment {
	if p.doc == nil {
		return p.review.Notes
	}
	var all []comment
	for _, f := range p.doc.files {
		all = append(all, f.comments...)
	}
	return append(all, p.doc.strays...)
}
