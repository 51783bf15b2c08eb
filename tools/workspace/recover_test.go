//go:build unix

package workspace_test

import (
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"sayso/diffview/diff"
	"sayso/tools/workspace"
)

// inChild runs the calling test again in a process of its own, where childRoot gives root.
func inChild(t *testing.T, root, setUp string) error {
	child := exec.Command("sh", "-c", setUp+`; exec "$0" "$1"`, os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "SAYSO_TEST_ROOT="+root)
	output, err := child.CombinedOutput()
	if len(output) > 0 {
		t.Logf("%s", output)
	}
	return err
}

func childRoot() string { return os.Getenv("SAYSO_TEST_ROOT") }

func TestNewFilesFollowTheUmask(t *testing.T) {
	if root := childRoot(); root != "" {
		check(t, reopen(t, root).Commit([]diff.Change{{Path: "dir/f", After: workspace.NewFile(nil)}}))
		return
	}
	w := open(t, nil)
	check(t, inChild(t, w.Root(), "umask 027"))
	for name, want := range map[string]os.FileMode{"dir": 0o750, "dir/f": 0o640} {
		if info, err := os.Stat(at(w, name)); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
}

func TestNoSpaceHalfwayLeavesTheOldFiles(t *testing.T) {
	if root := childRoot(); root != "" {
		w := reopen(t, root)
		err := w.Commit([]diff.Change{change(t, w, "small", file("new", 0o644)), change(t, w, "big", file(strings.Repeat("x", 1<<20), 0o644))})
		if !errors.Is(err, syscall.EFBIG) || !strings.HasPrefix(err.Error(), "cannot write big: ") {
			t.Errorf("got %v", err)
		}
		return
	}
	w := open(t, tree{"small": "old", "big": "old"})
	want := snapshot(t, w)
	check(t, inChild(t, w.Root(), "ulimit -f 64"))
	wantSnapshot(t, w, want, "after the failure")
}

func TestRecoverAfterAKill(t *testing.T) {
	if root := childRoot(); root != "" {
		w, truncations := reopen(t, root), 0
		w.BeforeStep(func(step string) error {
			// The first is the temporary file's.
			if truncations += strings.Count(step, "truncate"); truncations == 2 {
				return syscall.Kill(os.Getpid(), syscall.SIGKILL)
			}
			return nil
		})
		check(t, w.Commit([]diff.Change{change(t, w, "plain", file("new", 0o644)), change(t, w, "hard", file("new", 0o644))}))
		return
	}
	for _, userSaves := range []bool{false, true} {
		w := open(t, tree{"plain": "old", "hard": "old and long"})
		check(t, os.Link(at(w, "hard"), at(w, "twin")))
		want, says := snapshot(t, w), "old content is back"
		if inChild(t, w.Root(), ":") == nil {
			t.Fatal("the child was not killed")
		}
		if userSaves {
			save(t, w, tree{"hard": "new by the user"})
			want["/hard"], says = snapshot(t, w)["/hard"], "left alone"
			want["/twin"] = want["/hard"]
		}
		notices, err := w.Recover()
		if err != nil || len(notices) != 2 || !strings.Contains(notices[0], says) || !strings.Contains(notices[1], "has not been made") {
			t.Fatalf("got %q, %v", notices, err)
		}
		wantSnapshot(t, w, want, "after recovery")
		if userSaves {
			kept, _ := filepath.Glob(at(w, "../recovery/*.old"))
			if data, err := os.ReadFile(kept[0]); string(data) != "old and long" || !strings.Contains(notices[0], filepath.Base(kept[0])) {
				t.Errorf("kept %q, %v", data, err)
			}
		}
	}
}

func TestRecoverLeavesARunningCommitAlone(t *testing.T) {
	w, changes := everyKind(t)
	other := reopen(t, w.Root())
	w.BeforeStep(func(step string) error {
		if notices, err := other.Recover(); err != nil || len(notices) > 0 {
			t.Errorf("before %s: %q, %v", step, notices, err)
		}
		return nil
	})
	check(t, w.Commit(changes))
}

func TestJournalOfFormat1(t *testing.T) {
	sample, err := os.ReadFile("testdata/v1.journal")
	check(t, err)
	w := open(t, tree{"f": "new and long\n", ".sayso-SAMPLE-0.tmp": ""})
	save(t, w, tree{"../recovery/a.journal": string(sample)})
	if notices, err := w.Recover(); err != nil || len(notices) > 0 {
		t.Fatalf("another project's journal gave %q, %v", notices, err)
	}
	encode, moved := base64.StdEncoding.EncodeToString, string(sample)
	for _, name := range []string{"f", ".sayso-SAMPLE-0.tmp", "."} {
		moved = strings.Replace(moved, `"`+encode([]byte(filepath.Join("/project", name)))+`"`, `"`+encode([]byte(at(w, name)))+`"`, 1)
	}
	save(t, w, tree{"../recovery/a.journal": moved + `{"path":"cut`, "../recovery/b.journal": `{"version":3,"root":7}`, ".sayso-SAMPLE-0.tmp": "set aside"})
	notices, err := w.Recover()
	if err == nil || !strings.Contains(err.Error(), "newer sayso") {
		t.Errorf("a newer format gave %v", err)
	}
	if kept, err := os.ReadFile(at(w, "../recovery/a.kept/sayso-SAMPLE-0.tmp")); string(kept) != "set aside" || !strings.Contains(notices[1], "a.kept") {
		t.Errorf("kept %q (%v), and said %q", kept, err, notices)
	}
	check(t, os.Remove(at(w, "../recovery/b.journal")))
	wantSnapshot(t, w, snapshot(t, open(t, tree{"f": "old and long\n"})), "after recovery")
}

func TestJournalOfFormat2(t *testing.T) {
	sample, err := os.ReadFile("testdata/v2.journal")
	check(t, err)
	w := open(t, tree{"old/.sayso-SAMPLE-0.tmp": "moved\n", ".sayso-SAMPLE-1.tmp": "moved\n", "f": "new and long\n"})
	encode, moved := base64.StdEncoding.EncodeToString, string(sample)
	for _, name := range []string{".", "f", "old/a", "new/a", "old/.sayso-SAMPLE-0.tmp", ".sayso-SAMPLE-1.tmp", ".sayso-SAMPLE-2.tmp"} {
		moved = strings.ReplaceAll(moved, `"`+encode([]byte(filepath.Join("/project", name)))+`"`, `"`+encode([]byte(at(w, name)))+`"`)
	}
	save(t, w, tree{"../recovery/a.journal": moved})
	_, err = w.Recover()
	check(t, err)
	wantSnapshot(t, w, snapshot(t, open(t, tree{"new/a": "moved\n", "f": "new"})), "after recovery")
}

// killAt has the process killed before the step that the parent names.
func killAt(w *workspace.Workspace) {
	left, _ := strconv.Atoi(os.Getenv("KILL_AT"))
	w.BeforeStep(func(string) error {
		if left--; left == 0 {
			return syscall.Kill(os.Getpid(), syscall.SIGKILL)
		}
		return nil
	})
}

func TestAKillAtAnyStepLeavesAllOrNothing(t *testing.T) {
	if root := childRoot(); root != "" {
		w := reopen(t, root)
		killAt(w)
		check(t, w.Commit(everyChange(t, w)))
		return
	}
	w, changes := everyKind(t)
	before := snapshot(t, w)
	check(t, w.Commit(changes))
	after, completed := snapshot(t, w), 0
	for step := 1; ; step++ {
		w, _ := everyKind(t)
		if inChild(t, w.Root(), fmt.Sprint("export KILL_AT=", step)) == nil {
			break
		}
		notices, err := w.Recover()
		check(t, err)
		want, said := after, strings.Join(notices, " ")
		if strings.Contains(said, "has not been made") {
			want = before
		} else if strings.Contains(said, "has now been completed") {
			completed++
		}
		wantSnapshot(t, w, want, fmt.Sprintf("after a kill at step %d and %q", step, said))
	}
	if completed < len(changes) {
		t.Errorf("only %d kills were followed by a completion", completed)
	}
}

// killedMove leaves a move of old/a and old/b to new that was killed once old/a had been set aside.
func killedMove(t *testing.T) *workspace.Workspace {
	if root := childRoot(); root != "" {
		w, renames := reopen(t, root), 0
		w.BeforeStep(func(step string) error {
			if renames += strings.Count(step, "rename"); renames == 2 {
				return syscall.Kill(os.Getpid(), syscall.SIGKILL)
			}
			return nil
		})
		check(t, w.Commit([]diff.Change{
			change(t, w, "old/a", diff.File{}), change(t, w, "old/b", diff.File{}),
			change(t, w, "new/a", file("a", 0o644)), change(t, w, "new/b", file("b", 0o644)),
		}))
	}
	w := open(t, tree{"old/a": "a", "old/b": "b"})
	if inChild(t, w.Root(), ":") == nil {
		t.Fatal("the child was not killed")
	}
	return w
}

func TestAMoveThatCannotBeCompletedIsTakenBack(t *testing.T) {
	w := killedMove(t)
	save(t, w, tree{"old/b": "saved since"})
	notices, err := w.Recover()
	if err != nil || len(notices) != 1 || !strings.Contains(notices[0], "has not been made") {
		t.Errorf("got %q, %v", notices, err)
	}
	wantSnapshot(t, w, snapshot(t, open(t, tree{"old/a": "a", "old/b": "saved since"})), "after recovery")
}

func TestASetAsideFileWhosePlaceIsTakenIsKept(t *testing.T) {
	w := killedMove(t)
	save(t, w, tree{"old/a": "made since"})
	notices, err := w.Recover()
	check(t, err)
	kept, _ := filepath.Glob(at(w, "old/.sayso-*"))
	if len(kept) != 1 || !strings.Contains(notices[0], "It is kept as old/"+filepath.Base(kept[0])) {
		t.Fatalf("kept %q, and said %q", kept, notices)
	}
	want := tree{"old/a": "made since", "old/b": "b", "old/" + filepath.Base(kept[0]): "a"}
	wantSnapshot(t, w, snapshot(t, open(t, want)), "after recovery")
}

func TestCommitsOfSeveralProcessesLoseNoEdit(t *testing.T) {
	const each = 25
	if root := childRoot(); root != "" {
		w, err := workspace.Open(filepath.Join(root, os.Getenv("IN")), workspace.Options{Recovery: filepath.Join(root, "..", os.Getenv("DATA"))})
		check(t, err)
		for done := 0; done < each; {
			c := change(t, w, filepath.Join(root, "sub/f"), diff.File{})
			c.After = file(string(c.Before.Data)+"x", 0o644)
			if err := w.Commit([]diff.Change{c}); err == nil {
				done++
			} else if !errors.As(err, new(*workspace.StaleError)) {
				t.Fatal(err)
			}
		}
		return
	}
	for _, other := range []string{"IN=sub DATA=one", "IN=. DATA=two"} {
		w := open(t, tree{"sub/f": ""})
		var children sync.WaitGroup
		for _, settings := range []string{"IN=. DATA=one", other} {
			children.Go(func() {
				if err := inChild(t, w.Root(), "export "+settings); err != nil {
					t.Error(err)
				}
			})
		}
		children.Wait()
		if got, want := snapshot(t, w), snapshot(t, open(t, tree{"sub/f": strings.Repeat("x", 2*each)})); !maps.Equal(got, want) {
			t.Errorf("with %s: %q", other, got)
		}
	}
}
