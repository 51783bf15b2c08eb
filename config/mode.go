package config

import (
	"fmt"
	"slices"
	"strings"
)

// Mode says how much the model may do without asking.
type Mode string

// The modes, from the strictest.
const (
	ModePlan  Mode = "plan"
	ModeAsk   Mode = "ask"
	ModeDraft Mode = "draft"
	ModeEdit  Mode = "edit"
	ModeAuto  Mode = "auto"
)

// Modes lists every mode, from the strictest.
var Modes = []Mode{ModePlan, ModeAsk, ModeDraft, ModeEdit, ModeAuto}

// ParseMode reads a mode's name in any case.
func ParseMode(name string) (Mode, error) {
	mode := Mode(strings.ToLower(strings.TrimSpace(name)))
	if !slices.Contains(Modes, mode) {
		return "", fmt.Errorf("%q is not a mode: use plan, ask, draft, edit or auto", name)
	}
	return mode, nil
}

// Next returns the mode that follows m when the user cycles through them.
// It is never auto, which must be chosen by name.
func (m Mode) Next() Mode {
	if m == ModeEdit || m == ModeAuto {
		return ModePlan
	}
	return Modes[slices.Index(Modes, m)+1]
}

// Summary says in a few words what the mode allows.
func (m Mode) Summary() string {
	switch m {
	case ModePlan:
		return "only reads and searches"
	case ModeDraft:
		return "works freely on a copy; one review at the end"
	case ModeEdit:
		return "edits are written at once; commands ask"
	case ModeAuto:
		return "edits and commands need no approval"
	}
	return "edits are reviewed first; commands ask"
}
