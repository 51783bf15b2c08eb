package round

import "sayso/diffview/diff"

// Rebase moves a file's proposal and all the work on it onto other content, as after a save by the user.
// Where both changed the same lines nothing is dropped: the file is marked as a Conflict, and those lines are offered unticked.
func (f File) Rebase(disk diff.File) File {
	if disk.Equal(f.Change.Before) {
		return f
	}
	next := f
	next.Change.Before = disk
	var proposalClashes, editClashes bool
	next.Change.After, proposalClashes = overrule(f.Change, disk)
	if f.Edited != nil {
		var edited diff.File
		edited, editClashes = overrule(f.between(f.Change.Before, *f.Edited), disk)
		next.setEdited(edited)
	}
	next.Conflict = f.Conflict || proposalClashes || editClashes
	if f.Worked() || next.Conflict {
		next.setTicked(yield(f.between(f.Change.Before, f.Final()), disk))
	}
	next.Seen = f.rebaseVersion(f.Seen, disk)
	next.Earlier = f.rebaseVersion(f.Earlier, disk)
	next.Notes = follow(f.Notes, f, next)
	return next
}

func (f File) rebaseVersion(version *diff.File, disk diff.File) *diff.File {
	if version == nil {
		return nil
	}
	return new(yield(f.between(f.Change.Before, *version), disk))
}

// yield makes a change to other content, but for the places where that has changed too.
func yield(c diff.Change, onto diff.File) diff.File {
	if merged, err := diff.Rebase(c, onto); err == nil {
		return merged.After
	}
	if !c.After.Exists {
		return onto // half a deletion is of no use
	}
	return diff.Salvage(c, onto).After
}

// overrule makes a change to other content, also in the places where that has changed too. It reports whether there were any.
func overrule(c diff.Change, onto diff.File) (content diff.File, clashes bool) {
	if merged, err := diff.Rebase(c, onto); err == nil {
		return merged.After, false
	}
	theirs := c
	theirs.After = onto
	return yield(theirs, c.After), true
}
