package headless

import (
	"context"
	"io"
	"strings"

	"sayso/agent/event"
)

// Undo takes back the session's last turn without asking, and returns the exit code.
// It skips and names what it cannot safely take back.
func Undo(ctx context.Context, agent event.Agent, stdout, stderr io.Writer) int {
	done := progress{out: stdout}
	trouble := progress{out: stderr}
	code := Finished
	begun := false
	Drive(ctx, agent, event.Undo{}, func(e event.Event) {
		switch e := e.(type) {
		case event.State:
			begun = begun || e.Busy
		case event.ReviewOpen:
			if e.Purpose != event.ForUndo {
				code = Failed
				trouble.say("sayso: this session has a draft that waits. Apply or discard it first, with: sayso -c")
				agent.Send(event.Verdict{ID: e.ID, Choice: event.Unattended})
				return
			}
			for _, file := range e.Files {
				if file.Ticked != nil {
					code = Failed
					trouble.say("sayso: skipped %s, or a part of it. %s", file.Change.Path, strings.Join(file.Warnings, " "))
				}
			}
			agent.Send(e.Answer(event.Apply))
		case event.FilesChanged:
			for _, file := range e.Files {
				done.say("undid %s (+%d -%d)", file.Path, file.Added, file.Removed)
			}
		case event.Notice:
			trouble.say("sayso: %s", e.Text)
			if e.Warning && begun {
				code = Failed
			}
		}
	})
	if ctx.Err() != nil {
		return Interrupted
	}
	return code
}
