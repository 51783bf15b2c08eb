package acp

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"sayso/agent/event"
	"sayso/diffview/paint"
	"sayso/tools"
)

// liveOutput is how many bytes of a running command's output are shown. Every update carries all of them.
const liveOutput = 8 << 10

// card is a tool call that has not ended, as the editor shows it.
type card struct {
	id    sdk.ToolCallId
	title string
	kind  sdk.ToolKind
	// target is the file that the call names.
	target []sdk.ToolCallLocation
	// changes shows what the call proposes or, once that is known, what it changed.
	changes exhibit
	output  string
}

func (s *session) startCall(start event.ToolStart) {
	c := &card{id: sdk.ToolCallId(start.ID)}
	c.kind, c.title = describe(start)
	c.target = s.locateTarget(start)
	s.cards = append(s.cards, c)
	status := sdk.ToolCallStatusInProgress
	if c.kind == sdk.ToolKindEdit {
		status = sdk.ToolCallStatusPending
	}
	s.send(sdk.StartToolCall(c.id, c.title, sdk.WithStartName(start.Name), sdk.WithStartKind(c.kind), sdk.WithStartStatus(status),
		sdk.WithStartLocations(c.target), sdk.WithStartRawInput(start.Arguments)))
}

func describe(start event.ToolStart) (sdk.ToolKind, string) {
	kind, verb := sdk.ToolKindOther, start.Name
	switch start.Name {
	case "read_file":
		kind, verb = sdk.ToolKindRead, "Read"
	case "list_files":
		kind, verb = sdk.ToolKindRead, "List"
	case "glob":
		kind, verb = sdk.ToolKindSearch, "Find"
	case "grep":
		kind, verb = sdk.ToolKindSearch, "Search for"
	case "web_fetch":
		kind, verb = sdk.ToolKindFetch, "Fetch"
	case "edit_file", "apply_patch":
		kind, verb = sdk.ToolKindEdit, "Edit"
	case "write_file":
		kind, verb = sdk.ToolKindEdit, "Write"
	case "write_note":
		kind, verb = sdk.ToolKindEdit, "Write the note"
	case "ask_user":
		verb = "Question:"
	case "task":
		kind, verb = sdk.ToolKindSearch, "Sub-agent:"
	case "bash":
		return sdk.ToolKindExecute, reveal(cmp.Or(start.Target, start.Name))
	}
	return kind, strings.TrimSpace(reveal(verb + " " + start.Target))
}

// locateTarget returns the file that a call reads or edits, for an editor that follows along.
func (s *session) locateTarget(start event.ToolStart) []sdk.ToolCallLocation {
	if start.Target == "" || !slices.Contains([]string{"read_file", "edit_file", "write_file"}, start.Name) {
		return nil
	}
	path, err := s.Workspace.Resolve(start.Target)
	if err != nil {
		return nil
	}
	location := sdk.ToolCallLocation{Path: s.editorPath(path.Name)}
	if args, err := tools.ParseArgs(start.Arguments); err == nil {
		if offset, _ := args.Int("offset", 0); offset > 0 {
			location.Line = new(int64(offset))
		}
	}
	return []sdk.ToolCallLocation{location}
}

func (s *session) card(id string) *card {
	if at := slices.IndexFunc(s.cards, func(c *card) bool { return string(c.id) == id }); at >= 0 {
		return s.cards[at]
	}
	return nil
}

// editOf returns the open call that is to show a file's change: the last that names it, or else the last edit.
func (s *session) editOf(name string) (found *card) {
	path := s.editorPath(name)
	for _, c := range slices.Backward(s.cards) {
		switch {
		case c.kind != sdk.ToolKindEdit:
		case len(c.target) > 0 && c.target[0].Path == path:
			return c
		case found == nil || (len(found.target) > 0 && len(c.target) == 0):
			found = c
		}
	}
	return found
}

func (s *session) showOutput(piece event.ToolOutput) {
	c := s.card(piece.ID)
	if c == nil || piece.Text == "" {
		return
	}
	if c.output += piece.Text; len(c.output) > liveOutput {
		c.output = "…" + strings.ToValidUTF8(c.output[len(c.output)-liveOutput:], "")
	}
	s.send(sdk.UpdateToolCall(c.id, sdk.WithUpdateContent([]sdk.ToolCallContent{words(fenced("", paint.Clean(c.output)))})))
}

// showChanged gives what reached the disk to the calls that did it.
func (s *session) showChanged(changed event.FilesChanged) {
	if len(s.cards) == 0 || (changed.Cause != event.ByEdit && changed.Cause != event.ByCommand) {
		return
	}
	last := s.cards[len(s.cards)-1]
	for _, c := range s.cards {
		c.changes = exhibit{}
	}
	for _, file := range changed.Files {
		cmp.Or(s.editOf(file.Path), last).changes.add(s.presentRecorded(file))
	}
	for _, uncovered := range changed.Uncovered {
		last.changes.note("Not covered by undo: " + uncovered)
	}
}

func (s *session) endCall(end event.ToolEnd) {
	c := s.card(end.ID)
	if c == nil {
		return // it began before the session was resumed
	}
	s.cards = slices.DeleteFunc(s.cards, func(open *card) bool { return open == c })
	succeeded := (end.Status == event.Done || end.Status == event.Amended) && !end.Details.Unsuccessful
	content := c.changes.content
	// The diff of an edit that was written says it all.
	if end.Output != "" && (c.kind != sdk.ToolKindEdit || end.Status != event.Done || len(content) == 0) {
		content = slices.Insert(content, 0, words(fenced("", paint.Clean(end.Output))))
	}
	locations := c.target
	if len(c.changes.locations) > 0 {
		locations = c.changes.locations
	}
	// The title and the locations were another's if the card carried a review.
	s.send(sdk.UpdateToolCall(c.id, sdk.WithUpdateStatus(statusOf(succeeded)), sdk.WithUpdateTitle(c.title),
		sdk.WithUpdateContent(content), sdk.WithUpdateLocations(locations)))
}

func statusOf(succeeded bool) sdk.ToolCallStatus {
	if succeeded {
		return sdk.ToolCallStatusCompleted
	}
	return sdk.ToolCallStatusFailed
}

// showOwnCard shows something that no call of the model's stands for.
func (s *session) showOwnCard(title string, kind sdk.ToolKind, status sdk.ToolCallStatus, shown exhibit) sdk.ToolCallId {
	// An editor may still hold the cards of an earlier run, so a count would not do.
	id := sdk.ToolCallId("sayso-" + rand.Text())
	s.send(sdk.StartToolCall(id, title, sdk.WithStartKind(kind), sdk.WithStartStatus(status),
		sdk.WithStartContent(shown.content), sdk.WithStartLocations(shown.locations)))
	return id
}

// replayDecision shows a saved change that the user made through a review.
func (s *session) replayDecision(changed event.FilesChanged) {
	titles := map[event.Cause]string{event.ByDraft: "Draft", event.ByUndo: "Undo", event.ByRedo: "Redo", event.ByRevert: "Put back"}
	title, decided := titles[changed.Cause]
	if !decided || len(changed.Files) == 0 {
		return
	}
	var shown exhibit
	var names []string
	for _, file := range changed.Files {
		shown.add(s.presentRecorded(file))
		names = append(names, file.Path)
	}
	s.showOwnCard(title+": "+listed(names), sdk.ToolKindEdit, sdk.ToolCallStatusCompleted, shown)
}
