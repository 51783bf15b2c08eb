package terminal

import (
	"fmt"
	"os"
	"runtime"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/term"
	"github.com/muesli/termenv"
)

// Attach puts the user's terminal in place of standard input and output where they are redirected, as a pager does.
// Call it before New. detach brings back what they were.
func Attach() (detach func(), err error) {
	names := []string{"/dev/tty", "/dev/tty"}
	if runtime.GOOS == "windows" {
		names = []string{"CONIN$", "CONOUT$"}
	}
	stdin, stdout := os.Stdin, os.Stdout
	detach = func() { os.Stdin, os.Stdout = stdin, stdout }
	for i, stream := range []**os.File{&os.Stdin, &os.Stdout} {
		if term.IsTerminal((*stream).Fd()) {
			continue
		}
		if *stream, err = os.OpenFile(names[i], os.O_RDWR, 0); err != nil {
			detach()
			return nil, fmt.Errorf("%w, and there is none", ErrNotTerminal)
		}
	}
	// Lip Gloss chooses its colours by the output that it started with.
	lipgloss.DefaultRenderer().SetOutput(termenv.NewOutput(os.Stdout))
	return detach, nil
}
