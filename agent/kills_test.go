package agent_test

import (
	"os"

	"sayso/agent/event"
)

// diskImage is a copy of the project and of sayso's data.
type diskImage struct{ root, data string }

func (s *simulation) takeImage() *diskImage {
	image := &diskImage{s.t.TempDir(), s.t.TempDir()}
	if err := os.CopyFS(image.root, os.DirFS(s.root)); err != nil {
		s.t.Error(err)
	}
	if err := os.CopyFS(image.data, os.DirFS(s.dirs.Data)); err != nil {
		s.t.Error(err)
	}
	return image
}

// kill puts the disk back as it was at an instant, which is all that a kill leaves, and resumes the session.
func (s *simulation) kill(image *diskImage) {
	s.killIn.Store(0)
	s.quit()
	for dir, copied := range map[string]string{s.root: image.root, s.dirs.Data: image.data} {
		must(s.t, os.RemoveAll(dir))
		must(s.t, os.CopyFS(dir, os.DirFS(copied)))
	}
	s.mode = s.state.Mode
	s.restart()
	s.state = last[event.State](s.rig)
	s.undoing = false
	clear(s.due)
	for _, e := range s.seen {
		s.follow(e)
	}
	s.checkDisk()
	s.checkIdle()
	s.idleTurn()
}

func (s *simulation) wantOneResultEach() {
	s.killIn.Store(0)
	s.restart()
	results := map[string]int{}
	for _, e := range last[event.Loaded](s.rig).History {
		switch e := e.(type) {
		case event.ModelEnd:
			for _, call := range e.Message.Calls() {
				results[call.ID] += 0
			}
		case event.ToolEnd:
			results[e.ID]++
		}
	}
	for id, n := range results {
		if n != 1 {
			s.t.Errorf("%s has %d results", id, n)
		}
	}
}

func (s *simulation) armKill() {
	s.killIn.Store(0)
	if s.chance(15) {
		s.killIn.Store(1 + s.random.Int32N(14))
	}
	s.checkpoint()
}
