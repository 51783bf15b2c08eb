// Package picker is a list to choose from, narrowed by typing.
package picker

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"sayso/diffview/paint"
	"sayso/ui/field"
	"sayso/ui/picker/fuzzy"
)

// typedRow is the row that stands for the typed text, and its Outcome.Index.
const typedRow = -1

// Item is one choice. Both parts are searched, the label first.
type Item struct{ Label, Detail string }

// Outcome is what a message led to. At most one of Done and Cancelled is set.
type Outcome struct {
	Done, Cancelled bool
	// Index is the chosen item's place in the list given to New, or -1 for free text.
	Index int
	// Text is the chosen item's label, or the free text.
	Text string
}

// Picker is a title, a search field and the items that match it.
type Picker struct {
	theme             *paint.Theme
	title, note, hint string
	items             []Item
	labels, wholes    *fuzzy.Index
	query             *field.Field
	freeText          bool

	width, height int
	rows          []int // indexes into items, or typedRow
	selected, top int   // indexes into rows
}

// Option adjusts a new Picker.
type Option func(*Picker)

// Hint replaces the line of keys at the bottom.
func Hint(text string) Option { return func(p *Picker) { p.hint = text } }

// Note puts a wrapped paragraph above the list.
func Note(text string) Option { return func(p *Picker) { p.note = text } }

// Preselect starts on the item with this index, if there is one.
func Preselect(index int) Option {
	return func(p *Picker) { p.selected = max(slices.Index(p.rows, index), 0) }
}

// FreeText accepts text that is not in the list. With no items, the picker is a plain question.
func FreeText(placeholder string) Option {
	return func(p *Picker) { p.freeText, p.query.Placeholder = true, placeholder }
}

// Prefill starts a plain question with an answer to be mended.
func Prefill(text string) Option { return func(p *Picker) { p.query.SetValue(text) } }

// Masked hides the answer to a plain question, such as a key.
func Masked() Option { return func(p *Picker) { p.query.Mask() } }

// New returns a picker of items, which are listed in the order given.
func New(theme *paint.Theme, title string, items []Item, options ...Option) *Picker {
	labels, wholes := make([]string, len(items)), make([]string, len(items))
	for i, item := range items {
		labels[i], wholes[i] = item.Label, item.Label+" "+item.Detail
	}
	p := &Picker{theme: theme, title: title, items: items, labels: fuzzy.New(labels), wholes: fuzzy.New(wholes), query: field.New(theme)}
	p.query.Placeholder = "Type to search"
	p.search()
	for _, option := range options {
		option(p)
	}
	return p
}

// SetSize sets the size of the View.
func (p *Picker) SetSize(width, height int) { p.width, p.height = width, height }

// SetTheme changes the colours.
func (p *Picker) SetTheme(theme *paint.Theme) {
	p.theme = theme
	p.query.SetTheme(theme)
}

type keyMap struct{ choose, cancel, up, down, pageUp, pageDown key.Binding }

func keys() keyMap {
	bind := func(help string, names ...string) key.Binding {
		return key.NewBinding(key.WithKeys(names...), key.WithHelp(names[0], help))
	}
	return keyMap{
		choose: bind("choose", "enter"), cancel: bind("cancel", "esc", "ctrl+c"),
		up: bind("previous", "up", "ctrl+p", "shift+tab"), down: bind("next", "down", "ctrl+n", "tab"),
		pageUp: bind("a page up", "pgup"), pageDown: bind("a page down", "pgdown"),
	}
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
	switch k, count := keys(), max(len(p.rows), 1); {
	case key.Matches(msg, k.choose):
		return p.choose()
	case key.Matches(msg, k.cancel):
		return Outcome{Cancelled: true}
	case key.Matches(msg, k.up):
		p.selected = (p.selected + count - 1) % count
	case key.Matches(msg, k.down):
		p.selected = (p.selected + 1) % count
	case key.Matches(msg, k.pageUp):
		p.move(-p.layout().listRows)
	case key.Matches(msg, k.pageDown):
		p.move(p.layout().listRows)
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
	switch {
	case msg.Button == tea.MouseButtonWheelUp:
		p.move(-1)
	case msg.Button == tea.MouseButtonWheelDown:
		p.move(1)
	case msg.Button == tea.MouseButtonLeft && msg.Action == tea.MouseActionPress:
		l := p.layout()
		if y := msg.Y - len(l.head) - 1; y >= 0 && y < min(l.listRows, len(p.rows)-p.top) {
			p.selected = p.top + y
		}
	}
}

func (p *Picker) move(by int) { p.selected = max(min(p.selected+by, len(p.rows)-1), 0) }

func (p *Picker) typed() string { return strings.TrimSpace(p.query.Value()) }

func (p *Picker) choose() Outcome {
	if len(p.rows) > 0 && p.rows[p.selected] != typedRow {
		index := p.rows[p.selected]
		return Outcome{Done: true, Index: index, Text: p.items[index].Label}
	}
	if p.freeText && p.typed() != "" {
		return Outcome{Done: true, Index: typedRow, Text: p.typed()}
	}
	return Outcome{}
}

func (p *Picker) search() {
	typed := p.typed()
	p.rows, p.selected, p.top = p.labels.Rank(typed, len(p.items)), 0, 0
	listed := make([]bool, len(p.items))
	for _, i := range p.rows {
		listed[i] = true
	}
	for _, i := range p.wholes.Rank(typed, len(p.items)) {
		if !listed[i] {
			p.rows = append(p.rows, i)
		}
	}
	// The typed text stands first, where it is always in view, but the best match is selected.
	exact := slices.ContainsFunc(p.items, func(item Item) bool { return item.Label == typed })
	if p.freeText && typed != "" && !exact && len(p.items) > 0 {
		p.rows = slices.Insert(p.rows, 0, typedRow)
		p.move(1)
	}
}
