//go:build unix

package workspace_test

import (
	"encoding/base64"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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
	t.Logf("%s", output)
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
		if err != nil || len(notices) != 1 || !strings.Contains(notices[0], says) {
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

func TestStoredJournals(t *testing.T) {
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
	save(t, w, tree{"../recovery/a.journal": moved + `{"path":"cut`, "../recovery/b.journal": `{"version":2,"root":7}`})
	if _, err := w.Recover(); err == nil || !strings.Contains(err.Error(), "newer sayso") {
		t.Errorf("a newer format gave %v", err)
	}
	check(t, os.Remove(at(w, "../recovery/b.journal")))
	wantSnapshot(t, w, snapshot(t, open(t, tree{"f": "old and long\n"})), "after recovery")
}
