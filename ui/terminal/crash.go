package terminal

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/config/crash"
)

// PanicError is returned by Run after a panic.
type PanicError struct {
	// Cause is the value of the panic, as text.
	Cause string
	// Log is the file that holds the trace. If it is empty, the message holds the trace itself.
	Log string

	trace []byte
}

func (e *PanicError) Error() string {
	if e.Log == "" {
		return fmt.Sprintf("crashed: %s\n\n%s", e.Cause, e.trace)
	}
	return fmt.Sprintf("crashed: %s\nThe trace is in %s", e.Cause, e.Log)
}

// Go runs f in a goroutine. If f panics, Run restores the terminal and returns a *PanicError.
func (t *Terminal) Go(f func()) { crash.Go(f) }

// NewPanicError describes a panic, and keeps its trace in a folder if it can.
func NewPanicError(dir, cause string, trace []byte) *PanicError {
	err := &PanicError{Cause: cause, trace: trace}
	if log, unsaved := err.save(dir); unsaved == nil {
		err.Log = log
	}
	return err
}

// crashed ends Run with a *PanicError. The way out may wait for the goroutine that panicked, so it has a time limit.
func (t *Terminal) crashed(cause string, trace []byte) {
	err := NewPanicError(t.crashDir, cause, trace)
	t.fail(err)
	time.AfterFunc(2*grace, func() {
		t.screen.close()
		fmt.Fprintln(os.Stderr, "sayso:", err)
		os.Exit(1)
	})
}

func (e *PanicError) save(dir string) (path string, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(dir, "crash-"+time.Now().Format("20060102-150405")+"-*.log")
	if err != nil {
		return "", err
	}
	_, err = fmt.Fprintf(file, "panic: %s\n\n%s", e.Cause, e.trace)
	return file.Name(), errors.Join(err, file.Close())
}

// guard catches the panics of cmd, and of the commands in a batch or sequence that it returns.
func (t *Terminal) guard(cmd tea.Cmd) tea.Cmd {
	if cmd == nil {
		return nil
	}
	return func() tea.Msg {
		defer crash.Catch()
		msg := cmd()
		// The type of a sequence is not exported, so both are known by their shape.
		value := reflect.ValueOf(msg)
		if value.Kind() != reflect.Slice || value.Type().Elem() != reflect.TypeFor[tea.Cmd]() {
			return msg
		}
		guarded := make([]tea.Cmd, value.Len())
		for i := range guarded {
			guarded[i] = t.guard(value.Index(i).Interface().(tea.Cmd))
		}
		return reflect.ValueOf(guarded).Convert(value.Type()).Interface()
	}
}
