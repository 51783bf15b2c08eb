package composer

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/diffview/diff/text"
	"sayso/ui/terminal"
)

// editedMsg carries the text back from the user's editor.
type editedMsg struct {
	text string
	err  error
}

// EditOutside prepares to write the prompt in the user's editor. Run cmd with
// Terminal.Exec and done, and give done's message to Update.
func (c *Composer) EditOutside() (cmd *exec.Cmd, done func(error) tea.Msg, err error) {
	file, err := os.CreateTemp("", "sayso-prompt-*.md")
	if err != nil {
		return nil, nil, fmt.Errorf("making a file for the editor: %w", err)
	}
	path := file.Name()
	// Editors end a file with a line end. Giving it one lets exactly one be taken off again.
	_, err = file.WriteString(c.Text() + "\n")
	if err = errors.Join(err, file.Close()); err == nil {
		cmd, err = terminal.Editor(path, countLines(c.pastes.expand(string(c.text.Before()))+"."))
	}
	if err != nil {
		_ = os.Remove(path)
		return nil, nil, err
	}
	return cmd, func(err error) tea.Msg { return readEdited(path, err) }, nil
}

// readEdited leaves the file in place unless its text was taken, as it may hold the user's work.
func readEdited(path string, editorErr error) editedMsg {
	if editorErr != nil {
		return editedMsg{err: fmt.Errorf("the editor failed (%w), so the prompt is unchanged; what it saved is in %s", editorErr, path)}
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return editedMsg{err: fmt.Errorf("the prompt is unchanged, as the edited one could not be read: %w", err)}
	}
	_ = os.Remove(path)
	codec := text.Detect(data, "")
	saved := strings.ToValidUTF8(codec.Decode(data[len(codec.BOM()):]), "\uFFFD")
	return editedMsg{text: strings.TrimSuffix(normalise(saved), "\n")}
}
