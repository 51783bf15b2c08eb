package workspace

import (
	"context"
	"io/fs"
	"slices"
	"strings"

	"sayso/tools/ignore"
)

// List returns the entries of a folder in order of name, and the number that it left out as ignored.
func (w *Workspace) List(dir Path) (entries []Entry, ignored int, err error) {
	all, err := w.ReadDir(dir)
	if err != nil {
		return nil, 0, err
	}
	rules := w.rulesIn(dir.Abs)
	entries = w.visible(dir.Abs, rules, all)
	return entries, len(all) - len(entries), nil
}

// Files returns the names of at most limit files below the root that are not ignored, the shallowest
// first, so that a limit cuts off the least likely ones. On cancel it returns what it has.
func (w *Workspace) Files(ctx context.Context, limit int) []string {
	var names []string
	// The rules of a folder that is still unread are those outside it.
	type walkJob struct {
		dir    string
		rules  *ignore.Rules
		unread bool
	}
	loader := w.ignoreLoader()
	queue := []walkJob{{dir: w.root, rules: loader.Start(w.root)}}
	for ; len(queue) > 0 && len(names) < limit && ctx.Err() == nil; queue = queue[1:] {
		job := queue[0]
		all, _ := w.ReadDir(Path{Abs: job.dir}) // One closed folder must not hide the others.
		if job.unread {
			job.rules = loader.Enter(job.rules, job.dir, all)
		}
		for _, entry := range w.visible(job.dir, job.rules, all) {
			if entry.IsDir() {
				queue = append(queue, walkJob{dir: entry.Abs, rules: job.rules, unread: true})
			} else if len(names) < limit && entry.Type()&^fs.ModeSymlink == 0 {
				names = append(names, entry.Path.Name)
			}
		}
	}
	return names
}

func (w *Workspace) visible(dir string, rules *ignore.Rules, all []fs.DirEntry) []Entry {
	entries := make([]Entry, 0, len(all))
	for _, entry := range all {
		if abs := child(dir, entry.Name()); !w.hidden(rules, abs, entry) {
			entries = append(entries, Entry{w.pathAt(abs), entry})
		}
	}
	return entries
}

// ReadDir returns all the entries of a folder in order of name, ignored or not.
func (w *Workspace) ReadDir(dir Path) ([]fs.DirEntry, error) {
	entries, err := w.readDir(dir.Abs)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, readError(dir, err)
}
