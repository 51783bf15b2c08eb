package gitdir_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sayso/tools/gitdir"
)

func TestIndexHoldsWhatGitLists(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	for _, format := range []string{"sha1", "sha256"} {
		top := t.TempDir()
		git := func(args ...string) string {
			cmd := exec.Command("git", args...)
			cmd.Dir, cmd.Env = top, []string{"HOME=" + top, "GIT_CONFIG_NOSYSTEM=1"}
			output, err := cmd.CombinedOutput()
			if err != nil {
				t.Fatalf("git %s: %v\n%s", args[0], err, output)
			}
			return strings.TrimRight(string(output), "\n\x00")
		}
		git("init", "-q", "--template=", "--object-format="+format)
		id := git("hash-object", "-w", "--stdin")
		for _, name := range []string{"a", "a.b", "ab/c", "ab/d/" + strings.Repeat("long/", 900) + "e", "b c/é", "z"} {
			git("update-index", "--add", "--cacheinfo", "100644", id, name)
		}
		for _, step := range []string{"--index-version 2", "--skip-worktree a.b", "--index-version 4"} {
			git(append([]string{"update-index"}, strings.Fields(step)...)...)
			data, err := os.ReadFile(filepath.Join(top, ".git", "index"))
			x := gitdir.ParseIndex(data)
			if want := strings.Split(git("ls-files", "-z"), "\x00"); err != nil || !slices.Equal(x, want) {
				t.Fatalf("%s, %s: got %.20q (%v), want %.20q", format, step, x, err, want)
			}
			if !x.Has("a", false) || !x.Has("ab", true) || !x.Has("ab/d", true) || x.Has("ab", false) || x.Has("b", true) || x.Has("zz", true) {
				t.Errorf("%s, %s: Has is wrong", format, step)
			}
			for cut := range 400 {
				if x := gitdir.ParseIndex(data[:cut]); x != nil {
					t.Fatalf("%s, %s: cut at %d, it gave %.20q", format, step, cut, x)
				}
			}
		}
	}
}
