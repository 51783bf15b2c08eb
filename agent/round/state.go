package round

import (
	"slices"
	"strings"

	"sayso/agent/event"
)

// Work is a proposal as the reviewer last had it.
type Work struct {
	Purpose event.Purpose
	Round   int
	// Choice is how its last review ended: Later while that is open, or if it never ended.
	Choice event.Choice
	// Left is set once the user has gone on to another prompt.
	Left  bool
	Files []File
}

// State is all that a session remembers of its reviews. The zero value is ready.
type State struct {
	// Current is the work under review. It also holds files that the latest proposal left out, as models send edits one at a time.
	Current Work
	// Rejected is the last work that was turned down, which can be reopened.
	Rejected Work
	// Aside is a review that the user opened on changes of their own choice, worked in, and left. No proposal follows from it.
	Aside    Work
	Declined Declined
}

// Empty reports whether there is nothing to remember.
func (s *State) Empty() bool {
	return len(s.Current.Files)+len(s.Rejected.Files)+len(s.Aside.Files)+len(s.Declined) == 0
}

// Unfinished reports whether the user's last act was to leave a review of edits without an answer.
// A draft's does not count, as the draft is announced by itself.
func (s *State) Unfinished() bool {
	return len(s.Current.Files) > 0 && s.Current.Choice == event.Later && s.Current.Purpose != event.ForDraft && !s.Current.Left
}

// Worked reports whether the reviewer has edited or unticked any part of a file.
func (s *State) Worked(path string) bool {
	return slices.ContainsFunc(s.Current.Files, func(f File) bool { return f.Path() == path && f.Worked() })
}

// Open returns a proposal with the reviewer's earlier work carried over to it.
func (s *State) Open(purpose event.Purpose, proposal []File) Work {
	index := indexByPath(s.Current.Files)
	known := false
	same := s.Current.Choice == event.Later
	for _, f := range proposal {
		i, ok := index[f.Path()]
		known = known || ok
		same = same && ok && s.Current.Files[i].Rebase(f.Change.Before).Change.After.Equal(f.Change.After)
	}
	work := Work{Purpose: purpose, Round: 1}
	switch {
	case same:
		work.Round = s.Current.Round
	case known || s.Current.Choice == event.SendBack && !s.Current.Left:
		work.Round = s.Current.Round + 1
	}
	for _, f := range proposal {
		if i, ok := index[f.Path()]; ok {
			earlier := s.Current.Files[i]
			if !same {
				earlier.Earlier = earlier.Seen
			}
			f = carry(earlier, f)
		}
		work.Files = append(work.Files, s.Declined.mark(f))
	}
	return work
}

// Keep takes in the reviewer's work, and how its review ended if it has.
func (s *State) Keep(work Work) {
	if s.Declined == nil {
		s.Declined = Declined{}
	}
	work.Left = false
	index := indexByPath(work.Files)
	others := slices.DeleteFunc(slices.Clone(s.Current.Files), func(f File) bool {
		_, reviewed := index[f.Path()]
		return reviewed
	})
	switch work.Choice {
	case event.Discard:
		for _, f := range work.Files {
			s.Declined.record(f, f.Change.Before)
		}
		s.Rejected = work
		s.Rejected.Files = slices.Concat(work.Files, withOwnText(others))
		s.Current = Work{}
	case event.Exported:
		s.Current = Work{}
	case event.Apply:
		for _, f := range work.Files {
			s.Declined.record(f, f.Final())
			if left, ok := remainder(f); ok {
				others = append(others, left)
			}
		}
		s.Current = work
		s.Current.Files = others
	default:
		s.Current = work
		s.Current.Files = slices.Concat(work.Files, others)
	}
}

// remainder returns what is still open of a file that was applied: a conflict, or comments that wait for the model.
func remainder(f File) (left File, ok bool) {
	final := f.Final()
	if f.Conflict {
		return f.Rebase(final), true
	}
	left.Change = f.between(final, final)
	waiting := slices.DeleteFunc(slices.Clone(f.Notes), func(note event.Note) bool { return !note.Ignored() })
	left.Notes = follow(waiting, f, left)
	return left, len(waiting) > 0
}

// Finish forgets what was left of applied work, as the user goes on to something else.
// It returns the files with hand edits or unsent comments that were never proposed again, which can then be reopened.
func (s *State) Finish() (kept []string) {
	s.Current.Left = true
	conflicts := s.Current.Purpose == event.ForDraft && slices.ContainsFunc(s.Current.Files, func(f File) bool { return f.Conflict })
	if s.Current.Choice != event.Apply || conflicts {
		return nil
	}
	left := s.Current
	s.Current = Work{}
	left.Files = withOwnText(left.Files)
	for _, f := range left.Files {
		kept = append(kept, f.Path())
	}
	if len(kept) > 0 {
		s.Rejected = left
	}
	return kept
}

// Reopen returns the work that was left or sent back, and never applied. If there is none, or the user has gone on from it with
// no text of their own in it, it takes out the work that was rejected, with its hunks no longer declined.
func (s *State) Reopen() Work {
	open := s.Current
	open.Files = slices.DeleteFunc(slices.Clone(open.Files), func(f File) bool { return f.Change.Empty() && !f.hasOwnText() })
	goneOn := open.Left || open.Choice == event.Apply
	if len(open.Files) > 0 && (!goneOn || len(s.Rejected.Files) == 0 || slices.ContainsFunc(open.Files, File.hasOwnText)) {
		return open
	}
	for _, f := range s.Rejected.Files {
		s.Declined.record(f, f.Shown())
	}
	work := s.Rejected
	s.Rejected = Work{}
	return work
}

// Hear puts the model's answers under the comments that they name. It reports whether there were any.
func (s *State) Hear(reply string) bool {
	found := answers(reply)
	if len(found) == 0 {
		return false
	}
	s.Current.Files = slices.Clone(s.Current.Files)
	for i, f := range s.Current.Files {
		s.Current.Files[i].Notes = mapNotes(f.Notes, func(note event.Note) event.Note {
			if text := strings.TrimSpace(found[note.Number]); text != "" && note.Number > 0 {
				note.Replies = append(slices.Clip(note.Replies), event.Reply{Text: text, Model: true, Sent: true})
			}
			return note
		})
	}
	return true
}
