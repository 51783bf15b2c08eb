package draft

import (
	"os"
	"path/filepath"
	"testing"
)

const commitAll = "git init -q; git add -A; git commit -qm first"

func TestGitWorksWhereverTheRepositoryKeepsItsFiles(t *testing.T) {
	needs(t, "git")
	for _, root := range []string{"main", "main/pkg", "linked", "linked/pkg"} {
		t.Run(root, func(t *testing.T) {
			home := scratch(t)
			whole := fixtureAt(t, home, home+"/main", files{"a": "1\n", "pkg/a": "1\n", "top.key": "KEY\n", "pkg/test.key": "KEY\n"})
			whole.runForReal(commitAll + "; git worktree add -q ../linked")
			whole.Close()
			before := snapshot(t, whole.root)

			f := fixtureAt(t, home, filepath.Join(home, root), nil)
			f.wantOutput("git status --short; git diff; find . -name '*.key' -exec cat {} +", "")
			if leftOut := f.wantChanges(); leftOut != "" {
				t.Errorf("looking changed something: %s", leftOut)
			}
			f.wantOutput("echo 2 > a; git stash -q; cat a; git stash pop -q; git commit -qam second; git show --format=%s --shortstat",
				"1\nsecond\n\n 1 file changed, 1 insertion(+), 1 deletion(-)")
			f.wantOutput("git status --short; git log --format=%s", "second\nfirst")
			wantIn(t, f.wantChanges("a: 1 → 2"), ".git")
			wantTree(t, snapshot(t, whole.root), before)

			must(t, f.Discard())
			f.wantOutput("git log --format=%s", "first")
		})
	}
}

func TestADraftSeesWhatTheUserCommitsMeanwhile(t *testing.T) {
	needs(t, "git")
	f := newFixture(t, files{"a": "1", "test.key": "KEY"})
	f.runForReal(commitAll)
	f.wantOutput("touch new; git status --short", "?? new")
	f.runForReal("echo 2 > a; git commit -qam second")
	f.wantOutput("git status --short", "?? new")
}

func TestAGitFileCannotBringAMaskedFolderIntoView(t *testing.T) {
	f := newFixture(t, nil).needsOverlay()
	writeFiles(t, f.home, files{".ssh/id": "KEY"})
	must(t, os.WriteFile(f.root+"/.git", []byte("gitdir: ../.ssh"), 0o644))
	f.reopen()
	f.wantOutput("ls ../.ssh", "")
}
