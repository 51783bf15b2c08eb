package mirror

import (
	"fmt"
	"path/filepath"

	"sayso/tools/draft/gitcopy"
	"sayso/tools/draft/tree"
	"sayso/tools/fspath"
	"sayso/tools/gitdir"
)

// repository is the state of a real repository and of its copy when that was made.
type repository struct{ real, copied gitcopy.State }

func (m *Mirror) stateOfCopy(top string) gitcopy.State {
	dir := m.Path(filepath.Join(top, ".git"))
	return gitcopy.StateOf(gitdir.Dir{Own: dir, Shared: dir})
}

// copyRepositories follows what the user commits or stages, in each repository that no command has changed.
func (r *refresh) copyRepositories() error {
	for _, top := range r.repositories {
		dir := gitdir.Of(top, tree.ReadSmall)
		if !gitcopy.IsRepository(dir) {
			continue
		}
		now := gitcopy.StateOf(dir)
		if was := r.repos[top]; was != nil && (was.real.Equal(now) || !was.copied.Equal(r.stateOfCopy(top))) {
			continue
		}
		if err := r.copyRepository(dir); err != nil {
			return fmt.Errorf("cannot copy the repository in %s: %w", top, err)
		}
		r.repos[top] = &repository{real: now, copied: r.stateOfCopy(top)}
	}
	return nil
}

func (r *refresh) copyRepository(dir gitdir.Dir) error {
	to := r.Path(filepath.Join(dir.Top, ".git"))
	if err := fspath.RemoveAll(to); err != nil {
		return err
	}
	if err := gitcopy.Copy(dir, to); err != nil || len(r.secrets) == 0 {
		return err
	}
	index := filepath.Join(to, "index")
	tracked := dir.Tracked(index)
	var names []string
	for _, abs := range r.secrets {
		if name, ok := fspath.Below(dir.Top, abs); ok && tracked.Has(filepath.ToSlash(name), false) {
			names = append(names, filepath.ToSlash(name))
		}
	}
	if len(names) > 0 {
		// Without the marks git works as well as it can, and the secrets stay out all the same.
		_ = gitcopy.SkipWorktree(r.ctx, index, index, names, filepath.Join(to, "scratch"))
	}
	return nil
}

// changedGit reports whether a command has changed the repository in a folder, or made one there.
func (m *Mirror) changedGit(top string) bool {
	if was := m.repos[top]; was != nil {
		return !was.copied.Equal(m.stateOfCopy(top))
	}
	return fspath.Exists(m.Path(filepath.Join(top, ".git")))
}
