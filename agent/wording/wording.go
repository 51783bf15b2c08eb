// Package wording puts what a reviewer did into words for the model.
package wording

import (
	"fmt"
	"strings"

	"sayso/agent/event"
	"sayso/diffview/diff"
	"sayso/diffview/diff/phrase"
	"sayso/tools"
)

// Refusal says that something, such as "this call, so it did not run", was not approved.
func Refusal(choice event.Choice, what string) string {
	switch choice {
	case event.Unattended:
		return "[permission] This run has nobody to approve " + what + ". Do not try to get round this; go on without it, or say what you need."
	case event.SendBack:
		return "[permission] The user sent back " + what + ". Follow what they say, then send again all of it that still applies."
	}
	return "[permission] The user rejected " + what + ". Do not try it again, in any form, unless they ask."
}

// Amendment says how the reviewer's version of a file differs from the proposal, which is the change's Before.
func Amendment(change diff.Change, maxBytes int) string {
	hunks := strings.TrimSuffix(diff.Compare(change).Unified(2, tools.DefaultMaxLines/2), "\n")
	return tools.Bound(fmt.Sprintf("The user changed your proposal for %s. Respect their version. The diff from yours to theirs:\n%s",
		change.Path, hunks), tools.DefaultMaxLines, maxBytes)
}

// Feedback words comments and a message, to follow a result.
func Feedback(comments []event.Note, message string) string {
	var text strings.Builder
	for _, comment := range comments {
		fmt.Fprintf(&text, "\n\n[c%d] The user commented on %s", comment.Number, thread(comment))
	}
	if len(comments) > 0 {
		fmt.Fprintf(&text, "\n\nAnswer each comment in a paragraph that starts with its mark, such as [c%d].", comments[0].Number)
	}
	if message != "" {
		text.WriteString("\n\nThe user says: " + message)
	}
	return text.String()
}

// Question words a question that is put while a review is open.
func Question(question event.Note) string {
	return "[sayso] The user is still reviewing, and nothing is applied yet. Answer their last question briefly, in text: no tool can run now.\n\n" +
		"The user asks about " + thread(question)
}

// Questions recalls questions that the model answered during a review.
func Questions(questions []event.Note) string {
	var text []string
	for _, question := range questions {
		text = append(text, "During the review the user asked about "+thread(question))
	}
	return strings.Join(text, "\n\n")
}

// thread words a note's place, its lines and its messages.
func thread(note event.Note) string {
	var text strings.Builder
	text.WriteString(note.Path + linesOf(note) + ":\n")
	if note.Line > 0 {
		text.WriteString("> " + strings.ReplaceAll(strings.TrimSuffix(Clip(note.Quote, 2000), "\n"), "\n", "\n> ") + "\n")
	}
	text.WriteString(note.Text)
	for _, reply := range note.Replies {
		if reply.Model {
			text.WriteString("\nYou answered: " + reply.Text)
		} else {
			text.WriteString("\nThe user replied: " + reply.Text)
		}
	}
	return text.String()
}

// linesOf says which lines a note is on, unless it is on the whole file.
func linesOf(note event.Note) string {
	if note.Line == 0 {
		return ""
	}
	lines := fmt.Sprintf(":%d", note.Line)
	if note.EndLine > note.Line {
		lines += fmt.Sprintf("-%d", note.EndLine)
	}
	if note.Old {
		return lines + " (before your change)"
	}
	return lines + " (in your proposal)"
}

// Stale says that files were not written because of a save.
func Stale(paths ...string) string {
	result := "it was"
	if len(paths) > 1 {
		result = "they were"
	}
	return List(paths) + " changed on disk meanwhile, in the same place as this change, so " + result + " left alone."
}

// Files lists changed files, each with what happened to it.
func Files(files []event.FileChange) string {
	var names []string
	for _, file := range files {
		switch {
		case file.Before.Hash == "":
			names = append(names, file.Path+" (created)")
		case file.After.Hash == "":
			names = append(names, file.Path+" (deleted)")
		default:
			names = append(names, fmt.Sprintf("%s (+%d -%d)", file.Path, file.Added, file.Removed))
		}
	}
	return List(names)
}

// List joins names, or the first of many.
func List(names []string) string { return phrase.List(names, 30) }

// Clip keeps the two ends of a text that is longer than about maxBytes.
func Clip(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	head := text[:maxBytes*2/3]
	tail := text[len(text)-maxBytes/3:]
	return strings.ToValidUTF8(head, "") + " […] " + strings.ToValidUTF8(tail, "")
}
