package cli

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"sayso/ui/doctor"
	"sayso/ui/headless"
)

func (inv *invocation) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "check the settings, server, model and sandbox",
		Args:  atMost(0),
		RunE:  func(*cobra.Command, []string) error { return inv.runDoctor() },
	}
}

func (inv *invocation) runDoctor() error {
	var setup doctor.Setup
	a, err := inv.open()
	var debugLog io.WriteCloser
	if err == nil {
		debugLog, err = a.openDebugLog()
	}
	if debugLog != nil {
		setup.Debug = debugLog
		defer debugLog.Close()
	}
	if setup.SettingsErr = err; err == nil {
		setup.Dirs = a.dirs
		setup.Warnings = a.warnings()
		setup.Workspace = a.ws.Root()
		setup.Endpoint, setup.EndpointErr = a.settings.Endpoint("", "", "")
		setup.Imported = a.imported.report
		setup.Shell = a.newShell()
		defer setup.Shell.Close()
	}
	ctx, stop := interruptible()
	defer stop()
	switch healthy := doctor.Check(ctx, setup, os.Stdout); {
	case ctx.Err() != nil:
		return exitCode(headless.Interrupted)
	case !healthy:
		return exitCode(headless.Failed)
	}
	return nil
}
