package headless

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"sayso/agent/event"
	"sayso/diffview/paint"
)

// progress reports a run in plain lines.
type progress struct {
	out   io.Writer
	calls map[string]string
	// answer is the last reply. It waits for the end of the turn, as a check or a hook may send the model back.
	answer string
	// paused is the text of replies that the server paused, which the next one goes on with.
	paused string
}

func (p *progress) say(format string, args ...any) {
	fmt.Fprintln(p.out, paint.Clean(fmt.Sprintf(format, args...)))
}

// Quote returns a word as it is typed in a shell.
func Quote(word string) string {
	special := func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("-_./:@", c)
	}
	if !strings.ContainsFunc(word, special) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// show reports an event. Only a reply that ends the model's work is the answer, and it is
// written whole, as a retry could not take back what a script has already read.
func (p *progress) show(e event.Event, answer io.Writer) error {
	switch e := e.(type) {
	case event.ModelEnd:
		whole := p.paused + e.Message.Text()
		p.paused = ""
		switch text := strings.TrimRight(strings.TrimLeft(whole, "\n"), " \n"); {
		case e.Paused:
			p.paused = whole
		case text == "":
		case len(e.Message.Calls()) > 0 || e.Interrupted || e.NotAnswer:
			p.say("%s", text)
		default:
			p.answer = text
		}
	case event.ModelStart:
		if p.answer != "" {
			p.say("%s", p.answer)
			p.answer = ""
		}
	case event.CheckEnd:
		p.showCheck(e)
	case event.ToolStart:
		if p.calls == nil {
			p.calls = map[string]string{}
		}
		p.calls[e.ID] = strings.TrimSpace(e.Name + " " + paint.OneLine(e.Target))
		p.say("→ %s", p.calls[e.ID])
	case event.TaskStep:
		if e.Text != "" {
			p.say("    %.30s: %s", p.calls[e.ID], e.Text)
		}
	case event.ToolEnd:
		outcome := e.Details.Summary
		if e.ErrorKind != "" {
			outcome, _, _ = strings.Cut(e.Output, "\n")
		}
		p.say("  %s %s: %s", e.Status, p.calls[e.ID], outcome)
		delete(p.calls, e.ID)
	case event.FilesChanged:
		for _, file := range e.Files {
			p.say("± %s +%d -%d", file.Path, file.Added, file.Removed)
		}
		for _, uncovered := range e.Uncovered {
			p.say("± %s", uncovered)
		}
	case event.RunEnd:
		if p.paused != "" {
			p.say("%s", p.paused)
		}
		if p.answer != "" {
			if _, err := fmt.Fprintln(answer, paint.Clean(p.answer)); err != nil {
				return err
			}
		}
		p.say("%s · steps %d · tokens %d in, %d out · %.1fs", e.Status, e.Steps, e.InputTokens, e.OutputTokens, float64(e.DurationMS)/1000)
	}
	return nil
}

func (p *progress) showCheck(end event.CheckEnd) {
	switch {
	case end.Refused:
	case end.Passed:
		p.say("✓ %s", end.Command)
	case end.FailedBefore:
		p.say("✗ %s: %s. It fails without the change too.", end.Command, end.Summary)
	default:
		p.say("✗ %s: %s", end.Command, end.Summary)
	}
	for _, finding := range end.Findings {
		if !finding.Before {
			p.say("  %s:%d: %s", finding.Path, finding.Line, paint.OneLine(finding.Text))
		}
	}
}
