package draft

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"sayso/tools/fspath"
	"sayso/tools/sandbox"
)

// CopyVariable names the variable that, set to 1, has commands run in a private copy even where an overlay could be had.
const CopyVariable = "SAYSO_DRAFT_COPY"

// Probe returns nil if this system lets a draft's commands run confined on an overlay, or else why they run in a copy.
func Probe() error {
	if os.Getenv(CopyVariable) == "1" {
		return errors.New(CopyVariable + " is set")
	}
	return sandbox.Probe()
}

// ProbeIn is Probe, plus what depends on the project's folders and on the folder in which drafts are kept.
func ProbeIn(data string, project ...string) error {
	if err := Probe(); err != nil {
		return err
	}
	for _, top := range project {
		if err := sandbox.ProbeLower(top); err != nil {
			return err
		}
	}
	dir, err := makeFolder(data)
	if err == nil {
		dir, err = os.MkdirTemp(dir, "probe-")
	}
	if err == nil {
		err = errors.Join(sandbox.ProbeUpper(dir), fspath.RemoveAll(dir))
	}
	if err != nil {
		return fmt.Errorf("no overlay can be kept in %s (%w): set XDG_DATA_HOME to a folder on ext4, XFS or btrfs", data, err)
	}
	return nil
}

// Confinable returns nil if commands run on an overlay, where they can reach neither the real files, nor the network, nor secrets.
// Otherwise it says why not. They then run in a private copy, and need the approval that they would need on the real files.
// The answer holds for the life of the draft.
func (d *Draft) Confinable() error { return d.confinable() }

// CopyProtection says what a command in a private copy can and cannot do on this system.
func CopyProtection() string {
	if sandbox.ProbeLimit() == nil {
		return "It runs in a private copy and cannot write to your files, but it can change their permissions and times, read your secrets, and use the network."
	}
	return "It runs in a private copy, but nothing confines it: it can reach your real files, your secrets and the network."
}

// Translate turns the paths into the private copy that a command's output holds into the project's own.
func (d *Draft) Translate(output string) string {
	if c := d.copy.Load(); c != nil {
		return c.ToReal(output)
	}
	return output
}

// Warnings returns the sentences that belong in the result of the last command: what it changed
// that will not be applied, and what may have led it to the real sources.
func (d *Draft) Warnings() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.warnings)
}
