package diff_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"sayso/diffview/diff"
)

func put(t *testing.T, path string, f diff.File) {
	t.Helper()
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	switch {
	case err != nil, !f.Exists:
	case f.Mode&fs.ModeSymlink != 0:
		err = os.Symlink(string(f.Data), path)
	default:
		err = os.WriteFile(path, f.Data, f.Mode)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// get reads a file with the modes that git knows.
func get(path string) diff.File {
	if target, err := os.Readlink(path); err == nil {
		return link(target)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return diff.File{}
	}
	if info, err := os.Stat(path); err == nil && info.Mode()&0o100 != 0 {
		return withMode(string(data), 0o755)
	}
	return file(string(data))
}

func TestGitAppliesThePatchOfAnySelection(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs git, links and Unix file names")
	}
	random := rand.New(rand.NewPCG(7, 7))
	noise := make([]byte, 5000)
	for i := range noise {
		noise[i] = byte(random.Uint32())
	}
	changes := []diff.Change{{After: file("")}, {Before: file("")}, {Before: file("a"), After: withMode("a", 0o755)}, {After: file("\x00" + string(noise))}}
	for range 800 {
		d := diff.Compare(randomChange(random))
		changes = append(changes, diff.Change{Before: d.Before, After: d.Pick(randomSelection(random, d))})
	}
	names := []string{"%d.go", "sub dir/a b %d", "-%d", "café 你好 %d", "\"%d\\\t\n", "%d ", "b/%d b/x"}
	dir, patch := t.TempDir(), ""
	for i := range changes {
		changes[i].Path = fmt.Sprintf(names[i%len(names)], i)
		put(t, filepath.Join(dir, changes[i].Path), changes[i].Before)
		patch += diff.Compare(changes[i]).Patch()
	}
	git := exec.CommandContext(t.Context(), "git", "apply", "--whitespace=nowarn")
	git.Dir, git.Stdin = dir, strings.NewReader(strings.ToValidUTF8(patch, "?")) // as after a trip through JSON
	git.Env = []string{"HOME=" + t.TempDir(), "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(dir)}
	if out, err := git.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for _, c := range changes {
		if got := get(filepath.Join(dir, c.Path)); !got.Equal(c.After) {
			t.Errorf("got %s, want %s from\n%s", show(got), show(c.After), diff.Compare(c).Patch())
		}
	}
}

func TestAPatchOfLegacyTextCanStillBeRead(t *testing.T) {
	const want = "# @@ -1,2 +1,2 @@\n#  caf\ufffd\n# -n=1\n# +n=2\ndiff --git"
	if got := compare(file("caf\xe9\nn=1\n"), file("caf\xe9\nn=2\n")).Patch(); !strings.HasPrefix(got, want) {
		t.Errorf("got\n%s", got)
	}
}

func TestUnified(t *testing.T) {
	long := strings.Repeat("é", 1500)
	for _, c := range []struct {
		before, after diff.File
		maxLines      int
		want          string
	}{
		{lines("abcdefgh"), lines("AbcDefgh!"), 0, "@@ -1,5 +1,5 @@\n-a\n+A\n b\n c\n-d\n+D\n e\n@@ -8 +8,2 @@\n h\n+!\n"},
		{diff.File{}, lines("abcd"), 3, "@@ -0,0 +1,4 @@\n+a\n+b\n… 2 more changed lines\n"},
		{file("a"), file("a\n"), 0, "@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+a\n"},
		{file("a\r\n"), file("a\n"), 0, "\\ Line ends changed from CRLF to LF\n@@ -1 +1 @@\n-a\n+a\n"},
		{file(wide("a\r\n")), file(wide("b\r\n")), 0, "@@ -1 +1 @@\n-a\n+b\n"},
		{file(wide("a\n")), file("a\n"), 0, "\\ Encoding changed from UTF-16LE to UTF-8\n"},
		{file("a"), file("\xef\xbb\xbfa"), 0, "\\ Byte-order mark added\n"},
		{file("a"), withMode("a", 0o755), 0, "\\ Mode changed from -rw-r--r-- to -rwxr-xr-x\n"},
		{file("\x00"), file("\x00\x01"), 0, "\\ Binary content: 1 bytes before, 2 after\n"},
		{file(""), diff.File{}, 0, "\\ Empty file deleted\n"},
		{file(""), file("x" + long + "\n"), 9, "@@ -0,0 +1 @@\n+x" + long[:1998] + "… 1002 more bytes\n"},
		{file("a"), file("a"), 0, ""},
	} {
		if got := compare(c.before, c.after).Unified(1, c.maxLines); got != c.want {
			t.Errorf("got\n%s\nwant\n%s", got, c.want)
		}
	}
}
