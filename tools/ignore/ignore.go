// Package ignore decides which paths git would ignore, without running git.
//
// Rules follow gitignore(5), and .gitignore files count outside a repository too.
// The index is not read: a tracked file that a pattern covers is ignored.
package ignore

import (
	"io/fs"
	"path/filepath"
	"strings"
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
}

// Match reports whether the rules of a folder ignore one of its entries, given by absolute path.
func (r *Rules) Match(abs string, isDir bool) bool {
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
	prefix := len(strings.TrimSuffix(dir, string(filepath.Separator))) + 1
	return &Rules{outer: r, prefix: prefix, patterns: patterns, fold: r.fold}
}

// Loader reads rules through its caller's view of the file system.
type Loader struct {
	Lstat func(abs string) (fs.FileInfo, error)
	// Read follows links, and gives nil for a file that cannot be read.
	Read func(abs string) []byte
}

// Start returns the rules inside root, with those of its parents in the same repository.
// Parents that ignore root itself are left out: someone who works there wants to see it.
func (l Loader) Start(root string) *Rules {
	top := root
	for !l.isRepository(top) {
		if filepath.Dir(top) == top {
			return l.restart(root)
		}
		top = filepath.Dir(top)
	}
	rules, _ := l.Descend(l.restart(top), top, root)
	return rules
}

// Descend turns the rules inside one folder into those inside a folder below it, and reports
// whether the way led through an ignored folder. Inside such a folder the rules begin afresh.
func (l Loader) Descend(rules *Rules, from, to string) (inside *Rules, ignored bool) {
	for name := range strings.SplitSeq(to[len(from):], string(filepath.Separator)) {
		if name == "" {
			continue
		}
		from = filepath.Join(from, name)
		hidden := rules.Match(from, true)
		ignored = ignored || hidden
		if hidden || l.isRepository(from) {
			rules = l.restart(from)
		} else {
			rules = l.withOwnFile(rules, from)
		}
	}
	return rules, ignored
}

// Enter is one step of Descend for a caller who has listed dir, which saves looking for files that are not there.
func (l Loader) Enter(outer *Rules, dir string, entries []fs.DirEntry) *Rules {
	hasFile := false
	for _, entry := range entries {
		switch entry.Name() {
		case ".git":
			return l.restart(dir)
		case FileName:
			hasFile = true
		}
	}
	if hasFile {
		return l.withOwnFile(outer, dir)
	}
	return outer
}

// restart returns the rules at the top of a repository, which no outer ignore file reaches.
func (l Loader) restart(top string) *Rules {
	gitDir := l.GitDir(top)
	settings := l.settings(top, gitDir)
	rules := (&Rules{fold: settings.ignoreCase}).with(top, l.Read(settings.excludesFile))
	if gitDir != "" {
		rules = rules.with(top, l.Read(filepath.Join(gitDir, "info", "exclude")))
	}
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
