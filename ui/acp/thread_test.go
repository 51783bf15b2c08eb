package acp_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"
)

// thread is a session as an editor would draw it.
type thread struct {
	// entries holds what was said, by role, and the calls, in order.
	entries  []entry
	calls    []*sdk.SessionUpdateToolCall
	commands []string
	mode     sdk.SessionModeId
	used     int64
}

type entry struct {
	role, text string
	call       *sdk.SessionUpdateToolCall
}

func (t *thread) apply(u sdk.SessionUpdate) error {
	switch {
	case u.UserMessageChunk != nil:
		t.say("user", u.UserMessageChunk.Content)
	case u.AgentMessageChunk != nil:
		t.say("agent", u.AgentMessageChunk.Content)
	case u.AgentThoughtChunk != nil:
		t.say("thought", u.AgentThoughtChunk.Content)
	case u.ToolCall != nil:
		t.calls, t.entries = append(t.calls, u.ToolCall), append(t.entries, entry{call: u.ToolCall})
	case u.ToolCallUpdate != nil:
		c := u.ToolCallUpdate
		return t.change(sdk.ToolCallUpdate{ToolCallId: c.ToolCallId, Title: c.Title, Status: c.Status, Content: c.Content, Locations: c.Locations})
	case u.AvailableCommandsUpdate != nil:
		for _, command := range u.AvailableCommandsUpdate.AvailableCommands {
			t.commands = append(t.commands, command.Name)
		}
	case u.CurrentModeUpdate != nil:
		t.mode = u.CurrentModeUpdate.CurrentModeId
	case u.UsageUpdate != nil:
		t.used = u.UsageUpdate.Used
	}
	return nil
}

func (t *thread) say(role string, block sdk.ContentBlock) {
	if len(t.entries) == 0 || t.entries[len(t.entries)-1].role != role {
		t.entries = append(t.entries, entry{role: role})
	}
	if last := &t.entries[len(t.entries)-1]; block.Text != nil {
		last.text += block.Text.Text
	} else {
		last.text += "<" + block.Image.MimeType + ">"
	}
}

func (t *thread) change(u sdk.ToolCallUpdate) error {
	at := slices.IndexFunc(t.calls, func(c *sdk.SessionUpdateToolCall) bool { return c.ToolCallId == u.ToolCallId })
	if at < 0 {
		return fmt.Errorf("the call %s was never started", u.ToolCallId)
	}
	patch(&t.calls[at].Title, u.Title)
	patch(&t.calls[at].Status, u.Status)
	patch(&t.calls[at].Content, u.Content)
	patch(&t.calls[at].Locations, u.Locations)
	return nil
}

func patch[T any](field *T, p sdk.Patch[T]) {
	if value, ok := p.Value(); ok {
		*field = value
	}
}

// String draws the thread, with $ for the project's folder.
func (t *thread) String(dir string) string {
	if t == nil {
		return ""
	}
	var text strings.Builder
	for _, e := range t.entries {
		if e.call == nil {
			fmt.Fprintf(&text, "%s: %s\n", e.role, e.text)
			continue
		}
		fmt.Fprintf(&text, "%s %s: %s", e.call.Kind, e.call.Status, e.call.Title)
		for _, location := range e.call.Locations {
			if fmt.Fprintf(&text, " @%s", location.Path); location.Line != nil {
				fmt.Fprintf(&text, ":%d", *location.Line)
			}
		}
		text.WriteString("\n")
		for _, content := range e.call.Content {
			switch d := content.Diff; {
			case d == nil:
				fmt.Fprintf(&text, "  %s\n", content.Content.Content.Text.Text)
			case d.OldText == nil:
				fmt.Fprintf(&text, "  %s new %q\n", d.Path, d.NewText)
			default:
				fmt.Fprintf(&text, "  %s %q → %q\n", d.Path, *d.OldText, d.NewText)
			}
		}
	}
	return strings.ReplaceAll(text.String(), dir+string(filepath.Separator), "$/")
}

// buttons lists a request's options as "kind name".
func (p permission) buttons() string {
	var lines []string
	for _, option := range p.Options {
		lines = append(lines, fmt.Sprintf("%s %s", option.Kind, option.Name))
	}
	return strings.Join(lines, "\n")
}
