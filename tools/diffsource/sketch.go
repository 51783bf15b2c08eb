package diffsource

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"sayso/diffview/diff"
)

const (
	// unknownLine stands for a line of a file that a patch does not hold.
	unknownLine = "⋯\n"
	// maxUnknownLines bounds those lines in all, since a patch may name any line number.
	maxUnknownLines = 2_000_000
)

// readable returns the changes of a patch that does not fit the disk, and whether that is because it was applied already.
func (s Source) readable(files []*gitdiff.File) (all []File, applied bool) {
	// What git diff prints of a binary file or a submodule can be neither made nor taken back.
	lacksContent := func(f *gitdiff.File) bool {
		from, to := ends(f)
		return f.IsBinary && f.BinaryFragment == nil || from.mode == submoduleMode || to.mode == submoduleMode
	}
	all, err := s.fit(slices.DeleteFunc(slices.Clone(files), lacksContent), true)
	applied = err == nil && len(all) > 0
	room := maxUnknownLines
	for _, f := range files {
		if !applied || lacksContent(f) {
			all = append(all, sketch(f, &room)...)
		}
	}
	// A series of patches may come back to a file.
	seen := map[string]int{}
	for i, f := range all {
		if seen[f.Path]++; seen[f.Path] > 1 {
			all[i].Path = fmt.Sprintf("%s (%d)", f.Path, seen[f.Path])
		}
	}
	return all, applied
}

// sketch returns a file's change as far as the patch alone tells it. A rename is two.
func sketch(f *gitdiff.File, room *int) []File {
	from, to := ends(f)
	oldData, newData := sketchLines(f, room)
	stands := "a file whose content the patch does not show"
	switch {
	case f.IsBinary:
		oldData, newData = standIn("binary, object %s", from.id).Data, standIn("binary, object %s", to.id).Data
	case len(f.TextFragments) == 0 && (f.IsCopy || f.IsRename):
		oldData = standIn("the content of %s", from.name).Data
		newData = oldData
	default:
		stands = ""
	}
	var before, after diff.File
	if from.name != "" && !f.IsCopy {
		before = diff.File{Data: oldData, Mode: modeOf(from.mode), Exists: true}
	}
	if to.name != "" {
		after = diff.File{Data: newData, Mode: modeOf(to.mode), Exists: true}
	}
	if f.IsRename {
		return []File{{Change: diff.Change{Path: from.name, Before: before}}, {Change: diff.Change{Path: to.name, After: after}}}
	}
	return []File{{Change: diff.Change{Path: cmp.Or(to.name, from.name), Before: before, After: after}, StandIn: stands}}
}

// sketchLines returns the two sides of the hunks, with each line at its number.
func sketchLines(f *gitdiff.File, room *int) (before, after []byte) {
	line := 0
	for _, h := range hunksOf(f, false) {
		gap := min(max(h.line-line, 0), *room)
		*room -= gap
		unknown := strings.Repeat(unknownLine, gap)
		before = append(before, unknown+h.before...)
		after = append(after, unknown+h.after...)
		line = h.line + strings.Count(h.before, "\n")
	}
	return before, after
}
