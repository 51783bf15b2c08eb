package undo

import (
	"cmp"
	"maps"
	"slices"

	"sayso/agent/event"
	"sayso/diffview/diff"
	"sayso/tools/blob"
	"sayso/tools/workspace"
)

const (
	movedHeadWarning = "Changed by a command that moved git's HEAD, so that part starts unticked."
	killedWarning    = "Changed during a command in which sayso was killed, or afterwards, so that part starts unticked."
	conflictWarning  = "Part of this file overlaps a later change and cannot be put back. The rest starts unticked."
)

// Plan is how to take some changes back. Making it writes nothing.
type Plan struct {
	// Files go from the disk as it is to the restored content, in order of path.
	// Ticked leaves out the changes of commands that moved git's HEAD or were killed, and what is left of a conflict.
	Files []event.ReviewFile
	// Conflicts names, as "path: why", the files that cannot be taken back whole without harm.
	Conflicts []string
	// Uncovered names the changes that were never recorded.
	Uncovered []string
}

// Reverse plans to take back changes, given oldest first, keeping all else that has happened to their files.
func Reverse(w *workspace.Workspace, s *blob.Store, changes []event.FilesChanged) Plan {
	var plan Plan
	all := steps(changes)
	identities := lostIdentities(w, s, changes)
	sure := steps(slices.DeleteFunc(slices.Clone(changes), func(e event.FilesChanged) bool { return e.MovedHead || e.Killed }))
	killed := steps(slices.DeleteFunc(slices.Clone(changes), func(e event.FilesChanged) bool { return !e.Killed }))
	for _, path := range slices.Sorted(maps.Keys(all)) {
		doubt := movedHeadWarning
		if len(killed[path]) > 0 {
			doubt = killedWarning
		}
		file, err := reverseFile(w, s, path, all[path], sure[path], doubt)
		if err != nil {
			plan.Conflicts = append(plan.Conflicts, path+": "+err.Error())
		}
		if !file.Change.Empty() {
			file.Change.Identity = identities[path]
			plan.Files = append(plan.Files, file)
		}
	}
	plan.dropBlocked(w, all)
	for _, e := range changes {
		plan.Uncovered = append(plan.Uncovered, e.Uncovered...)
	}
	slices.Sort(plan.Uncovered)
	plan.Uncovered = slices.Compact(plan.Uncovered)
	slices.Sort(plan.Conflicts)
	return plan
}

// steps returns each file's changes, oldest first. Those with nothing between them are
// joined, and dropped if they cancel out, so a step stands for a stretch without the user.
func steps(changes []event.FilesChanged) map[string][]event.FileChange {
	byPath := map[string][]event.FileChange{}
	for _, e := range changes {
		for _, f := range e.Files {
			path := realPath(f)
			step := event.FileChange{Path: f.Path, Before: f.Before, After: f.After}
			earlier := byPath[path]
			if n := len(earlier); n > 0 && earlier[n-1].After == step.Before {
				step.Before = earlier[n-1].Before
				earlier = earlier[:n-1]
			}
			if step.Before != step.After {
				earlier = append(earlier, step)
			}
			if byPath[path] = earlier; len(earlier) == 0 {
				delete(byPath, path)
			}
		}
	}
	return byPath
}

// reverseFile may return both a file and an error: some of the steps can be taken back, but not all.
func reverseFile(w *workspace.Workspace, s *blob.Store, path string, all, sure []event.FileChange, warning string) (event.ReviewFile, error) {
	disk, err := w.Load(path)
	if err != nil {
		return event.ReviewFile{}, err
	}
	file := event.ReviewFile{Change: diff.Change{Path: path, Before: disk, Charset: w.Charset(path)}}
	file.Change.After, err = takeBack(s, file.Change, all)
	ticked, tickedErr := file.Change.After, err
	if !slices.Equal(all, sure) {
		ticked, tickedErr = takeBack(s, file.Change, sure)
	}
	switch {
	case tickedErr != nil:
		// Half an undo may not even compile, so it is the user's to choose.
		if ticked = disk; err != nil {
			warning = conflictWarning
		}
	case err != nil && !ticked.Equal(disk):
		file.Change.After = ticked
	}
	if !ticked.Equal(file.Change.After) {
		file.Ticked = &ticked
		file.Warnings = []string{warning}
	}
	return file, err
}

// lostIdentities returns, by path, the first owner and attributes that a command took from a file by deleting or replacing it.
func lostIdentities(w *workspace.Workspace, s *blob.Store, changes []event.FilesChanged) map[string]string {
	lost := map[string]string{}
	for _, e := range changes {
		for _, f := range e.Files {
			if path := realPath(f); lost[path] == "" && f.Before.Hash != "" {
				lost[path] = s.Identity(w.PathOf(path).Abs, f.Before.Hash)
			}
		}
	}
	return lost
}

// takeBack rebases the inverse of each step, newest first, on c's Before.
// Beside an overlap it returns what can be taken back all the same.
func takeBack(s *blob.Store, c diff.Change, steps []event.FileChange) (content diff.File, overlap error) {
	content = c.Before
	for _, step := range slices.Backward(steps) {
		made, err := load(s, step, c.Charset)
		if err != nil {
			return c.Before, err
		}
		back, err := diff.Rebase(made.Inverse(), content)
		if err != nil {
			back, overlap = diff.Salvage(made.Inverse(), content), cmp.Or(overlap, err)
		}
		content = back.After
	}
	return content, overlap
}
