package review

import (
	"slices"
	"strings"
	"unicode/utf8"

	"sayso/agent/event"
	"sayso/diffview/diff"
	"sayso/diffview/paint"
	"sayso/ui/label"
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
	// ticks is what each file had ticked when the command started.
	ticks map[*file]diff.Selection
	// summary is empty while the command runs.
	summary string
	open    bool

	// The last of the lines is still being written.
	lines   []string
	dropped int
	// back is how many lines the view is scrolled up from the end.
	back int
}

func (p *Pane) askTrial() {
	switch {
	case p.review.NoTrial != "":
		p.notice = "Nothing can be tried here: " + p.review.NoTrial
		return
	case p.trial.running():
		p.notice = "A command is still running; esc stops it."
		return
	}
	offer := p.review.Trial
	if p.trial != nil {
		offer = p.trial.command
	}
	p.ask(&prompt{label: "Try", hints: []hint{{"enter", "run on what is ticked"}, {"esc", "cancel"}}, submit: p.startTrial}, offer)
}

func (p *Pane) startTrial(command string) Outcome {
	if command == "" {
		return Outcome{}
	}
	p.trial = &trial{command: command, ticks: map[*file]diff.Selection{}, open: true, lines: []string{""}}
	for _, f := range p.doc.files {
		p.trial.ticks[f] = diff.Selection{Old: slices.Clone(f.ticks.Old), New: slices.Clone(f.ticks.New), Rest: f.ticks.Rest}
	}
	// Every file is named, as the command may run on a draft that holds the unticked ones too.
	files := map[string]diff.File{}
	for _, f := range p.doc.files {
		files[f.Path] = f.result()
	}
	return Outcome{Try: &event.Try{Review: p.review.ID, Command: command, Files: files}}
}

func (t *trial) running() bool { return t != nil && t.summary == "" }

// outdated reports whether the files are no longer what the command ran on.
func (t *trial) outdated(files []*file) bool {
	return slices.ContainsFunc(files, func(f *file) bool {
		was, ok := t.ticks[f]
		return !ok || was.Rest != f.ticks.Rest || !slices.Equal(was.Old, f.ticks.Old) || !slices.Equal(was.New, f.ticks.New)
	})
}

func (t *trial) add(out event.TrialOutput) {
	t.summary = out.Summary
	had := len(t.lines)
	text := t.lines[had-1] + out.Text
	t.lines = t.lines[:had-1]
	for line := range strings.SplitSeq(text, "\n") {
		for len(line) > longestLine {
			cut := longestLine
			for cut > longestLine-utf8.UTFMax && !utf8.RuneStart(line[cut]) {
				cut--
			}
			t.lines, line = append(t.lines, strings.Clone(line[:cut])), line[cut:]
		}
		t.lines = append(t.lines, strings.Clone(line))
	}
	if t.back > 0 {
		t.back += len(t.lines) - had
	}
	if extra := len(t.lines) - keptLines; extra > 0 {
		t.lines, t.dropped = slices.Delete(t.lines, 0, extra), t.dropped+extra
	}
}

func (p *Pane) scrollTrial(direction int) {
	if p.trial != nil {
		p.trial.open = true
		p.trial.back = max(0, p.trial.back-direction*wheelLines)
	}
}

func (t *trial) view(theme *paint.Theme, width, height int, outdated bool) []string {
	status := paint.Span{Text: paint.OneLine(t.summary), Style: theme.Text.Bold()}
	if t.running() {
		status = paint.Span{Text: "running…", Style: theme.Accent}
	}
	verdict := paint.Line{{Text: " · ", Style: theme.Dim}, status}
	command := paint.Line{{Text: "$ " + paint.OneLine(t.command), Style: theme.Code}}.Truncate(max(width/3, width-verdict.Width()))
	lines := []paint.Line{append(command, verdict...)}
	if outdated {
		lines = append(lines, paint.Line{{Text: "! ticks changed since; t tries again", Style: theme.Warning}})
	}
	lines = append(lines, t.output(theme, width, max(0, height-len(lines)))...)
	rendered := make([]string, len(lines))
	for i, line := range lines {
		rendered[i] = line.Truncate(width).Render()
	}
	return rendered
}

// output wraps only the lines in view, working up from the last of them.
func (t *trial) output(theme *paint.Theme, width, height int) []paint.Line {
	all := t.lines
	if all[len(all)-1] == "" {
		all = all[:len(all)-1]
	}
	wrap := func(text string) []paint.Line {
		return paint.Line{{Text: paint.ExpandTabs(paint.Clean(text))}}.Break(width)
	}
	var head []paint.Line
	if t.dropped > 0 {
		head = []paint.Line{{{Text: "··· " + label.Count(t.dropped, "earlier line") + " left out", Style: theme.Dim}}}
	}
	end := max(0, len(all)-t.back)
	var lines []paint.Line
	start := end
	for ; start > 0 && len(lines) < height; start-- {
		lines = append(wrap(all[start-1]), lines...)
	}
	if len(lines) >= height {
		return lines[len(lines)-height:]
	}
	// The top is in view: fill the rest from below, and scroll no further.
	for lines = append(head, lines...); end < len(all) && len(lines) < height; end++ {
		lines = append(lines, wrap(all[end])...)
	}
	t.back = min(t.back, len(all)-end+len(head))
	return lines[:min(len(lines), height)]
}
