package cli

import (
	"path/filepath"
	"time"

	"sayso/config"
	"sayso/tools/fspath"
	"sayso/ui"
	"sayso/ui/demo"
)

// runDemo plays the tour in a home of its own, so that it neither reads the user's settings nor leaves anything behind.
func (inv *invocation) runDemo() error {
	pace := 12 * time.Millisecond
	if inv.print {
		pace = 0
	}
	tour, err := demo.Start(pace)
	if err != nil {
		return err
	}
	defer tour.Close()

	played := *inv
	played.last, played.resume = false, ""
	played.flags = config.Flags{
		BaseURL: tour.URL(), Model: demo.Model, ContextWindow: 128_000,
		Mode: inv.flags.Mode, Allow: inv.flags.Allow, Deny: inv.flags.Deny,
	}
	if !inv.print {
		played.flags.Checks = []string{demo.Check}
	}
	if len(played.words) == 0 {
		played.words = []string{demo.Prompt}
	}
	dirs := config.Dirs{Config: filepath.Join(tour.Home, "config"), Data: filepath.Join(tour.Home, "data")}
	defer func() { _ = fspath.RemoveAll(dirs.Data) }() // An overlay leaves a folder that the tour could not remove.
	app, err := played.openIn(tour.Workspace, dirs, func(string) string { return "" })
	if err != nil {
		return err
	}
	if inv.print {
		complain("this is a demo: the model is scripted, and the project is a temporary copy")
		return app.runHeadless()
	}
	term, err := app.newTerminal()
	if err != nil {
		return err
	}
	if _, err = app.show(term, modelNow, ui.Options{Welcome: demo.Welcome, Prefill: played.prompt()}); err == nil {
		say("That was a scripted model, and its project is gone. Run `sayso` in a project of yours to set up a real one.")
	}
	return err
}
