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
	// Checks is the answer to an offer of checks: nil before there is one, and empty for a no.
	Checks []string `json:"checks,omitzero"`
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

// Checks returns the checks that the user took up for a workspace, and whether they have answered the offer at all.
func (s *Store) Checks(workspace string) (commands []string, answered bool) {
	f, _ := s.project(workspace)
	return f.Checks, f.Checks != nil
}

// SetChecks records the answer to an offer of checks. None is a no.
func (s *Store) SetChecks(workspace string, commands []string) error {
	return s.updateProject(workspace, func(f *projectFile) { f.Checks = append([]string{}, commands...) })
}

func without(list []string, item string) []string {
	return slices.DeleteFunc(list, func(s string) bool { return s == item })
}

// withNewest puts an item last, once, and keeps the last limit items.
func withNewest(list []string, item string, limit int) []string {
	list = append(without(list, item), item)
	return list[max(0, len(list)-limit):]
}
