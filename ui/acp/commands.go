package acp

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	sdk "github.com/coder/acp-go-sdk"

	"sayso/agent/event"
	"sayso/config"
)

// slash is a built-in command. The editor has its own ways to do the others of sayso's screen.
type slash struct {
	name, description string
	command           event.Command
}

func (s *session) slashes() []slash {
	builtin := []slash{
		{"undo", "Take back the last turn's changes to files", event.Undo{}},
		{"redo", "Bring back what was undone", event.Redo{}},
		{"diff", "Review the draft, or show all that this session changed", event.Inspect{}},
		{"compact", "Summarise the conversation to free the context", event.Compact{}},
	}
	// A command of the user's may have had this name first.
	if !slices.ContainsFunc(s.Commands, func(own config.UserCommand) bool { return own.Name == "reopen" }) {
		builtin = append(builtin, slash{"reopen", "Bring back the last review that was rejected, or draft that was discarded", event.Reopen{}})
	}
	return builtin
}

// offeredCommands returns the built-in commands, then those of the user's that have another name.
func (s *session) offeredCommands() (offered []sdk.AvailableCommand) {
	for _, builtin := range s.slashes() {
		offered = append(offered, sdk.AvailableCommand{Name: builtin.name, Description: builtin.description})
	}
	for _, own := range s.Commands {
		if !slices.ContainsFunc(offered, func(c sdk.AvailableCommand) bool { return c.Name == own.Name }) {
			input := &sdk.AvailableCommandInput{Unstructured: &sdk.UnstructuredCommandInput{Hint: "arguments"}}
			offered = append(offered, sdk.AvailableCommand{Name: own.Name, Description: own.Description, Input: input})
		}
	}
	return offered
}

// expand returns what a prompt that starts with a command's name stands for. Any other is just a prompt.
func (s *session) expand(prompt event.Prompt) (event.Command, error) {
	name, arguments := strings.TrimSpace(prompt.Text), ""
	if space := strings.IndexFunc(name, unicode.IsSpace); space >= 0 {
		name, arguments = name[:space], name[space:]
	}
	for _, builtin := range s.slashes() {
		if name != "/"+builtin.name {
			continue
		}
		if arguments != "" {
			return nil, fmt.Errorf("%s takes no arguments: send it by itself", name)
		}
		return builtin.command, nil
	}
	for _, own := range s.Commands {
		if name == "/"+own.Name {
			prompt.Text = own.Expand(arguments)
			prompt.Mentions = withMentions(prompt.Mentions, own.Expand(""))
			break
		}
	}
	return prompt, nil
}
