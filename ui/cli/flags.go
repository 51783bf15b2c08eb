package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"sayso/config"
)

// invocation is the command line, understood.
type invocation struct {
	version string
	// words are the subcommand's arguments, or else the prompt.
	words []string
	flags config.Flags

	print, json, demo, last, trust, yes bool
	help, showVersion                   bool
	resume, patch, dir                  string
	// trustedHashes stand for the settings that the user has just seen and trusted.
	trustedHashes []string
}

func (inv *invocation) prompt() string { return strings.Join(inv.words, " ") }

// addFlags defines the flags that every command takes.
func (inv *invocation) addFlags(root *cobra.Command) {
	root.Flags().SortFlags = false
	set := root.PersistentFlags()
	set.SortFlags = false
	f := &inv.flags
	set.BoolVar(&inv.demo, "demo", false, "take a tour with a scripted model; no key, no network")
	set.BoolVarP(&inv.print, "print", "p", false, "no screen: the answer on stdout, progress on stderr")
	set.BoolVar(&inv.json, "json", false, "with -p: the events as JSON Lines")
	set.BoolVarP(&inv.last, "continue", "c", false, "go on with this folder's last session")
	set.StringVar(&inv.resume, "resume", "", "go on with the session that has this `ID`")
	set.StringVar(&f.Provider, "provider", "", "the provider's `NAME`, such as anthropic or ollama")
	set.StringVar(&f.BaseURL, "base-url", "", "the `URL` of a server; SAYSO_API_KEY is its key")
	set.StringVarP(&f.Model, "model", "m", "", "the model's `NAME`")
	set.StringVar(&f.API, "api", "", "the wire `API`: chat, responses or anthropic")
	set.IntVar(&f.ContextWindow, "context-window", 0, "the context window, as `N` tokens")
	set.StringVar(&f.Effort, "effort", "", "the `LEVEL` of reasoning, such as low or high")
	set.StringVar(&f.Mode, "mode", "", "the `MODE`: plan, ask, draft, edit or auto")
	set.StringArrayVar(&f.Allow, "allow", nil, "allow what a `RULE` covers, as in 'bash(go test *)'")
	set.StringArrayVar(&f.Deny, "deny", nil, "refuse what a `RULE` covers, as in 'read(secrets/**)'")
	set.StringArrayVar(&f.Checks, "check", nil, "check changes with `COMMAND`, as in 'go vet ./...'")
	set.StringArrayVar(&f.AddDirs, "add-dir", nil, "let the tools reach `DIR` too")
	set.IntVar(&f.MaxSteps, "max-steps", 0, "stop a turn after `N` steps (default 200)")
	set.StringVar(&inv.patch, "patch", "", "with -p: change nothing, and write a patch to `FILE`")
	set.BoolVar(&inv.trust, "trust", false, "trust the project's settings for this run")
	set.BoolVar(&inv.yes, "yes", false, "with undo: do not open the review")
	set.StringVarP(&inv.dir, "directory", "C", ".", "work in `DIR`")
	set.BoolVar(&inv.showVersion, "version", false, "print the version")
	set.BoolVarP(&inv.help, "help", "h", false, "print this help")
	inv.completeFlags(root)
}

// checkFlags refuses values that mean nothing, and flags that do not go together.
func (inv *invocation) checkFlags(cmd *cobra.Command) error {
	set := cmd.Flags()
	for _, name := range []string{"max-steps", "context-window"} {
		if n, _ := set.GetInt(name); set.Changed(name) && n < 1 {
			return usagef("--%s must be at least 1", name)
		}
	}
	for _, name := range []string{"resume", "patch"} {
		if value, _ := set.GetString(name); set.Changed(name) && value == "" {
			return usagef("--%s was given an empty value", name)
		}
	}
	// A command that can answer in JSON has a flag of its own by that name, and does not set inv.json.
	switch {
	case inv.print && cmd.HasParent():
		return notAPrompt(cmd)
	case inv.yes && cmd.Name() != "undo":
		return usagef("--yes belongs to `sayso undo`. To stop being asked, use --allow or --mode")
	case inv.json && !inv.print:
		return usagef("--json needs -p")
	case inv.patch != "" && !inv.print:
		return usagef("--patch needs -p")
	case inv.last && inv.resume != "":
		return usagef("-c and --resume both name a session: give one of them")
	case inv.patch != "" && inv.flags.Mode != "" && !strings.EqualFold(inv.flags.Mode, string(config.ModeDraft)):
		return usagef("--patch works in draft mode, not in %s", inv.flags.Mode)
	case inv.patch != "":
		inv.flags.Mode = string(config.ModeDraft)
	}
	return nil
}
