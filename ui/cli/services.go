package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"

	"sayso/ui"
)

// services hands the screen what its pickers and commands need.
func (a *app) services(running *started) ui.Services {
	root := a.ws.Root()
	return ui.Services{
		Branch:         a.ws.Branch,
		Files:          a.mentionableFiles,
		History:        func() []string { return a.store.History(root) },
		Remember:       func(prompt string) error { return a.store.AddHistory(root, prompt) },
		Commands:       a.commands,
		Sessions:       a.savedSessions,
		Jobs:           running.jobs,
		StopJob:        running.stopJob,
		JobOutput:      running.jobOutput,
		RememberEvents: a.store.SetEventsHidden,
		MCP:            running.describeServers,
		Rules:          a.describeRules(),
		Diff:           a.diffInSession,
		Export:         a.export,
		Models:         a.models,
	}
}

func (a *app) mentionableFiles() []string {
	const most = 200_000
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	return a.ws.Files(ctx, most)
}

func (a *app) savedSessions() (listed []ui.Listed, err error) {
	sessions, err := a.sessions.List()
	for _, s := range sessions {
		listed = append(listed, ui.Listed{ID: s.ID, Label: s.Title, Detail: ago(s.Updated) + " · " + s.ID})
	}
	return listed, err
}

func (a *app) describeRules() (lines []string) {
	for _, rule := range a.settings.Deny {
		lines = append(lines, fmt.Sprintf("deny  %s  (%s)", rule.Text, rule.Origin))
	}
	for _, rule := range a.settings.Allow {
		lines = append(lines, fmt.Sprintf("allow %s  (%s)", rule.Text, rule.Origin))
	}
	return append(lines, a.imported.rules...)
}

// export writes a file that the user asked for by name. It never replaces one.
func (a *app) export(name, text string) (string, error) {
	path := a.ws.PathOf(name)
	file, err := os.OpenFile(path.Abs, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("%s exists already: give another name, as in /export notes.md", path.Name)
	}
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(text)
	return path.Name, errors.Join(err, file.Close())
}

func (s *started) jobs() (listed []ui.Listed) {
	for _, job := range s.shell.Jobs() {
		listed = append(listed, ui.Listed{ID: strconv.Itoa(job.ID), Label: job.Command, Detail: fmt.Sprintf("job %d, started %s", job.ID, ago(job.Started))})
	}
	return listed
}

func (s *started) jobOutput(id string) (output string, running bool) {
	number, _ := strconv.Atoi(id) // no job has the number 0
	return s.shell.Output(number)
}

func (s *started) stopJob(id string) error {
	number, err := strconv.Atoi(id)
	if err != nil {
		return err
	}
	return s.shell.Stop(number)
}

func (s *started) describeServers() string {
	if s.servers == nil {
		return "None is set up. Add an [mcp.NAME] table to config.toml, or an .mcp.json to the project."
	}
	var lines []string
	for _, server := range s.servers.Status() {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s: %s %s", server.Name, server.State, server.Error)))
		if len(server.Tools) > 0 {
			lines = append(lines, "  "+strings.Join(server.Tools, ", "))
		}
	}
	return strings.Join(lines, "\n")
}
