package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sayso/agent/policy"
	"sayso/agent/session"
	"sayso/config"
	"sayso/config/state"
	"sayso/diffview/diff/text"
	"sayso/tools/shell"
	"sayso/tools/spool"
	"sayso/tools/workspace"
	"sayso/ui/keymap"
)

// app is an invocation with its workspace and settings.
type app struct {
	*invocation
	dirs     config.Dirs
	store    *state.Store
	settings *config.Settings
	keys     *keymap.Map
	ws       *workspace.Workspace
	sessions session.Folder
	models   *models
	imported imported
	onScreen bool
	// unsaved is the warning that the answer about trust could not be stored.
	unsaved string
}

// open finds the workspace and loads the settings. It starts nothing.
func (inv *invocation) open() (*app, error) {
	dirs, err := config.UserDirs(os.Getenv)
	if err != nil {
		return nil, usageError{err}
	}
	return inv.openIn(inv.dir, dirs, os.Getenv)
}

func (inv *invocation) openIn(dir string, dirs config.Dirs, getenv func(string) string) (*app, error) {
	// The settings are found by the resolved root, and say how the workspace is to be opened.
	bare, err := workspace.Open(dir, workspace.Options{})
	if err != nil {
		return nil, usageError{err}
	}
	root := bare.Root()
	a := &app{invocation: inv, dirs: dirs, store: state.Open(dirs.Data), sessions: session.In(dirs.Data, root)}
	a.models = &models{store: a.store, keys: map[keyOwner]string{}}
	a.settings, err = config.Load(config.Sources{
		Dirs:      dirs,
		Workspace: root,
		Getenv:    getenv,
		Flags:     inv.flags,
		Chosen:    a.store.Choice(),
		Trusted:   func(hash string) bool { return a.trusts(root, hash) },
		SavedKey:  a.store.Key,
		CheckRule: func(rule string) error {
			_, err := policy.ParseRule(rule)
			return err
		},
	})
	if err != nil {
		return nil, usageError{err}
	}
	a.models.settings = a.settings
	if a.keys, err = keymap.New(a.settings.Keys); err != nil {
		return nil, usageError{err}
	}
	if a.settings.Charset != "" {
		if err := text.CheckCharset(a.settings.Charset); err != nil {
			return nil, usagef("the setting charset: %w", err)
		}
	}
	a.ws, err = workspace.Open(root, workspace.Options{
		AddDirs:  a.settings.AddDirs,
		Charset:  a.settings.Charset,
		Recovery: filepath.Join(dirs.Data, "recovery"),
		Exclude:  []string{dirs.Data},
	})
	if err != nil {
		return nil, usageError{err}
	}
	a.loadImported(getenv)
	return a, nil
}

// warnings returns what is amiss but does not stop sayso.
func (a *app) warnings() []string {
	warnings := slices.Concat(a.settings.Warnings, a.imported.warnings, a.trustWarnings())
	if a.unsaved != "" {
		warnings = append(warnings, a.unsaved)
	}
	if err := a.store.Check(a.ws.Root()); err != nil {
		warnings = append(warnings, err.Error())
	}
	return warnings
}

// environment returns what commands and MCP servers inherit: everything but the providers' keys.
func (a *app) environment() []string {
	keys := a.settings.KeyEnvs()
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(key, name) })
	})
}

func (a *app) newShell() *shell.Runner {
	runner := shell.NewRunner(a.ws.Root(), a.environment())
	runner.Spool = spool.Folder(filepath.Join(a.dirs.Data, "output"))
	return runner
}
