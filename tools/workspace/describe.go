package workspace

import (
	"path/filepath"
	"strings"
)

// PathOf places a name, such as the Path of a Change, without following links or checking the boundary.
func (w *Workspace) PathOf(name string) Path {
	if filepath.IsAbs(name) {
		return w.pathAt(filepath.Clean(name))
	}
	return w.pathAt(filepath.Join(w.root, name))
}

// Branch returns the git branch that the root is on, a short commit if it is on none,
// or "" outside a repository. It does not run git, which may run a repository's helpers.
func (w *Workspace) Branch() string {
	const shortCommit = 8
	for dir := w.root; ; dir = filepath.Dir(dir) {
		gitDir := filepath.Join(dir, ".git")
		if target, ok := strings.CutPrefix(string(w.readSettings(gitDir)), "gitdir:"); ok {
			if gitDir = strings.TrimSpace(target); !filepath.IsAbs(gitDir) {
				gitDir = filepath.Join(dir, gitDir)
			}
		}
		head, _, _ := strings.Cut(strings.TrimSpace(string(w.readSettings(filepath.Join(gitDir, "HEAD")))), "\n")
		if branch, ok := strings.CutPrefix(head, "ref: refs/heads/"); ok {
			return branch
		}
		if head != "" || dir == filepath.Dir(dir) {
			return head[:min(len(head), shortCommit)]
		}
	}
}
