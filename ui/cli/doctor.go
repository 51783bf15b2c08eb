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
	var patient doctor.Patient
	a, err := inv.open()
	var debugLog io.WriteCloser
	if err == nil {
		debugLog, err = a.openDebugLog()
	}
	if debugLog != nil {
		patient.Debug = debugLog
		defer debugLog.Close()
	}
	if patient.SettingsErr = err; err == nil {
		patient.Dirs, patient.Warnings, patient.Workspace = a.dirs, a.warnings(), a.ws.Root()
		patient.Endpoint, patient.EndpointErr = a.settings.Endpoint("", "", "")
		patient.Shell = a.newShell()
		defer patient.Shell.Close()
	}
	ctx, stop := interruptible()
	defer stop()
	switch healthy := doctor.Examine(ctx, patient, os.Stdout); {
	case ctx.Err() != nil:
		return exitCode(headless.Interrupted)
	case !healthy:
		return exitCode(headless.Failed)
	}
	return nil
}
