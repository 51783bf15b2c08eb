package review

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/event"
	"sayso/diffview/paint"
	"sayso/ui/keymap"
	"sayso/ui/pager"
)

// question is a second step that an answer needs.
type question struct {
	// text is empty if the overlay puts the question.
	text    string
	answers []answer
}

// answer is a key that ends a question.
type answer struct {
	binding key.Binding
	does    string
	do      func() Outcome
}

func (p *Pane) answerQuestion(msg tea.KeyMsg) (Outcome, bool) {
	answers := p.question.answers
	i := slices.IndexFunc(answers, func(a answer) bool { return key.Matches(msg, a.binding) })
	if i < 0 {
		return Outcome{}, false
	}
	p.question = nil
	p.overlay = nil
	return answers[i].do(), true
}

func (p *Pane) accept() (Outcome, tea.Cmd) {
	switch {
	case !p.nothingTicked() || p.review.Purpose == event.ForKeeping:
		return p.decide(event.Verdict{Choice: event.Apply}), nil
	case p.review.Purpose == event.ForDraft || p.sendsBack() || p.doc.edited():
		return p.reject()
	}
	return p.discard(), nil // the unticks say just this
}

func (p *Pane) goOnInDraft() (Outcome, tea.Cmd) {
	if p.nothingTicked() {
		p.notice = "Nothing is ticked, so there is nothing to put in a draft."
		return Outcome{}, nil
	}
	return p.decide(event.Verdict{Choice: event.InDraft}), nil
}

func (p *Pane) nothingTicked() bool { return p.doc != nil && p.doc.tally().touched() == 0 }

// sendsBack reports whether a no has the model go on.
func (p *Pane) sendsBack() bool { return p.can(canReply) && p.openComments() > 0 }

func (p *Pane) reject() (Outcome, tea.Cmd) {
	switch {
	case !p.can(canAnswer):
		return Outcome{Leave: true}, nil
	case p.sendsBack():
		return p.decide(event.Verdict{Choice: event.SendBack}), nil
	case p.review.Purpose == event.ForDraft:
		p.confirmDiscard("Discard the whole draft?", "discard")
	case p.choicesMade() && p.can(canReply):
		p.confirmDiscard("Reject all, and drop your ticks and edits?", "reject")
	case p.openComments() > 0 && !p.standalone:
		p.confirmDiscard("Close the review, and drop your comments? They go to the model only with a yes.", "close")
	case p.choicesMade():
		p.confirmDiscard("Close the review, and drop your ticks and edits?", "close")
	case p.searching() && p.can(canReply): // in most pagers, n is the next match
		p.confirmDiscard("Reject all? The next match is "+keyName(p.keys.NextMatch)+".", "reject")
	default:
		return p.discard(), nil
	}
	return Outcome{}, nil
}

func (p *Pane) confirmDiscard(text, does string) {
	p.question = &question{text, []answer{
		{p.keys.Apply, does, p.discard},
		{p.keys.Reject, "go back", func() Outcome { return Outcome{} }},
	}}
}

func (p *Pane) discard() Outcome {
	if p.standalone {
		return Outcome{Leave: true}
	}
	return p.decide(event.Verdict{Choice: event.Discard})
}

func (p *Pane) decide(v event.Verdict) Outcome {
	v.ID = p.review.ID
	v.Work = p.Work()
	p.answered = true
	return Outcome{Verdict: &v}
}

func (p *Pane) askNote() {
	p.ask(&prompt{label: "Note for the model", enter: p.noWithWords() + " with this note", prose: true, submit: func(note string) Outcome {
		if note == "" && !p.sendsBack() {
			p.notice = "Nothing was sent: a note needs words. " + keyName(p.keys.Reject) + " rejects without any."
			return Outcome{}
		}
		return p.decide(event.Verdict{Choice: event.SendBack, Message: note})
	}}, "")
}

func (p *Pane) askGrant() {
	if p.nothingTicked() {
		p.notice = "Nothing is ticked, so there is nothing to say yes to."
		return
	}
	p.question = &question{answers: p.scopeAnswers(func(scope event.Scope) Outcome {
		return p.decide(event.Verdict{Choice: event.Apply, Grant: scope})
	})}
	p.overlay = dialog("Yes to this, and from now on allow without asking:", p.review.Rules, "/permissions lists what you have allowed, and takes it back.")
}

// scopeAnswers asks how long a yes is to hold.
func (p *Pane) scopeAnswers(do func(event.Scope) Outcome) []answer {
	choice := func(key string, scope event.Scope) answer {
		return answer{keymap.Fixed(key, ""), p.words("for this ", "") + string(scope), func() Outcome { return do(scope) }}
	}
	return []answer{choice("s", event.ThisSession), choice("p", event.ThisProject)}
}

// dialog is a box that shows exactly what a yes would be to.
func dialog(title string, items []string, remark string) *pager.Pager {
	return pager.New(func(theme *paint.Theme, width int) string {
		box := theme.Styles.Box
		width -= box.GetHorizontalFrameSize()
		lines := append(prose(title, theme.Text.Bold(), width), nil)
		for _, item := range items {
			for text := range strings.SplitSeq(item, "\n") {
				lines = append(lines, indent("  ", theme.Reveal(paint.Line{{Text: text, Style: theme.Accent.Bold()}}).Break(width-2))...)
			}
		}
		lines = append(lines, nil)
		return box.Render(render(append(lines, prose(remark, theme.Dim, width)...)))
	})
}
