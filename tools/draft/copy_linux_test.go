package draft

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"sayso/diffview/diff"
	"sayso/tools/sandbox"
)

func TestTheWholeSuitePassesOnTheCopyToo(t *testing.T) {
	if Probe() != nil {
		t.Skip("this run is on the copy")
	}
	suite := exec.Command(os.Args[0], "-test.v="+fmt.Sprint(testing.Verbose()), "-test.timeout="+flag.Lookup("test.timeout").Value.String())
	suite.Env = append(os.Environ(), CopyVariable+"=1")
	output, err := suite.CombinedOutput()
	t.Logf("%s", output)
	must(t, err)
}

// onCopy returns a fixture whose commands run in a copy, at a path that needs no quotes.
func onCopy(t testing.TB, content files) *fixture {
	t.Setenv(CopyVariable, "1")
	home := scratch(t)
	return fixtureAt(t, home, home+"/project", content)
}

func (f *fixture) warned() string { return strings.Join(f.Warnings(), "\n") }

func TestTheCopyHasOnePathAndStartsFromTheUsersFiles(t *testing.T) {
	f := onCopy(t, files{".gitignore": "deps/\n*.log", "a": "1", "deps/x/kept": "1", "deps/x/changed": "1", "deps/gone": "1"})
	before := snapshot(t, f.root)
	const where = `pwd -P | tr / :`
	path := f.run(where)
	f.run("echo 2 | tee a new run.log deps/x/changed > deps/x/new; rm deps/gone")
	f.wantView("deps/x/changed", "2\n")
	f.wantView("deps/gone", gone)
	f.put("deps/x/put", "3")
	f.wantOutput("cat deps/x/new deps/x/put", "2\n3")
	wantIn(t, f.wantChanges("a: 1 → 2", "new: <none> → 2"), "deps/, run.log (ignored)")

	must(t, f.Discard())
	f.reopen()
	f.wantOutput(where, path)
	f.wantOutput("grep -r . a deps | sort; ls", "a:1\ndeps/gone:1\ndeps/x/changed:1\ndeps/x/kept:1\na\ndeps")
	f.wantChanges()
	wantTree(t, snapshot(t, f.root), before)
}

func TestAFileThatChangesInTheCopyLooksNew(t *testing.T) {
	f := onCopy(t, files{".gitignore": "out/", "source": "old", "same": "old", "out/built": "old"})
	long := time.Now().Add(-time.Hour)
	for i, name := range []string{"source", "same", "out/built"} {
		must(t, os.Chtimes(filepath.Join(f.root, name), long, long.Add(time.Duration(i)*time.Minute)))
	}
	const stale = "find source same -newer out/built"
	f.wantOutput(stale, "")
	f.put("source", "new")
	f.wantOutput(stale+"; cp source out/built", "source")
	must(t, f.Drop([]string{"source"}))
	f.wantOutput(stale, "source")
}

func TestTheProjectsPathLeadsToTheCopyAndBack(t *testing.T) {
	f := onCopy(t, files{"a": "real"})
	writeFiles(t, f.home, files{"project2/a": "other"})
	must(t, os.Symlink(f.root+"/a", f.root+"/link"))
	f.env = append(f.env, "NAMED="+f.root+"/a")
	f.put("a", "draft")
	f.wantOutput(fmt.Sprintf(`cat %s/a link "$NAMED" ~/project/a %[1]s2/a ../project2/a; cd %[1]s; pwd > here; ln -s "$PWD/a" made`, f.root), "draftdraftdraftdraftotherother")
	wantIn(t, f.warned(), "private copy")
	f.wantOutput("cat here made", f.root+"\ndraft")
	f.wantChanges("a: real → draft", "here: <none> → "+f.root, "made: <none> → "+f.root+"/a")

	quoted := newFixture(t, nil)
	_, err := quoted.Confine(t.Context(), quoted.command("ls '"+quoted.root+"'"), false)
	wantIn(t, fmt.Sprint(err), "use relative paths")
}

func TestRemovingWhatIsIgnoredIsNotApplied(t *testing.T) {
	f := newFixture(t, files{".gitignore": "*.log\ndeps/", "run.log": "1", "dir/a": "2", "dir/b.log": "3", "deps/a": "4"})
	f.run("rm -r run.log dir deps")
	f.wantOutput("ls; mkdir deps; echo 5 > deps/b", "")
	f.wantOutput("ls deps", "b")
	f.wantChanges("dir/a: 2 → <none>")
}

func TestAFolderThatIsNoLongerIgnoredIsApplied(t *testing.T) {
	f := newFixture(t, files{".gitignore": "out/"})
	f.run("mkdir out; echo x > out/a")
	f.wantChanges()
	f.run(": > .gitignore")
	f.wantChanges(".gitignore: out/ → ", "out/a: <none> → x")
}

func TestADraftMovesBetweenTheOverlayAndTheCopy(t *testing.T) {
	f := newFixture(t, files{"a": "1", "gone/a": "2", "redone/a": "3", "later/a": "4"})
	f.needsOverlay()
	f.run("echo x > a; rm -r gone redone; mkdir redone; echo y > redone/b")
	const listing = "grep -r . * | sort | xargs; ls | xargs"
	t.Setenv(CopyVariable, "1")
	f.reopen()
	f.wantOutput("rm -r later; mkdir gone; echo z > gone/b; "+listing, "a:x gone/b:z redone/b:y\na gone redone")
	t.Setenv(CopyVariable, "")
	writeFiles(t, f.root, files{"later/saved": "user"})
	f.reopen()
	f.wantOutput(listing, "a:x gone/b:z redone/b:y\na gone redone")
	f.wantChanges("a: 1 → x", "gone/a: 2 → <none>", "gone/b: <none> → z", "later/a: 4 → <none>", "redone/a: 3 → <none>", "redone/b: <none> → y")
}

func TestATrialBesideADraftHasACopyOfItsOwn(t *testing.T) {
	f := onCopy(t, files{"a": "real"})
	p := f.start("echo draft > a" + pause + "cat a")
	trial := *f
	var err error
	trial.Draft, err = Trial(f.options, []diff.Change{f.edit("a", "ticked")})
	must(t, err)
	defer trial.Close()
	trial.wantOutput("cat a", "ticked")
	wantIn(t, p.resume(), "draft")
}

func TestLandlockKeepsTheCopysCommandsFromTheRealFiles(t *testing.T) {
	if err := sandbox.ProbeLimit(); err != nil {
		t.Skip(err)
	}
	f := onCopy(t, files{"a": "kept"})
	writeFiles(t, f.home, files{"outside/a": "kept", ".cache/warm": "warm"})
	before := snapshot(t, f.root)
	// The path is put together by the shell, so that it is not redirected.
	const there = `p=project; cd "$HOME/$p"; `
	for _, script := range []string{there + "echo x > a", there + "rm a", there + "touch new", "echo x > ../outside/a", "ln ../outside/a hard", "mkdir ~/new"} {
		f.wantRefused(script, false)
	}
	f.wantOutput(`t=$(mktemp); echo x > $t; echo x > /dev/null; echo x > ~/.cache/new; cat ~/.cache/warm`, "warm")
	wantTree(t, snapshot(t, f.root), before)
}

func TestSecretsAreNotCopied(t *testing.T) {
	f := onCopy(t, files{".gitignore": "private/", ".env": "s3cr3t", "private/db.key": "s3cr3t"})
	f.wantOutput("cat .env private/db.key; rm -f .env", "")
	wantIn(t, f.warned(), ".env may hold secrets")
	f.wantOutput("cat .env", "")
	f.wantChanges()
	f.wantView("private/db.key", "s3cr3t")
}

func TestMovingASecretsFolderDoesNotEmptyIt(t *testing.T) {
	f := onCopy(t, files{"d/test.key": "s3cr3t", "d/a": "1"})
	f.run("mv d t")
	wantIn(t, f.warned(), "d/test.key may hold secrets")
	f.wantChanges("d/a: 1 → <none>", "t/a: <none> → 1")
	f.run("rm -rf d; mv t d; : > d/test.key")
	f.wantChanges()
	f.wantView("d/test.key", "s3cr3t")
}

func TestAFolderThatIsNoLongerIgnoredJoinsTheDraft(t *testing.T) {
	f := onCopy(t, files{".gitignore": "gen/"})
	f.run("mkdir gen; echo 1 > gen/a")
	f.put(".gitignore", "other/")
	f.wantChanges(".gitignore: gen/ → other/", "gen/a: <none> → 1")
}

func TestWorkspaceLinksAndEditableInstallsLeadToTheDraft(t *testing.T) {
	f := onCopy(t, files{".gitignore": "node_modules/\n.venv/\nbuild/", "src/code": "real"})
	const site = "lib/python3/site-packages"
	writeFiles(t, f.root, files{
		"node_modules/dep/index": "", ".venv/pyvenv.cfg": "", ".venv/CACHEDIR.TAG": "",
		".venv/" + site + "/__editable__.shop.pth": f.root + "/src", ".venv/bin/tool": "cat " + f.root + "/src/code",
	})
	must(t, os.Symlink("../src", f.root+"/node_modules/shop"))
	must(t, os.Chmod(f.root+"/.venv/bin/tool", 0o755))
	writeFiles(t, f.home, files{".virtualenvs/a/" + site + "/shop.pth": f.root + "/src\n"})
	f.env = append(f.env, "PATH="+f.root+"/.venv/bin:"+os.Getenv("PATH"))
	f.put("src/code", "draft ")
	f.wantOutput(`cat node_modules/dep/../shop/code "$(cat .venv/`+site+`/*.pth)/code" "$PYTHONPATH/code"; tool`, "draft draft draft draft")
	if warned := f.warned(); warned != "" {
		t.Errorf("warned: %s", warned)
	}

	writeFiles(t, f.root, files{"build/CMakeCache.txt": "HOME_DIRECTORY=" + f.root})
	writeFiles(t, f.home, files{".virtualenvs/b/" + site + "/__editable___shop_finder.py": "MAPPING = {'shop': '" + f.root + "/src'}"})
	f.run("true")
	wantIn(t, f.warned(), f.root+"/build points at the real project", ".virtualenvs/b/"+site+" has a package")
}

func TestABuildsCacheIsTheCopysOwn(t *testing.T) {
	f := onCopy(t, files{".gitignore": "target/", "target/CACHEDIR.TAG": "", "target/real": ""})
	f.run("mkdir target; touch target/CACHEDIR.TAG target/built")
	must(t, f.Discard())
	f.wantOutput("ls target", "CACHEDIR.TAG\nbuilt")
}

// hugeFile takes no room on the disk.
func hugeFile(t *testing.T, path string) {
	writeFiles(t, filepath.Dir(path), files{filepath.Base(path): ""})
	must(t, os.Truncate(path, 5<<30))
}

func TestWhatIsTooLargeIsLinkedOrRefused(t *testing.T) {
	f := onCopy(t, files{".gitignore": "data/\n*.bin", "data/small": "1"})
	hugeFile(t, f.root+"/data/huge")
	hugeFile(t, f.root+"/dump.bin")
	f.wantOutput("cat data/small; readlink dump.bin", "1"+f.root+"/dump.bin")
	wantIn(t, f.warned(), "data is too large to copy", "points at the real project")
	f.wantChanges()

	f = onCopy(t, nil)
	hugeFile(t, f.root+"/huge")
	_, err := f.Confine(t.Context(), f.command("true"), false)
	wantIn(t, fmt.Sprint(err), "too large to copy", "smaller folder")
}

func TestABuildMayWriteAroundItsPackage(t *testing.T) {
	needs(t, "git")
	home := scratch(t)
	whole := fixtureAt(t, home, home+"/repo", files{".gitignore": "node_modules/", "lock": "one\n", "old": "", "packages/web/a": "1"})
	whole.runForReal(commitAll)
	whole.Close()
	before := snapshot(t, whole.root)
	f := fixtureAt(t, home, whole.root+"/packages/web", nil)
	f.run("mkdir -p ../../node_modules/.cache; echo x > ../../node_modules/.cache/a; echo 2 > a")
	if warned := f.warned(); warned != "" {
		t.Errorf("warned: %s", warned)
	}
	f.wantOutput("cat ../../node_modules/.cache/a; echo two >> ../../lock; rm ../../old", "x")
	wantIn(t, f.warned(), "/lock", "/old", "--add-dir ../..")
	f.wantOutput("cat ../../lock; test ! -e ../../old", "one\ntwo")
	wantIn(t, f.wantChanges("a: 1 → 2"), "lock", "--add-dir ../..")
	f.wantStuck(0)
	wantTree(t, snapshot(t, whole.root), before)
}

func TestSubmodulesWork(t *testing.T) {
	needs(t, "git")
	f := newFixture(t, files{"a": "1", "../lib/b": "2"})
	f.runForReal("(cd ../lib; " + commitAll + "); git init -q; git -c protocol.file.allow=always submodule add -q ../lib; " + commitAll)
	before := snapshot(t, f.root)
	f.wantOutput("git status --short; cd lib; echo 3 > b; git commit -qam second; cd ..; git status --short", "M lib")
	wantIn(t, f.wantChanges("lib/b: 2 → 3"), ".git")
	wantTree(t, snapshot(t, f.root), before)
}

// BenchmarkCopy compares, for a repository of 15,000 files, the first copy with cp -a and a later command with git status.
// The scan for undo has been taken before, as in any session that has run a command.
func BenchmarkCopy(b *testing.B) {
	needs(b, "git")
	project := files{".gitignore": "node_modules/\n*.o\n"}
	for i := range 15000 {
		project[fmt.Sprintf("pkg%d/sub%d/file%d.go", i/300, i/10%30, i)] = strings.Repeat(fmt.Sprintln("line", i), 400)
	}
	f := onCopy(b, project)
	f.runForReal("git init -q; git add -A; git -c gc.auto=0 commit -qm first")
	f.run("true")
	done := func() {}
	prepare := func() {
		var err error
		done, err = f.Confine(b.Context(), f.command("true"), false)
		must(b, err)
	}
	command := func() {
		prepare()
		done()
	}
	compare := func(name string, reset, ours func(), theirs string) {
		b.Run(name, func(b *testing.B) {
			var spent [2]time.Duration
			for b.Loop() {
				reset()
				for i, step := range []func(){ours, func() { f.runForReal(theirs) }} {
					start := cpuTime()
					step()
					spent[i] += cpuTime() - start
					done()
				}
			}
			b.ReportMetric(spent[0].Seconds()*1e3/float64(b.N), "cpu-ms")
			b.ReportMetric(float64(spent[0])/float64(spent[1]), "ratio")
			b.ReportMetric(0, "ns/op")
		})
	}
	index := f.options.CacheDir
	compare("first", func() {
		f.options.CacheDir = scratch(b)
		f.options.IndexDir = index
		f.env = append(f.env, "PLAIN="+scratch(b))
		f.reopen()
	}, prepare, `cp -a pkg* "$PLAIN"`)
	compare("next draft", f.reopen, command, "git status")
	compare("later", func() { f.put("pkg1/sub1/file310.go", time.Now().String()) }, command, "git status")
}

// cpuTime counts this process and its children.
func cpuTime() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage) // It fails only for a wrong argument.
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}
