package review

import (
	"maps"
	"slices"
	"strings"

	"sayso/agent/event"
	"sayso/diffview/diff"
	"sayso/diffview/diff/phrase"
	"sayso/diffview/paint"
	"sayso/ui/pager"
)

const (
	// keptLines is how much of a trial's output is kept, from its end.
	keptLines = 2000
	// longestLine is where a line of output is cut in two, in bytes.
	longestLine = 1000
)

// trial is a command run on the ticked content, with its output.
type trial struct {
	command string
	// files is what the ticks gave when the command started.
	files map[string]diff.File
	// summary is empty while the command runs.
	summary string
	open    bool

	// The last of the lines is still being written.
	lines   []string
	dropped int
	output  *pager.Pager
}

func (p *Pane) askTrial() {
	if p.trial.running() {
		p.refuseText("A command is still running.")
		return
	}
	offer := p.review.Trial
	if p.trial != nil {
		offer = p.trial.command
	}
	p.ask(&prompt{label: "Try", enter: "run on what is ticked", caution: p.review.TrialRisk, submit: p.startTrial}, offer)
}

func (p *Pane) startTrial(command string) Outcome {
	if command == "" {
		return Outcome{}
	}
	t := &trial{command: command, files: p.doc.results(), open: true, lines: []string{""}}
	t.output = pager.New(t.layOut)
	t.output.Follow = true
	p.trial = t
	return Outcome{Send: event.Try{Review: p.review.ID, Command: command, Files: t.files}}
}

// results names every file, as a command may run on a draft that holds the unticked ones too.
func (d *document) results() map[string]diff.File {
	files := make(map[string]diff.File, len(d.files))
	for _, f := range d.reviewed() {
		files[f.Path] = f.result()
	}
	return files
}

func (p *Pane) trying() bool { return p.trial != nil && p.trial.open }

func (t *trial) running() bool { return t != nil && t.summary == "" }

func (t *trial) add(out event.TrialOutput) {
	t.summary = out.Summary
	last := len(t.lines) - 1
	text := t.lines[last] + out.Text
	t.lines = t.lines[:last]
	for line := range strings.SplitSeq(text, "\n") {
		for len(line) > longestLine {
			cut := len(phrase.Head(line, longestLine))
			t.lines = append(t.lines, strings.Clone(line[:cut]))
			line = line[cut:]
		}
		t.lines = append(t.lines, strings.Clone(line))
	}
	if extra := len(t.lines) - keptLines; extra > 0 {
		t.lines = slices.Delete(t.lines, 0, extra)
		t.dropped += extra
		if !t.output.AtBottom() {
			t.output.ScrollUp(extra) // what is being read stays in its place
		}
	}
	t.output.Changed()
}

// scrollOutput scrolls a trial's output or, without one, the command below the diff.
func (p *Pane) scrollOutput(direction int) {
	switch {
	case p.request != nil && !p.trying():
		scroll(p.request.Pager, direction*wheelLines)
	case p.trial != nil:
		p.trial.open = true
		scroll(p.trial.output, direction*wheelLines)
	}
}

// view draws the output under a line of status. ticked is what the ticks give now.
func (t *trial) view(theme *paint.Theme, width, height int, ticked map[string]diff.File) []string {
	status := paint.Span{Text: paint.OneLine(t.summary), Style: theme.Text.Bold()}
	if t.running() {
		status = paint.Span{Text: "running…", Style: theme.Accent}
	}
	verdict := paint.Line{{Text: " · ", Style: theme.Dim}, status}
	command := paint.Line{{Text: "$ " + paint.OneLine(t.command), Style: theme.Code}}.Truncate(max(width/3, width-verdict.Width()))
	lines := []string{append(command, verdict...).Truncate(width).Render()}
	if !maps.EqualFunc(t.files, ticked, diff.File.Equal) {
		lines = append(lines, paint.Line{{Text: "! ticks changed since", Style: theme.Warning}}.Truncate(width).Render())
	}
	t.output.Fit(theme, width, height-len(lines))
	return append(lines, t.output.Rows()...)
}

func (t *trial) layOut(theme *paint.Theme, width int) string {
	var lines []paint.Line
	if t.dropped > 0 {
		lines = append(lines, paint.Line{{Text: "··· " + phrase.Count(t.dropped, "earlier line") + " left out", Style: theme.Dim}}.Truncate(width))
	}
	for i, text := range t.lines {
		if text != "" || i < len(t.lines)-1 {
			lines = append(lines, outputLines(text, width)...)
		}
	}
	return render(lines)
}

// outputLines wraps a line that a command printed.
func outputLines(text string, width int) []paint.Line {
	return paint.Line{{Text: paint.ExpandTabs(paint.Clean(text))}}.Break(width)
}
