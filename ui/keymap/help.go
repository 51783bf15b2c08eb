package keymap

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/help"
	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/lipgloss"

	"sayso/diffview/paint"
)

// Hint returns a footer's entry: the first key of each binding, and what they do here.
func Hint(does string, bindings ...key.Binding) key.Binding {
	var names []string
	for _, binding := range bindings {
		names = append(names, binding.Help().Key)
	}
	return Fixed(strings.Join(names, " "), does)
}

// Fixed returns an entry for a footer or the help that no setting changes, such as enter in a field.
func Fixed(name, does string) key.Binding {
	return key.NewBinding(key.WithKeys(name), key.WithHelp(name, does))
}

func newHelp(theme *paint.Theme) help.Model {
	s := theme.Styles
	return help.Model{ShortSeparator: "  ", Styles: help.Styles{
		ShortKey: s.Key, ShortDesc: s.Dim, ShortSeparator: s.Text,
		FullKey: s.Accent, FullDesc: s.Text, FullSeparator: s.Text,
	}}
}

// Footer draws as many hints as fit the width. They come in order of importance,
// but the last always stays, as it is the way out or the way to the rest.
func Footer(theme *paint.Theme, width int, hints ...key.Binding) string {
	const roomy = 100
	h := newHelp(theme)
	if width >= roomy {
		h.ShortSeparator = "   "
	}
	hints = slices.DeleteFunc(slices.Clone(hints), func(hint key.Binding) bool { return !hint.Enabled() })
	needs := func(hint key.Binding) int {
		return paint.Width(hint.Help().Key + " " + hint.Help().Desc + h.ShortSeparator)
	}
	excess := -width - len(h.ShortSeparator)
	for _, hint := range hints {
		excess += needs(hint)
	}
	for i := len(hints) - 2; i >= 0 && excess > 0; i-- {
		excess -= needs(hints[i])
		hints = slices.Delete(hints, i, i+1)
	}
	return theme.Styles.Text.MaxWidth(max(width, 1)).Render(h.ShortHelpView(hints))
}

// Section is a heading of the help with its entries.
type Section struct {
	Title   string
	Entries []key.Binding
}

// Help lays out sections in as many columns as the width holds, and leaves out those without entries.
func Help(theme *paint.Theme, width int, sections ...Section) string {
	const columnWidth, gap = 64, 3
	count := max(1, (width+gap)/(columnWidth+gap))
	width = (width+gap)/count - gap
	var (
		blocks []string
		total  int
	)
	for _, section := range sections {
		if len(section.Entries) > 0 {
			block := section.view(theme, width)
			blocks = append(blocks, block)
			total += lipgloss.Height(block) + 1
		}
	}
	columns := make([]string, count)
	above := 0
	for _, block := range blocks {
		// A section goes to the column that holds its middle.
		columns[(above+lipgloss.Height(block)/2)*count/total] += block + "\n\n"
		above += lipgloss.Height(block) + 1
	}
	columns = slices.DeleteFunc(columns, func(column string) bool { return column == "" })
	for i, column := range columns {
		columns[i] = theme.Styles.Text.MarginLeft(min(i, 1) * gap).Render(strings.TrimSuffix(column, "\n\n"))
	}
	return lipgloss.JoinHorizontal(lipgloss.Top, columns...)
}

// view gives each row of a wrapped description an entry of its own, as help does not wrap.
func (s Section) view(theme *paint.Theme, width int) string {
	const nameWidth = 16
	var rows []key.Binding
	for _, entry := range s.Entries {
		if !entry.Enabled() {
			continue
		}
		name := paint.Line{{Text: paint.OneLine(entry.Help().Key)}}.Truncate(nameWidth)
		does := cmp.Or(entry.Help().Desc, " ")
		if others := Names(entry)[1:]; len(others) > 0 {
			does += " (also " + strings.Join(others, ", ") + ")"
		}
		for _, row := range paint.WrapText(does, width-nameWidth-1) {
			rows = append(rows, Fixed(name.Pad(nameWidth, theme.Text).Text(), row))
			name = nil
		}
	}
	return theme.Styles.Title.Render(s.Title) + "\n" + newHelp(theme).FullHelpView([][]key.Binding{rows})
}
