//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"sayso/agent/llm/scripted"
	"sayso/ui/terminal/termtest"
)

// committed returns a repository with the files in its one commit.
func committed(t testing.TB, files map[string]string) *project {
	p := newProject(t, files)
	p.git("init", "-q", "-b", "main")
	p.commit("Start")
	return p
}

func (p *project) commit(subject string) {
	p.git("add", "-A")
	p.git("commit", "-qm", subject)
}

// renamed returns a repository whose working tree renames Total in 14 files, flips one sign and moves one file.
func renamed(t testing.TB) *project {
	files := map[string]string{"util/money.go": "package money\n\n" + ten}
	for i := range 14 {
		for line := range 8 {
			files[fmt.Sprintf("api/f%02d.go", i)] += fmt.Sprintf("// step %d\nv%d := Total(%d) + 1\n", line, i, line)
		}
	}
	p := committed(t, files)
	for name, content := range files {
		p.write(name, strings.NewReplacer("v9 := Total(5) +", "v9 := Sum(5) -", "Total", "Sum").Replace(content))
	}
	must(t, os.Rename(filepath.Join(p.root, "util"), filepath.Join(p.root, "cart")))
	return p
}

// review runs `sayso review` with no model set up, its stdout in a file, and stdin from a pipe if there is input.
func (p *project) review(input string, args ...string) (u user, stdout func() string) {
	out, err := os.Create(filepath.Join(p.t.TempDir(), "out"))
	must(p.t, err)
	defer out.Close()
	cmd := p.bare(append([]string{"review"}, args...)...)
	if cmd.Stdout = out; input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
	u = user{termtest.Start(p.t, cmd, 80, 24)}
	u.WaitFor("all keys")
	return u, func() string {
		p.t.Helper()
		if code := u.Wait(); code != 0 || !u.Restored() {
			p.t.Fatalf("exit code %d:\n%s", code, u.Screen())
		}
		data, err := os.ReadFile(out.Name())
		must(p.t, err)
		return string(data)
	}
}

func (u user) comment(text string) {
	u.Press("c")
	u.say(text)
	u.WaitFor("↳")
}

func TestTheOutlineOfEveryFormPutsTheOddLineFirst(t *testing.T) {
	t.Parallel()
	p := renamed(t)
	check := func(args ...string) {
		t.Helper()
		var outline struct {
			ChangedLines int `json:"changed_lines"`
			ToRead       int `json:"to_read"`
			Items        []struct {
				Kind, Summary string
				Paths         []string
				Lines         int
			}
		}
		must(t, json.Unmarshal([]byte(p.finish(p.bare(slices.Concat([]string{"review", "--outline", "--json"}, args)...), 0).stdout), &outline))
		var items []string
		for _, item := range outline.Items {
			items = append(items, fmt.Sprint(item.Kind, " ", len(item.Paths), " ", item.Lines, " ", item.Summary))
		}
		want := []string{"change 1 2 api/f09.go · 2 lines", "repeat 14 222 Total → Sum · 111 places in 14 files", "rename 2 24 util/money.go → cart/money.go · renamed"}
		if outline.ChangedLines != 248 || outline.ToRead != 6 || !slices.Equal(items, want) {
			t.Errorf("%q: %+v", args, outline)
		}
	}
	check()
	p.git("add", "-A")
	check("--staged")
	p.commit("Rename")
	check("HEAD")
	check("HEAD~...main")
	p.git("diff", "--output=../rename.patch", "HEAD~")
	p.git("checkout", "-q", "HEAD~")
	check("../rename.patch")
	wantIn(t, p.finish(p.bare("review", "main", "--outline"), 0).stdout, "Rename · 6 of 248 changed lines to read\n  change     api/f09.go")
}

func TestReviewNamesBadInput(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"cut.patch": "--- a/f\n+++ b/f\n@@ -1,3 +1,3 @@\n-a\n"})
	fails := func(want string, args ...string) {
		t.Helper()
		cmd := p.bare(append([]string{"review"}, args...)...)
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // away from the terminal that runs the tests
		wantIn(t, p.finish(cmd, 2).stderr, want)
	}
	fails("not in a git repository")
	fails("cut.patch: line 3", "cut.patch")
	p.git("init", "-q")
	fails("nope is not a commit", "nope")
	fails("not both", "--staged", "HEAD")
	fails("--outline")
	p.commit("Start")
	if r := p.finish(p.bare("review", "--json"), 0); r.stdout != "[]\n" || !strings.Contains(r.stderr, "no changes") {
		t.Errorf("%+v", r)
	}
}

func TestCommentsOnACommitGoToStdout(t *testing.T) {
	t.Parallel()
	p := committed(t, map[string]string{"a": ten})
	p.write("a", tenWith("2\n", "two\n"))
	p.commit("Spell it out")

	u, stdout := p.review("", "HEAD")
	wantIn(t, u.Screen(), "Spell it out")
	u.comment("this was fine")
	u.Press("j")
	u.comment("why?")
	u.Press("q")
	if got := stdout(); got != "a:2 (before the change)\n> 2\nthis was fine\n\na:2\n> two\nwhy?\n" {
		t.Errorf("stdout is %q", got)
	}
	wantIn(t, u.Raw(), "\x1b[38;5;")

	u, stdout = p.review("--- a/gone\n+++ b/gone\n@@ -40,0 +41 @@\n+<new>\n", "-", "--json")
	wantIn(t, u.Screen(), "read but not applied")
	u.comment("where?")
	u.Press("q")
	if got := stdout(); got != `[{"path":"gone","line":41,"end_line":41,"quote":"<new>","text":"where?"}]`+"\n" {
		t.Errorf("stdout is %q", got)
	}
}

// BenchmarkReviewBesideDelta times a commit of 5,000 changed lines of Go, from launch until its first code is on the screen.
// delta pages through less, and so draws its first screen before it has read the rest.
func BenchmarkReviewBesideDelta(b *testing.B) {
	if _, err := exec.LookPath("delta"); err != nil {
		b.Skip("delta is not installed")
	}
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	must(b, err)
	names, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(goroot)), "src/go/types/*.go"))
	before, after, changed := map[string]string{}, map[string]string{}, 0
	for _, name := range names {
		data, err := os.ReadFile(name)
		must(b, err)
		lines := strings.SplitAfter(string(data), "\n")
		for i := 0; i < len(lines)-1 && changed < 5000; i++ {
			// Hunks of five lines, each changed in a way of its own, so that nothing folds.
			if i%40 < 5 {
				lines[i] = fmt.Sprintf("%s // edited%d\n", strings.TrimSuffix(lines[i], "\n"), changed)
				changed += 2
			}
		}
		before[filepath.Base(name)], after[filepath.Base(name)] = string(data), strings.Join(lines, "")
	}
	p := committed(b, before)
	for name, content := range after {
		p.write(name, content)
	}
	p.commit("Edit")

	commands := [][2]string{{"sayso", binary + " review HEAD"}, {"delta", "git show | delta"}, {"delta-whole", "git show | delta >/dev/null; echo edited"}}
	times := map[string][]time.Duration{}
	for b.Loop() {
		for _, command := range commands {
			cmd := exec.Command("sh", "-c", command[1])
			cmd.Dir, cmd.Env = p.root, p.bare().Env
			start := time.Now()
			u := termtest.Start(b, cmd, 160, 45)
			u.WaitFor("edited")
			times[command[0]] = append(times[command[0]], time.Since(start))
			if command[0] != "delta-whole" {
				u.Press("q")
			}
			u.Wait()
		}
	}
	b.ReportMetric(0, "ns/op")
	for name, all := range times {
		b.ReportMetric(medianMS(all), "ms/"+name)
	}
}

// uncommitted returns a repository whose working tree changes two places of a, and adds b.
func uncommitted(t *testing.T, replies ...scripted.Reply) *project {
	p := newProject(t, map[string]string{"a": ten}, replies...)
	p.git("init", "-q", "-b", "main")
	p.commit("Start")
	p.write("a", tenWith("1\n", "one\n", "9\n", "nine\n"))
	p.write("b", "new\n")
	return p
}

func TestWhatIsUntickedInTheWorkingTreeIsPutBackAndUndoReturnsIt(t *testing.T) {
	t.Parallel()
	p := uncommitted(t, says("Hello."))
	for _, key := range []string{"q", "y"} {
		u, stdout := p.review("")
		u.Press(key)
		stdout()
	}
	wantIn(t, p.run(0, "sessions").stderr, "no saved session")
	p.run(0, "-p", "remember me")

	u, stdout := p.review("")
	u.Press("space", "]")
	u.comment("good")
	u.Press("]", "space", "y")
	wantIn(t, stdout(), "a:9", "good")
	wantIn(t, u.Screen(), "changed 2 files")
	p.wantFile("a", tenWith("9\n", "nine\n"))
	p.wantFile("b", absent)
	wantIn(t, p.run(0, "sessions").stdout, "(sayso review: a (+1 -1), b (deleted))")

	p.finish(p.bare("undo", "--yes"), 0)
	p.wantFile("a", tenWith("1\n", "one\n", "9\n", "nine\n"))
	p.wantFile("b", "new\n")
	p.run(0, "-c", "-p", "and now")
	wantIn(t, p.told(), "remember me")
}

func TestUntickingFoldsPutsBackAllThatTheyStandFor(t *testing.T) {
	t.Parallel()
	p := renamed(t)
	u, stdout := p.review("")
	wantIn(t, u.Screen(), "Sum(5) - 1", "Total → Sum · 111 places in 14 files")
	u.Press("X", "space", "y")
	stdout()
	wantIn(t, p.finish(p.bare("review", "--outline"), 0).stdout, "2 of 2 changed lines to read\n  change     api/f09.go")
	wantIn(t, p.read("api/f09.go"), "Total(4) + 1", "Sum(5) - 1")
}

func TestASaveDuringSaysoReviewIsMergedAndShown(t *testing.T) {
	t.Parallel()
	p := uncommitted(t)
	u, stdout := p.review("")
	u.comment("no")
	u.Press("space")
	p.write("a", tenWith("1\n", "one\n", "5\n", "five\n", "9\n", "nine\n"))
	u.Press("y")
	u.WaitFor("changed on disk")
	p.wantFile("a", tenWith("1\n", "one\n", "5\n", "five\n", "9\n", "nine\n"))
	u.Press("y")
	wantIn(t, stdout(), "a:1 (before the change)\n> 1\nno\n")
	p.wantFile("a", tenWith("5\n", "five\n", "9\n", "nine\n"))
	p.wantFile("b", "new\n")
}

func TestTheTickedPartOfAPipedPatchIsApplied(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a": ten})
	u, stdout := p.review("--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@\n-1\n+one\n 2\n@@ -8,3 +8,3 @@\n 8\n-9\n+nine\n ten\n", "-")
	u.Press("space", "y")
	stdout()
	p.wantFile("a", tenWith("9\n", "nine\n"))
	p.finish(p.bare("undo", "--yes"), 0)
	p.wantFile("a", ten)

	u, stdout = p.review("--- /dev/null\n+++ b/fine\n@@ -0,0 +1 @@\n+x\n--- /dev/null\n+++ b/../out\n@@ -0,0 +1 @@\n+x\n", "-")
	wantIn(t, u.Screen(), "outside the workspace")
	u.Press("y", "q")
	stdout()
	p.wantFile("fine", absent)
	p.wantFile("../out", absent)
}

func TestASubmoduleIsNamedAndLeftAlone(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a": ten}).realistic()
	p.write("vendor/library/library.txt", "changed\n")
	p.write("a", "other\n")
	u, stdout := p.review("")
	wantIn(t, u.Screen(), "vendor/library has changed too")
	u.Press("space", "y")
	stdout()
	p.wantFile("a", ten)
	p.wantFile("vendor/library/library.txt", "changed\n")
}

func TestDiffOfARevisionSendsItsCommentsToTheModel(t *testing.T) {
	t.Parallel()
	p := uncommitted(t, says("[c1] I see."), says("[c2] Agreed."))
	u := p.open()
	u.say("/diff nope")
	u.WaitFor("nope is not a commit")

	u.say("/diff HEAD")
	u.answer("Start")
	u.comment("too short")
	u.Press("esc")
	u.turnEnds("I see.")
	wantIn(t, p.told(), "Start", "[c1]", "too short")

	u.say("/diff .")
	u.answer("Working tree")
	u.comment("keep digits")
	u.Press("space", "y")
	u.turnEnds("Agreed.")
	wantIn(t, p.told(), "That changed a", "[c2]", "keep digits")
	p.wantFile("a", tenWith("9\n", "nine\n"))
}

func TestAHandEditInTheWorkingTreeIsWritten(t *testing.T) {
	t.Parallel()
	p := uncommitted(t)
	p.write("../editor", "for file; do :; done; echo eleven >> \"$file\"\n")
	p.env = []string{"EDITOR=sh " + filepath.Join(p.home, "editor")}
	u, stdout := p.review("")
	u.Press("space", "e")
	u.WaitFor("eleven")
	u.Press("y")
	stdout()
	p.wantFile("a", tenWith("9\n", "nine\n")+"eleven\n")
}

func TestCommentsOutliveASignal(t *testing.T) {
	t.Parallel()
	p := uncommitted(t)
	u := p.openBare("review")
	u.WaitFor("all keys")
	u.comment("hold on")
	u.Signal(syscall.SIGTERM)
	if code := u.Wait(); code != 143 {
		t.Errorf("exit code %d", code)
	}
	wantIn(t, u.Screen(), "a:1", "hold on")
}
