package cli

import (
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"

	"sayso/config"
)

// manualSections is in Markdown, where a line and a second one that starts with a colon are an entry of a list.
const manualSections = `
# EXIT STATUS
0
: finished

1
: failed, as with a server's error or at the step limit

2
: bad usage or settings

3
: with -p: finished, but something that needed approval was refused

4
: with -p: finished, but a check still fails

130
: interrupted

# FILES
~/.config/sayso/config.toml
: your settings

.sayso/config.toml, .mcp.json
: the project's settings. Until you trust them, they can only add deny rules or tighten the mode

AGENTS.md
: the project's instructions for the model

~/.local/share/sayso
: sessions and undo data

# ENVIRONMENT
SAYSO_PROVIDER, SAYSO_MODEL
: the provider and the model, unless flags name them

SAYSO_API_KEY
: the key for the server at --base-url

XDG_CONFIG_HOME, XDG_DATA_HOME
: stand for ~/.config and ~/.local/share

NO_COLOR
: turns colour off

`

func (inv *invocation) manCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "man",
		Short: "print the manual page, in roff",
		Args:  atMost(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			// One page holds everything, where cobra would refer to a page for each command.
			root := cmd.Root()
			root.Long += manualText(root)
			root.ResetCommands()
			root.DisableAutoGenTag = true
			root.PersistentFlags().VisitAll(func(flag *pflag.Flag) {
				if placeholder, _ := pflag.UnquoteUsage(flag); placeholder != "" {
					flag.DefValue = placeholder
				}
			})
			header := &doc.GenManHeader{Source: "sayso " + inv.version, Manual: "User Commands", Date: commitTime()}
			return doc.GenMan(root, header, root.OutOrStdout())
		},
	}
}

// manualText returns what the page has besides the flags and the examples.
func manualText(root *cobra.Command) string {
	var page strings.Builder
	entry := func(term, meaning string) { fmt.Fprintf(&page, "%s\n: %s\n\n", term, meaning) }
	page.WriteString("\n\n# COMMANDS\n")
	for _, cmd := range root.Commands() {
		if cmd.IsAvailableCommand() {
			entry("`"+cmd.Use+"`", cmd.Short)
			cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
				placeholder, usage := pflag.UnquoteUsage(flag)
				entry(fmt.Sprintf("`%s --%s %s`", cmd.Name(), flag.Name, placeholder), usage)
			})
		}
	}
	page.WriteString("# MODES\n")
	for _, mode := range config.Modes {
		entry(string(mode), mode.Summary())
	}
	page.WriteString(manualSections)
	for _, provider := range config.Providers() {
		if provider.KeyEnv != "" && provider.Name != config.CustomProvider {
			entry(provider.KeyEnv, "the key for the provider "+provider.Name)
		}
		if provider.BaseURLEnv != "" {
			entry(provider.BaseURLEnv, "another address for the provider "+provider.Name)
		}
	}
	return page.String()
}

// commitTime dates the page by its source, so that a build can be repeated to the byte. It may be nil.
func commitTime() *time.Time {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if at, err := time.Parse(time.RFC3339, setting.Value); setting.Key == "vcs.time" && err == nil {
				return &at
			}
		}
	}
	return nil
}
