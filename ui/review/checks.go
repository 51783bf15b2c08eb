package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/event"
	"sayso/diffview/diff"
	"sayso/diffview/paint"
	"sayso/ui/keymap"
	"sayso/ui/pager"
)

// checks is what is known of whether the change works.
type checks struct {
	event.CheckUpdate
	// outdated is set while the ticks differ from those that were checked.
	outdated bool
}

// onChecks takes an update. Its findings are placed once the files that they need have been prepared.
func (p *Pane) onChecks(update event.CheckUpdate) tea.Cmd {
	c := &checks{CheckUpdate: update}
	p.checks = c
	if p.overlay != nil {
		p.overlay.Changed()
	}
	if p.doc == nil {
		return nil // the document asks again
	}
	return func() tea.Msg {
		outside := outsideFiles(update.Outside)
		return p.then(func() {
			if p.checks == c {
				p.doc.setFindings(update, outside, p.prompt != nil)
			}
		})
	}
}

// dateChecks notes whether the results still hold for what is ticked.
func (p *Pane) dateChecks() {
	if c := p.checks; c != nil && p.doc != nil {
		c.outdated = c.Files != nil && !maps.EqualFunc(c.Files, p.doc.results(), diff.File.Equal)
		p.doc.outdated = c.outdated
	}
}

func (c *checks) has(state event.CheckState) bool {
	return slices.ContainsFunc(c.Checks, func(check event.Check) bool { return check.State == state })
}

// status says how a check stands. The lower the order, the more it matters.
func (c *checks) status(check event.Check, theme *paint.Theme) (text string, style paint.Style, order int) {
	switch {
	case check.State == event.CheckWaiting:
		return "not run", theme.Dim, 3
	case check.State == event.CheckRunning:
		return "running", theme.Accent, 2
	case c.outdated:
		return "out of date", theme.Warning, 1
	case check.State == event.CheckPassed:
		return "passed", theme.Good, 5
	case check.Old:
		return "failed before too", theme.Warning, 4
	}
	return "failed", theme.Bad.Bold(), 0
}

// facts names each check for the header or, short of room, counts those in the state that matters most.
func (c *checks) facts(theme *paint.Theme, rank int) []fact {
	if c == nil || len(c.Checks) == 0 {
		return nil
	}
	var facts []fact
	summary := fact{rank: rank}
	worst, count := 0, 0
	for i, check := range c.Checks {
		text, style, order := c.status(check, theme)
		facts = append(facts, fact{paint.OneLine(check.Name) + " " + text, "", style, rank})
		if i == 0 || order < worst {
			worst = order
			count = 0
		}
		if order == worst {
			count++
			summary.short = fmt.Sprintf("checks: %d %s", count, text)
			summary.style = style
		}
	}
	return append(facts, summary)
}

// checkRemarks returns what the header and the findings leave unsaid.
func (p *Pane) checkRemarks() []remark {
	c, theme := p.checks, p.theme
	if c == nil {
		return nil
	}
	var remarks []remark
	run := keyName(p.keys.Check)
	for _, check := range c.Checks {
		if check.Remark != "" && !c.outdated {
			text := check.Remark
			if check.Output != "" {
				text += " " + keyName(p.keys.CheckOutput) + " shows its output."
			}
			remarks = append(remarks, remark{text, theme.Warning})
		}
	}
	switch {
	case c.SuggestsOffer && len(c.Offer) > 0:
		remarks = append(remarks, remark{"No checks are set. " + run + " offers: " + strings.Join(c.Offer, ", "), theme.Accent})
	case c.Unconfined == "" || len(c.Checks) == 0:
	case c.has(event.CheckWaiting) || c.outdated:
		remarks = append(remarks, remark{run + " runs the checks, which are not confined here. " + c.Unconfined, theme.Dim})
	default:
		remarks = append(remarks, remark{"The checks are not confined here.", theme.Dim})
	}
	if last := c.LastTest; last != nil {
		r := remark{"The model last ran `" + last.Command + "`: " + last.Summary + ". No file changed after that.", theme.Dim}
		if last.Stale {
			r.text = strings.Replace(r.text, "No file changed after that.", "Files changed after that.", 1)
		}
		if last.Stale || last.Failed {
			r.style = theme.Warning
		}
		remarks = append(remarks, r)
	}
	return remarks
}

func (p *Pane) runChecks() (Outcome, tea.Cmd) {
	run := event.RunChecks{Review: p.review.ID, Files: p.doc.results()}
	switch c := p.checks; {
	case c != nil && len(c.Checks) > 0:
		return Outcome{Send: run}, nil
	case c != nil && len(c.Offer) > 0:
		p.offerChecks(run)
	default:
		p.notice = "No checks are set: add checks = [...] to the settings, or use --check."
	}
	return Outcome{}, nil
}

func (p *Pane) offerChecks(run event.RunChecks) {
	answers := p.scopeAnswers(func(scope event.Scope) Outcome {
		run.Keep = scope
		return Outcome{Send: run}
	})
	p.question = &question{answers: append(answers, answer{keymap.Fixed("n", ""), "never", func() Outcome {
		run.Decline = true
		return Outcome{Send: run}
	}})}
	p.overlay = dialog("Run these on what is ticked, now and in each review?", p.checks.Offer,
		cmp.Or(p.checks.Unconfined, "They run confined, and leave your files as they are."))
}

func (p *Pane) showCheckOutput() {
	if p.checks == nil || len(p.checks.Checks) == 0 {
		p.notice = "No check has run."
		return
	}
	p.overlay = pager.New(func(theme *paint.Theme, width int) string { return p.checks.output(theme, width) })
}

// output lays out what each check printed, failures first.
func (c *checks) output(theme *paint.Theme, width int) string {
	order := func(check event.Check) int {
		_, _, order := c.status(check, theme)
		return order
	}
	var lines []paint.Line
	for _, check := range slices.SortedStableFunc(slices.Values(c.Checks), func(a, b event.Check) int { return order(a) - order(b) }) {
		status, style, _ := c.status(check, theme)
		if check.Summary != "" {
			status += ": " + paint.OneLine(check.Summary)
		}
		title := paint.Line{{Text: "$ " + paint.OneLine(check.Command), Style: theme.Code}, {Text: " · ", Style: theme.Dim}, {Text: status, Style: style}}
		lines = append(lines, title.Wrap(width)...)
		for text := range strings.Lines(check.Output) {
			lines = append(lines, outputLines(strings.TrimSuffix(text, "\n"), width)...)
		}
		lines = append(lines, nil)
	}
	return render(lines)
}
