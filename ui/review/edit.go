package review

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/diffview/diff"
	"sayso/ui/terminal"
)

// handEdit is what the steps of an edit need of the document.
type handEdit struct {
	files []*file
	index int
	// content is what is edited, and seen what had been read of the file.
	content, seen diff.File
}

// edit opens the ticked result of the cursor's file in the editor. It goes in three steps, so that
// neither disk nor diff is touched in Update: write a copy, run the editor, read and compare.
func (p *Pane) edit() (Outcome, tea.Cmd) {
	f := p.doc.current()
	content := f.result()
	switch {
	case f.Binary:
		p.notice = "A binary file cannot be edited here."
	case !content.Exists:
		p.notice = "As ticked, there is no such file to edit; " + keyName(p.keys.TickFile) + " changes that."
	case content.Mode&fs.ModeSymlink != 0:
		p.notice = "A link cannot be edited here."
	default:
		p.editing = true
		e := handEdit{files: slices.Clone(p.doc.reviewed()), index: p.doc.cursor.file, content: content, seen: f.seenContent()}
		line := f.resultLine(p.doc.row(p.doc.cursor))
		return Outcome{}, func() tea.Msg { return p.startEditor(e, line) }
	}
	return Outcome{}, nil
}

// startEditor runs in a Cmd.
func (p *Pane) startEditor(e handEdit, line int) tea.Msg {
	name, err := p.scratch.write(path.Base(e.files[e.index].Path), e.content.Data)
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
			return Outcome{}, func() tea.Msg { return p.readEdit(e, name) }
		}}
	}
	return message{p, func() (Outcome, tea.Cmd) { return Outcome{Edit: &Edit{Cmd: cmd, Done: done}}, nil }}
}

// readEdit runs in a Cmd.
func (p *Pane) readEdit(e handEdit, name string) tea.Msg {
	data, err := os.ReadFile(name)
	if err != nil {
		return p.endEdit("Could not read the edited copy, so nothing has changed here: " + err.Error())
	}
	if bytes.Equal(data, e.content.Data) {
		return p.endEdit("The editor changed nothing. (One with its own window needs its wait flag, as in code --wait.)")
	}
	e.content.Data = data
	edited := e.files[e.index].editedTo(e.content)
	edited.seeAsIn(e.seen)
	return p.swap(e.files, e.index, edited, "This is now your version; "+keyName(p.keys.Restore)+" brings back the proposal.")
}

// swap puts another version in the place of one of the files, which changes the folds of all. It runs in a Cmd.
func (p *Pane) swap(files []*file, index int, f *file, notice string) tea.Msg {
	files[index] = f
	found := digestOf(files)
	return p.then(func() {
		p.doc.replace(index, f, found)
		p.editing = false
		p.notice = notice
		p.shown = false // an answer typed ahead must not apply a diff that has not been drawn
	})
}

func (p *Pane) endEdit(notice string) tea.Msg {
	return p.then(func() {
		p.editing = false
		p.notice = notice
	})
}

// restoreProposal swaps a hand edit for the proposal. Pressed again, it brings the edit back.
func (p *Pane) restoreProposal() (Outcome, tea.Cmd) {
	f := p.doc.current()
	other, notice := f.setAside, "This is your version again."
	if f.proposal != nil {
		f.proposal.setAside = f
		other = f.proposal
		notice = "This is the proposal again; " + keyName(p.keys.Restore) + " brings back your version."
	}
	if other == nil {
		p.notice = "You have not edited this file."
		return Outcome{}, nil
	}
	p.editing = true
	files, index := slices.Clone(p.doc.reviewed()), p.doc.cursor.file
	return Outcome{}, func() tea.Msg { return p.swap(files, index, other, notice) }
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
