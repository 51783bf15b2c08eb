package workspace_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sayso/tools/workspace"
)

type tree map[string]string

// open makes a project in a scratch home. Names may start with "../".
func open(t testing.TB, files tree) *workspace.Workspace {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(home, ".gitconfig"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	root := filepath.Join(home, "project")
	check(t, os.Mkdir(root, 0o755))
	w := reopen(t, root)
	save(t, w, files)
	return w
}

func reopen(t testing.TB, root string) *workspace.Workspace {
	t.Helper()
	w, err := workspace.Open(root, workspace.Options{Recovery: filepath.Join(root, "../recovery"), Exclude: []string{"own-data"}})
	check(t, err)
	return w
}

func at(w *workspace.Workspace, name string) string { return filepath.Join(w.Root(), name) }

func save(t testing.TB, w *workspace.Workspace, files tree) {
	t.Helper()
	for name, content := range files {
		check(t, os.MkdirAll(filepath.Dir(at(w, name)), 0o755))
		check(t, os.WriteFile(at(w, name), []byte(content), 0o644))
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOpenNeedsFolders(t *testing.T) {
	w := open(t, tree{"f": ""})
	for _, name := range []string{"f", "nowhere"} {
		_, rootErr := workspace.Open(at(w, name), workspace.Options{})
		for _, err := range []error{rootErr, w.AddDir(name)} {
			if err == nil || !strings.Contains(err.Error(), at(w, name)) {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

// anyCase is a layer that finds names as a case-insensitive file system does, given that they are stored in lower case.
type anyCase struct{ root string }

func (l anyCase) Locate(abs string) (string, bool) {
	return l.root + strings.ToLower(abs[len(l.root):]), true
}

func (l anyCase) ReadDir(abs string) ([]fs.DirEntry, error) {
	actual, _ := l.Locate(abs)
	return os.ReadDir(actual)
}

func TestAFileHasOneNameWhereCaseIsIgnored(t *testing.T) {
	w := open(t, tree{"secrets/.env": "", "été": ""})
	view := w.Through(anyCase{w.Root()})
	for name, want := range map[string]string{"SECRETS/.Env": "secrets/.env", "Secrets/New": "secrets/New", "ÉTÉ": "été"} {
		if p, err := view.Resolve(name); err != nil || p.Name != want {
			t.Errorf("%s is %q (%v), want %q", name, p.Name, err, want)
		}
	}
}

func TestGitsFolderIsClosedUnderAnyName(t *testing.T) {
	w := open(t, tree{".git": "gitdir: .bare\n", ".bare/config": ""})
	for _, name := range []string{".bare/config", "GIT~1/config", ".git::$INDEX_ALLOCATION/x", ".g\u200cit/x"} {
		if _, err := w.ResolveForWrite(name); !errors.As(err, new(*workspace.BoundaryError)) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestCharset(t *testing.T) {
	scratch := open(t, tree{
		"../.editorconfig":     "[*]\ncharset = big5\n",
		".editorconfig":        "\ufeffroot = true\r\n[*.{c,h}]\r\nCharset = Latin1\r\n[/lib/**.txt]\r\ncharset=gbk\r\n[*.go]\r\ncharset=utf-8\r\n[*.odd]\r\ncharset=nonsense",
		"nested/.editorconfig": "[*.c]\ncharset = shift_jis\n",
		"unicode.c":            "é", "ascii.c": "e", "lib/unicode.txt": "中文", "lib/by-chance.txt": "\xd2\xbb",
	})
	w, err := workspace.Open(scratch.Root(), workspace.Options{Charset: "koi8-r"})
	check(t, err)
	for name, want := range map[string]string{
		"a.c": "latin1", "nested/deep/a.h": "latin1", "nested/a.c": "shift_jis", "lib/a.txt": "gbk", "lib/x/a.txt": "gbk",
		"a.txt": "koi8-r", "a.odd": "koi8-r", "a.go": "", "unicode.c": "", "ascii.c": "latin1",
		"lib/unicode.txt": "", "lib/by-chance.txt": "gbk",
	} {
		if got := w.Charset(name); got != want {
			t.Errorf("%s has %q, want %q", name, got, want)
		}
	}
}

func TestBranch(t *testing.T) {
	for want, files := range map[string]tree{
		"fix/cart": {"../.git/HEAD": "ref: refs/heads/fix/cart\n"},
		"0123abcd": {".git": "gitdir: ../linked\n", "../linked/HEAD": "0123abcd4567\n"},
	} {
		if got := open(t, files).Branch(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
