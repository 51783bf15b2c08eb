package review

import (
	"sayso/diffview/paint"
)

// sheet is scrollable text that is laid out again only when the width or the theme changes.
type sheet struct {
	layout func(theme *paint.Theme, width int) []paint.Line

	theme         *paint.Theme
	width, height int
	lines         []paint.Line
	top           int
}

func (s *sheet) fit(theme *paint.Theme, width, height int) {
	if theme != s.theme || width != s.width {
		s.theme, s.width, s.lines = theme, width, s.layout(theme, width-2)
	}
	s.height = height
	s.scroll(0)
}

func (s *sheet) scroll(lines int) { s.top = max(0, min(s.top+lines, len(s.lines)-s.height)) }

// bottom is the index of the first line below the window.
func (s *sheet) bottom() int { return min(len(s.lines), s.top+s.height) }

func (s *sheet) scrolls() bool { return len(s.lines) > s.height }

func (s *sheet) view() []string {
	var lines []string
	for _, line := range s.lines[s.top:s.bottom()] {
		lines = append(lines, " "+line.Truncate(s.width-1).Render())
	}
	return lines
}
