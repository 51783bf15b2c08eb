package cli

import (
	"fmt"
	"strings"

	"sayso/agent/event"
	"sayso/config"
	"sayso/diffview/paint"
	"sayso/ui"
	"sayso/ui/terminal"
)

// askTrust shows a project's settings once for each content, and returns the app that follows from the answer.
func (a *app) askTrust(term *terminal.Terminal) (*app, error) {
	project, root := a.settings.Project, a.ws.Root()
	if len(project.Ignored) == 0 || a.store.Declined(root, project.Hash) {
		return a, nil
	}
	answered, approved, err := ui.Confirm(term, a.settings.Theme, event.Review{
		Purpose: event.ForTrust,
		Title:   "Trust this project's settings?",
		Request: &event.Request{
			Text:   projectText(project),
			Reason: "They can start programs, allow commands and choose the server. Without trust, these are ignored: " + strings.Join(project.Ignored, ", ") + ".",
		},
	})
	switch {
	case err != nil || !answered:
		return a, err
	case !approved:
		return a, a.store.Decline(root, project.Hash)
	}
	if err := a.store.Trust(root, project.Hash); err != nil {
		return nil, err
	}
	return a.open()
}

func (a *app) trustProject() error {
	project := a.settings.Project
	if len(project.Files) == 0 {
		say("This project has no .sayso/config.toml or .mcp.json, so there is nothing to trust.")
		return nil
	}
	// Hidden characters are shown, not dropped: the user must see what they trust.
	theme := paint.NewTheme(true, paint.NoColour)
	for line := range strings.SplitSeq(projectText(project), "\n") {
		fmt.Println(theme.Reveal(paint.Line{{Text: line}}).Text())
	}
	if err := a.store.Trust(a.ws.Root(), project.Hash); err != nil {
		return err
	}
	say("\nTrusted as they now stand. If they change, sayso asks again.")
	return nil
}

func projectText(project config.Project) string {
	var parts []string
	for _, file := range project.Files {
		parts = append(parts, "── "+file.Path+" ──\n"+strings.TrimRight(file.Text, "\n"))
	}
	return strings.Join(parts, "\n\n")
}
