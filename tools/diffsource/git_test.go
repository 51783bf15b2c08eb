package diffsource

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"sayso/diffview/diff"
	"sayso/tools/workspace"
)

// project is a real repository, with no settings but its own.
type project struct {
	*testing.T
	dir string
	env []string
}

func newProject(t *testing.T, script string) project {
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
	t.Parallel()
	p := project{t, t.TempDir(), []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=a", "GIT_AUTHOR_EMAIL=a@example.com", "GIT_COMMITTER_NAME=a", "GIT_COMMITTER_EMAIL=a@example.com"}}
	p.sh("git init -q -b main; " + script)
	return p
}

func (p project) sh(script string) string {
	p.Helper()
	cmd := exec.Command("sh", "-ec", `umask 022; save() { git add -A; git commit -qm "${1:-saved}"; }; `+script)
	cmd.Dir = p.dir
	cmd.Env = p.env
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		p.Fatalf("%s: %v\n%s", script, err, &stderr)
	}
	return string(out)
}

func (p project) source(folder string) Source {
	ws, err := workspace.Open(filepath.Join(p.dir, folder), workspace.Options{})
	if err != nil {
		p.Fatal(err)
	}
	return Source{ws, p.env}
}

func (p project) named(word string) Set {
	p.Helper()
	set, err := p.source("").Named(p.Context(), word)
	if err != nil {
		p.Fatal(err)
	}
	return set
}

func side(f diff.File) string {
	switch {
	case !f.Exists:
		return "-"
	case f.Mode&fs.ModeSymlink != 0:
		return "@" + string(f.Data)
	case f.Mode != 0o644:
		return fmt.Sprintf("%o:%s", f.Mode, f.Data)
	}
	return string(f.Data)
}

// expect compares a set, in any order, with lines of the form path|before|after.
func (p project) expect(set Set, want ...string) {
	p.Helper()
	var got []string
	for _, f := range set.Files {
		got = append(got, f.Path+"|"+side(f.Before)+"|"+side(f.After))
	}
	slices.Sort(got)
	if !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		p.Errorf("got %q\nwant %q\nwarnings %q", got, want, set.Warnings)
	}
}

const (
	oddFiles = `printf a > edited; printf b > gone; printf c > run; printf '\0\1' > bin; ln -s edited link; printf d > retyped; printf same > touched
		printf e > ' é "q" *'; printf f > 'new
line'; printf 'x\r\n' > crlf; printf 'one\ntwo\n' > moved; echo ignored > .gitignore; save`
	oddChanges = `printf A > edited; rm gone; chmod +x run; printf '\0\2' > bin; rm link retyped; ln -s run link; ln -s run retyped; touch -t 200001010000 touched
		printf E > ' é "q" *'; printf F > 'new
line'; printf 'X\r\n' > crlf; mkdir d; mv moved d/moved; : > ./-empty; printf i > ignored`
)

var oddDiff = []string{"edited|a|A", "gone|b|-", "run|c|755:c", "bin|\x00\x01|\x00\x02", "link|@edited|@run", "retyped|d|@run", ` é "q" *|e|E`,
	"new\nline|f|F", "crlf|x\r\n|X\r\n", "moved|one\ntwo\n|-", "d/moved|-|one\ntwo\n", "-empty|-|"}

func TestEveryFormGivesTheSameChanges(t *testing.T) {
	p := newProject(t, oddFiles+"; "+oddChanges)
	index := p.sh("cksum .git/index")
	p.expect(p.named(""), oddDiff...)
	if p.sh("cksum .git/index") != index {
		t.Error("the index was written")
	}
	p.expect(p.named(Staged))
	p.sh("git add -A")
	p.expect(p.named(""), oddDiff...)
	p.expect(p.named(Staged), oddDiff...)
	p.sh("save 'the odd ones'; git tag -am tag v1")
	for _, word := range []string{"HEAD", "v1", ":/odd", "HEAD~..", "HEAD~...HEAD"} {
		p.expect(p.named(word), oddDiff...)
	}
	patch := p.sh("git format-patch --stdout -1")
	applied := p.patch(patch, ReadOnly, "already")
	p.expect(applied, oddDiff...)
	p.sh("git checkout -q HEAD~")
	p.expect(p.patch(patch, Proposed, ""), oddDiff...)
}

func TestBeforeTheFirstCommit(t *testing.T) {
	p := newProject(t, "printf a > staged; git add staged; printf b > untracked")
	p.expect(p.named(""), "staged|-|a", "untracked|-|b")
	p.expect(p.named(Staged), "staged|-|a")
	p.sh("git commit -qm first")
	p.expect(p.named("HEAD"), "staged|-|a")
}

func TestRangesAndMerges(t *testing.T) {
	p := newProject(t, "printf 0 > base; save; git checkout -qb topic; printf t > t; save; git checkout -q main; printf m > m; save; : > topic")
	p.expect(p.named("main..topic"), "m|m|-", "t|-|t")
	p.expect(p.named("main...topic"), "t|-|t")
	p.expect(p.named("topic"), "t|-|t")
	p.sh("git merge -q topic")
	p.expect(p.named("HEAD"), "t|-|t")
}

func TestAWordThatNamesNothingIsNamed(t *testing.T) {
	p := newProject(t, "printf a > a; save")
	for word, want := range map[string]string{"nope": "nope is not", "HEAD..nope": "nope is not", "HEAD:a": "HEAD:a is not", "HEAD~9": "HEAD~9 is not",
		"--output=x": "--output=x is not", "lost.patch": "no patch file lost.patch", "a": "patch a: it holds no unified diff"} {
		if _, err := p.source("").Named(t.Context(), word); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", word, err)
		}
	}
}

func TestConvertedLineEndsAreNoChange(t *testing.T) {
	p := newProject(t, `printf 'crlf* eol=crlf\ninput text\n' > .gitattributes; for f in crlf crlf-gone crlf-saved-as-lf input raw; do printf 'a\nb\n' > $f; done; save
		for f in crlf input raw; do printf 'a\r\nB\r\n' > $f; done; printf 'a\nB\n' > crlf-saved-as-lf; rm crlf-gone`)
	p.expect(p.named(""), "crlf|a\r\nb\r\n|a\r\nB\r\n", "input|a\r\nb\r\n|a\r\nB\r\n", "raw|a\nb\n|a\r\nB\r\n", "crlf-saved-as-lf|a\nb\n|a\nB\n", "crlf-gone|a\r\nb\r\n|-")
}

func TestModesThatGitDoesNotKeepStay(t *testing.T) {
	p := newProject(t, "printf a > private; printf a > run; save; printf b > private; chmod 600 private; chmod 700 run")
	p.expect(p.named(""), "private|600:a|600:b", "run|600:a|700:a")
	p.sh("git config core.fileMode false")
	p.expect(p.named(""), "private|600:a|600:b")
}

func TestSubmodulesAndLargeFilesStandIn(t *testing.T) {
	p := newProject(t, `git init -q sub; (cd sub; : > a; save); printf a > big; save; (cd sub; : > b; save); git init -q nested`)
	if err := os.Truncate(filepath.Join(p.dir, "big"), workspace.MaxFileSize+1); err != nil {
		t.Fatal(err)
	}
	ids := strings.Fields(p.sh("cd sub; git rev-parse HEAD~ HEAD"))
	set := p.named("")
	p.expect(set, fmt.Sprintf("sub|Subproject commit %s\n|Subproject commit %s\n", ids[0], ids[1]), "big|a|20971521 bytes\n")
	if set.Files[0].StandIn != largeFile || set.Files[1].StandIn != submodule || len(set.Warnings) != 1 || !strings.Contains(set.Warnings[0], "nested") {
		t.Errorf("%q, %q, %q", set.Files[0].StandIn, set.Files[1].StandIn, set.Warnings)
	}
	p.sh("git add sub")
	p.expect(p.named(Staged), fmt.Sprintf("sub|Subproject commit %s\n|Subproject commit %s\n", ids[0], ids[1]))
}

func TestFromAFolderOfTheRepository(t *testing.T) {
	p := newProject(t, "mkdir in; printf a > in/a; printf b > b; save; printf A > in/a; printf B > b")
	set, err := p.source("in").Named(t.Context(), "")
	if p.expect(set, "a|a|A"); err != nil || len(set.Warnings) != 1 {
		t.Errorf("%v, %q", err, set.Warnings)
	}
	p.sh("save; git diff HEAD HEAD~ -- in > top.patch; git diff --relative=in HEAD HEAD~ > relative.patch")
	for word, want := range map[string][]string{"HEAD": {"a|a|A", "../b|b|B"}, "../top.patch": {"a|A|a"}, "../relative.patch": {"a|A|a"}} {
		set, _ = p.source("in").Named(t.Context(), word)
		p.expect(set, want...)
	}
}

func TestAttributesCountAsTheyWereBefore(t *testing.T) {
	p := newProject(t, `mkdir gen; printf '*.pb.go linguist-generated\r\n"a b" linguist-generated=true\ngen/** linguist-generated\n' > .gitattributes
		echo 'own -linguist-generated' > gen/.gitattributes; save
		echo 'sly linguist-generated' > .gitattributes; for f in x.pb.go 'a b' gen/x gen/own sly; do echo x > "$f"; done`)
	check := func(set Set) {
		got := map[string]bool{}
		for _, f := range set.Files {
			if f.Generated != nil {
				got[f.Path] = *f.Generated
			}
		}
		if fmt.Sprint(got) != "map[a b:true gen/own:false gen/x:true x.pb.go:true]" {
			t.Errorf("%s: %v", set.Title, got)
		}
	}
	check(p.named(""))
	patch := p.sh("save; git show")
	check(p.named("HEAD"))
	p.sh("git checkout -q HEAD~")
	check(p.patch(patch, Proposed, ""))
}
