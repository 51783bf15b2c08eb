package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sayso/agent/event"
	"sayso/ui"
	"sayso/ui/terminal"
)

func (a *app) newTerminal() (*terminal.Terminal, error) {
	term, err := terminal.New(terminal.Options{Mouse: a.settings.Mouse, CrashDir: a.dirs.Crashes()})
	if errors.Is(err, terminal.ErrNotTerminal) {
		return nil, usagef("%w. In a script or a pipe, use: sayso -p PROMPT, or sayso undo --yes", err)
	}
	return term, err
}

func (a *app) runScreen() error {
	term, err := a.newTerminal()
	if err != nil {
		return err
	}
	if a, err = a.askTrust(term); err != nil {
		return err
	}
	result, err := a.show(term, modelLater, ui.Options{Prefill: a.prompt(), Submit: a.prompt() != "", Warnings: a.warnings()})
	if err == nil && result.WantsDemo {
		return a.runDemo()
	}
	a.sayGoodbye(result)
	return err
}

func (a *app) runUndoScreen() error {
	term, err := a.newTerminal()
	if err != nil {
		return err
	}
	result, err := a.show(term, withoutModel, ui.Options{UndoOnly: true})
	for _, notice := range result.Notices {
		complain("%s", notice.Text)
	}
	if paths := changedPaths(result.Changed); len(paths) == 0 {
		say("Nothing was undone.")
	} else {
		say("Undid the changes to %s.", strings.Join(paths, ", "))
	}
	return err
}

// show runs an agent behind the full screen.
func (a *app) show(term *terminal.Terminal, need need, options ui.Options) (ui.Result, error) {
	a.onScreen = true
	running, err := a.start(need)
	if err != nil {
		return ui.Result{}, err
	}
	defer running.close()
	options.Agent, options.Terminal, options.Services = running, term, a.services(running)
	options.Folder, options.Theme = abbreviated(a.ws.Root()), a.settings.Theme
	options.Notify, options.Mouse = a.settings.Notify, a.settings.Mouse
	options.Keys = a.keys
	options.EventsHidden = a.store.EventsHidden()
	options.NeedsSetup = need == modelLater && !running.hasModel
	term.Go(running.Run)
	return ui.Run(options)
}

// sayGoodbye leaves in the terminal what changed, and how to come back.
func (a *app) sayGoodbye(result ui.Result) {
	const listed = 20
	for _, notice := range result.Notices {
		complain("%s", notice.Text)
	}
	paths := changedPaths(result.Changed)
	if len(paths) > listed {
		paths = append(paths[:listed], fmt.Sprintf("and %d more", len(paths)-listed))
	}
	if len(paths) > 0 {
		say("Changed: %s", strings.Join(paths, ", "))
	}
	if result.Draft.Files > 0 {
		say("The draft is kept, and not yet applied.")
	}
	if result.Session != "" {
		say("Resume with: %s", a.resumeCommand(result.Session))
	}
}

// changedPaths returns the files that did not end up as they began.
func changedPaths(changes []event.FilesChanged) []string {
	net := map[string]event.FileChange{}
	for _, changed := range changes {
		for _, file := range changed.Files {
			if first, ok := net[file.Path]; ok {
				file.Before = first.Before
			}
			net[file.Path] = file
		}
	}
	var paths []string
	for path, file := range net {
		if file.Before != file.After {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

func abbreviated(path string) string {
	if home, err := os.UserHomeDir(); err == nil {
		if rest, err := filepath.Rel(home, path); err == nil && filepath.IsLocal(rest) {
			return filepath.Join("~", rest)
		}
	}
	return path
}
