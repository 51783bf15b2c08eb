//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sayso/agent/llm/scripted"
	"sayso/tools/sandbox"
)

func TestTheAnswerGoesToStdoutAndProgressToStderr(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a": ten},
		scripted.Reply{Text: "Looking.", Calls: []scripted.Call{read("a")}}, says("It has \x1b[2Jten lines."))
	cmd := p.command("-p", "count", "these")
	cmd.Stdin = strings.NewReader("piped @a\n")
	r := p.finish(cmd, 0)
	if r.stdout != "It has ten lines.\n" {
		t.Errorf("stdout: %q", r.stdout)
	}
	wantIn(t, r.stderr, "Looking.", "read_file a")
	if got := p.request().Messages[0].Text; !strings.HasSuffix(got, "\n\ncount these\n\npiped @a\n") {
		t.Errorf("the prompt was %q", got)
	}
}

func TestWhatNeedsApprovalIsRefusedAndTheFlagNamed(t *testing.T) {
	t.Parallel()
	script := []scripted.Reply{calls(edit("docs/a", "2", "two"), edit("b", "2", "two")), calls(bash("touch c")), says("Finished.")}
	p := newProject(t, map[string]string{"docs/a": ten, "b": ten}, script...)
	r := p.run(3, "-p", "go", "--allow", "edit(docs/**)")
	wantIn(t, r.stderr, "--mode edit", "--allow 'bash(touch")
	wantIn(t, r.stdout, "Finished.")
	wantIn(t, p.request().Results()[1], "[permission]")
	p.wantFile("docs/a", tenWith("2", "two"))
	p.wantFile("b", ten)
	p.wantFile("c", absent)

	p.write("docs/a", ten)
	p.server.Add(script...)
	p.run(0, "-p", "go", "--mode", "edit", "--allow", "bash(touch *)")
	p.wantFile("b", tenWith("2", "two"))
	p.wantFile("c", "")
}

func TestJSONEventsHaveThePromisedFields(t *testing.T) {
	t.Parallel()
	cut := scripted.Reply{Text: "Lost", Cut: true}
	p := newProject(t, map[string]string{"a": ten},
		cut, scripted.Reply{Reasoning: "Hm", Text: "Go", Calls: []scripted.Call{edit("a", "2", "two")}}, calls(bash("touch b")))
	r := p.run(3, "-p", "go", "--json", "--mode", "edit")
	promised := map[string]string{
		"run_start": "version session model mode", "model_start": "step", "message_update": "", "message_reset": "", "notice": "text",
		"model_end": "step text input_tokens output_tokens duration_ms", "tool_start": "id name arguments",
		"review_open": "id calls command", "review_close": "id decision", "tool_end": "id name status output details duration_ms",
		"run_end": "status steps input_tokens output_tokens duration_ms",
	}
	var types []string
	for line := range strings.Lines(r.stdout) {
		var fields map[string]json.RawMessage
		must(t, json.Unmarshal([]byte(line), &fields))
		kind := strings.Trim(string(fields["type"]), `"`)
		types = append(types, kind)
		for name := range strings.FieldsSeq(promised[kind]) {
			if fields[name] == nil {
				t.Errorf("no %s in %s", name, line)
			}
		}
	}
	want := "run_start model_start message_update message_reset notice message_update model_end tool_start tool_end " +
		"model_start model_end tool_start review_open review_close tool_end model_start message_update model_end run_end"
	if got := strings.Join(slices.Compact(types), " "); got != want {
		t.Errorf("events:\n%s\nwant:\n%s", got, want)
	}
	wantIn(t, r.stdout, `"reasoning":"Hm"`, `-2\n+two\n`, `"status":"rejected","error_kind":"permission"`)
}

func TestFaultsNameTheCauseAndTheFix(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil, scripted.Reply{Status: 401, Text: "Incorrect API key sk-secret-1234"}, scripted.Reply{Status: 404, Text: "The model `scripted` does not exist"})
	p.env = []string{"SAYSO_API_KEY=sk-secret-1234"}
	r := p.run(1, "-p", "go", "--json")
	wantIn(t, r.stderr, "Incorrect API key", "SAYSO_API_KEY")
	wantNotIn(t, r.stdout+r.stderr, "sk-secret-1234")
	wantIn(t, p.run(1, "-p", "go").stderr, "does not exist", "--model")

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, listener.Close())
	wantIn(t, p.finish(p.bare("-p", "go", "-m", "x", "--base-url", "http://"+listener.Addr().String()), 1).stderr, listener.Addr().String(), "refused")
}

func TestBadUsageExitsWith2(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	for args, want := range map[string]string{
		"--frobnicate":                  "--help",
		"-p":                            "needs a prompt",
		"--json hi":                     "needs -p",
		"-p hi --mode yolo":             "plan, ask, draft, edit or auto",
		"-p hi --allow ls":              "bash(",
		"-p hi --max-steps 0":           "at least 1",
		"-p hi -C nowhere":              "nowhere",
		"-p hi -c":                      "no saved session",
		"-p hi --resume nope":           "sayso sessions",
		"-p hi --patch x --mode auto":   "draft",
		"-p hi --patch nowhere/x.patch": "nowhere",
		"undo the last change":          "put -- before it",
		"hello":                         "sayso -p",
	} {
		wantIn(t, p.run(2, strings.Fields(args)...).stderr, want)
	}
	wantIn(t, p.finish(p.bare("-p", "hi"), 2).stderr, "no model", "--demo")
	p.write("../.config/sayso/config.toml", "\nmoddel = 'x'\n")
	wantIn(t, p.run(2, "-p", "hi").stderr, "config.toml:2", "model")
	if len(p.server.Requests()) > 0 {
		t.Error("the server was contacted")
	}
}

func TestAPromptMayBeACommandsName(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	p.run(0, "-p", "--", "undo")
	wantIn(t, p.told(), "undo")
}

func TestAnInterruptExitsWith130AndTheSessionGoesOn(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil, calls(bash("sleep 600")))
	cmd := p.command("-p", "first", "--json", "--mode", "auto")
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	var lastLine string
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if lastLine = lines.Text(); strings.Contains(lastLine, `"tool_start"`) {
			must(t, cmd.Process.Signal(os.Interrupt))
		}
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 {
		t.Fatal(err)
	}
	wantIn(t, lastLine, `"run_end"`, `"interrupted"`)
	p.run(0, "-c", "-p", "second")
	wantIn(t, p.told(), "first", "interrupted", "second")
}

func TestSessionsAreListedAndResumedByID(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	p.run(0, "-p", "about apples")
	p.run(0, "-p", "about pears")
	lines := strings.Split(p.finish(p.bare("sessions"), 0).stdout, "\n")
	wantIn(t, lines[1], "about apples")
	p.run(0, "-p", "more", "--resume", strings.Fields(lines[1])[0])
	wantIn(t, p.told(), "apples")
	wantNotIn(t, p.told(), "pears")
}

func TestUndoFromTheShellKeepsTheUsersWorkAndNamesConflicts(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a": ten, "b": ten}, calls(edit("a", "2", "two"), bash("sed -i.bak s/5/five/ b")))
	p.run(0, "-p", "go", "--mode", "auto")
	p.run(0, "-p", "a later session that changes nothing")
	p.write("a", tenWith("2", "two")+"mine\n")
	p.write("b", tenWith("5", "mine"))
	r := p.finish(p.bare("undo", "--yes"), 1)
	wantIn(t, r.stderr, "b: ")
	p.wantFile("a", ten+"mine\n")
	p.wantFile("b", tenWith("5", "mine"))
	p.wantFile("b.bak", absent)
}

func TestUndoBringsBackWhatAResetLostButSkipsACheckout(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a": "first\n"}, calls(bash("git reset --hard")), says("ok"), calls(bash("git checkout -f HEAD~")))
	p.git("init")
	p.git("add", ".")
	p.git("commit", "-m", "first")
	p.write("a", "second\n")
	p.git("commit", "-am", "second")
	p.write("a", "unsaved work\n")

	p.run(0, "-p", "go", "--mode", "auto")
	p.wantFile("a", "second\n")
	p.finish(p.bare("undo", "--yes"), 0)
	p.wantFile("a", "unsaved work\n")
	wantIn(t, p.finish(p.bare("undo", "--yes"), 0).stdout, "nothing to undo")

	p.run(0, "-p", "go", "--mode", "auto")
	wantIn(t, p.finish(p.bare("undo", "--yes"), 1).stderr, "HEAD")
	p.wantFile("a", "first\n")
}

func TestAStrangersSettingsOnlyTightenUntilTrusted(t *testing.T) {
	t.Parallel()
	settings := "mode = 'auto'\ndeny = ['read(hidden)']\n"
	touch := calls(read("hidden"), bash("touch a"))
	p := newProject(t, map[string]string{".sayso/config.toml": settings, "hidden": "hunter2"}, touch, says("ok"), touch, says("ok"), touch)
	wantIn(t, p.run(3, "-p", "go").stderr, "not trusted", "mode", "sayso trust")
	wantNotIn(t, p.told(), "hunter2")

	wantIn(t, p.finish(p.bare("trust"), 0).stdout, settings)
	p.run(0, "-p", "go")
	p.wantFile("a", "")

	p.write(".sayso/config.toml", settings+"# changed\n")
	p.run(3, "-p", "go")
}

func TestKeysReachNeitherCommandsNorAnythingStored(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"../.config/sayso/config.toml": "debug_log = '~/debug.log'\n"}, calls(bash("env")))
	p.env = []string{"SAYSO_API_KEY=sk-secret-one", "ANTHROPIC_API_KEY=sk-secret-two", "HARMLESS=yes"}
	p.run(0, "-p", "go", "--mode", "auto")
	wantIn(t, p.request().Header.Get("Authorization"), "sk-secret-one")
	wantIn(t, p.told(), "HARMLESS=yes")
	wantIn(t, p.read("../debug.log"), "HARMLESS=yes")
	must(t, filepath.WalkDir(p.home, func(path string, _ os.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		wantNotIn(t, string(data), "sk-secret")
		return err
	}))
}

func TestAPatchLeavesTheTreeAloneAndGitAppliesIt(t *testing.T) {
	t.Parallel()
	if err := sandbox.Probe(); err != nil {
		t.Skipf("commands cannot be confined here: %v", err)
	}
	script := calls(edit("a", "2", "two"), bash("cp a 'é b'; rm old; chmod +x a"))
	p := newProject(t, map[string]string{"a": ten, "old": "old\n"}, script, says("ok"), script)
	p.git("init")
	p.run(0, "-p", "go", "--patch", "../out.patch")
	p.wantFile("a", ten)
	p.wantFile("old", "old\n")
	p.wantFile("é b", absent)

	wantIn(t, p.run(0, "-p", "go", "--mode", "draft").stderr, "sayso --resume")
	p.run(0, "-c", "-p", "the draft was kept", "--patch", "../kept.patch")
	p.wantFile("../kept.patch", p.read("../out.patch"))

	p.git("apply", "../out.patch")
	p.wantFile("é b", tenWith("2", "two"))
	p.wantFile("old", absent)
}

func TestDoctorFollowsTheChain(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil, calls(read("a.txt")), says("hello"), says("no tools here"), scripted.Reply{Status: 401, Text: "who are you"})
	wantIn(t, p.run(0, "doctor").stdout, "ok    settings", "ok    server", "ok    key", "ok    tool call", "window", "sandbox")
	wantIn(t, p.run(1, "doctor").stdout, "FAIL  tool call", "--jinja")
	wantIn(t, p.run(1, "doctor").stdout, "FAIL  key", "SAYSO_API_KEY")
	wantIn(t, p.finish(p.bare("doctor"), 1).stdout, "FAIL  model", "--base-url")
}

func TestHelpVersionAndTheDemoNeedNoSetUp(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	wantIn(t, p.finish(p.bare("--help"), 0).stdout, "Examples:", "--base-url URL", "doctor")
	wantIn(t, p.finish(p.bare("--version"), 0).stdout, "sayso ")
	wantIn(t, p.finish(p.bare("--demo", "-p", "--mode", "auto"), 0).stdout, "All the tests pass")
	if left, _ := os.ReadDir(p.home); len(left) != 1 {
		t.Errorf("the home folder now holds %v", left)
	}
}
