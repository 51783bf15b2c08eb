package agent_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sayso/agent"
	"sayso/agent/event"
	"sayso/agent/gate"
	"sayso/agent/llm/connect"
	"sayso/agent/llm/scripted"
	"sayso/agent/policy"
	"sayso/agent/session"
	"sayso/config"
	"sayso/diffview/diff"
	"sayso/tools/sandbox"
	"sayso/tools/shell"
	"sayso/tools/workspace"
)

func TestMain(m *testing.M) {
	sandbox.Main()
	os.Exit(m.Run())
}

// rig is a real agent on a real folder, with a scripted model on loopback. The test plays the front end.
type rig struct {
	t      testing.TB
	root   string
	dirs   config.Dirs
	server *scripted.Server
	agent  *agent.Agent
	// seen holds every event since the agent was started.
	seen []event.Event

	// These are read by start.
	mode        config.Mode
	allow, deny []string
	checks      []string
	window      int
	maxSteps    int
	api         string
	beforeStep  func(step string) error
}

func newRig(t testing.TB, files map[string]string, replies ...scripted.Reply) *rig {
	t.Helper()
	server, err := scripted.Start(replies...)
	must(t, err)
	return rigOn(t, files, server)
}

func rigOn(t testing.TB, files map[string]string, server *scripted.Server) *rig {
	t.Helper()
	home := t.TempDir()
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	r := &rig{
		t: t, root: root, server: server, mode: config.ModeAsk, window: 128_000, maxSteps: 200,
		dirs: config.Dirs{Config: filepath.Join(home, "config"), Data: filepath.Join(home, "data")},
	}
	for name, content := range files {
		r.write(name, content)
	}
	t.Cleanup(func() {
		r.quit()
		server.Close()
		if refused := server.Refused(); len(refused) > 0 {
			t.Errorf("the server refused requests: %q", refused)
		}
	})
	return r
}

func (r *rig) sessions() session.Folder { return session.In(r.dirs.Data, r.root) }

func (r *rig) start() *rig { return r.startWith(r.sessions().New()) }

func (r *rig) startWith(log *session.Log) *rig {
	ws, err := workspace.Open(r.root, workspace.Options{Recovery: filepath.Join(r.dirs.Data, "recovery")})
	must(r.t, err)
	ws.BeforeStep(r.beforeStep)
	env := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Dir(r.dirs.Data)}
	dial := func(provider, name, effort string) (agent.Model, error) {
		endpoint := config.Endpoint{Provider: provider, BaseURL: r.server.URL(), Model: name, API: r.api}
		if provider != "test" {
			endpoint.API = provider
		}
		return agent.Model{Provider: provider, Name: name, Effort: effort, Client: connect.New(endpoint, nil), Window: r.window}, nil
	}
	model, _ := dial("test", "scripted", "")
	r.agent = agent.New(agent.Options{
		Version: "test", Dirs: r.dirs, Workspace: ws, Log: log, Shell: shell.NewRunner(r.root, env),
		Rules: gate.Rules{Mode: r.mode, Allow: r.rules(r.allow), Deny: r.rules(r.deny), Env: env, Checks: r.checks}, MaxSteps: r.maxSteps, Model: model, Connect: dial,
	})
	r.seen = nil
	go r.agent.Run()
	waitFor[event.State](r)
	return r
}

// in starts the agent in a mode.
func (r *rig) in(mode config.Mode) *rig {
	r.mode = mode
	return r.start()
}

func (r *rig) rules(texts []string) (rules []policy.Rule) {
	for _, text := range texts {
		rule, err := policy.ParseRule(text)
		must(r.t, err)
		rules = append(rules, rule)
	}
	return rules
}

func (r *rig) quit() {
	if r.agent == nil {
		return
	}
	r.agent.Send(event.Quit{})
	for e := range r.agent.Events() {
		r.seen = append(r.seen, e)
	}
	r.agent = nil
}

// restart quits, and goes on with the same session in a new agent.
func (r *rig) restart() {
	r.t.Helper()
	r.quit()
	id, err := r.sessions().Last()
	must(r.t, err)
	log, err := r.sessions().Open(id)
	must(r.t, err)
	r.startWith(log)
}

func (r *rig) send(command event.Command) { r.agent.Send(command) }
func (r *rig) prompt(text string)         { r.send(event.Prompt{Text: text}) }

// until reads events until one satisfies done.
func (r *rig) until(what string, done func(event.Event) bool) event.Event {
	r.t.Helper()
	timeout := time.NewTimer(time.Minute)
	defer timeout.Stop()
	for {
		select {
		case e := <-r.agent.Events():
			if r.seen = append(r.seen, e); done(e) {
				return e
			}
		case <-timeout.C:
			r.t.Fatalf("never saw %s; the last events: %+v", what, r.seen[max(0, len(r.seen)-6):])
		}
	}
}

func waitFor[E event.Event](r *rig) E {
	r.t.Helper()
	var want E
	return r.until(want.Type(), func(e event.Event) bool {
		_, ok := e.(E)
		return ok
	}).(E)
}

func (r *rig) review() event.Review {
	r.t.Helper()
	return waitFor[event.ReviewOpen](r).Review
}

// idle waits for the job that was sent to end. A review on the way is a failure.
func (r *rig) idle() {
	r.t.Helper()
	r.until("the agent idle", func(e event.Event) bool {
		if open, ok := e.(event.ReviewOpen); ok {
			r.t.Fatalf("an unexpected review: %+v", open)
		}
		state, ok := e.(event.State)
		return ok && !state.Busy
	})
}

func (r *rig) answer(verdict event.Verdict) {
	r.t.Helper()
	r.send(verdict)
	r.idle()
}

// turn runs a prompt that needs no review.
func (r *rig) turn(text string) {
	r.t.Helper()
	r.prompt(text)
	r.idle()
}

func all[E event.Event](r *rig) (found []E) {
	for _, e := range r.seen {
		if e, ok := e.(E); ok {
			found = append(found, e)
		}
	}
	return found
}

func last[E event.Event](r *rig) E {
	r.t.Helper()
	found := all[E](r)
	if len(found) == 0 {
		r.t.Fatalf("no %T was sent", found)
	}
	return found[len(found)-1]
}

// wantStatuses checks how every call ended, in the order of the calls, and that each began and ended once.
func (r *rig) wantStatuses(want string) {
	r.t.Helper()
	ends := map[string][]string{}
	for _, end := range all[event.ToolEnd](r) {
		ends[end.ID] = append(ends[end.ID], string(end.Status))
	}
	var got []string
	for _, start := range all[event.ToolStart](r) {
		got = append(got, strings.Join(ends[start.ID], "+"))
		delete(ends, start.ID)
	}
	if strings.Join(got, " ") != want || len(ends) > 0 {
		r.t.Fatalf("statuses %q and ends without a start %v, want %q\n%+v", got, ends, want, all[event.ToolEnd](r))
	}
}

func (r *rig) notices() string {
	var texts []string
	for _, notice := range all[event.Notice](r) {
		texts = append(texts, notice.Text)
	}
	return strings.Join(texts, "\n")
}

func (r *rig) request() scripted.Request {
	requests := r.server.Requests()
	return requests[len(requests)-1]
}

// told returns the text of every message in the last request.
func (r *rig) told() string {
	var texts []string
	for _, message := range r.request().Messages {
		texts = append(texts, message.Text)
	}
	return strings.Join(texts, "\n")
}

func (r *rig) write(name, content string) {
	path := filepath.Join(r.root, name)
	must(r.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(r.t, os.WriteFile(path, []byte(content), 0o644))
}

const absent = "<no such file>"

func (r *rig) wantFile(name, want string) {
	r.t.Helper()
	data, err := os.ReadFile(filepath.Join(r.root, name))
	if errors.Is(err, fs.ErrNotExist) {
		data = []byte(absent)
	}
	if string(data) != want {
		r.t.Fatalf("%s holds %q, want %q", name, data, want)
	}
}

// taking returns the verdict that takes the review, with other content for its first file.
func taking(review event.Review, content string) event.Verdict {
	verdict, path := review.Answer(event.Apply), review.Files[0].Change.Path
	verdict.Files[path] = diff.File{Data: []byte(content), Mode: verdict.Files[path].Mode, Exists: true}
	return verdict
}

var (
	calls, says             = scripted.Calling, scripted.Saying
	edit, write, read, bash = scripted.Edit, scripted.Write, scripted.Read, scripted.Bash
	tool                    = scripted.With
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantIn(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

func wantNotIn(t testing.TB, text, part string) {
	t.Helper()
	if strings.Contains(text, part) {
		t.Fatalf("%q is in:\n%s", part, text)
	}
}

const ten = "1\n2\n3\n4\n5\n6\n7\n8\n9\nten\n"

// tenWith returns ten with some lines replaced, given as pairs.
func tenWith(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(ten) }
