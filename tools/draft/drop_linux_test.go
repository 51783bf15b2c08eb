package draft

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"sayso/diffview/diff"
)

func TestDropShowsTheRealFilesAndKeepsTheRest(t *testing.T) {
	f := newFixture(t, files{"a": "1", "b": "2", "gone/a": "3", "gone/b": "4", "gone/sub/c": "5", "redone/a": "6", "redone/b": "7"})
	f.run("echo x | tee a > b; rm -r gone redone; mkdir -p redone new/deep; echo x | tee redone/a > new/deep/a")
	writeFiles(t, f.root, files{"b": "user"})
	must(t, f.Drop([]string{"a", "gone/a", "redone/a", "new/deep/a", "unknown"}))
	f.reopen()
	f.wantOutput("find . | sort | xargs; cat a gone/a redone/a", ". ./a ./b ./gone ./gone/a ./redone ./redone/a\n136")
	if leftOut := f.wantChanges("b: 2 → x", "gone/b: 4 → <none>", "gone/sub/c: 5 → <none>", "redone/b: 7 → <none>"); leftOut != "" {
		t.Errorf("left out: %s", leftOut)
	}
}

func TestDropRefusesWhatCannotShow(t *testing.T) {
	f := newFixture(t, files{"file": "1", "dir/a": "2"})
	f.run("rm -r file dir; mkdir file; echo x | tee dir > file/x")
	for _, name := range []string{"file", "dir/a"} {
		wantIn(t, fmt.Sprint(f.Drop([]string{name})), name+" cannot be dropped")
	}
	must(t, f.Drop([]string{"dir", "file/x"}))
	f.wantChanges("dir/a: 2 → <none>", "file: 1 → <none>")
	must(t, f.Drop([]string{"dir/a", "file"}))
	f.wantChanges()
	f.wantOutput("cat file dir/a", "12")
}

// TestDropLeavesExactlyTheOtherChanges drops files one by one, as they are or after they were applied.
func TestDropLeavesExactlyTheOtherChanges(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	names := []string{"a", "b", "a/a", "a/b", "b/a", "a/a/a", "c"}
	for round := range 12 {
		f := newFixture(t, files{"a/a/a": "1", "a/a/b": "1", "a/b": "2", "b/a": "3", "c": "4"})
		script := "set +e"
		for range 4 {
			step := []string{"; rm -rf %s", "; rm -rf %s; echo x > %[1]s", "; rm -rf %s; mkdir -p %[1]s; echo y > %[1]s/b"}[random.IntN(3)]
			script += fmt.Sprintf(step, names[random.IntN(len(names))])
		}
		f.try(script, false)
		want, _, err := f.Changes()
		must(t, err)
		for range 2 * len(want) {
			if len(want) == 0 {
				break
			}
			i := random.IntN(len(want))
			if round%2 == 0 && f.options.Workspace.Commit(want[i:i+1]) != nil {
				continue
			}
			if f.Drop([]string{want[i].Path}) == nil {
				onDisk, err := f.options.Workspace.Load(want[i].Path)
				must(t, err)
				f.wantView(want[i].Path, textOf(onDisk))
				want = slices.Delete(want, i, i+1)
			}
			if random.IntN(3) == 0 {
				f.run("true")
			}
			got, _, err := f.Changes()
			must(t, err)
			same := func(a, b diff.Change) bool {
				return a.Path == b.Path && a.Before.Equal(b.Before) && a.After.Equal(b.After)
			}
			if !slices.EqualFunc(got, want, same) {
				t.Fatalf("after %q the changes are %v, want %v", script, got, want)
			}
		}
	}
}
