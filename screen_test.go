//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sayso/agent/llm/scripted"
)

func goEnv(t *testing.T, name string) string {
	value, err := exec.Command("go", "env", name).Output()
	must(t, err)
	return strings.TrimSpace(string(value))
}

func TestTheMainJobOnARealGoPackage(t *testing.T) {
	t.Parallel()
	hold := make(chan struct{})
	p := newProject(t, map[string]string{"go.mod": "module list\n\ngo 1.24\n"},
		scripted.Reply{Text: "I'll look at **Len** first.", Hold: hold, Calls: []scripted.Call{scripted.With("grep", "pattern", `\) Len\(`), read("list.go")}},
		calls(edit("list.go", "return l.len + 1", "return l.len")),
		calls(edit("list.go", "func New() *List", "func Make() *List")),
		calls(bash("go test ./...")),
		says("Fixed, and the tests pass."))
	p.env = []string{"GOCACHE=" + goEnv(t, "GOCACHE"), "GOTOOLCHAIN=local", "GOTELEMETRY=off", "GOPROXY=off"}
	var original string
	for _, name := range []string{"list_test.go", "list.go"} {
		data, err := os.ReadFile(filepath.Join(goEnv(t, "GOROOT"), "src", "container", "list", name))
		must(t, err)
		original = string(data)
		p.write(name, strings.Replace(original, "{ return l.len }", "{ return l.len + 1 }", 1))
	}
	broken := p.read("list.go")

	u := p.openAt(160, 45)
	u.say("Len is wrong, fix it")
	u.WaitFor("I'll look at Len first.")
	close(hold)

	u.WaitFor(editsOpen)
	u.WaitFor("return l.len + 1")
	u.Press("ctrl+t")
	u.WaitFor("in review")
	wantIn(t, u.Screen(), "✓ grep", "✓ read_file")
	p.wantFile("list.go", broken)
	u.Press("ctrl+t")
	u.answer(editsOpen, "y")

	u.answer("func Make()", "r")
	u.say("keep the name")
	u.answer(runOpen, "y")
	u.turnEnds("Fixed, and the tests pass.")
	p.wantFile("list.go", original)
	wantIn(t, p.told(), "keep the name", "ok  \tlist")
	wantIn(t, u.Screen(), "5 steps", "Changed")

	u.quit()
	wantIn(t, u.Screen(), "Changed: list.go", "sayso --resume ")
	if !u.Restored() {
		t.Error("the terminal was not restored")
	}
}

func TestTheDemoIsTruthfulBothWays(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	u := p.openBare("--demo")
	u.WaitFor("scripted, not an AI")
	u.Press("enter")
	u.answer(runOpen, "a")
	u.answer("session", "s")
	u.answer(editsOpen, "r")
	u.say("not today")
	u.turnEnds("the tests still fail")
	wantIn(t, u.Screen(), "not today")

	u.say("again")
	u.answer("Nothing has changed since round 1", "i", "]", "]", "space", "c")
	u.say("leave the discount")
	u.Press("y")
	u.turnEnds("All the tests pass")
	wantIn(t, u.Screen(), "leave the discount")
	u.quit()
}

func TestTheEventPaneOpensACallsArgumentsAndOutput(t *testing.T) {
	t.Parallel()
	for _, width := range []int{80, 160} {
		p := newProject(t, map[string]string{"a": "first line\nsecond line\n"}, calls(read("a")))
		u := p.openAt(width, 24, "read it")
		u.turnEnds("Done.")
		u.Press("ctrl+o", "enter")
		u.WaitFor("2: second line")
		u.Press("esc", "esc")
		u.WaitFor("Done.")
		u.WaitFor(idle)
	}
}

func TestEscStopsAStreamAndACommand(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil, scripted.Reply{Text: "Half an ans", Hold: make(chan struct{})}, calls(bash("echo liv''ely; sleep 600")))
	u := p.open("--mode", "auto", "first")
	u.WaitFor("Half an ans")
	u.Press("esc")
	u.turnEnds("stopped")
	u.say("second")
	u.WaitFor("lively")
	u.Press("ctrl+c")
	u.WaitGone("esc stop")
	u.say("third")
	u.turnEnds("Done.")
	wantIn(t, p.told(), "Half an ans", "interrupted")
}

func TestAFailedPromptReturnsToTheComposer(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil, scripted.Reply{Status: 401, Text: "no such key"})
	u := p.open()
	u.say("my own words")
	u.WaitFor("no such key")
	u.WaitUntil("the prompt twice", func(screen string) bool { return strings.Count(screen, "> my own words") == 2 })
	u.Press("enter")
	u.turnEnds("Done.")
}

func TestAQueuedMessageIsInViewAndCanBeTakenBack(t *testing.T) {
	t.Parallel()
	hold := make(chan struct{})
	p := newProject(t, nil, scripted.Reply{Text: "Working", Hold: hold})
	u := p.open("first")
	u.WaitFor("Working")
	u.say("secnod")
	u.WaitFor("queued")
	u.Press("up")
	u.WaitFor("> secnod")
	u.Press("ctrl+c")
	u.say("second")
	u.WaitFor("back): second")
	close(hold)
	u.turnEnds("Done.")
	if got := p.told(); !strings.HasSuffix(got, "\n\nfirst\nWorking\nsecond") {
		t.Errorf("told %q", got)
	}
}

func TestAPasteNeverSendsAndKeepsItsTabs(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	u := p.open()
	u.Paste(strings.Repeat("a\tb\r\n", 200_000))
	u.Press("shift+enter")
	u.Type("end")
	u.WaitFor("end")
	if len(p.server.Requests()) > 0 {
		t.Fatal("the paste was sent")
	}
	u.Press("enter")
	u.turnEnds("Done.")
	if !strings.HasSuffix(p.told(), "\n\n"+strings.Repeat("a\tb\n", 200_000)+"\nend") {
		t.Errorf("the prompt has %d bytes", len(p.told()))
	}
}

func TestTheViewStaysPutWhileTextStreamsAndSurvivesAnySize(t *testing.T) {
	t.Parallel()
	var long strings.Builder
	for i := range 100 {
		fmt.Fprintf(&long, "Paragraph %d.\n\n", i)
	}
	hold := make(chan struct{})
	p := newProject(t, nil, scripted.Reply{Text: long.String(), Calls: []scripted.Call{bash("true")}, Hold: hold}, says("The very end."))
	u := p.open("go")
	u.WaitFor("Paragraph 99.")
	u.Wheel(5, 5, -20)
	u.WaitFor("Paragraph 62.")
	close(hold)
	u.turnEnds("more below")
	wantIn(t, u.Screen(), "Paragraph 62.")

	u.Resize(30, 8)
	u.WaitFor("Too small")
	u.Resize(40, 10)
	u.Press("ctrl+end")
	u.WaitFor("The very end.")
	u.Resize(160, 45)
	u.say("/find graph 7.")
	u.WaitFor("1 of 1")
	wantIn(t, u.Screen(), "Paragraph 7.")
}

func TestAFinishedPlanOffersToGoOn(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil, says("The plan."), calls(write("a", "a\n")))
	u := p.open("--mode", "edit")
	u.Press("shift+tab")
	u.WaitFor("plan · ")
	u.say("think")
	u.WaitFor("Happy with the plan?")
	u.Press("enter")
	u.answer(editsOpen, "y")
	u.turnEnds("Done.")
	wantIn(t, u.Screen(), "ask · ")
}

func TestSlashCommandsMentionsAndTheUsersOwnShell(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"src/widget.go": "package widget\n", ".sayso/commands/explain.md": "Explain $ARGUMENTS simply."},
		says("First:\n\n```go\nx := 1\n```"), says("Second."))
	u := p.open()
	u.Type("see @wdgt")
	u.WaitFor("src/widget.go")
	u.Press("tab", "enter")
	u.turnEnds("x := 1")
	wantIn(t, p.told(), "package widget")

	u.say("/copy code")
	u.WaitFor("Copied")
	u.say("!echo $((6*7))")
	u.WaitFor("42")
	u.say("/explain monads")
	u.turnEnds("Second.")
	wantIn(t, p.told(), "42", "Explain monads simply.")

	u.say("/export talk.md")
	u.WaitFor("Exported")
	wantIn(t, p.read("talk.md"), "```go\nx := 1")
	u.say("/export talk.md")
	u.WaitFor("exists already")
	u.say("/zzz")
	u.WaitFor("There is no /zzz")
	u.Press("ctrl+c", "?")
	u.WaitFor("shift+tab")
	u.Press("pgdown")
	u.WaitFor("/undo")
	u.Press("esc")
	u.say("/quit")
	if code := u.Wait(); code != 0 {
		t.Errorf("exit code %d", code)
	}
}

func TestACommandsLastLinesShowWhileItRunsAndAfterItFails(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil, calls(scripted.Bash("seq 101 140; until [ -e go-on ]; do sleep 0.05; done; exit 3")))
	u := p.openAt(80, 60, "run it")
	u.answer(runOpen, "y")
	u.WaitFor("┊ 140")
	p.write("go-on", "")
	u.turnEnds("Done.")
	wantIn(t, u.Screen(), "exit 3", "┊ 135", "┊ 140")
	wantNotIn(t, u.Screen(), "┊ 134")
	u.Press("alt+o", "ctrl+home")
	u.WaitFor("┊ 101")
}

func TestJobsFollowsAJobsOutputAndStopsIt(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil, calls(scripted.Bash("(echo $((6*7)); until [ -e go-on ]; do sleep 0.05; done; echo $((7*8)); sleep 60) &")))
	u := p.open("serve")
	u.answer(runOpen, "y")
	u.turnEnds("Done.")
	u.say("/jobs")
	u.answer("show its output", "ctrl+o")
	u.WaitFor("  42")
	p.write("go-on", "")
	u.WaitFor("  56")
	u.Press("esc")
	u.say("/jobs")
	u.answer("stop the job", "enter")
	u.WaitFor("Stopped:")
}

func TestTheEventPaneStaysHiddenAndAUsersOwnCommandKeepsItsName(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a": "", "b": ""}, calls(read("a"), read("b")), says("Done."), says("Listed."))
	u := p.openAt(160, 24, "read them")
	u.turnEnds("Done.")
	u.WaitFor("2 reads")
	u.say("/events")
	u.WaitGone("2 reads")
	u.WaitUntil("the choice to be saved", func(string) bool {
		saved, _ := filepath.Glob(filepath.Join(p.home, ".local/share/sayso/state/screen.json"))
		return saved != nil
	})
	u.quit()

	p.write(".sayso/commands/events.md", "List the domain events.")
	u = p.openAt(160, 24, "-c")
	u.WaitFor("Done.")
	wantNotIn(t, u.Screen(), "2 reads")
	u.Type("/events")
	u.WaitFor("List the domain")
	u.Press("enter")
	u.turnEnds("Listed.")
	u.Press("alt+e")
	u.WaitFor("2 reads")
}

func TestADroppedImageIsAttached(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	shot := filepath.Join(t.TempDir(), "my shot.png")
	must(t, os.WriteFile(shot, []byte("\x89PNG\r\n\x1a\n"), 0o600))
	u := p.open()
	u.Type("what is this?")
	u.Paste(strings.ReplaceAll(shot, " ", `\ `) + " ")
	u.Press("enter")
	u.turnEnds("Done.")
	wantIn(t, string(p.request().Body), "data:image/png;base64,")
}

func TestReboundKeysWorkAndAreShownAndAFaultyOneIsRefused(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	settings := filepath.Join(p.home, ".config/sayso/config.toml")
	must(t, os.MkdirAll(filepath.Dir(settings), 0o700))
	must(t, os.WriteFile(settings, []byte("[keys.conversation]\nnext_mode = 'f2'\n"), 0o600))
	wantIn(t, strings.Join(strings.Fields(p.run(0, "keys").stdout), " "), "next_mode f2 next mode", "apply y apply")
	u := p.open()
	u.WaitFor("f2 mode")
	u.Press("shift+tab")
	u.Type("\x1bOQ")
	u.WaitFor("draft mode:")

	must(t, os.WriteFile(settings, []byte("[keys.review]\napply = 'n'\n"), 0o600))
	wantIn(t, p.run(2, "keys").stderr, "config.toml:2", "keys.review.apply", "keys.review.reject")
	wantIn(t, p.run(0, "keys", "--default").stdout, "next_mode")
}

func TestReopenBringsBackARejectedEdit(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a": "old\n"}, calls(scripted.Edit("a", "old", "new")))
	u := p.open("change it")
	u.answer(editsOpen, "n")
	u.WaitFor(idle)
	u.say("/reopen")
	u.answer(editsOpen, "y")
	u.WaitFor("± a")
	p.wantFile("a", "new\n")
}
