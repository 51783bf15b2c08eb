// Package group runs a process, and all that it starts, as one unit: it has no
// terminal, it can be stopped as a whole, and it does not outlive sayso.
package group

import (
	"os/exec"
	"sync"
	"time"
)

const (
	// grace is how long processes get to obey a signal.
	grace = 500 * time.Millisecond
	poll  = 5 * time.Millisecond
)

// Group is a started process and its descendants.
type Group struct {
	members members
	ended   sync.Once
}

// Start starts cmd, which Detach has prepared. The caller waits for cmd, and
// must call End even if it exits by itself.
func Start(cmd *exec.Cmd) (*Group, error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &Group{members: adopt(cmd.Process)}, nil
}

// Alive reports whether any process of the group still runs. It must not be called after End.
func (g *Group) Alive() bool { return g.members.alive() }

// End stops whatever still runs, politely at first, and returns when it has gone.
func (g *Group) End() {
	g.ended.Do(func() {
		defer g.members.release()
		if !g.Alive() {
			return
		}
		g.members.terminate()
		for deadline := time.Now().Add(grace); g.Alive() && time.Now().Before(deadline); {
			time.Sleep(poll)
		}
		// Killing is repeated, as a process may have forked meanwhile.
		for deadline := time.Now().Add(grace); g.Alive() && time.Now().Before(deadline); {
			g.members.kill()
			time.Sleep(poll)
		}
	})
}
