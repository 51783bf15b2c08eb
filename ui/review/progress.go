package review

import (
	"slices"
	"strconv"

	"sayso/agent/event"
	"sayso/diffview/diff"
)

// Progress is how far the user got in a review, for a later one of the same changes to go on from.
// It shares nothing that the pane may still alter.
type Progress struct {
	files              map[string]fileProgress
	split, splitChosen bool
	context            int
	// unsent is set if there was no verdict, which would have carried the ticks and comments.
	unsent   bool
	comments []comment
}

type fileProgress struct {
	proposal diff.File
	shown    *diff.Diff
	ticks    diff.Selection
	hunks    []hunk
}

// Progress returns nil if there is no diff.
func (p *Pane) Progress() *Progress {
	d := p.doc
	if d == nil || !d.opened {
		return nil
	}
	progress := &Progress{
		files: map[string]fileProgress{}, split: d.split, splitChosen: d.splitChosen, context: d.context,
		unsent: !p.answered, comments: p.comments(),
	}
	for _, f := range d.files {
		proposal := f.After
		if f.proposal != nil {
			proposal = f.proposal.After
		}
		ticks := diff.Selection{Old: slices.Clone(f.ticks.Old), New: slices.Clone(f.ticks.New), Rest: f.ticks.Rest}
		progress.files[f.Path] = fileProgress{proposal, f.Diff, ticks, slices.Clone(f.hunks)}
	}
	return progress
}

// restoreChoices returns the review with the ticks, hand edits and comments that were never sent.
func (e *Progress) restoreChoices(r event.Review) event.Review {
	if e == nil || !e.unsent {
		return r
	}
	r.Notes, r.Files = e.comments, slices.Clone(r.Files)
	for i, file := range r.Files {
		was, ok := e.files[file.Change.Path]
		if !ok {
			continue
		}
		choices := diff.Change{Path: file.Change.Path, Before: was.proposal, After: was.shown.Pick(was.ticks)}
		if choices.Before.Equal(choices.After) {
			continue
		}
		if carried, err := diff.Rebase(choices, file.Change.After); err == nil {
			r.Files[i].Ticked = &carried.After
		} else {
			r.Files[i].Warnings = append(slices.Clip(file.Warnings), "This file has changed where you had unticked or edited it, so it starts afresh.")
		}
	}
	return r
}

// restoreView brings back the layout, and counts as seen the hunks that read as they did then.
func (e *Progress) restoreView(d *document) {
	if e == nil {
		return
	}
	d.split, d.splitChosen, d.context, d.contextChosen = e.split, e.splitChosen, e.context, true
	for _, f := range d.files {
		was, seen := e.files[f.Path], map[string]int{}
		for i, h := range was.hunks {
			if h.seen == h.lines {
				seen[hunkText(was.shown, i)]++
			}
		}
		for i, h := range f.Hunks {
			if text := hunkText(f.Diff, i); seen[text] > 0 {
				seen[text]--
				for line := h.OldStart; line < h.OldEnd; line++ {
					setFlag(f.seenOld, line, true, &f.hunks[i].seen)
				}
				for line := h.NewStart; line < h.NewEnd; line++ {
					setFlag(f.seenNew, line, true, &f.hunks[i].seen)
				}
			}
		}
	}
}

func hunkText(d *diff.Diff, index int) string {
	h := d.Hunks[index]
	return strconv.Itoa(h.OldEnd-h.OldStart) + " " + quote(d.Old[h.OldStart:h.OldEnd]) + "\n" + quote(d.New[h.NewStart:h.NewEnd])
}
