package review

import (
	"fmt"
	"slices"

	"github.com/charmbracelet/bubbles/key"

	"sayso/diffview"
	"sayso/diffview/diff/phrase"
	"sayso/ui/keymap"
	"sayso/ui/pager"
)

// text returns the plain text that moving keys scroll, or nil if they move in the diff.
func (p *Pane) text() *pager.Pager {
	if p.overlay == nil && p.doc == nil && p.request != nil {
		return p.request.Pager
	}
	return p.overlay
}

func scroll(text *pager.Pager, lines int) { text.SetYOffset(text.YOffset + lines) }

func (p *Pane) step(direction int) {
	if text := p.text(); text != nil {
		scroll(text, direction)
		return
	}
	p.doc.step(direction)
}

func (p *Pane) page(direction int) {
	lines := direction * max(1, p.areas.main.height-1)
	if text := p.text(); text != nil {
		scroll(text, lines)
	} else if !p.doc.scroll(lines) {
		p.doc.toEnd(direction)
	}
}

func (p *Pane) toEnd(direction int) {
	if text := p.text(); text != nil {
		scroll(text, direction*text.TotalLineCount())
		return
	}
	p.doc.toEnd(direction)
}

func (p *Pane) jump(direction int) {
	switch {
	case p.doc == nil:
		p.request.jump(direction)
	case p.doc.jump(direction):
	case direction > 0:
		p.notice = "No hunk below."
	default:
		p.notice = "No hunk above."
	}
}

func (p *Pane) flipSplit() {
	d := p.doc
	d.splitChosen = true
	d.relayout(func() { d.split = !d.split })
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
	d.contextChosen = true
	d.relayout(func() { d.context = steps[min(max(i, 0), len(steps)-1)] })
	d.moved = true
	p.notice = fmt.Sprintf("Context: %s.", phrase.Count(d.context, "line"))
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
		d.cursor.row = d.nearest(row)
		d.look.Query = query
		d.placeAt(d.cursor, y)
		if query != "" && !d.matches(d.cursor) {
			p.nextMatch(1)
		}
	}
	p.ask(&prompt{label: "Search", enter: "keep",
		moreHints: []key.Binding{keymap.Hint("next", p.keys.NextMatch), keymap.Hint("previous", p.keys.PreviousMatch)},
		changed:   search,
		stepped:   p.nextMatch,
		cancel:    func() { search("") },
		submit:    func(string) Outcome { return Outcome{} },
	}, "")
}

func (p *Pane) searching() bool { return p.doc != nil && p.doc.look.Query != "" }

func (d *document) matches(s spot) bool { return d.files[s.file].Matches(d.row(s), d.look.Query) }

func (p *Pane) nextMatch(direction int) {
	d := p.doc
	if d.look.Query == "" {
		p.notice = keyName(p.keys.Search) + " starts a search."
		return
	}
	found, ok := d.seek(d.cursor, direction, d.matches)
	if !ok {
		edge := spot{}
		p.notice = "Went on from the top."
		if direction < 0 {
			edge = d.end()
			p.notice = "Went on from the bottom."
		}
		if found, ok = edge, d.matches(edge); !ok {
			found, ok = d.seek(edge, direction, d.matches)
		}
	}
	if !ok {
		p.notice = "No match in the lines shown; " + keyName(p.keys.MoreContext) + " shows more."
		if d.foldedHunks() > 0 {
			p.notice = "No match in the lines shown; " + keyName(p.keys.FoldAll) + " opens the folds."
		}
		return
	}
	d.ranging = d.ranging && found.file == d.cursor.file
	d.cursor = found
	d.moved = true
	if d.cursorLine() < 0 {
		d.placeAt(found, d.height/2)
	}
}
