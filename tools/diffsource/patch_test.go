package diffsource

import (
	"strings"
	"testing"
	"unicode/utf16"
)

func (p project) patch(text string, state State, warning string) Set {
	p.Helper()
	set, err := p.source("").Patch("x.patch", strings.NewReader(text))
	if err != nil {
		p.Fatal(err)
	}
	if warnings := strings.Join(set.Warnings, "\n"); set.State != state || !strings.Contains(warnings, warning) {
		p.Errorf("state %d and warnings %q for\n%s", set.State, warnings, text)
	}
	return set
}

const hunkOfF = "@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n"

func TestPatchesAsPeopleMakeAndSaveThem(t *testing.T) {
	p := newProject(t, `printf 'a\nb\nc\n' > f`)
	plain := "--- a/f\n+++ b/f\n" + hunkOfF
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"))) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, text := range []string{
		plain, "\ufeff" + plain, string(wide), strings.TrimSuffix(plain, "\n"), strings.ReplaceAll("diff --git a/f b/f\n"+plain, "\n", "\r\n"),
		"--- f.orig\t2026-01-01 00:00:00\n+++ f\t2026-01-02 00:00:00\n" + hunkOfF,
		"diff -ru old/f new/f\n--- old/f\n+++ new/f\n" + hunkOfF + "Only in new: g\n",
		"Try this:\n- one point\n```diff\n" + plain + "```\n- another\n",
		"--- f\n+++ f\n@@ -40,3 +40,3 @@\n a\n-b\n+B\n c\n",
		"--- f\n+++ f\n@@ -2 +2 @@\n-b\n+x\n--- f\n+++ f\n@@ -2 +2 @@\n-x\n+B\n",
	} {
		p.expect(p.patch(text, Proposed, ""), "f|a\nb\nc\n|a\nB\nc\n")
	}
	p.sh(`printf 'new\r\na\r\nb\r\nc\r\n' > f`)
	p.expect(p.patch(plain, Proposed, ""), "f|new\r\na\r\nb\r\nc\r\n|new\r\na\r\nB\r\nc\r\n")
	p.expect(p.patch("", Proposed, ""))
}

func TestACopyIsMadeFromWhatItsSourceWasBeforeThatCommit(t *testing.T) {
	p := newProject(t, `printf 'a\nb\nc\n' > f`)
	edit := "diff --git a/f b/f\n--- a/f\n+++ b/f\n" + hunkOfF
	copied := "diff --git a/f b/g\nsimilarity index 100%\ncopy from f\ncopy to g\n"
	next := "From " + strings.Repeat("1", 40) + " Mon Sep 17 00:00:00 2001\n\n"
	p.expect(p.patch(edit+copied, Proposed, ""), "f|a\nb\nc\n|a\nB\nc\n", "g|-|a\nb\nc\n")
	p.expect(p.patch(edit+next+copied, Proposed, ""), "f|a\nb\nc\n|a\nB\nc\n", "g|-|a\nB\nc\n")
}

func TestAPatchWithoutPrefixesKeepsItsFirstFolder(t *testing.T) {
	p := newProject(t, `mkdir d; echo a | tee f > d/f; save; echo b >> d/f; echo n > d/é; echo t > top; git add -A`)
	patch := p.sh("git diff --cached --no-prefix")
	p.sh("git reset -q --hard")
	p.expect(p.patch(patch, Proposed, ""), "d/f|a\n|a\nb\n", "d/é|-|n\n", "top|-|t\n")
}

func TestAHunkGoesToTheNearestPlace(t *testing.T) {
	p := newProject(t, `printf 'x\nxx\n1\n2\n3\nx\n' > f`)
	p.expect(p.patch("--- f\n+++ f\n@@ -4 +4 @@\n-x\n+y\n", Proposed, ""), "f|x\nxx\n1\n2\n3\nx\n|x\nxx\n1\n2\n3\ny\n")
	p.expect(p.patch("--- f\n+++ f\n@@ -2,0 +3 @@\n+y\n@@ -5,0 +7 @@\n+z\n", Proposed, ""), "f|x\nxx\n1\n2\n3\nx\n|x\nxx\ny\n1\n2\n3\nz\nx\n")
}

func TestAPatchThatDoesNotFitCanBeRead(t *testing.T) {
	p := newProject(t, "printf other > f")
	set := p.patch("--- a/f\n+++ b/f\n@@ -3,3 +3,3 @@\n a\n-b\n+B\n c\n--- /dev/null\n+++ b/g\n@@ -0,0 +1 @@\n+g\n", ReadOnly, "f: hunk 1 does not match near line 3")
	p.expect(set, "f|⋯\n⋯\na\nb\nc\n|⋯\n⋯\na\nB\nc\n", "g|-|g\n")
	p.patch("--- /dev/null\n+++ b/f\n@@ -0,0 +1 @@\n+g\n", ReadOnly, "f: it exists already")
	p.patch("diff --git a/f b/f\nindex 1234567..89abcde 100644\nBinary files a/f and b/f differ\n", ReadOnly, "f: ")
	p.patch("--- a/f\n+++ b/f\n@@ -999999999999 +999999999999 @@\n-a\n+b\n", ReadOnly, "f: ")
}

func TestAPatchCannotLeaveTheWorkspace(t *testing.T) {
	p := newProject(t, "mkdir in; ln -s .. in/up; ln -s ../secret in/link; printf 'a\nb\nc\n' > secret; git init -q in")
	for _, name := range []string{"b/../x", "../x", p.dir + "/x", "b/up/x", "b/.git/hooks/pre-commit", "b/.GIT/x", "b/d/../../x", "b/d/.git"} {
		set, err := p.source("in").Patch("x.patch", strings.NewReader("--- /dev/null\n+++ "+name+"\n@@ -0,0 +1 @@\n+x\n"))
		if err != nil || set.State != ReadOnly || len(set.Warnings) != 1 {
			t.Errorf("%s: %v, %+v", name, err, set)
		}
	}
	if set, err := p.source("in").Patch("x.patch", strings.NewReader("--- link\n+++ link\n"+hunkOfF)); err != nil || set.State != ReadOnly {
		t.Errorf("through a link: %v, %+v", err, set)
	}
}

func TestABrokenPatchIsNamed(t *testing.T) {
	p := newProject(t, "")
	const header = "--- a/f\n+++ b/f\n"
	for text, want := range map[string]string{
		header + "@@ -1,5 +1,5 @@\n a\n-b\n+B\n":        "line 4: fragment header miscounts",
		header + "@@ -1 +1 @@\n-a\n+A\n b\n-c\n+C\n":    "line 7: the hunk has more lines",
		header + hunkOfF + "@@\n-x\n+y\n":               "line 8: a hunk must start like",
		header + "@@\n-x\n+y\n":                         "line 3: a hunk must start like",
		hunkOfF:                                         "without file header",
		"diff --cc f\n" + header + "@@@ -1 -1 +1 @@@\n": "combined diff",
		"\x1b[1m--- a/f\x1b[m\n":                        "colour codes",
		"hello\n":                                       "no unified diff",
	} {
		_, err := p.source("").Patch("x.patch", strings.NewReader(text))
		if err == nil || !strings.Contains(err.Error(), "x.patch") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestWhatGitDiffPrintsIsKnownToBeApplied(t *testing.T) {
	p := newProject(t, `seq 20 > f; printf '\0' > bin; save; seq 21 > f; printf '\0\0' > bin`)
	set := p.patch(p.sh("git diff"), ReadOnly, "already")
	if len(set.Files) != 2 || string(set.Files[0].Before.Data) != p.sh("seq 20") || set.Files[1].StandIn == "" {
		t.Errorf("%+v", set.Files)
	}
}
