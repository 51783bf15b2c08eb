// Package review is the screen on which the user reads a change or a command and decides on it.
//
// There are three layers. A file holds ticks, seen marks and notes on the lines of its diff against the disk.
// A document lays files out as rows and scrolls through them with one cursor: rounds and folds only change
// which rows there are, and every row acts on those same lines. The Pane turns keys into operations on
// the document, and in the end into a verdict.
package review

import (
	"os/exec"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/event"
	"sayso/diffview/paint"
	"sayso/ui/keymap"
	"sayso/ui/pager"
)

// Outcome is what a message asks of the pane's owner. At most one field is set.
type Outcome struct {
	Verdict *event.Verdict
	// Leave asks to go back to the conversation. The review stays as it is.
	Leave bool
	// Send is for the agent.
	Send event.Command
	Edit *Edit
}

// Edit asks for the terminal to be handed to Cmd. Done makes the message that the pane then needs.
type Edit struct {
	Cmd  *exec.Cmd
	Done func(error) tea.Msg
}

// Pane is one review.
type Pane struct {
	review        event.Review
	theme         *paint.Theme
	keys          *keymap.Review
	abilities     ability
	standalone    bool
	width, height int
	areas         areas
	keyLine       keyLine

	// Once loaded, a review has a document if there are files, and a request if there is a command or are no files.
	doc     *document
	request *request
	// shown is set once that has been drawn. No answer is taken before.
	shown bool
	// answered is set by a verdict, so that there is only one.
	answered bool

	prompt *prompt
	// question is what is being confirmed, and overlay what stands in place of the diff meanwhile or as help.
	question *question
	overlay  *pager.Pager
	trial    *trial
	checks   *checks
	// asking is the question whose answer is on its way.
	asking *note
	// notice answers the last key.
	notice string

	highlighting bool
	editing      bool
	scratch      scratch
}

// message is the result of work that a pane did in a Cmd.
type message struct {
	pane  *Pane
	apply func() (Outcome, tea.Cmd)
}

// Options is what a review needs beside its content.
type Options struct {
	Theme *paint.Theme
	Keys  *keymap.Map
	// Said is what the model said with its changes, in markdown.
	Said string
	// View is that of the user's last review.
	View View
	// Comments allows comments on changes that no model proposed.
	Comments bool
	// Standalone is for a review with no model behind it. It takes comments, and a no only leaves it.
	Standalone bool
}

// New opens a review. The command prepares what it shows.
func New(r event.Review, o Options) (*Pane, tea.Cmd) {
	p := &Pane{review: r, theme: o.Theme, keys: &o.Keys.Review, abilities: abilitiesOf(r, o), standalone: o.Standalone}
	return p, func() tea.Msg {
		var (
			doc     *document
			request *request
		)
		if len(r.Files) > 0 {
			doc = newDocument(r, o)
		}
		if len(r.Files) == 0 || r.Request != nil {
			request = newRequest(r)
		}
		return message{p, func() (Outcome, tea.Cmd) {
			p.doc = doc
			p.request = request
			if p.checks == nil {
				return Outcome{}, nil
			}
			return Outcome{}, p.onChecks(p.checks.CheckUpdate)
		}}
	}
}

// Ready reports whether what the review shows has been prepared.
func (p *Pane) Ready() bool { return p.doc != nil || p.request != nil }

// then wraps a change of state that must wait for Update.
func (p *Pane) then(change func()) tea.Msg {
	return message{p, func() (Outcome, tea.Cmd) {
		change()
		return Outcome{}, nil
	}}
}

// Update takes keys, mouse events, the agent's updates to a review, and the results of the pane's own
// commands. It ignores everything else.
func (p *Pane) Update(msg tea.Msg) (Outcome, tea.Cmd) {
	var (
		outcome Outcome
		cmd     tea.Cmd
	)
	switch msg := msg.(type) {
	case tea.KeyMsg:
		p.notice = ""
		outcome, cmd = p.key(msg)
	case tea.MouseMsg:
		p.mouse(msg)
	case event.TrialOutput:
		if msg.Review == p.review.ID && p.trial.running() {
			p.trial.add(msg)
		}
	case event.AnswerUpdate:
		if msg.Review == p.review.ID && p.asking != nil {
			p.onAnswer(msg)
		}
	case event.CheckUpdate:
		if msg.Review == p.review.ID {
			cmd = p.onChecks(msg)
		}
	case message:
		if msg.pane != p {
			return Outcome{}, nil
		}
		outcome, cmd = msg.apply()
	default:
		return Outcome{}, nil
	}
	p.arrange()
	return outcome, tea.Batch(cmd, p.highlight())
}

// highlight starts the next piece of syntax colouring that the view is waiting for, if any.
func (p *Pane) highlight() tea.Cmd {
	if p.doc == nil || p.highlighting || p.answered {
		return nil
	}
	job := p.doc.highlightJob()
	if job == nil {
		return nil
	}
	p.highlighting = true
	return func() tea.Msg {
		colours := job()
		return p.then(func() {
			colours.Apply()
			p.highlighting = false
		})
	}
}

// SetSize sets the size of the whole screen.
func (p *Pane) SetSize(width, height int) {
	p.width = width
	p.height = height
	p.arrange()
}

// SetTheme changes the colours.
func (p *Pane) SetTheme(theme *paint.Theme) {
	p.theme = theme
	if p.prompt != nil {
		p.prompt.field.SetTheme(theme)
	}
	p.arrange()
}

// Layout returns the view, for the next review to start from.
func (p *Pane) Layout() (View, bool) {
	if p.doc == nil {
		return View{}, false
	}
	return p.doc.View, true
}

// Close removes the pane's temporary files.
func (p *Pane) Close() { p.scratch.remove() }
