package digest

import (
	"fmt"
	"slices"

	"sayso/diffview/diff"
	"sayso/diffview/diff/phrase"
)

// edit is an old line with the new line that takes its place, or either alone.
type edit struct {
	diff.Pair
	from, to *side
	// in is the rename or move that the lines are part of, if any.
	in *transfer
	// respaced is set if space that has no meaning differs, and rule if a substitution does the rest.
	respaced bool
	rule     *rule
}

func (e *edit) paired() bool { return e.Old >= 0 && e.New >= 0 }

func (e *edit) explained() bool { return e.respaced || e.rule != nil }

// before returns the old line, indented as its move says.
func (e *edit) before() diff.Line {
	line := e.from.lines[e.Old]
	if e.in != nil && !e.from.inString(e.Old) {
		line.Text = e.in.shift.apply(line.Text)
	}
	return line
}

func (e *edit) after() diff.Line { return e.to.lines[e.New] }

// respaces reports whether the line differs from the new one only in space that has no meaning.
func (e *edit) respaces(line diff.Line) bool {
	after := e.after()
	return e.from.language != nil && e.from.language == e.to.language && line.End == after.End && sameButForSpace(line.Text, after.Text) &&
		e.from.squeeze(e.Old, line.Text) == e.to.squeeze(e.New, after.Text) && !e.from.inString(e.Old) && !e.to.inString(e.New)
}

// isBlankLine reports whether the edit only adds or removes a blank line that has no meaning.
func (e *edit) isBlankLine() bool {
	s, line := e.from, e.Old
	if line < 0 {
		s, line = e.to, e.New
	}
	// A lone CR ends a line for some programs and not for others.
	return !e.paired() && s.language != nil && isBlank(s.lines[line].Text) && s.lines[line].End != "\r" && !s.inString(line)
}

func (e *edit) mark(m Mark) {
	e.from.mark(e.Old, m)
	e.to.mark(e.New, m)
}

func (e *edit) span() Span {
	span := Span{File: e.from.file}
	if e.Old >= 0 {
		span.OldStart, span.OldEnd = e.Old, e.Old+1
	}
	if e.New >= 0 {
		span.NewStart, span.NewEnd = e.New, e.New+1
	}
	return span
}

// editsOf turns the pairs of one hunk into edits, without the lines that a fold other than in has taken.
func editsOf(pairs []diff.Pair, from, to *side, in *transfer) []*edit {
	usable := func(s *side, line int) bool {
		return s.free(line) || line >= 0 && in != nil && s.marks[line].Fold == in.Fold
	}
	var edits []*edit
	for _, pair := range pairOff(pairs) {
		switch hasOld, hasNew := usable(from, pair.Old), usable(to, pair.New); {
		case hasOld && hasNew:
		case hasOld:
			pair = diff.Pair{Old: pair.Old, New: -1}
		case hasNew:
			pair = diff.Pair{Old: -1, New: pair.New}
		default:
			continue
		}
		edits = append(edits, &edit{Pair: pair, from: from, to: to, in: in})
	}
	return edits
}

// pairOff pairs lines that are too unlike to have been paired, where as many go as come.
// A short line that is mostly the renamed word is such a line.
func pairOff(pairs []diff.Pair) []diff.Pair {
	var all []diff.Pair
	for len(pairs) > 0 {
		removed, added := 0, 0
		for removed < len(pairs) && pairs[removed].New < 0 {
			removed++
		}
		for removed+added < len(pairs) && pairs[removed+added].Old < 0 {
			added++
		}
		size := max(removed+added, 1)
		if removed == added && added > 0 {
			for k := range added {
				all = append(all, diff.Pair{Old: pairs[k].Old, New: pairs[removed+k].New})
			}
		} else {
			all = append(all, pairs[:size]...)
		}
		pairs = pairs[size:]
	}
	return all
}

// foldEdits explains the lines that are left, in place and inside renames and moves, by spacing and by repeats.
func (b *builder) foldEdits() {
	var hunks [][]*edit
	for i, f := range b.files {
		if f.Before.Exists && f.After.Exists && !f.Before.IsLink() && !f.After.IsLink() && !isGenerated(f) {
			for _, h := range f.Hunks {
				hunks = append(hunks, editsOf(f.Pairs(h), b.old[i], b.new[i], nil))
			}
		}
	}
	for _, t := range b.transfers {
		hunks = append(hunks, t.edits()...)
	}
	edits := slices.Concat(hunks...)
	for _, e := range edits {
		e.respaced = e.paired() && e.respaces(e.before())
	}
	b.foldRepeats(edits)
	for _, hunk := range hunks {
		// Among lines that are read, a blank one costs nothing and keeps their shape.
		if !slices.ContainsFunc(hunk, func(e *edit) bool { return !e.explained() && !e.isBlankLine() }) {
			for _, e := range hunk {
				e.respaced = e.respaced || !e.paired()
			}
		}
	}
	b.foldSpacing(edits)
	for _, t := range b.transfers {
		t.finish()
	}
}

func (b *builder) foldSpacing(edits []*edit) {
	fold := &Fold{Kind: Spacing}
	for _, e := range edits {
		if e.in == nil && e.respaced && e.rule == nil {
			e.mark(Mark{fold, true})
			fold.Spans = append(fold.Spans, e.span())
		}
	}
	if len(fold.Spans) > 0 {
		fold.Summary = fmt.Sprintf("spacing only · %s in %s", phrase.Count(len(fold.Spans), "line"), b.where(fold))
		b.Folds = append(b.Folds, fold)
	}
}

// where names a fold's file, or counts its files.
func (b *builder) where(fold *Fold) string {
	paths := b.pathsOf(fold)
	if len(paths) == 1 {
		return paths[0]
	}
	return phrase.Count(len(paths), "file")
}
