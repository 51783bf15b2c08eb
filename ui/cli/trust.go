package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sayso/agent/event"
	"sayso/diffview/paint"
	"sayso/ui"
	"sayso/ui/terminal"
)

func (inv *invocation) trustCommand() *cobra.Command {
	var user bool
	cmd := &cobra.Command{
		Use:   "trust",
		Short: "show this project's settings, and trust them",
		Args:  atMost(0),
		RunE:  inv.withApp(func(a *app) error { return a.trustNow(!user) }),
	}
	cmd.Flags().BoolVar(&user, "user", false, "instead, use the hooks and allow rules in your own Claude Code settings")
	return cmd
}

func trustCommandFor(project bool) string {
	if project {
		return "`sayso trust`"
	}
	return "`sayso trust --user`"
}

// trusts reports whether the user has said yes to the content with this hash. --trust speaks of the project only.
func (a *app) trusts(owner, hash string) bool {
	return a.trust && hash != userAgreed || slices.Contains(a.trustedHashes, hash) || a.store.Trusted(owner, hash)
}

// offers returns what needs a yes, of the project's or of the user's own.
func (a *app) offers(project bool) []offer {
	all := append([]offer{{Project: a.settings.Project, owner: a.ws.Root()}}, a.imported.offers...)
	return slices.DeleteFunc(all, func(o offer) bool { return len(o.Files) == 0 || project == (o.Hash == userAgreed) })
}

// unanswered returns the offers that the user has said neither yes nor no to.
func (a *app) unanswered(project bool) []offer {
	return slices.DeleteFunc(a.offers(project), func(o offer) bool { return len(o.Ignored) == 0 || a.store.Declined(o.owner, o.Hash) })
}

// trustWarnings says what is ignored for want of a yes. Of what was written for another assistant, a no ends the reminder.
func (a *app) trustWarnings() (warnings []string) {
	offers := a.unanswered(true)
	if own := a.settings.Project; len(offers) == 0 || offers[0].Hash != own.Hash {
		offers = append([]offer{{Project: own}}, offers...)
	}
	if names := ignored(offers); names != "" {
		warnings = append(warnings, "This project's settings are not trusted, so these were ignored: "+names+". "+
			"`sayso trust` shows and trusts them; --trust does so for one run.")
	}
	if names := ignored(a.unanswered(false)); names != "" {
		warnings = append(warnings, "Until you run "+trustCommandFor(false)+", "+names+" are not used.")
	}
	return warnings
}

// askTrust asks about the user's Claude Code settings once, and about a project's once for each content.
// It returns the app that follows from the answers.
func (a *app) askTrust(term *terminal.Terminal) (*app, error) {
	a, err := a.ask(term, a.unanswered(true), "Trust this project's settings?",
		"They can start programs, allow commands and choose the server. Without trust, these are ignored: %s.")
	if err != nil {
		return nil, err
	}
	return a.ask(term, a.unanswered(false), "Use your Claude Code hooks and allow rules?",
		"Hooks start programs, and allow rules skip questions. A yes covers later changes to %s too. Its deny rules hold either way.")
}

func (a *app) ask(term *terminal.Terminal, offers []offer, title, reason string) (*app, error) {
	if len(offers) == 0 {
		return a, nil
	}
	answered, approved, err := ui.Confirm(term, a.settings.Theme, a.keys, event.Review{
		Purpose: event.ForTrust,
		Title:   title,
		Request: &event.Request{Text: offerText(offers), Reason: strings.TrimSpace(fmt.Sprintf(reason, ignored(offers)) + " " + hookRisk(offers))},
	})
	switch {
	case err != nil || !answered:
		return a, err
	case !approved:
		err = keep(offers, a.store.Decline)
	default:
		if a, err = a.trusting(offers); err != nil {
			return nil, err
		}
		err = keep(offers, a.store.Trust)
	}
	if err != nil {
		a.unsaved = "Your answer holds for this run only: " + err.Error()
	}
	return a, nil
}

func keep(offers []offer, answer func(owner, hash string) error) error {
	for _, o := range offers {
		if err := answer(o.owner, o.Hash); err != nil {
			return err
		}
	}
	return nil
}

// trusting opens the project with the settings that were shown in force. Trust is stored only if that
// works: a fault in trusted settings stops every command, undo too.
func (a *app) trusting(offers []offer) (*app, error) {
	inv := *a.invocation
	for _, o := range offers {
		inv.trustedHashes = append(inv.trustedHashes, o.Hash)
	}
	trusted, err := inv.open()
	if err != nil {
		return nil, fmt.Errorf("%w\nThe project's settings stay untrusted until that is fixed", err)
	}
	trusted.unsaved = a.unsaved
	return trusted, nil
}

func (a *app) trustNow(project bool) error {
	offers := a.offers(project)
	switch {
	case len(offers) == 0 && project:
		say("This project has no .sayso/config.toml or .mcp.json, and no hooks, allow rules or skills, so there is nothing to trust.")
		return nil
	case len(offers) == 0:
		say("Your Claude Code settings have no hooks or allow rules, so there is nothing to trust.")
		return nil
	}
	// Hidden characters are shown, not dropped: the user must see what they trust.
	theme := paint.NewTheme(true, paint.NoColour)
	for line := range strings.SplitSeq(offerText(offers), "\n") {
		fmt.Println(theme.Reveal(paint.Line{{Text: line}}).Text())
	}
	if risk := hookRisk(offers); risk != "" {
		say("%s", risk)
	}
	if _, err := a.trusting(offers); err != nil {
		return err
	}
	if err := keep(offers, a.store.Trust); err != nil {
		return err
	}
	if project {
		say("\nTrusted as they now stand. If they change, sayso asks again.")
	} else {
		say("\nThese are used from now on, with any later changes.")
	}
	return nil
}

func ignored(offers []offer) string {
	var names []string
	for _, o := range offers {
		names = append(names, o.Ignored...)
	}
	return strings.Join(names, ", ")
}

// hookRisk says what a yes to hooks means for a draft, if the offers hold any.
func hookRisk(offers []offer) string {
	if !slices.ContainsFunc(offers, func(o offer) bool { return o.hooks }) {
		return ""
	}
	return "Hooks run unasked in a draft too, on code that you have not reviewed, even where it cannot be confined."
}

func offerText(offers []offer) string {
	var parts []string
	for _, o := range offers {
		for _, file := range o.Files {
			parts = append(parts, "── "+file.Path+" ──\n"+strings.TrimRight(file.Text, "\n"))
		}
	}
	return strings.Join(parts, "\n\n")
}
