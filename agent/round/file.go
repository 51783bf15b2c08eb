// Package round keeps what a reviewer has done, and carries it over to the next proposal or to a file that was saved meanwhile.
//
// Hand edits, ticks and seen marks are each held as a version of the file, so carrying them over is a three-way merge, and
// survives shifted lines and a file that is written again whole. The package is pure.
package round

import (
	"cmp"
	"slices"

	"sayso/agent/event"
	"sayso/diffview/diff"
)

// File is one proposed change with the reviewer's work on it.
type File struct {
	event.ReviewFile
	Notes []event.Note
}

// FilesOf returns a review's files, with no notes yet.
func FilesOf(review []event.ReviewFile) []File {
	files := make([]File, len(review))
	for i, file := range review {
		files[i].ReviewFile = file
	}
	return files
}

// Path names the file.
func (f File) Path() string { return f.Change.Path }

// Shown returns the proposal as the reviewer has it, with their hand edits.
func (f File) Shown() diff.File { return *cmp.Or(f.Edited, &f.Change.After) }

// Taken reports whether a yes would change the file.
func (f File) Taken() bool { return !f.Final().Equal(f.Change.Before) }

// Worked reports whether the reviewer has changed what a yes would write.
func (f File) Worked() bool { return f.Edited != nil || f.Ticked != nil }

// hasOwnText reports whether the file holds text that only the reviewer has: a hand edit, or a comment that was not sent.
func (f File) hasOwnText() bool {
	return f.Edited != nil || slices.ContainsFunc(f.Notes, event.Note.Unsent)
}

func withOwnText(files []File) []File {
	return slices.DeleteFunc(slices.Clone(files), func(f File) bool { return !f.hasOwnText() })
}

// WorkedOn reports whether the reviewer has written anything in some files, or changed the ticks with which they opened.
func WorkedOn(files, opened []File) bool {
	return !slices.EqualFunc(files, opened, func(f, was File) bool { return !f.hasOwnText() && f.Final().Equal(was.Final()) })
}

// Inverse returns the change that takes this one back, with the same result ticked.
func (f File) Inverse() File {
	final := f.Final()
	f.Change = f.Change.Inverse()
	f.setTicked(final)
	f.Notes = mapNotes(f.Notes, func(note event.Note) event.Note {
		note.Old = note.Line > 0 && !note.Old
		return note
	})
	return f
}

func (f *File) setEdited(content diff.File) { f.Edited = unless(content, f.Change.After) }
func (f *File) setTicked(content diff.File) { f.Ticked = unless(content, f.Shown()) }

func unless(content, usual diff.File) *diff.File {
	if content.Equal(usual) {
		return nil
	}
	return &content
}

// between returns the change from one version of the file to another.
func (f File) between(before, after diff.File) diff.Change {
	change := f.Change
	change.Before = before
	change.After = after
	return change
}

// Take returns the files with the work that the reviewer did on them.
func Take(files []File, work event.Work) []File {
	notes := map[string][]event.Note{}
	for _, note := range work.Notes {
		if note.Kind == event.Comment || note.Kind == event.Question {
			notes[note.Path] = append(notes[note.Path], note)
		}
	}
	taken := make([]File, len(files))
	for i, f := range files {
		path := f.Path()
		f.setEdited(lookup(work.Edited, path, f.Change.After))
		f.setTicked(lookup(work.Files, path, f.Change.Before))
		f.Seen = nil
		if seen, ok := work.Seen[path]; ok {
			f.Seen = &seen
		}
		f.Notes = notes[path]
		taken[i] = f
	}
	return taken
}

func lookup(contents map[string]diff.File, path string, otherwise diff.File) diff.File {
	if content, ok := contents[path]; ok {
		return content
	}
	return otherwise
}
