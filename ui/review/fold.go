package review

import (
	"fmt"
	"slices"

	"sayso/diffview"
	"sayso/diffview/diff"
	"sayso/diffview/diff/phrase"
	"sayso/diffview/digest"
)

// fold is one row that stands for many lines: a mechanical change, or what was read of a file in earlier rounds.
type fold struct {
	// Fold is nil for the latter, which has hunks instead.
	*digest.Fold
	hunks hunks
	// lines tick as one. unseen counts those of them that the row stands for, until it has been on screen.
	lines  []*line
	unseen int
	// earlier is set if all of it was read in an earlier round.
	earlier bool
	open    bool

	// from and to are the files of the first and the last span, and home the first in which the row stands.
	from, to, home *file
	// files are those that the spans number.
	files []*file
	// example is the first place of a repeat. It shows at home.
	example *diffview.Run
	// edits are the lines that differ inside a rename or a move, old and new together. They show in the file to.
	edits []*diffview.Run
}

// digestOf finds the folds in some files. It takes time, and reads nothing that may change meanwhile.
func digestOf(files []*file) *digest.Digest {
	changes := make([]digest.File, len(files))
	for i, f := range files {
		changes[i] = digest.File{Diff: f.Diff, Generated: f.source.Generated}
	}
	return digest.New(changes)
}

// setFolds takes the digest of the document's files as they now stand. Folds that were open stay so.
func (d *document) setFolds(found *digest.Digest) {
	wasOpen := map[string]bool{}
	for _, o := range d.folds {
		wasOpen[o.Summary] = o.open
	}
	d.folds = nil
	files := slices.Clone(d.reviewed())
	folds := map[*digest.Fold]*fold{}
	for _, made := range found.Folds {
		o := &fold{Fold: made, open: wasOpen[made.Summary], earlier: true, files: files, from: files[made.Spans[0].File]}
		o.to = files[made.Spans[len(made.Spans)-1].File]
		if made.Kind == digest.Generated {
			o.from.dropRevisions()
		}
		folds[made] = o
		d.folds = append(d.folds, o)
	}
	for i, f := range files {
		f.mark(found.Files[i], folds)
	}
	for _, o := range d.folds {
		if o.transfers() {
			o.joinEdits()
		}
	}
}

// findHomes gives each fold to the first file that has lines of it, so that its row is near what needs reading.
func (d *document) findHomes() {
	for _, f := range d.files {
		for _, o := range f.folds {
			if o.home != nil || o.Fold == nil {
				continue
			}
			o.home = f
			i := slices.IndexFunc(o.Spans, func(s digest.Span) bool {
				return o.Kind == digest.Repeat && o.files[s.File] == f && f.newLine(s.NewStart).hidden
			})
			if i >= 0 {
				place := o.Spans[i].Hunk
				o.example = &diffview.Run{Hunk: place, Pairs: diff.PairLines(f.Old, f.New, place), Base: f.Base, Index: -1}
			}
		}
	}
}

// mark puts the file's lines into their folds.
func (f *file) mark(marks digest.Marks, folds map[*digest.Fold]*fold) {
	f.folds = nil
	mark := func(l *line, m digest.Mark) {
		o := folds[m.Fold]
		l.fold = o
		// What the model has changed since the user read it always shows. A repeat's example shows with its row.
		l.hidden = o != nil && l.hunk.revision == nil && (m.Hidden || o.Kind == digest.Repeat)
		switch {
		case l.seen:
		case l.hidden:
			o.unseen++
		default:
			l.hunk.toRead++
		}
		if o == nil {
			return
		}
		o.lines = append(o.lines, l)
		o.earlier = o.earlier && (l.hunk.earlier || !l.hidden)
		if l.hidden && !slices.Contains(f.folds, o) {
			f.folds = append(f.folds, o)
		}
	}
	for _, h := range f.hunks {
		h.toRead = 0
		for i := h.OldStart; i < h.OldEnd; i++ {
			mark(h.old(i), marks.Old[i])
		}
		for i := h.NewStart; i < h.NewEnd; i++ {
			mark(h.new(i), marks.New[i])
		}
	}
	if f.rest != nil {
		mark(&f.rest.lines[0], marks.Rest)
	}
	if f.read != nil {
		f.folds = append(f.folds, f.read)
	}
}

// joinEdits makes the runs of a transfer's edits. A line that was dropped on the way
// has no place of its own at the arrival, so the other lines' offset gives it one.
func (o *fold) joinEdits() {
	first, arrival := o.Spans[0], o.Spans[1]
	shift := arrival.NewStart - first.OldStart
	var run *diffview.Run
	for _, edit := range o.Edits {
		at := edit.New
		switch {
		case edit.New < 0:
			at = min(max(edit.Old+shift, arrival.NewStart), arrival.NewEnd)
			shift--
		case edit.Old < 0:
			shift++
		default:
			shift = edit.New - edit.Old
		}
		if run == nil || at != run.NewEnd {
			run = &diffview.Run{Hunk: diff.Hunk{OldStart: max(edit.Old, 0), NewStart: at, NewEnd: at}, Base: o.from.Base, Index: -1}
			run.OldEnd = run.OldStart
			if l := o.to.newLine(min(at, arrival.NewEnd-1)); l != nil {
				run.Index = slices.Index(o.to.hunks, l.hunk)
			}
			o.edits = append(o.edits, run)
		}
		run.Pairs = append(run.Pairs, edit)
		run.OldEnd = max(run.OldEnd, edit.Old+1)
		run.NewEnd = max(run.NewEnd, edit.New+1)
	}
}

// renamed reports whether the file is either end of a rename whose fold is closed.
func (f *file) renamed() bool {
	return slices.ContainsFunc(f.folds, func(o *fold) bool { return o.Fold != nil && o.Kind == digest.Rename && !o.open })
}

// transfers reports whether the fold has two ends, of which one alone would lose or double the lines.
func (o *fold) transfers() bool {
	return o.Fold != nil && (o.Kind == digest.Rename || o.Kind == digest.Move)
}

// joined reports whether a transfer's edits show together at its arrival, and not each in its own place.
func (d *document) joined(o *fold) bool {
	if o.open || len(o.edits) == 0 {
		return false
	}
	return !slices.ContainsFunc(o.lines, func(l *line) bool {
		return l.hunk.pinned || !d.whole && (l.hunk.earlier || l.hunk.revision != nil)
	})
}

// atHome reports whether the fold's row stands in a file even if nothing else of it shows.
func (o *fold) atHome(f *file) bool {
	switch {
	case o.Fold == nil:
		return false
	case o.Kind == digest.Rename:
		return f == o.to || !slices.Contains(o.to.folds, o)
	case o.Kind == digest.Move:
		return true
	}
	return f == o.home
}

// unpinned returns the hunks that the fold of what was read stands for.
func (o *fold) unpinned() hunks {
	return slices.DeleteFunc(slices.Clone(o.hunks), func(h *hunk) bool { return h.pinned })
}

func (o *fold) tick() diffview.Tick {
	if o.Fold == nil {
		return o.unpinned().tick()
	}
	ticked := 0
	for _, l := range o.lines {
		if l.ticked {
			ticked++
		}
	}
	return tickOf(ticked, len(o.lines))
}

func (o *fold) see() {
	if o.unseen == 0 {
		return
	}
	for _, l := range o.lines {
		if l.hidden {
			l.see()
		}
	}
}

func (o *fold) text() string {
	if o.Fold != nil {
		if o.earlier {
			return o.Summary + " · seen"
		}
		return o.Summary
	}
	var t tally
	t.addTicks(o.unpinned())
	text := phrase.Count(t.hunks, "hunk") + " · seen"
	if left := t.hunks - t.ticked; left > 0 && t.touched() > 0 {
		text += fmt.Sprintf(" · %d not fully ticked", left)
	}
	return text
}
