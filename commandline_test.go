package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestWordsStayAPromptUnlessTheFirstIsACommand(t *testing.T) {
	t.Parallel()
	for _, prompt := range []string{"help me", "version 2", "review this", "keys", "permissions ls", "fix sessions", "- sessions"} {
		p := newProject(t, nil)
		p.run(0, append([]string{"-p"}, strings.Fields(prompt)...)...)
		wantIn(t, p.told(), prompt)
	}
	p := newProject(t, nil)
	for _, args := range [][]string{{"review this"}, {"review", "the", "last", "commit"}, {"keys", "are", "lost"}, {"--", "undo"}} {
		wantIn(t, p.run(2, args...).stderr, "sayso -p PROMPT") // the screen, which finds no terminal
	}
	wantIn(t, p.run(0, "-cC", ".", "undo", "--yes").stdout, "nothing to undo")
	wantIn(t, p.run(2, "-p", "undo").stderr, "put -- before it")
	wantIn(t, p.run(0, "doctor", "--help").stdout, "sayso doctor")
}

// runInstalled runs another program in the project, with sayso on its path, and returns all that it prints.
func (p *project) runInstalled(t *testing.T, program string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil || runtime.GOOS == "windows" {
		t.Skipf("%s is not installed", program)
	}
	cmd := exec.Command(program, args...)
	cmd.Dir = p.root
	cmd.Env = p.bare().Env
	cmd.Env = append(cmd.Env, "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"))
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, output)
	}
	return string(output)
}

func TestShellsComplete(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	p.run(0, "-p", "hello")
	session := strings.Fields(p.run(0, "sessions").stdout)[0]
	for shell, drive := range map[string][]string{
		"bash": {"-c", `eval "$(sayso completion bash)"; COMP_LINE="sayso $1"; COMP_POINT=${#COMP_LINE}; __start_sayso 2>/dev/null; echo "${COMPREPLY[@]}"`, "bash"},
		"fish": {"--no-config", "-c", `sayso completion fish | source; complete -C "sayso $argv[1]" | string replace -r '\t.*' '' | string replace -r '^.*=' ''; true`, "--"},
	} {
		t.Run(shell, func(t *testing.T) {
			for typed, want := range map[string]string{
				"doc":            "doctor",
				"--prov":         "--provider",
				"--mode dr":      "draft",
				"--mode=pl":      "plan",
				"--provider oll": "ollama",
				"completion z":   "zsh",
				"undo --resume ": session,
				"--model ":       "",
			} {
				if got := strings.TrimSpace(p.runInstalled(t, shell, append(slices.Clip(drive), typed)...)); got != want {
					t.Errorf("%q completes to %q, want %q", typed, got, want)
				}
			}
		})
	}
	t.Run("zsh", func(t *testing.T) {
		wantIn(t, p.runInstalled(t, "zsh", "-fc", `autoload compinit; compinit -uD; eval "$(sayso completion zsh)"; print $_comps[sayso]`), "_sayso")
	})
}

func TestTheManualPageIsCleanAndComplete(t *testing.T) {
	t.Parallel()
	if err := exec.Command("groff", "-man", "-Tascii", os.DevNull).Run(); err != nil {
		t.Skip("groff and its man macros are not installed")
	}
	p := newProject(t, nil)
	p.write("sayso.1", p.run(0, "man").stdout)
	if warnings := p.runInstalled(t, "groff", "-man", "-Tascii", "-ww", "-z", "sayso.1"); warnings != "" {
		t.Errorf("groff warns:\n%s", warnings)
	}
	page := p.runInstalled(t, "groff", "-man", "-Tascii", "-P-cbou", "-rLL=200n", "sayso.1")
	help := p.run(0, "--help").stdout
	wantIn(t, page, matches(`(--[a-z-]+)`, help)...)
	wantIn(t, page, matches(`(?m)^  [a-z]+  +(.*)`, help)...)
	wantIn(t, page, matches(`(?m)^  (sayso -.*)`, help)...)
	wantIn(t, page, "'read(secrets/**)'", "EXIT STATUS", "ANTHROPIC_API_KEY", ".mcp.json")
}
