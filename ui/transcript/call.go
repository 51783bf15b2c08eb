package transcript

import (
	"strings"
	"time"

	"sayso/agent/event"
	"sayso/diffview/diff/phrase"
	"sayso/diffview/paint"
	"sayso/ui/label"
)

const (
	shellTool = "bash"
	taskTool  = "task"
	// tailRows is how much output stands under a command that runs or has failed, until it is opened.
	tailRows = 6
	// stepRows is the same for a sub-agent, of which several are to be in view.
	stepRows = 2
)

// A call is a command, a sub-agent, or another call that failed. The event pane has the rest.
// Its parts are its own row, and then a command's output or a sub-agent's steps and answer.
type call struct {
	name, target string
	// end is nil while it runs.
	end    *event.ToolEnd
	output longText
}

func worthALine(end event.ToolEnd) bool {
	failed := end.Status == event.Failed || end.Status == event.Stale
	// A refused command is named by its review's verdict.
	return failed || (end.Name == shellTool || end.Name == taskTool) && end.Status != event.Rejected
}

// addOutput gives a call its place once it prints, which is after any review.
func (m *Model) addOutput(e event.ToolOutput) {
	open := m.calls[e.ID]
	if open == nil {
		return
	}
	if open.item == nil {
		open.item = m.add(open.call)
	}
	open.output = longText{whole: label.Latest(open.output.whole, e.Text)}
	open.item.version++
}

// finishCall puts the call last, where a replay would.
func (m *Model) finishCall(e event.ToolEnd) {
	open := m.calls[e.ID]
	if open == nil {
		open = &openCall{call: &call{name: e.Name}}
	}
	delete(m.calls, e.ID)
	if !worthALine(e) {
		m.remove(&open.item)
		return
	}
	steps := open.output.whole
	open.end = new(e.WithoutDiff())
	open.output = longText{}
	if e.Name == taskTool {
		open.output.whole = steps
		if e.Status == event.Done {
			open.output.whole += e.Output
		}
	}
	if e.Name == shellTool && e.Status != event.Failed {
		// The row says how the command ended.
		output, _, _ := strings.Cut(e.Output, "\n[exit code "+strings.TrimPrefix(e.Details.Summary, "exit ")+"]")
		open.output.whole = strings.TrimPrefix(output, "(no output)")
	}
	if open.item == nil {
		m.add(open.call)
	} else {
		m.moveToEnd(&open.item)
	}
}

// An openCall has started and not ended. It has no item until it prints.
type openCall struct {
	*call
	item *item
}

func (k *call) folds() bool { return k.output.whole != "" }

func (k *call) parts() int {
	if !k.folds() {
		return 1
	}
	return 1 + len(k.output.parts())
}

func (k *call) source(part int) string {
	if part > 0 {
		return k.output.parts()[part-1]
	}
	_, words := k.outcome(&paint.Theme{})
	return k.title() + " " + words
}

func (k *call) title() string {
	target, _, more := strings.Cut(strings.TrimSpace(phrase.Head(k.target, gistBytes)), "\n")
	if more {
		target += " …"
	}
	if k.name == shellTool {
		return " $ " + target
	}
	return " " + k.name + " " + target
}

// outcome returns the sign and the words of how the call stands.
func (k *call) outcome(theme *paint.Theme) (sign paint.Span, words string) {
	if k.end == nil {
		return paint.Span{Text: "●", Style: theme.Accent}, "running"
	}
	sign, words = label.Outcome(theme, *k.end)
	if k.end.Status == event.Failed && k.end.Output != "" {
		words, _, _ = strings.Cut(phrase.Head(k.end.Output, gistBytes), "\n")
		words = paint.OneLine(strings.TrimPrefix(words, "["+k.end.ErrorKind+"] "))
	} else if k.end.Status == event.Done {
		words = joinFacts(words, label.Duration(time.Duration(k.end.DurationMS)*time.Millisecond))
	}
	return sign, words
}

func (k *call) draw(c canvas, part int) []paint.Line {
	if part > 0 {
		return c.output(k.source(part))
	}
	sign, words := k.outcome(c.Theme)
	title := c.Reveal(c.dim(k.title())).Truncate(max(c.width-3-paint.Width(words), c.width/2))
	rows := []paint.Line{append(append(paint.Line{sign}, title...), indent, paint.Span{Text: words, Style: c.Faint})}
	if c.open || !k.folds() || k.end != nil && !k.end.Details.Unsuccessful {
		return rows
	}
	whole := strings.TrimRight(k.output.whole, "\r\n")
	start := len(phrase.Head(whole, max(len(whole)-maxPiece, 0)))
	tail := c.output(whole[start:])
	most := tailRows
	if k.name == taskTool {
		most = stepRows
	}
	if len(tail) > most+1 || start > 0 {
		rows = append(rows, c.dim("  ▸ earlier output"))
		tail = tail[max(len(tail)-most, 0):]
	}
	return append(rows, tail...)
}

func (c canvas) output(text string) []paint.Line {
	var rows []paint.Line
	for _, row := range paint.WrapText(text, c.width-4) {
		rows = append(rows, paint.Line{{Text: "  ┊ ", Style: c.Faint}, {Text: row, Style: c.Dim}})
	}
	return rows
}
