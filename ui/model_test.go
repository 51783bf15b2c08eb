package ui

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"sayso/agent/event"
	"sayso/agent/llm"
	"sayso/config"
	"sayso/diffview/diff"
	"sayso/diffview/paint"
	"sayso/ui/keymap"
	"sayso/ui/setup"
	"sayso/ui/terminal"
)

// recorder stands in for the agent, whose events the tests deliver themselves.
type recorder struct{ sent []event.Command }

func (r *recorder) Send(c event.Command)     { r.sent = append(r.sent, c) }
func (*recorder) Events() <-chan event.Event { return nil }

type noModels struct{ setup.Catalogue }

func (noModels) Models(context.Context, setup.Server) ([]string, error) { return nil, nil }
func (noModels) Providers() []setup.Provider                            { return nil }

var idle = event.State{Mode: config.ModeAsk, Provider: "local", Model: "coder", Context: event.ContextUse{Window: 8000}}

func start(width, height int, history ...event.Event) *model {
	m := newModel(Options{
		Keys:  keymap.Default(),
		Agent: &recorder{}, Terminal: &terminal.Terminal{}, Folder: "~/" + strings.Repeat("長い名前/", 12) + "shop",
		Services: Services{RememberEvents: func(bool) error { return nil }, Jobs: func() []Listed { return nil }, MCP: func() string { return "none" }, Models: noModels{}},
	})
	m.Update(tea.WindowSizeMsg{Width: width, Height: height})
	m.hear(event.Loaded{History: history}, idle)
	return m
}

// hear delivers events, and prepares a review that they open.
func (m *model) hear(events ...event.Event) {
	for _, e := range events {
		m.onEvent(e)
		if _, opens := e.(event.ReviewOpen); opens {
			m.Update(m.flush()())
		}
	}
	m.Update(nil)
}

func (m *model) screen() string { return ansi.Strip(m.View()) }

func (m *model) write(text string) {
	for _, r := range text {
		m.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
	}
}

func exchange(number int) []event.Event {
	id := fmt.Sprint(number)
	const answer = "## Step\n\nThe **reader** in `input.go` loses the last record.\n\n- read to the end\n\n```go\nfunc flush(rest []byte) int { return len(rest) }\n```\n\n"
	return []event.Event{
		event.UserMessage{Number: number, Source: event.FromPrompt, Text: "go on"},
		event.ModelEnd{Message: llm.Text(llm.Assistant, strings.Repeat(answer, 3))},
		event.ToolStart{ID: id, Name: "read_file", Target: "input.go"}, event.ToolEnd{ID: id, Name: "read_file", Status: event.Done},
		event.RunEnd{Status: event.Completed, Steps: 1},
	}
}

func edits(id string) event.ReviewOpen {
	change := diff.Change{Path: "a.txt", Before: diff.File{Exists: true, Data: []byte("old\n")}, After: diff.File{Exists: true, Data: []byte("new\n")}}
	return event.ReviewOpen{Review: event.Review{ID: id, Purpose: event.ForEdits, Files: []event.ReviewFile{{Change: change}}}}
}

func wantOn(t *testing.T, m *model, text string) {
	t.Helper()
	if !strings.Contains(m.screen(), text) {
		t.Fatalf("%q is not on the screen:\n%s", text, m.screen())
	}
}

func TestEveryFrameFillsTheScreenExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	keys := []tea.KeyType{
		tea.KeyEnter, tea.KeyEsc, tea.KeyUp, tea.KeyDown, tea.KeyTab, tea.KeyShiftTab, tea.KeyPgUp,
		tea.KeyCtrlJ, tea.KeyCtrlT, tea.KeyCtrlO, tea.KeyCtrlC, tea.KeyCtrlR, tea.KeyCtrlU,
	}
	texts := []string{"/", "/find e", "/mode", "/rewind", "/mcp", "/no-such-command", "/model", "?", "c", "y", "r", strings.Repeat("日本語 ", 40)}
	busy := idle
	busy.Busy, busy.Queued = true, []string{"one", "two", "three"}
	command := event.ReviewOpen{Review: event.Review{ID: "r", Purpose: event.ForCommand, Request: &event.Request{Text: "make"}}}
	events := append(exchange(1), idle, busy, edits("r"), command, event.ReviewClose{ID: "r", Decision: event.TurnedDown},
		event.MessageUpdate{Text: "more "}, event.MessageUpdate{Reasoning: "hm "}, event.Notice{Text: "note"}, event.Restore{Text: "a\nb\nc\nd"})
	sizes := []tea.WindowSizeMsg{{Width: 40, Height: 10}, {Width: 41, Height: 11}, {Width: 80, Height: 24}, {Width: 100, Height: 10}, {Width: 160, Height: 45}}
	buttons := []tea.MouseButton{tea.MouseButtonLeft, tea.MouseButtonWheelUp, tea.MouseButtonWheelDown}

	m := start(80, 24)
	for step := range 6000 {
		switch random.IntN(8) {
		case 0:
			m.Update(sizes[random.IntN(len(sizes))])
		case 1:
			m.write(texts[random.IntN(len(texts))])
		case 2, 3:
			m.hear(events[random.IntN(len(events))])
		case 4:
			m.Update(tea.MouseMsg{X: random.IntN(m.width), Y: random.IntN(m.height), Button: buttons[random.IntN(len(buttons))]})
		default:
			m.Update(tea.KeyMsg{Type: keys[random.IntN(len(keys))]})
		}
		lines := strings.Split(m.screen(), "\n")
		for _, line := range lines {
			if len(lines) != m.height || paint.Width(line) > m.width {
				t.Fatalf("step %d, on %dx%d:\n%s", step, m.width, m.height, m.screen())
			}
		}
	}
}

func TestAReviewThatCannotBeSeenTakesNoAnswer(t *testing.T) {
	for _, size := range []tea.WindowSizeMsg{{Width: 35, Height: 8}, {Width: 20, Height: 4}} {
		m := start(80, 24)
		m.hear(edits("r"))
		wantOn(t, m, "y apply")
		m.Update(size)
		visible := strings.Contains(m.screen(), "+ new")
		m.write("]y")
		if answered := len(m.Agent.(*recorder).sent) > 0; answered != visible {
			t.Errorf("answered: %v, on:\n%s", answered, m.screen())
		}
	}
}

func TestWhatIsTypedRightAfterAnAnswerIsKept(t *testing.T) {
	m := start(80, 24)
	m.hear(edits("r"))
	wantOn(t, m, "y apply")
	m.write("]nnot like that")
	wantOn(t, m, "> not like that")
}

func TestAReviewNeitherFlashesNorLeavesWhenItIsShownAgain(t *testing.T) {
	m := start(80, 24)
	m.hear(edits("first"))
	wantOn(t, m, "y apply")
	m.write("]y")
	m.hear(event.ReviewClose{ID: "first", Decision: event.TurnedDown, Again: true})
	wantOn(t, m, "+ new")
	m.onEvent(edits("second"))
	wantOn(t, m, "+ new")
	m.Update(m.flush()())
	wantOn(t, m, "+ new")

	m.write("]y")
	m.hear(event.ReviewClose{ID: "second", Decision: event.TurnedDown}, event.Notice{Text: "the disk is full"})
	wantOn(t, m, "the disk is full")
}

func TestTheEventPaneDoesNotSwallowTyping(t *testing.T) {
	m := start(160, 45, exchange(1)...)
	m.View()
	m.Update(tea.MouseMsg{X: 150, Y: 2, Button: tea.MouseButtonWheelUp})
	m.write("go ")
	m.Update(tea.KeyMsg{Type: tea.KeyCtrlO})
	m.write("on then")
	wantOn(t, m, "> go on then")
}

func TestTheSmallestScreenKeepsWhatToDoNext(t *testing.T) {
	m := start(minWidth, minHeight, exchange(1)...)
	m.write("/zzz")
	m.Update(tea.KeyMsg{Type: tea.KeyEnter})
	wantOn(t, m, "text.")
	m.hear(edits("r"))
	m.Update(tea.KeyMsg{Type: tea.KeyPgUp})
	wantOn(t, m, "ctrl+t opens it")
	wantOn(t, m, "more below")
	m.Update(tea.KeyMsg{Type: tea.KeyCtrlO})
	wantOn(t, m, "esc back")
	wantOn(t, m, "ctrl+t opens it")
}

func TestHelpNamesEveryKeyAndCommand(t *testing.T) {
	m := start(160, 200)
	m.write("?")
	for _, group := range m.Keys.Groups() {
		for _, action := range group.Actions {
			wantOn(t, m, action.Help().Desc)
		}
	}
	for _, command := range Commands() {
		wantOn(t, m, "/"+command.Name)
	}
}

// BenchmarkScreen draws whole screens, which should cost the same however long the session is.
func BenchmarkScreen(b *testing.B) {
	for _, messages := range []int{10, 10_000} {
		var history []event.Event
		for i := range messages / 2 {
			history = append(history, exchange(i+1)...)
		}
		// Calls alone fill the event pane, so that both screens show as much.
		for i := range 50 {
			history = append(history, exchange(messages + i)[2:4]...)
		}
		m := start(160, 45, history...)
		b.Run(fmt.Sprint("frame/", messages), func(b *testing.B) {
			for b.Loop() {
				m.Update(mailMsg{})
				m.View()
			}
		})
		b.Run(fmt.Sprint("resize/", messages), func(b *testing.B) {
			for width := 160; b.Loop(); width ^= 2 {
				m.Update(tea.WindowSizeMsg{Width: width, Height: 45})
				m.View()
			}
		})
	}
}
