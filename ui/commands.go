package ui

import (
	"slices"
	"strings"

	"sayso/agent/event"
	"sayso/config"
	"sayso/ui/composer"
)

// command is a slash command.
type command struct {
	composer.Command
	run func(m *model, arguments string)
}

const initPrompt = "Draft an AGENTS.md for this project, or improve the one it has. Look at the build files, the layout and the docs first. " +
	"Keep it to what an assistant could not guess: how to build, test and lint, how the code is arranged, and the conventions to follow. " +
	"State only what you checked, in under 60 lines."

func commands() []command {
	define := func(name, arguments, description string, run func(*model, string)) command {
		return command{composer.Command{Name: name, Arguments: arguments, Description: description}, run}
	}
	bare := func(run func(*model)) func(*model, string) { return func(m *model, _ string) { run(m) } }
	send := func(c event.Command) func(*model, string) { return func(m *model, _ string) { m.request(c) } }
	return []command{
		define("help", "", "keys and commands", bare((*model).showHelp)),
		define("diff", "[REV]", "the draft or this session's changes; or a commit, range or patch", (*model).diffCommand),
		define("changes", "", "open one earlier change", bare((*model).pickChange)),
		define("undo", "", "take back the last turn's changes to files", send(event.Undo{})),
		define("redo", "", "bring back what was undone", send(event.Redo{})),
		define("reopen", "", "bring back the last review that was rejected or discarded", send(event.Reopen{})),
		define("rewind", "", "go back to an earlier prompt", bare((*model).pickPrompt)),
		define("new", "", "start a new session", send(event.Open{})),
		define("clear", "", "the same as /new", send(event.Open{})),
		define("resume", "[ID]", "go on with an earlier session", (*model).pickSession),
		define("compact", "", "summarise the conversation to free the context", send(event.Compact{})),
		define("model", "[NAME]", "choose the model or the provider", (*model).pickModel),
		define("effort", "[LEVEL]", "how hard the model thinks", (*model).pickEffort),
		define("mode", "[MODE]", "plan, ask, draft, edit or auto", (*model).pickMode),
		define("permissions", "", "list the rules, and remove granted ones", bare((*model).pickRule)),
		define("add-dir", "DIR", "let the tools reach another folder", (*model).addDir),
		define("jobs", "", "list background jobs, read their output, stop them", bare((*model).pickJob)),
		define("mcp", "", "MCP servers and their tools", func(m *model, _ string) { m.transcript.Print("MCP servers", m.Services.MCP()) }),
		define("find", "[TEXT]", "search the transcript", (*model).startFind),
		define("copy", "[code]", "copy the last answer, or a code block of it", (*model).copyAnswer),
		define("export", "[FILE]", "write the conversation as markdown", (*model).export),
		define("init", "", "draft an AGENTS.md for this project", func(m *model, _ string) { m.Agent.Send(event.Prompt{Text: initPrompt}) }),
		define("events", "", "hide or show the event pane", bare((*model).toggleEvents)),
		define("mouse", "", "release the mouse to select text, or take it back", bare((*model).toggleMouse)),
		define("quit", "", "leave sayso", func(m *model, _ string) { m.quit(nothing) }),
	}
}

// Commands returns the built-in slash commands.
func Commands() (offered []composer.Command) {
	for _, c := range commands() {
		offered = append(offered, c.Command)
	}
	return offered
}

// newer names the built-in commands that users may have had of their own before. Theirs then win.
var newer = []string{"events", "reopen"}

// builtIn returns the built-in commands that are in force.
func (m *model) builtIn() []command {
	return slices.DeleteFunc(commands(), func(c command) bool {
		return slices.Contains(newer, c.Name) && slices.ContainsFunc(m.userCommands, func(own config.UserCommand) bool { return own.Name == c.Name })
	})
}

// offeredCommands returns the built-in commands, then those of the user's that have another name.
func (m *model) offeredCommands() []composer.Command {
	var offered []composer.Command
	for _, c := range m.builtIn() {
		offered = append(offered, c.Command)
	}
	for _, own := range m.userCommands {
		if !slices.ContainsFunc(offered, func(c composer.Command) bool { return c.Name == own.Name }) {
			offered = append(offered, composer.Command{Name: own.Name, Arguments: "[TEXT]", Description: own.Description})
		}
	}
	return offered
}

func (m *model) loadUserCommands() {
	load := m.Services.Commands
	m.later(func() doMsg {
		own, err := load()
		return func(m *model) {
			m.userCommands = own
			m.composer.SetCommands(m.offeredCommands())
			if err != nil {
				m.warn(err.Error())
			}
		}
	})
}

func (m *model) runCommand(s composer.Submission) {
	for _, c := range m.builtIn() {
		if c.Name == s.Command {
			c.run(m, strings.TrimSpace(s.Arguments))
			return
		}
	}
	for _, own := range m.userCommands {
		if own.Name == s.Command {
			m.Agent.Send(event.Prompt{Text: own.Expand(s.Arguments), Mentions: composer.Mentions(s.Arguments)})
			return
		}
	}
	if s.Command == "exit" {
		m.quit(nothing)
		return
	}
	m.composer.SetText(s.Text)
	m.flash("There is no /" + s.Command + ". /help lists the commands; a leading space sends it as text.")
}

func (m *model) addDir(dir string) {
	if dir == "" {
		m.composer.SetText("/add-dir ")
		m.flash("Name the folder to add.")
		return
	}
	m.Agent.Send(event.AddDir{Path: dir})
}

func (m *model) export(name string) {
	if name == "" {
		name = "sayso-" + m.session + ".md"
	}
	write, text := m.Services.Export, m.transcript.Markdown()
	m.later(func() doMsg {
		path, err := write(name, text)
		return func(m *model) {
			if err != nil {
				m.warn(err.Error())
				return
			}
			m.transcript.Apply(event.Notice{Text: "Exported the conversation to " + path + "."})
		}
	})
}
