package state

import "strings"

// The history is read at every start and rewritten for every prompt, so it stays small.
const (
	maxPrompts      = 500
	maxPromptBytes  = 32 << 10
	maxHistoryBytes = 256 << 10
)

type historyFile struct {
	header
	Workspace string   `json:"workspace"`
	Prompts   []string `json:"prompts"`
}

// History returns the prompts typed in a workspace, oldest first.
func (s *Store) History(workspace string) []string {
	f, _ := read[historyFile](s.workspacePath("history", workspace))
	return f.Prompts
}

// AddHistory makes a prompt the newest of its workspace. Blank and very large prompts are not kept.
func (s *Store) AddHistory(workspace, prompt string) error {
	if strings.TrimSpace(prompt) == "" || len(prompt) > maxPromptBytes {
		return nil
	}
	return update(s, s.workspacePath("history", workspace), func(f *historyFile) {
		f.Workspace = workspace
		f.Prompts = withNewest(f.Prompts, prompt, maxPrompts)
		size := 0
		for i := len(f.Prompts) - 1; i >= 0; i-- {
			if size += len(f.Prompts[i]); size > maxHistoryBytes {
				f.Prompts = f.Prompts[i+1:]
				break
			}
		}
	})
}
