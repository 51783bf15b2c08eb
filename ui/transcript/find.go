package transcript

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sayso/diffview/paint"
)

// A search counts matches in the source text, so that nothing off screen has to be drawn,
// and finds them again in the rows of the parts that come into view.
type search struct {
	query []rune
	hits  []hit
	total int
	// current is the number of the match in view, from 0. It is the nth of the hit at.
	current, nth int
	at           partKey
	// opened is the item that was unfolded to show the match, to be folded again on the way to another.
	opened *item
}

// A hit is a part with matches. Its item is held itself, as an index may shift.
type hit struct {
	partKey
	matches int
}

// Find marks the matches of a query, whatever their case, and returns how many there are.
// It goes to the last that is not below the screen, opening its fold if need be.
func (m *Model) Find(query string) int {
	m.refold()
	m.search = search{query: []rune(strings.ToLower(strings.Join(strings.Fields(query), " ")))}
	s := &m.search
	if len(s.query) == 0 {
		return 0
	}
	bottom := m.forward(m.firstRow(), m.height-1)
	for i, it := range m.items {
		for part, text := range m.sources(it) {
			matches := len(s.ranges(text, false))
			if matches == 0 {
				continue
			}
			s.hits = append(s.hits, hit{partKey{it, part}, matches})
			if s.total += matches; (position{item: i, part: part}).compare(bottom) <= 0 {
				s.current = s.total - 1
			}
		}
	}
	m.FindNext(0)
	return s.total
}

// FindNext goes step matches down, or up if step is negative, and round at the ends.
func (m *Model) FindNext(step int) {
	s := &m.search
	if s.total == 0 {
		return
	}
	s.current = ((s.current+step)%s.total + s.total) % s.total
	s.nth = s.current
	for _, h := range s.hits {
		if s.nth < h.matches {
			s.at = h.partKey
			break
		}
		s.nth -= h.matches
	}
	m.showMatch()
}

// Found returns the number of the match in view, from 1, and how many there are. Both are 0 without any.
func (m *Model) Found() (current, total int) {
	return min(m.search.current+1, m.search.total), m.search.total
}

// ClearFind removes the marks.
func (m *Model) ClearFind() { m.search = search{} }

func (m *Model) refold() {
	if it := m.search.opened; it != nil {
		it.open, m.search.opened = false, nil
	}
}

func (m *Model) showMatch() {
	if m.search.opened != m.search.at.item {
		m.refold()
	}
	s, top := &m.search, m.firstRow()
	p := position{item: slices.Index(m.items, s.at.item), part: s.at.part}
	if p.item < 0 {
		return
	}
	if it := s.at.item; !it.open && it.folds() {
		it.open, s.opened = true, it
	}
	if p.part >= s.at.item.shownParts() {
		return
	}
	text := joinRows(m.drawingAt(p).lines)
	if ranges := s.ranges(text, true); len(ranges) > 0 {
		p.row = strings.Count(text[:ranges[min(s.nth, len(ranges)-1)].start], "\n")
	}
	if s.opened != nil || p.compare(top) < 0 || p.compare(m.forward(top, m.height)) >= 0 {
		m.scrollTo(m.back(p, m.height/3))
	}
}

// sources returns the text of each of an item's parts, folded or not.
func (m *Model) sources(it *item) []string {
	d, ok := it.entry.(divided)
	if !ok {
		return []string{joinRows(it.draw(canvas{Theme: m.theme, width: m.width}, 0))}
	}
	texts := make([]string, d.parts())
	for part := range texts {
		texts[part] = d.source(part)
	}
	return texts
}

func joinRows(lines []paint.Line) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.Text())
		text.WriteByte('\n')
	}
	return text.String()
}

// markMatches returns a drawing's rows with the matches marked, or nil if it has none.
func (m *Model) markMatches(p position, d *drawing) []paint.Line {
	s := &m.search
	if s.total == 0 {
		return nil
	}
	text := joinRows(d.lines)
	ranges := s.ranges(text, true)
	if len(ranges) == 0 {
		return nil
	}
	marked, row, rowStart := slices.Clone(d.lines), 0, 0
	for n, r := range ranges {
		style := m.theme.Match
		if s.at == (partKey{m.items[p.item], p.part}) && n == min(s.nth, len(ranges)-1) {
			style = style.Bold().Underline()
		}
		for {
			rowEnd := rowStart + strings.IndexByte(text[rowStart:], '\n')
			if r.start < rowEnd {
				marked[row] = marked[row].Overlay(max(r.start-rowStart, 0), r.end-rowStart, style)
			}
			if r.end <= rowEnd {
				break
			}
			row, rowStart = row+1, rowEnd+1
		}
	}
	return marked
}

type byteRange struct{ start, end int }

// ranges returns the matches in a source or, with wrapped set, in rows that were drawn from one.
func (s *search) ranges(text string, wrapped bool) []byteRange {
	var found []byteRange
	const caseBit = 0x20
	for i, first := 0, s.query[0]|caseBit; i < len(text); {
		if c := rune(text[i]); c < utf8.RuneSelf && c|caseBit != first {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if unicode.ToLower(r) == s.query[0] {
			if length := s.matchLength(text[i:], wrapped); length > 0 {
				found, size = append(found, byteRange{i, i + length}), length
			}
		}
		i += size
	}
	return found
}

// matchLength returns the length of the match that text starts with, or 0. It passes over what
// only one of source and rows has: markup, runs of spaces, and the margin after a wrapped row.
func (s *search) matchLength(text string, wrapped bool) int {
	matched, margin := 0, false
	for i, r := range text {
		if matched == len(s.query) {
			return i
		}
		space := unicode.IsSpace(r)
		margin = wrapped && r == '\n' || margin && (space || strings.ContainsRune("│┊↳", r))
		switch want := s.query[matched]; {
		case unicode.ToLower(r) == want, space && want == ' ':
			matched++
		case margin, r == '*', r == '`', space && s.query[matched-1] == ' ':
		default:
			return 0
		}
	}
	if matched < len(s.query) {
		return 0
	}
	return len(text)
}
