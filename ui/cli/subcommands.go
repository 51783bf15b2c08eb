package cli

import (
	"io"
	"os"
	"time"

	"sayso/diffview/paint"
	"sayso/ui/doctor"
	"sayso/ui/headless"
	"sayso/ui/label"
)

// subcommand is a first word that is not a prompt.
type subcommand struct {
	name, arguments, summary string
	run                      func(*invocation) error
}

func subcommands() []subcommand {
	return []subcommand{
		{"sessions", "", "list this folder's sessions", withApp((*app).listSessions)},
		{"undo", "", "undo this folder's last turn that changed files", withApp((*app).undo)},
		{"trust", "", "show this project's settings, and trust them", withApp((*app).trustProject)},
		{"doctor", "", "check the settings, server, model and sandbox", (*invocation).runDoctor},
		{"acp", "", "serve an editor over the Agent Client Protocol", (*invocation).serveEditor},
		{"completion", "SHELL", "print the completions for bash, zsh or fish", (*invocation).printCompletion},
		{"man", "", "print the manual page, in roff", (*invocation).printManual},
	}
}

func withApp(run func(*app) error) func(*invocation) error {
	return func(inv *invocation) error {
		app, err := inv.open()
		if err != nil {
			return err
		}
		return run(app)
	}
}

func (a *app) listSessions() error {
	sessions, err := a.sessions.List()
	if err == nil && len(sessions) == 0 {
		complain("this folder has no saved session yet")
	}
	for _, s := range sessions {
		title := paint.Line{{Text: paint.OneLine(s.Title)}}.Truncate(80).Text()
		say("%s  %s  %s", s.ID, s.Updated.Format("2006-01-02 15:04"), title)
	}
	return err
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
		a.resume, a.last = id, false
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
	go running.Run()
	return exitCode(headless.Undo(ctx, running, os.Stdout, os.Stderr))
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

// ago words a past time for a list.
func ago(t time.Time) string {
	switch age := time.Since(t); {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return label.Count(int(age.Minutes()), "minute") + " ago"
	case age < 48*time.Hour:
		return label.Count(int(age.Hours()), "hour") + " ago"
	}
	return t.Format(time.DateOnly)
}
