package review

import "sayso/diffview/paint"

const (
	helpKeyWidth = 11
	// helpColumnWidth holds the longest line of the help.
	helpColumnWidth = 66
)

func (p *Pane) toggleHelp() {
	if p.overlay != nil {
		p.overlay = nil
		return
	}
	p.overlay = &sheet{layout: p.help}
}

// help lists the keys that work in this review, in two columns where there is room.
func (p *Pane) help(theme *paint.Theme, width int) []paint.Line {
	all := groups()
	if width < 2*helpColumnWidth {
		return p.helpColumn(all, theme, width)
	}
	left, right := p.helpColumn(all[:len(all)/2], theme, width), p.helpColumn(all[len(all)/2:], theme, width)
	for i, line := range right {
		if i == len(left) {
			left = append(left, nil)
		}
		left[i] = append(left[i].Pad(helpColumnWidth, paint.Style{}), line...)
	}
	return left
}

func (p *Pane) helpColumn(groups []group, theme *paint.Theme, width int) []paint.Line {
	var lines []paint.Line
	for _, g := range groups {
		bindings := p.usable(g)
		if len(bindings) == 0 {
			continue
		}
		if len(lines) > 0 {
			lines = append(lines, nil)
		}
		lines = append(lines, paint.Line{{Text: g.name, Style: theme.Text.Bold()}})
		for _, binding := range bindings {
			help := binding.Help()
			name := paint.Span{Text: " " + help.Key + paint.Spaces(helpKeyWidth-1-len(help.Key)), Style: theme.Accent}
			lines = append(lines, hang(name, prose(help.Desc, theme.Text, width-helpKeyWidth))...)
		}
	}
	return lines
}
