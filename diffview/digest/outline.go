package digest

import (
	"fmt"
	"slices"

	"sayso/diffview/diff/phrase"
)

// Outline is a digest in a few figures and a list.
type Outline struct {
	// ChangedLines counts lines added and lines removed, with a rename as a deletion and a new file.
	ChangedLines int `json:"changed_lines"`
	// ToRead counts the changed lines that show, and one for each fold.
	ToRead int `json:"to_read"`
	// Items are in reading order. Their lines add up to ChangedLines.
	Items []Item `json:"items"`
}

// Item is a fold, or what is left to read of one file.
type Item struct {
	Kind    Kind     `json:"kind"`
	Paths   []string `json:"paths"`
	Lines   int      `json:"lines"`
	Summary string   `json:"summary"`
}

// Outline lists what there is to read, and then what is folded.
func (d *Digest) Outline() Outline {
	o := Outline{Items: []Item{}}
	for _, i := range d.Order {
		f := d.files[i]
		lines := d.Files[i].ToRead
		o.ChangedLines += f.Added + f.Removed
		o.ToRead += lines
		if d.hasReading(i) {
			o.Items = append(o.Items, Item{Change, []string{f.Path}, lines, f.Path + " · " + describe(f, lines)})
		}
	}
	for _, fold := range d.Folds {
		o.ToRead++
		if fold.Kind == Repeat {
			o.ToRead += 2 // the example
		}
		o.Items = append(o.Items, Item{fold.Kind, d.pathsOf(fold), fold.Lines, fold.Summary})
	}
	return o
}

func describe(f File, lines int) string {
	what := phrase.Count(lines, "line")
	switch {
	case f.Binary:
		what = "binary"
	case f.Before.Exists && f.After.Exists && f.Before.Mode != f.After.Mode:
		what += fmt.Sprintf(", mode %v → %v", f.Before.Mode, f.After.Mode)
	case f.Before.Exists && f.After.Exists && f.HasRest():
		what += ", encoding"
	}
	switch {
	case !f.After.Exists:
		what += ", deleted"
	case !f.Before.Exists && lines == f.Added:
		what += ", new"
	}
	return what
}

// pathsOf lists a fold's files, each once. The spans of one file stand together, but for an example.
func (d *Digest) pathsOf(fold *Fold) []string {
	first := d.files[fold.Spans[0].File].Path
	paths := []string{first}
	for _, span := range fold.Spans {
		if path := d.files[span.File].Path; path != first {
			paths = append(paths, path)
		}
	}
	return slices.Compact(paths)
}
