package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"sayso/config"
	"sayso/tools/fspath"
	"sayso/tools/gitdir"
)

// Repository returns the top and the files of the repository that a folder is in.
func (w *Workspace) Repository(abs string) (top string, dir gitdir.Dir, ok bool) {
	if top, ok = config.RepositoryRoot(abs, w.lstat); ok {
		dir = gitdir.Of(top, w.readSettings)
	}
	return top, dir, ok
}

// Branch returns the git branch that the root is on, a short commit if it is on none, or "" outside a repository.
func (w *Workspace) Branch() string {
	if _, dir, ok := w.Repository(w.root); ok {
		return dir.Branch()
	}
	return ""
}

// parsedIndex is a repository's index, with a description of the file that it was read from.
type parsedIndex struct {
	info  fs.FileInfo
	index gitdir.Index
}

// gitIndex asks git only if the index file has changed, as every listing of a folder may need it.
func (w *Workspace) gitIndex(dir gitdir.Dir) gitdir.Index {
	abs := filepath.Join(dir.Own, "index")
	actual, err := w.locate(abs)
	if err != nil {
		return nil
	}
	info, err := os.Stat(actual)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	w.indexesMu.Lock()
	defer w.indexesMu.Unlock()
	known, ok := w.indexes[abs]
	if !ok || !os.SameFile(known.info, info) || known.info.Size() != info.Size() || !known.info.ModTime().Equal(info.ModTime()) {
		known = parsedIndex{info, dir.Tracked(actual)}
		w.indexes[abs] = known
	}
	return known.index
}

// gitDir returns where the root's repository keeps its files, which need not be called .git, or "".
func (w *Workspace) gitDir() string {
	_, dir, ok := w.Repository(w.root)
	if !ok {
		return ""
	}
	// A worktree may lie inside its bare repository.
	if abs, err := w.follow(dir.Shared); err == nil && !fspath.Within(abs, w.root) {
		return abs
	}
	return ""
}

func isGits(abs, gitDir string) bool {
	return underDotGit(abs) || gitDir != "" && fspath.Within(gitDir, abs)
}

// underDotGit reports whether a path has a part that some file system takes for ".git".
func underDotGit(path string) bool {
	for part := range strings.SplitSeq(filepath.ToSlash(path), "/") {
		part, _, _ = strings.Cut(part, ":")
		part = strings.Map(func(r rune) rune {
			if unicode.Is(unicode.Cf, r) {
				return -1
			}
			return unicode.ToLower(r)
		}, strings.TrimRight(part, ". "))
		if part == ".git" || part == "git~1" {
			return true
		}
	}
	return false
}
