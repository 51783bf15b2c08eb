//go:build unix

package tools_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"sayso/tools/workspace"
)

func TestBoundaryHoldsForEveryTool(t *testing.T) {
	p := newProject(t, tree{"../outside/x": "a", "../project-twin/x": "a", ".git/config": "a"})
	outside := p.abs("../outside")
	check(t, os.Symlink(outside, p.abs("out")))
	check(t, os.Symlink("../outside/new", p.abs("dangling")))
	check(t, os.Symlink(".git", p.abs("alias")))
	for name, resolved := range map[string]string{
		"../outside/x": outside + "/x", outside + "/x": outside + "/x", "out/x": outside + "/x", "out/new/y": outside + "/new/y",
		"dangling": outside + "/new", "missing/../out/x": outside + "/x", "out/../y": p.abs("../y"), "~/outside/x": outside + "/x",
		"../project-twin/x": p.root + "-twin/x",
	} {
		for _, tool := range []string{"read_file", "write_file", "edit_file", "list_files", "glob", "grep"} {
			args := arguments{"path": name, "content": "b", "old_string": "a", "new_string": "b", "pattern": "x"}
			wantParts(t, p.call(tool, args), "[permission] "+resolved+" is outside")
		}
	}
	for _, name := range []string{".git/config", ".git", "alias/config", ".GIT/hooks/x", "sub/.git/x", ".git./x"} {
		wantParts(t, p.write(name, "b"), "[permission] ", ".git")
		wantParts(t, p.edit(name, "a", "b"), "[permission] ", ".git")
	}
	wantText(t, p.read(".git/config"), "1: a")
	wantParts(t, p.call("grep", arguments{"pattern": "a"}), "No matches")

	check(t, p.env.Workspace.AddDir("../outside"))
	wantParts(t, p.edit("out/x", "a", "b"), "Edited "+outside+"/x")
	p.accept()
	p.wantFile("../outside/x", "b")
	wantText(t, p.call("grep", arguments{"pattern": "b", "path": "out"}), outside+"/x:1:b")
}

func TestOddNamesWorkInEveryTool(t *testing.T) {
	for _, name := range []string{"..notes", "-rf", "a b/c d.txt", "été/中文.md", ".github/x", "~x", strings.Repeat("n", 255)} {
		p := newProject(t, nil)
		wantParts(t, p.write(name, "a\n"), "Created "+name)
		p.accept()
		wantParts(t, p.edit(p.abs(name), "a", "b"), "Edited "+name)
		p.accept()
		wantText(t, p.read(name), "1: b")
		wantText(t, p.call("grep", arguments{"pattern": "b"}), name+":1:b")
		wantText(t, p.call("glob", arguments{"pattern": "**"}), name)
		wantText(t, p.call("list_files", arguments{"path": filepath.Dir(name)}), filepath.Base(name))
	}
}

func TestLinksStayLinks(t *testing.T) {
	p := newProject(t, tree{"real": "a b c"})
	check(t, os.Symlink("real", p.abs("soft")))
	check(t, os.Link(p.abs("real"), p.abs("hard")))
	check(t, os.Symlink("loop", p.abs("loop")))
	p.edit("soft", "a", "1")
	p.edit("hard", "c", "3")
	p.accept()
	if target, err := os.Readlink(p.abs("soft")); err != nil || target != "real" {
		t.Errorf("the link leads to %q: %v", target, err)
	}
	p.wantFile("real", "1 b 3")
	p.wantFile("hard", "1 b 3")
	wantParts(t, p.read("loop"), "[tool] ", "loop of symbolic links")
}

func TestPipesAreNotWaitedOn(t *testing.T) {
	p := newProject(t, tree{"f": "a"})
	for _, name := range []string{"pipe", ".gitignore", ".editorconfig"} {
		check(t, syscall.Mkfifo(p.abs(name), 0o644))
	}
	for _, got := range []string{p.read("pipe"), p.write("pipe", "a"), p.edit("pipe", "a", "b"), p.call("grep", arguments{"pattern": "a", "path": "pipe"})} {
		wantParts(t, got, "[tool] pipe is a named pipe")
	}
	wantText(t, p.call("grep", arguments{"pattern": "a"}), "f:1:a")
	wantParts(t, p.edit("f", "a", "b"), "Edited")
	wantParts(t, p.call("list_files", nil), "pipe (named pipe)")
}

// swap is a layer that shows another folder in place of the root.
type swap struct{ root, other string }

func (s swap) Locate(abs string) (string, bool) {
	actual := s.other + strings.TrimPrefix(abs, s.root)
	_, err := os.Lstat(actual)
	return actual, err == nil
}

func (s swap) ReadDir(abs string) ([]fs.DirEntry, error) {
	actual, _ := s.Locate(abs)
	return os.ReadDir(actual)
}

func TestEveryToolSeesALayer(t *testing.T) {
	p := newProject(t, tree{
		"gone": "é", "f": "disk", ".gitignore": "new/\n",
		"../layer/f": "\xe9\n", "../layer/new/g": "é\n", "../layer/hidden": "é\n",
		"../layer/.gitignore": "hidden\n.*\n", "../layer/.editorconfig": "[f]\ncharset=latin1\n",
	})
	check(t, os.Symlink("new", p.abs("../layer/link")))
	p.env.Workspace = p.env.Workspace.Through(swap{p.root, p.abs("../layer")})
	p.env.Staged = workspace.NewStaged(p.env.Workspace)
	wantText(t, p.read("link/g"), "1: é")
	wantParts(t, p.read("gone"), "does not exist")
	wantText(t, p.call("grep", arguments{"pattern": "é"}), "f:1:é\nnew/g:1:é")
	wantText(t, p.call("glob", arguments{"pattern": "**"}), "f\nlink\nnew/g")
	wantParts(t, p.call("list_files", nil), "f\nlink@\nnew/")
	wantParts(t, p.edit("f", "é", "à"), "Edited")
	wantParts(t, p.write("gone", "x"), "Created")
	if err := p.env.Workspace.Commit(p.env.Staged.Changes()); err == nil {
		t.Error("a view wrote to the disk")
	}
}
