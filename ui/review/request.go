package review

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sayso/agent/event"
	"sayso/diffview"
	"sayso/diffview/paint"
	"sayso/ui/pager"
)

// request is a command or another action. In a review without files, it holds the warnings too.
type request struct {
	event.Request
	*pager.Pager
	warnings  []string
	belowDiff bool
	texts     []string
	tokens    [][]paint.Token

	// marks holds the lines of the pager that point at a Span.
	marks []int
	// rows tells, for each line of the pager, which line of the text ends there, or -1.
	rows []int
	seen map[int]bool
}

// newRequest highlights a command, which takes time if it is long.
func newRequest(r event.Review) *request {
	q := &request{belowDiff: len(r.Files) > 0}
	q.Pager = pager.New(q.draw)
	if !q.belowDiff {
		q.warnings = r.Warnings
	}
	if r.Request == nil {
		return q
	}
	q.Request = *r.Request
	q.texts = strings.Split(strings.TrimSuffix(q.Text, "\n"), "\n")
	q.seen = map[int]bool{}
	if r.Purpose == event.ForCommand || r.Purpose == event.ForDraft {
		q.tokens = paint.Highlight("bash", q.texts)
	}
	return q
}

func (q *request) draw(theme *paint.Theme, width int) string {
	lines := warningLines(q.warnings, theme, width)
	if q.Reason != "" {
		lines = append(lines, prose(q.Reason, theme.Text, width)...)
	}
	if len(q.texts) == 0 && len(lines) == 0 {
		lines = prose("There is nothing to show.", theme.Dim, width)
	}
	if len(q.texts) > 0 && len(lines) > 0 && !q.belowDiff {
		lines = append(lines, nil)
	}
	q.marks = nil
	q.rows = slices.Repeat([]int{-1}, len(lines))
	add := func(line paint.Line) {
		lines = append(lines, line)
		q.rows = append(q.rows, -1)
	}
	offset := 0
	for i, text := range q.texts {
		gutter := q.gutter(i)
		blank := paint.Spaces(paint.Width(gutter) - 2)
		for _, piece := range diffview.Wrap(theme.Reveal(q.colour(theme, i, offset)), width-paint.Width(gutter)) {
			add(append(paint.Line{{Text: gutter, Style: theme.Faint}}, piece...))
			if carets := carets(piece); carets != "" {
				q.marks = append(q.marks, len(lines)-1)
				add(paint.Line{{Text: blank + "  " + carets, Style: theme.Warning.Bold()}})
			}
			gutter = blank + "↪ "
		}
		q.rows[len(q.rows)-1] = i
		offset += len(text) + 1
	}
	return render(lines)
}

func (q *request) gutter(line int) string {
	if len(q.texts) == 1 {
		return "  "
	}
	return fmt.Sprintf("%*d  ", len(strconv.Itoa(len(q.texts))), line+1)
}

// colour returns a line of the text, which starts at offset, with the Spans underlined.
func (q *request) colour(theme *paint.Theme, i, offset int) paint.Line {
	var tokens []paint.Token
	if i < len(q.tokens) {
		tokens = q.tokens[i]
	}
	line := theme.Colour(q.texts[i], tokens)
	for _, span := range q.Spans {
		if start, end := max(span.Start-offset, 0), min(span.End-offset, len(q.texts[i])); start < end {
			line = line.Overlay(start, end, paint.Style{}.Underline().Bold())
		}
	}
	return line
}

// carets points at the underlined parts of a line, for terminals and eyes that miss the style.
func carets(line paint.Line) string {
	var b strings.Builder
	for _, span := range line {
		mark := " "
		if span.Style == span.Style.Underline() {
			mark = "^"
		}
		b.WriteString(strings.Repeat(mark, paint.Width(span.Text)))
	}
	return strings.TrimRight(b.String(), " ")
}

// jump scrolls to the next line out of view that needs approval.
func (q *request) jump(direction int) {
	i, _ := slices.BinarySearch(q.marks, q.bottom()-1)
	if direction < 0 {
		i, _ = slices.BinarySearch(q.marks, q.YOffset)
		i--
	}
	if i >= 0 && i < len(q.marks) {
		q.SetYOffset(q.marks[i] - q.Height/3)
	}
}

// view draws the window, and records which lines have now been seen.
func (q *request) view() []string {
	for _, line := range q.rows[q.YOffset:q.bottom()] {
		if line >= 0 {
			q.seen[line] = true
		}
	}
	return q.Rows()
}

// bottom is the index of the first line below the window.
func (q *request) bottom() int { return q.YOffset + q.VisibleLineCount() }

func (q *request) scrolls() bool { return q != nil && q.TotalLineCount() > q.Height }

func (q *request) unseen() int { return len(q.texts) - len(q.seen) }
