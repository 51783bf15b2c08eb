package markdown

import (
	"slices"

	gfmast "github.com/yuin/goldmark/extension/ast"

	"sayso/diffview/paint"
)

const (
	columnGap = 2
	// minColumn is how narrow a column may be squeezed before the table is drawn as records.
	minColumn = 8
)

// A tableCell is the lines of one cell, not wrapped yet.
type tableCell []paint.Line

func (r *renderer) table(node *gfmast.Table, width int) []paint.Line {
	var cells [][]tableCell
	widths := make([]int, len(node.Alignments))
	for row, style := node.FirstChild(), r.base.Bold(); row != nil; row, style = row.NextSibling(), r.base {
		texts := make([]tableCell, len(widths))
		for i, cell := 0, row.FirstChild(); cell != nil && i < len(texts); i, cell = i+1, cell.NextSibling() {
			texts[i] = r.inline(cell, style)
			for _, line := range texts[i] {
				widths[i] = max(widths[i], line.Width())
			}
		}
		cells = append(cells, texts)
	}
	if !squeeze(widths, width-columnGap*(len(widths)-1)) {
		return r.records(cells, width)
	}
	return r.grid(cells, widths, node.Alignments)
}

// squeeze narrows the widest columns until all fit in room, and reports whether they then do.
func squeeze(widths []int, room int) bool {
	excess := -room
	for i := range widths {
		widths[i] = max(min(widths[i], room), 1)
		excess += widths[i]
	}
	for ; excess > 0; excess-- {
		widest := slices.Index(widths, slices.Max(widths))
		if widths[widest] <= minColumn {
			return false
		}
		widths[widest]--
	}
	return true
}

// grid rules off the header and, if any row takes several lines, every row.
func (r *renderer) grid(cells [][]tableCell, widths []int, alignments []gfmast.Alignment) []paint.Line {
	var rule paint.Line
	for _, width := range widths {
		rule = append(rule, paint.Span{Text: paint.Spaces(columnGap)}, r.rule(width))
	}
	rule = rule[1:]
	drawn, tall := make([][]paint.Line, len(cells)), false
	for i, row := range cells {
		drawn[i] = gridRow(row, widths, alignments)
		tall = tall || i > 0 && len(drawn[i]) > 1
	}
	rows := slices.Concat(drawn[0], []paint.Line{rule.On(r.theme.Faint)})
	for i, row := range drawn[1:] {
		if tall && i > 0 {
			rows = append(rows, rule)
		}
		rows = append(rows, row...)
	}
	return rows
}

func gridRow(cells []tableCell, widths []int, alignments []gfmast.Alignment) []paint.Line {
	var rows []paint.Line
	left := 0
	for i, cell := range cells {
		for y, line := range wrap(cell, widths[i]) {
			if y == len(rows) {
				rows = append(rows, nil)
			}
			start := left
			switch spare := widths[i] - line.Width(); alignments[i] {
			case gfmast.AlignRight:
				start += spare
			case gfmast.AlignCenter:
				start += spare / 2
			}
			rows[y] = append(rows[y].Pad(start, paint.Style{}), line...)
		}
		left += widths[i] + columnGap
	}
	return rows
}

// records draws a table that is too wide as a "header: value" line for each cell.
func (r *renderer) records(cells [][]tableCell, width int) []paint.Line {
	header, body := cells[0], cells[1:]
	if len(body) == 0 {
		return wrap(slices.Concat(header...), width)
	}
	var lines []paint.Line
	for _, row := range body {
		if len(lines) > 0 {
			lines = append(lines, paint.Line{r.rule(width)})
		}
		for i, cell := range row {
			if len(cell) > 0 {
				lines = append(lines, slices.Concat(slices.Concat(header[i]...), paint.Line{{Text: ": ", Style: r.base}}, cell[0]))
				lines = append(lines, cell[1:]...)
			}
		}
	}
	return wrap(lines, width)
}
