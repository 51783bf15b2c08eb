package composer

import (
	"cmp"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/ui/field/edit"
	"sayso/ui/picker/fuzzy"
)

const (
	mostChoices = 100
	// longestQuery bounds, in bytes, what is looked at around the cursor for a word to complete.
	longestQuery = 512
)

type completionKind int

const (
	completeNothing completionKind = iota
	completeCommand
	completeFile
	completePrompt
)

// source is a list to complete from. Labels are searched and shown; values are inserted.
type source struct {
	values, labels []string
	index          *fuzzy.Index
}

func newSource(values, labels []string) source { return source{values, labels, fuzzy.New(labels)} }

// filesMsg carries the files for the numbered request.
type filesMsg struct {
	request int
	files   source
}

// completion is the state of the pop-up.
type completion struct {
	commands              []Command
	names, files, prompts source
	listFiles             func() []string
	request               int

	kind      completionKind
	start     int // the offset of the / or @
	query     string
	dismissed bool // esc closed the pop-up for this word
	choices   []int
	selected  int
	top       int
}

// SetCommands replaces the slash commands on offer.
func (c *Composer) SetCommands(commands []Command) {
	c.completion.commands = slices.Clone(commands)
	names := make([]string, len(commands))
	for i, command := range commands {
		names[i] = strings.TrimPrefix(command.Name, "/")
		c.completion.commands[i].Name = names[i]
	}
	c.completion.names = newSource(names, names)
	c.completion.rank()
}

// Completing reports whether a pop-up is open. Esc and the arrows are then the composer's.
func (c *Composer) Completing() bool {
	return len(c.completion.choices) > 0 || c.completion.kind == completePrompt
}

func (p *completion) source() source {
	switch p.kind {
	case completeCommand:
		return p.names
	case completeFile:
		return p.files
	case completePrompt:
		return p.prompts
	}
	return source{}
}

func (p *completion) close() {
	p.kind, p.choices, p.dismissed, p.prompts = completeNothing, nil, false, source{}
}

func (p *completion) dismiss() {
	if p.kind == completePrompt {
		p.close()
	} else {
		p.choices, p.dismissed = nil, true
	}
}

func (p *completion) move(by int) {
	if count := len(p.choices); count > 0 {
		p.selected = (p.selected + by + count) % count
	}
}

func (p *completion) openPrompts(prompts source, text *edit.Buffer) {
	p.kind, p.prompts, p.dismissed = completePrompt, prompts, false
	p.follow(text)
}

// follow fits the pop-up to the word before the cursor.
func (p *completion) follow(text *edit.Buffer) (load tea.Cmd) {
	if p.kind == completePrompt {
		p.query = text.Slice(0, min(text.Len(), longestQuery))
		p.rank()
		return nil
	}
	kind, start, query := wordToComplete(text)
	if kind != p.kind || start != p.start {
		if p.dismissed = false; kind == completeFile {
			load = p.loadFiles()
		}
	}
	p.kind, p.start, p.query = kind, start, query
	p.rank()
	return load
}

func wordToComplete(text *edit.Buffer) (kind completionKind, start int, query string) {
	from := max(text.Cursor()-longestQuery, 0)
	before := text.Slice(from, text.Cursor())
	if name, ok := strings.CutPrefix(before, "/"); ok && from == 0 && wordEnd(name) == len(name) {
		return completeCommand, 0, name
	}
	if text.Len() > 0 && text.Slice(0, 1) == "!" {
		return completeNothing, 0, ""
	}
	for at := len(before) - 1; at >= 0; at-- {
		if before[at] != '@' || !startsMention(before[:at]) {
			continue
		}
		query, quoted := strings.CutPrefix(before[at+1:], `"`)
		if quoted && !strings.ContainsAny(query, "\"\n") || !quoted && wordEnd(query) == len(query) {
			return completeFile, from + at, query
		}
		break
	}
	return completeNothing, 0, ""
}

func (p *completion) rank() {
	p.choices, p.selected, p.top = nil, 0, 0
	if index := p.source().index; index != nil && !p.dismissed {
		p.choices = index.Rank(p.search(), mostChoices)
	}
}

// search is the query without the parts of a mention that are not in a file's name.
func (p *completion) search() string {
	if p.kind != completeFile {
		return p.query
	}
	path, _ := splitRange(p.query)
	return strings.TrimPrefix(path, "./")
}

// splitRange parts "path:10-20" before its colon, also while the range is half typed.
func splitRange(mention string) (path, lines string) {
	if path, ok := strings.CutSuffix(strings.TrimRight(mention, "0123456789-"), ":"); ok {
		return path, mention[len(path):]
	}
	return mention, ""
}

// loadFiles lists the files afresh. Until they come, the last list serves.
func (p *completion) loadFiles() tea.Cmd {
	if p.listFiles == nil {
		return nil
	}
	p.request++
	request, list := p.request, p.listFiles
	return func() tea.Msg {
		paths := nearestFirst(list())
		return filesMsg{request, newSource(paths, paths)}
	}
}

// nearestFirst orders paths for ties between matches: by depth, then hidden ones last, then by name.
func nearestFirst(paths []string) []string {
	type ranked struct {
		distance int
		path     string
	}
	order := make([]ranked, len(paths))
	for i, path := range paths {
		order[i] = ranked{2 * strings.Count(path, "/"), path}
		if strings.HasPrefix(path, ".") {
			order[i].distance++
		}
	}
	slices.SortFunc(order, func(a, b ranked) int {
		if a.distance != b.distance {
			return cmp.Compare(a.distance, b.distance)
		}
		return strings.Compare(a.path, b.path)
	})
	sorted := make([]string, len(order))
	for i, entry := range order {
		sorted[i] = entry.path
	}
	return sorted
}

func (p *completion) takeFiles(msg filesMsg) {
	if msg.request != p.request {
		return
	}
	if p.kind != completeFile {
		p.files = msg.files
		return
	}
	// A choice that the user has moved to stays chosen.
	chosen := ""
	if p.selected > 0 && len(p.choices) > 0 {
		chosen = p.chosen()
	}
	p.files = msg.files
	p.rank()
	p.selected = max(slices.IndexFunc(p.choices, func(i int) bool { return p.files.values[i] == chosen }), 0)
}

// forgetFiles frees the list, which is large in a large repository.
func (p *completion) forgetFiles() {
	p.files = source{}
	p.request++
}

func (p *completion) chosen() string { return p.source().values[p.choices[p.selected]] }
