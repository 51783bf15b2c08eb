package review

import (
	"fmt"
	"slices"

	"sayso/diffview"
	"sayso/diffview/diff"
)

// revision is a place that has changed since the user read it. It shows against what they read.
type revision struct {
	// hunks is empty if the model took its change back.
	hunks hunks
	runs  []*diffview.Run
	// unseen holds the lines of the runs that have not been on screen.
	unseen map[runLine]bool
}

// runLine names a line of either side.
type runLine struct {
	old   bool
	index int
}

// compareWith sorts the hunks into those that were read in an earlier round, those that have changed since, and new ones.
func (f *file) compareWith(earlier diff.File) {
	since := f.Since(earlier)
	if same := f.same(since); len(same) > 0 {
		for _, h := range same {
			h.earlier = true
		}
		same.see()
		f.read = &fold{lines: same.lines(), hunks: same, earlier: true}
	}
	for _, place := range since.Revisions {
		r := &revision{hunks: f.hunks[place.First:place.End], runs: place.Runs, unseen: map[runLine]bool{}}
		for _, h := range r.hunks {
			h.revision = r
		}
		for _, run := range r.runs {
			for i := run.OldStart; i < run.OldEnd; i++ {
				r.unseen[runLine{true, i}] = true
			}
			for i := run.NewStart; i < run.NewEnd; i++ {
				r.unseen[runLine{false, i}] = true
			}
		}
		f.revisions = append(f.revisions, r)
	}
}

func (f *file) same(since diffview.Since) hunks {
	var same hunks
	for _, i := range since.Same {
		same = append(same, f.hunks[i])
	}
	if since.SameRest && f.rest != nil {
		same = append(same, f.rest)
	}
	return same
}

// dropRevisions has the changed places show as any other hunk.
func (f *file) dropRevisions() {
	f.revisions = nil
	for _, h := range f.hunks {
		h.revision = nil
	}
}

func (r *revision) takenBack() bool { return len(r.hunks) == 0 }

// label says what became of the place since a round.
func (r *revision) label(round int) string {
	what := "changed"
	if r.takenBack() {
		what = "taken back"
	}
	if round < 1 {
		return what + " since you read it"
	}
	return fmt.Sprintf("%s since round %d", what, round)
}

// unread reports whether there is anything left to read. Reading the hunks whole does as well as reading the runs.
func (r *revision) unread() bool {
	return len(r.unseen) > 0 && (r.takenBack() || slices.ContainsFunc(r.hunks, func(h *hunk) bool { return h.unseen > 0 }))
}

func (r *revision) unreadIn(row diffview.Row) bool {
	return (r.unseen[runLine{true, row.Old}] || r.unseen[runLine{false, row.New}]) && r.unread()
}

func (r *revision) see(row diffview.Row) {
	if !r.unreadIn(row) {
		return
	}
	delete(r.unseen, runLine{true, row.Old})
	delete(r.unseen, runLine{false, row.New})
	if len(r.unseen) == 0 {
		r.hunks.see()
	}
}

// showsRuns reports whether a place is drawn against the earlier round. One that is
// partly ticked is drawn against the disk, as only there can each line's tick be told.
func (d *document) showsRuns(r *revision) bool {
	return r != nil && !d.whole && r.hunks.tick() != diffview.Partly
}

// hasRounds reports whether anything was read in an earlier round.
func (d *document) hasRounds() bool {
	return slices.ContainsFunc(d.files, func(f *file) bool { return f.read != nil || len(f.revisions) > 0 })
}

// unchanged reports whether all of it was read in an earlier round, just as it is.
func (d *document) unchanged() bool {
	return !slices.ContainsFunc(d.reviewed(), func(f *file) bool { return f.read == nil || len(f.read.hunks) < len(f.hunks) || len(f.revisions) > 0 })
}

func (p *Pane) flipWhole() {
	d := p.doc
	if !d.hasRounds() {
		p.notice = "This is the whole diff: none of it was read in an earlier round."
		return
	}
	d.relayout(func() { d.whole = !d.whole })
	d.moved = true
}
