package transcript

import (
	"fmt"
	"strings"
	"time"

	"sayso/agent/event"
	"sayso/diffview/diff/phrase"
	"sayso/diffview/paint"
	"sayso/ui/label"
)

// A verdict is what the user said in a review, beyond yes.
type verdict event.ReviewClose

func (v verdict) draw(c canvas, _ int) []paint.Line {
	var rows []paint.Line
	if len(v.Declined) > 0 {
		sign := paint.Span{Text: "⊘ ", Style: c.Warning}
		rows = c.paragraph(sign, "declined: "+some(v.Declined, ", "), c.Dim)
		if len(rows) > foldedRows {
			rows = append(rows[:foldedRows-1], c.dim("  …"))
		}
	}
	if v.Question != "" {
		rows = c.paragraph(paint.Span{Text: "? ", Style: c.Accent}, v.Question, c.Text)
	}
	you := paint.Span{Text: "↳ ", Style: c.Accent}
	for _, comment := range v.Comments {
		rows = append(rows, c.paragraph(you, "you, on "+place(comment)+": "+comment.LatestWords(), c.Text)...)
	}
	if v.Message != "" {
		rows = append(rows, c.paragraph(you, "you: "+v.Message, c.Text)...)
	}
	return rows
}

func place(c event.Note) string {
	switch {
	case c.Line == 0:
		return c.Path
	case c.EndLine > c.Line:
		return fmt.Sprintf("%s:%d-%d", c.Path, c.Line, c.EndLine)
	default:
		return fmt.Sprintf("%s:%d", c.Path, c.Line)
	}
}

// some joins the first few names and counts the rest.
func some(names []string, separator string) string {
	const most = 8
	if len(names) <= most {
		return strings.Join(names, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(names[:most], separator), separator, len(names)-most)
}

type notice event.Notice

func (n notice) draw(c canvas, _ int) []paint.Line {
	if n.Warning {
		return c.paragraph(paint.Span{Text: "! ", Style: c.Warning.Bold()}, n.Text, c.Warning)
	}
	return c.paragraph(paint.Span{Text: "· ", Style: c.Dim}, n.Text, c.Dim)
}

// A compaction marks the place. The notice under it says what was done.
type compaction struct{}

const compacted = "context compacted"

func (compaction) draw(c canvas, _ int) []paint.Line {
	line := paint.Line{{Text: "── ", Style: c.Border}, {Text: compacted + " ", Style: c.Dim}}
	return []paint.Line{append(line, paint.Span{Text: strings.Repeat("─", max(c.width-line.Width(), 0)), Style: c.Border})}
}

// An interruption follows a reply that was cut short.
type interruption struct{}

func (interruption) draw(c canvas, _ int) []paint.Line {
	return []paint.Line{{{Text: "⊘ reply interrupted", Style: c.Warning}}}
}

type turnEnd event.RunEnd

func (e turnEnd) draw(c canvas, _ int) []paint.Line {
	rows := c.paragraph(paint.Span{Text: "✗ ", Style: c.Bad.Bold()}, e.Error, c.Bad)
	return append(rows, c.paragraph(paint.Span{}, e.figures(), c.Faint)...)
}

func (e turnEnd) figures() string {
	var facts []string
	switch e.Status {
	case event.RunInterrupted:
		facts = append(facts, "stopped")
	case event.RunFailed:
		facts = append(facts, "failed")
	}
	facts = append(facts, phrase.Count(e.Steps, "step"))
	if e.InputTokens+e.OutputTokens > 0 {
		cached := ""
		if e.CachedTokens > 0 {
			cached = " (" + label.Tokens(e.CachedTokens) + " cached)"
		}
		facts = append(facts, label.Tokens(e.InputTokens)+" in"+cached, label.Tokens(e.OutputTokens)+" out")
	}
	if e.Cost > 0 {
		facts = append(facts, label.Cost(e.Cost))
	}
	return joinFacts(append(facts, label.Duration(time.Duration(e.DurationMS)*time.Millisecond))...)
}

func joinFacts(facts ...string) string {
	return strings.TrimPrefix(strings.Join(facts, " · "), " · ")
}
