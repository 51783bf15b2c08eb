// Package digest sorts the lines of a set of changes into those that need reading and those that a
// one-row fold can stand for.
//
// A fold hides nothing that its row does not say: doing what the row says to the old lines gives
// exactly the new ones. A line of which that is in any doubt shows.
package digest

import "sayso/diffview/diff"

// MaxLines is the most changed lines, outside generated files, in which folds are sought.
const MaxLines = 200_000

// File is one change of the set.
type File struct {
	*diff.Diff
	// Generated is what .gitattributes said of the file before the change, or nil if nothing.
	Generated *bool
}

// Digest is what there is to read in a set of changes. It is never modified, so goroutines can share it.
type Digest struct {
	// Files has the marks of each file, in the order given.
	Files []Marks
	// Order lists the files in reading order: those with something to read first, and source before its tests.
	Order []int
	// Folds are in reading order too.
	Folds []*Fold
	// TooLarge is set past MaxLines. Only generated files are folded then.
	TooLarge bool

	files []File
}

// Marks says what became of each part of a file's change.
type Marks struct {
	// Old and New go by line index, as a diff.Selection does.
	Old, New []Mark
	// Rest is the mark of what is not a line, such as binary content.
	Rest Mark
	// ToRead counts the changed lines that no fold stands for. The Edits of a fold count where it arrives.
	ToRead int
}

// Mark places a changed line. The zero value is a line that shows, and ticks on its own.
type Mark struct {
	// Fold is the fold with which the line ticks.
	Fold *Fold
	// Hidden is set if the line shows only when that fold is open.
	Hidden bool
}

// Kind is a kind of fold or, for Change, an item that is to be read.
type Kind string

// The kinds.
const (
	Change    Kind = "change"
	Rename    Kind = "rename"
	Move      Kind = "move"
	Repeat    Kind = "repeat"
	Spacing   Kind = "spacing"
	Generated Kind = "generated"
)

// Fold is one row that stands for many lines.
type Fold struct {
	Kind Kind
	// Summary is the row. It holds outside text, and must be shown whole.
	Summary string
	// Spans say where the fold lies. Within them, its lines are those whose Mark names it.
	// A Rename or a Move has two: where it left and where it arrived. The first of a Repeat is its example, which shows.
	Spans []Span
	// Edits are the lines that differ inside a Rename or a Move, in order. They show, and tick with the fold.
	// Old is a line of the first span's file, and New of the second's.
	Edits []diff.Pair
	// Lines counts the changed lines that the fold stands for, which leaves out its Edits.
	Lines int
}

// Span is a range of old lines and a range of new lines of one file. Either may be empty.
type Span struct {
	File int
	diff.Hunk
}

// New works out the digest. It belongs off the screen's goroutine.
func New(files []File) *Digest {
	b := newBuilder(files)
	lines := 0
	for _, f := range files {
		if !isGenerated(f) {
			lines += f.Added + f.Removed
		}
	}
	if b.TooLarge = lines > MaxLines; !b.TooLarge {
		b.findRenames()
	}
	for i, f := range files {
		// A generated file that was renamed would otherwise show whole, as a new one.
		if isGenerated(f) && b.Files[i].Rest.Fold == nil {
			b.foldGenerated(i)
		}
	}
	if !b.TooLarge {
		b.findMoves()
		b.foldEdits()
	}
	b.count()
	b.sort()
	return b.Digest
}
