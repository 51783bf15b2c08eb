package keymap

import "github.com/charmbracelet/bubbles/key"

const conversationTable = "conversation"

// Conversation holds the keys of the prompt and the transcript.
type Conversation struct {
	Send, NewLine, Up, Down, Complete, SearchHistory, Editor key.Binding
	Stop, Cancel, Quit, NextMode, Review, Events, HideEvents key.Binding
	PageUp, PageDown, LineUp, LineDown, Top, Bottom, Folds   key.Binding
	Mouse, Redraw, Suspend, Help                             key.Binding
}

// Groups returns the conversation's part of the table.
func (c *Conversation) Groups() []Group {
	return []Group{
		{conversationTable, "Prompt", []Action{
			action(&c.Send, "send", "send; while the model works, queue the message", "enter"),
			action(&c.NewLine, "new_line", `new line, as is \ before enter`, "shift+enter", "alt+enter", "ctrl+j"),
			action(&c.Up, "up", "row above, else a queued message, else an earlier prompt", "up", "ctrl+p"),
			action(&c.Down, "down", "row below, else a later prompt", "down", "ctrl+n"),
			action(&c.Complete, "complete", "complete, or open a folded paste", "tab"),
			action(&c.SearchHistory, "search_history", "search earlier prompts", "ctrl+r"),
			action(&c.Editor, "editor", "write the prompt in your editor", "ctrl+g"),
		}},
		{conversationTable, "Conversation", []Action{
			action(&c.Stop, "stop", "stop the run, rejecting a waiting review", "esc"),
			action(&c.Cancel, "cancel", "clear the prompt, else stop the run, else (twice) quit", "ctrl+c"),
			action(&c.Quit, "quit", "quit, if the prompt is empty", "ctrl+d"),
			action(&c.NextMode, "next_mode", "next mode (never auto)", "shift+tab"),
			action(&c.Review, "review", "between a waiting review and the conversation", "ctrl+t"),
			action(&c.Events, "events", "into the event pane", "ctrl+o"),
			action(&c.HideEvents, "hide_events", "hide or show the event pane", "alt+e"),
			action(&c.PageUp, "page_up", "scroll up a page", "pgup"),
			action(&c.PageDown, "page_down", "scroll down a page", "pgdown"),
			action(&c.LineUp, "line_up", "scroll up a line", "shift+up"),
			action(&c.LineDown, "line_down", "scroll down a line", "shift+down"),
			action(&c.Top, "top", "to the start", "ctrl+home"),
			action(&c.Bottom, "bottom", "to the end", "ctrl+end"),
			action(&c.Folds, "folds", "open or fold reasoning, output and long text", "alt+o"),
			action(&c.Mouse, "mouse", "release the mouse to select text, or take it back", "alt+m"),
			action(&c.Redraw, "redraw", "draw the screen again", "ctrl+l"),
			action(&c.Suspend, "suspend", "suspend", "ctrl+z"),
			action(&c.Help, "help", "all keys, if the prompt is empty", "?"),
		}},
	}
}

// worksInReview reports whether the action also takes its keys while a review is shown.
func (c *Conversation) worksInReview(a Action) bool {
	b := a.Binding
	return b == &c.Cancel || b == &c.Review || b == &c.Mouse || b == &c.Redraw || b == &c.Suspend
}

// needsEmptyPrompt reports whether the action leaves its keys to the prompt once that has text.
func (c *Conversation) needsEmptyPrompt(a Action) bool {
	return a.Binding == &c.Help || a.Binding == &c.Quit
}

// List holds the keys of the event pane, and of text that scrolls.
type List struct {
	Up, Down, PageUp, PageDown, Top, Bottom, Switch, Open, Back key.Binding
}

// Groups returns the event pane's part of the table.
func (l *List) Groups() []Group {
	return []Group{{"", "Event pane", []Action{
		action(&l.Up, "", "move up", "up", "k"),
		action(&l.Down, "", "move down", "down", "j"),
		action(&l.PageUp, "", "a page up", "pgup"),
		action(&l.PageDown, "", "a page down", "pgdown"),
		action(&l.Top, "", "to the start", "g", "home"),
		action(&l.Bottom, "", "to the end", "G", "end"),
		action(&l.Switch, "", "between calls and files", "tab"),
		action(&l.Open, "", "open the call, the run of reads or the file", "enter"),
		action(&l.Back, "", "close the call, else leave the pane", "esc"),
	}}}
}
