package draft

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"sayso/config/safefile"
	"sayso/diffview/diff"
	"sayso/tools/fspath"
	"sayso/tools/workspace"
)

func (f *fixture) viewNames() []string {
	names := f.View().Files(context.Background(), 1000)
	slices.Sort(names)
	return names
}

func TestEditsStayInTheDraft(t *testing.T) {
	f := newFixture(t, files{"a": "1", "dir/b": "2", "dir/c": "3"})
	before := snapshot(t, f.root)
	if copied := snapshot(t, f.options.Dir); len(copied) != 1 {
		t.Errorf("opening made %v, want only the lock", copied)
	}
	f.put("a", "first")
	f.put("a", "second")
	f.put("new/deep/d", "4")
	f.put("dir/b", gone)
	f.put("dir/c", "other")
	f.put("dir/c", "3")

	f.wantView("a", "second")
	f.wantView("dir/b", gone)
	if got, want := f.viewNames(), []string{"a", "dir/c", "new/deep/d"}; !slices.Equal(got, want) {
		t.Errorf("the view lists %q, want %q", got, want)
	}
	f.wantChanges("a: 1 → second", "dir/b: 2 → <none>", "new/deep/d: <none> → 4")
	wantTree(t, snapshot(t, f.root), before)

	must(t, f.Discard())
	f.wantChanges()
	f.wantView("dir/b", "2")
	f.put("a", "third")
	f.wantChanges("a: 1 → third")
}

func TestFilesAndFoldersCanSwapPlaces(t *testing.T) {
	f := newFixture(t, files{"file": "1", "dir/a": "2"})
	must(t, f.Put([]diff.Change{f.edit("file/x", "3"), f.edit("dir", "4"), f.edit("file", gone), f.edit("dir/a", gone)}))
	f.wantChanges("dir: <none> → 4", "dir/a: 2 → <none>", "file: 1 → <none>", "file/x: <none> → 3")
	if got, want := f.viewNames(), []string{"dir", "file/x"}; !slices.Equal(got, want) {
		t.Errorf("the view lists %q, want %q", got, want)
	}
}

func TestALaterSaveIsNotSomethingToRevert(t *testing.T) {
	f := newFixture(t, files{"a": "old", "b": "old"})
	f.put("a", "model")
	f.put("made", "model")
	f.put("made", gone)
	writeFiles(t, f.root, files{"a": "user", "b": "user", "made": "user"})
	f.wantView("b", "user")
	f.wantChanges("a: old → model")
}

func TestPutRefusesAStaleEdit(t *testing.T) {
	f := newFixture(t, files{"a": "old", "b": "old"})
	changes := []diff.Change{f.edit("a", "model"), f.edit("b", "model")}
	writeFiles(t, f.root, files{"b": "user"})
	if stale, ok := errors.AsType[*workspace.StaleError](f.Put(changes)); !ok || !slices.Equal(stale.Paths, []string{"b"}) {
		t.Errorf("got %v, want b to be stale", stale)
	}
	f.wantChanges()
}

func TestPutStaysInsideTheWorkspace(t *testing.T) {
	f := newFixture(t, nil)
	outside := []diff.Change{{Path: "../x", After: diff.File{Exists: true, Mode: 0o644}}}
	_, trialErr := Trial(f.options, outside)
	for _, err := range []error{f.Put(outside), trialErr} {
		if _, ok := errors.AsType[*workspace.BoundaryError](err); !ok {
			t.Errorf("got %v, want a boundary error", err)
		}
	}
}

func TestIgnoredFilesAreNotApplied(t *testing.T) {
	f := newFixture(t, files{".gitignore": "*.log\nbuild/\n", "kept.txt": "1"})
	f.put(".lint_cache/a.log", "x")
	f.put("run.log", "x")
	f.put("build/out", "x")
	f.put(".gitignore", "*.log\nbuild/\n*.txt")
	f.put("new.txt", "x")
	f.put("kept.txt", "2")
	leftOut := f.wantChanges(".gitignore: *.log\nbuild/ → *.log\nbuild/\n*.txt", "kept.txt: 1 → 2")
	wantIn(t, leftOut, "Not applied: build/, new.txt, run.log (ignored)")
}

func TestADraftComesBack(t *testing.T) {
	f := newFixture(t, files{"a": "1", "b": "2"})
	odd := "100% é"
	if runtime.GOOS == "linux" {
		odd += "\xff"
	}
	f.put("a", "model")
	f.put("b", gone)
	f.put(odd, "3")
	if _, err := Open(f.options); err == nil || !strings.Contains(err.Error(), "another sayso") {
		t.Errorf("a second opening gave %v", err)
	}
	writeFiles(t, f.root, files{"a": "user"})
	f.reopen()
	f.wantChanges(odd+": <none> → 3", "a: 1 → model", "b: 2 → <none>")

	must(t, f.Discard())
	f.Close()
	if fspath.Exists(f.options.Dir) {
		t.Error("an empty draft left its folder")
	}
	if err := f.Put(nil); !errors.Is(err, errClosed) {
		t.Errorf("Put after Close gave %v", err)
	}
}

func TestALostBeforeIsNamedNotGuessed(t *testing.T) {
	f := newFixture(t, files{"a": "1"})
	f.put("a", "2")
	must(t, fspath.RemoveAll(f.path(beforeDir)))
	f.reopen()
	wantIn(t, f.wantChanges(), "a (the draft's copy of its earlier content is missing")
	f.wantStuck(1)
}

func TestAnAddedFolderIsPartOfTheDraft(t *testing.T) {
	f := newFixture(t, nil)
	added := filepath.Join(f.home, "library")
	writeFiles(t, added, files{"a": "1"})
	must(t, f.options.Workspace.AddDir(added))
	name := filepath.ToSlash(filepath.Join(added, "a"))
	f.put(name, "2")
	f.wantChanges(name + ": 1 → 2")

	wider := f.options.Workspace
	var err error
	f.options.Workspace, err = workspace.Open(f.root, workspace.Options{})
	must(t, err)
	f.reopen()
	wantIn(t, f.wantChanges(), "add its folder again")
	f.wantStuck(1)
	f.options.Workspace = wider
	f.reopen()
	f.wantChanges(name + ": 1 → 2")
}

func TestTheStoredSampleOpens(t *testing.T) {
	f := newFixture(t, files{"edited.txt": "saved since\n", "deleted.txt": "old\n"})
	f.Close()
	must(t, os.CopyFS(f.options.Dir, os.DirFS("../sandbox/testdata/draft-v1")))
	f.reopen()
	f.wantChanges("deleted.txt: old → <none>", "docs/100%.txt: <none> → new", "edited.txt: old → new")
	if sh, err := exec.LookPath("sh"); err == nil {
		cmd := exec.Command(sh, "-c", "ls; cat edited.txt")
		cmd.Dir = f.root
		done, err := f.Confine(t.Context(), cmd, false)
		must(t, err)
		defer done()
		if output, err := cmd.CombinedOutput(); string(output) != "docs\nedited.txt\nnew\n" {
			t.Errorf("a command saw %q: %v", output, err)
		}
	}
}

func TestANewerDraftIsRefusedAndKept(t *testing.T) {
	f := newFixture(t, nil)
	f.Close()
	writeFiles(t, f.options.Dir, files{manifestFile: `{"version": 2, "files": []}`, lockFile: ""})
	must(t, os.Chtimes(f.path(lockFile), time.Time{}, time.Now().Add(-2*draftLife)))
	before := snapshot(t, f.options.Dir)
	if _, err := Open(f.options); !errors.Is(err, safefile.ErrNewer) {
		t.Errorf("got %v", err)
	}
	must(t, Clean(filepath.Dir(f.options.Dir)))
	wantTree(t, snapshot(t, f.options.Dir), before)
}

func TestCleanRemovesOnlyWhatIsOldFreeAndEmpty(t *testing.T) {
	f := newFixture(t, nil)
	drafts := filepath.Dir(f.options.Dir)
	writeFiles(t, drafts, files{
		"old/lock": "", "old/tmp/a": "", "recent/lock": "", "trial-1/lock": "", "trial-1/upper/root/a": "", "foreign/a": "",
		"edit/lock": "", "edit/upper/root/a": "", "damaged/lock": "", "damaged/draft.json": `{"vers`,
		"deletion/lock": "", "deletion/draft.json": `{"version": 1, "files": {"a": {"deleted": true}}}`,
	})
	for _, name := range []string{"one", "old", "edit", "damaged", "deletion"} {
		must(t, os.Chtimes(filepath.Join(drafts, name, lockFile), time.Time{}, time.Now().Add(-2*draftLife)))
	}
	for _, name := range []string{"recent", "trial-1"} {
		must(t, os.Chtimes(filepath.Join(drafts, name, lockFile), time.Time{}, time.Now().Add(-time.Hour)))
	}
	must(t, Clean(drafts))
	for name, want := range map[string]bool{
		"one": true, "old": false, "recent": true, "trial-1": false, "foreign": true, "edit": true, "damaged": true, "deletion": true,
	} {
		if fspath.Exists(filepath.Join(drafts, name)) != want {
			t.Errorf("%s is there: %v, want %v", name, !want, want)
		}
	}
	must(t, Clean(filepath.Join(drafts, "missing")))
}

func TestAFailedConfineLeavesTheCommandAndTheDraftAlone(t *testing.T) {
	f := newFixture(t, nil)
	f.options.CacheDir = filepath.Join(f.home, "file", "caches")
	writeFiles(t, f.home, files{"file": ""})
	f.reopen()
	cmd := exec.Command("go", "version")
	if done, err := f.Confine(t.Context(), cmd, false); err == nil || done != nil || len(cmd.Args) != 2 {
		t.Errorf("got %v and %q", err, cmd.Args)
	}
	f.put("a", "1")
	f.wantChanges("a: <none> → 1")
}

// BenchmarkStep times one more edit, and the draft's size after it, in a small draft and in a large one.
func BenchmarkStep(b *testing.B) {
	for _, size := range []int{20, 2000} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			f := newFixture(b, nil)
			f.put("first", "line")
			for i := range size {
				writeFiles(b, f.layers.upperOf(f.root), files{fmt.Sprint("made", i): "line"})
			}
			f.reopen()
			f.put("first", "other")
			for i := 0; b.Loop(); i++ {
				f.put(fmt.Sprint("edit", i%10), strconv.Itoa(i))
			}
		})
	}
}
