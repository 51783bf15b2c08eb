package review

import (
	"cmp"
	"fmt"
	"path"

	"sayso/agent/event"
	"sayso/diffview"
	"sayso/diffview/paint"
	"sayso/ui/label"
)

// header says how much is ticked and how much has not been on screen, in the most words that fit.
func (p *Pane) header() paint.Line {
	var line paint.Line
	for _, terse := range []bool{false, true} {
		line = nil
		for _, fact := range p.facts(terse) {
			line = append(line, paint.Span{Text: " · ", Style: p.theme.Faint}, fact)
		}
		title := paint.Line{{Text: " " + paint.OneLine(cmp.Or(p.review.Title, "Review")), Style: p.theme.Accent.Bold()}}
		if terse {
			title = title.Truncate(max(p.width-line.Width(), 5))
		}
		if line = append(title, line...); line.Width() <= p.width {
			break
		}
	}
	for _, place := range p.places() {
		if room := p.width - paint.Width(place) - 1; line.Width()+1 <= room {
			line = append(line.Pad(room, paint.Style{}), paint.Span{Text: place, Style: p.theme.Dim})
			break
		}
	}
	return line.Truncate(p.width)
}

func (p *Pane) facts(terse bool) []paint.Span {
	var facts []paint.Span
	add := func(holds bool, style paint.Style, long, short string) {
		if terse {
			long = short
		}
		if holds && long != "" {
			facts = append(facts, paint.Span{Text: long, Style: style})
		}
	}
	if q := p.request; q != nil && p.doc == nil {
		add(len(q.texts) > 1, p.theme.Text, label.Count(len(q.texts), "line"), "")
		add(q.unseen() > 0, p.theme.Warning, label.Count(q.unseen(), "line")+" not seen yet", fmt.Sprintf("%d unseen", q.unseen()))
	}
	if p.doc == nil {
		return facts
	}
	t, comments := p.doc.tally(), p.openComments()
	ticked, shortTicked := fmt.Sprintf("%d of %s ticked", t.ticked, label.Count(t.hunks, "hunk")), fmt.Sprintf("%d/%d ticked", t.ticked, t.hunks)
	if t.partly > 0 {
		ticked, shortTicked = fmt.Sprintf("%s, %d in part", ticked, t.partly), fmt.Sprintf("%d+%d~/%d ticked", t.ticked, t.partly, t.hunks)
	}
	add(p.review.Purpose == event.ForKeeping, p.theme.Warning, "already on disk", "on disk")
	add(p.review.Purpose == event.ForViewing, p.theme.Text, "read-only", "")
	add(len(p.doc.files) > 1, p.theme.Text, label.Count(len(p.doc.files), "file"), "")
	add(p.doc.tickable, p.theme.Text, ticked, shortTicked)
	add(!p.doc.tickable, p.theme.Text, label.Count(t.hunks, "hunk"), label.Count(t.hunks, "hunk"))
	add(t.unseen > 0, p.theme.Warning, fmt.Sprintf("%d not seen yet", t.unseen), fmt.Sprintf("%d unseen", t.unseen))
	add(comments > 0, p.theme.Accent, label.Count(comments, "comment"), "")
	return facts
}

const shortestName = 7

// places says where the cursor is, in ever fewer words.
func (p *Pane) places() []string {
	if text := p.text(); text != nil {
		return []string{text.Position()}
	}
	if p.doc == nil {
		return nil
	}
	f, row := p.doc.current(), p.doc.row(p.doc.cursor)
	name := paint.OneLine(f.Path)
	if row.Kind == diffview.Title {
		return []string{name, path.Base(name)}
	}
	rest := count([]bool{f.Rest != ""})
	hunk := fmt.Sprintf("hunk %d of %d", row.Hunk+1+rest, len(f.Hunks)+rest)
	if len(p.doc.files) > 1 && p.areas.list.height+p.areas.strip.height == 0 {
		// Nothing else on screen may be naming the file.
		return []string{path.Base(name) + " · " + hunk, path.Base(name), shorten(name, shortestName)}
	}
	return []string{name + " · " + hunk, path.Base(name) + " · " + hunk, hunk}
}
