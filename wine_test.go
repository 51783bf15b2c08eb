//go:build wine && linux

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sayso/agent/llm/scripted"
)

// These tests are run by .ci/wine, which sets up the folder that WINEPREFIX names.

// onDriveZ returns a path as programs under Wine know it.
func onDriveZ(path string) string { return `Z:` + strings.ReplaceAll(path, "/", `\`) }

func (p *project) underWine(args ...string) *exec.Cmd {
	native := p.command(args...)
	cmd := exec.Command("wine", append([]string{filepath.Join(os.Getenv("WINEPREFIX"), "drive_c", "sayso.exe")}, native.Args[1:]...)...)
	cmd.Dir = native.Dir
	cmd.Env = append(native.Env, "WINEPREFIX="+os.Getenv("WINEPREFIX"), "WINEDEBUG=-all", "TMPDIR="+os.Getenv("TMPDIR"), "WINEHOME="+onDriveZ(p.home),
		"XDG_DATA_HOME="+onDriveZ(p.home+"/data"))
	return cmd
}

// The review goes through an editor's protocol, as Wine's console prints the screen's escape sequences as text.
func TestAnEditAReviewAndAnUndoUnderWine(t *testing.T) {
	p := newProject(t, map[string]string{"src/a": ten}, calls(edit(`src\a`, "2", "two")), says("Edited"))
	cmd := p.underWine("acp")
	input, err := cmd.StdinPipe()
	must(t, err)
	output, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	var message struct {
		ID     json.RawMessage
		Method string
		Result struct{ SessionID string }
		Params struct {
			Options []struct{ OptionID, Kind string }
		}
	}
	decoder := json.NewDecoder(output)
	reviews := 0
	request := func(method, params string, args ...any) {
		fmt.Fprintf(input, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`+"\n", method, fmt.Sprintf(params, args...))
		for message.Method = "start"; message.Method != ""; {
			message.Method = ""
			must(t, decoder.Decode(&message))
			if message.Method == "session/request_permission" {
				reviews++
				p.wantFile("src/a", map[int]string{1: ten, 2: tenWith("2", "two")}[reviews])
				fmt.Fprintf(input, `{"jsonrpc":"2.0","id":%s,"result":{"outcome":{"outcome":"selected","optionId":%q}}}`+"\n", message.ID, message.Params.Options[0].OptionID)
			}
		}
	}
	request("initialize", `{"protocolVersion":1}`)
	request("session/new", `{"cwd":%q,"mcpServers":[]}`, onDriveZ(p.root))
	const prompt = `{"sessionId":%q,"prompt":[{"type":"text","text":%q}]}`
	session := message.Result.SessionID
	request("session/prompt", prompt, session, "go")
	p.wantFile("src/a", tenWith("2", "two"))
	request("session/prompt", prompt, session, "/undo")
	p.wantFile("src/a", ten)
	must(t, errors.Join(input.Close(), cmd.Wait()))
	if reviews != 2 {
		t.Errorf("%d reviews, want one of the edit and one of the undo", reviews)
	}
}

func TestACopiedDraftUnderWine(t *testing.T) {
	p := newProject(t, map[string]string{"src/a": "old\n", "b": "old\n", ".gitignore": "dist/\n", "dist/built": "built\n",
		"x": `echo "$(<src/a) $(<dist/built)" > made; echo changed > b; pwd`},
		calls(edit("src/a", "old", "new"), bash(". ./x"), read("made")), says("Done"))
	r := p.finish(p.underWine("-p", "go", "--patch", "../out.patch", "--allow", "bash(. ./x)"), 0)
	wantIn(t, p.read("../out.patch"), "+++ b/src/a", "-old\n+changed\n", "+new built\n")
	wantIn(t, p.told(), onDriveZ(p.root)+"\n", "new built")
	wantNotIn(t, p.told(), "caches")
	wantNotIn(t, r.stderr, "could not")
	p.wantFile("b", "old\n")
	p.wantFile("made", absent)
}

func TestWindowsPathsAndGitsHomeUnderWine(t *testing.T) {
	p := newProject(t, map[string]string{"src/a.go": "", "junk.tmp": "", "../.config/git/ignore": "*.tmp\n"})
	p.server.Add(calls(scripted.With("glob", "pattern", `src\*.go`), scripted.With("glob", "pattern", onDriveZ(p.root)+`\src\*.go`), scripted.With("list_files", "path", ".")), says("Done"))
	p.finish(p.underWine("-p", "go"), 0)
	results := p.request().Results()
	wantIn(t, results[0], "src/a.go")
	wantIn(t, results[1], "src/a.go")
	wantNotIn(t, results[2], "junk.tmp")
}
