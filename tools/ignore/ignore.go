// Package ignore decides which paths git would ignore. It matches the patterns itself,
// as git can see neither a draft nor a folder that is no repository.
//
// Rules follow gitignore(5), and .gitignore files count outside a repository too.
// As for git, a file that is tracked is never ignored.
package ignore

import (
	"io/fs"
	"path/filepath"
	"strings"
	"sync"

	"sayso/config"
	"sayso/tools/gitdir"
)

// FileName is the name of the ignore file that any folder may hold.
const FileName = ".gitignore"

// Rules are the patterns in force inside one folder. They are immutable.
type Rules struct {
	outer *Rules
	// prefix is the length of the folder's path that the patterns are relative to, with its separator.
	prefix   int
	patterns []pattern
	fold     bool
	// closed is set inside an ignored folder, which is entered only for the sake of what is tracked in it.
	closed bool
	// tracked is nil outside a repository.
	tracked func(abs string, isDir bool) bool
}

// Match reports whether the rules of a folder ignore one of its entries, given by absolute path.
func (r *Rules) Match(abs string, isDir bool) bool {
	return r.covers(abs, isDir) && (r.tracked == nil || !r.tracked(abs, isDir))
}

// covers is Match by the patterns alone.
func (r *Rules) covers(abs string, isDir bool) bool {
	if r.closed {
		return true
	}
	abs = filepath.ToSlash(abs)
	name, last := abs[strings.LastIndexByte(abs, '/')+1:], abs[len(abs)-1]
	for ; r != nil; r = r.outer {
		for i := len(r.patterns) - 1; i >= 0; i-- {
			p := &r.patterns[i]
			if p.last.has(last) && (isDir || !p.dirOnly) && p.matches(abs[r.prefix:], name) {
				return !p.negated
			}
		}
	}
	return false
}

// with lays the patterns of a file, relative to dir, over r.
func (r *Rules) with(dir string, data []byte) *Rules {
	patterns := parse(data, r.fold)
	if len(patterns) == 0 {
		return r
	}
	return &Rules{outer: r, prefix: prefixLength(dir), patterns: patterns, fold: r.fold, tracked: r.tracked}
}

func prefixLength(dir string) int {
	return len(strings.TrimSuffix(dir, string(filepath.Separator))) + 1
}

// Loader reads rules through its caller's view of the file system.
type Loader struct {
	Lstat func(abs string) (fs.FileInfo, error)
	// Read follows links, and gives nil for a file that cannot be read.
	Read func(abs string) []byte
	// Index returns the paths that a repository tracks. Without it, tracked files match like any other.
	Index func(gitdir.Dir) gitdir.Index
}

// Start returns the rules inside root, with those of its parents in the same repository.
// Parents that ignore root itself are left out: someone who works there wants to see it.
func (l Loader) Start(root string) *Rules {
	top, _ := config.RepositoryRoot(root, l.Lstat)
	return l.Descend(l.restart(&Rules{}, top), top, root)
}

// Descend turns the rules inside one folder into those inside a folder
// below it. Inside an ignored folder on the way, the rules begin afresh.
func (l Loader) Descend(rules *Rules, from, to string) *Rules {
	for name := range strings.SplitSeq(to[len(from):], string(filepath.Separator)) {
		if name == "" {
			continue
		}
		if from = filepath.Join(from, name); rules.covers(from, true) || l.isRepository(from) {
			rules = l.restart(rules, from)
		} else {
			rules = l.withOwnFile(rules, from)
		}
	}
	return rules
}

// Enter returns the rules inside a folder that a walk has come to. Its entries save looking for files that are not there.
func (l Loader) Enter(outer *Rules, dir string, entries []fs.DirEntry) *Rules {
	hasFile := false
	for _, entry := range entries {
		switch entry.Name() {
		case ".git":
			return l.restart(outer, dir)
		case FileName:
			hasFile = true
		}
	}
	switch {
	case outer.covers(dir, true):
		return &Rules{closed: true, tracked: outer.tracked}
	case hasFile:
		return l.withOwnFile(outer, dir)
	}
	return outer
}

// restart returns the rules inside a folder that no outer ignore file reaches, such as the top of a repository.
func (l Loader) restart(outer *Rules, top string) *Rules {
	dir := gitdir.Of(top, l.Read)
	excludesFile, ignoreCase := dir.IgnoreSettings()
	rules := &Rules{tracked: outer.tracked, fold: ignoreCase}
	if l.Index != nil && l.isRepository(top) {
		// The index is read only once a pattern has matched.
		index := sync.OnceValue(func() gitdir.Index { return l.Index(dir) })
		rules.tracked = func(abs string, isDir bool) bool {
			return index().Has(filepath.ToSlash(abs[prefixLength(top):]), isDir)
		}
	}
	rules = rules.with(top, l.Read(excludesFile)).with(top, l.Read(filepath.Join(dir.Shared, "info", "exclude")))
	return l.withOwnFile(rules, top)
}

func (l Loader) withOwnFile(rules *Rules, dir string) *Rules {
	file := filepath.Join(dir, FileName)
	// Git does not follow a link here.
	if info, err := l.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return rules
	}
	return rules.with(dir, l.Read(file))
}

func (l Loader) isRepository(dir string) bool {
	_, err := l.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}
