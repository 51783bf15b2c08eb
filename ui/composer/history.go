package composer

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
)

// historyMsg carries the prompts of earlier sessions.
type historyMsg []string

// history holds what was sent or cleared. Places count back from the text being written, which is 0.
type history struct {
	load    func() []string // nil once it has been asked for
	loading bool
	owed    int // steps back that wait for the load

	entries  []string // oldest first
	place    int
	edits    map[int]string // the text as it was left at each place, so that looking back loses nothing
	browsing bool           // the last key recalled an entry, so the next arrow goes on without walking its rows
}

func (h *history) loadOnce() tea.Cmd {
	load := h.load
	if load == nil {
		return nil
	}
	h.load, h.loading = nil, true
	return func() tea.Msg { return historyMsg(load()) }
}

func (h *history) add(text string) {
	// A draft that was left for an earlier prompt is kept too.
	if h.place > 0 {
		h.push(h.edits[0])
	}
	h.push(text)
	h.place, h.edits, h.browsing, h.owed = 0, nil, false, 0
}

func (h *history) push(text string) {
	if strings.TrimSpace(text) != "" && (len(h.entries) == 0 || h.entries[len(h.entries)-1] != text) {
		h.entries = append(h.entries, text)
	}
}

func (c *Composer) takeHistory(earlier historyMsg) {
	h := &c.history
	recent := h.entries
	h.entries, h.loading = nil, false
	for _, text := range earlier {
		h.push(c.pastes.protect(normalise(text)))
	}
	for _, text := range recent {
		h.push(text)
	}
	for ; h.owed > 0; h.owed-- {
		c.recall(-1)
	}
	if c.completion.kind == completePrompt {
		c.completion.close()
		c.searchHistory()
	}
}

// recall steps to an earlier prompt for -1 and to a later one for 1.
func (c *Composer) recall(by int) {
	h := &c.history
	place := h.place - by
	if place > len(h.entries) && h.loading {
		h.owed++
	}
	if place < 0 || place > len(h.entries) {
		return
	}
	if h.edits == nil {
		h.edits = map[int]string{}
	}
	h.edits[h.place] = c.text.String()
	text, edited := h.edits[place]
	if !edited {
		text = h.entries[len(h.entries)-place]
	}
	h.place, h.browsing = place, place > 0
	c.show(text)
}

// searchHistory lists the earlier prompts that match the text, newest first. Pressed again, it steps on.
func (c *Composer) searchHistory() {
	if c.completion.kind == completePrompt {
		c.completion.move(1)
		return
	}
	var prompts, labels []string
	seen := map[string]bool{}
	for _, text := range slices.Backward(c.history.entries) {
		if seen[text] {
			continue
		}
		seen[text] = true
		label := c.pastes.replace(text[:min(len(text), longestQuery)], func(folded paste) string { return folded.label })
		prompts, labels = append(prompts, text), append(labels, label)
	}
	c.completion.openPrompts(newSource(prompts, labels), &c.text)
}
