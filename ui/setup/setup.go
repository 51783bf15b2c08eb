// Package setup leads from nothing to a working model: a provider or an address,
// a key if one is needed, and a model from the server's own list.
package setup

import (
	"cmp"
	"context"
	"errors"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/llm"
	"sayso/config"
	"sayso/diffview/paint"
	"sayso/ui/keymap"
	"sayso/ui/picker"
)

// Provider is a provider on offer.
type Provider struct {
	config.Provider
	HasKey bool
}

// Server is what the user has said so far. Empty fields keep what the settings say.
type Server struct{ Provider, BaseURL, Key string }

func (s Server) name() string {
	if s.Provider == config.CustomProvider {
		return cmp.Or(s.BaseURL, "your server")
	}
	return s.Provider
}

// Catalogue knows the providers and keeps the choice. Only Models contacts a server: the chosen one.
type Catalogue interface {
	Providers() []Provider
	// Named returns the provider that the flags or the settings name, if any.
	Named() string
	Models(ctx context.Context, server Server) ([]string, error)
	// Choose puts the choice in force. An error means only that it was not saved for later runs.
	Choose(server Server, model string) error
}

// Outcome is how the flow ended, if it has.
type Outcome struct {
	Provider, Model string
	Unsaved         error
	Demo, Cancelled bool
}

// Flow is the pane. Each step is a picker, and a function that takes its answer.
type Flow struct {
	*picker.Picker
	theme         *paint.Theme
	width, height int
	catalogue     Catalogue
	// current is the model in use, if there is one.
	current string

	server Server
	answer func(picker.Outcome) tea.Cmd
	// back returns to the step before. Without it, esc ends the flow.
	back    func() tea.Cmd
	cancel  context.CancelFunc
	outcome Outcome
}

// stepMsg moves a flow on after slow work, unless it has moved on already.
type stepMsg struct {
	from *picker.Picker
	next func() tea.Cmd
}

// New starts at a provider's models or, if none is given or named, at the choice of a provider.
func New(theme *paint.Theme, catalogue Catalogue, provider, current string) (*Flow, tea.Cmd) {
	if provider == "" {
		provider = catalogue.Named()
	}
	f := &Flow{theme: theme, catalogue: catalogue, current: current, server: Server{Provider: provider}, cancel: func() {}}
	if provider == "" {
		return f, f.askProvider()
	}
	return f, f.listModels()
}

// Update takes keys and the answers to the flow's own commands.
func (f *Flow) Update(msg tea.Msg) (Outcome, tea.Cmd) {
	var cmd tea.Cmd
	if step, ok := msg.(stepMsg); ok && step.from == f.Picker {
		cmd = step.next()
	} else if answer := f.Picker.Update(msg); answer.Done && f.answer != nil {
		cmd = f.answer(answer)
	} else if answer.Cancelled && f.back != nil {
		cmd = f.back()
	} else if answer.Cancelled {
		f.outcome.Cancelled = true
	}
	return f.outcome, cmd
}

// SetSize sets the size of the View.
func (f *Flow) SetSize(width, height int) {
	f.width, f.height = width, height
	f.Picker.SetSize(width, height)
}

// SetTheme changes the colours.
func (f *Flow) SetTheme(theme *paint.Theme) {
	f.theme = theme
	f.Picker.SetTheme(theme)
}

// Close gives up a request that is under way.
func (f *Flow) Close() { f.cancel() }

func (f *Flow) show(title string, items []picker.Item, answer func(picker.Outcome) tea.Cmd, options ...picker.Option) {
	f.cancel()
	f.Picker, f.answer = picker.New(f.theme, title, items, options...), answer
	f.Picker.SetSize(f.width, f.height)
}

// wait shows a note while work runs off the event loop, then goes on with what that returns.
func (f *Flow) wait(note string, work func(context.Context) func() tea.Cmd) tea.Cmd {
	f.show("Set up a model", nil, nil, picker.Note(note), picker.FreeText(""), picker.Hints(keymap.Fixed("esc", "back")))
	ctx, cancel := context.WithCancel(context.Background())
	from := f.Picker
	f.cancel = cancel
	return func() tea.Msg { return stepMsg{from, work(ctx)} }
}

func (f *Flow) askProvider() tea.Cmd {
	f.back = nil
	providers := f.catalogue.Providers()
	ready := slices.DeleteFunc(slices.Clone(providers), func(p Provider) bool { return !p.HasKey })
	others := slices.DeleteFunc(providers, func(p Provider) bool { return p.HasKey })
	address := Provider{Provider: config.Provider{Name: config.CustomProvider, Title: "A URL", Local: true}}
	demo := Provider{Provider: config.Provider{Title: "The demo"}}
	choices := slices.Concat(ready, []Provider{address}, others)
	note := "sayso contacts only the server that you choose."
	if f.current == "" {
		choices = slices.Insert(choices, len(ready), demo)
		note = "No model is set up yet. Choose where it runs, or try the demo. " + note +
			" Flags do the same: sayso --provider NAME --model NAME, or --base-url URL --model NAME."
	}
	var items []picker.Item
	for _, p := range choices {
		items = append(items, picker.Item{Label: p.Title, Detail: p.detail()})
	}
	f.show("Set up a model", items, func(answer picker.Outcome) tea.Cmd {
		p := choices[answer.Index]
		f.server, f.back, f.outcome.Demo = Server{Provider: p.Name}, f.askProvider, p.Name == ""
		switch {
		case f.outcome.Demo:
			return nil
		case p.BaseURL == "":
			return f.askAddress(p, addressNote, "")
		case !p.HasKey && !p.Local && p.KeyEnv != "":
			return f.askKey("Set " + p.KeyEnv + " instead if sayso should not store it.")
		}
		return f.listModels()
	}, picker.Note(note))
	return nil
}

func (p Provider) detail() string {
	switch {
	case p.Name == "":
		return "a scripted model on a temporary project; no key, no network"
	case p.Name == config.CustomProvider:
		return "any OpenAI-compatible server"
	case p.HasKey:
		return "key found"
	case p.Local || p.KeyEnv == "":
		return p.BaseURL
	}
	return "needs a key"
}

const addressNote = "The base URL of the server's API."

func (f *Flow) askAddress(p Provider, note, typed string) tea.Cmd {
	f.show("The server's address", nil, func(answer picker.Outcome) tea.Cmd {
		baseURL, err := config.CleanBaseURL(answer.Text)
		if err != nil {
			return f.askAddress(p, err.Error(), answer.Text)
		}
		f.back = func() tea.Cmd {
			f.back, f.server.Key = f.askProvider, ""
			return f.askAddress(p, addressNote, baseURL)
		}
		if f.server.BaseURL = baseURL; !p.Local {
			return f.askKey("")
		}
		return f.listModels() // which asks for a key if the server wants one
	}, picker.Note(note), picker.FreeText("such as http://localhost:8080/v1"), picker.Prefill(typed))
	return nil
}

func (f *Flow) askKey(note string) tea.Cmd {
	f.show("API key for "+f.server.name(), nil, func(answer picker.Outcome) tea.Cmd {
		f.server.Key = config.CleanKey(answer.Text)
		return f.listModels()
	}, picker.Note("The key is saved in a file that only you can read, and sent to this server only. "+note),
		picker.FreeText("paste the key"), picker.Masked())
	return nil
}

func (f *Flow) listModels() tea.Cmd {
	// /model with a refused key should still offer the other providers.
	server, mayAskKey := f.server, f.current == "" || f.back != nil || f.server.Key != ""
	return f.wait("Asking "+server.name()+" for its models…", func(ctx context.Context) func() tea.Cmd {
		models, err := f.catalogue.Models(ctx, server)
		if fault, ok := errors.AsType[*llm.Error](err); ok && fault.Kind == llm.BadKey {
			fault.Hint = "" // it would send the user here
			if mayAskKey {
				return func() tea.Cmd { return f.askKey("\n" + err.Error()) }
			}
		}
		return func() tea.Cmd { return f.askModel(models, err) }
	})
}

func (f *Flow) askModel(models []string, listing error) tea.Cmd {
	var items []picker.Item
	for _, name := range models {
		items = append(items, picker.Item{Label: name})
	}
	// Some servers list their models for anyone, so a missing or wrong key shows only later.
	otherProvider, otherKey := len(items), len(items)+1
	items = append(items, picker.Item{Label: "Another provider…"}, picker.Item{Label: "Another key…"})
	options := []picker.Option{picker.FreeText("search, or type a model's name"), picker.Preselect(slices.Index(models, f.current))}
	if listing != nil {
		options = append(options, picker.Note("The models could not be listed: "+listing.Error()+"\nType a model's name to go on without it."))
	}
	f.show("Choose a model from "+f.server.name(), items, func(answer picker.Outcome) tea.Cmd {
		switch answer.Index {
		case otherProvider:
			return f.askProvider()
		case otherKey:
			return f.askKey("")
		}
		server := f.server
		return f.wait("Saving…", func(context.Context) func() tea.Cmd {
			err := f.catalogue.Choose(server, answer.Text)
			return func() tea.Cmd {
				f.outcome = Outcome{Provider: server.Provider, Model: answer.Text, Unsaved: err}
				return nil
			}
		})
	}, options...)
	return nil
}
