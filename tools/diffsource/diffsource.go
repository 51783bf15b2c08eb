// Package diffsource gives the changes that a review can show without a model: those of the working
// tree, the index, a commit, a range or a patch. It reads, and never writes.
package diffsource

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sayso/diffview/diff"
	"sayso/tools/gitattr"
	"sayso/tools/workspace"
)

const (
	// maxFiles and maxBytes bound a set, counting both sides of each file.
	maxFiles = 20_000
	maxBytes = 512 << 20
)

var errTooLarge = fmt.Errorf("this diff is over the limit of %d files or %d MB: review a part of it", maxFiles, maxBytes>>20)

// State says how a set's changes stand to the files on disk.
type State int

const (
	// ReadOnly changes can only be read.
	ReadOnly State = iota
	// OnDisk changes have been made, and can be put back.
	OnDisk
	// Proposed changes fit the disk, and can be made.
	Proposed
)

// Set is the changes of one diff.
type Set struct {
	Title string
	State State
	// Files have paths from the workspace's root. In a ReadOnly set, they may lead out of it.
	Files []File
	// Warnings say what was left out, or why the set is ReadOnly.
	Warnings []string
}

// File is one change of a set.
type File struct {
	diff.Change
	// Generated is what .gitattributes said before the change, or nil if nothing.
	Generated *bool
	// StandIn, if set, says what the change's text stands in for, such as a submodule. It must not be written.
	StandIn string
}

// Source finds the diffs of a workspace.
type Source struct {
	Workspace *workspace.Workspace
	// Env is git's environment.
	Env []string
}

// Staged is the name of the index for Named.
const Staged = "--staged"

// Named returns the diff that a user's word names: the working tree for none or a dot, else Staged, a commit,
// a range or a patch file. A word that is both a revision and a file is the file only if it is named like a patch.
func (s Source) Named(ctx context.Context, word string) (Set, error) {
	name := word
	if !filepath.IsAbs(name) {
		name = filepath.Join(s.Workspace.Root(), name)
	}
	info, err := os.Stat(name)
	isFile := err == nil && !info.IsDir()
	likePatch := strings.HasSuffix(word, ".patch") || strings.HasSuffix(word, ".diff")
	if isFile && likePatch {
		return s.patchFile(word, name)
	}
	set, err := s.fromGit(ctx, word)
	if unknown := errors.Is(err, errUnknown) || errors.Is(err, errNoRepository); unknown && isFile {
		return s.patchFile(word, name)
	} else if unknown && likePatch {
		return Set{}, fmt.Errorf("there is no patch file %s", word)
	}
	return set, err
}

func (s Source) patchFile(word, name string) (Set, error) {
	f, err := os.Open(name)
	if err != nil {
		return Set{}, err
	}
	defer f.Close()
	return s.Patch(word, f)
}

// markGenerated is for changes from or to what is on disk.
func (s Source) markGenerated(files []File) {
	changes := make([]diff.Change, len(files))
	for i, f := range files {
		changes[i] = f.Change
	}
	for i, generated := range gitattr.Generated(s.Workspace, changes) {
		files[i].Generated = generated
	}
}

// fromTop turns a path from the repository's top into one from the workspace's root.
func (s Source) fromTop(top, name string) string {
	if top == s.Workspace.Root() {
		return name
	}
	rel, err := filepath.Rel(s.Workspace.Root(), filepath.Join(top, name))
	if err != nil {
		return name
	}
	return filepath.ToSlash(rel)
}

func standIn(format string, args ...any) diff.File {
	return diff.File{Data: fmt.Appendf(nil, format+"\n", args...), Mode: 0o644, Exists: true}
}
