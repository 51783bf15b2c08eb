package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sayso/agent/event"
	"sayso/diffview"
	"sayso/diffview/diff"
	"sayso/diffview/paint"
)

// note is a comment, a question, a warning or a finding, on some lines of a file or, with Line 0, on all of it.
type note struct {
	event.Note
	// stray is set if its file is no longer in the review. It then stands at the very top.
	stray bool
	// unread is set on a comment that went to the model, until what came of it has been on screen.
	unread bool
	// done is set on a question that was answered before this review opened.
	done bool
	// keptInView is set on a thread that was resolved in this review.
	keptInView bool
	// asking is set while a question's answer streams in, and trouble says why that ended early.
	asking  bool
	trouble string
	// check is where a finding comes from, and rerunning says that it is running again.
	check     *event.Check
	rerunning bool
	// alsoFrom names the other checks that found the same.
	alsoFrom []string

	drawn drawnNote
}

// drawnNote is a note's lines at one width, kept as an answer may be long.
type drawnNote struct {
	theme *paint.Theme
	width int
	dim   bool
	lines []paint.Line
}

func newNote(n event.Note) *note {
	n.Replies = slices.Clone(n.Replies)
	return &note{Note: n, unread: n.Open() && !n.Unsent(), done: n.Kind == event.Question && len(n.Replies) > 0}
}

// pins reports whether the note keeps its lines from being folded.
func (n *note) pins() bool { return n.keptInView || !n.Resolved && !n.done && !n.Before }

func (n *note) warns() bool {
	return n.Kind == event.Warning || n.Kind == event.Finding && !n.Before || n.Ignored()
}

// theirs reports whether the note is the user's own.
func (n *note) theirs() bool { return n.Kind == event.Comment || n.Kind == event.Question }

// pinnedWhole is the most lines of a hunk that a note unfolds. Of a longer one, its own lines and a few round them show.
const pinnedWhole = 24

// notesChanged sorts the notes, and works out which hunks they pin.
func (f *file) notesChanged() {
	slices.SortStableFunc(f.notes, func(a, b *note) int { return a.Line - b.Line })
	for _, h := range f.hunks {
		h.pinned = false
	}
	for _, n := range f.notes {
		for index := n.Line - 1; n.pins() && n.onLines() && index < n.EndLine; index++ {
			l := f.newLine(index)
			if n.Old {
				l = f.oldLine(index)
			}
			if l != nil && len(l.hunk.lines) <= pinnedWhole {
				l.hunk.pinned = true
			}
		}
	}
}

func (n *note) onLines() bool { return n.Line > 0 && !n.stray }

// pinnedLines lists the lines of New that are to show for the notes' sake, if only as context.
func (f *file) pinnedLines() []int {
	var lines []int
	for _, n := range f.notes {
		first, last := n.Line-1, n.EndLine-1
		switch {
		case !n.pins() || !n.onLines(), n.Old && f.oldLine(last) != nil:
			continue
		case n.Old:
			first, last = f.newOf(first), f.newOf(last)
		}
		if !n.theirs() { // the user has never seen what is round these
			first -= usualContext
			last += usualContext
		}
		for line := first; line <= last; line++ {
			lines = append(lines, line)
		}
	}
	slices.Sort(lines)
	return lines
}

// notedLines holds the lines that are to show for the notes' sake, even in a fold.
func (f *file) notedLines() map[runLine]bool {
	lines := map[runLine]bool{}
	for _, n := range f.notes {
		for index := n.Line - 1; n.pins() && n.onLines() && index < n.EndLine; index++ {
			lines[runLine{n.Old, index}] = true
		}
	}
	return lines
}

// placeNotes finds the row under which each note stands: that of its last line, or else the nearest.
// One that pins nothing is folded along with its line.
func (f *file) placeNotes(rows []diffview.Row) map[int][]*note {
	placed := map[int][]*note{}
	for _, n := range f.notes {
		row := slices.IndexFunc(rows, func(r diffview.Row) bool { return f.covers(n, r) && f.lineOf(r, n.Old) == n.EndLine })
		switch {
		case !n.onLines():
			row = 0
		case row < 0 && n.pins():
			row = f.rowNear(n, rows)
		}
		if row >= 0 {
			placed[row] = append(placed[row], n)
		}
	}
	return placed
}

// rowNear places a note on a removed line whose hunk is drawn against an earlier round: at the end of the nearest run.
func (f *file) rowNear(n *note, rows []diffview.Row) int {
	at := n.EndLine - 1
	if n.Old {
		at = f.newOf(at)
	}
	best, least := 0, diffview.WholeFile
	for i, r := range rows {
		if r.Kind != diffview.Changed {
			continue
		}
		if distance := max(r.Run.NewStart-at, at-r.Run.NewEnd, 0); distance <= least {
			best = i
			least = distance
		}
	}
	return best
}

// lineOf returns the row's line on one side of the file, counted from 1, or 0.
func (f *file) lineOf(r diffview.Row, old bool) int {
	switch {
	case !old:
		return r.New + 1
	case f.foreign(r):
		return 0
	}
	return r.Old + 1
}

// foreign reports whether the row's old line is an earlier round's or another file's.
func (f *file) foreign(r diffview.Row) bool {
	return r.Kind == diffview.Changed && r.Old >= 0 && r.Run.Base != f.Base
}

// covers reports whether the note is about the row.
func (f *file) covers(n *note, r diffview.Row) bool {
	if !n.onLines() {
		return r.Kind == diffview.Title
	}
	line := f.lineOf(r, n.Old)
	return n.Line <= line && line <= n.EndLine
}

// noteOn returns a note without text about the rows. It is about the proposal's
// lines, unless all that the rows change is removed from the file.
func (f *file) noteOn(rows []diffview.Row) event.Note {
	var adds, removes bool
	for _, r := range rows {
		adds = adds || r.Kind == diffview.Changed && r.New >= 0
		removes = removes || r.Kind == diffview.Changed && f.lineOf(r, true) > 0
	}
	n := event.Note{Path: f.Path, Old: removes && !adds}
	for _, r := range rows {
		if line := f.lineOf(r, n.Old); line > 0 {
			n.Line = min(cmp.Or(n.Line, line), line)
			n.EndLine = max(n.EndLine, line)
		}
	}
	if r := rows[0]; n.Line == 0 && r.Kind == diffview.Changed && len(f.New) > 0 {
		// The line is an earlier round's or another file's, so the note goes to those in its place.
		n.Line = min(r.Run.NewStart+1, len(f.New))
		n.EndLine = max(r.Run.NewEnd, n.Line)
	}
	if n.Line > 0 {
		n.Quote = quote(f.side(n.Old)[n.Line-1 : n.EndLine])
	}
	return n
}

func (f *file) side(old bool) []diff.Line {
	if old {
		return f.Old
	}
	return f.New
}

func quote(lines []diff.Line) string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.Text
	}
	return strings.Join(texts, "\n")
}

func sameLines(a, b event.Note) bool {
	return a.Path == b.Path && a.Old == b.Old && a.Line == b.Line && a.EndLine == b.EndLine
}

// adopt takes over notes that may have been made on another version of the file.
func (f *file) adopt(notes []*note) {
	for _, n := range notes {
		if n.onLines() {
			f.anchor(n)
		}
	}
	f.notes = notes
	f.notesChanged()
}

// anchor moves a note to the nearest lines that read as its Quote. If they are gone it
// stays as near as it can, and the Quote still tells the model what was meant.
func (f *file) anchor(n *note) {
	n.drawn = drawnNote{}
	lines := f.side(n.Old)
	if len(lines) == 0 {
		n.Line = 0
		n.EndLine = 0
		n.Old = false
		return
	}
	quoted := strings.Split(n.Quote, "\n")
	found := 0
	for at := 1; n.Quote != "" && at+len(quoted)-1 <= len(lines); at++ {
		same := slices.EqualFunc(lines[at-1:at-1+len(quoted)], quoted, func(l diff.Line, text string) bool { return l.Text == text })
		if same && (found == 0 || at-n.Line < n.Line-found) {
			found = at
		}
	}
	if found > 0 {
		n.Line = found
		n.EndLine = found + len(quoted) - 1
	}
	n.Line = min(n.Line, len(lines))
	n.EndLine = min(max(n.EndLine, n.Line), len(lines))
}

// place names what a note is about.
func place(n event.Note) string {
	age := ""
	if n.Old {
		age = "old "
	}
	switch n.Line {
	case 0:
		return "the file"
	case n.EndLine:
		return fmt.Sprintf("%sline %d", age, n.Line)
	}
	return fmt.Sprintf("%slines %d-%d", age, n.Line, n.EndLine)
}
