package review

import (
	"slices"
	"strings"

	"sayso/agent/event"
	"sayso/diffview"
	"sayso/diffview/paint"
)

// noteAt returns the wanted note that the keys act on: the one on exactly the range or, without one, on the cursor's row.
func (d *document) noteAt(wanted func(*note) bool) *note {
	f, rows := d.current(), d.selected()
	last := d.cursor.row
	// A line of an earlier round has no notes of its own, and stands for its run.
	for all := d.rows(d.cursor.file); f.foreign(rows[0]) && last+1 < len(all) && all[last+1].Kind == diffview.Changed; {
		last++
	}
	var candidates []*note
	for row := d.cursor.row; row <= last; row++ {
		candidates = append(candidates, d.layoutOf(f).notes[row]...)
	}
	candidates = append(candidates, f.notes...)
	here := f.noteOn(rows)
	for i, n := range candidates {
		under := i < len(candidates)-len(f.notes)
		if wanted(n) && (sameLines(n.Note, here) || !d.ranging && (under || f.covers(n, rows[0]))) {
			return n
		}
	}
	return nil
}

// changeNotes changes a note of the cursor's file, which may fold or unfold lines.
func (d *document) changeNotes(n *note, change func(f *file)) {
	d.ranging = false
	d.relayout(func() {
		change(d.current())
		n.drawn = drawnNote{}
		d.current().notesChanged()
	})
	d.notesUnsaved = true
	d.moved = true
}

// put adds a note if the file does not have it yet. One without text is taken away.
func (f *file) put(n *note) {
	switch has := slices.Contains(f.notes, n); {
	case n.Text == "":
		f.notes = slices.DeleteFunc(f.notes, func(other *note) bool { return other == n })
	case !has:
		f.notes = append(f.notes, n)
	}
}

func (p *Pane) askComment() {
	d := p.doc
	n := d.noteAt((*note).Open)
	switch {
	case n == nil:
		n = &note{Note: d.current().noteOn(d.selected())}
	case n.Number > 0:
		p.askReply(n)
		return
	}
	p.write(&prompt{label: "Comment on " + place(n.Note), enter: "keep"}, writing{n, n.saying}, n.Text)
}

// writing is a note whose words are being typed. with gives the note as it would be with them.
type writing struct {
	*note
	with func(text string) event.Note
}

func (n *note) saying(text string) event.Note {
	changed := n.Note
	changed.Text = text
	changed.Replies = nil
	return changed
}

// write opens a prompt for a note's words. What is typed is stored as it grows, so that a kill does not lose it.
func (p *Pane) write(q *prompt, w writing, text string) {
	d := p.doc
	then := q.submit
	q.writing = &w
	q.prose = true
	q.removable = text != ""
	q.changed = func(string) { d.notesUnsaved = true }
	q.cancel = func() { d.notesUnsaved = true }
	q.submit = func(text string) Outcome {
		d.changeNotes(w.note, func(f *file) {
			w.Note = w.with(text)
			w.trouble = ""
			f.put(w.note)
		})
		if then == nil || text == "" {
			return Outcome{}
		}
		return then(text)
	}
	p.ask(q, text)
}

// askReply adds to a thread that the model has had, or changes the reply that it has not.
func (p *Pane) askReply(n *note) {
	sent, unsent := n.Replies, ""
	if last := len(sent) - 1; n.Unsent() {
		unsent = sent[last].Text
		sent = sent[:last]
	}
	replying := func(text string) event.Note {
		changed := n.Note
		changed.Replies = slices.Clone(sent)
		if text != "" {
			changed.Replies = append(changed.Replies, event.Reply{Text: text})
		}
		return changed
	}
	p.write(&prompt{label: "Reply on " + place(n.Note), enter: "keep"}, writing{n, replying}, unsent)
}

// resolve closes a thread or opens it again: the one on the cursor's row, or else the first in its run.
func (p *Pane) resolve() {
	d := p.doc
	resolvable := func(n *note) bool { return n.theirs() && !n.asking }
	n := d.noteAt(func(n *note) bool { return resolvable(n) && !n.Resolved })
	if n == nil {
		n = d.noteAt(resolvable)
	}
	rows, placed := d.rows(d.cursor.file), d.current().layout.notes
	for i := 0; i < len(rows) && n == nil; i++ {
		if at := slices.IndexFunc(placed[i], resolvable); at >= 0 && rows[i].Run != nil && rows[i].Run == rows[d.cursor.row].Run {
			n = placed[i][at]
		}
	}
	if n == nil {
		p.notice = "There is no comment here."
		return
	}
	// Its lines stay in view, so that the key can be taken back.
	n.Resolved = !n.Resolved
	n.unread = false
	n.keptInView = true
	d.changeNotes(n, func(*file) {})
}

func (p *Pane) askQuestion() {
	d := p.doc
	if p.asking != nil {
		p.refuseText("One question at a time: the last is still being answered.")
		return
	}
	n := d.noteAt((*note).unanswered)
	if n == nil {
		n = &note{Note: d.current().noteOn(d.selected())}
		n.Kind = event.Question
	}
	p.write(&prompt{label: "Ask about " + place(n.Note), enter: "ask", submit: func(string) Outcome {
		n.asking = true
		n.drawn = drawnNote{}
		p.asking = n
		return Outcome{Send: event.Ask{Review: p.review.ID, Question: n.Note}}
	}}, writing{n, n.saying}, n.Text)
}

func (n *note) unanswered() bool {
	return n.Kind == event.Question && !n.Resolved && !n.asking && (len(n.Replies) == 0 || n.trouble != "")
}

// stopAnswer keeps what has come.
func (p *Pane) stopAnswer() Outcome {
	p.asking.trouble = "stopped"
	p.onAnswer(event.AnswerUpdate{Done: true})
	return Outcome{Send: event.Ask{Review: p.review.ID}}
}

func (p *Pane) onAnswer(update event.AnswerUpdate) {
	d, n := p.doc, p.asking
	if update.Done {
		p.asking = nil
	}
	if update.Text != "" {
		if len(n.Replies) == 0 {
			n.Replies = []event.Reply{{Model: true}}
		}
		n.Replies[0].Text += update.Text
	}
	if update.Error != "" {
		n.trouble = update.Error
		n.Replies = nil
	}
	n.asking = !update.Done
	n.drawn = drawnNote{}
	d.notesUnsaved = true
	// The answer stays in view as it grows, unless the user has moved on.
	d.moved = d.moved || slices.Contains(d.layoutOf(d.current()).notes[d.cursor.row], n) && d.top != d.cursor
}

// noteLines draws a note under a row.
func (d *document) noteLines(n *note, row diffview.Row) []paint.Line {
	theme, width, dim := d.look.Theme, d.look.Width, d.outdated || n.rerunning
	margin := ""
	if width >= narrowWidth {
		margin = "        "
	}
	if row.Split && row.Kind == diffview.Changed && !n.Old && width >= 2*narrowWidth {
		margin += paint.Spaces(width / 2) // under the half that it is about
	}
	width -= len(margin)
	if n.drawn.theme == theme && n.drawn.width == width && n.drawn.dim == dim {
		return n.drawn.lines
	}
	var lines []paint.Line
	if n.Kind == event.Finding {
		lines = n.drawFinding(theme, width, dim)
	} else {
		lines = n.draw(theme, width, n.author(row), d.askKey)
	}
	n.drawn = drawnNote{theme, width, dim, indent(margin, lines)}
	return n.drawn.lines
}

func (n *note) draw(theme *paint.Theme, width int, author, askKey string) []paint.Line {
	switch {
	case n.Kind == event.Warning:
		return warningLines([]string{n.Text}, theme, width)
	case n.Resolved:
		return []paint.Line{paint.Line{{Text: "✓ resolved: " + paint.OneLine(n.Text), Style: theme.Dim}}.Truncate(width)}
	}
	lines := said("↳", author, n.Text, theme.Accent, width)
	for _, reply := range n.Replies {
		if reply.Model {
			lines = append(lines, said("↳", "model", reply.Text, theme.Text, width)...)
		} else {
			lines = append(lines, said("↳", "you", reply.Text, theme.Accent, width)...)
		}
	}
	status := func(mark, text string, style paint.Style) []paint.Line {
		return append(lines, hang(paint.Span{Text: mark + " ", Style: style}, prose(text, style, width-2))...)
	}
	switch {
	case n.asking && len(n.Replies) == 0:
		return status("↳", "model: …", theme.Dim)
	case n.unanswered():
		return status("!", strings.TrimSuffix("Not answered: "+strings.TrimRight(n.trouble, "."), ": ")+". "+askKey+" asks again.", theme.Warning)
	case n.Ignored():
		return status("!", "No answer, and no change here.", theme.Warning.Bold())
	case !n.Open() || n.Unsent():
		return lines
	case n.Changed:
		return status("·", "these lines were changed", theme.Dim)
	}
	return status("·", "these lines were not changed", theme.Dim)
}

// author heads a note, and names its lines where the row above does not make them plain.
func (n *note) author(row diffview.Row) string {
	author := "you"
	if n.Kind == event.Question {
		author = "you asked"
	}
	switch {
	case n.stray:
		return author + ", on " + n.Path
	case n.Line != n.EndLine || n.Old && row.Split && row.Kind == diffview.Changed:
		return author + ", on " + place(n.Note)
	}
	return author
}

// said draws one message of a thread.
func said(mark, author, text string, style paint.Style, width int) []paint.Line {
	var lines []paint.Line
	head := paint.Line{{Text: paint.OneLine(author) + ": ", Style: style.Bold()}}
	for paragraph := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
		lines = append(lines, append(head, paint.Span{Text: paint.ExpandTabs(paint.Clean(paragraph)), Style: style}).Wrap(width-2)...)
		head = nil
	}
	return hang(paint.Span{Text: mark + " ", Style: style}, lines)
}
