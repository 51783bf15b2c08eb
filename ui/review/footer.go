package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"

	"sayso/agent/event"
	"sayso/diffview/paint"
	"sayso/ui/keymap"
)

// footer returns the lines under the body: a notice or explanation, an open field, and the keys.
func (p *Pane) footer() []string {
	var lines []string
	if (p.prompt != nil || p.question != nil && p.overlay == nil) && p.height >= roomyHeight {
		lines = append(lines, p.theme.Styles.Border.Render(strings.Repeat("─", p.width)))
	}
	var text []paint.Line
	for _, r := range p.remarks() {
		if r.text != "" {
			text = append(text, indent(" ", prose(r.text, r.style, p.width-1))...)
		}
	}
	text = text[:min(len(text), max(1, p.height/4))]
	if p.prompt != nil {
		field, _, _ := p.promptView()
		text = append(text, field...)
	}
	for _, line := range text {
		lines = append(lines, line.Truncate(p.width).Render())
	}
	return append(lines, p.keyLine.view(p.theme, p.width, p.hints()))
}

// remark is a sentence above the keys.
type remark struct {
	text  string
	style paint.Style
}

func (p *Pane) remarks() []remark {
	switch {
	case p.notice != "":
		return []remark{{p.notice, p.theme.Warning}}
	case p.question != nil:
		return []remark{{p.question.text, p.theme.Bad.Bold()}}
	case p.prompt != nil:
		return []remark{{p.prompt.refusal, p.theme.Warning}}
	case p.overlay != nil:
		return nil
	}
	text, style := p.explanation()
	return append(p.checkRemarks(), remark{text, style})
}

// explanation says what is special about this review, where there is room.
func (p *Pane) explanation() (string, paint.Style) {
	k := p.keys
	switch {
	case p.height < roomyHeight:
	case p.review.SuggestsDraft && p.can(canDraft):
		return keyName(k.Draft) + " does the rest of this turn in a draft, with one review at the end.", p.theme.Accent
	case p.review.Round > 1 && p.doc != nil && !p.doc.whole && p.doc.unchanged():
		return fmt.Sprintf("Nothing has changed since round %d. %s shows the whole diff.", p.review.Round-1, keyName(k.Whole)), p.theme.Warning
	case p.review.Purpose == event.ForDraft && p.review.Round <= 1:
		return keyName(k.SendBack) + ", or " + keyName(k.Reject) + " with comments, sends the model back to work; " + keyName(k.Back) + " keeps the draft.", p.theme.Dim
	case p.review.Purpose == event.ForKeeping:
		return "These changes are on disk. " + keyName(k.Apply) + " keeps what is ticked and puts back the rest.", p.theme.Dim
	}
	return "", paint.Style{}
}

// keyLine remembers the footer's last line, which takes longer to draw than the diff.
type keyLine struct {
	theme *paint.Theme
	width int
	hints []key.Binding
	drawn string
}

func (l *keyLine) view(theme *paint.Theme, width int, hints []key.Binding) string {
	same := slices.EqualFunc(hints, l.hints, func(a, b key.Binding) bool { return a.Help() == b.Help() })
	if !same || theme != l.theme || width != l.width {
		*l = keyLine{theme, width, hints, " " + keymap.Footer(theme, width-1, hints...)}
	}
	return l.drawn
}

// hints come in order of importance, but the last always stays.
func (p *Pane) hints() []key.Binding {
	k := p.keys
	var hints []key.Binding
	add := func(holds bool, does string, keys ...key.Binding) {
		if holds {
			hints = append(hints, keymap.Hint(does, keys...))
		}
	}
	switch {
	case p.prompt != nil:
		return p.prompt.hints()
	case p.question != nil:
		for _, a := range p.question.answers {
			add(true, a.does, a.binding)
		}
		add(p.overlay != nil, "cancel", k.Back)
		return hints
	case p.overlay != nil:
		return []key.Binding{keymap.Hint("scroll", k.Down, k.Up), keymap.Hint("close", k.Back)}
	case !p.Ready():
		return []key.Binding{keymap.Hint("back", k.Back)}
	case p.doc != nil && p.doc.ranging:
		add(p.can(canTick), "tick lines", k.Tick)
		add(p.can(canComment), "comment", k.Comment)
		add(p.can(canReply), "ask", k.Ask)
		return append(hints, keymap.Hint("extend", k.Down, k.Up), keymap.Hint("cancel", k.Back))
	}
	hints = p.answerHints()
	add(p.asking != nil, "stop the answer", k.Back)
	add(p.searching(), "next match", k.NextMatch)
	add(p.searching(), "clear", k.Back)
	add(p.trying() && !p.searching() && p.trial.running(), "stop", k.Back)
	add(p.trying() && !p.searching() && !p.trial.running(), "close output", k.Back)
	add(p.trying(), "scroll output", k.OutputDown, k.OutputUp)
	add(p.request.scrolls() && p.doc != nil && !p.trying(), "scroll command", k.OutputDown, k.OutputUp)
	add(p.request.scrolls() && p.doc == nil, "scroll", k.Down, k.Up)
	add(p.checks != nil && p.checks.has(event.CheckFailed), "output", k.CheckOutput)
	add(p.can(canTick), "tick", k.Tick)
	inThread := p.can(canComment) && p.doc.noteAt(func(n *note) bool { return n.Open() && n.Number > 0 }) != nil
	rounds := p.can(canRead) && p.doc.hasRounds()
	add(inThread, "reply", k.Comment)
	add(inThread, "resolve", k.Resolve)
	add(p.can(canComment) && !inThread, "comment", k.Comment)
	add(p.can(canRead), "next", k.NextHunk)
	add(rounds && !p.doc.whole, "whole diff", k.Whole)
	add(rounds && p.doc.whole, "changes", k.Whole)
	add(p.can(canDraft), "draft", k.Draft)
	add(p.can(canTick), "edit", k.Edit)
	add(p.can(canGrant), "always", k.Always)
	add(p.can(canReply), p.words(p.noWithWords()+" with a note", "note"), k.SendBack)
	add(p.can(canReply|canRead), "ask", k.Ask)
	add(p.can(canRead) && len(p.doc.foldsOf(p.doc.current())) > 0, "fold", k.Fold)
	add(p.checks != nil && len(p.checks.Checks) > 0, "check", k.Check)
	add(p.can(canTry), "try", k.Try)
	add(p.can(p.rangeNeeds()), "lines", k.Range)
	add(p.can(canRead) && len(p.doc.files) > 1, "file", k.NextFile)
	add(p.can(canRead) && !p.doc.split, "split", k.Split)
	add(p.can(canRead) && p.doc.split, "unified", k.Split)
	add(p.can(canRead), "search", k.Search)
	add(p.doc == nil && p.can(canReply), "back", k.Back)
	add(true, p.words("all keys", "keys"), k.Help)
	return hints
}

// answerHints says what the answers mean in this review.
func (p *Pane) answerHints() []key.Binding {
	k := p.keys
	yes, no := p.words("apply ticked", "apply"), "reject"
	switch {
	case p.doc == nil:
		yes = "go on" // there are only warnings
	case p.review.Round > 1 && p.width < listFrom:
		yes = "apply" // to make room for the keys of a round
	}
	switch p.review.Purpose {
	case event.ForCommand:
		yes = "run"
	case event.ForAccess:
		yes = "allow"
	case event.ForTrust:
		return []key.Binding{keymap.Hint("trust", k.Apply), keymap.Hint("ignore them", k.Reject), keymap.Hint("ask next time", k.Back)}
	case event.ForUndo:
		no = "cancel"
	case event.ForKeeping:
		yes = p.words("keep ticked, put back the rest", "keep ticked")
		no = p.words("leave as it is", "close")
	case event.ForDraft:
		no = "discard"
	}
	if p.doc != nil && p.request != nil && p.doc.tally().all() {
		yes = "apply and run"
	}
	if p.sendsBack() {
		no = "send back"
	}
	leave := keymap.Hint(no, k.Reject)
	switch {
	case p.standalone:
		leave = p.quitHint()
	case !p.can(canAnswer) && p.openComments() > 0:
		leave = keymap.Hint("send comments", k.Back)
	case !p.can(canAnswer):
		leave = keymap.Hint("close", k.Back)
	}
	if !p.can(canAnswer) {
		return []key.Binding{leave}
	}
	return []key.Binding{keymap.Hint(yes, k.Apply), leave}
}

// quitHint names q, unless the user has given that key to an action.
func (p *Pane) quitHint() key.Binding {
	if slices.ContainsFunc(p.actions(), func(a action) bool { return slices.Contains(a.binding.Keys(), "q") }) {
		return keymap.Hint("quit", p.keys.Back)
	}
	return keymap.Fixed("q", "quit")
}

// noWithWords says what a note does to the work: a draft stays, and anything else is refused.
func (p *Pane) noWithWords() string {
	if p.review.Purpose == event.ForDraft {
		return "send back"
	}
	return "reject"
}

// words chooses by the width of the screen.
func (p *Pane) words(long, short string) string {
	if p.width < narrowWidth {
		return short
	}
	return long
}
