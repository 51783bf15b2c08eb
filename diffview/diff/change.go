// Package diff holds Change, the one value for every change to a file, and the
// pure operations on it: hunks, picking, rebasing and patches.
package diff

import (
	"bytes"
	"io/fs"
)

// File is one side of a change: exact bytes and mode, or absence.
// Its Data is shared and must never be modified.
type File struct {
	Data []byte
	// Mode holds the permission bits, with fs.ModeSymlink for a link, whose Data is its target.
	Mode   fs.FileMode
	Exists bool
}

// IsLink reports whether the side is a symbolic link.
func (f File) IsLink() bool { return f.Exists && f.Mode&fs.ModeSymlink != 0 }

// Equal reports whether two sides are the same in existence, mode and every byte.
func (f File) Equal(g File) bool {
	if !f.Exists || !g.Exists {
		return f.Exists == g.Exists
	}
	return f.Mode == g.Mode && bytes.Equal(f.Data, g.Data)
}

// Change is a file before and after. Hunks are derived from it, never stored.
type Change struct {
	// Path is slash-separated and relative to the workspace, or absolute for a file in an added folder.
	Path          string
	Before, After File
	// Charset names the legacy encoding configured for the file, if any.
	Charset string
	// Identity, if set, is the owner and attributes that the file once had, for the writer to give back.
	Identity string
}

// Empty reports whether the change changes nothing.
func (c Change) Empty() bool { return c.Before.Equal(c.After) }

// Inverse returns the change that takes c back.
func (c Change) Inverse() Change {
	c.Before, c.After = c.After, c.Before
	return c
}
