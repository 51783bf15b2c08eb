package review

import (
	"slices"

	"sayso/diffview"
	"sayso/diffview/paint"
)

// margin is how many lines are kept in view beyond the cursor.
const margin = 2

// shownLine is one screen line of the window.
type shownLine struct {
	spot
	text string
	// first and last mark the ends of the row itself, as against the remarks round it.
	first, last bool
	// ends is the note whose last line this is, if any.
	ends *note
}

// fit takes the size of the window, and brings it into line with the cursor.
// Unless the user has chosen, the diff is split if there is room for that and its lines fit.
func (d *document) fit(theme *paint.Theme, width, height int, roomToSplit bool) {
	d.drawn = false
	split := roomToSplit && width >= d.splitWidth
	resized := d.look.Width != width-1 || d.height != height
	if resized && d.opened && d.cursorLine() >= 0 {
		d.moved = true
	}
	d.look.Theme = theme
	d.look.Width = width - 1
	d.height = height
	if !d.opened {
		d.open(split)
	} else if split != d.split && !d.splitChosen {
		d.relayout(func() { d.split = split })
	}
	d.skip = min(d.skip, len(d.block(d.top))-1)
	if d.moved {
		d.reveal()
	}
	d.scrollUp(d.height - d.linesFromTop())
}

// open puts the cursor on the first thing to read.
func (d *document) open(split bool) {
	d.opened = true
	if !d.splitChosen && split != d.split {
		d.split = split
		d.dropRows()
	}
	if !d.contextChosen {
		d.chooseContext()
	}
	// A diff that fits gives up no changed line to the preface, which may only push out the last line or two of context.
	if spare := d.height - d.linesFromTop(); spare < 0 {
		d.preface.rows = prefaceOverLongDiff
	} else {
		d.preface.rows = min(max(spare, min(d.trailingContext(), 2)), longestPreface)
	}
	d.cursor = d.firstItem(0)
	// Warnings come first even where they push the cursor out of view.
	if len(d.warnings)+len(d.files[0].source.Warnings) > 0 {
		return
	}
	d.moved = true
	if d.allToRead() > 0 && !d.showsUnread() {
		if unread, ok := d.first(d.unread); ok {
			d.showRun(unread)
		}
	}
}

// chooseContext gives up some context if the whole review then fits.
func (d *document) chooseContext() {
	contexts := []int{usualContext, 2, 1, usualContext}
	if d.height < roomyHeight {
		contexts[len(contexts)-1] = 1
	}
	if first := d.files[0]; max(first.Added, first.Removed) > d.height && len(first.folds)+len(first.revisions) == 0 {
		contexts = contexts[len(contexts)-1:] // it cannot fit, and trying takes time on a large file
	}
	for _, context := range contexts {
		if context != d.context {
			d.context = context
			d.dropRows()
		}
		if d.linesFromTop() <= d.height {
			break
		}
	}
}

// trailingContext counts the rows after the last change.
func (d *document) trailingContext() (count int) {
	for _, row := range slices.Backward(d.rows(len(d.files) - 1)) {
		if row.Kind != diffview.Context && row.Kind != diffview.Gap {
			break
		}
		count++
	}
	return count
}

// linesFromTop counts the lines from the top of the window on, but stops once they overflow it.
func (d *document) linesFromTop() int {
	lines := -d.skip
	for at, ok := d.top, true; ok && lines <= d.height; at, ok = d.beside(at, 1) {
		lines += len(d.block(at))
	}
	return lines
}

// window returns the lines in view.
func (d *document) window() []shownLine {
	lines := make([]shownLine, 0, d.height+1)
	skip := d.skip
	for at, ok := d.top, true; ok && len(lines) < d.height; at, ok = d.beside(at, 1) {
		block := d.block(at)
		lines = append(lines, block[min(skip, len(block)):]...)
		skip = 0
	}
	return lines[:min(len(lines), d.height)]
}

// cursorLine returns where in the window the cursor's row starts to show, or -1.
func (d *document) cursorLine() int {
	window := d.window()
	if y := slices.IndexFunc(window, func(l shownLine) bool { return l.spot == d.cursor && l.first }); y >= 0 {
		return y
	}
	return slices.IndexFunc(window, func(l shownLine) bool { return l.spot == d.cursor })
}

// placeAt scrolls so that the spot's row starts at line y.
func (d *document) placeAt(s spot, y int) {
	d.top = s
	d.skip = slices.IndexFunc(d.block(s), func(l shownLine) bool { return l.first })
	d.scrollUp(y)
}

// reveal scrolls as little as it takes to show the cursor's row, its notes and a margin.
func (d *document) reveal() {
	d.moved = false
	block := d.block(d.cursor)
	start := slices.IndexFunc(block, func(l shownLine) bool { return l.first })
	spare := max(0, d.height-len(block)+start)
	above := min(max(start, min(margin, spare/2)), spare)
	lowest := max(above, spare-min(margin, spare/2))
	switch y := d.cursorLine(); {
	case y < 0 && d.top.before(d.cursor) || y > lowest:
		d.placeAt(d.cursor, lowest)
	case y < above || d.top == d.cursor && d.skip > start:
		d.placeAt(d.cursor, above)
	}
}

func (d *document) scrollUp(lines int) {
	for lines > d.skip {
		previous, ok := d.beside(d.top, -1)
		if !ok {
			d.skip = 0
			return
		}
		lines -= d.skip
		d.top = previous
		d.skip = len(d.block(previous))
	}
	d.skip -= max(lines, 0)
}

// slide moves the window and leaves the cursor. It reports whether the window moved.
func (d *document) slide(lines int) bool {
	top, skip := d.top, d.skip
	if lines < 0 {
		d.scrollUp(-lines)
		return d.top != top || d.skip != skip
	}
	for d.skip += lines; d.skip >= len(d.block(d.top)); {
		next, ok := d.beside(d.top, 1)
		if !ok {
			break
		}
		d.skip -= len(d.block(d.top))
		d.top = next
	}
	d.scrollUp(d.height - d.linesFromTop())
	return d.top != top || d.skip != skip
}

// scroll moves the window and takes the cursor along, so that keys act on what is in view.
func (d *document) scroll(lines int) bool {
	moved := d.slide(lines)
	if d.cursorLine() >= 0 {
		return moved
	}
	window := d.window()
	if d.top.before(d.cursor) {
		slices.Reverse(window)
	}
	if i := slices.IndexFunc(window, func(l shownLine) bool { return d.holdsCursor(l.spot) }); i >= 0 {
		d.cursor = window[i].spot
	}
	return moved
}

// step moves the cursor by a row, after scrolling through any of this row that is out of view.
func (d *document) step(direction int) {
	if d.cursorLine() < 0 { // warnings fill the window
		d.scroll(direction)
		return
	}
	window := d.window()
	if direction < 0 && d.top == d.cursor && d.skip > 0 ||
		direction > 0 && window[len(window)-1].spot == d.cursor && d.cutOff(window) {
		d.slide(direction)
		return
	}
	next, ok := d.seek(d.cursor, direction, d.holdsCursor)
	if !ok {
		d.slide(direction)
		return
	}
	d.cursor = next
	d.moved = true
}

// cutOff reports whether the window's last block goes on below it.
func (d *document) cutOff(window []shownLine) bool {
	last := window[len(window)-1].spot
	shown := len(window) - slices.IndexFunc(window, func(l shownLine) bool { return l.spot == last })
	if last == d.top {
		shown += d.skip
	}
	return shown < len(d.block(last))
}

// toEnd goes to the first or the last row.
func (d *document) toEnd(direction int) {
	edge := spot{}
	switch {
	case d.ranging && direction < 0:
		edge.file = d.cursor.file
	case d.ranging:
		edge = spot{d.cursor.file, len(d.rows(d.cursor.file)) - 1}
	case direction > 0:
		edge = d.end()
	}
	d.top = edge
	d.skip = 0
	if direction > 0 {
		d.skip = len(d.block(edge))
		d.scrollUp(d.height)
	}
	if !d.holdsCursor(edge) {
		edge, _ = d.seek(edge, -1, d.holdsCursor)
	}
	d.cursor = edge
}

func (d *document) jumpFile(direction int) {
	d.showFile((d.cursor.file + direction + len(d.files)) % len(d.files))
}

func (d *document) showFile(i int) { d.showRun(d.firstItem(i)) }

// showRun puts the cursor on a row. Unless all from there to the end of its run is in view already, with
// the notes, the run's head goes to the top, or its file's title and warnings if it is the first.
func (d *document) showRun(s spot) {
	d.ranging = d.ranging && s.file == d.cursor.file
	d.cursor = s
	rows := d.rows(s.file)
	head, tail := s, s
	for head.row > 0 && rows[head.row].Kind != diffview.Head && rows[head.row].Kind != diffview.Fold && rows[head.row-1].Kind != diffview.Changed {
		head.row--
	}
	if s == d.firstItem(s.file) && head.row <= 1 {
		head.row = 0
	}
	for tail.row+1 < len(rows) && rows[tail.row+1].Kind == diffview.Changed {
		tail.row++
	}
	window := d.window()
	if !slices.ContainsFunc(window, func(l shownLine) bool { return l.spot == head && l.first }) ||
		!slices.ContainsFunc(window, func(l shownLine) bool { return l.spot == tail && l.last }) ||
		window[len(window)-1].spot == tail && d.cutOff(window) {
		above := 0
		if rows[head.row].Kind == diffview.Changed { // in the middle of a run
			above = min(margin, d.height/8)
		}
		d.placeAt(head, above)
	}
	d.moved = d.cursorLine() < 0
}
