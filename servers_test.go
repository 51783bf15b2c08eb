//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sayso/agent/llm/scripted"
	"sayso/ui/terminal/termtest"
)

const userSettings = "../.config/sayso/config.toml"

// front stands before the project's server, as a gateway or a proxy. It passes on what refuse gives no status.
func (p *project) front(refuse func(*http.Request) int) string {
	target, err := url.Parse(strings.TrimSuffix(p.server.URL(), "/v1"))
	must(p.t, err)
	inner := httputil.NewSingleHostReverseProxy(target)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if status := refuse(r); status != 0 {
			w.WriteHeader(status)
			return
		}
		inner.ServeHTTP(w, r)
	}))
	p.t.Cleanup(server.Close)
	return server.URL
}

func needsKey(r *http.Request) int {
	if r.Header.Get("Authorization") != "Bearer sk-right" {
		return http.StatusUnauthorized
	}
	return 0
}

func TestSetUpAsksAgainForAKeyAndUsesItOverAStaleVariable(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	p.env = []string{"SAYSO_API_KEY=sk-stale"}
	u := p.openBare()
	u.WaitFor("No model is set up")
	u.say("A URL")
	u.WaitFor("address")
	u.say(p.front(needsKey))
	u.WaitFor("refused the API key")
	wantNotIn(t, u.Screen(), "/model")
	u.say(`"sk-right"`)
	u.answer("Choose a model", "enter")
	u.WaitFor("Using scripted")
	wantIn(t, u.Screen(), "SAYSO_API_KEY holds another key")
	u.say("hello")
	u.turnEnds("Done.")
	u.quit()
	p.env = nil
	p.finish(p.bare("-p", "again"), 0)
}

func TestAKeyCanBeGivenToAServerThatListsItsModelsForAnyone(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	address := p.front(func(r *http.Request) int {
		if r.Method == http.MethodGet {
			return 0
		}
		return needsKey(r)
	})
	u := p.openBare("--base-url", address, "-m", scripted.Model, "hello")
	u.turnEnds("needs an API key")
	u.Press("ctrl+c")
	u.say("/model")
	u.WaitFor("Another key")
	u.say("Another key")
	u.WaitFor("API key for")
	u.say("sk-right")
	u.answer("Choose a model", "enter")
	u.WaitFor("Using scripted")
	u.say("hello")
	u.turnEnds("Done.")
}

func TestAMissingKeyNamesTheSettingThatWouldBeRead(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	p.env = []string{"SAYSO_API_KEY=sk-right"}
	settings := fmt.Sprintf("provider = 'vllm'\nmodel = 'm'\n[providers.vllm]\nbase_url = %q\n", p.front(needsKey))
	p.write(userSettings, settings)
	wantIn(t, p.finish(p.bare("-p", "go"), 1).stderr, "providers.vllm.api_key_env")
	p.write(userSettings, settings+"api_key_env = 'SAYSO_API_KEY'\n")
	p.finish(p.bare("-p", "go"), 0)
}

func TestAnEffortCanBeChosenAndTakenBack(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil, says("First."), says("Second."))
	u := p.open()
	u.say("/effort high")
	u.say("one")
	u.turnEnds("First.")
	wantIn(t, string(p.request().Body), `"reasoning_effort":"high"`)
	u.say("/effort")
	u.WaitFor("Reasoning effort")
	u.say("default")
	u.WaitGone("Reasoning effort")
	u.say("two")
	u.turnEnds("Second.")
	wantNotIn(t, string(p.request().Body), "reasoning_effort")
}

func TestASessionMovesBetweenAPIs(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a": ten})
	p.run(0, "-p", "start")
	for i, api := range []string{"anthropic", "responses", "chat", "anthropic"} {
		p.server.Add(scripted.Reply{Reasoning: "Hm", Calls: []scripted.Call{read("a")}})
		p.run(0, "-c", "-p", "more", "--api", api)
		if got := strings.Count(string(p.request().Body), "10: ten"); got != i+1 {
			t.Errorf("%s got %d results, want %d", api, got, i+1)
		}
	}
}

func TestAStallIsRetriedAfterTheUsersOwnTimeout(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{userSettings: "stall_timeout = 1\n"}, scripted.Reply{Text: "Lost", Hold: make(chan struct{})})
	r := p.run(0, "-p", "go")
	wantIn(t, r.stderr, "sent nothing for 1s", "stall_timeout")
	wantNotIn(t, r.stdout, "Lost")
}

func TestAProxyIsUsedAndItsRefusalNamed(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	proxy := p.front(func(r *http.Request) int {
		if r.Header.Get("Proxy-Authorization") == "" {
			return http.StatusProxyAuthRequired
		}
		return 0
	})
	p.env = []string{"HTTP_PROXY=" + proxy, "HTTPS_PROXY=" + proxy}
	for _, scheme := range []string{"http", "https"} {
		r := p.run(1, "-p", "go", "--base-url", scheme+"://model.test/v1")
		wantIn(t, r.stderr, "HTTPS_PROXY")
		wantNotIn(t, r.stderr, "Trying again")
	}
	wantIn(t, p.run(1, "doctor", "--base-url", "https://model.test/v1").stdout, "FAIL  server", "proxy")
	p.env = []string{"HTTP_PROXY=" + strings.Replace(proxy, "//", "//me:password@", 1)}
	wantIn(t, p.run(0, "-p", "go", "--base-url", "http://model.test/v1").stdout, "Done.")
}

func TestDoctorSaysOnlyWhatItFound(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{userSettings: "debug_log = '~/debug.log'\n"},
		calls(read("a.txt")), says("hello"), scripted.Reply{Status: 503}, scripted.Reply{Hold: make(chan struct{})})
	p.run(0, "doctor")
	wantIn(t, p.read("../debug.log"), "a.txt")
	wantIn(t, p.run(1, "doctor").stdout, "FAIL  reply", "run the check again")

	cmd := p.command("doctor")
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		wantNotIn(t, lines.Text(), "FAIL")
		if strings.Contains(lines.Text(), "on the server's list") {
			must(t, cmd.Process.Signal(os.Interrupt))
		}
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 {
		t.Errorf("an interrupt gave %v", err)
	}

	dead := p.front(func(*http.Request) int { panic(http.ErrAbortHandler) })
	wantNotIn(t, p.run(1, "doctor", "--base-url", dead).stdout, "ok    server")

	// A limit on the size of files stands in for a full disk.
	full := p.command("doctor", "--base-url", dead)
	full.Path, full.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -f 0; exec "$@"`, "sh"}, full.Args...)
	wantIn(t, p.finish(full, 1).stdout, "FAIL  storage", "XDG_DATA_HOME")

	p.write(userSettings, "debug_log = '~'\n")
	wantIn(t, p.run(1, "doctor").stdout, "FAIL  settings", "debug_log")
}

func TestAPatchMadeInASubfolderAppliesThere(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a": ten, "sub/a": ten}, calls(edit("a", "2", "two")))
	p.git("init")
	wantNotIn(t, p.run(0, "-p", "go", "-C", "sub", "--patch", "../out.patch").stderr, "discarded")
	for _, from := range []string{".", "sub"} {
		p.write("sub/a", ten)
		p.git("-C", from, "apply", filepath.Join(p.home, "out.patch"))
		p.wantFile("sub/a", tenWith("2", "two"))
		p.wantFile("a", ten)
	}
	wantIn(t, p.run(2, "-p", "go", "--patch", "sub").stderr, "a file's name")
}

func TestADraftThatNoPatchCanHoldIsKept(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"../lib/a": ten}, calls(edit("../lib/a", "2", "two")))
	wantIn(t, p.run(1, "-p", "go", "--add-dir", "../lib", "--patch", "out.patch").stderr, "outside the project", "sayso --resume")
	p.wantFile("out.patch", absent)
	p.wantFile("../lib/a", ten)
}

func TestAServerWithoutAModelOpensItsList(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	u := p.openBare("--base-url", p.server.URL())
	u.answer("Choose a model", "enter")
	u.WaitFor("Using scripted")
	u.quit()
	p.finish(p.bare("-p", "go"), 0)
}

func TestTheCommandThatIsOfferedResumesOnTheSameServer(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"my app/a": ten}, calls(edit("a", "2", "two")))
	_, offered, _ := strings.Cut(p.run(0, "-p", "first", "-C", "my app", "--mode", "draft").stderr, "Review the draft with: sayso")
	offered, _, _ = strings.Cut(offered, "\n")
	cmd := exec.Command("sh", "-c", `"$0" -p second`+offered, binary)
	cmd.Dir, cmd.Env = p.root, p.bare().Env
	p.finish(cmd, 0)
	wantIn(t, p.told(), "first", "second")

	wantNotIn(t, p.run(0, "-c", "-p", "third", "-C", "my app", "--base-url", p.server.URL()+"?key=hunter2").stderr, "hunter2")
}

func TestSettingsWithAFaultAreNotTrusted(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{".sayso/config.toml": "version = 99\n"})
	wantIn(t, p.finish(p.bare("trust"), 2).stderr, "newer sayso", "stay untrusted")
	p.run(0, "-p", "go")
}

func TestTrustThatCannotBeSavedHoldsForTheRun(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{".sayso/config.toml": "mode = 'auto'\n", "../.local/share/sayso/state": "not a folder"})
	wantIn(t, p.finish(p.bare("trust"), 1).stderr, "XDG_DATA_HOME")
	u := user{termtest.Start(t, p.command(), 80, 40)}
	u.answer("y trust", "y")
	u.WaitFor("auto · ")
	u.WaitFor("for this run only")
}

func TestTheUsersOwnCommandWorksWithoutAScreen(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{".sayso/commands/review.md": "Look at $ARGUMENTS closely."})
	p.run(0, "-p", "/review a.go")
	wantIn(t, p.told(), "Look at a.go closely.")
	p.run(0, "-p", "/etc is where?")
	wantIn(t, p.told(), "/etc is where?")
}

func TestAReaderThatLeavesStopsTheRun(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil, calls(bash("sleep 600")))
	reader, writer, err := os.Pipe()
	must(t, err)
	must(t, reader.Close())
	defer writer.Close()
	var stderr strings.Builder
	cmd := p.command("-p", "go", "--json", "--mode", "auto")
	cmd.Stdout, cmd.Stderr = writer, &stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != 1 {
		t.Fatal(err)
	}
	wantIn(t, stderr.String(), "writing the output")
}

func TestASlowPipeIsAnnouncedAndWaitedFor(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	cmd := p.command("-p")
	stdin, err := cmd.StdinPipe()
	must(t, err)
	stderr, err := cmd.StderrPipe()
	must(t, err)
	must(t, cmd.Start())
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if strings.Contains(lines.Text(), "waiting for standard input") {
			_, err = io.WriteString(stdin, "\xff\xfel\x00a\x00t\x00e\x00") // UTF-16, as PowerShell pipes it
			must(t, err)
			must(t, stdin.Close())
		}
	}
	must(t, cmd.Wait())
	wantIn(t, p.told(), "late")
}

func TestHelpAndVersionAloneAreNotPrompts(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	wantIn(t, p.finish(p.bare("help"), 0).stdout, "Usage:")
	wantIn(t, p.finish(p.bare("version"), 0).stdout, "sayso ")
	p.run(0, "-p", "help")
	wantIn(t, p.told(), "help")
}

func TestAKeyThatACommandPrintsIsHidden(t *testing.T) {
	t.Parallel()
	const key = "sk-0123456789abcdef"
	p := newProject(t, map[string]string{"notes": "the key is " + key + "\n"}, calls(bash("cat notes")))
	p.env = []string{"SAYSO_API_KEY=" + key}
	wantNotIn(t, p.run(0, "-p", "--json", "go").stdout, key)
	wantIn(t, p.told(), "the key is [key]")
}
