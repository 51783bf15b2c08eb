package gate

import (
	"sayso/agent/event"
	"sayso/agent/round"
	"sayso/diffview/diff"
	"sayso/tools/workspace"
)

// merge rebases the wanted files on what a workspace holds now. It is the one way in which a save by the user is merged.
// It returns the files for which the reviewer must look again: a yes would write something else, or a hand edit is in conflict.
func merge(ws *workspace.Workspace, files []round.File, wanted func(round.File) bool) (moved []string) {
	for i, file := range files {
		if !wanted(file) {
			continue
		}
		disk, err := ws.Load(file.Path())
		switch {
		case err != nil:
			files[i] = untick(file)
			files[i].Conflict = true
		case !disk.Equal(file.Change.Before):
			files[i] = file.Rebase(disk)
			if files[i].Taken() || files[i].Edited != nil {
				moved = append(moved, file.Path())
			}
		}
	}
	return moved
}

func everyFile(round.File) bool { return true }

func untick(file round.File) round.File {
	file.Ticked = new(file.Change.Before)
	return file
}

// changesOf returns what a yes writes.
func changesOf(files []round.File) (changes []diff.Change) {
	for _, file := range files {
		if file.Taken() {
			change := file.Change
			change.After = file.Final()
			changes = append(changes, change)
		}
	}
	return changes
}

// facing turns files from the way that they are written to the way that a review shows them, or back.
// The two differ for changes that are on disk already: the review shows them made, and to write is to take them back.
func facing(purpose event.Purpose, files []round.File) []round.File {
	if purpose != event.ForKeeping {
		return files
	}
	turned := make([]round.File, len(files))
	for i, file := range files {
		turned[i] = file.Inverse()
	}
	return turned
}

// withWork returns the files with what the reviewer did to them.
func withWork(purpose event.Purpose, files []round.File, work event.Work) []round.File {
	if purpose == event.ForKeeping {
		notes := make([]event.Note, len(work.Notes))
		for i, note := range work.Notes {
			notes[i] = note
			notes[i].Old = note.Line > 0 && !note.Old
		}
		work.Notes = notes
	}
	return round.Take(files, work)
}
