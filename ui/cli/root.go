package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

const examples = `  # A tour with a scripted model
  sayso --demo
  # A hosted model, with ANTHROPIC_API_KEY set
  sayso --provider anthropic -m MODEL
  # Any OpenAI-compatible server
  sayso --base-url http://localhost:8080/v1 -m MODEL
  # An answer for a script
  git diff | sayso -p 'review this'
  # Unattended edits, with one command allowed
  sayso -p 'fix the tests' --mode edit --allow 'bash(go test *)'
  # A patch, with the files left as they are
  sayso -p 'update the docs' --patch docs.patch`

const description = `sayso works with a language model on the current folder, full screen. Edits are shown as diffs,
and only what you accept is written. Type /help for the keys and the slash commands.

With -p there is no screen: piped input is added to the prompt, and whatever needs approval is refused.
Put -- before a prompt that starts with a dash or with a command's name.
Settings are read from ~/.config/sayso/config.toml and .sayso/config.toml.`

// rootCommand returns the whole command line. Parsing it fills inv.
func (inv *invocation) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:               "sayso [flags] [PROMPT]",
		Short:             "a terminal coding assistant: nothing changes in your files without your say-so",
		Long:              description,
		Example:           examples,
		Args:              cobra.ArbitraryArgs,
		PersistentPreRunE: inv.prepare,
		RunE:              func(*cobra.Command, []string) error { return inv.converse() },
		SilenceErrors:     true,
		SilenceUsage:      true,
	}
	inv.addFlags(root)
	root.AddCommand(
		inv.sessionsCommand(),
		inv.undoCommand(),
		inv.reviewCommand(),
		inv.trustCommand(),
		inv.permissionsCommand(),
		inv.doctorCommand(),
		inv.keysCommand(),
		inv.acpCommand(),
		completionCommand(),
		inv.manCommand(),
	)
	root.SetHelpFunc(printHelp)
	root.SetHelpCommand(&cobra.Command{Hidden: true}) // "help me with this" is a prompt
	root.CompletionOptions.DisableDefaultCmd = true
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return usagef("%w. `%s --help` lists the flags; put -- before a prompt that starts with a dash", err, cmd.CommandPath())
	})
	return root
}

// printHelp is cobra's help with switches written bare, and the columns kept.
// It is no template, as text/template stops the linker from dropping unused methods.
func printHelp(cmd *cobra.Command, _ []string) {
	const value = "[=true|false]"
	usage := strings.ReplaceAll(cmd.UsageString(), value, strings.Repeat(" ", len(value)))
	_, _ = fmt.Fprintf(cmd.OutOrStdout(), "%s\n\n%s", cmp.Or(cmd.Long, cmd.Short), usage)
}

// execute runs a command line.
func (inv *invocation) execute(args []string) error {
	if len(args) == 1 && (args[0] == "help" || args[0] == "version") { // nobody means these as a whole prompt
		args = []string{"--" + args[0]}
	}
	root := inv.rootCommand()
	args, isPrompt := route(args)
	if isPrompt {
		root.ResetCommands()
	}
	root.SetArgs(args)
	return root.Execute()
}

// reserved are the names that never start a prompt, unless -- stands before them.
// Any other command's name does, with -p or with words that the command does not take.
var reserved = []string{"sessions", "undo", "trust", "doctor", "acp", "completion", "man"}

// route tells a prompt from a command, and moves a command's name to the front:
// cobra would take the DIR of `-cC DIR undo` for the name.
func route(args []string) (routed []string, isPrompt bool) {
	trial := &invocation{}
	root := trial.rootCommand()
	flags := root.PersistentFlags()
	flags.SetInterspersed(false)
	if flags.Parse(args) != nil || len(args) > 1 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		return args, false
	}
	if flags.NArg() == 0 {
		return args, !trial.help
	}
	name := flags.Arg(0)
	cmd, _, _ := root.Find([]string{name})
	if cmd == root || flags.ArgsLenAtDash() == 0 {
		return args, true
	}
	at := len(args) - flags.NArg()
	flags.SetInterspersed(true)
	if flags.Parse(args[at+1:]) == nil { // or else a flag is the command's own
		misfit := trial.print || cmd.ValidateArgs(flags.Args()) != nil
		if trial.showVersion || misfit && !slices.Contains(reserved, name) {
			return args, true
		}
	}
	return slices.Concat([]string{name}, args[:at], args[at+1:]), false
}

// atMost checks the number of a command's arguments.
func atMost(n int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) > n {
			return notAPrompt(cmd)
		}
		return nil
	}
}

func notAPrompt(cmd *cobra.Command) error {
	return usagef("%q is a command of sayso's own. To send it as a prompt, put -- before it", cmd.Name())
}

// prepare runs before every command.
func (inv *invocation) prepare(cmd *cobra.Command, args []string) error {
	inv.words = args
	if inv.showVersion {
		fmt.Println("sayso", inv.version)
		return exitCode(0)
	}
	return inv.checkFlags(cmd)
}

// withApp returns a command's action that needs the workspace and the settings.
func (inv *invocation) withApp(run func(*app) error) func(*cobra.Command, []string) error {
	return func(*cobra.Command, []string) error {
		app, err := inv.open()
		if err != nil {
			return err
		}
		return run(app)
	}
}

// converse is what sayso does without a command.
func (inv *invocation) converse() error {
	if inv.demo {
		return inv.runDemo()
	}
	app, err := inv.open()
	if err != nil {
		return err
	}
	if inv.print {
		return app.runHeadless()
	}
	return app.runScreen()
}
