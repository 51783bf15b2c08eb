package draft

import (
	"context"
	"os"
	"path/filepath"

	"sayso/tools/draft/gitcopy"
	"sayso/tools/fspath"
	"sayso/tools/gitdir"
)

// excuseMasks has git overlook the tracked files among the masked ones, until undo is called.
func (d *Draft) excuseMasks(ctx context.Context, masked []string) (undo func()) {
	names := map[string][]string{}
	tracked := map[string]gitdir.Index{}
	for _, path := range masked {
		if top, dir, ok := d.o.Workspace.Repository(filepath.Dir(path)); ok {
			name, _ := fspath.Below(top, path)
			index := filepath.Join(fspath.Resolved(dir.Own), "index")
			if _, listed := tracked[index]; !listed {
				tracked[index] = dir.Tracked(index)
			}
			if tracked[index].Has(name, false) {
				names[index] = append(names[index], name)
			}
		}
	}
	laid := map[string]os.FileInfo{}
	for index, names := range names {
		// Without the marks git works as well as it can, and the masks hold all the same.
		if upper, err := d.layMarkedIndex(ctx, index, names); err == nil && upper != "" {
			laid[upper], _ = os.Lstat(upper)
		}
	}
	return func() {
		// An index that the command left alone must not hide what the user stages or commits later.
		for path, was := range laid {
			if now, err := os.Lstat(path); err == nil && os.SameFile(was, now) && now.ModTime().Equal(was.ModTime()) {
				for filepath.Dir(path) != d.layers.dir && os.Remove(path) == nil {
					path = filepath.Dir(path)
				}
			}
		}
	}
}

// layMarkedIndex gives the draft a copy of a real index in which the names
// are marked skip-worktree. It returns where that is, or "" if none is needed.
func (d *Draft) layMarkedIndex(ctx context.Context, index string, names []string) (upper string, err error) {
	if _, shows := d.layers.find(index); !shows {
		return "", nil
	}
	scratch := filepath.Join(d.path(workDir), "git")
	marked := filepath.Join(scratch, "marked")
	if err := gitcopy.SkipWorktree(ctx, index, marked, names, scratch); err != nil {
		return "", err
	}
	if upper, err = d.layers.prepare(index); err != nil {
		return "", err
	}
	return upper, os.Rename(marked, upper)
}
