package event

import "sayso/diffview/diff"

// CheckState says how far a check has come.
type CheckState string

// The states of a check.
const (
	// CheckWaiting is one that has not run, and will not until the user says so.
	CheckWaiting CheckState = "not run"
	CheckRunning CheckState = "running"
	CheckPassed  CheckState = "passed"
	CheckFailed  CheckState = "failed"
)

// Check is one of the project's own commands, with what came of it.
type Check struct {
	// Name is the command in a word or two.
	Command, Name string
	State         CheckState
	// Old is set on a failure that has nothing which it does not have without the change.
	Old bool
	// Summary says how the command ended, such as "exit 1".
	Summary string
	// Remark is a sentence to show where findings do not tell the story: the command hangs, is not installed, or names no line.
	Remark string
	Output string
	// Findings have their Line and Quote in the content that was checked, which is what was ticked. The new ones come first.
	Findings []Note
}

// CheckUpdate is all that is known of whether a review's change works. Each takes the place of the last.
type CheckUpdate struct {
	Review string
	// Files is what the ticks gave, for every file of the review, when the checks were started. With other ticks they are out of date.
	Files  map[string]diff.File
	Checks []Check
	// Outside holds the files that have new findings and are not in the review.
	Outside map[string]diff.File
	// Unconfined is set where checks cannot be confined, and so wait for a RunChecks. It says what they can reach.
	Unconfined string
	// Offer holds the commands that the project implies, if no check is set. SuggestsOffer is set the one time that it is worth pointing out.
	Offer         []string
	SuggestsOffer bool
	// LastTest is the model's own last run of tests on a draft, if no check runs by itself.
	LastTest *LastTest
}

// LastTest is a run of tests, and whether files have changed since.
type LastTest struct {
	TestRun
	Stale bool
}

// TestRun records that the model ran tests on the draft. It is durable.
type TestRun struct {
	Command string `json:"command"`
	// Summary says how the command ended, and Failed that this was not with 0.
	Summary string `json:"summary"`
	Failed  bool   `json:"failed,omitempty"`
	// Content names what the draft held afterwards.
	Content string `json:"content"`
}

// CheckEnd is the result of a check at the end of a turn.
type CheckEnd struct {
	Command string `json:"command"`
	Passed  bool   `json:"passed"`
	// FailedBefore is set if it fails without the change too.
	FailedBefore bool           `json:"failed_before"`
	Findings     []CheckFinding `json:"findings"`
	DurationMS   int64          `json:"duration_ms"`
	Summary      string         `json:"summary"`
	// Refused is set if the command was not run, as it needs approval.
	Refused bool `json:"-"`
}

// CheckFinding is a finding as scripts get it.
type CheckFinding struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"`
	// Before is set if the check says the same without the change.
	Before bool `json:"before,omitempty"`
}

// RunChecks runs the checks now on the project plus Files, also where they cannot be confined.
type RunChecks struct {
	Review string
	Files  map[string]diff.File
	// Keep takes up the Offer, for that long. Decline turns it down, and runs nothing.
	Keep    Scope
	Decline bool
}
