package cli

import (
	"time"

	"github.com/spf13/cobra"

	"sayso/diffview/diff/phrase"
	"sayso/diffview/paint"
)

func (inv *invocation) sessionsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "sessions",
		Short: "list this folder's sessions",
		Args:  atMost(0),
		RunE:  inv.withApp((*app).listSessions),
	}
}

func (a *app) listSessions() error {
	sessions, err := a.sessions.List()
	if err == nil && len(sessions) == 0 {
		complain("this folder has no saved session yet")
	}
	for _, s := range sessions {
		say("%s  %s  %s", s.ID, s.Updated.Format("2006-01-02 15:04"), shortTitle(s.Title))
	}
	return err
}

func shortTitle(title string) string {
	return paint.Line{{Text: paint.OneLine(title)}}.Truncate(80).Text()
}

// ago words a past time for a list.
func ago(t time.Time) string {
	switch age := time.Since(t); {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return phrase.Count(int(age.Minutes()), "minute") + " ago"
	case age < 48*time.Hour:
		return phrase.Count(int(age.Hours()), "hour") + " ago"
	}
	return t.Format(time.DateOnly)
}
