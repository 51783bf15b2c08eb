package cli

import (
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	mango "github.com/muesli/mango-cobra"
	"github.com/muesli/roff"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sayso/config"
)

// In the page's sections, a line that starts with * is an item of a list.
const (
	exitStatus = `* 0: finished
* 1: failed, as with a server's error or at the step limit
* 2: bad usage or settings
* 3: with -p, finished, but something that needed approval was refused
* 4: with -p, finished, but a check still fails
* 130: interrupted`

	environment = `* SAYSO_PROVIDER, SAYSO_MODEL: the provider and the model, unless flags name them
* SAYSO_API_KEY: the key for the server at --base-url
* XDG_CONFIG_HOME, XDG_DATA_HOME: stand for ~/.config and ~/.local/share
* NO_COLOR: turns colour off`

	files = `* ~/.config/sayso/config.toml: your settings
* .sayso/config.toml, .mcp.json: the project's settings. Until you trust them, they can only add deny rules or tighten the mode
* AGENTS.md: the project's instructions for the model
* ~/.local/share/sayso: sessions and undo data`
)

func (inv *invocation) manCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "man",
		Short: "print the manual page, in roff",
		Args:  atMost(0),
		RunE:  func(*cobra.Command, []string) error { return inv.printManual() },
	}
}

// printManual uses mango, as cobra's own generator would add a Markdown parser to every start.
func (inv *invocation) printManual() error {
	root := inv.rootCommand()
	for _, cmd := range append(root.Commands(), root) {
		unquote := func(flag *pflag.Flag) { _, flag.Usage = pflag.UnquoteUsage(flag) }
		cmd.Flags().VisitAll(unquote)
		cmd.PersistentFlags().VisitAll(unquote)
	}
	root.Long = strings.ReplaceAll(root.Long, "\n", " ")
	page, err := mango.NewManPage(1, root)
	if err != nil {
		return err
	}
	var modes []string
	for _, mode := range config.Modes {
		modes = append(modes, fmt.Sprintf("* %s: %s", mode, mode.Summary()))
	}
	page.WithSection("Modes", strings.Join(modes, "\n")).
		WithSection("Exit status", exitStatus).
		WithSection("Environment", environment+providerVariables()).
		WithSection("Files", files)
	_, err = fmt.Println(page.Build(datedPage{roff.NewDocument(), inv.version}))
	return err
}

func providerVariables() string {
	var items strings.Builder
	for _, provider := range config.Providers() {
		if provider.KeyEnv != "" && provider.Name != config.CustomProvider {
			fmt.Fprintf(&items, "\n* %s: the key for the provider %s", provider.KeyEnv, provider.Name)
		}
		if provider.BaseURLEnv != "" {
			fmt.Fprintf(&items, "\n* %s: another address for the provider %s", provider.BaseURLEnv, provider.Name)
		}
	}
	return items.String()
}

// datedPage is dated by its source, so that a build can be repeated to the byte.
type datedPage struct {
	*roff.Document
	version string
}

func (p datedPage) Heading(section uint, title, _ string, date time.Time) {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if committed, err := time.Parse(time.RFC3339, setting.Value); setting.Key == "vcs.time" && err == nil {
				date = committed
			}
		}
	}
	p.Document.Heading(section, title, "sayso "+p.version, date)
}
