package cli

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"sayso/agent/event"
	"sayso/tools/diffsource"
)

const reviewDescription = `Shows a diff on the review screen, with what is mechanical folded. No model is needed.

With no argument it is the working tree against HEAD: y keeps what is ticked and puts back the rest.
Of a patch, from a file or from - for stdin, y applies what is ticked. sayso undo takes either back.
The index, a commit and a range can be read and commented on. On leaving, the comments go to stdout.`

const reviewAsPrompt = "To send a prompt that starts with review, put -- before it"

// reviewFlags are the flags of `sayso review`.
type reviewFlags struct{ staged, outline, json bool }

func (inv *invocation) reviewCommand() *cobra.Command {
	var flags reviewFlags
	cmd := &cobra.Command{
		Use:   "review [REV | A..B | A...B | FILE.patch | -]",
		Short: "review the working tree, a commit or a patch",
		Long:  reviewDescription,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 {
				return usagef("review takes one word: write a range as A..B. %s", reviewAsPrompt)
			}
			return nil
		},
		RunE: inv.withApp(func(a *app) error { return a.review(flags) }),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveDefault
		},
	}
	cmd.Flags().BoolVar(&flags.staged, "staged", false, "review the index against HEAD")
	cmd.Flags().BoolVar(&flags.outline, "outline", false, "print what there is to read and what is folded, with no screen")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print the comments or the outline as JSON")
	return cmd
}

func (a *app) review(flags reviewFlags) error {
	set, err := a.diffToReview(flags.staged)
	if word := a.prompt(); err != nil && word != "" && word != "-" && !flags.staged && !flags.outline {
		return usagef("%w. %s", err, reviewAsPrompt)
	} else if err != nil {
		return usageError{err}
	}
	if flags.outline {
		return printOutline(set, flags.json)
	}
	var notes []event.Note
	if len(set.Files) == 0 {
		for _, warning := range set.Warnings {
			complain("%s", warning)
		}
		complain("%s: there are no changes to review", set.Title)
	} else {
		notes, err = a.showReview(a.reviewOf(set))
	}
	// Whatever ended the review, the comments are not lost with it.
	return errors.Join(err, printComments(notes, flags.json))
}

func (a *app) diffSource() diffsource.Source {
	return diffsource.Source{Workspace: a.ws, Env: a.environment()}
}

func (a *app) diffToReview(staged bool) (diffsource.Set, error) {
	word := a.prompt()
	switch {
	case staged && word != "":
		return diffsource.Set{}, usagef("give either --staged or %s, not both", word)
	case staged:
		word = diffsource.Staged
	case word == "-":
		return a.diffSource().Patch("stdin", os.Stdin)
	}
	return a.diffSource().Named(context.Background(), word)
}

// diffInSession is what /diff shows for a word.
func (a *app) diffInSession(word string) (event.Review, error) {
	set, err := a.diffSource().Named(context.Background(), word)
	return a.reviewOf(set), err
}
