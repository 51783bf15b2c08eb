package ui

import (
	"time"

	"github.com/charmbracelet/bubbles/spinner"
	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/event"
	"sayso/config"
	"sayso/diffview/paint"
	"sayso/ui/activity"
	"sayso/ui/composer"
	"sayso/ui/field"
	"sayso/ui/review"
	"sayso/ui/terminal"
	"sayso/ui/transcript"
)

// focus says which part of the conversation screen takes the keys.
type focus int

const (
	onComposer focus = iota
	onActivity
	// overActivity is the wheel's scrolling of the event pane, which ends with the next key.
	overActivity
	onFind
)

// model is the one Bubble Tea model.
type model struct {
	Options
	mail *mailbox
	// pending holds the commands that the current message has led to.
	pending []tea.Cmd

	width, height int
	theme         *paint.Theme
	transcript    *transcript.Model
	activity      *activity.Model
	composer      *composer.Composer
	find          finder
	focus         focus
	// overlay covers the conversation. A shown review covers both.
	overlay overlay
	waiting waiting
	asked   asked
	pacing  pacing
	// reviewView is the layout that the user chose in their last review.
	reviewView review.View
	// areas is where the last frame put the panes, for the mouse.
	areas   areas
	sidebar sidebar

	state        event.State
	session      string
	branch       string
	userCommands []config.UserCommand
	status       status
	planReady    bool
	// said is the model's last reply.
	said   string
	result Result
}

// doMsg carries the result of slow work back to the model.
type doMsg func(*model)

func newModel(o Options) *model {
	theme := themeFor(o.Theme, terminal.GuessDark())
	m := &model{
		Options:    o,
		mail:       &mailbox{wake: func() { o.Terminal.Send(mailMsg{}) }},
		theme:      theme,
		transcript: transcript.New(theme),
		activity:   activity.New(theme, &o.Keys.List),
		status:     status{spinner: spinner.New(spinner.WithSpinner(spinner.Spinner{Frames: spinner.MiniDot.Frames, FPS: time.Second / 8}))},
		find:       finder{Field: field.New(theme)},
	}
	m.composer = composer.New(theme, &o.Keys.Conversation, composer.Options{Commands: m.offeredCommands(), History: o.Services.History, Files: o.Services.Files})
	return m
}

// Init implements tea.Model.
func (m *model) Init() tea.Cmd {
	m.refreshBranch()
	m.loadUserCommands()
	switch {
	case m.UndoOnly:
		m.request(event.Undo{})
	case m.NeedsSetup:
		m.composer.SetText(m.Prefill)
		m.openSetup("")
	case m.Submit:
		m.submit(composer.Submission{Text: m.Prefill, Mentions: composer.Mentions(m.Prefill)})
	default:
		m.composer.SetText(m.Prefill)
	}
	return m.flush()
}

// Update implements tea.Model.
func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		m.onKey(msg)
	case tea.MouseMsg:
		m.onMouse(msg)
	case tea.WindowSizeMsg:
		m.resize(msg.Width, msg.Height)
	case mailMsg:
		m.readMail()
	case spinner.TickMsg:
		m.spin(msg)
		m.readMail() // which saves the mail a frame of its own
	case doMsg:
		msg(m)
	case terminal.BackgroundMsg:
		m.setTheme(themeFor(m.Theme, msg.Dark))
	case terminal.CopiedMsg:
		m.onCopied(msg)
	default:
		// It answers a pane's own command, and each pane knows its own.
		m.updateComposer(msg)
		m.updateReview(msg)
		m.updateOverlay(msg)
	}
	m.considerReview()
	m.considerQuestion()
	m.keepSpinning()
	return m, m.flush()
}

func (m *model) readMail() {
	m.activity.SetNow(time.Now(), m.status.spinner.View())
	for _, e := range m.mail.take() {
		m.onEvent(e)
	}
}

// do adds a command to those that the current message leads to.
func (m *model) do(cmd tea.Cmd) {
	if cmd != nil {
		m.pending = append(m.pending, cmd)
	}
}

// later runs slow work off the event loop, and then what it returns on it.
func (m *model) later(work func() doMsg) { m.do(func() tea.Msg { return work() }) }

// after runs something on the event loop once a time has passed.
func (m *model) after(wait time.Duration, then doMsg) {
	m.do(tea.Tick(wait, func(time.Time) tea.Msg { return then }))
}

func (m *model) flush() tea.Cmd {
	cmd := tea.Batch(m.pending...)
	m.pending = nil
	return cmd
}

func (m *model) resize(width, height int) {
	m.width, m.height = width, height
	m.composer.SetWidth(width - 2*margin)
	if m.waiting.pane != nil {
		m.waiting.pane.SetSize(width, height)
	}
	if m.overlay != nil {
		m.overlay.resize(width, height)
	}
}

func (m *model) setTheme(theme *paint.Theme) {
	if theme.Dark == m.theme.Dark {
		return
	}
	m.theme = theme
	m.transcript.SetTheme(theme)
	m.activity.SetTheme(theme)
	m.composer.SetTheme(theme)
	m.find.SetTheme(theme)
	if m.waiting.pane != nil {
		m.waiting.pane.SetTheme(theme)
	}
	if m.overlay != nil {
		m.overlay.SetTheme(theme)
	}
}

func (m *model) refreshBranch() {
	read := m.Services.Branch
	m.later(func() doMsg {
		branch := read()
		return func(m *model) { m.branch = branch }
	})
}

func (m *model) warn(text string) {
	m.transcript.Apply(event.Notice{Text: text, Warning: true})
	m.transcript.Bottom()
}
