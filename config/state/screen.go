package state

import "path/filepath"

type screenFile struct {
	header
	EventsHidden bool `json:"events_hidden"`
}

func (s *Store) screenPath() string { return filepath.Join(s.dir, "screen.json") }

// EventsHidden reports whether the user has hidden the event pane.
func (s *Store) EventsHidden() bool {
	f, _ := read[screenFile](s.screenPath())
	return f.EventsHidden
}

// SetEventsHidden remembers whether the event pane is hidden.
func (s *Store) SetEventsHidden(hidden bool) error {
	return update(s, s.screenPath(), func(f *screenFile) { f.EventsHidden = hidden })
}
