// Package gitcopy makes private copies of a repository's own files, for commands that must not change the real ones.
package gitcopy

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sayso/tools/gitdir"
	"sayso/tools/stamp"
)

// What is copied of the folder that a repository's worktrees share, and of the one that each has to itself.
var (
	shared = []string{"config", "packed-refs", "shallow", "refs", "reftable", "info", "hooks", "logs/refs/stash"}
	own    = []string{
		"*HEAD", "MERGE_*", "index", "sharedindex.*", "config.worktree", "info/sparse-checkout", "logs/HEAD",
		"rebase-merge", "rebase-apply", "sequencer",
	}
)

// overrides tie the repository to the folder around it, and let its index trust files that were copied with their times.
const overrides = "\n[core]\n\tbare = false\n\tworktree = ..\n\tcheckStat = minimal\n\ttrustCtime = false\n\tfsmonitor = false\n\tuntrackedCache = false\n"

// IsRepository takes only a repository's folder for one, as a .git file can name any.
func IsRepository(dir gitdir.Dir) bool {
	return stamp.At(filepath.Join(dir.Shared, "HEAD")).Mode != 0 && stamp.At(filepath.Join(dir.Shared, "objects")).Mode != 0
}

// Copy fills the new folder to with a repository that borrows the real one's objects, and has its
// settings, refs and index. Unlike a clone it keeps the user's name and remotes, and runs nothing.
func Copy(from gitdir.Dir, to string) error {
	problems := []error{os.MkdirAll(filepath.Join(to, "refs"), 0o700)}
	for _, name := range shared {
		problems = append(problems, copyTree(from.Shared, to, name))
	}
	for _, pattern := range own {
		names, _ := fs.Glob(os.DirFS(from.Own), pattern) // The patterns are well formed.
		for _, name := range names {
			problems = append(problems, copyTree(from.Own, to, name))
		}
	}
	for _, name := range []string{"config", "config.worktree"} {
		if settings, err := os.ReadFile(filepath.Join(to, name)); err == nil {
			problems = append(problems, write(filepath.Join(to, name), append(settings, overrides...), 0o600))
		}
	}
	objects := filepath.ToSlash(filepath.Join(from.Shared, "objects")) + "\n"
	return errors.Join(append(problems, write(filepath.Join(to, "objects", "info", "alternates"), []byte(objects), 0o600))...)
}

// copyTree passes over what is missing or cannot be read, as git would have to.
func copyTree(from, to, name string) error {
	return fs.WalkDir(os.DirFS(from), name, func(name string, _ fs.DirEntry, _ error) error {
		source := filepath.Join(from, name)
		if info, err := os.Stat(source); err == nil && info.Mode().IsRegular() && !strings.HasSuffix(name, ".lock") {
			return copyFile(source, filepath.Join(to, name), info)
		}
		return nil
	})
}

// copyFile keeps the time, by which git tells which of the times in an index it can trust.
func copyFile(from, to string, info fs.FileInfo) error {
	data, err := os.ReadFile(from)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return errors.Join(err, write(to, data, info.Mode().Perm()|0o600), os.Chtimes(to, time.Time{}, info.ModTime()))
}

func write(path string, data []byte, mode fs.FileMode) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, mode))
}

// State changes whenever a repository's HEAD, refs, index or settings do.
type State []stamp.Stamp

// StateOf looks only at the folders of the refs, as git replaces a ref by renaming.
func StateOf(dir gitdir.Dir) State {
	var state State
	for _, name := range []string{"HEAD", "index"} {
		state = append(state, stamp.At(filepath.Join(dir.Own, name)))
	}
	for _, name := range []string{"config", "packed-refs", "reftable"} {
		state = append(state, stamp.At(filepath.Join(dir.Shared, name)))
	}
	_ = filepath.WalkDir(filepath.Join(dir.Shared, "refs"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			state = append(state, stamp.At(path))
		}
		return nil
	})
	return state
}

// Equal reports whether nothing has changed between two states.
func (s State) Equal(other State) bool { return slices.Equal(s, other) }

// SkipWorktree writes to target a copy of an index in which git overlooks the named files. Otherwise it takes
// a masked file for emptied: git diff prints its content, and git stash and git checkout fail on it.
// scratch is a folder to work in, on the file system of target.
func SkipWorktree(ctx context.Context, index, target string, names []string, scratch string) error {
	info, err := os.Stat(index)
	if err != nil {
		return err
	}
	// git works in an empty repository, as the real one's settings could make it run a program.
	copied := filepath.Join(scratch, "index")
	git := exec.CommandContext(ctx, "git", append([]string{"update-index", "--skip-worktree", "--"}, names...)...)
	git.Dir = scratch
	git.Env = []string{"GIT_DIR=.", "GIT_WORK_TREE=.", "GIT_CONFIG_NOSYSTEM=1"}
	err = errors.Join(
		os.MkdirAll(filepath.Join(scratch, "objects"), 0o700),
		os.MkdirAll(filepath.Join(scratch, "refs"), 0o700),
		write(filepath.Join(scratch, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600),
		copyFile(index, copied, info),
		git.Run(),
		os.Chtimes(copied, time.Time{}, info.ModTime()),
	)
	if err != nil {
		return err
	}
	return os.Rename(copied, target)
}
