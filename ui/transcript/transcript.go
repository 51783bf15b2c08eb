// Package transcript is the pane that shows the conversation.
//
// It keeps a list of entries, each made of parts small enough to draw at once. Only the
// parts on screen are drawn, outward from the scroll position, so no total height is ever
// known and nothing costs more as the session grows.
package transcript

import (
	"slices"

	"sayso/agent/event"
	"sayso/diffview/paint"
	"sayso/ui/markdown"
)

// Model is the transcript. It is not safe for concurrent use.
type Model struct {
	theme         *paint.Theme
	width, height int

	items []*item
	// thinking and writing are the reply in flight. What comes meanwhile stands below them, in view,
	// until they end and go last, where a replay would put them.
	thinking, writing *item
	calls             map[string]*openCall

	// top is the first row on screen while scrolled. Otherwise the view follows the end.
	top      position
	scrolled bool
	// bookmark counts the letters before top in its part, from a resize until the next scroll.
	bookmark   int
	bookmarked bool

	cache  cache
	search search
	// unfolded is what ToggleFolds last chose, which new entries follow.
	unfolded bool
}

// New returns an empty transcript.
func New(theme *paint.Theme) *Model {
	return &Model{theme: theme, calls: map[string]*openCall{}}
}

// Empty reports whether there is nothing to show.
func (m *Model) Empty() bool { return len(m.items) == 0 }

// Apply takes in an event. It draws nothing.
func (m *Model) Apply(e event.Event) {
	switch e := e.(type) {
	case event.Loaded:
		*m = Model{theme: m.theme, width: m.width, height: m.height, unfolded: m.unfolded, calls: map[string]*openCall{}}
		for _, past := range e.History {
			m.Apply(past)
		}
	case event.UserMessage:
		m.addMessage(e)
	case event.MessageUpdate:
		m.addPieces(e)
	case event.MessageReset, event.ModelStart:
		m.discardReply()
	case event.ModelEnd:
		m.finishReply(e)
	case event.ToolStart:
		m.calls[e.ID] = &openCall{call: &call{name: e.Name, target: e.Target}}
	case event.ToolOutput:
		m.addOutput(e)
	case event.TaskStep:
		m.addOutput(e.Output())
	case event.ToolEnd:
		m.finishCall(e)
	case event.FilesChanged:
		if len(e.Files)+len(e.Uncovered) > 0 {
			m.add(changes(e))
		}
	case event.ReviewClose:
		if len(e.Declined)+len(e.Comments)+len(e.Question)+len(e.Message) > 0 {
			m.add(verdict(e))
		}
	case event.Notice:
		m.add(notice(e))
	case event.Compaction:
		m.add(compaction{})
	case event.Rewound:
		m.rewind(e.Prompt)
	case event.RunEnd:
		m.discardReply()
		m.add(turnEnd(e))
	}
}

// Print adds a block of plain, preformatted text that is no part of the session, and scrolls to it.
func (m *Model) Print(title, text string) {
	m.add(&printed{title: title, text: longText{whole: text}})
	m.Bottom()
}

func (m *Model) addMessage(e event.UserMessage) {
	switch e.Source {
	case event.FromPrompt:
		// An attachment can be megabytes, and only its name is shown.
		e.Attachments = slices.Clone(e.Attachments)
		for i, attachment := range e.Attachments {
			e.Attachments[i] = event.Attachment{Name: attachment.Name}
		}
		m.add(&prompt{UserMessage: e, text: longText{whole: e.Text}})
	case event.FromShell:
		m.add(&shell{text: longText{whole: e.Text}})
	}
}

func (m *Model) addPieces(e event.MessageUpdate) {
	if e.Reasoning != "" {
		m.liveReasoning().Append(e.Reasoning)
	}
	if e.Text != "" {
		m.liveAnswer().Append(e.Text)
		if m.thinking != nil && m.liveReasoning().live {
			m.liveReasoning().live = false
			m.thinking.version++
		}
	}
}

func (m *Model) liveReasoning() *reasoning {
	if m.thinking == nil {
		at := len(m.items)
		if m.writing != nil {
			at = m.indexOf(m.writing)
		}
		m.thinking = m.insert(at, &reasoning{Document: markdown.New(""), live: true})
	}
	return m.thinking.entry.(*reasoning)
}

func (m *Model) liveAnswer() answer {
	if m.writing == nil {
		m.writing = m.add(answer{markdown.New("")})
	}
	return m.writing.entry.(answer)
}

// finishReply puts the reply's own text into the items that streamed, which keeps their folds and the scroll position.
func (m *Model) finishReply(e event.ModelEnd) {
	if text := e.Message.Reasoning(); !isBlank(text) {
		*m.liveReasoning() = reasoning{Document: markdown.New(text)}
		m.moveToEnd(&m.thinking)
	}
	m.remove(&m.thinking)
	if text := e.Message.Text(); !isBlank(text) {
		m.liveAnswer()
		m.writing.entry = answer{markdown.New(text)}
		m.moveToEnd(&m.writing)
	}
	m.remove(&m.writing)
	if e.Interrupted {
		m.add(interruption{})
	}
}

func (m *Model) discardReply() {
	m.remove(&m.writing)
	m.remove(&m.thinking)
}

func (m *Model) rewind(number int) {
	m.discardReply()
	clear(m.calls)
	at := slices.IndexFunc(m.items, func(it *item) bool {
		p, ok := it.entry.(*prompt)
		return ok && p.Number == number
	})
	if at >= 0 {
		m.items = slices.Delete(m.items, at, len(m.items))
		m.ClearFind()
		m.Bottom()
	}
}

func (m *Model) add(e entry) *item { return m.insert(len(m.items), e) }

// indexOf finds an item that is near the end.
func (m *Model) indexOf(it *item) int {
	at := len(m.items) - 1
	for m.items[at] != it {
		at--
	}
	return at
}

// moveToEnd moves a finished item to the end, and forgets it. A view that starts in it stays put.
func (m *Model) moveToEnd(live **item) {
	it, top := *live, m.top
	inView := m.indexOf(it) == top.item
	m.remove(live)
	it.version++
	m.items = append(m.items, it)
	if inView {
		m.top = position{len(m.items) - 1, top.part, top.row}
	}
}

func (m *Model) insert(at int, e entry) *item {
	it := &item{entry: e, open: m.unfolded}
	m.items = slices.Insert(m.items, at, it)
	if m.scrolled && m.top.item >= at {
		m.top.item++
	}
	return it
}

// remove takes out an unfinished item, if there is one, and forgets it.
func (m *Model) remove(live **item) {
	if *live == nil {
		return
	}
	at := m.indexOf(*live)
	m.items, *live = slices.Delete(m.items, at, at+1), nil
	switch {
	case m.top.item > at:
		m.top.item--
	case m.top.item == at:
		m.top = position{item: at}
	}
}
