package keymap_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"sayso/diffview/paint/painttest"
	"sayso/ui/keymap"
)

func TestTheManualsTablesAreTheKeymap(t *testing.T) {
	const heading = "| Key | Action | Does |\n|---|---|---|\n"
	keys := keymap.Default()
	for path, groups := range map[string][]keymap.Group{
		"../../docs/using.md":     keys.Conversation.Groups(),
		"../../docs/reviewing.md": keys.Review.Groups(),
	} {
		table := heading
		for _, group := range groups {
			for _, action := range group.Actions {
				does := action.Help().Desc
				table += fmt.Sprintf("| `%s` | `%s` | %s |\n", strings.Join(keymap.Names(*action.Binding), "`, `"), action.Name, strings.ToUpper(does[:1])+does[1:])
			}
		}
		page, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		before, after, _ := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), heading)
		painttest.File(t, path, before+table+regexp.MustCompile(`^(\|.*\n)*`).ReplaceAllString(after, ""))
	}
}
