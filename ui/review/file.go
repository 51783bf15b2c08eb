package review

import (
	"cmp"
	"slices"
	"sort"

	"sayso/agent/event"
	"sayso/diffview"
	"sayso/diffview/diff"
)

// file is one change with what the user has done to it.
type file struct {
	*diffview.File
	source event.ReviewFile
	// outside marks a file that is not part of the change, and shows for the sake of a finding.
	outside bool
	// hunks go by index, as the diff's do. Last comes rest, if there is one.
	hunks hunks
	rest  *hunk
	notes []*note
	// proposal is the file as it stood before the first hand edit, if there was one.
	proposal *file
	// setAside is the hand edit that was taken back, if there was one.
	setAside *file

	// folds holds those that have lines in the file. The last may be read, the fold of what was read in earlier rounds.
	folds     []*fold
	read      *fold
	revisions []*revision

	// picked and seen are what the ticks and the seen marks give, until those change.
	picked, seen *diff.File
	unsaved      bool
	// layout is nil until it is needed, and after anything that changes the rows.
	layout *layout
}

// openFile prepares a file of a review as the user last left it. It takes time on a large file.
func openFile(r event.ReviewFile) *file {
	f := newFile(r, r.Change.After)
	if r.Edited != nil {
		f = f.editedTo(*r.Edited)
	}
	if r.Ticked != nil {
		if ticks, ok := f.SelectionOf(*r.Ticked); ok {
			f.setTicks(ticks)
		} else {
			f = f.editedTo(*r.Ticked)
		}
	}
	if r.Seen != nil && !r.Seen.Equal(f.seenContent()) {
		f.seeAsIn(*r.Seen)
	}
	f.unsaved = false
	return f
}

// newFile prepares the change to some content, with everything ticked.
func newFile(r event.ReviewFile, content diff.File) *file {
	change := r.Change
	change.After = content
	f := &file{File: diffview.Prepare(change), source: r}
	for _, h := range f.Hunks {
		f.hunks = append(f.hunks, newHunk(f, h, h.OldEnd-h.OldStart+h.NewEnd-h.NewStart))
	}
	if f.Rest != "" {
		f.rest = newHunk(f, diff.Hunk{}, 1)
		f.hunks = append(f.hunks, f.rest)
	}
	if r.Earlier != nil {
		f.compareWith(*r.Earlier)
	}
	return f
}

// editedTo returns the file after a hand edit. It reads nothing of f that may change, so it can run in a Cmd.
func (f *file) editedTo(content diff.File) *file {
	edited := newFile(f.source, content)
	edited.proposal = cmp.Or(f.proposal, f)
	return edited
}

// seeAsIn marks as seen the hunks that some other content has too.
func (f *file) seeAsIn(content diff.File) {
	s, ok := f.SelectionOf(content)
	if !ok {
		f.same(f.Since(content)).see()
		return
	}
	f.each(&s, func(l *line, selected *bool) {
		if *selected {
			l.see()
		}
	})
}

// each visits every changed line with its place in a selection.
func (f *file) each(s *diff.Selection, visit func(*line, *bool)) {
	for _, h := range f.hunks[:len(f.Hunks)] {
		for i := h.OldStart; i < h.OldEnd; i++ {
			visit(h.old(i), &s.Old[i])
		}
		for i := h.NewStart; i < h.NewEnd; i++ {
			visit(h.new(i), &s.New[i])
		}
	}
	if f.rest != nil {
		visit(&f.rest.lines[0], &s.Rest)
	}
}

func (f *file) setTicks(s diff.Selection) {
	f.each(&s, func(l *line, selected *bool) { l.setTick(*selected) })
}

func (f *file) selection(wanted func(*line) bool) diff.Selection {
	s := f.None()
	f.each(&s, func(l *line, selected *bool) { *selected = wanted(l) })
	return s
}

func (f *file) ticks() diff.Selection { return f.selection(func(l *line) bool { return l.ticked }) }

func (f *file) ticksChanged() {
	f.picked = nil
	f.unsaved = true
}

func (f *file) seenChanged() {
	f.seen = nil
	f.unsaved = true
}

// result returns the content that the ticks give.
func (f *file) result() diff.File {
	switch {
	case f.hunks.tick() == diffview.Ticked:
		return f.After
	case f.picked == nil:
		f.picked = new(f.Pick(f.ticks()))
	}
	return *f.picked
}

// seenContent returns the file's Before with the hunks that count as read.
func (f *file) seenContent() diff.File {
	switch {
	case !slices.ContainsFunc(f.hunks, func(h *hunk) bool { return h.unseen == 0 }):
		return f.Before
	case !slices.ContainsFunc(f.hunks, func(h *hunk) bool { return h.unseen > 0 }):
		return f.After
	case f.seen == nil:
		f.seen = new(f.Pick(f.selection(func(l *line) bool { return l.hunk.unseen == 0 })))
	}
	return *f.seen
}

// oldLine and newLine return a changed line by its index, or nil if it is not one.
func (f *file) oldLine(index int) *line {
	i := sort.Search(len(f.Hunks), func(i int) bool { return f.Hunks[i].OldEnd > index })
	if i == len(f.Hunks) || index < f.Hunks[i].OldStart {
		return nil
	}
	return f.hunks[i].old(index)
}

func (f *file) newLine(index int) *line {
	i := sort.Search(len(f.Hunks), func(i int) bool { return f.Hunks[i].NewEnd > index })
	if i == len(f.Hunks) || index < f.Hunks[i].NewStart {
		return nil
	}
	return f.hunks[i].new(index)
}

// newOf returns the line of New that a line of Old is or, if it is removed, where its hunk starts.
func (f *file) newOf(index int) int {
	if l := f.oldLine(index); l != nil {
		return l.hunk.NewStart
	}
	i := sort.Search(len(f.Hunks), func(i int) bool { return f.Hunks[i].OldEnd > index })
	if i == 0 {
		return index
	}
	return index + f.Hunks[i-1].NewEnd - f.Hunks[i-1].OldEnd
}

// resultLine returns the line of the result, counted from 1, at which the row stands.
func (f *file) resultLine(row diffview.Row) int {
	at := max(0, position(row))
	line := at
	for _, h := range f.hunks[:len(f.Hunks)] {
		if h.NewStart > at {
			break
		}
		olds := h.OldEnd
		if row.New < 0 && row.Old >= 0 && row.Run.Base == f.Base {
			olds = min(olds, row.Old)
		}
		for i := h.OldStart; i < olds; i++ {
			if !h.old(i).ticked {
				line++
			}
		}
		for i := h.NewStart; i < min(h.NewEnd, at); i++ {
			if !h.new(i).ticked {
				line--
			}
		}
	}
	return line + 1
}

// position returns the index of the line of New at which a row stands, or -1.
func position(row diffview.Row) int {
	if row.New < 0 && row.Kind == diffview.Changed {
		return row.Run.NewStart
	}
	return row.New
}
