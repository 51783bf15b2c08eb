//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sayso/agent/llm/scripted"
)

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
				if steps > 0 {
					wantLatestReads(t, request.Results(), reads)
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

// wantLatestReads checks that each of the last results has the start of its text, and says how to go on.
func wantLatestReads(t *testing.T, results []string, reads int) {
	for _, result := range results[max(0, len(results)-reads):] {
		if len(results) < reads || !strings.Contains(result, "a line of") || !strings.Contains(result, "offset=") {
			t.Errorf("among %d results is %.200q", len(results), result)
		}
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

func TestADenyRuleHoldsForANameHoweverItIsSpelt(t *testing.T) {
	t.Parallel()
	const decomposed = "prive\u0301/x"
	p := newProject(t, map[string]string{decomposed: "hidden\n", "app/[id]/x": "hidden\n"},
		calls(read(decomposed), read("priv\u00e9/x"), read("app/[id]/x"), scripted.With("grep", "pattern", "hid+en"), bash("cat "+decomposed)))
	p.run(0, "-p", "go", "--deny", "read(priv\u00e9/**)", "--deny", "read(app/[id]/**)")
	wantNotIn(t, p.told(), "hidden")
	wantIn(t, p.request().Results()[2], "forbids")
}
