package workspace_test

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"sayso/tools/workspace"
)

func walked(t testing.TB, w *workspace.Workspace) (names []string) {
	t.Helper()
	root, err := w.Resolve(".")
	check(t, err)
	var mu sync.Mutex
	check(t, w.Walk(t.Context(), root, func(e workspace.Entry) error {
		mu.Lock()
		defer mu.Unlock()
		names = append(names, e.Path.Name)
		return nil
	}))
	slices.Sort(names)
	return names
}

func git(t testing.TB, dir string, args ...string) []string {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	cmd := exec.Command("git", args...)
	cmd.Dir = dir
	output, err := cmd.Output()
	check(t, err)
	return slices.Sorted(strings.FieldsSeq(string(output)))
}

func TestWalkSeesWhatGitSees(t *testing.T) {
	w := open(t, nil)
	git(t, w.Root(), "init", "-q")
	files := tree{
		"../.gitconfig": "[core]\n\tignorecase = false\n[include]\n\tpath = more\n", "../more": "[Core]\n\texcludesFile = \"~/my ignores\" # mine\n",
		"../my ignores": "*.global\n", ".git/info/exclude": "*.local\n!b.global\n",
		".gitignore": "*.log\n/top\nsub/deep/x\nbuild/\n!b.local\n", "sub/.gitignore": "!keep.log\n/here\n", "build/.gitignore": "!*\n",
	}
	for _, dir := range []string{"", "sub/", "sub/deep/", "build/", "sub/build/"} {
		for name := range strings.FieldsSeq("a.global b.global a.local b.local a.log keep.log top here x") {
			files[dir+name] = ""
		}
	}
	save(t, w, files)
	git(t, w.Root(), "add", "x")
	walked(t, w) // What is remembered of the index must not outlast it.
	git(t, w.Root(), "add", "-f", "a.log", "build/x", "sub/here", "sub/build/a.global")
	for _, dir := range []string{".", "sub", "sub/deep"} {
		if got, want := walked(t, reopen(t, at(w, dir))), git(t, at(w, dir), "ls-files", "-co", "--exclude-standard"); !slices.Equal(got, want) {
			t.Errorf("in %s:\n got %q\nwant %q", dir, got, want)
		}
	}
	seen := git(t, w.Root(), "ls-files", "-co", "--exclude-standard")
	if got := slices.Sorted(slices.Values(w.Files(t.Context(), 1000))); !slices.Equal(got, seen) {
		t.Errorf("Files gives %q", got)
	}
}

func TestWhereRulesReach(t *testing.T) {
	for name, c := range map[string]struct {
		files tree
		want  string
	}{
		"no repository":     {tree{"../.gitignore": "a", ".gitignore": ".*\nb", "../.config/git/ignore": "c", "a": "", "b": "", "c": ""}, "a"},
		"nested repository": {tree{".git/HEAD": "", ".gitignore": ".*\na", "a": "", "in/.git/info/exclude": "b", "in/a": "", "in/b": ""}, "in/a"},
		"linked worktree":   {tree{".git": "gitdir: ../main/w\n", "../main/w/commondir": "..\n", "../main/info/exclude": "b", "a": "", "b": ""}, "a"},
		"ignored by a home": {tree{"../.git/HEAD": "", "../.gitignore": "*", "a": ""}, "a"},
		"case ignored":      {tree{"../.gitconfig": "[core]\nignoreCase = true", ".gitignore": ".*\nB\n[c-d]", "a": "", "b": "", "C": ""}, "a"},
		"excluded":          {tree{"own-data/x": "", "a": ""}, "a"},
	} {
		if got := strings.Join(walked(t, open(t, c.files)), " "); got != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

func TestFilesPrefersShallowOnes(t *testing.T) {
	w := open(t, tree{"a/b/deep": "", "a/middle": "", "z": ""})
	if got := w.Files(t.Context(), 2); !slices.Equal(got, []string{"z", "a/middle"}) {
		t.Errorf("got %q", got)
	}
}

func TestWalkHandsBackErrorsAndPanics(t *testing.T) {
	w := open(t, tree{"a/b": "", "c": ""})
	root, _ := w.Resolve(".")
	failure := errors.New("enough")
	if err := w.Walk(t.Context(), root, func(workspace.Entry) error { return failure }); !errors.Is(err, failure) {
		t.Errorf("an error gave %v", err)
	}
	if err := w.Walk(t.Context(), root, func(workspace.Entry) error { panic("boom") }); err == nil || !strings.Contains(err.Error(), "boom") {
		t.Errorf("a panic gave %v", err)
	}
}

func BenchmarkWalk(b *testing.B) {
	files := tree{}
	for i := range 15000 {
		files[fmt.Sprintf("d%d/d%d/file%d.go", i%30, i%1500, i)] = ""
	}
	for i := range 100 {
		files[".gitignore"] += fmt.Sprintf("*.ext%d\n/out%d/\n", i, i)
	}
	w := open(b, files)
	root, _ := w.Resolve(".")
	b.ReportAllocs()
	for b.Loop() {
		check(b, w.Walk(b.Context(), root, func(workspace.Entry) error { return nil }))
	}
}
