package state

import "slices"

// maxAnswers bounds the remembered answers of each kind. More than one is kept
// because switching branches switches the project's settings.
const maxAnswers = 32

type projectFile struct {
	header
	Workspace string   `json:"workspace"`
	Trusted   []string `json:"trusted,omitempty"`
	Declined  []string `json:"declined,omitempty"`
	Grants    []string `json:"grants,omitempty"`
}

func (s *Store) project(workspace string) (projectFile, error) {
	return read[projectFile](s.workspacePath("projects", workspace))
}

func (s *Store) updateProject(workspace string, change func(*projectFile)) error {
	return update(s, s.workspacePath("projects", workspace), func(f *projectFile) {
		f.Workspace = workspace
		change(f)
	})
}

// Trusted reports whether the user trusts the workspace's settings with this config.Project.Hash.
func (s *Store) Trusted(workspace, hash string) bool {
	f, _ := s.project(workspace)
	return slices.Contains(f.Trusted, hash)
}

// Trust records that the user trusts these settings.
func (s *Store) Trust(workspace, hash string) error {
	return s.updateProject(workspace, func(f *projectFile) {
		f.Trusted, f.Declined = withNewest(f.Trusted, hash, maxAnswers), without(f.Declined, hash)
	})
}

// Declined reports whether the user was asked about these settings and said no.
func (s *Store) Declined(workspace, hash string) bool {
	f, _ := s.project(workspace)
	return slices.Contains(f.Declined, hash)
}

// Decline records that the user does not trust these settings.
func (s *Store) Decline(workspace, hash string) error {
	return s.updateProject(workspace, func(f *projectFile) {
		f.Declined, f.Trusted = withNewest(f.Declined, hash, maxAnswers), without(f.Trusted, hash)
	})
}

// Grants returns the allow rules that the user granted for a workspace, oldest first.
func (s *Store) Grants(workspace string) ([]string, error) {
	f, err := s.project(workspace)
	return f.Grants, err
}

// Grant adds allow rules for a workspace.
func (s *Store) Grant(workspace string, rules ...string) error {
	return s.updateProject(workspace, func(f *projectFile) {
		for _, rule := range rules {
			if !slices.Contains(f.Grants, rule) {
				f.Grants = append(f.Grants, rule)
			}
		}
	})
}

// Revoke removes a granted rule.
func (s *Store) Revoke(workspace, rule string) error {
	return s.updateProject(workspace, func(f *projectFile) { f.Grants = without(f.Grants, rule) })
}

func without(list []string, item string) []string {
	return slices.DeleteFunc(list, func(s string) bool { return s == item })
}

// withNewest puts an item last, once, and keeps the last limit items.
func withNewest(list []string, item string, limit int) []string {
	list = append(without(list, item), item)
	return list[max(0, len(list)-limit):]
}
