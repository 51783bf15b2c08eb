package review

import (
	"slices"
	"strings"

	"sayso/agent/event"
	"sayso/diffview/paint"
)

// hint is a key in the footer.
type hint struct{ key, does string }

// footer returns the lines under the body: a notice or explanation, an open field, and the keys.
func (p *Pane) footer() []paint.Line {
	var lines []paint.Line
	if (p.prompt != nil || p.question == discardQuestion) && p.height >= roomyHeight {
		lines = append(lines, paint.Line{{Text: strings.Repeat("─", p.width), Style: p.theme.Border}})
	}
	if text, style := p.remark(); text != "" {
		remark := indent(" ", prose(text, style, p.width-1))
		lines = append(lines, remark[:min(len(remark), max(1, p.height/4))]...)
	}
	if p.prompt != nil {
		field, _, _ := p.promptView()
		lines = append(lines, field...)
	}
	return append(lines, p.keyLine())
}

func (p *Pane) remark() (string, paint.Style) {
	switch {
	case p.notice != "":
		return p.notice, p.theme.Warning
	case p.question == discardQuestion:
		return "Discard the whole draft? It cannot be brought back.", p.theme.Bad.Bold()
	case p.prompt != nil || p.overlay != nil || p.height < roomyHeight:
	case p.review.Purpose == event.ForDraft:
		return "r, or n with comments, sends the model back to work; esc keeps the draft.", p.theme.Dim
	case p.review.Purpose == event.ForKeeping:
		return "These changes are on disk. y keeps what is ticked and puts back the rest.", p.theme.Dim
	}
	return "", paint.Style{}
}

// keyLine shows as many hints as fit. They come in order of importance, and the last always stays.
func (p *Pane) keyLine() paint.Line {
	hints, gap := p.hints(), "   "
	if p.width < listFrom {
		gap = "  "
	}
	for {
		var line paint.Line
		for i, h := range hints {
			lead := gap
			if i == 0 {
				lead = " "
			}
			line = append(line, paint.Span{Text: lead}, paint.Span{Text: h.key, Style: p.theme.Accent.Bold()}, paint.Span{Text: " " + h.does, Style: p.theme.Dim})
		}
		if line.Width() <= p.width || len(hints) <= 2 {
			return line
		}
		hints = slices.Concat(hints[:len(hints)-2], hints[len(hints)-1:])
	}
}

func (p *Pane) hints() []hint {
	switch {
	case p.prompt != nil:
		return p.prompt.hints
	case p.question == grantQuestion:
		return []hint{{"s", p.words("for this session", "session")}, {"p", p.words("for this project", "project")}, {"esc", "cancel"}}
	case p.question == discardQuestion:
		return []hint{{"y", "discard"}, {"n", "keep it"}}
	case p.overlay != nil:
		return []hint{{"j k", "scroll"}, {"esc", "close"}}
	case !p.Ready():
		return []hint{{"esc", "back"}}
	}
	hints := p.answerHints()
	add := func(holds bool, key, does string) {
		if holds {
			hints = append(hints, hint{key, does})
		}
	}
	if p.doc != nil && p.doc.ranging {
		hints = []hint{{"space", "tick lines"}}
		add(p.can(canReply), "c", "comment")
		return append(hints, hint{"j k", "extend"}, hint{"esc", "cancel"})
	}
	searching, trying := p.doc != nil && p.doc.look.Query != "", p.trial != nil && p.trial.open
	add(searching, "ctrl+n", "next match")
	add(searching, "esc", "clear")
	add(trying && !searching && p.trial.running(), "esc", "stop")
	add(trying && !searching && !p.trial.running(), "esc", "close output")
	add(trying, "J K", "scroll output")
	add(p.request != nil && p.request.scrolls(), "j k", "scroll")
	add(p.can(canTick), "space", "tick")
	add(p.can(canTick|canReply), "c", "comment")
	add(p.can(canTick), "e", "edit")
	add(p.can(canRead), "]", "next")
	add(p.can(canGrant), "a", "always")
	add(p.can(canReply), "r", p.words("reject with a note", "note"))
	add(p.can(canTick) && p.review.NoTrial == "", "t", "try")
	add(p.can(canTick), "v", "lines")
	add(p.can(canRead) && len(p.doc.files) > 1, "tab", "file")
	add(p.can(canRead) && !p.doc.split, "s", "split")
	add(p.can(canRead) && p.doc.split, "s", "unified")
	add(p.can(canRead), "/", "search")
	add(p.request != nil && p.can(canReply), "esc", "back")
	return append(hints, hint{"?", p.words("all keys", "keys")})
}

// answerHints says what the answers mean in this review.
func (p *Pane) answerHints() []hint {
	apply, reject := hint{"y", p.words("apply ticked", "apply")}, hint{"n", "reject"}
	if p.doc == nil {
		apply.does = "go on" // there are only warnings
	}
	if p.commentCount() > 0 {
		reject.does = "send back"
	}
	switch p.review.Purpose {
	case event.ForViewing:
		return []hint{{"esc", "close"}}
	case event.ForCommand:
		return []hint{{"y", "run"}, reject}
	case event.ForAccess:
		return []hint{{"y", "allow"}, reject}
	case event.ForTrust:
		return []hint{{"y", "trust"}, {"n", "ignore them"}, {"esc", "ask next time"}}
	case event.ForUndo:
		return []hint{apply, {"n", "cancel"}}
	case event.ForKeeping:
		return []hint{{"y", p.words("keep ticked, put back the rest", "keep ticked")}, {"n", p.words("leave as it is", "close")}}
	case event.ForDraft:
		if p.commentCount() == 0 {
			reject.does = "discard"
		}
	}
	return []hint{apply, reject}
}

// words chooses by the width of the screen.
func (p *Pane) words(long, short string) string {
	if p.width < narrowWidth {
		return short
	}
	return long
}
