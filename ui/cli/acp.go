package cli

import (
	"cmp"
	"maps"
	"os"
	"slices"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"sayso/agent/event"
	"sayso/agent/policy"
	"sayso/agent/session"
	"sayso/agent/undo"
	"sayso/config"
	"sayso/config/crash"
	"sayso/diffview/diff"
	"sayso/tools/blob"
	"sayso/tools/workspace"
	"sayso/ui/acp"
	"sayso/ui/headless"
)

func (inv *invocation) acpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "acp",
		Short: "serve an editor over the Agent Client Protocol",
		Args:  atMost(0),
		RunE:  func(*cobra.Command, []string) error { return inv.serveEditor() },
	}
}

func (inv *invocation) serveEditor() error {
	if inv.last || inv.resume != "" {
		return usagef("-c and --resume do not go with `sayso acp`: the editor chooses the session")
	}
	if term.IsTerminal(os.Stdin.Fd()) {
		complain("waiting for an editor to speak the Agent Client Protocol on standard input. Have your editor start this command; ctrl+c ends it")
	}
	ctx, stop := interruptible()
	defer stop()
	acp.Serve(ctx, acp.Options{
		Version: inv.version,
		In:      os.Stdin,
		Out:     os.Stdout,
		Log:     os.Stderr,
		Start:   inv.startForEditor,
		List:    listForEditor,
	})
	if ctx.Err() != nil {
		return exitCode(headless.Interrupted)
	}
	return nil
}

// startForEditor reads the settings afresh, so that a fault that the user has fixed needs no restart.
func (inv *invocation) startForEditor(request acp.Request) (acp.Started, error) {
	own := *inv
	own.dir = request.Dir
	own.resume = request.Session
	own.flags.AddDirs = slices.Concat(inv.flags.AddDirs, request.AddDirs)
	a, err := own.open()
	if err != nil {
		return acp.Started{}, err
	}
	// The editor's servers are the user's own choice. One with the same name in sayso's settings wins.
	maps.Copy(request.MCP, a.settings.MCP)
	a.settings.MCP = request.MCP
	running, err := a.start(modelNow)
	if err != nil {
		return acp.Started{}, err
	}
	warnings := a.warnings()
	commands, err := a.commands()
	if err != nil {
		warnings = append(warnings, err.Error())
	}
	blobs := blob.Open(a.dirs.Blobs())
	rules := policy.New(a.ws, nil, a.dirs.Config, a.dirs.Data)
	rules.Deny = a.rules().Deny
	stopped := make(chan struct{})
	go func() {
		defer crash.Catch()
		defer close(stopped)
		defer running.close()
		running.Run()
	}()
	return acp.Started{
		Agent:     running,
		Workspace: a.ws,
		MaxSteps:  a.settings.MaxSteps,
		Commands:  commands,
		Warnings:  warnings,
		Load:      func(file event.FileChange) (diff.Change, error) { return undo.Load(a.ws, blobs, file) },
		Denied:    rules.Denied,
		Wait:      func() { <-stopped },
	}, nil
}

// listForEditor returns the sessions of a folder or, without one, of all: the latest first.
func listForEditor(dir string) ([]acp.Saved, error) {
	folders, err := sessionFolders(dir)
	if err != nil {
		return nil, err
	}
	var saved []acp.Saved
	for _, folder := range folders {
		summaries, err := folder.List()
		if err != nil {
			return nil, err
		}
		for _, s := range summaries {
			saved = append(saved, acp.Saved{ID: s.ID, Dir: cmp.Or(dir, folder.Workspace()), Title: s.Title, Updated: s.Updated})
		}
	}
	slices.SortStableFunc(saved, func(a, b acp.Saved) int { return b.Updated.Compare(a.Updated) })
	return saved, nil
}

func sessionFolders(dir string) ([]session.Folder, error) {
	dirs, err := config.UserDirs(os.Getenv)
	if err != nil {
		return nil, err
	}
	if dir == "" {
		return session.All(dirs.Data)
	}
	ws, err := workspace.Open(dir, workspace.Options{})
	if err != nil {
		return nil, err
	}
	return []session.Folder{session.In(dirs.Data, ws.Root())}, nil
}
