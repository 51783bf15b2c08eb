package keymap

import "github.com/charmbracelet/bubbles/key"

const reviewTable = "review"

// Review holds the keys of a review.
type Review struct {
	Apply, Reject, SendBack, Always, Draft, Back                     key.Binding
	Tick, TickFile, TickAll, Range, Comment, Edit, Restore, Try      key.Binding
	Resolve, Ask, Whole, Fold, FoldAll, OtherEnd, Check, CheckOutput key.Binding
	Down, Up, PageDown, PageUp, Top, Bottom                          key.Binding
	NextHunk, PreviousHunk, NextFile, PreviousFile                   key.Binding
	OutputDown, OutputUp                                             key.Binding
	Split, MoreContext, LessContext                                  key.Binding
	Search, NextMatch, PreviousMatch, Help                           key.Binding
}

// Groups returns the review's part of the table.
func (r *Review) Groups() []Group {
	return []Group{
		{reviewTable, "Decide", []Action{
			action(&r.Apply, "apply", "apply what is ticked, or run the command", "y"),
			action(&r.Reject, "reject", "reject all", "n"),
			action(&r.SendBack, "send_back", "reject with a note; the model goes on", "r"),
			action(&r.Always, "always", "yes, and stop asking; shows the rule first", "a"),
			action(&r.Draft, "draft", "go on in a draft, with one review at the end of the turn", "d"),
			action(&r.Back, "back", "close what is open, else back to the conversation", "esc"),
		}},
		{reviewTable, "Change", []Action{
			action(&r.Tick, "tick", "tick or untick the hunk, or the range", "space"),
			action(&r.TickFile, "tick_file", "tick or untick the file", "x"),
			action(&r.TickAll, "tick_all", "tick or untick every file", "X"),
			action(&r.Range, "range", "start or drop a range of lines", "v"),
			action(&r.Comment, "comment", "comment on the line or range, or reply to the comment there", "c"),
			action(&r.Resolve, "resolve", "resolve the comment, or open it again", "R"),
			action(&r.Ask, "ask", "ask the model about the line or range", "A"),
			action(&r.Edit, "edit", "edit the ticked result in your editor", "e"),
			action(&r.Restore, "restore", "take back your edits to the file", "u"),
			action(&r.Try, "try", "try a command on what is ticked", "t"),
			action(&r.Check, "check", "run the checks now, on what is ticked", "T"),
			action(&r.CheckOutput, "check_output", "show what the checks printed", "O"),
		}},
		{reviewTable, "Move", []Action{
			action(&r.Down, "down", "down", "j", "down"),
			action(&r.Up, "up", "up", "k", "up"),
			action(&r.PageDown, "page_down", "a page down", "pgdown", "ctrl+f"),
			action(&r.PageUp, "page_up", "a page up", "pgup", "ctrl+b"),
			action(&r.Top, "top", "to the top", "g", "home"),
			action(&r.Bottom, "bottom", "to the bottom", "G", "end"),
			action(&r.NextHunk, "next_hunk", "next thing to read, or part that needs approval", "]"),
			action(&r.PreviousHunk, "previous_hunk", "previous hunk or part", "["),
			action(&r.NextFile, "next_file", "next file", "tab"),
			action(&r.PreviousFile, "previous_file", "previous file", "shift+tab"),
			action(&r.OtherEnd, "other_end", "to the other end of a move or rename", "o"),
			action(&r.OutputDown, "output_down", "scroll a trial's output, or a command below the diff", "J", "shift+down"),
			action(&r.OutputUp, "output_up", "scroll it up", "K", "shift+up"),
		}},
		{reviewTable, "Read", []Action{
			action(&r.Whole, "whole_diff", "the whole diff, or what changed since the last round", "i"),
			action(&r.Fold, "fold", "open or close the fold", "z"),
			action(&r.FoldAll, "fold_all", "open or close all folds", "Z"),
			action(&r.Split, "split", "split or unified", "s"),
			action(&r.MoreContext, "more_context", "more context, up to the whole file", "+", "="),
			action(&r.LessContext, "less_context", "less context", "-"),
			action(&r.Search, "search", "search", "/"),
			action(&r.NextMatch, "next_match", "next match", "ctrl+n"),
			action(&r.PreviousMatch, "previous_match", "previous match", "ctrl+p"),
			action(&r.Help, "help", "all keys", "?"),
		}},
	}
}
