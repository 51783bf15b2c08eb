package diff

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"sayso/diffview/diff/text"
)

// ErrOverlap says that a change cannot be made without harming another made to the same file.
var ErrOverlap = errors.New("the changes overlap")

// Rebase carries a change over to a file that has moved on from its Before. The result goes from onto to
// a file that has both sets of changes. If that is in any doubt, the error is ErrOverlap, with where or why.
func Rebase(c Change, onto File) (Change, error) {
	merged, err := mergeFiles(c, onto)
	if err != nil {
		return Change{}, err
	}
	c.Before, c.After = onto, merged
	return c, nil
}

// Salvage is Rebase for a change that overlaps: it leaves out the hunks that are in doubt, which may be all.
// Of a file's deletion, what is left is the removal of its lines.
func Salvage(c Change, onto File) Change {
	merged, err := mergeFiles(c, onto)
	if err != nil && !c.After.Exists {
		c.After = File{Data: text.Detect(c.Before.Data, c.Charset).BOM(), Mode: c.Before.Mode, Exists: true}
		merged, _ = mergeFiles(c, onto)
	}
	c.Before, c.After = onto, merged
	return c
}

func overlap(why string) error { return fmt.Errorf("%w: %s", ErrOverlap, why) }

func sameContent(f, g File) bool {
	return f.Exists && g.Exists && f.IsLink() == g.IsLink() && bytes.Equal(f.Data, g.Data)
}

// mergeFiles gives, beside any error, onto with as much of the change as is not in doubt.
func mergeFiles(c Change, onto File) (File, error) {
	base, ours := c.Before, c.After
	switch {
	case onto.Equal(base), !ours.Exists && sameContent(onto, base):
		return ours, nil
	case c.Empty(), onto.Equal(ours), !base.Exists && sameContent(onto, ours):
		return onto, nil
	case !onto.Exists:
		return onto, overlap("the file has been deleted")
	case !base.Exists:
		return onto, overlap("a file of that name has been created")
	case !ours.Exists:
		return onto, overlap("the file to delete has been changed")
	case base.IsLink() || ours.IsLink() || onto.IsLink():
		return onto, overlap("a symbolic link has been changed")
	}
	// Each permission bit has two values, so two changes to one always agree.
	merged := File{Exists: true, Mode: base.Mode ^ ((base.Mode ^ ours.Mode) | (base.Mode ^ onto.Mode))}
	var err error
	switch {
	case sameContent(onto, base):
		merged.Data = ours.Data
	case sameContent(ours, base), sameContent(ours, onto):
		merged.Data = onto.Data
	default:
		merged.Data, err = mergeText(split(base, c.Charset), split(ours, c.Charset), split(onto, c.Charset))
	}
	return merged, err
}

func mergeText(base, ours, theirs side) ([]byte, error) {
	switch {
	case base.codec.Binary() || ours.codec.Binary() || theirs.codec.Binary():
		return theirs.data, overlap("binary content has been changed")
	case !base.codec.Compatible(ours.codec) || !base.codec.Compatible(theirs.codec):
		return theirs.data, overlap("the encoding has been changed")
	}
	// A missing final newline is set aside. Otherwise appending a line would count as changing the last one.
	baseLines, ourLines, theirLines := base.raw(), ours.raw(), theirs.raw()
	end := lastEnd(string(encode(base.codec, "\n")), baseLines, theirLines, ourLines)
	baseOpen, oursOpen, theirsOpen := terminate(baseLines, end), terminate(ourLines, end), terminate(theirLines, end)

	theirEdits := editsOf(baseLines, theirLines, them)
	lines, err := mergeLines(baseLines, editsOf(baseLines, ourLines, us), theirEdits)
	theyWroteTheEnd := slices.ContainsFunc(theirEdits, func(e edit) bool { return e.end == len(baseLines) })
	open := theirsOpen
	if theirsOpen == baseOpen && !theyWroteTheEnd {
		open = oursOpen
	}
	// A line that has only now become the last one keeps the end that its writer gave it.
	if n := len(lines) - 1; open && n >= 0 && (oursOpen && lines[n] == ourLines[len(ourLines)-1] || theirsOpen && lines[n] == theirLines[len(theirLines)-1]) {
		lines[n].End = ""
	}

	data := theirs.codec.BOM()
	if bytes.Equal(data, base.codec.BOM()) {
		data = ours.codec.BOM()
	}
	data = slices.Grow(data, max(len(ours.data), len(theirs.data)))
	for _, line := range lines {
		data = append(append(data, line.Text...), line.End...)
	}
	return data, err
}

// terminate gives the last line an end, and reports whether it lacked one.
func terminate(lines []Line, end string) bool {
	if len(lines) == 0 || lines[len(lines)-1].End != "" {
		return false
	}
	lines[len(lines)-1].End = end
	return true
}
