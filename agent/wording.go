package agent

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"sayso/agent/event"
	"sayso/diffview/diff"
	"sayso/tools"
)

// refusal words a rejection of something for the model.
func refusal(verdict event.Verdict, what string) string {
	if verdict.Choice == event.Unattended {
		return "[permission] This run has nobody to approve " + what + ". Do not try to get round this; go on without it, or say what you need."
	}
	return "[permission] The user rejected " + what + ". Do not try it again, in any form, unless they ask."
}

// amendment tells the model how what was written differs from what it proposed.
func amendment(file landedFile, maxBytes int) string {
	change := file.Change
	change.Before, change.After = file.Change.After, file.final
	return tools.Bound(fmt.Sprintf("The user changed your proposal for %s before it was written. Respect their version. "+
		"The diff from your proposal to the file on disk:\n%s",
		change.Path, strings.TrimSuffix(diff.Compare(change).Unified(2, maxResultLines/2), "\n")), maxResultLines, maxBytes)
}

// feedback words the user's comments and note, to follow a result.
func feedback(comments []event.Note, note string) string {
	var text strings.Builder
	for _, comment := range comments {
		fmt.Fprintf(&text, "\n\nThe user commented on %s%s:\n", comment.Path, linesOf(comment))
		if comment.Line > 0 {
			text.WriteString("> " + strings.ReplaceAll(strings.TrimSuffix(clip(comment.Quote, 2000), "\n"), "\n", "\n> ") + "\n")
		}
		text.WriteString(comment.Text)
	}
	if note != "" {
		text.WriteString("\n\nThe user says: " + note)
	}
	return text.String()
}

// linesOf says which lines a comment is on, unless it is on the whole file.
func linesOf(comment event.Note) string {
	if comment.Line == 0 {
		return ""
	}
	lines := fmt.Sprintf(":%d", comment.Line)
	if comment.EndLine > comment.Line {
		lines += fmt.Sprintf("-%d", comment.EndLine)
	}
	if comment.Old {
		return lines + " (before your change)"
	}
	return lines + " (in your proposal)"
}

func staleness(path string) string {
	return path + " changed on disk meanwhile, in the same place as this change, so it was left alone."
}

func reopening(paths []string) string {
	if len(paths) == 0 {
		return "Nothing is written yet: a file changed on disk just then. Look again."
	}
	return "Nothing is written yet: " + list(paths) + " changed on disk during the review. That change is kept, and so are your ticks."
}

func listFiles(files []event.FileChange) string {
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
	return list(names)
}

// list joins names, or the first of many.
func list(names []string) string {
	const most = 30
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// clip keeps the two ends of a text that is longer than about maxBytes.
func clip(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	head, tail := text[:maxBytes*2/3], text[len(text)-maxBytes/3:]
	return strings.ToValidUTF8(head, "") + " […] " + strings.ToValidUTF8(tail, "")
}

func indentJSON(raw json.RawMessage) string {
	var indented bytes.Buffer
	if json.Indent(&indented, raw, "", "  ") != nil {
		return string(raw)
	}
	return indented.String()
}
