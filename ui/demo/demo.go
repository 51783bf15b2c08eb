// Package demo is a tour that needs no key and no network: a small project with
// failing tests, and a scripted model behind a real HTTP server that fixes it.
package demo

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"sayso/agent/llm/scripted"
)

//go:embed project
var project embed.FS

// Prompt is the request that the tour starts from.
const Prompt = "The tests fail. Fix them."

// Model is the name that the status line shows.
const Model = "scripted-demo"

// Welcome says what the tour is.
const Welcome = "This is a demo. The model is scripted, not an AI, and the project is a copy in a temporary folder. " +
	"The HTTP client, the tools and the review are the real ones.\n\n" +
	"The script will fix the tests, make a mechanical change, and hide in it a discount that nobody asked for. In the review, go to that line with ]. " +
	"Untick it with space to see the check pass (T runs it, where it cannot start by itself). Or comment with c and send it back with n, for a second round. y applies what is ticked.\n\n" +
	"Press enter to send the request below."

// Check is the command that the tour's reviews run.
const Check = "sh check.sh"

// Tour is a running demo.
type Tour struct {
	// Home is a temporary folder that holds Workspace, and is removed with the tour.
	Home, Workspace string
	server          *scripted.Server
}

// Start copies the project and starts the model, which takes pace between the pieces of a reply.
func Start(pace time.Duration) (*Tour, error) {
	home, err := os.MkdirTemp("", "sayso-demo-")
	if err != nil {
		return nil, fmt.Errorf("the demo needs a temporary folder: %w", err)
	}
	tour := &Tour{Home: home, Workspace: filepath.Join(home, "shop")}
	files, err := fs.Sub(project, "project")
	if err == nil {
		err = os.CopyFS(tour.Workspace, files)
	}
	if err == nil {
		tour.server, err = scripted.StartFunc(func(request scripted.Request) scripted.Reply {
			reply := answer(request)
			reply.Pace = pace
			return reply
		})
	}
	if err != nil {
		_ = os.RemoveAll(home)
		return nil, fmt.Errorf("the demo could not start: %w", err)
	}
	return tour, nil
}

// URL returns the model's base URL.
func (t *Tour) URL() string { return t.server.URL() }

// Close stops the model and removes the project.
func (t *Tour) Close() error {
	t.server.Close()
	return os.RemoveAll(t.Home)
}
