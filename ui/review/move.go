package review

import (
	"fmt"
	"slices"

	"sayso/diffview"
	"sayso/ui/label"
)

// sheet returns the plain text that moving keys scroll, or nil if they move in the diff.
func (p *Pane) sheet() *sheet {
	if p.overlay == nil && p.request != nil {
		return &p.request.sheet
	}
	return p.overlay
}

func (p *Pane) step(direction int) {
	if s := p.sheet(); s != nil {
		s.scroll(direction)
		return
	}
	p.doc.step(direction)
}

func (p *Pane) page(direction int) {
	lines := direction * max(1, p.areas.main.height-1)
	if s := p.sheet(); s != nil {
		s.scroll(lines)
	} else if !p.doc.scroll(lines) {
		p.doc.toEnd(direction)
	}
}

func (p *Pane) toEnd(direction int) {
	if s := p.sheet(); s != nil {
		s.scroll(direction * len(s.lines))
		return
	}
	p.doc.toEnd(direction)
}

func (p *Pane) jump(direction int) {
	switch {
	case p.request != nil:
		p.request.jump(direction)
	case p.doc.jumpHunk(direction):
	case direction > 0:
		p.notice = "No hunk below."
	default:
		p.notice = "No hunk above."
	}
}

func (p *Pane) flipSplit() {
	d := p.doc
	d.relayout(func() { d.split, d.splitChosen = !d.split, true })
	d.moved = true
	if d.current().OneSided() {
		p.notice = "A new or deleted file has only one side."
	}
}

func (p *Pane) changeContext(direction int) {
	d := p.doc
	steps := []int{0, 1, usualContext, 10, 30, diffview.WholeFile}
	i, exact := slices.BinarySearch(steps, d.context)
	if exact || direction < 0 {
		i += direction
	}
	d.relayout(func() { d.context = steps[min(max(i, 0), len(steps)-1)] })
	d.moved = true
	p.notice = fmt.Sprintf("Context: %s.", label.Count(d.context, "line"))
	if d.context == diffview.WholeFile {
		p.notice = "Context: the whole file."
	}
}

// askSearch searches as the user types. Cancelling goes back to where the search began.
func (p *Pane) askSearch() {
	d := p.doc
	// A resize may lay the rows out anew meanwhile, so the start is kept as a line, not a spot.
	file, row, y := d.cursor.file, d.row(d.cursor), max(0, d.cursorLine())
	d.ranging = false
	search := func(query string) {
		d.cursor.file = file
		d.cursor.row, d.look.Query = d.nearest(row), query
		d.placeAt(d.cursor, y)
		if query != "" && !d.matches(d.cursor) {
			p.nextMatch(1)
		}
	}
	p.ask(&prompt{label: "Search", hints: []hint{{"enter", "keep"}, {"esc", "cancel"}, {"ctrl+n", "next"}, {"ctrl+p", "previous"}},
		changed: search,
		stepped: p.nextMatch,
		cancel:  func() { search("") },
		submit:  func(string) Outcome { return Outcome{} },
	}, "")
}

func (d *document) matches(s spot) bool { return d.files[s.file].Matches(d.row(s), d.look.Query) }

func (p *Pane) nextMatch(direction int) {
	d := p.doc
	if d.look.Query == "" {
		p.notice = "/ starts a search."
		return
	}
	found, ok := d.seek(d.cursor, direction, d.matches)
	if !ok {
		edge := spot{}
		p.notice = "Went on from the top."
		if direction < 0 {
			edge, p.notice = d.end(), "Went on from the bottom."
		}
		if found, ok = edge, d.matches(edge); !ok {
			found, ok = d.seek(edge, direction, d.matches)
		}
	}
	if !ok {
		p.notice = "No match in the lines shown; + shows more."
		return
	}
	d.ranging = d.ranging && found.file == d.cursor.file
	d.cursor, d.moved = found, true
	if d.cursorLine() < 0 {
		d.placeAt(found, d.height/2)
	}
}
