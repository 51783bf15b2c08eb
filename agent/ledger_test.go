package agent_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sayso/agent/event"
)

// ledger is what a simulation holds the agent to. It is kept from what the user and the model did and saw, not from the agent's own state.
type ledger struct {
	// disk is what the files held at the last look. allowed holds the changes that were approved, and due those that must have been made by the next look.
	disk    values
	allowed map[transition]bool
	due     values
	// proposed holds the place of each value that the model has sent.
	proposed map[string]slot
	promises
	// saved is the promises as they stood before the write that may be killed.
	saved promises

	prompts int
	undoing bool
	// turns holds what each turn wrote that has not been undone, the latest last.
	turns []writtenTurn
	// written holds the changes that the agent has reported since the last look.
	written []event.FilesChanged
}

// promises is the work that may go only by a choice to drop it.
type promises struct {
	// owed holds the model's edits in a draft, and hand edits.
	owed values
	// comments holds the file of each comment that the model has not had.
	comments map[string]string
	unticked map[string]bool
}

type transition struct {
	at       slot
	from, to string
}

type writtenTurn struct {
	number int
	values map[string]bool
}

func newLedger() ledger {
	return ledger{
		disk: values{}, allowed: map[transition]bool{}, due: values{}, proposed: map[string]slot{},
		promises: promises{owed: values{}, comments: map[string]string{}, unticked: map[string]bool{}},
	}
}

func (l *ledger) checkpoint() {
	l.saved = promises{maps.Clone(l.owed), maps.Clone(l.comments), maps.Clone(l.unticked)}
}

// rollBack forgets what was learned from events after a kill, which never happened.
func (l *ledger) rollBack() {
	maps.DeleteFunc(l.owed, func(at slot, value string) bool { return l.saved.owed[at] != value })
	l.written = nil
}

var modelValue = regexp.MustCompile(`"new_string":"s\d = (\w+);"`)

func (s *simulation) follow(e event.Event) {
	switch e := e.(type) {
	case event.UserMessage:
		s.prompts = max(s.prompts, e.Number)
	case event.ToolEnd:
		s.followEdit(e)
	case event.FilesChanged:
		s.written = append(s.written, e)
	case event.ReviewClose:
		for _, comment := range e.Comments {
			delete(s.comments, comment.Text)
		}
	case event.Notice:
		s.note("  notice: %s", e.Text)
		if strings.Contains(e.Text, "/reopen brings them back") {
			clear(s.owed)
		}
	}
}

// followEdit notes an edit that went into the draft.
func (s *simulation) followEdit(end event.ToolEnd) {
	if end.Name != "edit_file" || end.Status != event.Done || s.state.Mode != "draft" {
		return
	}
	for _, start := range all[event.ToolStart](s.rig) {
		if match := modelValue.FindSubmatch(start.Arguments); start.ID == end.ID && match != nil {
			s.owed[s.proposed[string(match[1])]] = string(match[1])
		}
	}
}

func (s *simulation) sent(request string) {
	maps.DeleteFunc(s.comments, func(text, _ string) bool { return strings.Contains(request, text) })
}

// checkDisk wants nothing on the disk but what was approved or the user wrote, and all that was approved.
func (s *simulation) checkDisk() {
	s.t.Helper()
	now := values{}
	for _, file := range slotFiles {
		data, err := os.ReadFile(filepath.Join(s.root, file))
		must(s.t, err)
		if maps.Copy(now, parse(file, string(data))); string(data) != render(file, now) {
			s.t.Fatalf("%s is mangled:\n%s", file, data)
		}
	}
	written := map[string]bool{}
	for at, value := range now {
		if value != s.disk[at] {
			if !s.approved(at, s.disk[at], value) {
				s.t.Fatalf("%v went from %s to %s, which nobody approved", at, s.disk[at], value)
			}
			written[value] = true
		}
		if due, ok := s.due[at]; ok && value != due && !s.allowed[transition{at, due, value}] {
			s.t.Fatalf("%v was approved as %s, and holds %s", at, due, value)
		}
		if owed := s.owed[at]; owed == value || s.due[at] == owed && s.allowed[transition{at, owed, value}] {
			delete(s.owed, at)
		}
	}
	s.disk = now
	clear(s.due)
	s.countTurn(written)
}

// approved also follows two changes in a row, as when a draft is applied and the reply's edits then go on in auto mode.
func (l *ledger) approved(at slot, from, to string) bool {
	for first := range l.allowed {
		if first.at == at && first.from == from && (first.to == to || l.allowed[transition{at, first.to, to}]) {
			return true
		}
	}
	return false
}

// countTurn keeps the stack of turns. Which turn wrote is known from the disk and the prompts; only an undo is taken from the agent's word.
func (s *simulation) countTurn(written map[string]bool) {
	undone := slices.IndexFunc(s.written, func(e event.FilesChanged) bool { return e.Cause == event.ByUndo })
	switch top := len(s.turns) - 1; {
	case undone >= 0:
		if top >= 0 && s.turns[top].number == s.written[undone].Turn {
			s.turns = s.turns[:top]
		}
	case len(written) == 0:
	case top >= 0 && s.turns[top].number == s.prompts:
		maps.Copy(s.turns[top].values, written)
	default:
		s.turns = append(s.turns, writtenTurn{s.prompts, written})
	}
	s.written = nil
}

func (s *simulation) checkIdle() {
	s.t.Helper()
	for at, value := range s.owed {
		if strings.HasPrefix(value, "model") && s.state.Draft.Files == 0 {
			s.t.Fatalf("the draft is gone, and with it %s in %v", value, at)
		}
	}
}

func (s *simulation) checkReview(review event.Review) {
	s.t.Helper()
	if review.Purpose == event.ForUndo {
		s.checkUndo(review)
		return
	}
	offered := values{}
	for _, file := range review.Files {
		path := file.Change.Path
		maps.Copy(offered, shownValues(file))
		proposal := valuesOf(path, file.Change.After)
		for at, value := range valuesOf(path, file.Final()) {
			if s.unticked[value] && value != s.disk[at] && review.Title != "Reopened" {
				s.t.Fatalf("%s was unticked, and is ticked again", value)
			}
			// The model may change the lines of a hand edit anew.
			if review.Purpose == event.ForEdits && proposal[at] != s.disk[at] && offered[at] == proposal[at] {
				delete(s.owed, at)
			}
		}
		for text, on := range s.comments {
			if on == path && review.Title != "Reopened" && !slices.ContainsFunc(review.Notes, func(n event.Note) bool { return n.Text == text }) {
				s.t.Fatalf("%s was never sent, and is not in the review", text)
			}
		}
	}
	for at, value := range s.owed {
		_, inReview := offered[at]
		mustShow := inReview && review.Title != "Reopened" || review.Purpose == event.ForDraft && strings.HasPrefix(value, "model")
		if mustShow && offered[at] != value && s.disk[at] != value {
			s.t.Fatalf("%s in %v is gone from %s %s, which has %q", value, at, review.Title, review.ID, offered[at])
		}
	}
}

// checkUndo wants an undo to take back the latest turn that wrote, and no other.
func (s *simulation) checkUndo(review event.Review) {
	s.t.Helper()
	if len(s.turns) == 0 {
		s.t.Fatal("an undo is offered, but no turn has written anything")
	}
	latest := s.turns[len(s.turns)-1]
	offered := map[string]bool{}
	for _, file := range review.Files {
		after := shownValues(file)
		for at, value := range valuesOf(file.Change.Path, file.Change.Before) {
			if offered[value] = after[at] != value; offered[value] && !latest.values[value] && !file.Conflict {
				s.t.Fatalf("the undo takes back %s, which turn %d did not write", value, latest.number)
			}
		}
	}
	// An undo is planned once. A file that it has named as in conflict stays so if a save during the review ends the conflict.
	warnings := strings.Join(review.Warnings, "\n")
	reopened := strings.Contains(warnings, "Nothing is written yet")
	for at, value := range s.disk {
		named := reopened && strings.Contains(warnings, "Cannot be put back: "+at.file+":")
		if latest.values[value] && !offered[value] && !named && strings.HasPrefix(value, "model") {
			s.t.Fatalf("the undo leaves %s, which turn %d wrote", value, latest.number)
		}
	}
}

// answered notes what a verdict approves, and what it chooses to drop.
func (s *simulation) answered(review event.Review, verdict event.Verdict) {
	if verdict.Choice == event.Discard && review.Round > 0 {
		clear(s.owed)
		clear(s.comments)
		clear(s.unticked)
	}
	if verdict.Choice != event.Apply && verdict.Choice != event.InDraft {
		return
	}
	current := true
	approved := values{}
	for _, file := range review.Files {
		path := file.Change.Path
		before := valuesOf(path, file.Change.Before)
		for at, value := range valuesOf(path, verdict.Files[path]) {
			current = current && before[at] == s.disk[at]
			conflicts := file.Drafted != nil && valuesOf(path, file.Drafted.Before)[at] != before[at]
			switch {
			case value == before[at] && !conflicts:
				delete(s.owed, at)
			case value != before[at] && verdict.Choice == event.Apply:
				s.allowed[transition{at, before[at], value}] = true
				approved[at] = value
			}
		}
	}
	if current {
		s.due = approved
	}
	// Comments on files that are not proposed again end with the work.
	maps.DeleteFunc(s.comments, func(_, path string) bool { _, reviewed := verdict.Files[path]; return !reviewed })
}
