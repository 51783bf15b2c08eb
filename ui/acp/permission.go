package acp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"sayso/agent/event"
	"sayso/config/crash"
)

// question is a review that the editor is asked about.
type question struct {
	review  event.Review
	card    sdk.ToolCallId
	choices []choice
	// withdraw ends the wait for the editor.
	withdraw context.CancelFunc
}

// choice is a button, and the verdict that it stands for.
type choice struct {
	sdk.PermissionOption
	verdict event.Verdict
}

// ask turns a review into one permission request.
func (s *session) ask(review event.Review) {
	if s.job == nil || s.job.cancelled {
		s.putOff(review)
		return
	}
	review = wholly(review)
	shown := s.presentReview(review)
	title, kind := heading(review)
	if review.Purpose == event.ForKeeping || review.Purpose == event.ForViewing {
		// A button cannot pick hunks to put back, so the changes are only shown.
		s.showOwnCard(title, kind, sdk.ToolCallStatusCompleted, shown)
		s.putOff(review)
		return
	}
	request := sdk.RequestPermissionRequest{SessionId: s.id}
	call := &request.ToolCall
	if first := s.firstCall(review); first == nil {
		call.ToolCallId = s.showOwnCard(title, kind, sdk.ToolCallStatusPending, shown)
	} else if call.ToolCallId, kind = first.id, first.kind; review.Request != nil {
		title = first.title
	}
	call.Title = sdk.PatchSet(title)
	call.Kind = sdk.PatchSet(kind)
	call.Status = sdk.PatchSet(sdk.ToolCallStatusPending)
	call.Content = sdk.PatchSet(shown.content)
	if len(shown.locations) > 0 {
		call.Locations = sdk.PatchSet(shown.locations)
	}

	ctx, withdraw := context.WithCancel(context.Background())
	q := &question{review: review, card: call.ToolCallId, choices: choices(review), withdraw: withdraw}
	for _, c := range q.choices {
		request.Options = append(request.Options, c.PermissionOption)
	}
	s.question = q
	go func() {
		defer crash.Catch()
		response, err := s.editor.RequestPermission(ctx, request)
		s.do(func() { s.answer(q, response.Outcome, err) })
	}()
}

// wholly ticks again what the user declined earlier, as a button could not. A conflict's lines stay unticked.
func wholly(review event.Review) event.Review {
	review.Files = slices.Clone(review.Files)
	for i, file := range review.Files {
		if review.Round > 0 && !file.Conflict {
			review.Files[i].Ticked = nil
		}
	}
	return review
}

// putOff answers for a user who cannot be asked. Nothing is written, and a draft is kept.
func (s *session) putOff(review event.Review) {
	s.Agent.Send(review.Answer(event.Unattended))
}

// firstCall returns the card that carries the review of a reply's calls, if it is about any.
func (s *session) firstCall(review event.Review) *card {
	if len(review.Calls) == 0 {
		return nil
	}
	return s.card(review.Calls[0])
}

func heading(review event.Review) (string, sdk.ToolKind) {
	if review.Request != nil {
		return review.Title, sdk.ToolKindOther
	}
	var names []string
	for _, file := range review.Files {
		names = append(names, file.Change.Path)
	}
	if review.Purpose == event.ForEdits {
		return "Edit " + listed(names), sdk.ToolKindEdit
	}
	return review.Title + ": " + listed(names), sdk.ToolKindEdit
}

// presentReview shows exactly what a yes would do. Each edit's card keeps its own part, to end with.
func (s *session) presentReview(review event.Review) (shown exhibit) {
	for _, warning := range review.Warnings {
		shown.note("⚠ " + warning)
	}
	if request := review.Request; request != nil {
		shown.content = append(shown.content, words(fenced("", reveal(request.Text))))
		if request.Reason != "" {
			shown.note(request.Reason)
		}
		return shown
	}
	for _, c := range s.cards {
		c.changes = exhibit{}
	}
	for _, file := range review.Files {
		for _, warning := range file.Warnings {
			shown.note("⚠ " + file.Change.Path + ": " + warning)
		}
		change := file.Change
		change.After = file.Final()
		if change.Empty() {
			shown.note(change.Path + " is left as it is. The review in sayso's own screen can tick it.")
			continue
		}
		part := s.present(change)
		shown.add(part)
		if c := s.editOf(change.Path); c != nil {
			c.changes.add(part)
		}
	}
	return shown
}

// choices returns the buttons. An editor that goes by kind takes the first of each, so that is the cautious one.
func choices(review event.Review) (offered []choice) {
	if review.Purpose == event.ForAnswer {
		return optionChoices(review)
	}
	offer := func(id sdk.PermissionOptionId, kind sdk.PermissionOptionKind, name string, verdict event.Verdict) {
		offered = append(offered, choice{sdk.PermissionOption{OptionId: id, Kind: kind, Name: name}, verdict})
	}
	yes := "Allow"
	if review.Request == nil {
		yes = "Apply"
	}
	offer("allow", sdk.PermissionOptionKindAllowOnce, yes, review.Answer(event.Apply))
	if len(review.Rules) > 0 {
		for _, scope := range []event.Scope{event.ThisSession, event.ThisProject} {
			granting := review.Answer(event.Apply)
			granting.Grant = scope
			name := fmt.Sprintf("Always allow %s in this %s", reveal(strings.Join(review.Rules, ", ")), scope)
			offer(sdk.PermissionOptionId("allow-"+scope), sdk.PermissionOptionKindAllowAlways, name, granting)
		}
	}
	if review.Purpose == event.ForDraft {
		offer("keep", sdk.PermissionOptionKindRejectOnce, "Not yet: keep the draft", review.Answer(event.Later))
		offer("discard", sdk.PermissionOptionKindRejectAlways, "Discard the draft", review.Answer(event.Discard))
	} else {
		offer("reject", sdk.PermissionOptionKindRejectOnce, "Reject", review.Answer(event.Discard))
	}
	return offered
}

// answer passes on the editor's answer. Only a button that was offered can approve.
func (s *session) answer(q *question, outcome sdk.RequestPermissionOutcome, err error) {
	if s.question != q {
		return
	}
	at := slices.IndexFunc(q.choices, func(c choice) bool { return outcome.Selected != nil && c.OptionId == outcome.Selected.OptionId })
	switch {
	case err != nil:
		s.remark(fmt.Sprintf("The editor could not ask you, so this was not allowed: %v. A rule or another mode does without asking.", err))
		s.putOff(q.review)
	case outcome.Cancelled != nil:
		s.cancel(s.job)
	case at < 0:
		s.remark("The editor's answer was none of those offered, so this was not allowed.")
		s.putOff(q.review)
	default:
		s.Agent.Send(q.choices[at].verdict)
	}
}

func (s *session) closeReview(closed event.ReviewClose) {
	q := s.question
	if q == nil || q.review.ID != closed.ID {
		return
	}
	s.withdrawQuestion()
	approved := closed.Decision != event.TurnedDown
	switch {
	case s.firstCall(q.review) == nil:
		s.send(sdk.UpdateToolCall(q.card, sdk.WithUpdateStatus(statusOf(approved))))
	case approved:
		s.send(sdk.UpdateToolCall(q.card, sdk.WithUpdateStatus(sdk.ToolCallStatusInProgress)))
	}
}

func (s *session) withdrawQuestion() {
	if s.question != nil {
		s.question.withdraw()
		s.question = nil
	}
}
