package evidence

import (
	"slices"

	"sayso/agent/event"
	"sayso/diffview/diff"
	"sayso/tools/check"
)

// Warn returns a review's notes with a warning on each line that weakens the evidence, unless they have it already.
func Warn(review event.Review, commands []string) []event.Note {
	changes := make([]diff.Change, len(review.Files))
	for i, file := range review.Files {
		changes[i] = file.Change
		if file.Edited != nil {
			changes[i].After = *file.Edited
		}
	}
	notes := slices.Clone(review.Notes)
	for _, w := range check.Weakened(changes, commands) {
		if !slices.ContainsFunc(review.Notes, func(n event.Note) bool { return n.Path == w.Path && n.Line == w.Line && n.Text == w.Text }) {
			notes = append(notes, event.Note{Kind: event.Warning, Path: w.Path, Line: w.Line, EndLine: w.Line, Old: w.Old, Quote: w.Quote, Text: w.Text})
		}
	}
	return notes
}
