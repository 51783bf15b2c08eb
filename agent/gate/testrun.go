package gate

import (
	"slices"
	"strings"

	"sayso/agent/event"
	"sayso/tools/check"
)

// recordTestRun logs a command of the model's that ran tests on the draft.
func (g *Gate) recordTestRun(command string, result Result) {
	if !g.HasDraft() || result.Status != event.Done || !check.IsTest(command) {
		return
	}
	run := event.TestRun{Command: g.mask(command), Summary: result.Summary, Failed: result.Unsuccessful, Content: g.draftContent()}
	if !run.Failed && strings.Contains(command, "|") {
		run.Summary += ", which a pipe may have put in place of the tests' own"
	}
	g.log.Record(run)
}

// lastTestRun returns the model's last run of tests since a draft was applied, if there is one.
func (g *Gate) lastTestRun() *event.LastTest {
	for _, e := range slices.Backward(g.log.History) {
		if changed, ok := e.(event.FilesChanged); ok && changed.Cause == event.ByDraft {
			break
		}
		if run, ok := e.(event.TestRun); ok {
			return &event.LastTest{TestRun: run, Stale: run.Content != g.draftContent()}
		}
	}
	return nil
}

func (g *Gate) draftContent() string {
	changes, _, _ := g.draft.Load().Changes() // the review reports a draft that cannot be read
	return check.Sum(changes)
}
