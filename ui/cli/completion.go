package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"sayso/config"
)

// plainBash stands in for the two helpers that cobra's script takes from the bash-completion package,
// which macOS and most containers lack.
const plainBash = `
if ! declare -F _get_comp_words_by_ref >/dev/null; then
    __sayso_init_completion() {
        COMPREPLY=()
        read -ra words <<<"${COMP_LINE:0:COMP_POINT}." # the dot keeps an empty last word
        cword=$((${#words[@]} - 1))
        cur=${words[cword]%.}
        words[cword]=$cur
    }
    _filedir() { compopt -o dirnames +o default 2>/dev/null; }
fi
`

func completionCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "completion SHELL",
		Short:     "print the completions for bash, zsh or fish",
		Args:      atMost(1),
		ValidArgs: []string{"bash", "zsh", "fish"},
		RunE: func(cmd *cobra.Command, args []string) error {
			out := cmd.OutOrStdout()
			switch strings.ToLower(strings.Join(args, "")) {
			case "bash":
				if err := cmd.Root().GenBashCompletionV2(out, true); err != nil {
					return err
				}
				_, err := io.WriteString(out, plainBash)
				return err
			case "zsh":
				return cmd.Root().GenZshCompletion(out)
			case "fish":
				return cmd.Root().GenFishCompletion(out, true)
			}
			return usagef("name one of the shells bash, zsh and fish, as in `sayso completion bash`")
		},
	}
}

// completeFlags says which values a shell offers for each flag.
func (inv *invocation) completeFlags(root *cobra.Command) {
	var modes, providers []string
	for _, mode := range config.Modes {
		modes = append(modes, cobra.CompletionWithDesc(string(mode), mode.Summary()))
	}
	for _, provider := range config.Providers() {
		if provider.Name != config.CustomProvider {
			providers = append(providers, provider.Name)
		}
	}
	oneOf := func(choices ...string) cobra.CompletionFunc {
		return cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)
	}
	folders := cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	for flag, complete := range map[string]cobra.CompletionFunc{
		"api":       oneOf(config.APIChat, config.APIResponses, config.APIAnthropic),
		"effort":    oneOf(config.Efforts...),
		"mode":      oneOf(modes...),
		"provider":  oneOf(providers...),
		"resume":    inv.completeSession,
		"patch":     cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		"add-dir":   folders,
		"directory": folders,
	} {
		cobra.CheckErr(root.RegisterFlagCompletionFunc(flag, complete))
	}
}

func (inv *invocation) completeSession(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var ids []cobra.Completion
	if a, err := inv.open(); err == nil {
		sessions, _ := a.sessions.List() // a prompt is no place for an error
		for _, s := range sessions {
			ids = append(ids, cobra.CompletionWithDesc(s.ID, shortTitle(s.Title)))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
