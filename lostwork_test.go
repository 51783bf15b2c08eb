//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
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
	var p *project
	server, err := scripted.StartFunc(func(request scripted.Request) scripted.Reply {
		switch len(request.Messages) {
		case 1:
			return calls(made...)
		case 2 + len(made):
			act(p)
		}
		return says("Done.")
	})
	must(t, err)
	p = projectOn(t, map[string]string{"a": forty()}, server).realistic()
	return p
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

func TestTheKeyStaysOutOfTheLogAndOffTheScreen(t *testing.T) {
	t.Parallel()
	const key = "sk-0123456789abcdefghij"
	const conf = "token: " + key + "\nport: 1\n"
	p := newProject(t, map[string]string{"conf.txt": conf},
		calls(edit("conf.txt", "port: 1", "port: 2"), bash("cp conf.txt copy.txt"), bash("head -c 15 conf.txt; sleep 0.2; tail -c +16 conf.txt; sleep 600")))
	p.env = []string{"SAYSO_API_KEY=" + key}
	u := p.openAt(160, 45, "--mode", "auto", "go")
	u.WaitUntil("the live output", func(screen string) bool { return strings.Count(screen, "token: [key]") >= 3 })
	wantNotIn(t, u.Raw(), key[:8])
	u.Press("esc")
	u.WaitFor(idle)
	u.quit()

	logs, _ := filepath.Glob(filepath.Join(p.home, ".local/share/sayso/sessions/*/*.jsonl"))
	log, err := os.ReadFile(logs[0])
	must(t, err)
	wantNotIn(t, string(log), key)
	p.wantFile("copy.txt", strings.Replace(conf, "port: 1", "port: 2", 1))
	p.run(0, "undo", "--yes")
	p.wantFile("conf.txt", conf)
}

func TestTheLatestResultsAlwaysReachTheModel(t *testing.T) {
	for _, reads := range []int{3, 10} {
		t.Run(fmt.Sprint(reads), func(t *testing.T) {
			t.Parallel()
			const window = 32_000
			steps := 0
			server, err := scripted.StartFunc(func(request scripted.Request) scripted.Reply {
				if len(request.Body)/4 > window {
					t.Errorf("a request of %d bytes", len(request.Body))
				}
				if len(request.Tools) == 0 {
					return says("A summary.")
				}
				if results := request.Results(); steps > 0 {
					for _, result := range results[max(0, len(results)-reads):] {
						if len(results) < reads || !strings.Contains(result, "a line of") || !strings.Contains(result, "offset=") {
							t.Errorf("step %d was given %.200q", steps, result)
						}
					}
				}
				if steps++; steps > 9 {
					return says("Done.")
				}
				var reply scripted.Reply
				for i := range reads {
					reply.Calls = append(reply.Calls, scripted.With("read_file", "path", "big", "offset", fmt.Sprint(steps*reads+i)))
				}
				return reply
			})
			must(t, err)
			lines := strings.Repeat("a line of a big file, and of fifty bytes in all\n", 1000)
			projectOn(t, map[string]string{"big": lines}, server).run(0, "-p", "go", "--context-window", fmt.Sprint(window))
		})
	}
}

func TestManyReadsInOneReplyNeedFewDescriptors(t *testing.T) {
	t.Parallel()
	files := map[string]string{}
	var reads []scripted.Call
	for i := range 200 {
		files[fmt.Sprint(i)] = strings.Repeat("line\n", 2000)
		reads = append(reads, read(fmt.Sprint(i)))
	}
	p := newProject(t, files, calls(reads...))
	cmd := p.command("-p", "go")
	cmd.Args = append([]string{"sh", "-c", `ulimit -n 64 && exec "$0" "$@"`}, cmd.Args...)
	cmd.Path = "/bin/sh"
	p.finish(cmd, 0)
	for _, result := range p.request().Results() {
		wantIn(t, result, "1: line")
	}
}
