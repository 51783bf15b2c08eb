//go:build unix

package terminal_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/config/crash"
	"sayso/ui/terminal"
	"sayso/ui/terminal/termtest"
)

// With PROBE set, the test binary is a small program that shows what it is sent.
func TestMain(m *testing.M) {
	if os.Getenv("PROBE") == "" {
		os.Exit(m.Run())
	}
	err := runProbe()
	if err == nil {
		return
	}
	fmt.Fprintln(os.Stderr, err)
	if signalled, ok := errors.AsType[*terminal.SignalError](err); ok {
		os.Exit(signalled.ExitCode())
	}
	os.Exit(1)
}

func runProbe() error {
	t, err := terminal.New(terminal.Options{Mouse: true, CrashDir: os.Getenv("CRASH_DIR")})
	if err != nil {
		return err
	}
	for name := range strings.FieldsSeq(os.Getenv("PROBE")) {
		p := &probe{terminal: t, name: name}
		err := t.Run(p)
		p.workers.Wait()
		if err != nil {
			return err
		}
	}
	return nil
}

type probe struct {
	terminal         *terminal.Terminal
	name, size, last string
	keys             []string
	wheel, cursor    int
	broken           bool
	workers          sync.WaitGroup
}

func (p *probe) Init() tea.Cmd { return p.terminal.SetTitle("probe\x1b[31m") }

func (p *probe) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		p.size = fmt.Sprintf("%dx%d", msg.Width, msg.Height)
	case tea.MouseMsg:
		p.wheel++
	case tea.KeyMsg:
		return p, p.press(msg)
	case terminal.BackgroundMsg:
		p.name += fmt.Sprint(" dark=", msg.Dark)
	default:
		p.last = fmt.Sprintf("%T%v", msg, msg)
	}
	return p, nil
}

func explode() tea.Msg { panic("boom") }

func (p *probe) press(key tea.KeyMsg) tea.Cmd {
	switch t := p.terminal; key.String() {
	case "Q":
		return tea.Quit
	case "right":
		p.cursor++
	case "U":
		explode()
	case "V":
		p.broken = true
	case "C":
		return explode
	case "B":
		return tea.Batch(t.SetTitle("batch"), tea.Sequence(t.SetTitle("sequence"), explode))
	case "G":
		t.Go(func() { explode() })
	case "W":
		p.workers.Go(func() {
			defer crash.Catch()
			explode()
		})
	case "H":
		fmt.Print("hung")
		select {}
	case "S":
		for i := range 1000 {
			t.Send(i + 1)
		}
	case "E":
		return t.Exec(exec.Command("sh", "-c", os.Getenv("SCRIPT")), func(err error) tea.Msg { return fmt.Sprint(" ran: ", err) })
	case "M":
		return t.SetMouse(false)
	case "N":
		return t.Notify("look; here")
	case "Y":
		return t.Copy("héllo")
	case "ctrl+z":
		return t.Suspend()
	default:
		name := key.String()
		if key.Paste {
			name = digest(string(key.Runes))
		}
		p.keys = append(p.keys, name)
	}
	return nil
}

func digest(text string) string { return fmt.Sprintf("paste:%.6x", sha256.Sum256([]byte(text))) }

func (p *probe) View() string {
	if p.broken {
		explode()
	}
	return p.terminal.Frame([]string{
		"probe " + p.name,
		fmt.Sprintf("%s TERM=%s wheel=%d", p.size, os.Getenv("TERM"), p.wheel),
		"keys <" + strings.Join(p.keys, " ") + ">",
		p.last,
		strings.Repeat("wide ", 40),
	}, p.cursor, 2, true)
}

func probeCommand(t *testing.T, env ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(self)
	cmd.Env = append([]string{
		"PROBE=ready", "TERM=xterm-256color", "PATH=" + os.Getenv("PATH"), "CRASH_DIR=" + t.TempDir(), "GORACE=atexit_sleep_ms=0",
	}, env...)
	return cmd
}

func startProbe(t *testing.T, env ...string) *termtest.Session {
	t.Helper()
	s := termtest.Start(t, probeCommand(t, env...), 120, 12)
	s.WaitFor("dark=true")
	s.WaitUntil("the title", func(string) bool { return s.Title() == "probe" })
	return s
}

func wantExit(t *testing.T, s *termtest.Session, want int) {
	t.Helper()
	if code := s.Wait(); code != want {
		t.Errorf("exit code %d, want %d; the screen:\n%s", code, want, s.Screen())
	}
	if !s.Restored() {
		t.Error("the terminal was not restored")
	}
}
