package cli

import (
	"strings"

	"sayso/ui/headless"
)

// resumeCommand returns the command that goes on with a session. A session keeps neither its folder's flag nor
// its model's, and without them the conversation would go to whichever server the settings name.
func (a *app) resumeCommand(session string) string {
	command := "sayso --resume " + session
	add := func(flag, value string) {
		if value != "" {
			command += " " + flag + " " + headless.Quote(value)
		}
	}
	if a.dir != "." {
		add("-C", a.dir)
	}
	if a.models.wasPicked() {
		return command
	}
	baseURL := a.flags.BaseURL
	if strings.Contains(baseURL, "?") { // a query may hold a key
		baseURL = "URL"
	}
	add("--provider", a.flags.Provider)
	add("--base-url", baseURL)
	add("--api", a.flags.API)
	add("-m", a.flags.Model)
	return command
}
