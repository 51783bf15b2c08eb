package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"sayso/tools/gitdir"
)

// Repository returns the top and the files of the repository that a folder is in.
func (w *Workspace) Repository(abs string) (top string, dir gitdir.Dir, ok bool) {
	top, ok = gitdir.Top(abs, func(abs string) bool {
		_, err := w.lstat(abs)
		return err == nil
	})
	if ok {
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

// gitIndex parses an index file only if it has changed, as every listing of a folder may ask for it.
func (w *Workspace) gitIndex(abs string) gitdir.Index {
	info, err := w.lstat(abs)
	if err != nil {
		return nil
	}
	w.indexesMu.Lock()
	defer w.indexesMu.Unlock()
	known, ok := w.indexes[abs]
	if !ok || !os.SameFile(known.info, info) || known.info.Size() != info.Size() || !known.info.ModTime().Equal(info.ModTime()) {
		known = parsedIndex{info, gitdir.ParseIndex(w.readSettings(abs))}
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
	if abs, err := w.follow(dir.Shared); err == nil && !within(abs, w.root) {
		return abs
	}
	return ""
}

func isGits(abs, gitDir string) bool { return underDotGit(abs) || gitDir != "" && within(gitDir, abs) }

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
