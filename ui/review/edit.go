package review

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/diffview/diff"
	"sayso/ui/terminal"
)

// edit opens the ticked result of the cursor's file in the editor. It goes in three steps, so that
// neither disk nor diff is touched in Update: write a copy, run the editor, read and compare.
func (p *Pane) edit() (Outcome, tea.Cmd) {
	f := p.doc.current()
	content, line := f.result(), f.resultLine(p.doc.row(p.doc.cursor))
	switch {
	case f.Binary:
		p.notice = "A binary file cannot be edited here."
	case !content.Exists:
		p.notice = "As ticked, there is no such file to edit; " + keyName(p.keys.TickFile) + " changes that."
	case content.Mode&fs.ModeSymlink != 0:
		p.notice = "A link cannot be edited here."
	default:
		p.editing = true
		return Outcome{}, func() tea.Msg { return p.startEditor(f, content, line) }
	}
	return Outcome{}, nil
}

// startEditor runs in a Cmd.
func (p *Pane) startEditor(f *file, content diff.File, line int) tea.Msg {
	name, err := p.scratch.write(path.Base(f.Path), content.Data)
	if err != nil {
		return p.endEdit("Could not make a copy to edit: " + err.Error())
	}
	cmd, err := terminal.Editor(name, line)
	if err != nil {
		return p.endEdit("Could not start an editor: " + err.Error())
	}
	done := func(err error) tea.Msg {
		if err != nil {
			return p.endEdit(fmt.Sprintf("The editor failed (%v), so nothing has changed here.", err))
		}
		return message{p, func() (Outcome, tea.Cmd) {
			return Outcome{}, func() tea.Msg { return p.readEdit(f, content, name) }
		}}
	}
	return message{p, func() (Outcome, tea.Cmd) { return Outcome{Edit: &Edit{Cmd: cmd, Done: done}}, nil }}
}

// readEdit runs in a Cmd.
func (p *Pane) readEdit(f *file, content diff.File, name string) tea.Msg {
	data, err := os.ReadFile(name)
	if err != nil {
		return p.endEdit("Could not read the edited copy, so nothing has changed here: " + err.Error())
	}
	if bytes.Equal(data, content.Data) {
		return p.endEdit("The editor changed nothing. (One with its own window needs its wait flag, as in code --wait.)")
	}
	content.Data = data
	edited := editedFile(f.Change, content, f.warnings)
	return p.then(func() {
		edited.proposal = cmp.Or(f.proposal, f)
		p.doc.replace(edited)
		// An answer typed ahead must not apply a diff that has not been drawn.
		p.editing, p.shown = false, false
		p.notice = "This is now your version; " + keyName(p.keys.Restore) + " brings back the proposal."
	})
}

func (p *Pane) endEdit(notice string) tea.Msg {
	return p.then(func() { p.editing, p.notice = false, notice })
}

// restoreProposal swaps a hand edit for the proposal. Pressed again, it brings the edit back.
func (p *Pane) restoreProposal() {
	f := p.doc.current()
	switch {
	case f.proposal != nil:
		f.proposal.setAside = f
		p.doc.replace(f.proposal)
		p.notice = "This is the proposal again; " + keyName(p.keys.Restore) + " brings back your version."
	case f.setAside != nil:
		p.doc.replace(f.setAside)
		p.notice = "This is your version again."
	default:
		p.notice = "You have not edited this file."
	}
}

// scratch is a private folder for the copies that the editor works on.
type scratch struct {
	mu      sync.Mutex // a Cmd may be writing while the pane is closed
	dir     string
	removed bool
}

// write keeps the file's own name, from which editors choose their mode.
func (s *scratch) write(name string, data []byte) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.removed {
		return "", errors.New("the review is closed")
	}
	if s.dir == "" {
		dir, err := os.MkdirTemp("", "sayso-edit-")
		if err != nil {
			return "", err
		}
		s.dir = dir
	}
	name = filepath.Join(s.dir, name)
	return name, os.WriteFile(name, data, 0o600)
}

func (s *scratch) remove() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.removed = true
	if s.dir != "" {
		_ = os.RemoveAll(s.dir) // what cannot be removed is left to the system's own cleaning
	}
}
