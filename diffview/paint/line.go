package paint

import "strings"

// Span is text in one style. Its Text is safe to draw: one line, with no tab or control character.
type Span struct {
	Text  string
	Style Style
}

// Line is a row of spans. Its methods never modify it, but may return it or share its memory.
type Line []Span

// Render returns the line with its escape sequences, ending in the plain style.
func (l Line) Render() string {
	if len(l) == 1 {
		return l[0].Style.Render(l[0].Text)
	}
	var buffer [512]byte
	b, current := buffer[:0], Style{}
	for _, span := range l {
		if span.Style != current && span.Text != "" {
			current = span.Style
			b = current.appendSwitch(b)
		}
		b = append(b, span.Text...)
	}
	if current != (Style{}) {
		b = append(b, reset...)
	}
	return string(b)
}

// Text returns the line without styles.
func (l Line) Text() string {
	if len(l) == 1 {
		return l[0].Text
	}
	var b strings.Builder
	for _, span := range l {
		b.WriteString(span.Text)
	}
	return b.String()
}

// Width returns how many columns the line takes.
func (l Line) Width() int {
	width := 0
	for _, span := range l {
		width += Width(span.Text)
	}
	return width
}

// Truncate cuts the line to at most width columns, ending it with … if anything was cut.
func (l Line) Truncate(width int) Line {
	if width <= 0 {
		return nil
	}
	used, cut := 0, 0
	for c := range l.cells {
		if used += c.columns; used > width {
			kept := l.Slice(0, cut)
			last := l[0]
			if len(kept) > 0 {
				last = kept[len(kept)-1]
			}
			return append(kept, Span{"…", last.Style})
		}
		if used < width {
			cut = c.end
		}
	}
	return l
}

// Pad fills the line up to width columns with spaces in the style s.
func (l Line) Pad(width int, s Style) Line {
	if missing := width - l.Width(); missing > 0 {
		return append(l[:len(l):len(l)], Span{Spaces(missing), s})
	}
	return l
}

// Slice returns a copy of the part of the line between two byte offsets of its Text.
func (l Line) Slice(start, end int) Line {
	var part Line
	for _, span := range l {
		if end <= 0 {
			break
		}
		if from, to := max(start, 0), min(end, len(span.Text)); from < to {
			part = append(part, Span{span.Text[from:to], span.Style})
		}
		start, end = start-len(span.Text), end-len(span.Text)
	}
	return part
}

// On returns the whole line laid on a background.
func (l Line) On(background Style) Line {
	laid := make(Line, len(l))
	for i, span := range l {
		laid[i] = Span{span.Text, span.Style.On(background)}
	}
	return laid
}

// Overlay returns the line with the bytes from start to end of its Text laid on a background.
func (l Line) Overlay(start, end int, background Style) Line {
	const lineEnd = 1 << 30
	laid := append(l.Slice(0, start), l.Slice(start, end).On(background)...)
	return append(laid, l.Slice(end, lineEnd)...)
}

// A cell is one grapheme, placed by byte offsets in the line's Text.
type cell struct {
	start, end, columns int
	space               bool
}

func (l Line) cells(yield func(cell) bool) {
	offset := 0
	for _, span := range l {
		for text := span.Text; text != ""; {
			size, columns := firstCell(text)
			if !yield(cell{offset, offset + size, columns, size == 1 && text[0] == ' '}) {
				return
			}
			offset += size
			text = text[size:]
		}
	}
}
