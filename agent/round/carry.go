package round

import (
	"slices"

	"sayso/diffview/diff"
)

// Propose returns the file with other content as its proposal, and the work carried over to that.
func (f File) Propose(content diff.File) File {
	var next File
	next.Change = f.between(f.Change.Before, content)
	return carry(f, next)
}

// ProposeTicked returns the file with what is ticked as its proposal. That is no answer to its comments, so none counts as changed by it.
func (f File) ProposeTicked() File {
	next := f.Propose(f.Final())
	for i, note := range f.Notes {
		next.Notes[i].Changed = note.Changed
	}
	return next
}

// carry puts the work on an earlier proposal onto a new one for the same file.
func carry(earlier, next File) File {
	if earlier.Conflict && !next.Conflict && untickedOnlyByConflict(earlier, next) {
		earlier.Ticked = nil
	}
	earlier = earlier.Rebase(next.Change.Before)
	safe := next.Final()
	if earlier.Edited != nil {
		next.setEdited(carryEdit(earlier, next.Change.After))
	}
	next.setTicked(carryTicks(earlier, next))
	if next.Conflict && !next.Shown().Equal(earlier.Shown()) {
		// Lines of the user's own are overwritten only by a tick that was made for just that.
		next.setTicked(yield(next.between(next.Shown(), safe), next.Final()))
	}
	next.Earlier = earlier.Earlier
	next.Seen = carrySeen(earlier, next)
	next.Notes = follow(markChanged(earlier.Notes, earlier, next), earlier, next)
	return next
}

// untickedOnlyByConflict reports whether a file has all ticked, hand edits included, that does not clash with what was on disk.
func untickedOnlyByConflict(earlier, next File) bool {
	whole := next.Change
	if earlier.Edited != nil {
		if rebased := earlier.Rebase(whole.Before); rebased.Edited != nil {
			whole.After = carryEdit(rebased, whole.After)
		}
	}
	return earlier.Final().Equal(yield(whole, earlier.Change.Before))
}

// carryEdit makes the hand edits in a new proposal, but for lines that the model has changed anew.
func carryEdit(earlier File, proposal diff.File) diff.File {
	edited := yield(earlier.between(earlier.Change.After, *earlier.Edited), proposal)
	// Where the model no longer proposes anything, the reviewer's own lines stay too.
	byModel := hunksOf(diff.Compare(earlier.Change))
	whole := diff.Compare(earlier.between(earlier.Change.Before, *earlier.Edited))
	own := pick(whole, func(h hunk) bool { return !byModel[h] })
	return yield(earlier.between(earlier.Change.Before, own), edited)
}

// carryTicks leaves out of a new proposal what was unticked and has not changed.
func carryTicks(earlier, next File) diff.File {
	before := next.Change.Before
	shown := next.Shown()
	switch {
	case earlier.Ticked == nil:
		return shown
	case shown.Equal(earlier.Shown()), !earlier.Ticked.Exists && !before.Exists:
		return *earlier.Ticked
	}
	ticked := yield(earlier.between(earlier.Shown(), *earlier.Ticked), shown)
	d := diff.Compare(next.between(before, shown))
	if _, ok := d.SelectionOf(ticked); ok {
		return ticked
	}
	// No ticks give what the merge did, so go by whole hunks.
	proposed := hunksOf(diff.Compare(earlier.between(before, earlier.Shown())))
	taken := hunksOf(diff.Compare(earlier.between(before, *earlier.Ticked)))
	return pick(d, func(h hunk) bool { return taken[h] || !proposed[h] })
}

// carrySeen marks the hunks of a new proposal that were seen just as they are.
func carrySeen(earlier, next File) *diff.File {
	if earlier.Seen == nil || next.Shown().Equal(earlier.Shown()) {
		return earlier.Seen
	}
	before := next.Change.Before
	seen := hunksOf(diff.Compare(next.between(before, *earlier.Seen)))
	return new(pick(diff.Compare(next.between(before, next.Shown())), func(h hunk) bool { return seen[h] }))
}

// hunk identifies a hunk among the diffs from one Before. What is not a line, such as the mode, counts as a hunk too.
type hunk struct {
	start, end int
	lines      string
}

func hunkAt(d *diff.Diff, h diff.Hunk) hunk {
	return hunk{h.OldStart, h.OldEnd, join(d.New[h.NewStart:h.NewEnd])}
}

func rest(d *diff.Diff) hunk {
	content := d.After.Mode.String()
	if len(d.Hunks) == 0 {
		content += string(d.After.Data)
	}
	return hunk{start: -1, lines: content}
}

func join(lines []diff.Line) string {
	var text []byte
	for _, line := range lines {
		text = append(text, line.Text...)
		text = append(text, line.End...)
	}
	return string(text)
}

func hunksOf(d *diff.Diff) map[hunk]bool {
	hunks := map[hunk]bool{rest(d): d.HasRest()}
	for _, h := range d.Hunks {
		hunks[hunkAt(d, h)] = true
	}
	return hunks
}

// pick returns a diff's Before with some of its hunks made.
func pick(d *diff.Diff, wanted func(hunk) bool) diff.File {
	selection := d.None()
	selection.Rest = wanted(rest(d))
	for _, h := range d.Hunks {
		selection.Set(h, wanted(hunkAt(d, h)))
	}
	return d.Pick(selection)
}

func indexByPath(files []File) map[string]int {
	index := make(map[string]int, len(files))
	for i, f := range slices.Backward(files) {
		index[f.Path()] = i
	}
	return index
}
