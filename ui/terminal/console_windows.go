package terminal

import (
	"io"
	"os"
	"syscall"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"golang.org/x/sys/windows"

	"sayso/ui/terminal/input"
)

// On Windows, Bubble Tea reads the console's own events for keys, mouse and
// size, so no sequence is asked for: it would arrive as typed text.
const (
	keysOn, keysOff   = "", ""
	mouseOn, mouseOff = "", ""

	canSuspend = false
)

func watchedSignals() []os.Signal { return []os.Signal{syscall.SIGINT, syscall.SIGTERM} }

func backgroundQuery() string { return "" }

func suspend() {}

// console holds the modes of the console's two handles.
type console struct {
	program               *tea.Program
	keys                  input.WindowsKeys
	inputMode, outputMode uint32
}

func newConsole(*Terminal) console { return console{} }

func (c *console) attach(program *tea.Program) { c.program = program }

func (c *console) tidy(key tea.KeyMsg) tea.Msg { return c.keys.Tidy(key, time.Now()) }

func teaInput() io.Reader { return os.Stdin }

func mouseCommand(on bool) tea.Cmd {
	if on {
		return tea.EnableMouseCellMotion
	}
	return tea.DisableMouse
}

// pause stops Bubble Tea's reader. With no renderer that is all it releases, which cannot fail.
func (c *console) pause() { _ = c.program.ReleaseTerminal() }

func (c *console) resume() error { return c.program.RestoreTerminal() }

func (c *console) acquire() error {
	if err := windows.GetConsoleMode(windows.Stdin, &c.inputMode); err != nil {
		return err
	}
	if err := windows.GetConsoleMode(windows.Stdout, &c.outputMode); err != nil {
		return err
	}
	return windows.SetConsoleMode(windows.Stdout, c.outputMode|windows.ENABLE_PROCESSED_OUTPUT|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
}

// release can fail only if the console has gone.
func (c *console) release() {
	_ = windows.SetConsoleMode(windows.Stdin, c.inputMode)
	_ = windows.SetConsoleMode(windows.Stdout, c.outputMode)
}
