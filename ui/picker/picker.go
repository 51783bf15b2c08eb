// Package picker is a dialog with a list to choose from, narrowed by typing.
package picker

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/bubbles/list"
	tea "github.com/charmbracelet/bubbletea"

	"sayso/diffview/paint"
	"sayso/ui/field"
	"sayso/ui/keymap"
	"sayso/ui/picker/fuzzy"
)

// Item is one choice. Both parts are searched, the label first.
type Item struct{ Label, Detail string }

// choice is a row of the list: the index of an Item, or asTyped.
type choice int

const asTyped choice = -1

// FilterValue implements list.Item. The list's own filter is off, as it takes a key to start.
func (choice) FilterValue() string { return "" }

// Outcome is what a message led to. At most one of Done and Cancelled is set.
type Outcome struct {
	Done, Cancelled bool
	// Other is set with Done if the item was chosen by the key of the option Other.
	Other bool
	// Index is the chosen item's place in the list given to New, or -1 for free text.
	Index int
	// Text is the chosen item's label, or the free text.
	Text string
}

// Picker is a title, a search field and the items that match it.
type Picker struct {
	theme          *paint.Theme
	title, note    string
	hints          []key.Binding
	other          key.Binding
	items          []Item
	labels, wholes *fuzzy.Index
	query          *field.Field
	freeText       bool
	list           list.Model

	width, widestLabel, widestDetail int
	noteRows                         []string
}

// Option adjusts a new Picker.
type Option func(*Picker)

// Hints replaces the keys at the bottom.
func Hints(hints ...key.Binding) Option { return func(p *Picker) { p.hints = hints } }

// Other adds a second key that chooses.
func Other(binding key.Binding) Option { return func(p *Picker) { p.other = binding } }

// Note puts a wrapped paragraph above the list.
func Note(text string) Option { return func(p *Picker) { p.note = text } }

// Preselect starts on the item with this index, if there is one.
func Preselect(index int) Option {
	return func(p *Picker) {
		if index > 0 && index < len(p.items) {
			p.list.Select(index)
		}
	}
}

// FreeText accepts text that is not in the list. With no items, the picker is a plain question.
func FreeText(placeholder string) Option {
	return func(p *Picker) {
		p.freeText = true
		p.query.Placeholder = placeholder
	}
}

// Prefill starts a plain question with an answer to be corrected.
func Prefill(text string) Option { return func(p *Picker) { p.query.SetValue(text) } }

// Masked hides the answer to a plain question, such as a key.
func Masked() Option { return func(p *Picker) { p.query.Mask() } }

// New returns a picker of items, which are listed in the order given.
func New(theme *paint.Theme, title string, items []Item, options ...Option) *Picker {
	p := &Picker{theme: theme, title: title, items: items, query: field.New(theme)}
	p.query.Placeholder = "Type to search"
	p.hints = []key.Binding{keymap.Fixed("enter", "choose"), keymap.Fixed("↑↓", "move"), keymap.Fixed("esc", "cancel")}
	if len(items) == 0 {
		p.hints = []key.Binding{keymap.Fixed("enter", "accept"), keymap.Fixed("esc", "cancel")}
	}
	var labels, wholes []string
	for _, item := range items {
		labels = append(labels, item.Label)
		wholes = append(wholes, item.Label+" "+item.Detail)
		if item.Detail != "" {
			p.widestLabel = max(p.widestLabel, paint.Width(paint.OneLine(item.Label)))
			p.widestDetail = max(p.widestDetail, paint.Width(paint.OneLine(item.Detail)))
		}
	}
	p.labels, p.wholes = fuzzy.New(labels), fuzzy.New(wholes)
	p.list = list.New(nil, delegate{p}, 0, 0)
	p.list.InfiniteScrolling = true
	for _, show := range []func(bool){p.list.SetShowTitle, p.list.SetFilteringEnabled, p.list.SetShowStatusBar, p.list.SetShowPagination, p.list.SetShowHelp} {
		show(false)
	}
	p.search()
	for _, option := range options {
		option(p)
	}
	return p
}

// SetTheme changes the colours.
func (p *Picker) SetTheme(theme *paint.Theme) {
	p.theme = theme
	p.query.SetTheme(theme)
}

// Update takes a key, a paste or a mouse event.
func (p *Picker) Update(msg tea.Msg) Outcome {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		return p.press(msg)
	case tea.MouseMsg:
		p.point(msg)
	}
	return Outcome{}
}

func (p *Picker) press(msg tea.KeyMsg) Outcome {
	if key.Matches(msg, p.other) {
		outcome := p.choose()
		outcome.Other = outcome.Done
		return outcome
	}
	switch msg.String() {
	case "enter":
		return p.choose()
	case "esc", "ctrl+c":
		return Outcome{Cancelled: true}
	case "up", "ctrl+p", "shift+tab":
		p.list.CursorUp()
	case "down", "ctrl+n", "tab":
		p.list.CursorDown()
	case "pgup":
		p.move(-p.list.Height())
	case "pgdown":
		p.move(p.list.Height())
	default:
		before := p.typed()
		if p.query.Update(msg); p.typed() != before {
			p.search()
		}
	}
	return Outcome{}
}

// point only selects: a click that was meant to focus the window must not choose.
func (p *Picker) point(msg tea.MouseMsg) {
	switch _, field := p.Cursor(); {
	case msg.Button == tea.MouseButtonWheelUp:
		p.move(-1)
	case msg.Button == tea.MouseButtonWheelDown:
		p.move(1)
	case msg.Button == tea.MouseButtonLeft && msg.Action == tea.MouseActionPress && msg.Y > field && msg.Y <= field+p.list.Height():
		p.move(msg.Y - field - 1 - p.list.Cursor())
	}
}

func (p *Picker) move(by int) { p.list.Select(max(min(p.list.Index()+by, len(p.list.Items())-1), 0)) }

func (p *Picker) typed() string { return strings.TrimSpace(p.query.Value()) }

func (p *Picker) choose() Outcome {
	if c, ok := p.list.SelectedItem().(choice); ok && c != asTyped {
		return Outcome{Done: true, Index: int(c), Text: p.items[c].Label}
	}
	if p.freeText && p.typed() != "" {
		return Outcome{Done: true, Index: int(asTyped), Text: p.typed()}
	}
	return Outcome{}
}

func (p *Picker) search() {
	var rows []list.Item
	typed := p.typed()
	listed := map[int]bool{}
	// The typed text stands first, where it is always in view, but the best match is selected.
	if p.freeText && typed != "" && !slices.ContainsFunc(p.items, func(item Item) bool { return item.Label == typed }) {
		rows = append(rows, asTyped)
	}
	best := len(rows)
	for _, i := range slices.Concat(p.labels.Rank(typed, len(p.items)), p.wholes.Rank(typed, len(p.items))) {
		if !listed[i] {
			listed[i] = true
			rows = append(rows, choice(i))
		}
	}
	p.list.SetItems(rows)
	p.list.ResetSelected()
	p.move(best)
}
