package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"sayso/agent/event"
	"sayso/config"
	"sayso/diffview/paint"
	"sayso/ui"
	"sayso/ui/terminal"
)

func (inv *invocation) trustCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "trust",
		Short: "show this project's settings, and trust them",
		Args:  atMost(0),
		RunE:  inv.withApp((*app).trustProject),
	}
}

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
		err = a.store.Decline(root, project.Hash)
	default:
		if a, err = a.trusting(); err != nil {
			return nil, err
		}
		err = a.store.Trust(root, project.Hash)
	}
	if err != nil {
		a.unsaved = "Your answer holds for this run only: " + err.Error()
	}
	return a, nil
}

// trusting opens the project with the settings that were shown in force. Trust is stored only if that
// works: a fault in trusted settings stops every command, undo too.
func (a *app) trusting() (*app, error) {
	inv := *a.invocation
	inv.trustedHash = a.settings.Project.Hash
	trusted, err := inv.open()
	if err != nil {
		return nil, fmt.Errorf("%w\nThe project's settings stay untrusted until that is fixed", err)
	}
	return trusted, nil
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
	if _, err := a.trusting(); err != nil {
		return err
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
