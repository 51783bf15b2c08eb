package review

import (
	"slices"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/event"
	"sayso/diffview/paint"
	"sayso/ui/keymap"
	"sayso/ui/pager"
	"sayso/ui/typing"
)

// ability is a set of things that can be done in a review.
type ability uint

const (
	canAnswer ability = 1 << iota
	canReply          // words go back to the model
	canGrant
	canDraft
	canRead // there is a diff
	canTick
	canComment
	canTry
	canCheck
	canJump // there are hunks, or parts of a command, to jump to
)

func abilitiesOf(r event.Review, o Options) ability {
	var can ability
	grant := func(more ability, holds bool) {
		if holds {
			can |= more
		}
	}
	files := len(r.Files) > 0
	answerable := r.Purpose != event.ForViewing
	proposed := answerable && !o.Standalone && !slices.Contains([]event.Purpose{event.ForUndo, event.ForKeeping, event.ForTrust}, r.Purpose)
	grant(canAnswer, answerable)
	grant(canReply, proposed)
	grant(canGrant, proposed && len(r.Rules) > 0)
	grant(canDraft, proposed && r.OffersDraft)
	grant(canRead|canJump, files)
	grant(canJump, r.Request != nil && len(r.Request.Spans) > 0)
	grant(canTick, files && answerable)
	grant(canTry, files && answerable && !o.Standalone)
	grant(canCheck, files && answerable && r.Purpose != event.ForUndo)
	grant(canComment, files && (proposed || r.Purpose == event.ForKeeping || o.Comments || o.Standalone))
	return can
}

func (p *Pane) can(needs ability) bool { return p.abilities&needs == needs }

// action is what a key does.
type action struct {
	binding *key.Binding
	needs   ability
	do      func(*Pane) (Outcome, tea.Cmd)
}

// local adapts an action that stays inside the pane.
func local(do func(*Pane)) func(*Pane) (Outcome, tea.Cmd) {
	return func(p *Pane) (Outcome, tea.Cmd) {
		do(p)
		return Outcome{}, nil
	}
}

// with adapts an action that goes in a direction.
func with(do func(*Pane, int), direction int) func(*Pane) (Outcome, tea.Cmd) {
	return local(func(p *Pane) { do(p, direction) })
}

func (p *Pane) actions() []action {
	k := p.keys
	return []action{
		{&k.Apply, canAnswer, (*Pane).accept},
		{&k.Reject, canAnswer, (*Pane).reject},
		{&k.SendBack, canReply, local((*Pane).askNote)},
		{&k.Always, canGrant, local((*Pane).askGrant)},
		{&k.Draft, canDraft, (*Pane).goOnInDraft},
		{&k.Back, 0, (*Pane).escape},

		{&k.Tick, canTick, local((*Pane).toggle)},
		{&k.TickFile, canTick, local(func(p *Pane) { p.toggleFile(p.doc.current()) })},
		{&k.TickAll, canTick, local(func(p *Pane) { p.doc.toggleEverything() })},
		{&k.Range, p.rangeNeeds(), local(func(p *Pane) { p.doc.toggleRange() })},
		{&k.Comment, canComment, local((*Pane).askComment)},
		{&k.Resolve, canComment, local((*Pane).resolve)},
		{&k.Ask, canReply | canRead, local((*Pane).askQuestion)},
		{&k.Edit, canTick, (*Pane).edit},
		{&k.Restore, canTick, (*Pane).restoreProposal},
		{&k.Try, canTry, local((*Pane).askTrial)},
		{&k.Check, canCheck, (*Pane).runChecks},
		{&k.CheckOutput, canCheck, local((*Pane).showCheckOutput)},

		{&k.Down, 0, with((*Pane).step, 1)},
		{&k.Up, 0, with((*Pane).step, -1)},
		{&k.PageDown, 0, with((*Pane).page, 1)},
		{&k.PageUp, 0, with((*Pane).page, -1)},
		{&k.Top, 0, with((*Pane).toEnd, -1)},
		{&k.Bottom, 0, with((*Pane).toEnd, 1)},
		{&k.NextHunk, canJump, with((*Pane).jump, 1)},
		{&k.PreviousHunk, canJump, with((*Pane).jump, -1)},
		{&k.NextFile, canRead, local(func(p *Pane) { p.doc.jumpFile(1) })},
		{&k.PreviousFile, canRead, local(func(p *Pane) { p.doc.jumpFile(-1) })},
		{&k.OtherEnd, canRead, local((*Pane).otherEnd)},
		{&k.OutputDown, canTry, with((*Pane).scrollOutput, 1)},
		{&k.OutputUp, canTry, with((*Pane).scrollOutput, -1)},

		{&k.Whole, canRead, local((*Pane).flipWhole)},
		{&k.Fold, canRead, local((*Pane).flipFold)},
		{&k.FoldAll, canRead, local((*Pane).flipAllFolds)},
		{&k.Split, canRead, local((*Pane).flipSplit)},
		{&k.MoreContext, canRead, with((*Pane).changeContext, 1)},
		{&k.LessContext, canRead, with((*Pane).changeContext, -1)},
		{&k.Search, canRead, local((*Pane).askSearch)},
		{&k.NextMatch, canRead, with((*Pane).nextMatch, 1)},
		{&k.PreviousMatch, canRead, with((*Pane).nextMatch, -1)},
		{&k.Help, 0, local((*Pane).toggleHelp)},
	}
}

// rangeNeeds lets a range be made if there is anything to do with one.
func (p *Pane) rangeNeeds() ability {
	if p.can(canComment) {
		return canComment
	}
	return canTick
}

// Keys returns the keys that work in this review, for the typing guard.
func (p *Pane) Keys() typing.Keys {
	k := p.keys
	keys := typing.Keys{
		Answers: []key.Binding{k.Apply, k.Reject, k.Always, k.Draft, k.Edit, k.Try, k.Ask, k.Check},
		Moves:   []key.Binding{k.Down, k.Up, k.Top, k.Bottom, k.MoreContext, k.LessContext, k.Range},
		Fields:  []key.Binding{k.SendBack, k.Comment},
	}
	for _, a := range p.actions() {
		if p.can(a.needs) {
			keys.All = append(keys.All, *a.binding)
		}
	}
	return keys
}

func keyName(binding key.Binding) string { return binding.Help().Key }

// key gives a key to the innermost thing that is open.
func (p *Pane) key(msg tea.KeyMsg) (Outcome, tea.Cmd) {
	k := p.keys
	switch {
	case p.answered || p.editing:
		return Outcome{Leave: key.Matches(msg, k.Back)}, nil
	case p.prompt != nil:
		return p.promptKey(msg), nil
	case msg.Paste:
		return Outcome{}, nil
	case p.question != nil:
		if outcome, ok := p.answerQuestion(msg); ok {
			return outcome, nil
		}
	}
	for _, a := range p.actions() {
		if key.Matches(msg, *a.binding) {
			return p.act(a)
		}
	}
	switch {
	case msg.String() == "q" && (p.overlay != nil || p.standalone || !p.can(canAnswer)):
		return p.quit()
	case typing.OtherLayout(msg):
		p.notice = LayoutHint
	}
	return Outcome{}, nil
}

// LayoutHint answers a letter of another script.
const LayoutHint = "The review's keys need a Latin keyboard layout."

// act takes an action if it can be taken now. Only moving and leaving work under
// help or a question, and only leaving before there is anything to see.
func (p *Pane) act(a action) (Outcome, tea.Cmd) {
	k := p.keys
	switch {
	case a.binding == &k.Back:
	case !p.shown, p.question != nil && a.binding == &k.Help:
		return Outcome{}, nil
	case p.question == nil && p.overlay != nil && a.binding == &k.CheckOutput:
		return p.quit()
	case (p.question != nil || p.overlay != nil) && a.needs != 0:
		return Outcome{}, nil
	case p.doc != nil && p.doc.current().outside && slices.Contains([]*key.Binding{&k.Comment, &k.Ask, &k.Edit}, a.binding):
		p.refuseText("This file is not part of the change.")
		return Outcome{}, nil
	case p.can(a.needs):
	case p.can(canAnswer) && slices.Contains([]*key.Binding{&k.SendBack, &k.Comment, &k.Ask, &k.Try, &k.Search}, a.binding):
		p.refuseText(keyName(*a.binding) + " does nothing in this review.")
		return Outcome{}, nil
	default:
		return Outcome{}, nil
	}
	return a.do(p)
}

// escape closes the innermost thing that is open.
func (p *Pane) escape() (Outcome, tea.Cmd) {
	switch {
	case p.overlay != nil || p.question != nil:
		p.overlay = nil
		p.question = nil
	case p.doc != nil && p.doc.ranging:
		p.doc.ranging = false
	case p.asking != nil:
		return p.stopAnswer(), nil
	case p.searching():
		p.doc.look.Query = ""
	case p.trial.running():
		p.trial.summary = "stopped"
		return Outcome{Send: event.Try{Review: p.review.ID}}, nil
	case p.trying():
		p.trial.open = false
	default:
		return p.quit()
	}
	return Outcome{}, nil
}

// quit closes the help or, without that, leaves the review.
func (p *Pane) quit() (Outcome, tea.Cmd) {
	switch {
	case p.overlay != nil:
		p.overlay = nil
		p.question = nil
		return Outcome{}, nil
	case p.standalone || p.review.Purpose == event.ForKeeping: // there is no coming back to these
		return p.reject()
	}
	return Outcome{Leave: true}, nil
}

func (p *Pane) toggleHelp() {
	if p.overlay != nil {
		p.overlay = nil
		return
	}
	works := map[*key.Binding]bool{}
	for _, a := range p.actions() {
		works[a.binding] = p.can(a.needs)
	}
	var sections []keymap.Section
	if p.standalone { // where these two have no model or conversation to go back to
		works[&p.keys.Reject] = false
		works[&p.keys.Back] = false
		sections = append(sections, keymap.Section{Title: "Leave", Entries: []key.Binding{p.quitHint()}})
	}
	for _, group := range p.keys.Groups() {
		group.Actions = slices.DeleteFunc(group.Actions, func(a keymap.Action) bool { return !works[a.Binding] })
		sections = append(sections, keymap.Section{Title: group.Title, Entries: group.Bindings()})
	}
	p.overlay = pager.New(func(theme *paint.Theme, width int) string { return keymap.Help(theme, width, sections...) })
}
