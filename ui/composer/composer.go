// Package composer is where a prompt is written: wrapped text with readline
// keys, history, folded pastes, and completion of commands and files.
package composer

import (
	"bytes"
	"strings"
	"unicode"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"sayso/diffview/paint"
	"sayso/ui/field/edit"
	"sayso/ui/keymap"
)

// Command is a slash command on offer.
type Command struct {
	// Name comes without its slash.
	Name string
	// Arguments shows what may follow, such as "TEXT", or "[NAME]" if it can be left out.
	Arguments   string
	Description string
}

// Options tell a Composer what it can complete and recall. The functions are
// called in commands, off the event loop, and may be nil.
type Options struct {
	Commands []Command
	// History returns earlier prompts, oldest first. It is called once.
	History func() []string
	// Files returns the paths that @ can name. It is called for each new @.
	Files func() []string
}

// Outcome is what a message led to.
type Outcome struct {
	// Submit is set when the user sent the text. The composer is empty again.
	Submit *Submission
	// Err is set when the text from EditOutside could not be taken. The composer is unchanged.
	Err error
}

// Composer is the pane. Besides keys, it must be given every message that its
// owner does not know, also while it has no focus: its commands answer that way.
type Composer struct {
	theme       *paint.Theme
	keys        *keymap.Conversation
	placeholder string

	text       edit.Buffer
	pastes     pastes
	history    history
	completion completion

	width, maxRows int
	top            int // the offset of the first row in view
	goal           int // the column that up and down aim for; negative until one is pressed
}

// New returns an empty composer.
func New(theme *paint.Theme, keys *keymap.Conversation, o Options) *Composer {
	c := &Composer{theme: theme, keys: keys, width: 80, maxRows: 10, goal: -1, history: history{load: o.History}}
	c.completion.listFiles = o.Files
	c.SetCommands(o.Commands)
	return c
}

// SetWidth sets the width of View and Popup.
func (c *Composer) SetWidth(width int) { c.width = width }

// SetTheme changes the colours.
func (c *Composer) SetTheme(theme *paint.Theme) { c.theme = theme }

// SetPlaceholder sets what is shown while the composer is empty.
func (c *Composer) SetPlaceholder(text string) { c.placeholder = text }

// Empty reports whether there is no text at all.
func (c *Composer) Empty() bool { return c.text.Len() == 0 }

// Text is the text, with folded pastes in full.
func (c *Composer) Text() string { return c.pastes.expand(c.text.String()) }

// SetText replaces the text. What was there can be had back from the history.
func (c *Composer) SetText(text string) {
	c.Clear()
	c.Insert(text)
}

// Insert adds text at the cursor.
func (c *Composer) Insert(text string) {
	c.text.Insert(c.pastes.protect(normalise(text)))
	c.completion.close()
	c.history.browsing, c.goal = false, -1
}

// Clear empties the composer. What was there can be had back from the history.
func (c *Composer) Clear() {
	c.history.add(c.text.String())
	c.show("")
	c.completion.forgetFiles()
}

// show replaces the buffer by text whose pastes are folded already.
func (c *Composer) show(text string) {
	c.text.Set(text)
	c.completion.close()
	c.top, c.goal = 0, -1
}

// Update takes a key, a paste, or the answer to one of the composer's commands.
func (c *Composer) Update(msg tea.Msg) (Outcome, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		load := c.history.loadOnce()
		outcome, cmd := c.press(msg)
		return outcome, tea.Batch(load, cmd)
	case historyMsg:
		c.takeHistory(msg)
	case filesMsg:
		c.completion.takeFiles(msg)
	case editedMsg:
		if msg.err == nil && msg.text != c.Text() {
			c.SetText(msg.text)
		}
		return Outcome{Err: msg.err}, nil
	}
	return Outcome{}, nil
}

func (c *Composer) press(msg tea.KeyMsg) (Outcome, tea.Cmd) {
	k := c.keys
	switch {
	case key.Matches(msg, k.Up):
		c.step(-1)
		return Outcome{}, nil
	case key.Matches(msg, k.Down):
		c.step(1)
		return Outcome{}, nil
	}
	c.goal, c.history.browsing, c.history.owed = -1, false, 0
	switch {
	case msg.Type == tea.KeyEsc:
		c.completion.dismiss()
	case key.Matches(msg, k.Send):
		return Outcome{Submit: c.enter()}, nil
	case key.Matches(msg, k.NewLine):
		c.Insert("\n")
	case key.Matches(msg, k.Complete) && c.Completing():
		c.accept()
	case key.Matches(msg, k.Complete):
		c.openPaste()
	case key.Matches(msg, k.SearchHistory):
		c.searchHistory()
	case msg.Paste:
		c.paste(string(msg.Runes))
	default:
		return Outcome{}, c.edit(msg)
	}
	return Outcome{}, nil
}

func (c *Composer) edit(msg tea.KeyMsg) tea.Cmd {
	length := c.text.Len()
	if typed := edit.Typed(msg); typed != "" {
		c.text.Insert(c.pastes.protect(typed))
	} else {
		c.text.Apply(msg)
	}
	// Moving through a word does not open its pop-up, which would take the arrows.
	if c.text.Len() == length && c.completion.kind == completeNothing {
		return nil
	}
	return c.completion.follow(&c.text)
}

// step is up or down: in the pop-up, else in the text, else in the history.
func (c *Composer) step(by int) {
	switch {
	case c.Completing():
		c.completion.move(by)
	case !c.history.browsing && c.moveRow(by):
		c.completion.close()
	default:
		c.recall(by)
	}
}

func (c *Composer) enter() *Submission {
	if c.Completing() && !c.acceptOnEnter() {
		return nil
	}
	if bytes.HasSuffix(c.text.Before(), []byte{'\\'}) {
		c.text.DeleteTo(c.text.Cursor() - 1)
		c.Insert("\n")
		return nil
	}
	typed := strings.TrimRightFunc(c.text.String(), unicode.IsSpace)
	if typed == "" || typed == "!" {
		return nil
	}
	submission := c.parse(typed)
	c.text.Set(typed)
	c.Clear()
	return submission
}
