package workspace_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sayso/tools/workspace"
)

// committed returns a repository with one commit, in which a.gen is tracked although it is ignored.
func committed(t *testing.T, initFlags ...string) *workspace.Workspace {
	t.Helper()
	w := open(t, tree{".gitignore": "*.gen\n", "a.gen": "", "b.gen": "", "../.gitconfig": "[user]\nname = t\nemail = t@example.com\n"})
	if err := exec.Command("git", slices.Concat([]string{"init", "-q"}, initFlags, []string{w.Root()})...).Run(); err != nil {
		t.Skipf("needs a git that knows %q", initFlags)
	}
	git(t, w.Root(), "add", "-f", "a.gen")
	git(t, w.Root(), "commit", "-qm", "first")
	return w
}

func wantWalked(t *testing.T, w *workspace.Workspace, want ...string) {
	t.Helper()
	if got := walked(t, w); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHeadInEveryFormat(t *testing.T) {
	for _, format := range []string{"--object-format=sha1", "--object-format=sha256", "--ref-format=reftable"} {
		t.Run(format, func(t *testing.T) {
			w := committed(t, format)
			commit := git(t, w.Root(), "rev-parse", "HEAD")[0]
			for _, step := range []struct{ flag, name, want string }{{"-b", "plum/fix", "plum/fix"}, {"--detach", "HEAD", commit[:8]}} {
				git(t, w.Root(), "checkout", "-q", step.flag, step.name)
				if _, dir, _ := w.Repository(w.Root()); w.Branch() != step.want || dir.Commit() != commit {
					t.Errorf("%s at %s, want %s at %s", w.Branch(), dir.Commit(), step.want, commit)
				}
			}
			wantWalked(t, w, ".gitignore", "a.gen")
		})
	}
}

func TestTrackedFilesInEveryFormOfIndex(t *testing.T) {
	for _, flag := range []string{"--split-index", "--index-version 4"} {
		w := committed(t)
		git(t, w.Root(), strings.Fields("update-index "+flag)...)
		wantWalked(t, w, ".gitignore", "a.gen")
	}
}

func TestConditionalIncludesAreFollowed(t *testing.T) {
	for condition, want := range map[string][]string{
		"gitdir:~/":       {"a.gen"},
		"onbranch:plum":   {"a.gen"},
		"gitdir:/nowhere": {".gitignore", "a.gen"},
	} {
		w := committed(t)
		git(t, w.Root(), "checkout", "-qb", "plum")
		save(t, w, tree{
			"../.gitconfig": "[includeIf \"" + condition + "\"]\npath = work\n",
			"../work":       "[core]\nexcludesFile = ~/list\n",
			"../list":       ".gitignore\n",
		})
		wantWalked(t, w, want...)
	}
}

func TestARepositorysMonitorIsNotRun(t *testing.T) {
	w := committed(t)
	mark := filepath.Join(t.TempDir(), "ran")
	git(t, w.Root(), "config", "core.fsmonitor", "touch '"+filepath.ToSlash(mark)+"'; false")
	wantWalked(t, w, ".gitignore", "a.gen")
	if _, err := os.Stat(mark); err == nil {
		t.Fatal("the monitor ran")
	}
	git(t, w.Root(), "ls-files")
	if _, err := os.Stat(mark); err != nil {
		t.Skip("this git does not run it either")
	}
}

func TestWithoutGitTheIgnoreFilesStillCount(t *testing.T) {
	w := committed(t)
	git(t, w.Root(), "checkout", "-qb", "plum")
	t.Setenv("PATH", "")
	wantWalked(t, w, ".gitignore")
	if w.Branch() != "plum" {
		t.Errorf("the branch is %q", w.Branch())
	}
}

// movedIndex is a layer that has an index of its own, as a draft does after git add.
type movedIndex struct{ index, actual string }

func (m movedIndex) Locate(abs string) (string, bool) {
	if abs == m.index {
		return m.actual, true
	}
	return abs, true
}

func (movedIndex) ReadDir(abs string) ([]fs.DirEntry, error) { return os.ReadDir(abs) }

func TestAViewGoesByItsOwnIndex(t *testing.T) {
	w := committed(t)
	layer := movedIndex{index: at(w, ".git/index"), actual: at(w, "../index")}
	t.Setenv("GIT_INDEX_FILE", layer.actual)
	git(t, w.Root(), "add", "-f", "b.gen")
	wantWalked(t, w.Through(layer), ".gitignore", "b.gen")
	wantWalked(t, w, ".gitignore", "a.gen")
}

func TestAnotherUsersRepositoryIsRead(t *testing.T) {
	w := committed(t)
	if exec.Command("chown", "-R", "65534", w.Root()).Run() != nil {
		t.Skip("needs root")
	}
	wantWalked(t, w, ".gitignore", "a.gen")
}

// BenchmarkList is nearly all the cost of asking git once.
func BenchmarkList(b *testing.B) {
	w := open(b, tree{"a": ""})
	git(b, w.Root(), "init", "-q")
	root, _ := w.Resolve(".")
	for b.Loop() {
		_, _, err := w.List(root)
		check(b, err)
	}
}
