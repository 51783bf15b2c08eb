package draft

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"sayso/diffview/diff"
	"sayso/tools/blob"
	"sayso/tools/fspath"
	"sayso/tools/workspace"
)

func TestAcceptingEverythingEqualsRunningForReal(t *testing.T) {
	needs(t, "git")
	project := files{
		"edit": "a\r\nb\n", "remove": "1", "rename": "2", "run.sh": "3", "touched": "4", "to-dir": "5", "to-link": "6",
		"tree/a": "7", "tree/sub/b": "8", "moved/a": "9", "redone/old": "10", "redone/same": "11", "to-file/a": "12",
	}
	steps := []string{
		`sed -i s/b/c/ edit; rm remove; mv rename renamed; chmod 755 run.sh; touch touched`,
		`rm -r tree; mv moved elsewhere; rm -r redone; mkdir redone; printf 11 > redone/same; echo x > redone/new`,
		`rm to-dir; mkdir to-dir; echo x > to-dir/a; rm -r to-file; echo x > to-file; ln -sf edit to-link`,
		`printf '\0\377' > "$(printf 'odd \377,name')"; echo x > brief; git add -A; git commit -qm second; rm brief`,
	}
	drafted, direct := newFixture(t, project), newFixture(t, project)
	for _, f := range []*fixture{drafted, direct} {
		f.runForReal("git init -q; git add -A; git commit -qm first")
	}
	before := snapshot(t, drafted.root)
	for _, step := range steps {
		drafted.run(step)
		direct.runForReal(step)
	}
	drafted.wantOutput("git log --format=%s", "second\nfirst")
	wantTree(t, snapshot(t, drafted.root), before)

	_, leftOut, err := drafted.Changes()
	must(t, err)
	drafted.reopen()
	changes, _, err := drafted.Changes()
	must(t, err)
	if len(leftOut) != 1 || !strings.Contains(leftOut[0], ".git") {
		t.Errorf("left out: %q", leftOut)
	}
	must(t, drafted.options.Workspace.Commit(changes))
	wantTree(t, withoutGit(snapshot(t, drafted.root)), withoutGit(snapshot(t, direct.root)))
}

// TestRandomStepsMatchARealTree mixes commands and edits, and compares what the view, a command and the changes make of them.
func TestRandomStepsMatchARealTree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	names := []string{"a", "b", "a/a", "a/b", "b/a", "a/a/a", "a/a/b", "c"}
	pick := func() string { return names[random.IntN(len(names))] }
	const listing = `find . -type f -exec grep -H '' {} + | sort`
	for range 4 {
		project := files{"a/a/a": "1", "a/b": "2", "b/a": "3", "c": "4"}
		drafted, direct := newFixture(t, project), newFixture(t, project)
		var history []string
		for step := range 10 {
			name := pick()
			script := []string{
				"rm -rf " + name, "mkdir -p " + name, fmt.Sprintf("echo %d >> %s", step, name),
				fmt.Sprintf("rm -rf %s; mkdir -p %[1]s; echo %d > %[1]s/b", name, step), "rm -rf x; mv " + name + " x", "", "",
			}[random.IntN(7)]
			if script != "" {
				drafted.try(script, false)
				_ = direct.command(script).Run()
			} else if c := direct.edit(name, []string{gone, fmt.Sprintln(step)}[random.IntN(2)]); !c.Empty() && !fspath.IsFolder(filepath.Join(direct.root, name)) &&
				os.MkdirAll(filepath.Dir(filepath.Join(direct.root, name)), 0o755) == nil {
				script = fmt.Sprintf("put %s %q", name, textOf(c.After))
				must(t, drafted.Put([]diff.Change{c}))
				must(t, os.RemoveAll(filepath.Join(direct.root, name)))
				if c.After.Exists {
					writeFiles(t, direct.root, files{name: string(c.After.Data)})
				}
			}
			history = append(history, script)
			if got, want := drafted.viewNames(), direct.viewNames(); !slices.Equal(got, want) {
				t.Fatalf("after %q the view lists %q, want %q", history, got, want)
			}
		}
		want, _ := direct.command(listing).Output()
		drafted.wantOutput(listing, strings.TrimSpace(string(want)))
		changes, _, err := drafted.Changes()
		must(t, err)
		must(t, drafted.options.Workspace.Commit(changes))
		if wantTree(t, snapshot(t, drafted.root), snapshot(t, direct.root)); t.Failed() {
			t.Fatalf("after %q", history)
		}
	}
}

func TestToolsAndCommandsShareOneDraft(t *testing.T) {
	f := newFixture(t, files{"a": "old", "b": "old", "c": "old", "dir/old": "old"})
	f.put("a", "tool")
	f.put("b", gone)
	f.wantOutput("pwd -P; cat a; ls; echo ' command' >> a; rm -r dir", f.root+"\ntoola\nc\ndir")
	f.wantView("a", "tool command\n")
	f.put("dir/new", "tool")
	writeFiles(t, f.root, files{"c": "user"})
	f.wantOutput("ls dir; cat c", "new\nuser")
	f.wantChanges("a: old → tool command", "b: old → <none>", "dir/new: <none> → tool", "dir/old: old → <none>")
}

func TestTheUsersSavesAreNeverSomethingToRevert(t *testing.T) {
	f := newFixture(t, files{"during": "old", "after": "old", "deleted": "old", "dir/a": "old", "other": "old"})
	p := f.start("for f in during after deleted both; do echo model > $f; done; rm -r dir" + pause)
	writeFiles(t, f.root, files{"during": "user", "both": "user", "dir/during": "user", "other": "user"})
	must(t, os.Remove(filepath.Join(f.root, "deleted")))
	f.wantChanges()
	p.resume()
	writeFiles(t, f.root, files{"after": "user", "dir/after": "user"})
	f.reopen()
	f.run("true")
	f.wantChanges("after: old → model", "both: <none> → model", "deleted: old → model", "dir/a: old → <none>", "during: old → model")
}

func init() {
	roles["run-on-draft"] = func(args []string) error {
		w, err := workspace.Open(".", workspace.Options{})
		if err != nil {
			return err
		}
		d, err := Open(Options{Workspace: w, Dir: args[0], CacheDir: args[1], Blobs: blob.Open(args[1])})
		if err != nil {
			return err
		}
		cmd := exec.Command("/bin/sh", "-c", args[2])
		cmd.Stdout = os.Stdout
		cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
		if _, err := d.Confine(context.Background(), cmd, false); err != nil {
			return err
		}
		return cmd.Run()
	}
}

func TestACrashEndsTheCommandAndLosesNothing(t *testing.T) {
	f := newFixture(t, files{"a": "old", "b": "old"}).withSelf()
	f.run("echo earlier > c")
	f.Close()
	f.env = append(f.env, "DIR="+f.options.Dir, "CACHES="+f.options.CacheDir, CopyVariable+"="+os.Getenv(CopyVariable))
	owner := f.await(f.command(`exec "$SELF" run-on-draft "$DIR" "$CACHES" 'echo model | tee a > b; echo ready; for i in $(seq 400); do sleep 0.05; done; echo survived'`), func() {})
	writeFiles(t, f.root, files{"b": "user"})
	if _, err := Open(f.options); err == nil {
		t.Error("a draft that another process holds was opened")
	}
	must(t, owner.cmd.Process.Kill())
	if output := owner.wait(); output != "" {
		t.Errorf("the command went on: %q", output)
	}
	f.reopen()
	if f.Confinable() != nil {
		// In a copy, a command that was cut short counts as not run.
		f.wantOutput("cat a b", "olduser")
		f.wantChanges("c: <none> → earlier")
		return
	}
	wantIn(t, f.wantChanges("a: old → model", "c: <none> → earlier"), "b (it was saved while the draft changed it too")
	f.wantOutput("cat a", "model")
}

func TestWhatCannotBeAppliedIsNamed(t *testing.T) {
	f := newFixture(t, files{".gitignore": "build/\n", "build/old": "1"})
	f.run("rm build/old; echo x > build/new; head -c 21000000 /dev/zero > big; mkfifo pipe; mkdir empty; echo x > a")
	wantIn(t, f.wantChanges("a: <none> → x")+f.warned(), "build/ (ignored)", "big (", "20 MB", "pipe ", "empty/ (an empty folder)")
	f.wantStuck(1)
}

func TestWhatACommandClosedCanStillBeDiscarded(t *testing.T) {
	f := newFixture(t, files{"dir/a": "1"})
	f.run("echo 2 > dir/a; chmod 0 dir")
	writeFiles(t, f.root, files{"dir/a": "user"})
	f.run("chmod 755 dir")
	if changes, _, _ := f.Changes(); len(changes) > 0 && textOf(changes[0].Before) == "user" {
		t.Error("the user's save looks like something to revert")
	}
	f.run("echo x > b; t=$(mktemp -d); mkdir \"$t/in\"; chmod 0 dir b \"$t\"")
	changes, leftOut, err := f.Changes()
	must(t, err)
	if os.Geteuid() != 0 && f.Confinable() == nil {
		wantIn(t, strings.Join(leftOut, "\n"), "dir/ (a folder that cannot be read)", "permission denied")
	}
	for _, c := range changes {
		if !c.After.Exists {
			t.Errorf("%s counts as deleted", c.Path)
		}
	}
	must(t, f.Discard())
	f.wantChanges()
	f.wantOutput("cat dir/a", "user")
}

func TestRootCanWorkOnAnotherUsersProject(t *testing.T) {
	f := newFixture(t, files{"dir/a": "1"})
	for _, path := range []string{f.root, f.root + "/dir", f.root + "/dir/a"} {
		if err := os.Chown(path, 1234, 1234); err != nil {
			t.Skip(err)
		}
	}
	if owner := f.run("echo 2 > dir/a; stat -c %u dir/a"); owner != "1234" && f.Confinable() == nil {
		t.Errorf("the owner became %s", owner)
	}
	f.wantChanges("dir/a: 1 → 2")
}

func TestPutDoesNotWriteThroughALinkThatACommandMade(t *testing.T) {
	f := newFixture(t, nil)
	outside := filepath.Join(f.home, "outside")
	writeFiles(t, outside, files{"kept": "1"})
	before := snapshot(t, outside)
	f.run("ln -s \"$HOME/outside\" link")
	if err := f.Put([]diff.Change{f.edit("link/kept", "2")}); err == nil {
		t.Error("the edit was taken")
	}
	wantTree(t, snapshot(t, outside), before)
}

func TestCommandsWorkOnAddedFolders(t *testing.T) {
	f := newFixture(t, files{"a": "1"})
	writeFiles(t, f.home, files{"library/b": "2"})
	must(t, f.options.Workspace.AddDir("../library"))
	before := snapshot(t, f.home+"/library")
	f.run("echo 3 > ../library/b; echo 4 > a")
	f.wantChanges(f.home+"/library/b: 2 → 3", "a: 1 → 4")
	wantTree(t, snapshot(t, f.home+"/library"), before)
}

func TestTheWorkspaceMayBeTheHomeFolderThatHoldsTheDraft(t *testing.T) {
	home := scratch(t)
	f := fixtureAt(t, home, home, files{"a": "1", ".ssh/id": "key", ".cache/tool/warm": "warm"})
	f.wantOutput("echo 2 > a; find . -type f | sort", "./.cache/tool/warm\n./a")
	f.run(`echo x > "${XDG_CACHE_HOME:-$HOME/.cache}/new"`)
	f.wantChanges("a: 1 → 2")
}

func TestATrialHoldsExactlyItsChanges(t *testing.T) {
	f := newFixture(t, files{"a": "old", "b": "old", "c": "old"})
	ticked := []diff.Change{f.edit("a", "ticked"), f.edit("b", gone)}
	f.put("c", "unticked")
	before, draft := snapshot(t, f.root), f.Draft
	var err error
	f.Draft, err = Trial(f.options, ticked)
	must(t, err)
	defer f.Close()
	f.wantOutput("grep '' *; echo x > litter", "a:ticked\nc:old")
	f.Close()
	if fspath.Exists(f.o.Dir) {
		t.Error("the trial left its folder")
	}
	f.Draft = draft
	f.wantChanges("c: old → unticked")
	wantTree(t, snapshot(t, f.root), before)
}

func TestExitCodesAndSignalsComeThrough(t *testing.T) {
	f := newFixture(t, nil)
	for script, want := range map[string]int{"true": 0, "exit 7": 7, "kill -KILL $$": 137, "kill -TERM $$": 143, "no-such-program": 127} {
		if _, code := f.try(script, false); code != want {
			t.Errorf("%s: exit %d, want %d", script, code, want)
		}
	}
	p := f.start("trap 'echo stopping; exit 3' TERM; echo ready; while :; do sleep 0.05 & wait; done")
	must(t, syscall.Kill(-p.cmd.Process.Pid, syscall.SIGTERM))
	if output := p.wait(); !strings.HasSuffix(output, "stopping") || p.cmd.ProcessState.ExitCode() != 3 {
		t.Errorf("got %q and %v", output, p.cmd.ProcessState)
	}
}

func TestBackgroundProcessesEndWithTheCommand(t *testing.T) {
	f := newFixture(t, nil).needsOverlay() // In a copy that is the shell runner's job.
	const stubborn = `(trap '' TERM HUP; sleep 20; echo survived) & :`
	if output := f.start(stubborn + pause).resume(); output != "" {
		t.Errorf("after an exit: %q", output)
	}
	p := f.start(stubborn + pause)
	must(t, p.cmd.Process.Kill())
	if output := p.wait(); output != "" {
		t.Errorf("after a kill: %q", output)
	}
}

func TestAStopWhileTheProjectIsScannedRunsNothing(t *testing.T) {
	f := newFixture(t, files{"a": "1", "sub/b": "2"})
	ctx, stop := context.WithCancel(t.Context())
	var seen []string
	f.options.Secret = func(name string) bool {
		stop()
		seen = append(seen, name)
		return false
	}
	f.reopen()
	if _, err := f.Confine(ctx, f.command("true"), false); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if scanned := f.options.Blobs.Has(blob.Hash([]byte("2")), 1); slices.Contains(seen, "sub/b") || scanned && f.Confinable() == nil {
		t.Errorf("the scan went on: %q", seen)
	}
	f.run("echo 3 > sub/b")
	f.wantChanges("sub/b: 2 → 3")
}

func TestAPanicLeavesNoLockBehind(t *testing.T) {
	f := newFixture(t, files{"a": "1"})
	f.run("true")
	f.options.Secret = func(string) bool { panic("boom") }
	f.reopen()
	func() {
		defer func() { wantIn(t, fmt.Sprint(recover()), "boom") }()
		_, err := f.Confine(t.Context(), f.command("true"), false)
		panic(err)
	}()
	f.put("a", "2")
	f.reopen()
	f.wantChanges("a: 1 → 2")
}
