package draft

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"sayso/tools/gitdir"
)

// excuseMasks has git overlook the tracked files among the masked ones, until undo is called. Otherwise it
// takes them for emptied: git diff prints their content, and git stash and git checkout fail on them.
func (d *Draft) excuseMasks(ctx context.Context, masked []string) (undo func()) {
	names := map[string][]string{}
	tracked := map[string]gitdir.Index{}
	for _, path := range masked {
		if top, dir, ok := d.o.Workspace.Repository(filepath.Dir(path)); ok {
			name, _ := below(top, path)
			index := filepath.Join(resolved(dir.Own), "index")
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
	info, err := os.Stat(index)
	if _, shows := d.layers.find(index); err != nil || !shows {
		return "", err
	}
	data := readSmall(index)
	args := append([]string{"update-index", "--skip-worktree", "--"}, names...)
	// git works in an empty repository, as the real one's settings could make it run a program.
	scratch := filepath.Join(d.path(workDir), "git")
	copied := filepath.Join(scratch, "index")
	git := exec.CommandContext(ctx, "git", args...)
	git.Dir, git.Env = scratch, []string{"GIT_DIR=.", "GIT_WORK_TREE=.", "GIT_CONFIG_NOSYSTEM=1"}
	err = errors.Join(
		os.MkdirAll(filepath.Join(scratch, "objects"), 0o700), os.MkdirAll(filepath.Join(scratch, "refs"), 0o700),
		os.WriteFile(filepath.Join(scratch, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600), os.WriteFile(copied, data, 0o600),
		git.Run(),
		// git goes by the index's own time to tell which files' times it can trust.
		os.Chtimes(copied, time.Time{}, info.ModTime()),
	)
	if err != nil {
		return "", err
	}
	if upper, err = d.layers.prepare(index); err != nil {
		return "", err
	}
	return upper, os.Rename(copied, upper)
}
