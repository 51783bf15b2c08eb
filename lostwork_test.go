//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"sayso/agent/llm/scripted"
)

// forty returns the lines "v0 = 0" to "v39 = 39", with some replaced, given as pairs.
func forty(pairs ...string) string {
	var text strings.Builder
	for i := range 40 {
		fmt.Fprintf(&text, "v%d = %d\n", i, i)
	}
	return strings.NewReplacer(pairs...).Replace(text.String())
}

var (
	editV5  = edit("a", "v5 = 5", "v5 = five")
	editV30 = edit("a", "v30 = 30", "v30 = thirty")
)

// meddledWith returns a realistic project whose model makes some calls, and in which the user acts before its last reply.
func meddledWith(t *testing.T, act func(*project), made ...scripted.Call) *project {
	t.Parallel()
	var p atomic.Pointer[project]
	server, err := scripted.StartFunc(func(request scripted.Request) scripted.Reply {
		switch len(request.Messages) {
		case 1:
			return calls(made...)
		case 2 + len(made):
			act(p.Load())
		}
		return says("Done.")
	})
	must(t, err)
	p.Store(projectOn(t, map[string]string{"a": forty()}, server).realistic())
	return p.Load()
}

func TestADraftOutlivesASwitchOfBranch(t *testing.T) {
	p := meddledWith(t, func(p *project) { p.git("checkout", "-q", "other") }, editV5)
	p.git("checkout", "-qb", "other")
	p.write("a", forty("v5 = 5", "v5 = other"))
	p.git("commit", "-qam", "Other")
	p.git("checkout", "-q", "main")

	p.run(0, "-p", "go", "--mode", "draft")
	p.git("checkout", "-q", "main")
	p.run(0, "-p", "-c", "and?", "--patch", "../out")
	p.git("apply", "../out")
	p.wantFile("a", forty("v5 = 5", "v5 = five"))
}

func TestAPatchNeverSucceedsWithWorkMissing(t *testing.T) {
	for name, saved := range map[string]string{
		"a formatter": "  " + strings.ReplaceAll(forty(), "\n", "\n  "),
		"one line":    forty("v5 = 5", "v5 = mine"),
	} {
		t.Run(name, func(t *testing.T) {
			p := meddledWith(t, func(p *project) { p.write("a", saved) }, editV5, editV30)
			wantIn(t, p.run(1, "-p", "go", "--patch", "../out").stderr, "The draft is kept")
			wantIn(t, p.read("../out"), "-v5 = 5\n+v5 = five\n", "+v30 = thirty\n")
			p.wantFile("a", saved)

			p.write("a", forty())
			p.run(0, "-p", "-c", "and?", "--patch", "../again")
			p.wantFile("../again", p.read("../out"))
		})
	}
}

func TestASaveOverADraftsLineKeepsBoth(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a": forty()}, calls(editV5), says("Drafted.")).realistic()
	u := p.open("--mode", "draft", "go")
	u.answer(editsOpen)
	p.write("a", forty("v5 = 5", "v5 = mine"))
	u.Press("y")
	u.WaitFor("/diff shows it")
	p.wantFile("a", forty("v5 = 5", "v5 = mine"))
	u.say("/diff")
	u.WaitFor("v5 = five")
	wantIn(t, u.Screen(), "v5 = mine", "conflict")
}

func TestADamagedDraftFailsAPatchAndIsLeftAlone(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a": forty()}, calls(editV5))
	p.run(0, "-p", "go", "--mode", "draft")
	manifests, _ := filepath.Glob(filepath.Join(p.home, ".local/share/sayso/drafts/*/draft.json"))
	must(t, os.Truncate(manifests[0], 20))

	wantIn(t, p.run(1, "-p", "-c", "and?", "--patch", "../out").stderr, "could not be opened")
	p.wantFile("../out", absent)
	kept, err := os.ReadFile(filepath.Join(filepath.Dir(manifests[0]), "upper/root/a"))
	must(t, err)
	wantIn(t, string(kept), "v5 = five")
}

func TestTheModelLearnsThatItsWorkWentIntoAPatch(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a": forty()}, calls(editV5))
	p.run(0, "-p", "go", "--patch", "../out")
	p.run(0, "-p", "-c", "and?")
	wantIn(t, p.told(), "went into a patch", "files do not have")
	wantNotIn(t, p.told(), "rejected")
}

func TestACommitInADraftIsSaidNotToBeKept(t *testing.T) {
	t.Parallel()
	needsConfinement(t)
	p := newProject(t, map[string]string{"a": forty()},
		calls(editV5, bash("git -c user.name=test -c user.email=test@example.com commit -am work"))).realistic()
	r := p.run(0, "-p", "go", "--mode", "draft")
	wantIn(t, p.request().Results()[1], "1 file changed", "are not kept")
	wantIn(t, r.stderr, "under .git")
}

// killWhen runs sayso and kills it as soon as a condition holds.
func (p *project) killWhen(ready func() bool, args ...string) {
	p.t.Helper()
	cmd := p.command(args...)
	must(p.t, cmd.Start())
	poll := time.NewTicker(200 * time.Microsecond)
	defer poll.Stop()
	for deadline := time.Now().Add(time.Minute); !ready() && time.Now().Before(deadline); {
		<-poll.C
	}
	must(p.t, cmd.Process.Signal(syscall.SIGKILL))
	_ = cmd.Wait()
}

func afterAnEarlierTurn(t *testing.T, files map[string]string, second scripted.Reply) *project {
	t.Parallel()
	files["earlier"] = "1\n"
	p := newProject(t, files, calls(edit("earlier", "1", "2")), says("Done."), second, scripted.Reply{Hold: make(chan struct{})}).realistic()
	p.run(0, "-p", "first", "--mode", "auto")
	return p
}

func TestAnUndoAfterAKillInACommandNamesItsFilesAndSparesTheTurnBefore(t *testing.T) {
	p := afterAnEarlierTurn(t, map[string]string{"victim": "1\n"}, calls(bash("echo 2 > victim; sleep 600")))
	p.killWhen(func() bool { return p.read("victim") == "2\n" }, "-p", "second", "--mode", "auto")
	wantIn(t, p.run(1, "undo", "--yes").stderr, "skipped victim")
	p.wantFile("earlier", "2\n")
}

func TestTheNextStartNamesWhatAKilledCommandChangedAndUndoOffersIt(t *testing.T) {
	p := afterAnEarlierTurn(t, map[string]string{"victim": "1\n"}, calls(bash("echo 2 > victim; sleep 600")))
	p.killWhen(func() bool { return p.read("victim") == "2\n" }, "-p", "second", "--mode", "auto")
	u := p.open()
	u.WaitFor("victim")
	u.quit()

	u = p.open("undo")
	u.answer("0 of 1", "space")
	u.answer("1 of 1 hunk ticked", "y")
	u.Wait()
	p.wantFile("victim", "1\n")
	p.wantFile("earlier", "2\n")
}

func TestAnUndoAfterAKillInAWriteTakesThatTurnBack(t *testing.T) {
	files := map[string]string{}
	var edits []scripted.Call
	for i := range 100 {
		name := fmt.Sprintf("many/%03d", i)
		files[name] = "old\n"
		edits = append(edits, edit(name, "old", "new"))
	}
	p := afterAnEarlierTurn(t, files, calls(edits...))
	p.killWhen(func() bool { return p.read("many/000") == "new\n" }, "-p", "second", "--mode", "auto")
	wantIn(t, p.run(0, "undo", "--yes").stdout, "undid many/000")
	p.wantFile("earlier", "2\n")
	for i := range 100 {
		p.wantFile(fmt.Sprintf("many/%03d", i), "old\n")
	}
}

func TestQuittingTriesOnceMoreToSaveAndOffersOnlyASessionThatExists(t *testing.T) {
	for _, fixed := range []bool{true, false} {
		t.Run(fmt.Sprint("fixed ", fixed), func(t *testing.T) {
			t.Parallel()
			p := newProject(t, map[string]string{"../data": ""}, says("Hello."))
			p.env = []string{"XDG_DATA_HOME=" + filepath.Join(p.home, "data")}
			u := p.openAt(160, 45, "go")
			u.turnEnds("Hello.")
			if fixed {
				must(t, os.Remove(filepath.Join(p.home, "data")))
			}
			u.quit()
			if fixed {
				wantIn(t, u.Screen(), "Resume with")
				wantIn(t, p.run(0, "sessions").stdout, "go")
			} else {
				wantIn(t, u.Screen(), "The session was not saved")
				wantNotIn(t, u.Screen(), "Resume with")
			}
		})
	}
}

func TestAPromptComesBackIfItIsStoppedWhileAHookReadsIt(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{projectClaude: hooks("UserPromptSubmit", "", "sleep 60")})
	u := p.open("--trust")
	u.say("a long prompt")
	u.WaitFor("running hooks")
	u.Press("esc")
	u.turnEnds("a long prompt")
}

func TestARejectedReviewMovesWithItsSession(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a": ten}, calls(edit("a", "2", "two")))
	u := p.open("go")
	u.answer(editsOpen, "n")
	u.WaitFor(idle)
	u.quit()
	id := strings.Fields(p.run(0, "sessions").stdout)[0]
	old := p.root
	p.root = filepath.Join(p.home, "market")
	must(t, os.Rename(old, p.root))
	u = p.open("--resume", id)
	u.say("/reopen")
	u.WaitFor("Reopened")
}
