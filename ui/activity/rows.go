package activity

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"sayso/agent/event"
	"sayso/diffview/diff/phrase"
	"sayso/diffview/paint"
	"sayso/ui/label"
)

// maxTarget bounds the bytes of a target that a row looks at.
const maxTarget = 1 << 10

// A status is how a call stands.
type status struct {
	sign, words paint.Span
	took        string
}

func (m *Model) statusOf(c *call) status {
	t := m.theme
	switch {
	case c.reads != nil:
		return m.statusOfReads(c.reads)
	case c.end != nil:
		sign, words := label.Outcome(t, *c.end)
		s := status{sign: sign, words: paint.Span{Text: words, Style: sign.Style}}
		if sign.Style == t.Good {
			s.words.Style = t.Dim
		}
		if c.end.Status == event.Done || c.end.DurationMS > 0 {
			s.took = label.Duration(time.Duration(c.end.DurationMS) * time.Millisecond)
		}
		return s
	case c.review != "" && c.Name == "ask_user":
		return status{sign: paint.Span{Text: "◐", Style: t.Warning}, words: paint.Span{Text: "asking", Style: t.Warning}}
	case c.review != "":
		return status{sign: paint.Span{Text: "◐", Style: t.Warning}, words: paint.Span{Text: "in review", Style: t.Warning}}
	case m.reviewing():
		return status{sign: paint.Span{Text: "○", Style: t.Dim}, words: paint.Span{Text: "waiting", Style: t.Dim}}
	}
	var running time.Duration
	if !c.started.IsZero() {
		running = max(m.now.Sub(c.started), 0)
	}
	s := status{sign: paint.Span{Text: m.spinner, Style: t.Accent}}
	if running >= time.Second {
		s.took = label.Duration(running)
	}
	return s
}

// statusOfReads is that of the first read that has not ended, or else a count.
func (m *Model) statusOfReads(reads []*call) status {
	failed := 0
	for _, c := range reads {
		if c.end == nil {
			return m.statusOf(c)
		}
		if c.end.Status != event.Done {
			failed++
		}
	}
	if failed > 0 {
		return status{sign: paint.Span{Text: "✗", Style: m.theme.Bad}, words: paint.Span{Text: fmt.Sprint(failed, " failed"), Style: m.theme.Bad}}
	}
	return status{sign: paint.Span{Text: "✓", Style: m.theme.Good}, words: paint.Span{Text: phrase.Count(len(reads), "read"), Style: m.theme.Dim}}
}

// callRow draws the sign, tool, target, outcome and time, the last two flush right.
// In a narrow pane the target, which says most, gets the room of column padding and, if it needs it, of a short time.
func (m *Model) callRow(c *call, width int) paint.Line {
	const roomy, nameColumn, timeColumn = 48, 10, 5
	t := m.theme
	s := m.statusOf(c)
	name := paint.Line{{Text: paint.OneLine(c.Name), Style: t.Dim}}.Truncate(max(width/3, nameColumn))
	right := paint.Line{s.words}.Truncate(width / 3)
	took := paint.Span{Text: " " + s.took, Style: t.Faint}
	if width >= roomy {
		name = name.Pad(nameColumn, t.Text)
		took.Text = paint.Spaces(timeColumn-len(s.took)) + took.Text
	}
	row := append(append(paint.Line{s.sign, {Text: " "}}, name...), paint.Span{Text: " "})
	crowded := row.Width()+m.target(c, width).Width()+right.Width()+len(took.Text) >= width
	if width >= roomy || s.took != "" && (!crowded || !strings.HasSuffix(s.took, "ms")) {
		right = append(right, took)
	}
	room := width - right.Width()
	row = append(row, m.target(c, room-row.Width()-1)...)
	return append(row.Pad(room, t.Text), right...)
}

func (m *Model) target(c *call, width int) paint.Line {
	if c.reads != nil {
		var names []string
		for _, read := range c.reads[:min(len(c.reads), max(width, 0))] {
			names = append(names, path.Base(read.Target))
		}
		return m.theme.Reveal(paint.Line{{Text: strings.Join(slices.Compact(names), ", ")}}).Truncate(width)
	}
	text, _, more := strings.Cut(strings.TrimSpace(c.Target[:min(len(c.Target), maxTarget)]), "\n")
	if more {
		text += " …"
	}
	if strings.HasSuffix(c.Name, "_file") {
		return label.Path(m.theme, text, width)
	}
	return m.theme.Reveal(paint.Line{{Text: text}}).Truncate(width)
}
