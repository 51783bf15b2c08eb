// Package gitdir reads what sayso needs from a repository's own files: where they are, HEAD and
// the index. It never runs git, which would run whatever helpers the repository has configured.
package gitdir

import (
	"path/filepath"
	"strings"
)

// Dir is where a repository keeps its files.
type Dir struct {
	// Own holds HEAD and the index, and Shared the refs and settings. They differ in a linked worktree.
	Own, Shared string
	read        func(abs string) []byte
}

// Of returns the files of the repository whose top is the given folder. read gives nil for what it cannot read.
func Of(top string, read func(abs string) []byte) Dir {
	d := Dir{Own: filepath.Join(top, ".git"), read: read}
	// In a submodule or a linked worktree, .git is a file that points to the real folder.
	if target, ok := strings.CutPrefix(d.text(d.Own), "gitdir:"); ok {
		d.Own = from(top, strings.TrimSpace(target))
	}
	d.Shared = from(d.Own, d.text(d.Own, "commondir"))
	return d
}

// Top returns the nearest folder, from dir upwards, that has a .git.
func Top(dir string, exists func(abs string) bool) (top string, ok bool) {
	for ; !exists(filepath.Join(dir, ".git")); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
	return dir, true
}

// Branch returns the current branch, a short commit if there is none, or "" if it cannot tell.
func (d Dir) Branch() string {
	const shortCommit = 8
	head, _, _ := strings.Cut(d.text(d.Own, "HEAD"), "\n")
	switch branch, ok := strings.CutPrefix(head, "ref: refs/heads/"); {
	case branch == ".invalid": // All that HEAD says in a repository that uses reftable.
		return ""
	case ok:
		return branch
	}
	return head[:min(len(head), shortCommit)]
}

// Commit returns a text that changes when HEAD comes to another commit. It is "" before the first.
func (d Dir) Commit() string {
	const longestChain = 5
	if tables := d.text(d.Own, "reftable", "tables.list"); tables != "" {
		// The list changes with any ref. That errs towards a moved HEAD, which only makes undo more careful.
		return tables + d.text(d.Shared, "reftable", "tables.list")
	}
	value := d.text(d.Own, "HEAD")
	for range longestChain {
		ref, symbolic := strings.CutPrefix(value, "ref:")
		if ref = strings.TrimSpace(ref); !symbolic || !filepath.IsLocal(ref) {
			break
		}
		if value = d.text(d.Shared, ref); value == "" {
			return d.packed(ref)
		}
	}
	return value
}

func (d Dir) packed(ref string) string {
	for line := range strings.Lines(d.text(d.Shared, "packed-refs")) {
		if commit, name, _ := strings.Cut(strings.TrimSpace(line), " "); name == ref {
			return commit
		}
	}
	return ""
}

func (d Dir) text(path ...string) string {
	return strings.TrimSpace(string(d.read(filepath.Join(path...))))
}

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
