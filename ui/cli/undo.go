package cli

import (
	"os"

	"github.com/spf13/cobra"

	"sayso/config/crash"
	"sayso/ui/headless"
)

func (inv *invocation) undoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "undo",
		Short: "undo this folder's last turn that changed files",
		Args:  atMost(0),
		RunE:  inv.withApp((*app).undo),
	}
}

func (a *app) undo() error {
	if a.resume == "" {
		id, err := a.sessions.LastUndoable()
		if err != nil {
			return err
		}
		if id == "" {
			say("There is nothing to undo in this folder.")
			return nil
		}
		a.resume = id
		a.last = false
	}
	if !a.yes {
		return a.runUndoScreen()
	}
	running, err := a.start(withoutModel)
	if err != nil {
		return err
	}
	defer running.close()
	ctx, stop := interruptible()
	defer stop()
	crash.Go(running.Run)
	return exitCode(headless.Undo(ctx, running, os.Stdout, os.Stderr))
}
