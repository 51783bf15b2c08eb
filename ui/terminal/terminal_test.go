//go:build unix

package terminal_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"sayso/ui/terminal/termtest"
)

func TestNothingIsAskedBeforeTheFirstFrameAndTypeAheadIsKept(t *testing.T) {
	for name, options := range map[string][]termtest.Option{"silent": {termtest.Silent()}, "answering": nil} {
		t.Run(name, func(t *testing.T) {
			s := termtest.Start(t, probeCommand(t), 80, 12, options...)
			s.Type("hi")
			s.WaitFor("keys <h i>")
			s.WaitFor("TERM=xterm-256color")
			if strings.Contains(s.Raw(), ansi.RequestCursorPositionReport) {
				t.Error("Bubble Tea's start-up query was sent; it stalls a terminal that does not answer")
			}
		})
	}
}

func TestLightBackground(t *testing.T) {
	s := termtest.Start(t, probeCommand(t), 80, 12, termtest.Light())
	s.WaitFor("dark=false")
	s.WaitFor("keys <>")
}

func TestOutputThatIsNoTerminal(t *testing.T) {
	cmd := probeCommand(t)
	var output bytes.Buffer
	cmd.Stdout = &output
	s := termtest.Start(t, cmd, 100, 12)
	s.WaitFor("standard output is not one")
	if wantExit(t, s, 1); output.Len() > 0 {
		t.Errorf("wrote %q", output.String())
	}
}

func TestInput(t *testing.T) {
	s := startProbe(t)
	s.Press("esc", "y", "shift+enter", "ctrl+c", "shift+tab")
	s.Wheel(3, 3, 200)
	s.Click(1, 1)
	s.Type("\x1b")
	s.WaitFor("keys <esc y alt+enter ctrl+c shift+tab esc>")
	s.WaitFor("wheel=202")

	text := strings.Repeat("\tsixteen 世界\r\n", 1<<16)
	s.Paste(text)
	s.WaitFor("esc " + digest(text) + ">")
}

func TestCursorMovesWithoutAnyRowBeingDrawn(t *testing.T) {
	s := startProbe(t)
	before := len(s.Raw())
	s.Press("right")
	s.WaitUntil("the cursor to move", func(string) bool { x, y := s.Cursor(); return x == 1 && y == 2 })
	if drawn := ansi.Strip(s.Raw()[before:]); drawn != "" || !s.Mode(ansi.ModeTextCursorEnable) {
		t.Errorf("drew %q; cursor shown: %v", drawn, s.Mode(ansi.ModeTextCursorEnable))
	}
}

func TestResizeRedrawsAndCutsWideRows(t *testing.T) {
	s := startProbe(t)
	s.Resize(40, 10)
	s.WaitFor("40x10")
	if rows := strings.Split(s.Screen(), "\n"); rows[4] != strings.TrimSpace(strings.Repeat("wide ", 8)) || rows[5] != "" {
		t.Errorf("the screen:\n%s", s.Screen())
	}
}

func TestABurstSentFromUpdateEndsInItsLastState(t *testing.T) {
	s := startProbe(t)
	s.Press("S")
	s.WaitFor("int1000")
	if frames := strings.Count(s.Raw(), ansi.SetModeSynchronizedOutput); frames > 200 {
		t.Errorf("1000 messages took %d frames", frames)
	}
}

func TestRunAgain(t *testing.T) {
	s := startProbe(t, "PROBE=first second")
	s.Press("Q")
	s.WaitFor("probe second")
	s.Press("x")
	s.WaitFor("keys <x>")
	s.Press("Q")
	wantExit(t, s, 0)
}

func TestSignalsRestoreTheTerminal(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGINT} {
		t.Run(signal.String(), func(t *testing.T) {
			s := startProbe(t)
			if s.Restored() {
				t.Fatal("the terminal was never changed")
			}
			s.Signal(signal)
			wantExit(t, s, 128+int(signal))
		})
	}
}

func TestSignalWhileUpdateIsStuck(t *testing.T) {
	t.Parallel()
	s := startProbe(t)
	s.Press("H")
	s.WaitFor("hung")
	s.Signal(syscall.SIGTERM)
	wantExit(t, s, 143)
}

func TestPanicsRestoreTheTerminalAndKeepTheTrace(t *testing.T) {
	for place, key := range map[string]string{"Update": "U", "View": "V", "command": "C", "nested command": "B", "goroutine": "G", "awaited worker": "W"} {
		t.Run(place, func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(t.TempDir(), "crashes")
			s := startProbe(t, "CRASH_DIR="+dir)
			s.Press(key)
			wantExit(t, s, 1)
			s.WaitFor("crashed: boom")
			logs, _ := filepath.Glob(filepath.Join(dir, "*"))
			if len(logs) != 1 || !strings.Contains(s.Raw(), logs[0]) {
				t.Fatalf("logs %q; the screen:\n%s", logs, s.Screen())
			}
			if trace, _ := os.ReadFile(logs[0]); !bytes.Contains(trace, []byte("explode")) {
				t.Errorf("the log does not lead to the panic:\n%s", trace)
			}
		})
	}
}

func TestTraceIsPrintedWhenItCannotBeSaved(t *testing.T) {
	t.Parallel()
	s := startProbe(t, "CRASH_DIR="+os.DevNull)
	s.Press("U")
	if wantExit(t, s, 1); !strings.Contains(s.Raw(), "explode") {
		t.Errorf("no trace in %q", s.Raw())
	}
}

func TestExecLendsTheTerminalAndTakesItBack(t *testing.T) {
	s := startProbe(t, `SCRIPT=echo "guest $TERM"; read line; stty raw; exit "$line"`)
	s.Press("E")
	s.WaitFor("guest xterm-256color")
	if !s.Restored() {
		t.Error("the guest did not get a plain terminal")
	}
	s.Resize(90, 11)
	s.Type("7\r")
	s.WaitFor("ran: exit status 7")
	s.WaitFor("90x11")
	s.Press("x")
	s.WaitFor("keys <x>")
	if !s.Mode(ansi.ModeMouseButtonEvent) || !s.Mode(ansi.ModeBracketedPaste) || s.Title() != "probe" {
		t.Error("the mouse, pastes or title did not come back")
	}
	s.Press("Q")
	wantExit(t, s, 0)
}

func TestInterruptingAGuestDoesNotEndTheProgram(t *testing.T) {
	s := startProbe(t, "SCRIPT=echo guest; read line")
	s.Press("E")
	s.WaitFor("guest")
	s.Press("ctrl+c")
	s.WaitFor("ran: ")
	s.Press("Q")
	wantExit(t, s, 0)
}

func TestSignalEndsAGuestToo(t *testing.T) {
	s := startProbe(t, "SCRIPT=echo guest; read line")
	s.Press("E")
	s.WaitFor("guest")
	s.Signal(syscall.SIGTERM)
	wantExit(t, s, 143)
}

func TestSuspendUnderAShell(t *testing.T) {
	probe := probeCommand(t)
	shell := exec.Command("sh", "-mc", `"$0"; echo stopped; read line; fg`, probe.Path)
	shell.Env = probe.Env
	s := termtest.Start(t, shell, 80, 12)
	s.WaitFor("dark=true")
	s.Press("ctrl+z")
	s.WaitFor("stopped")
	if !s.Restored() {
		t.Error("the shell did not get a plain terminal")
	}
	s.Press("enter")
	s.WaitFor("ResumeMsg")
	s.Press("x")
	s.WaitFor("keys <x>")
	s.Press("Q")
	wantExit(t, s, 0)
}

func TestSuspendWithNoShellComesBack(t *testing.T) {
	t.Parallel()
	s := startProbe(t)
	s.Press("ctrl+z")
	s.WaitFor("ResumeMsg")
}

func TestReleasingTheMouse(t *testing.T) {
	s := startProbe(t)
	s.Press("M")
	s.WaitUntil("the mouse to be released", func(string) bool { return !s.Mode(ansi.ModeMouseButtonEvent) })
}

func TestNotify(t *testing.T) {
	for env, want := range map[string]string{
		"TERM=xterm":                           "\a",
		"TERM_PROGRAM=WezTerm":                 "\x1b]9;look, here\a",
		"TERM_PROGRAM=WezTerm STY=multiplexer": "\a",
	} {
		s := startProbe(t, strings.Fields(env)...)
		before := len(s.Raw())
		s.Press("N")
		s.WaitUntil(fmt.Sprintf("%q with %s", want, env), func(string) bool { return s.Raw()[before:] == want })
	}
}

func TestCopy(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"pbcopy", "wl-copy"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\ncat >\"$CLIPBOARD\"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	clipboard := filepath.Join(dir, "clipboard")
	env := []string{"WAYLAND_DISPLAY=test", "CLIPBOARD=" + clipboard, "PATH=" + dir + ":" + os.Getenv("PATH")}

	s := startProbe(t, env...)
	s.Press("Y")
	s.WaitFor("copy <nil>}")
	if got, _ := os.ReadFile(clipboard); string(got) != "héllo" {
		t.Errorf("the clipboard holds %q", got)
	}

	s = startProbe(t, append(env, "SSH_TTY=remote")...)
	s.Press("Y")
	s.WaitFor("{the terminal <nil>}")
	if !strings.Contains(s.Raw(), ansi.SetSystemClipboard("héllo")) {
		t.Error("OSC 52 was not sent")
	}
}
