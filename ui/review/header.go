package review

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"sayso/agent/event"
	"sayso/diffview"
	"sayso/diffview/diff/phrase"
	"sayso/diffview/paint"
)

// fact is an entry of the header. As room runs out, those of the lowest rank take their short form first.
type fact struct {
	long, short string
	style       paint.Style
	rank        int
}

// header says how much is ticked and how much is still to be read, in the most words that fit.
func (p *Pane) header() paint.Line {
	const ranks, titleRank = 7, 2
	title := paint.Line{{Text: " " + paint.OneLine(cmp.Or(p.review.Title, "Review")), Style: p.theme.Accent.Bold()}}
	facts := p.facts()
	var line paint.Line
	for rank := 0; rank == 0 || rank <= ranks && title.Width()+line.Width() > p.width; rank++ {
		if rank == titleRank {
			title = title.Truncate(p.width / 3)
		}
		line = nil
		for _, f := range facts {
			text := f.long
			if f.rank < rank {
				text = f.short
			}
			if text != "" {
				line = append(line, paint.Span{Text: " · ", Style: p.theme.Faint}, paint.Span{Text: text, Style: f.style})
			}
		}
	}
	line = append(title.Truncate(max(p.width-line.Width(), 5)), line...)
	for _, place := range p.places() {
		if room := p.width - paint.Width(place) - 1; line.Width()+2 <= room {
			line = append(line.Pad(room, paint.Style{}), paint.Span{Text: place, Style: p.theme.Dim})
			break
		}
	}
	return line.Truncate(p.width)
}

func (p *Pane) facts() []fact {
	var facts []fact
	add := func(holds bool, rank int, style paint.Style, long, short string) {
		if holds {
			facts = append(facts, fact{long, short, style, rank})
		}
	}
	d, theme := p.doc, p.theme
	if q := p.request; q != nil && d == nil {
		add(len(q.texts) > 1, 0, theme.Text, phrase.Count(len(q.texts), "line"), "")
		add(q.unseen() > 0, 1, theme.Warning, phrase.Count(q.unseen(), "line")+" not seen yet", fmt.Sprintf("%d unseen", q.unseen()))
	}
	if d == nil {
		return facts
	}
	t, toRead, folded, comments := d.tally(), d.allToRead(), d.foldedHunks(), p.openComments()
	ticked := fmt.Sprintf("%d of %s ticked", t.ticked, phrase.Count(t.hunks, "hunk"))
	shortTicked := fmt.Sprintf("%d/%d ticked", t.ticked, t.hunks)
	if t.partly > 0 {
		ticked += fmt.Sprintf(", %d in part", t.partly)
		shortTicked = fmt.Sprintf("%d+%d~/%d ticked", t.ticked, t.partly, t.hunks)
	}
	if q := p.request; q != nil {
		add(q.unseen() > 0, 3, theme.Warning, phrase.Count(q.unseen(), "line")+" of the command not seen", "command not all seen")
	}
	round := fmt.Sprintf("round %d", p.review.Round)
	add(p.review.Round > 1, 6, theme.Accent, round, round)
	add(d.whole, 5, theme.Accent, "whole diff", "whole")
	add(p.review.Purpose == event.ForKeeping, 4, theme.Warning, "already on disk", "on disk")
	add(p.review.Purpose == event.ForViewing, 4, theme.Text, "read-only", "")
	add(len(d.reviewed()) > 1, 0, theme.Text, phrase.Count(len(d.reviewed()), "file"), "")
	add(d.tickable, 1, theme.Text, ticked, shortTicked)
	add(!d.tickable, 1, theme.Text, phrase.Count(t.hunks, "hunk"), phrase.Count(t.hunks, "hunk"))
	add(toRead > 0, 6, theme.Warning, fmt.Sprintf("%d to read", toRead), fmt.Sprintf("%d to read", toRead))
	add(folded > 0, 2, theme.Dim, fmt.Sprintf("%d folded", folded), "")
	add(comments > 0, 3, theme.Accent, phrase.Count(comments, "comment"), "")
	return append(facts, p.checks.facts(theme, 1)...)
}

func (d *document) foldedHunks() (count int) {
	for _, f := range d.files {
		for i := 0; i < len(f.hunks) && len(f.folds) > 0; i++ {
			if d.partlyFolded(f.hunks[i]) {
				count++
			}
		}
	}
	return count
}

// places says where the cursor is, in ever fewer words.
func (p *Pane) places() []string {
	if text := p.text(); text != nil {
		return []string{text.Position()}
	}
	if p.doc == nil {
		return nil
	}
	f, at := p.doc.current(), p.doc.hunksAt(p.doc.cursor)
	name := paint.OneLine(f.Path)
	base := path.Base(name)
	if p.doc.row(p.doc.cursor).Kind == diffview.Title || len(at) == 0 {
		return []string{name, base}
	}
	number := slices.Index(f.hunks, at[0]) + 1
	if f.rest != nil {
		number = number%len(f.hunks) + 1 // it is drawn first
	}
	hunk := fmt.Sprintf("hunk %d of %d", number, len(f.hunks))
	if len(p.doc.files) > 1 && p.areas.list.height+p.areas.strip.height == 0 {
		// Nothing else on screen may be naming the file.
		const shortest = 7
		return []string{base + " · " + hunk, base, paint.Line{{Text: base}}.Truncate(shortest).Text()}
	}
	return []string{name + " · " + hunk, base + " · " + hunk, hunk}
}
