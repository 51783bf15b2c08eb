package transcript

import (
	"cmp"

	"sayso/diffview/paint"
)

// A position is a row of the transcript. The one after the last has the item len(items).
type position struct{ item, part, row int }

func (p position) compare(q position) int {
	return cmp.Or(cmp.Compare(p.item, q.item), cmp.Compare(p.part, q.part), cmp.Compare(p.row, q.row))
}

// A drawing is a part, laid out for the present width and theme.
type drawing struct {
	stamp    stamp
	lines    []paint.Line
	rendered []string
}

// A stamp holds all else that a drawing depends on.
type stamp struct {
	item, part  int
	open, apart bool
}

type partKey struct {
	item *item
	part int
}

// A cache holds the drawings used lately, in two generations, so its size follows the screen's.
type cache struct {
	recent, older map[partKey]*drawing
	rows          int
}

func (c *cache) get(key partKey, capacity int) *drawing {
	if d := c.recent[key]; d != nil {
		return d
	}
	d := c.older[key]
	if d != nil {
		c.put(key, d, capacity)
	}
	return d
}

func (c *cache) put(key partKey, d *drawing, capacity int) {
	if c.recent == nil || c.rows > capacity {
		c.recent, c.older, c.rows = map[partKey]*drawing{}, c.recent, 0
	}
	if replaced := c.recent[key]; replaced != nil {
		c.rows -= 1 + len(replaced.lines)
	}
	c.recent[key] = d
	c.rows += 1 + len(d.lines)
}

// drawingAt returns the drawing of the part that p lies in.
func (m *Model) drawingAt(p position) *drawing {
	it := m.items[p.item]
	want := stamp{item: it.version, open: it.open}
	want.apart = p.part == 0 && p.item > 0 && !joins(m.items[p.item-1].entry, it.entry)
	if g, ok := it.entry.(growing); ok {
		want.part = g.version(p.part)
	}
	key, capacity := partKey{it, p.part}, 6*m.height+100
	if d := m.cache.get(key, capacity); d != nil && d.stamp == want {
		return d
	}
	d := &drawing{stamp: want, lines: it.draw(canvas{m.theme, m.width, it.open}, p.part)}
	if want.apart {
		d.lines = append([]paint.Line{nil}, d.lines...)
	}
	d.rendered = make([]string, len(d.lines))
	m.cache.put(key, d, capacity)
	return d
}

// row returns one row ready for the terminal. Rows that never come into view are never rendered.
func (d *drawing) row(i, width int) string {
	if d.rendered[i] == "" {
		d.rendered[i] = d.lines[i].Truncate(width).Render()
	}
	return d.rendered[i]
}

func (m *Model) end() position { return position{item: len(m.items)} }

// forward returns the row n below p, or the end. It also corrects a position whose part has shrunk.
func (m *Model) forward(p position, n int) position {
	for p.item < len(m.items) {
		if p.part >= m.items[p.item].shownParts() {
			p = position{item: p.item + 1}
			continue
		}
		left := max(len(m.drawingAt(p).lines)-p.row, 0)
		if n < left {
			p.row += n
			return p
		}
		n -= left
		p.part, p.row = p.part+1, 0
	}
	return m.end()
}

// back returns the row n above p, or the first.
func (m *Model) back(p position, n int) position {
	for n > p.row {
		n -= p.row
		switch {
		case p.part > 0:
			p.part--
		case p.item > 0:
			p.item--
			p.part = m.items[p.item].shownParts() - 1
		default:
			return m.forward(position{}, 0)
		}
		p.row = len(m.drawingAt(p).lines)
	}
	p.row -= n
	return m.forward(p, 0)
}

// firstRow returns the top of the screen. A view that has come to show the end follows it again.
func (m *Model) firstRow() position {
	if m.scrolled {
		m.top = m.forward(m.top, 0)
		m.scrolled = m.forward(m.top, m.height) != m.end()
	}
	if m.scrolled {
		return m.top
	}
	return m.back(m.end(), m.height)
}
