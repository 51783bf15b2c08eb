package review

import (
	"slices"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/event"
)

// ability is a set of things that can be done in a review.
type ability uint

const (
	canAnswer ability = 1 << iota
	canReply          // words go back to the model
	canGrant
	canRead // there is a diff
	canTick
	canJump // there are hunks, or parts of a command, to jump to
)

func (p *Pane) abilities() ability {
	var can ability
	switch p.review.Purpose {
	case event.ForViewing:
	case event.ForUndo, event.ForKeeping, event.ForTrust:
		can = canAnswer
	default:
		can = canAnswer | canReply
		if len(p.review.Rules) > 0 {
			can |= canGrant
		}
	}
	switch r := p.review; {
	case len(r.Files) > 0 && r.Purpose == event.ForViewing:
		can |= canRead | canJump
	case len(r.Files) > 0:
		can |= canRead | canJump | canTick
	case r.Request != nil && len(r.Request.Spans) > 0:
		can |= canJump
	}
	return can
}

func (p *Pane) can(needs ability) bool { return p.abilities()&needs == needs }

// action is a key and what it does.
type action struct {
	binding key.Binding
	needs   ability
	do      func(*Pane) (Outcome, tea.Cmd)
}

// group is a heading of the help, with its actions.
type group struct {
	name    string
	actions []action
}

func bind(needs ability, label, help string, do func(*Pane) (Outcome, tea.Cmd), keys ...string) action {
	if len(keys) == 0 {
		keys = []string{label}
	}
	return action{key.NewBinding(key.WithKeys(keys...), key.WithHelp(label, help)), needs, do}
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

func groups() []group {
	return []group{
		{"Decide", []action{
			bind(canAnswer, "y", "apply what is ticked, or run the command", (*Pane).accept),
			bind(canAnswer, "n", "reject all", (*Pane).reject),
			bind(canReply, "r", "reject with a note; the model goes on", local((*Pane).askNote)),
			bind(canGrant, "a", "yes, and stop asking; shows the rule first", local((*Pane).askGrant)),
			bind(0, "esc", "close what is open, else back to the conversation", (*Pane).escape),
		}},
		{"Change", []action{
			bind(canTick, "space", "tick or untick the hunk, or the range", local(func(p *Pane) { p.doc.toggle() }), " "),
			bind(canTick, "x", "tick or untick the file", local(func(p *Pane) { p.doc.current().toggleAll() })),
			bind(canTick, "X", "tick or untick every file", local(func(p *Pane) { p.doc.toggleEverything() })),
			bind(canTick, "v", "start or drop a range of lines", local(func(p *Pane) { p.doc.toggleRange() })),
			bind(canTick|canReply, "c", "comment on the line or range, or change the comment", local((*Pane).askComment)),
			bind(canTick, "e", "edit the ticked result in your editor", (*Pane).edit),
			bind(canTick, "u", "take back your edits to the file", local((*Pane).restoreProposal)),
			bind(canTick, "t", "try a command on what is ticked", local((*Pane).askTrial)),
		}},
		{"Move", []action{
			bind(0, "j", "down", with((*Pane).step, 1), "j", "down"),
			bind(0, "k", "up", with((*Pane).step, -1), "k", "up"),
			bind(0, "pgdown", "a page down", with((*Pane).page, 1), "pgdown", "ctrl+f"),
			bind(0, "pgup", "a page up", with((*Pane).page, -1), "pgup", "ctrl+b"),
			bind(0, "g", "to the top", with((*Pane).toEnd, -1), "g", "home"),
			bind(0, "G", "to the bottom", with((*Pane).toEnd, 1), "G", "end"),
			bind(canJump, "]", "next hunk, or part that needs approval", with((*Pane).jump, 1)),
			bind(canJump, "[", "previous one", with((*Pane).jump, -1)),
			bind(canRead, "tab", "next file", local(func(p *Pane) { p.doc.jumpFile(1) })),
			bind(canRead, "shift+tab", "previous file", local(func(p *Pane) { p.doc.jumpFile(-1) })),
			bind(canTick, "J", "scroll the trial's output down", with((*Pane).scrollTrial, 1), "J", "shift+down"),
			bind(canTick, "K", "scroll the trial's output up", with((*Pane).scrollTrial, -1), "K", "shift+up"),
		}},
		{"Read", []action{
			bind(canRead, "s", "split or unified", local((*Pane).flipSplit)),
			bind(canRead, "+", "more context, up to the whole file", with((*Pane).changeContext, 1), "+", "="),
			bind(canRead, "-", "less context", with((*Pane).changeContext, -1)),
			bind(canRead, "/", "search", local((*Pane).askSearch)),
			bind(canRead, "ctrl+n", "next match", with((*Pane).nextMatch, 1)),
			bind(canRead, "ctrl+p", "previous match", with((*Pane).nextMatch, -1)),
			bind(0, "?", "all keys", local((*Pane).toggleHelp)),
		}},
	}
}

// Keys returns every key of the review, with its help.
func Keys() []key.Binding {
	var bindings []key.Binding
	for _, g := range groups() {
		for _, a := range g.actions {
			bindings = append(bindings, a.binding)
		}
	}
	return bindings
}

// Keys returns the keys that work in this review.
func (p *Pane) Keys() []key.Binding {
	var bindings []key.Binding
	for _, g := range groups() {
		bindings = append(bindings, p.usable(g)...)
	}
	return bindings
}

func (p *Pane) usable(g group) []key.Binding {
	var bindings []key.Binding
	for _, a := range g.actions {
		if p.can(a.needs) {
			bindings = append(bindings, a.binding)
		}
	}
	return bindings
}

// key gives a key to the innermost thing that is open.
func (p *Pane) key(msg tea.KeyMsg) (Outcome, tea.Cmd) {
	name := msg.String()
	switch {
	case p.answered || p.editing:
		return Outcome{Leave: msg.Type == tea.KeyEsc}, nil
	case p.prompt != nil:
		return p.promptKey(msg), nil
	case msg.Paste:
		return Outcome{}, nil
	case p.question != noQuestion && slices.Contains(p.question.answers(), name):
		return p.answerQuestion(name), nil
	case name == "q" && (p.overlay != nil || p.review.Purpose == event.ForViewing):
		return p.escape()
	}
	for _, g := range groups() {
		for _, a := range g.actions {
			if key.Matches(msg, a.binding) && p.ready(a, name) {
				return a.do(p)
			}
		}
	}
	return Outcome{}, nil
}

// ready reports whether the action can be taken now. Only moving and leaving work under
// help or a question, and only leaving before there is anything to see.
func (p *Pane) ready(a action, name string) bool {
	switch {
	case name == "esc":
		return true
	case !p.shown:
		return false
	case p.question != noQuestion:
		return a.needs == 0 && name != "?"
	case p.overlay != nil:
		return a.needs == 0
	}
	return p.can(a.needs)
}

// escape closes the innermost thing that is open.
func (p *Pane) escape() (Outcome, tea.Cmd) {
	switch {
	case p.overlay != nil || p.question != noQuestion:
		p.overlay, p.question = nil, noQuestion
	case p.doc != nil && p.doc.ranging:
		p.doc.ranging = false
	case p.doc != nil && p.doc.look.Query != "":
		p.doc.look.Query = ""
	case p.trial.running():
		p.trial.summary = "stopped"
		return Outcome{Try: &event.Try{Review: p.review.ID}}, nil
	case p.trial != nil && p.trial.open:
		p.trial.open = false
	case p.review.Purpose == event.ForKeeping:
		return p.reject()
	default:
		return Outcome{Leave: true}, nil
	}
	return Outcome{}, nil
}
