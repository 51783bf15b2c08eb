package ui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sayso/agent/event"
	"sayso/config"
	"sayso/diffview/diff/phrase"
	"sayso/ui/keymap"
	"sayso/ui/picker"
	"sayso/ui/terminal"
)

func items(listed []Listed) (items []picker.Item) {
	for _, l := range listed {
		items = append(items, picker.Item{Label: l.Label, Detail: l.Detail})
	}
	return items
}

func (m *model) pickSession(id string) {
	if id != "" {
		m.Agent.Send(event.Open{Session: id})
		return
	}
	list := m.Services.Sessions
	m.later(func() doMsg {
		sessions, err := list()
		return func(m *model) {
			sessions = slices.DeleteFunc(sessions, func(s Listed) bool { return s.ID == m.session })
			switch {
			case err != nil:
				m.warn(err.Error())
			case len(sessions) == 0:
				m.flash("This folder has no other session.")
			default:
				m.choose("Resume a session", items(sessions), func(i int) { m.Agent.Send(event.Open{Session: sessions[i].ID}) })
			}
		}
	})
}

func (m *model) pickPrompt() {
	prompts := slices.Clone(m.transcript.Prompts())
	if len(prompts) == 0 {
		m.flash("There is no earlier prompt.")
		return
	}
	slices.Reverse(prompts)
	var choices []picker.Item
	for _, prompt := range prompts {
		choices = append(choices, picker.Item{Label: firstLine(prompt.Text)})
	}
	m.choose("Rewind to just before which prompt?", choices, func(i int) {
		const both, conversation, files = 0, 1, 2
		m.choose("Rewind what?", []picker.Item{
			both:         {Label: "Conversation and files", Detail: "the files' changes are reviewed first"},
			conversation: {Label: "Conversation only", Detail: "the files stay as they are"},
			files:        {Label: "Files only", Detail: "the model keeps what it has learned"},
		}, func(what int) {
			m.request(event.Rewind{Prompt: prompts[i].Number, Conversation: what != files, Files: what != conversation})
		})
	})
}

func (m *model) pickChange() {
	changes := slices.DeleteFunc(slices.Clone(m.transcript.Changes()), func(c event.FilesChanged) bool { return len(c.Files) == 0 })
	if len(changes) == 0 {
		m.flash("This session has changed no file yet.")
		return
	}
	slices.Reverse(changes)
	var choices []picker.Item
	for _, change := range changes {
		var files []string
		for _, file := range change.Files[:min(len(change.Files), 10)] {
			files = append(files, fmt.Sprintf("%s +%d -%d", file.Path, file.Added, file.Removed))
		}
		choices = append(choices, picker.Item{Label: strings.Join(files, ", "), Detail: string(change.Cause) + " at " + change.At.Local().Format("15:04")})
	}
	m.choose("Open a change", choices, func(i int) { m.request(event.Inspect{Files: changes[i].Files}) })
}

func (m *model) pickModel(name string) {
	if name == "" || m.state.Provider == "" {
		m.openSetup(m.state.Provider)
		return
	}
	m.Agent.Send(event.SetModel{Model: name})
}

func (m *model) pickEffort(level string) {
	if level != "" {
		m.Agent.Send(event.SetModel{Effort: level})
		return
	}
	var choices []picker.Item
	for _, level := range config.Efforts {
		choices = append(choices, picker.Item{Label: level})
	}
	m.choose("Reasoning effort", choices, func(i int) { m.pickEffort(config.Efforts[i]) },
		picker.Note("Not every model takes every level. The default leaves it to the server."), picker.Preselect(slices.Index(config.Efforts, m.state.Effort)))
}

func (m *model) pickMode(name string) {
	if name != "" {
		if mode, err := config.ParseMode(name); err != nil {
			m.flash(err.Error())
		} else {
			m.setMode(mode)
		}
		return
	}
	var choices []picker.Item
	for _, mode := range config.Modes {
		choices = append(choices, picker.Item{Label: string(mode), Detail: mode.Summary()})
	}
	m.choose("Mode", choices, func(i int) { m.setMode(config.Modes[i]) }, picker.Preselect(slices.Index(config.Modes, m.state.Mode)))
}

func (m *model) pickRule() {
	granted := m.state.Rules
	if len(m.Services.Rules) > 0 {
		m.transcript.Print("Rules from settings and flags", strings.Join(m.Services.Rules, "\n"))
	}
	if len(granted) == 0 {
		m.flash("You have granted no rule. " + m.Keys.Review.Always.Help().Key + " in a review grants one.")
		return
	}
	var choices []picker.Item
	for _, rule := range granted {
		choices = append(choices, picker.Item{Label: rule.Rule, Detail: "allowed for this " + string(rule.Scope)})
	}
	m.choose("Rules that you granted", choices, func(i int) { m.Agent.Send(event.Revoke{Rule: granted[i].Rule}) },
		picker.Hints(keymap.Fixed("enter", "remove the rule"), keymap.Fixed("esc", "close")))
}

// copyAnswer copies the last answer or, given "code" or a number, one of its code blocks.
func (m *model) copyAnswer(what string) {
	answer, blocks := m.transcript.LastAnswer(), m.transcript.CodeBlocks()
	number, _ := strconv.Atoi(what)
	switch {
	case answer == "":
		m.flash("There is no answer to copy yet.")
	case what == "":
		m.do(m.Terminal.Copy(answer))
	case len(blocks) == 0:
		m.flash("The last answer has no code block.")
	case len(blocks) == 1:
		m.do(m.Terminal.Copy(blocks[0]))
	case number >= 1 && number <= len(blocks):
		m.do(m.Terminal.Copy(blocks[number-1]))
	default:
		var choices []picker.Item
		for _, block := range blocks {
			choices = append(choices, picker.Item{Label: firstLine(block), Detail: phrase.Count(strings.Count(strings.TrimSpace(block), "\n")+1, "line")})
		}
		m.choose("Copy a code block", choices, func(i int) { m.do(m.Terminal.Copy(blocks[i])) })
	}
}

func (m *model) onCopied(msg terminal.CopiedMsg) {
	if msg.Err != nil {
		m.flash("Nothing was copied: " + msg.Err.Error())
		return
	}
	m.flash("Copied through " + msg.Via + ".")
}

func firstLine(text string) string {
	const longest = 300
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.ToValidUTF8(line[:min(len(line), longest)], "")
}
