package cli

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"sayso/ui/keymap"
)

func (inv *invocation) keysCommand() *cobra.Command {
	var defaults bool
	cmd := &cobra.Command{
		Use:   "keys",
		Short: "list every action with its keys",
		Args:  atMost(0),
		RunE: func(*cobra.Command, []string) error {
			if defaults {
				return listKeys(keymap.Default())
			}
			app, err := inv.open()
			if err != nil {
				return err
			}
			return listKeys(app.keys)
		},
	}
	cmd.Flags().BoolVar(&defaults, "default", false, "ignore the settings")
	return cmd
}

func listKeys(keys *keymap.Map) error {
	var table strings.Builder
	for _, group := range keys.Groups() {
		where := "cannot be changed"
		if group.Table != "" {
			where = "[keys." + group.Table + "]"
		}
		fmt.Fprintf(&table, "\n%s: %s\n", group.Title, where)
		for _, action := range group.Actions {
			fmt.Fprintf(&table, "  %s\t%s\t%s\n", action.Name, strings.Join(keymap.Names(*action.Binding), " "), action.Help().Desc)
		}
	}
	columns := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	if _, err := fmt.Fprint(columns, table.String()[1:]); err != nil {
		return err
	}
	return columns.Flush()
}
