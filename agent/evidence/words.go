package evidence

import (
	"fmt"
	"slices"
	"strings"

	"sayso/agent/event"
	"sayso/agent/wording"
	"sayso/tools"
	"sayso/tools/check"
)

// mostFindings is how many of a check's findings are passed on. The output has them all.
const mostFindings = 50

// names returns a short name for each command, or all of it where two would share one.
func names(commands []string) []string {
	names := make([]string, len(commands))
	for i, command := range commands {
		names[i] = check.Name(command)
		if slices.ContainsFunc(commands, func(other string) bool { return other != command && check.Name(other) == names[i] }) {
			names[i] = command
		}
	}
	return names
}

func notRun(c event.Check, err error) event.Check {
	c.State = event.CheckWaiting
	c.Remark = fmt.Sprintf("%s could not be run: %v.", c.Name, err)
	return c
}

// withResult returns a check as a front end shows it.
func withResult(c event.Check, result check.Result) event.Check {
	const longestText = 1000
	c.Summary = result.Summary
	c.Output = result.Output
	c.State = event.CheckPassed
	if result.Passed {
		return c
	}
	var fresh, old []event.Note
	for _, f := range result.Findings {
		note := event.Note{Kind: event.Finding, Path: f.Path, Line: f.Line, EndLine: f.Line, Quote: f.Quote, Text: wording.Clip(f.Text, longestText), Before: f.Before}
		if f.Before {
			old = append(old, note)
		} else {
			fresh = append(fresh, note)
		}
	}
	c.State = event.CheckFailed
	c.Old = result.Old
	c.Findings = slices.Concat(fresh, old)[:min(len(result.Findings), mostFindings)]
	switch {
	case result.Trouble:
		c.Remark = fmt.Sprintf("%s failed: %s.", c.Name, result.Summary)
	case c.Old:
		c.Remark = c.Name + " fails without the change too."
	case len(fresh) == 0:
		c.Remark = fmt.Sprintf("%s failed (%s), and names no line to blame.", c.Name, result.Summary)
	case len(fresh) > mostFindings:
		c.Remark = fmt.Sprintf("%s has %d new findings, of which %d are shown.", c.Name, len(fresh), mostFindings)
	}
	return c
}

// describe words a result for the model.
func describe(c event.Check) string {
	const outputLines, outputBytes = 60, 6000
	switch {
	case c.State == event.CheckPassed:
		return fmt.Sprintf("`%s` passed.", c.Command)
	case c.Old && len(c.Findings) > 0:
		return fmt.Sprintf("`%s` failed (%s), in the same way as without the change.", c.Command, c.Summary)
	}
	lines := []string{fmt.Sprintf("`%s` failed (%s).", c.Command, c.Summary)}
	for _, finding := range c.Findings {
		if !finding.Before {
			lines = append(lines, fmt.Sprintf("%s:%d: %s", finding.Path, finding.Line, strings.ReplaceAll(finding.Text, "\n", "\n    ")))
		}
	}
	switch {
	case c.Old:
		lines[0] += " It fails without the change too."
	case slices.ContainsFunc(c.Findings, func(finding event.Note) bool { return finding.Before }):
		lines = append(lines, "What else it reports is there without the change too.")
	}
	if output := strings.TrimSpace(c.Output); output != "" && (c.Old || c.Remark != "") {
		lines = append(lines, "Its output:", tools.Bound(output, outputLines, outputBytes))
	}
	return strings.Join(lines, "\n")
}
