package sandbox

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sayso/config"
	"sayso/tools/sandbox/jail"
)

// planner works out the mounts and the environment of one command.
type planner struct {
	d      *Draft
	env    []string
	mounts []jail.Mount
	// covered lists the system's folders that the command gets its own of.
	covered []string
	// secrets lists the project's masked files.
	secrets []string
}

func (p *planner) plan(ctx context.Context, caches *cacheSlot) error {
	if err := p.coverSystem(); err != nil {
		return err
	}
	p.keepInView()
	if err := p.layCaches(caches); err != nil {
		return err
	}
	p.hideSecrets(ctx)
	// These come last, so that a workspace wins over any other mount at the same path.
	return p.layDraft()
}

func (p *planner) coverSystem() error {
	temp := p.d.path(tempDir)
	if err := errors.Join(os.MkdirAll(temp, 0o700), os.Chmod(temp, 0o777|os.ModeSticky)); err != nil {
		return err
	}
	p.covered = []string{"/dev"}
	for _, dir := range []string{"/tmp", "/var/tmp"} {
		if dir = resolved(dir); isFolder(dir) {
			p.covered = append(p.covered, dir)
			p.mounts = append(p.mounts, jail.Mount{Kind: jail.Private, Target: dir, Source: temp})
		}
	}
	// Services keep their sockets in these.
	for _, dir := range []string{"/run", "/var/run", p.expand("$XDG_RUNTIME_DIR")} {
		if dir = resolved(dir); dir != "" && !p.isCovered(dir) {
			p.covered = append(p.covered, dir)
			p.hide(dir)
		}
	}
	for _, variable := range []string{"TMPDIR", "TMP", "TEMP", "GOTMPDIR"} {
		if p.getenv(variable) != "" {
			p.setenv(variable, "/tmp")
		}
	}
	return nil
}

func (p *planner) isCovered(path string) bool {
	return slices.ContainsFunc(p.covered, func(dir string) bool { return within(dir, path) })
}

// keepInView brings back, read-only, what a build needs from the covered folders.
func (p *planner) keepInView() {
	repository, _ := config.RepositoryRoot(p.d.o.Workspace.Root(), os.Lstat)
	needed := []string{
		resolved("/etc/resolv.conf"), "/run/current-system", "/run/opengl-driver", "/run/media",
		resolved(p.getenv("HOME")), repository,
	}
	path := filepath.SplitList(p.getenv("PATH"))
	for i, dir := range path {
		// Version managers put a link to the real installation in a temporary folder.
		if p.isCovered(dir) {
			path[i] = resolved(dir)
			needed = append(needed, installationOf(path[i], p.covered))
			p.setenv("PATH", strings.Join(path, ":"))
		}
	}
	for _, path := range needed {
		if _, err := os.Stat(path); err == nil && p.isCovered(path) && !slices.Contains(p.covered, path) && !p.inDraft(path) {
			p.mounts = append(p.mounts, jail.Mount{Kind: jail.Show, Target: path})
		}
	}
}

// installationOf returns the folder above a bin folder, where its programs have their libraries.
func installationOf(dir string, covered []string) string {
	if parent := filepath.Dir(dir); filepath.Base(dir) == "bin" && !slices.Contains(covered, parent) {
		return parent
	}
	return dir
}

func (p *planner) inDraft(path string) bool {
	_, _, inside := p.d.layers.split(path)
	return inside
}

func (p *planner) layDraft() error {
	if p.d.layers.git != "" {
		// On its way up from a subfolder, git would stop at the edge of the overlay.
		p.setenv("GIT_DISCOVERY_ACROSS_FILESYSTEM", "1")
	}
	for i, top := range p.d.layers.tops() {
		m := jail.Mount{Kind: jail.Overlay, Target: top, Source: p.d.layers.upperOf(top), Work: filepath.Join(p.d.path(workDir), strconv.Itoa(i))}
		if err := errors.Join(os.MkdirAll(p.d.layers.dir, 0o700), mirrorFolder(m.Source, top), os.MkdirAll(m.Work, 0o700)); err != nil {
			return err
		}
		p.mounts = append(p.mounts, m)
	}
	return nil
}

// hide masks what a path leads to, so that neither it nor another link reaches the content.
func (p *planner) hide(path string) {
	target, err := filepath.EvalSymlinks(path)
	// A setting such as NETRC=/dev/null must not take the device away.
	if err == nil && filepath.IsAbs(target) && target != "/" && filepath.Dir(target) != "/dev" {
		p.mounts = append(p.mounts, jail.Mount{Kind: jail.Hide, Target: target})
	}
}

func (p *planner) getenv(name string) string {
	for _, entry := range slices.Backward(p.env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// setenv appends, as the last of several entries with one name is the one that exec.Cmd keeps.
func (p *planner) setenv(name, value string) { p.env = append(p.env, name+"="+value) }

// expand resolves a leading ~ or $VARIABLE by the command's environment. It returns "" if that is not set to a path.
func (p *planner) expand(pattern string) string {
	first, rest, _ := strings.Cut(pattern, "/")
	if first == "~" {
		first = "$HOME"
	}
	variable, ok := strings.CutPrefix(first, "$")
	if !ok {
		return pattern
	}
	if value := p.getenv(variable); filepath.IsAbs(value) {
		return filepath.Join(value, rest)
	}
	return ""
}

// resolved returns a path with its links resolved, or as it is if it leads nowhere.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil && path != "" {
		return target
	}
	return path
}
