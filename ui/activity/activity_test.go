package activity_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/event"
	"sayso/diffview/paint"
	"sayso/diffview/paint/painttest"
	"sayso/ui/activity"
	"sayso/ui/keymap"
)

var (
	theme = paint.NewTheme(true, paint.TrueColour)
	noon  = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
)

func pane(width, height int, events ...event.Event) *activity.Model {
	m := activity.New(theme, &keymap.Default().List)
	m.SetSize(width, height)
	for _, e := range events {
		m.Apply(e)
	}
	return m
}

func shows(t *testing.T, m *activity.Model, text string) int {
	t.Helper()
	screen := painttest.Text(m.View())
	before, _, found := strings.Cut(screen, text)
	if !found {
		t.Fatalf("%q is not on screen:\n%s", text, screen)
	}
	return strings.Count(before, "\n")
}

func press(m *activity.Model, keys ...tea.KeyType) (last activity.Outcome) {
	for _, k := range keys {
		last = m.Update(tea.KeyMsg{Type: k})
	}
	return last
}

func click(m *activity.Model, y int) activity.Outcome {
	return m.Update(tea.MouseMsg{Y: y, Button: tea.MouseButtonLeft, Action: tea.MouseActionPress})
}

func finished(name, target string, status event.Status, summary string, ms int64) []event.Event {
	details := event.Details{Summary: summary, Unsuccessful: summary == "exit 1"}
	return []event.Event{
		event.ToolStart{ID: target, Name: name, Target: target},
		event.ToolEnd{ID: target, Name: name, Status: status, Details: details, DurationMS: ms},
	}
}

func changed(path, before, after string, added, removed int) event.FilesChanged {
	return event.FilesChanged{Files: []event.FileChange{{
		Path: path, Before: event.Stored{Hash: before}, After: event.Stored{Hash: after}, Added: added, Removed: removed,
	}}}
}

func session() []event.Event {
	return slices.Concat(
		finished("bash", "go test ./...", event.Done, "exit 1", 1200),
		finished("grep", "Total", event.Done, "3 hits", 4),
		finished("read_file", "internal/shop/checkout/cart.go", event.Done, "41 lines", 1),
		finished("read_file", "日本語.md", event.Failed, "", 0),
		finished("edit_file", "cart.go", event.Amended, "", 2),
		finished("write_file", "README.md", event.Rejected, "", 0),
		finished("edit_file", "tax.go", event.Stale, "", 0),
		finished("bash", "make lint", event.Skipped, "", 0),
		[]event.Event{
			changed("cart.go", "a", "b", 2, 2), changed("cart.go", "b", "c", 5, 0), changed("cart.go", "c", "b", 0, 5),
			changed("internal/shop/checkout/money/format.go", "", "d", 9, 0), changed("internal/shop/checkout/money/format.go", "d", "e", 3, 1),
			changed("old.go", "f", "", 0, 30), changed("go.mod", "g", "h", 1, 0), changed("go.mod", "h", "g", 0, 1),
			event.RunStart{},
			event.ToolStart{ID: "run", Name: "bash", Target: "go test -v ./...\necho done", Arguments: json.RawMessage(`{"command":"go test -v ./...\n\techo \"done\"","timeout":30,"env":{"A":""}}`)},
			event.ToolOutput{ID: "run", Text: "=== RUN   TestEmpty\n--- PASS: TestEmpty\n\n=== RUN "}, event.ToolOutput{ID: "run", Text: "  TestTotal\n"},
		},
	)
}

func TestScreens(t *testing.T) {
	m := pane(56, 20, session()...)
	m.SetNow(noon, "⠧")
	m.SetNow(noon.Add(3400*time.Millisecond), "⠧")
	painttest.Golden(t, "wide", m.View())
	painttest.Golden(t, "strip", m.Strip(80, 3))
	m.SetSize(34, 20)
	painttest.Golden(t, "narrow", m.View())
	m.SetSize(44, 12)
	m.Focus()
	painttest.Golden(t, "focused", m.View())
	press(m, tea.KeyEnter)
	m.SetSize(60, 22)
	painttest.Golden(t, "detail", m.View())
}

func TestLifeOfACall(t *testing.T) {
	m := pane(56, 6, finished("grep", "earlier", event.Done, "", 1)...)
	if m.Apply(event.RunStart{}); m.Strip(80, 4) != nil {
		t.Fatal("a new turn has something to show")
	}
	m.Apply(event.ToolStart{ID: "1", Name: "bash", Target: "make"})
	m.SetNow(noon, "⠧")
	m.Apply(event.ReviewOpen{Review: event.Review{ID: "r", Calls: []string{"1"}}})
	shows(t, m, "in review")
	m.Apply(event.ReviewClose{ID: "r"})
	m.SetNow(noon.Add(time.Minute), "⠧")
	m.SetNow(noon.Add(time.Minute+2*time.Second), "⠧")
	if shows(t, m, "2.0s"); len(m.Strip(80, 4)) != 1 {
		t.Error("it does not run after the review")
	}
	m.Apply(event.ToolEnd{ID: "1", Status: event.Failed, ErrorKind: "permission"})
	shows(t, m, "refused")
	m.Apply(event.Loaded{History: []event.Event{event.ToolStart{ID: "2", Name: "bash"}}})
	if shows(t, m, "interrupted") != 1 {
		t.Error("a call runs in a loaded session")
	}
}

func TestMovingAndOpening(t *testing.T) {
	m := pane(44, 10, session()...)
	if press(m, tea.KeyEnter); m.Detail() {
		t.Fatal("a key worked without the focus")
	}
	m.Focus()
	press(m, tea.KeyHome, tea.KeyDown)
	shows(t, m, "▸ ✓ grep")
	if got := press(m, tea.KeyTab, tea.KeyEnter).Inspect; len(got) != 3 || got[0].Before.Hash != "a" || got[2].Before.Hash != "c" {
		t.Errorf("cart.go's changes are %v", got)
	}
	m.Apply(event.ToolStart{ID: "new"})
	shows(t, m, "▸ ± cart.go")
	press(m, tea.KeyEnd)
	shows(t, m, "▸ = go.mod")
	y := shows(t, m, "old.go")
	if first, second := click(m, y), click(m, y); first.Inspect != nil || len(second.Inspect) != 1 || second.Inspect[0].Path != "old.go" {
		t.Errorf("two clicks gave %v and %v", first, second)
	}
	m.Update(tea.MouseMsg{Button: tea.MouseButtonWheelDown})
	shows(t, m, "▸ = go.mod")
	press(m, tea.KeyHome, tea.KeyEnter)
	shows(t, m, "arguments were not")
	if press(m, tea.KeyEsc).Leave || m.Detail() || !press(m, tea.KeyEsc).Leave {
		t.Error("esc should close the detail and then leave")
	}
}

func TestARunOfReadsIsOneRowUntilItIsOpened(t *testing.T) {
	read := func(path string) []event.Event { return finished("read_file", path, event.Done, "9 lines", 1) }
	m := pane(56, 10, slices.Concat(read("x/a.go"), read("b.go"), read("c.go"), []event.Event{event.RunStart{}}, read("d.go"))...)
	if shows(t, m, "a.go, b.go, c.go") != shows(t, m, "3 reads") || shows(t, m, "d.go") != 2 {
		t.Fatalf("the rows:\n%s", painttest.Text(m.View()))
	}
	m.Focus()
	press(m, tea.KeyHome, tea.KeyEnter)
	if shows(t, m, "▸ ✓ read_file  x/a.go") != 1 || shows(t, m, "d.go") != 4 || len(m.Strip(80, 9)) != 1 {
		t.Errorf("the rows:\n%s", painttest.Text(m.View()))
	}
}

func TestDetailFollowsOutputUntilScrolled(t *testing.T) {
	long, _ := json.Marshal(map[string]string{"command": strings.Repeat("x", 100_000) + "\nlast argument line"})
	m := pane(40, 8, event.ToolStart{ID: "1", Name: "bash", Arguments: long})
	emit := func(from, to int) {
		for i := from; i < to; i++ {
			m.Apply(event.ToolOutput{ID: "1", Text: fmt.Sprintf("line %d.\n", i)})
		}
	}
	m.Focus()
	press(m, tea.KeyEnter)
	shows(t, m, "command")
	press(m, tea.KeyEnd)
	shows(t, m, "last argument line")
	emit(0, 50)
	shows(t, m, "line 49.")
	press(m, tea.KeyPgUp)
	y := shows(t, m, "line 42.")
	if emit(50, 90); shows(t, m, "line 42.") != y {
		t.Error("the view moved")
	}
	m.Apply(event.ToolEnd{ID: "1", Status: event.Done, Output: "what the model reads"})
	shows(t, m, "what the model reads")
	press(m, tea.KeyHome)
	shows(t, m, "command")
}

func TestLiveOutputTakesBoundedMemory(t *testing.T) {
	m := pane(40, 8, event.ToolStart{ID: "1"})
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before := heap()
	for range 250 {
		m.Apply(event.ToolOutput{ID: "1", Text: strings.Repeat("yes\n", 10_000)})
	}
	if grown := heap() - before; grown > 1<<20 {
		t.Errorf("10 MB of output left %d bytes", grown)
	}
	m.Focus()
	press(m, tea.KeyEnter)
	shows(t, m, "yes")
}

func TestAnyUseKeepsTheScreenWhole(t *testing.T) {
	const bad = painttest.Hostile
	arguments, _ := json.Marshal(map[string]string{bad: bad})
	events := append(session(),
		event.ToolStart{ID: "x", Name: bad, Target: bad, Arguments: arguments}, event.ToolOutput{ID: "x", Text: bad + "\n"},
		event.ToolEnd{ID: "x", Status: event.Done, Output: bad, Details: event.Details{Summary: bad}}, changed(bad, "a", "b", 1, 1),
		event.ReviewOpen{Review: event.Review{ID: "r", Calls: []string{"x"}}}, event.ReviewClose{ID: "r"}, event.Loaded{},
	)
	keys := []tea.KeyType{tea.KeyUp, tea.KeyDown, tea.KeyPgUp, tea.KeyPgDown, tea.KeyHome, tea.KeyEnd, tea.KeyTab, tea.KeyEnter, tea.KeyEsc}
	random := rand.New(rand.NewPCG(1, 2))
	m, width, height := activity.New(theme, &keymap.Default().List), 0, 0
	actions := []func(){
		func() { width, height = random.IntN(60), random.IntN(20); m.SetSize(width, height) },
		func() { click(m, random.IntN(22)-1) }, func() { m.SetNow(noon.Add(time.Duration(random.Int32())), "⠧") }, m.Focus, m.Focus, m.Blur,
	}
	for range 2000 {
		m.Apply(events[random.IntN(len(events))])
		actions[random.IntN(len(actions))]()
		press(m, keys[random.IntN(len(keys))])
		rows, strip := m.View(), m.Strip(width, height)
		if len(rows) != height || len(strip) > height {
			t.Fatalf("%d rows and a strip of %d in a pane of %d", len(rows), len(strip), height)
		}
		painttest.Safe(t, append(rows, strip...), width)
	}
}
