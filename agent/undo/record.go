// Package undo takes back what a session did to files. History says what to take
// back, and Reverse turns that into changes from the disk as it is now, so that
// later work survives. It writes no project file: a review and a commit do that.
package undo

import (
	"fmt"
	"strconv"
	"unicode/utf8"

	"sayso/agent/event"
	"sayso/diffview/diff"
	"sayso/tools/blob"
	"sayso/tools/workspace"
)

// The size of a FileChange's Preview.
const (
	previewContext = 2
	previewLines   = 24
)

// Record stores both sides of a change, and returns it in the form that the log keeps.
func Record(s *blob.Store, d *diff.Diff) (event.FileChange, error) {
	before, err := put(s, d.Before)
	if err != nil {
		return event.FileChange{}, fmt.Errorf("%s: %w", d.Path, err)
	}
	after, err := put(s, d.After)
	if err != nil {
		return event.FileChange{}, fmt.Errorf("%s: %w", d.Path, err)
	}
	return event.FileChange{
		Path: loggedPath(d.Path), Before: before, After: after,
		Added: d.Added, Removed: d.Removed, Binary: d.Binary,
		Preview: d.Unified(previewContext, previewLines),
	}, nil
}

// Load returns a recorded change with its contents. Missing data is an error, never an absent file.
func Load(w *workspace.Workspace, s *blob.Store, f event.FileChange) (diff.Change, error) {
	c, err := load(s, f, w.Charset(realPath(f)))
	if err != nil {
		return diff.Change{}, fmt.Errorf("%s: %w", f.Path, err)
	}
	return c, nil
}

func load(s *blob.Store, f event.FileChange, charset string) (c diff.Change, err error) {
	c = diff.Change{Path: realPath(f), Charset: charset}
	if c.Before, err = get(s, f.Before); err == nil {
		c.After, err = get(s, f.After)
	}
	return c, err
}

// Happened reports whether a change that was about to be written may have been: the file is no longer as it was.
func Happened(w *workspace.Workspace, f event.FileChange) bool {
	now, err := w.Load(realPath(f))
	if err != nil || !now.Exists {
		return err != nil || f.Before.Hash != ""
	}
	return f.Before != event.Stored{Hash: blob.Hash(now.Data), Mode: now.Mode}
}

// loggedPath quotes a name that is not UTF-8, which JSON would damage.
func loggedPath(path string) string {
	if utf8.ValidString(path) {
		return path
	}
	return strconv.Quote(path)
}

// realPath is the inverse of loggedPath.
func realPath(f event.FileChange) string {
	if path, err := strconv.Unquote(f.Path); err == nil && !utf8.ValidString(path) {
		return path
	}
	return f.Path
}

func put(s *blob.Store, f diff.File) (event.Stored, error) {
	if !f.Exists {
		return event.Stored{}, nil
	}
	hash, err := s.Put(f.Data)
	return event.Stored{Hash: hash, Mode: f.Mode}, err
}

func get(s *blob.Store, stored event.Stored) (diff.File, error) {
	if stored.Hash == "" {
		return diff.File{}, nil
	}
	data, err := s.Get(stored.Hash)
	return diff.File{Data: data, Mode: stored.Mode, Exists: true}, err
}
