package transcript_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sayso/agent/event"
	"sayso/diffview/paint"
	"sayso/diffview/paint/painttest"
	"sayso/ui/transcript"
)

func TestScreens(t *testing.T) {
	painttest.Golden(t, "session-80", pane(80, 72, session()...).View())
	narrow := pane(40, 86, session()...)
	narrow.SetTheme(paint.NewTheme(false, paint.NoColour))
	narrow.ToggleFolds()
	painttest.Golden(t, "session-40", narrow.View())
	painttest.Golden(t, "export", strings.Split(strings.TrimSuffix(narrow.Markdown(), "\n"), "\n"))
}

func TestReplayEqualsLive(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	live, history := pane(60, 100), []event.Event{}
	apply := func(e event.Event) {
		live.Apply(e)
		live.View()
	}
	for _, e := range session() {
		if end, ok := e.(event.ModelEnd); ok {
			apply(event.ModelStart{})
			apply(event.MessageUpdate{Reasoning: "a first try", Text: "that was cut"})
			apply(event.MessageReset{})
			absent(t, live, "that was cut")
			apply(event.MessageUpdate{Reasoning: end.Message.Reasoning()})
			for text := end.Message.Text(); text != ""; {
				n := min(1+random.IntN(9), len(text))
				apply(event.MessageUpdate{Text: text[:n]})
				text = text[n:]
			}
			history = append(history, event.Notice{Text: "in mid-stream"})
			apply(history[len(history)-1])
		}
		if _, ok := e.(event.RunEnd); ok {
			apply(event.MessageUpdate{Text: "never finished"})
		}
		history = append(history, e)
		apply(e)
		if replay := pane(60, 100, asked(1, "another session"), event.Loaded{History: history}); !slices.Equal(live.View(), replay.View()) {
			t.Fatalf("after %T, live:\n%s\nreplayed:\n%s", e, screen(live), screen(replay))
		}
	}
}

func TestViewStaysPut(t *testing.T) {
	m := pane(60, 10, asked(1, "go"), event.MessageUpdate{Reasoning: "hm", Text: numbered("w%03d ", 700)})
	m.Scroll(-20)
	before := screen(m)
	m.Apply(event.MessageUpdate{Text: "\n\nmore\n\n```\ncode"})
	m.Apply(event.Notice{Text: "put ahead of the reply"})
	m.Apply(replied("hm", m.LastAnswer()))
	if screen(m) != before || m.AtBottom() {
		t.Fatalf("the view moved from\n%s\nto\n%s", before, screen(m))
	}
	for _, width := range []int{33, 71, 20, 90} {
		if m.SetSize(width, 10); !strings.Contains(topRow(m), before[:4]) {
			t.Fatalf("at width %d the top row %q has lost %s", width, topRow(m), before[:4])
		}
	}
	if m.SetSize(60, 10); screen(m) != before {
		t.Fatalf("back at the first width:\n%s", screen(m))
	}
	m.Scroll(1000)
	m.Apply(event.Notice{Text: "followed"})
	if rowOf(t, m, "followed") != 9 || !m.AtBottom() {
		t.Fatalf("the end is not followed:\n%s", screen(m))
	}
}

func TestScrollingShowsEveryRowOnce(t *testing.T) {
	const height = 7
	all := strings.SplitAfter(strings.TrimRight(screen(pane(50, 200, session()...)), "\n")+"\n", "\n")
	last := len(all) - 1 - height
	m, at, random := pane(50, height, session()...), last, rand.New(rand.NewPCG(7, 8))
	for range 500 {
		by := random.IntN(41) - 20
		m.Scroll(by)
		at = min(max(at+by, 0), last)
		if want := strings.Join(all[at:at+height], ""); screen(m) != want || m.AtBottom() != (at == last) {
			t.Fatalf("at row %d got\n%s\nwant\n%s", at, screen(m), want)
		}
	}
	if m.Top(); rowOf(t, m, "> the cart") != 0 {
		t.Error("Top is not the start")
	}
}

func TestFolds(t *testing.T) {
	m := pane(60, 120, asked(1, numbered("prompt %d.\n", 40)), event.UserMessage{Source: event.FromShell, Text: "$ seq 5000\n" + numbered("out %d.\n", 5000)},
		event.MessageUpdate{Reasoning: "First thought. Second thought. Unfini"})
	rowOf(t, m, "▸ Thinking…  Second thought.")
	rowOf(t, m, "out 4999.")
	absent(t, m, "out 4000.")
	absent(t, m, "prompt 39.")
	m.Click(rowOf(t, m, "40 lines in all"))
	rowOf(t, m, "prompt 39.")
	m.Click(rowOf(t, m, "Thinking"))
	m.Apply(event.MessageUpdate{Reasoning: "shed."})
	rowOf(t, m, "Unfinished.")
	m.Apply(replied("First thought.\n\nLast thought.", "Yes."))
	m.Click(rowOf(t, m, "Last thought."))
	rowOf(t, m, "▸ Thought  First thought.")
	m.ToggleFolds()
	rowOf(t, m, "Last thought.")
	rowOf(t, m, "out 4950.")
	m.ToggleFolds()
	absent(t, m, "Last thought.")
	absent(t, m, "prompt 39.")
}

func TestClickOnChanges(t *testing.T) {
	many := event.FilesChanged{Cause: event.ByUndo}
	for i := range 500 {
		many.Files = append(many.Files, event.FileChange{Path: fmt.Sprint("file", i), Preview: cart.Preview})
	}
	m := pane(80, 100, append(session(), many)...)
	for text, want := range map[string][]event.FileChange{
		"± cart.go": {cart}, "85 / 100": {cart}, "package shop": {format}, "490 more files": many.Files, "go on": nil,
	} {
		if got := m.Click(rowOf(t, m, text)); !slices.Equal(got, want) {
			t.Errorf("a click on %q gave %d files", text, len(got))
		}
	}
	if m.Click(99) != nil || m.Click(-1) != nil {
		t.Error("a click on nothing gave files")
	}
}

func TestFind(t *testing.T) {
	filler := replied("", numbered("filler %d\n\n", 60))
	m := pane(30, 8, asked(1, "the Red Fox, one"), filler, replied("so.\n\na red fox, two", ""), filler,
		replied("", "words that push the last **red** `fox`, three"), filler, event.Notice{Text: "red fox, four"}, filler)
	if got := m.Find(" red  FOX"); got != 4 {
		t.Fatalf("%d matches", got)
	}
	_, colours, _ := strings.Cut(theme.Match.Render("x"), "38;")
	colours, _, _ = strings.Cut(colours, "x")
	for i, want := range []string{"four", "three", "two", "one", "four"} {
		y := rowOf(t, m, want)
		if n, total := m.Found(); n != 4-i%4 || total != 4 {
			t.Errorf("%s is match %d of %d", want, n, total)
		}
		if !strings.Contains(m.View()[y], colours) {
			t.Errorf("%s is not marked: %q", want, m.View()[y])
		}
		m.FindNext(-1)
	}
	if m.ClearFind(); strings.Contains(strings.Join(m.View(), ""), "48;2") {
		t.Error("a mark is left")
	}
	before := screen(m)
	if m.Find("redfox")+m.Find(" ") != 0 || screen(m) != before {
		t.Error("a search without matches did something")
	}
}

func TestFindClosesTheFoldsItPasses(t *testing.T) {
	m := pane(40, 20, asked(1, "a needle"), replied("so.\n\na hidden needle", "Done."))
	m.Find("needle")
	rowOf(t, m, "hidden needle")
	m.FindNext(1)
	absent(t, m, "hidden needle")
	m.Find("hid")
	m.Find("hide")
	absent(t, m, "hidden needle")
	m.Find("hid")
	m.ClearFind()
	rowOf(t, m, "hidden needle")
}

func TestWhatTheRootAsksFor(t *testing.T) {
	m := pane(80, 24, session()...)
	m.Print("Help", "a\tb")
	rowOf(t, m, "Help\n  a   b")
	if len(m.Prompts()) != 3 || len(m.Changes()) != 2 || m.LastAnswer() != "The discount is applied in `Discount`, which" || strings.Contains(m.Markdown(), "Help") {
		t.Errorf("prompts %v, changes %v, answer %q", m.Prompts(), m.Changes(), m.LastAnswer())
	}
	m.Apply(event.Rewound{Prompt: 2})
	if got := m.CodeBlocks(); len(m.Prompts()) != 1 || !slices.Equal(got, []string{"sum := 0 // was items[0]\n"}) {
		t.Errorf("after a rewind: prompts %v, code %q", m.Prompts(), got)
	}
}

func TestAnyUseKeepsTheScreenWhole(t *testing.T) {
	const bad = painttest.Hostile
	file := event.FileChange{Path: bad, Preview: "@@ -1 +1 @@\n-" + bad + "\n\n" + bad}
	events := append(session(),
		asked(4, strings.Repeat(bad, 300)), asked(5, ""), replied(bad, bad), replied("", "```\n```"), event.Notice{Text: bad}, event.RunEnd{Error: bad},
		event.UserMessage{Source: event.FromShell, Text: strings.Repeat(bad+"\n", 300)}, event.UserMessage{Source: event.FromPrompt, Attachments: []event.Attachment{{Name: bad}}},
		event.ToolStart{ID: "x", Target: bad}, event.ToolEnd{ID: "x", Name: bad, Status: event.Failed, Output: bad},
		event.FilesChanged{Files: []event.FileChange{file}, Uncovered: []string{bad}}, event.ReviewClose{Declined: []string{bad}, Message: bad},
		event.MessageUpdate{Text: bad + "\n\n- a\n"}, event.MessageUpdate{Reasoning: bad + "\n\n"}, event.MessageReset{}, event.Rewound{Prompt: 2}, event.Loaded{},
	)
	random := rand.New(rand.NewPCG(9, 10))
	m, width, height := transcript.New(theme), 0, 0
	actions := []func(){
		func() { width, height = random.IntN(60), random.IntN(20); m.SetSize(width, height) },
		func() { m.Scroll(random.IntN(60) - 40) }, func() { m.Click(random.IntN(20)) }, func() { m.Print(bad, bad) },
		func() { m.Find([]string{"a", "the c", "f"}[random.IntN(3)]) }, func() { m.FindNext(random.IntN(9) - 4) }, m.ToggleFolds, m.Top, m.Bottom,
	}
	for range 3000 {
		m.Apply(events[random.IntN(len(events))])
		actions[random.IntN(len(actions))]()
		rows := m.View()
		if len(rows) != height {
			t.Fatalf("%d rows in a pane of %d", len(rows), height)
		}
		painttest.Safe(t, rows, width)
	}
}

func TestWorkDoesNotGrowWithTheSession(t *testing.T) {
	allocations := func(messages int) float64 {
		m, width := pane(100, 40, event.Loaded{History: conversation(messages)}), 100
		return testing.AllocsPerRun(4, func() {
			width ^= 1
			m.SetSize(width, 40)
			m.View()
		})
	}
	if short, long := allocations(10), allocations(10_000); long > 1.2*short {
		t.Errorf("a resize allocates %v times at 10 messages and %v at 10,000", short, long)
	}
}
