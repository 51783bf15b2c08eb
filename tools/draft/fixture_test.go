package draft

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sayso/diffview/diff"
	"sayso/tools/blob"
	"sayso/tools/fspath"
	"sayso/tools/sandbox"
	"sayso/tools/workspace"
)

// roles are the programs that the test binary can stand in for, by the name in its first argument.
var roles = map[string]func(args []string) error{}

func TestMain(m *testing.M) {
	sandbox.Main()
	if len(os.Args) > 1 && roles[os.Args[1]] != nil {
		if err := roles[os.Args[1]](os.Args[2:]); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		return
	}
	os.Exit(m.Run())
}

type files map[string]string

// fixture is a project and a home folder, under a name that mount options would trip over.
type fixture struct {
	t          testing.TB
	home, root string
	options    Options
	env        []string
	*Draft
}

func scratch(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "sayso-draft-") //nolint:usetesting // t.TempDir cannot remove what an overlay leaves
	must(t, err)
	t.Cleanup(func() { must(t, fspath.RemoveAll(dir)) })
	return fspath.Resolved(dir)
}

func newFixture(t testing.TB, content files) *fixture {
	name := "a b,c"
	if filepath.Separator == '/' {
		name += `:d\é`
	}
	home := filepath.Join(scratch(t), name)
	return fixtureAt(t, home, filepath.Join(home, "project"), content)
}

func fixtureAt(t testing.TB, home, root string, content files) *fixture {
	t.Helper()
	must(t, os.MkdirAll(root, 0o755))
	writeFiles(t, root, content)
	data := filepath.Join(home, ".local", "share", "sayso")
	w, err := workspace.Open(root, workspace.Options{Exclude: []string{data}})
	must(t, err)
	f := &fixture{t: t, home: home, root: root, options: Options{
		Workspace: w, Blobs: blob.Open(filepath.Join(data, "blobs")),
		Dir: filepath.Join(data, "drafts", "one"), CacheDir: filepath.Join(data, "caches"),
		Hidden: []string{data, filepath.Join(home, ".config", "sayso")},
		Secret: func(name string) bool { return filepath.Base(name) == ".env" || filepath.Ext(name) == ".key" },
	}}
	f.env = []string{
		"HOME=" + home, "PATH=" + os.Getenv("PATH"), "LC_ALL=C", "GIT_CONFIG_NOSYSTEM=1", "GIT_OPTIONAL_LOCKS=0", "GORACE=atexit_sleep_ms=0",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
	f.reopen()
	return f
}

func (f *fixture) reopen() {
	f.t.Helper()
	if f.Draft != nil {
		f.Close()
	}
	var err error
	f.Draft, err = Open(f.options)
	must(f.t, err)
	f.t.Cleanup(f.Close)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFiles(t testing.TB, dir string, content files) {
	t.Helper()
	for name, text := range content {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
}

// gone stands for a file's absence in edits and expectations.
const gone = "<none>"

func (f *fixture) edit(name, text string) diff.Change {
	f.t.Helper()
	before, err := f.View().Load(name)
	must(f.t, err)
	c := diff.Change{Path: name, Before: before, After: diff.File{Data: []byte(text), Mode: 0o644, Exists: text != gone}}
	if before.Exists {
		c.After.Mode = before.Mode
	}
	return c
}

// put writes through the draft as a file tool would.
func (f *fixture) put(name, text string) {
	f.t.Helper()
	must(f.t, f.Put([]diff.Change{f.edit(name, text)}))
	_, err := f.Stat()
	must(f.t, err)
}

func textOf(file diff.File) string {
	if !file.Exists {
		return gone
	}
	return string(file.Data)
}

func (f *fixture) wantView(name, want string) {
	f.t.Helper()
	file, err := f.View().Load(name)
	must(f.t, err)
	if got := textOf(file); got != want {
		f.t.Errorf("the view has %s as %q, want %q", name, got, want)
	}
}

// wantChanges takes each change as "path: before → after", and returns what was left out.
func (f *fixture) wantChanges(want ...string) string {
	f.t.Helper()
	stat, err := f.Stat()
	must(f.t, err)
	changes, leftOut, err := f.Changes()
	must(f.t, err)
	size := Stat{Files: len(changes), Stuck: stat.Stuck, Git: strings.Contains(strings.Join(leftOut, ""), "under .git")}
	var got []string
	for _, c := range changes {
		size.Added += diff.Compare(c).Added
		size.Removed += diff.Compare(c).Removed
		got = append(got, fmt.Sprintf("%s: %s → %s", c.Path, strings.TrimSpace(textOf(c.Before)), strings.TrimSpace(textOf(c.After))))
	}
	if stat != size {
		f.t.Errorf("Stat is %+v, but the changes come to %+v", stat, size)
	}
	if !slices.Equal(got, want) {
		f.t.Errorf("changes are %q, want %q; left out: %q", got, want, leftOut)
	}
	return strings.Join(leftOut, "\n")
}

func (f *fixture) wantStuck(want int) {
	f.t.Helper()
	if stat, err := f.Stat(); err != nil || stat.Stuck != want {
		f.t.Errorf("Stat is %+v, %v; want %d stuck", stat, err, want)
	}
}

func wantIn(t testing.TB, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is missing from %q", part, got)
		}
	}
}

// snapshot gives the mode and content of every file and link below dir.
func snapshot(t testing.TB, dir string) files {
	t.Helper()
	all := files{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		must(t, err)
		content, err := os.Readlink(path)
		if err != nil {
			data, err := os.ReadFile(path)
			must(t, err)
			content = string(data)
		}
		all[filepath.ToSlash(path[len(dir)+1:])] = fmt.Sprint(info.Mode(), " ", content)
		return nil
	}))
	return all
}

func wantTree(t testing.TB, got, want files) {
	t.Helper()
	all := maps.Clone(got)
	maps.Copy(all, want)
	for name := range all {
		if got[name] != want[name] {
			t.Errorf("%s is %.60q, want %.60q", name, got[name], want[name])
		}
	}
}
