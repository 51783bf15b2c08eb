// Package gitdir finds a repository's own folder, and asks git about what is in it.
// Where git is missing or fails, the answers are those for a folder without a repository.
package gitdir

import (
	"path/filepath"
	"strings"
)

// Dir is where a repository keeps its files.
type Dir struct {
	// Top is the root of the working tree.
	Top string
	// Own holds HEAD and the index, and Shared the refs and settings. They differ in a linked worktree.
	Own, Shared string
	read        func(abs string) []byte
}

// Of returns the files of the repository whose top is the given folder. read gives nil for what it cannot read.
// It does not ask git, as every write is checked against the answer.
func Of(top string, read func(abs string) []byte) Dir {
	d := Dir{Top: top, Own: filepath.Join(top, ".git"), read: read}
	// In a submodule or a linked worktree, .git is a file that points to the real folder.
	if target, ok := strings.CutPrefix(d.text(d.Own), "gitdir:"); ok {
		d.Own = from(top, strings.TrimSpace(target))
	}
	d.Shared = from(d.Own, d.text(d.Own, "commondir"))
	return d
}

// Branch returns the current branch, a short commit if there is none, or "" if it cannot tell.
func (d Dir) Branch() string {
	const shortCommit = 8
	// HEAD's own line spares start-up a process, except with reftable, where it names no real branch.
	ref, _ := strings.CutPrefix(d.text(d.Own, "HEAD"), "ref: ")
	if ref == "refs/heads/.invalid" {
		ref = d.ask(nil, "symbolic-ref", "--quiet", "HEAD")
	}
	if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
		branch, _, _ = strings.Cut(branch, "\n")
		return branch
	}
	commit := d.Commit()
	return commit[:min(len(commit), shortCommit)]
}

// Commit returns the commit that HEAD is at, or "" before the first.
func (d Dir) Commit() string {
	// A submodule is mostly on no branch, and a project may have dozens.
	if head := d.text(d.Own, "HEAD"); !strings.HasPrefix(head, "ref:") {
		return head
	}
	return d.ask(nil, "rev-parse", "--quiet", "--verify", "HEAD")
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
