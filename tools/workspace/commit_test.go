//go:build unix

package workspace_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"sayso/diffview/diff"
	"sayso/tools/workspace"
)

func file(content string, mode fs.FileMode) diff.File {
	return diff.File{Data: []byte(content), Mode: mode, Exists: true}
}

func change(t *testing.T, w *workspace.Workspace, name string, after diff.File) diff.Change {
	t.Helper()
	before, err := w.Load(name)
	check(t, err)
	return diff.Change{Path: name, Before: before, After: after}
}

// snapshot describes everything in the project, folders and litter included.
func snapshot(t *testing.T, w *workspace.Workspace) tree {
	t.Helper()
	all := tree{}
	check(t, filepath.Walk(w.Root(), func(abs string, info fs.FileInfo, err error) error {
		check(t, err)
		content, _ := os.Readlink(abs)
		if info.Mode().IsRegular() {
			data, err := os.ReadFile(abs)
			check(t, err)
			content = fmt.Sprint(info.Mode(), info.Sys().(*syscall.Stat_t).Nlink, " ", string(data))
		}
		all[abs[len(w.Root()):]] = content
		return nil
	}))
	return all
}

func wantSnapshot(t *testing.T, w *workspace.Workspace, want tree, when string) {
	t.Helper()
	if got := snapshot(t, w); !maps.Equal(got, want) {
		t.Fatalf("%s:\n got %q\nwant %q", when, got, want)
	}
	if journals, _ := filepath.Glob(at(w, "../recovery/*.journal")); len(journals) > 0 {
		t.Fatalf("%s: %q is left", when, journals)
	}
}

// everyKind returns a project and one change of each kind to it.
func everyKind(t *testing.T) (*workspace.Workspace, []diff.Change) {
	w := open(t, tree{"plain": "old", "mode": "x", "hard": "old and long", "only/child": "x", "was-file": "x", "was-dir/a/b": "x", "to-link": "x"})
	check(t, errors.Join(os.Link(at(w, "hard"), at(w, "twin")), os.Symlink("only", at(w, "link")), os.Symlink("only", at(w, "was-link"))))
	return w, everyChange(t, w)
}

func everyChange(t *testing.T, w *workspace.Workspace) []diff.Change {
	return []diff.Change{
		change(t, w, "was-file/child", file("new", 0o644)), change(t, w, "was-file", diff.File{}),
		change(t, w, "was-dir", file("new", 0o600)), change(t, w, "was-dir/a/b", diff.File{}),
		change(t, w, "was-link/child", file("new", 0o644)), change(t, w, "was-link", diff.File{}),
		change(t, w, "plain", file("new", 0o755)), change(t, w, "mode", file("x", 0o400)),
		change(t, w, "hard", file("new", 0o444)), change(t, w, "twin", file("new", 0o444)),
		change(t, w, "only/child", diff.File{}), change(t, w, "new/deep/file", workspace.NewFile(nil)),
		change(t, w, "link", file("../outside", workspace.LinkMode)), change(t, w, "to-link", file("plain", workspace.LinkMode)),
	}
}

func TestCommitAndItsInverse(t *testing.T) {
	w, changes := everyKind(t)
	original := snapshot(t, w)
	check(t, w.Commit(changes))
	for i, c := range changes {
		if now, err := w.Load(c.Path); err != nil || !now.Equal(c.After) {
			t.Errorf("%s is %+v (%v), want %+v", c.Path, now, err, c.After)
		}
		changes[i] = c.Inverse()
	}
	if _, err := os.Stat(at(w, "only")); err == nil {
		t.Error("an emptied folder is left")
	}
	check(t, w.Commit(changes))
	wantSnapshot(t, w, original, "after the inverse")
}

func TestFailureAtAnyStepLosesNothing(t *testing.T) {
	w, changes := everyKind(t)
	original := snapshot(t, w)
	for failAt := 1; ; failAt++ {
		steps, failed := 0, ""
		w.BeforeStep(func(step string) error {
			if steps++; steps == failAt && step != "remove" {
				failed = step
				return syscall.ENOSPC
			}
			return nil
		})
		err := w.Commit(changes)
		if failed == "" {
			check(t, err)
			return
		}
		if !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("failing step %d (%s) gave %v", failAt, failed, err)
		}
		wantSnapshot(t, w, original, fmt.Sprintf("after failing step %d (%s)", failAt, failed))
	}
}

func TestOldContentIsKeptIfItCannotBePutBack(t *testing.T) {
	w := open(t, tree{"a": "old", "b": "old"})
	renames := 0
	w.BeforeStep(func(step string) error {
		if renames += strings.Count(step, "rename"); renames >= 2 {
			return syscall.EIO
		}
		return nil
	})
	err := w.Commit([]diff.Change{change(t, w, "a", file("new", 0o644)), change(t, w, "b", file("new", 0o644))})
	kept, _ := filepath.Glob(at(w, "../recovery/*.old"))
	if len(kept) != 1 || !errors.Is(err, syscall.EIO) || !strings.Contains(err.Error(), "a could not be put back (its old content is in ") {
		t.Fatalf("kept %q after %v", kept, err)
	}
	if data, err := os.ReadFile(kept[0]); string(data) != "old" {
		t.Errorf("kept %q, %v", data, err)
	}
}

func TestStaleFilesStopTheWholeCommit(t *testing.T) {
	w := open(t, tree{"fresh": "a", "saved": "a", "gone": "a", "moved/f": "a", "../outside/f": "a"})
	var changes []diff.Change
	for _, name := range []string{"fresh", "saved", "gone", "made", "folder", "blocked/f", "moved/f"} {
		changes = append(changes, change(t, w, name, file("b", 0o644)))
	}
	save(t, w, tree{"saved": "user", "made": "user", "folder/f": "user", "blocked": "user"})
	check(t, errors.Join(os.Remove(at(w, "gone")), os.RemoveAll(at(w, "moved")), os.Symlink("../outside", at(w, "moved"))))
	want := snapshot(t, w)
	err := w.Commit(changes)
	if stale, ok := errors.AsType[*workspace.StaleError](err); !ok || !slices.Equal(stale.Paths, []string{"saved", "gone", "made", "folder", "blocked/f", "moved/f"}) {
		t.Errorf("got %v", err)
	}
	wantSnapshot(t, w, want, "after a stale commit")
}

func TestASaveDuringTheCommitSurvives(t *testing.T) {
	w := open(t, tree{"a": "old", "b": "user"})
	want := snapshot(t, w)
	save(t, w, tree{"b": "old"})
	changes := []diff.Change{change(t, w, "a", file("new", 0o644)), change(t, w, "b", file("new", 0o644))}
	w.BeforeStep(func(step string) error {
		if step == "rename" {
			save(t, w, tree{"b": "user"})
		}
		return nil
	})
	if err := w.Commit(changes); !errors.As(err, new(*workspace.StaleError)) {
		t.Errorf("got %v", err)
	}
	wantSnapshot(t, w, want, "after the save")
}

func TestCommitKeepsToTheBoundary(t *testing.T) {
	w := open(t, nil)
	for _, name := range []string{"../x", at(w, "../x"), ".git/hooks/x"} {
		if err := w.Commit([]diff.Change{{Path: name, After: workspace.NewFile(nil)}}); !errors.As(err, new(*workspace.BoundaryError)) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestHardLinksNeedTheirJournalAndOneContent(t *testing.T) {
	w := open(t, tree{"a": "old", "../recovery": "not a folder", "plain": "old"})
	check(t, os.Link(at(w, "a"), at(w, "b")))
	check(t, w.Commit([]diff.Change{change(t, w, "plain", file("new", 0o644))}))
	want := snapshot(t, w)
	changes := []diff.Change{change(t, w, "a", file("1", 0o644)), change(t, w, "b", file("2", 0o644))}
	if w.Commit(changes) == nil || w.Commit(changes[:1]) == nil {
		t.Error("the commit went ahead")
	}
	wantSnapshot(t, w, want, "after the refusals")
}

func TestAFileThatCannotBeReplacedIsWrittenInPlace(t *testing.T) {
	for step, failure := range map[string]error{"create": syscall.EACCES, "rename": syscall.EBUSY} {
		w := open(t, tree{"f": "new"})
		want := snapshot(t, w)
		save(t, w, tree{"f": "longer and old"})
		w.BeforeStep(func(name string) error { return map[string]error{step: failure}[name] })
		check(t, w.Commit([]diff.Change{change(t, w, "f", file("new", 0o644))}))
		wantSnapshot(t, w, want, step)
	}
}

func TestEmptyFoldersBeyondANewLinkStay(t *testing.T) {
	w := open(t, tree{"dir/sub/f": "x"})
	check(t, os.MkdirAll(at(w, "../outside/sub"), 0o755))
	check(t, w.Commit([]diff.Change{change(t, w, "dir/sub/f", diff.File{}), change(t, w, "dir", file("../outside", workspace.LinkMode))}))
	if _, err := os.Stat(at(w, "dir/sub")); err != nil {
		t.Error(err)
	}
}

func TestASaveWhileAnEditIsMatchedMakesItStale(t *testing.T) {
	w := open(t, tree{"f": "old"})
	staged, p := workspace.NewStaged(w), w.PathOf("f")
	_, err := staged.Read(p)
	check(t, err)
	save(t, w, tree{"f": "user"})
	check(t, staged.Put(p, file("new", 0o644)))
	if err := w.Commit(staged.Changes()); !errors.As(err, new(*workspace.StaleError)) {
		t.Errorf("got %v", err)
	}
}
