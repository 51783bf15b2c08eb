package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"sayso/agent/session"
	"sayso/ui/headless"
)

// openLog returns the session that the flags name, or a new one.
func (a *app) openLog() (*session.Log, error) {
	id := a.resume
	if a.last {
		var err error
		if id, err = a.sessions.Last(); errors.Is(err, session.ErrNone) {
			return nil, usagef("%w: start one without -c", err)
		} else if err != nil {
			return nil, err
		}
	}
	if id == "" {
		return a.sessions.New(), nil
	}
	if err := a.lookElsewhere(id); err != nil {
		return nil, usageError{err}
	}
	log, err := a.sessions.Open(id)
	if err != nil {
		return nil, usageError{err}
	}
	return log, nil
}

// lookElsewhere says which workspace has a session that this one lacks. If that one is gone, the session moves here.
func (a *app) lookElsewhere(part string) error {
	if len(a.sessions.Matching(part)) > 0 {
		return nil
	}
	folders, err := session.All(a.dirs.Data)
	for _, folder := range folders {
		ids := folder.Matching(part)
		if len(ids) == 0 {
			continue
		}
		id := ids[0]
		there := folder.Workspace()
		if now, err := filepath.EvalSymlinks(there); !errors.Is(err, fs.ErrNotExist) && now != a.ws.Root() {
			return fmt.Errorf("session %s belongs to %s. Go on there with: %s", id, there, a.resumeCommandIn(there, id))
		}
		if id != part { // A few characters may fit another project's session by chance.
			return fmt.Errorf("session %s belongs to %s, which is gone. Move it to this folder with: %s", id, there, a.resumeCommand(id))
		}
		return a.sessions.Adopt(folder, id)
	}
	return err
}

// resumeCommand returns the command that goes on with a session. A session keeps neither its folder's flag nor
// its model's, and without them the conversation would go to whichever server the settings name.
func (a *app) resumeCommand(id string) string { return a.resumeCommandIn(a.dir, id) }

func (a *app) resumeCommandIn(dir, id string) string {
	command := "sayso --resume " + id
	add := func(flag, value string) {
		if value != "" {
			command += " " + flag + " " + headless.Quote(value)
		}
	}
	if dir != "." {
		add("-C", dir)
	}
	if a.models.wasPicked() {
		return command
	}
	baseURL := a.flags.BaseURL
	if strings.Contains(baseURL, "?") { // a query may hold a key
		baseURL = "URL"
	}
	add("--provider", a.flags.Provider)
	add("--base-url", baseURL)
	add("--api", a.flags.API)
	add("-m", a.flags.Model)
	return command
}
