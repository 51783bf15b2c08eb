// Package diffview draws a change to a file as unified or split rows.
//
// The work falls in three steps of falling cost. [Prepare] compares the file once, away from
// the screen's goroutine. [File.Rows] lists what there is to show, whatever the width.
// A [Renderer] turns only the rows in view into screen lines.
package diffview

import (
	"cmp"
	"fmt"
	"strings"

	"sayso/diffview/diff"
	"sayso/diffview/diff/text"
)

// File is a diff with all that drawing it needs.
type File struct {
	*diff.Diff
	// Rest describes the part of the change that is not a line, such as a new mode, if there is one.
	Rest string

	// Base is the file before the change, and Runs has a run against it for each hunk.
	Base *Side
	Runs []*Run

	new      *Side
	usualEnd string
}

// Prepare compares a change. It takes time on a large file.
func Prepare(c diff.Change) *File {
	d := diff.Compare(c)
	f := &File{
		Diff:     d,
		Rest:     describeRest(d),
		Base:     &Side{path: d.Path, lines: d.Old},
		new:      &Side{path: d.Path, lines: d.New},
		usualEnd: usualEnd(d),
	}
	for i, hunk := range d.Hunks {
		f.Runs = append(f.Runs, &Run{Hunk: hunk, Pairs: pairsOf(d, hunk), Base: f.Base, Index: i})
	}
	return f
}

// OneSided reports whether the change makes or deletes the file.
func (f *File) OneSided() bool { return f.Before.Exists != f.After.Exists }

// Link reports whether either side is a symbolic link, of which no part can be picked.
func (f *File) Link() bool { return f.Before.IsLink() || f.After.IsLink() }

// Labels names what is special about the change, most important first.
func (f *File) Labels() []string {
	var labels []string
	add := func(holds bool, label string) {
		if holds {
			labels = append(labels, label)
		}
	}
	created := f.OneSided() && f.After.Exists
	add(f.Empty(), "no change")
	add(created, "new")
	add(f.OneSided() && !created, "deleted")
	add(f.Binary, "binary")
	add(f.Link(), "link")
	add(created && !f.After.IsLink() && f.After.Mode&0o111 != 0, "executable")
	add(created && f.usualEnd == "\r\n", "CRLF")
	add(f.Before.Exists && f.After.Exists && f.Before.Mode != f.After.Mode, "mode")
	return labels
}

func describeRest(d *diff.Diff) string {
	switch {
	case !d.HasRest():
		return ""
	case d.Before.Exists == d.After.Exists:
		return describeAlteration(d)
	case d.After.Exists:
		return "create " + describeContent(d, d.After)
	default:
		return "delete " + describeContent(d, d.Before)
	}
}

func describeContent(d *diff.Diff, f diff.File) string {
	if d.Binary {
		return "a binary file of " + size(len(f.Data))
	}
	return "an empty file"
}

func describeAlteration(d *diff.Diff) string {
	var parts []string
	if d.Before.Mode != d.After.Mode {
		parts = append(parts, fmt.Sprintf("mode %s → %s", mode(d.Before), mode(d.After)))
	}
	before, after := text.Detect(d.Before.Data, d.Charset), text.Detect(d.After.Data, d.Charset)
	switch {
	case string(d.Before.Data) == string(d.After.Data):
	case d.Binary:
		parts = append(parts, fmt.Sprintf("binary content, %s → %s", size(len(d.Before.Data)), size(len(d.After.Data))))
	case !before.Compatible(after) || string(before.BOM()) != string(after.BOM()):
		parts = append(parts, fmt.Sprintf("encoding %s → %s", encoding(before), encoding(after)))
	}
	return cmp.Or(strings.Join(parts, ", "), "encoding")
}

func mode(f diff.File) string {
	if f.IsLink() {
		return "link"
	}
	return fmt.Sprintf("%04o", f.Mode.Perm())
}

func encoding(c text.Codec) string {
	if len(c.BOM()) > 0 {
		return c.Name() + " with a byte-order mark"
	}
	return c.Name()
}

func size(bytes int) string {
	switch {
	case bytes < 10_000:
		return fmt.Sprintf("%d B", bytes)
	case bytes < 1_000_000:
		return fmt.Sprintf("%d KB", bytes/1000)
	default:
		return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
	}
}

// usualEnd returns the line end that needs no remark. A lone CR can hide text from other
// programs, so it counts as usual only in a file that had it before.
func usualEnd(d *diff.Diff) string {
	lines, ends := d.Old, []string{"\r\n", "\r"}
	if len(lines) == 0 {
		lines, ends = d.New, ends[:1]
	}
	for _, end := range ends {
		count := 0
		for _, line := range lines {
			if line.End == end {
				count++
			}
		}
		if 2*count > len(lines) {
			return end
		}
	}
	return "\n"
}
