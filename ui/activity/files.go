package activity

import (
	"slices"

	"sayso/agent/event"
	"sayso/diffview/paint"
	"sayso/ui/label"
)

// changedFiles lists files in the order in which they first changed.
type changedFiles struct {
	list   []*changedFile
	byPath map[string]*changedFile
}

type changedFile struct {
	// changes holds every change, and standing those that no later one took back.
	changes, standing []event.FileChange
}

func (f *changedFiles) add(change event.FileChange) {
	file := f.byPath[change.Path]
	if file == nil {
		if f.byPath == nil {
			f.byPath = map[string]*changedFile{}
		}
		file = &changedFile{}
		f.list, f.byPath[change.Path] = append(f.list, file), file
	}
	file.changes = append(file.changes, change)
	if back := slices.IndexFunc(file.standing, func(c event.FileChange) bool { return c.Before == change.After }); back >= 0 {
		file.standing = file.standing[:back]
	} else {
		file.standing = append(file.standing, change)
	}
}

// net adds up the standing changes. A line that changed twice counts twice.
func (f *changedFile) net() event.FileChange {
	net := f.standing[0]
	for _, change := range f.standing[1:] {
		net.After, net.Binary = change.After, change.Binary
		net.Added += change.Added
		net.Removed += change.Removed
	}
	// All the lines of a new file were added, and all those of a deleted one removed.
	if growth := net.Added - net.Removed; net.Before.Hash == "" && growth >= 0 {
		net.Added, net.Removed = growth, 0
	} else if net.After.Hash == "" && growth <= 0 {
		net.Added, net.Removed = 0, -growth
	}
	return net
}

func (f *changedFile) row(t *paint.Theme, width int) paint.Line {
	sign, extent, style := paint.Span{Text: "=", Style: t.Dim}, paint.Line{{Text: " as it was", Style: t.Faint}}, t.Dim
	if len(f.standing) > 0 {
		net := f.net()
		sign, extent, style = label.Sign(t, net), label.Extent(t, net), t.Text
	}
	room := width - extent.Width()
	name := append(paint.Line{sign, {Text: " "}}, label.Path(t, f.changes[0].Path, room-2).On(style)...)
	return append(name.Pad(room, t.Text), extent...)
}
