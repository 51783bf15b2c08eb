package review

import (
	"maps"
	"slices"
	"strings"

	"sayso/agent/event"
	"sayso/diffview/diff"
	"sayso/diffview/paint"
)

// reviewed returns the files of the change. After them come those that only have findings.
func (d *document) reviewed() []*file {
	end := len(d.files)
	for d.files[end-1].outside {
		end--
	}
	return d.files[:end]
}

// outsideFiles prepares files that have findings but no change. It belongs in a Cmd.
func outsideFiles(contents map[string]diff.File) []*file {
	var files []*file
	for _, path := range slices.Sorted(maps.Keys(contents)) {
		f := openFile(event.ReviewFile{Change: diff.Change{Path: path, Before: contents[path], After: contents[path]}})
		f.outside = true
		files = append(files, f)
	}
	return files
}

// setFindings puts the findings of an update in the place of the last. Those of a check that is running again stay meanwhile.
// No file goes from under the cursor, or while a field is open that may lead back to it.
func (d *document) setFindings(update event.CheckUpdate, outside []*file, keepFiles bool) {
	running := map[string]bool{}
	for _, check := range update.Checks {
		running[check.Command] = check.State == event.CheckRunning
	}
	d.relayout(func() {
		read := map[event.CheckFinding]bool{}
		byPath := map[string]*file{}
		for _, f := range d.files {
			f.notes = slices.DeleteFunc(f.notes, func(n *note) bool {
				if n.Kind != event.Finding {
					return false
				}
				read[n.identity()] = !n.unread
				n.rerunning = running[n.check.Command]
				return !n.rerunning
			})
			byPath[f.Path] = f
		}
		for _, f := range outside {
			if byPath[f.Path] == nil {
				d.files = append(d.files, f)
				byPath[f.Path] = f
			}
		}
		for i, check := range update.Checks {
			for _, found := range check.Findings {
				if f := byPath[found.Path]; f != nil && !running[check.Command] {
					n := &note{Note: found, check: &update.Checks[i]}
					n.unread = !n.Before && !read[n.identity()]
					f.addFinding(n)
				}
			}
		}
		stay := d.cursor.file + 1
		d.files = append(d.files[:stay], slices.DeleteFunc(d.files[stay:], func(f *file) bool {
			return f.outside && !keepFiles && !slices.ContainsFunc(f.notes, (*note).pins)
		})...)
		for _, f := range d.files {
			f.notesChanged()
		}
		d.folders = foldersOf(d.files)
	})
}

// identity tells a finding from others, whatever line it has come to stand on.
func (n *note) identity() event.CheckFinding {
	return event.CheckFinding{Path: n.Path, Text: n.Text}
}

// addFinding takes a note whose line counts in what the ticks give. What several checks say of one line stands once.
func (f *file) addFinding(n *note) {
	if n.Line > 0 {
		index, old := f.origin(n.Line-1, n.Quote)
		n.Old = old
		n.Line = index + 1
		n.EndLine = n.Line
		f.anchor(n) // the ticks may have changed since
	}
	i := slices.IndexFunc(f.notes, func(other *note) bool {
		return other.Kind == event.Finding && !other.rerunning && sameLines(other.Note, n.Note) && other.Text == n.Text && other.Before == n.Before
	})
	switch {
	case i < 0:
		f.notes = append(f.notes, n)
	case f.notes[i].check != n.check:
		f.notes[i].alsoFrom = append(f.notes[i].alsoFrom, n.check.Name)
	}
}

// origin returns the line of New or Old that a line of the result is. Within a hunk, its text decides.
func (f *file) origin(index int, text string) (origin int, old bool) {
	for _, h := range f.hunks[:len(f.Hunks)] {
		if index < h.NewStart {
			break
		}
		var kept []runLine
		for i := h.OldStart; i < h.OldEnd; i++ {
			if !h.old(i).ticked {
				kept = append(kept, runLine{true, i})
			}
		}
		for i := h.NewStart; i < h.NewEnd; i++ {
			if h.new(i).ticked {
				kept = append(kept, runLine{false, i})
			}
		}
		if at := index - h.NewStart; at < len(kept) {
			reads := func(l runLine) bool { return f.side(l.old)[l.index].Text == text }
			if text != "" && !reads(kept[at]) && slices.ContainsFunc(kept, reads) {
				at = slices.IndexFunc(kept, reads)
			}
			return kept[at].index, kept[at].old
		}
		index += h.NewEnd - h.NewStart - len(kept)
	}
	return index, false
}

func (n *note) drawFinding(theme *paint.Theme, width int, outdated bool) []paint.Line {
	author, style := strings.Join(append([]string{n.check.Name}, n.alsoFrom...), ", "), theme.Bad
	switch {
	case n.Before:
		author += ", without the change too"
		style = theme.Dim
	case outdated:
		author += ", out of date"
		style = theme.Dim
	}
	return said("✗", author, n.Text, style, width)
}
