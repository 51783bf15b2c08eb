package review

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/event"
	"sayso/diffview"
	"sayso/diffview/diff"
	"sayso/diffview/paint"
)

// question is a second step that an answer needs.
type question int

const (
	noQuestion question = iota
	grantQuestion
	discardQuestion
)

// answers lists the keys that settle the question.
func (q question) answers() []string {
	if q == grantQuestion {
		return []string{"s", "p"}
	}
	return []string{"y", "n"}
}

func (p *Pane) answerQuestion(name string) Outcome {
	p.question, p.overlay = noQuestion, nil
	switch name {
	case "s":
		return p.approve(event.ThisSession)
	case "p":
		return p.approve(event.ThisProject)
	case "y":
		return p.decide(event.Verdict{Choice: event.Discard})
	}
	return Outcome{}
}

func (p *Pane) accept() (Outcome, tea.Cmd) {
	if p.nothingTicked() && p.review.Purpose != event.ForKeeping {
		return p.reject()
	}
	return p.approve(""), nil
}

func (p *Pane) nothingTicked() bool { return p.doc != nil && p.doc.tally().touched() == 0 }

func (p *Pane) approve(grant event.Scope) Outcome {
	return p.decide(event.Verdict{Choice: event.Apply, Grant: grant})
}

func (p *Pane) reject() (Outcome, tea.Cmd) {
	switch {
	case p.commentCount() > 0:
		return p.decide(event.Verdict{Choice: event.SendBack}), nil
	case p.review.Purpose == event.ForDraft:
		p.question = discardQuestion
		return Outcome{}, nil
	}
	return p.decide(event.Verdict{Choice: event.Discard}), nil
}

func (p *Pane) decide(v event.Verdict) Outcome {
	v.ID = p.review.ID
	v.Work = event.Work{Files: p.ticked(), Notes: p.comments()}
	p.answered = true
	return Outcome{Verdict: &v}
}

// ticked returns the content that the ticks give. A file with none is left out, and so left
// alone, unless the change is on disk already and has to be put back.
func (p *Pane) ticked() map[string]diff.File {
	if p.doc == nil {
		return nil
	}
	files := map[string]diff.File{}
	for _, f := range p.doc.files {
		if f.tick() != diffview.Unticked || f.proposal != nil || p.review.Purpose == event.ForKeeping {
			files[f.Path] = f.result()
		}
	}
	return files
}

func (p *Pane) askNote() {
	p.ask(&prompt{label: "Note for the model", hints: []hint{{"enter", "reject and send"}, {"esc", "cancel"}}, precious: true,
		submit: func(note string) Outcome {
			if note == "" && p.commentCount() == 0 {
				p.notice = "Nothing was sent: a note needs words. n rejects without any."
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
	p.question = grantQuestion
	p.overlay = &sheet{layout: func(theme *paint.Theme, width int) []paint.Line {
		lines := prose("Yes to this, and from now on allow without asking:", theme.Text.Bold(), width)
		lines = append(lines, nil)
		for _, rule := range p.review.Rules {
			for text := range strings.SplitSeq(rule, "\n") {
				lines = append(lines, indent("   ", theme.Reveal(paint.Line{{Text: text, Style: theme.Accent.Bold()}}).Break(width-3))...)
			}
		}
		lines = append(lines, nil)
		return append(lines, prose("/permissions lists what you have allowed, and takes it back.", theme.Dim, width)...)
	}}
}
