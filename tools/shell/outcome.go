package shell

import (
	"fmt"
	"strings"
	"time"

	"sayso/tools/spool"
)

// Outcome is how a command went.
type Outcome struct {
	// Output is stdout and stderr in the order written, clean and bounded.
	Output string
	// Cut is set if Output leaves out lines in the middle.
	Cut bool
	// Saved is the path of a file with the whole output, if Output was cut or a job goes on.
	Saved string
	// ExitCode is -1 for a command that was stopped.
	ExitCode                       int
	TimedOut, Interrupted, Flooded bool
	// Job is the id of what the command left running, or 0.
	Job int

	timeout time.Duration
}

// Succeeded reports whether the command exited with 0.
func (o Outcome) Succeeded() bool { return o.ExitCode == 0 }

// Summary is a few words for the event pane.
func (o Outcome) Summary() string {
	switch {
	case o.TimedOut:
		return "timed out"
	case o.Interrupted, o.Flooded:
		return "stopped"
	case o.Job != 0:
		return fmt.Sprintf("exit %d, job %d", o.ExitCode, o.Job)
	}
	return fmt.Sprintf("exit %d", o.ExitCode)
}

// Report is what the model reads: the output, then how the command ended.
func (o Outcome) Report() string {
	output := strings.TrimRight(o.Output, "\n")
	if output == "" {
		output = "(no output)"
	}
	if o.Saved != "" && o.Job == 0 {
		output += spool.Note(o.Saved)
	}
	switch {
	case o.TimedOut:
		return fmt.Sprintf("%s\n[timed out after %g s and was stopped: give a longer timeout, or run it in the background with &]",
			output, o.timeout.Seconds())
	case o.Flooded:
		return output + "\n[stopped, as it printed too much]"
	case o.Interrupted:
		return output + "\n[interrupted before it finished]"
	case o.Job != 0 && o.Saved != "":
		return fmt.Sprintf("%s\n[exit code %d; job %d goes on in the background, and its output goes to %s for read_file and grep]",
			output, o.ExitCode, o.Job, o.Saved)
	case o.Job != 0:
		return fmt.Sprintf("%s\n[exit code %d; job %d goes on in the background, and its further output is dropped]", output, o.ExitCode, o.Job)
	}
	return fmt.Sprintf("%s\n[exit code %d]", output, o.ExitCode)
}
