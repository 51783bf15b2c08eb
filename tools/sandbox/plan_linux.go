package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sayso/tools/fspath"
	"sayso/tools/sandbox/jail"
)

// Main must be the first call in main, and in the TestMain of a package that confines commands.
// In a process that was started to confine a command it does so and never returns.
func Main() { jail.Main() }

// Confine rewrites cmd so that it can change nothing but the folders that spec names.
func Confine(cmd *exec.Cmd, spec Spec) error {
	dir, err := filepath.Abs(cmd.Dir)
	if err != nil {
		return err
	}
	p := &planner{spec: spec, environment: cmd.Environ()}
	if err := p.plan(); err != nil {
		return err
	}
	cmd.Env = p.environment
	return jail.Wrap(cmd, jail.Plan{Mounts: p.mounts, Dir: fspath.Resolved(dir), Network: spec.Network}, spec.PlanFile)
}

var tempVariables = []string{"TMPDIR", "TMP", "TEMP", "GOTMPDIR"}

// planner works out the mounts and the environment of one command.
type planner struct {
	environment
	spec   Spec
	mounts []jail.Mount
	// covered lists the system's folders that the command gets its own of.
	covered []string
}

func (p *planner) plan() error {
	if err := p.coverSystem(); err != nil {
		return err
	}
	p.keepInView()
	if err := p.layCaches(); err != nil {
		return err
	}
	for _, path := range slices.Concat(p.spec.Hidden, Masked(p.environment), sockets()) {
		p.hide(path)
	}
	// These come last, so that an overlay wins over any other mount at the same path.
	return p.layOverlays()
}

func (p *planner) coverSystem() error {
	temp := p.spec.Temp
	if err := errors.Join(os.MkdirAll(temp, 0o700), os.Chmod(temp, 0o777|os.ModeSticky)); err != nil {
		return err
	}
	p.covered = []string{"/dev"}
	for _, dir := range []string{"/tmp", "/var/tmp"} {
		if dir = fspath.Resolved(dir); fspath.IsFolder(dir) {
			p.covered = append(p.covered, dir)
			p.mounts = append(p.mounts, jail.Mount{Kind: jail.Private, Target: dir, Source: temp})
		}
	}
	// Services keep their sockets in these.
	for _, dir := range []string{"/run", "/var/run", p.expand("$XDG_RUNTIME_DIR")} {
		if dir = fspath.Resolved(dir); dir != "" && !p.isCovered(dir) {
			p.covered = append(p.covered, dir)
			p.hide(dir)
		}
	}
	for _, variable := range tempVariables {
		if p.getenv(variable) != "" {
			p.setenv(variable, "/tmp")
		}
	}
	return nil
}

func (p *planner) isCovered(path string) bool {
	return slices.ContainsFunc(p.covered, func(dir string) bool { return fspath.Within(dir, path) })
}

// keepInView brings back, read-only, what a build needs from the covered folders.
func (p *planner) keepInView() {
	needed := []string{fspath.Resolved("/etc/resolv.conf"), "/run/current-system", "/run/opengl-driver", "/run/media", fspath.Resolved(p.getenv("HOME"))}
	needed = append(needed, p.spec.Shown...)
	path := filepath.SplitList(p.getenv("PATH"))
	for i, dir := range path {
		// Version managers put a link to the real installation in a temporary folder.
		if p.isCovered(dir) {
			path[i] = fspath.Resolved(dir)
			needed = append(needed, installationOf(path[i], p.covered))
			p.setenv("PATH", strings.Join(path, ":"))
		}
	}
	for _, path := range needed {
		if _, err := os.Stat(path); err == nil && p.isCovered(path) && !slices.Contains(p.covered, path) && !p.inOverlay(path) {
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

func (p *planner) inOverlay(path string) bool {
	return slices.ContainsFunc(p.spec.Overlays, func(o Overlay) bool { return fspath.Within(o.Dir, path) })
}

func (p *planner) layOverlays() error {
	for i, o := range p.spec.Overlays {
		m := jail.Mount{Kind: jail.Overlay, Target: o.Dir, Source: o.Upper, Work: filepath.Join(p.spec.Work, strconv.Itoa(i))}
		if err := os.MkdirAll(m.Work, 0o700); err != nil {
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

// sockets lists the sockets that have a path now. Before its version 9, Landlock lets any of them be reached.
func sockets() []string {
	table, _ := os.ReadFile("/proc/net/unix") // Probe has found /proc to work.
	paths := mountPoints()                    // a container gets its host's sockets as mounts
	for line := range strings.Lines(string(table)) {
		if _, path, ok := strings.Cut(line, " /"); ok {
			paths = append(paths, "/"+strings.TrimSuffix(path, "\n"))
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool {
		info, err := os.Lstat(path)
		return err != nil || info.Mode()&fs.ModeSocket == 0
	})
}
