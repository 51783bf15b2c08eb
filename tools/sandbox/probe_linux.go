package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"sayso/tools/fspath"
	"sayso/tools/sandbox/jail"
)

// Probe returns nil if commands can be confined here, or else why not and how to fix it.
// The first call tries it out, which takes a process; later calls repeat the answer.
func Probe() error { return probed() }

var probed = sync.OnceValue(func() error {
	if err := jail.CheckLandlock(); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "sayso-probe-")
	if err != nil {
		return fmt.Errorf("cannot try out confinement: %w", err)
	}
	defer os.RemoveAll(dir)
	if err := tryPlan(jail.Plan{Dir: "/"}, dir); err != nil {
		return fmt.Errorf("%w; %s", err, hint())
	}
	return nil
})

// ProbeLower returns nil if an overlay can be laid over dir.
func ProbeLower(dir string) error {
	if point := mountInside(dir, mountPoints()); point != "" {
		return fmt.Errorf("another file system is mounted at %s, so no overlay can be laid over %s: work in a folder without one", point, dir)
	}
	return nil
}

// ProbeUpper finds out whether the file system of an empty folder can hold the upper layer of an overlay.
// An overlay cannot, as in most containers, nor can NFS. The caller removes the folder.
func ProbeUpper(dir string) error {
	m := jail.Mount{Kind: jail.Overlay, Target: filepath.Join(dir, "lower"), Source: filepath.Join(dir, "upper"), Work: filepath.Join(dir, "work")}
	if err := errors.Join(os.Mkdir(m.Target, 0o700), os.Mkdir(m.Source, 0o700), os.Mkdir(m.Work, 0o700)); err != nil {
		return err
	}
	// Without attributes the mount succeeds, and removing a folder fails later.
	if err := unix.Lsetxattr(m.Source, "user.sayso", []byte("y"), 0); err != nil {
		return err
	}
	return tryPlan(jail.Plan{Mounts: []jail.Mount{m}, Dir: "/"}, dir)
}

func tryPlan(plan jail.Plan, scratch string) error {
	cmd := &exec.Cmd{}
	if err := jail.Wrap(cmd, plan, filepath.Join(scratch, "plan")); err != nil {
		return err
	}
	output, err := cmd.CombinedOutput()
	if _, reason, ok := bytes.Cut(output, []byte("confined: ")); ok {
		return errors.New(string(bytes.TrimSpace(reason)))
	}
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		return fmt.Errorf("no user namespace: %w", pathErr.Err)
	}
	return err
}

// hint names the switch that most likely stands in the way.
func hint() string {
	setting := func(name string) string {
		value, _ := os.ReadFile("/proc/sys/" + name) // A kernel without the switch has it off.
		return strings.TrimSpace(string(value))
	}
	switch {
	case setting("kernel/apparmor_restrict_unprivileged_userns") == "1":
		return "AppArmor restricts user namespaces: install the deb, give sayso a profile that allows userns, or set kernel.apparmor_restrict_unprivileged_userns=0 with sysctl"
	case setting("kernel/unprivileged_userns_clone") == "0":
		return "set kernel.unprivileged_userns_clone=1 with sysctl"
	case setting("user/max_user_namespaces") == "0":
		return "set user.max_user_namespaces above 0 with sysctl"
	case fspath.Exists("/.dockerenv") || fspath.Exists("/run/.containerenv"):
		return "the container must allow user namespaces and a fresh /proc, or run sayso outside it"
	}
	return "it needs Linux 5.19 or later, with user namespaces and overlayfs open to this user"
}

func mountPoints() []string {
	table, _ := os.ReadFile("/proc/self/mountinfo") // Without it, a mount in the way shows when the overlay fails.
	var points []string
	for line := range strings.Lines(string(table)) {
		if fields := strings.Split(line, " "); len(fields) > 4 {
			points = append(points, unescapeOctal(fields[4]))
		}
	}
	return points
}

// unescapeOctal reads the kernel's \040 for a space, and its like.
func unescapeOctal(s string) string {
	parts := strings.Split(s, `\`)
	for i, part := range parts[1:] {
		if c, err := strconv.ParseUint(part[:min(3, len(part))], 8, 8); err == nil {
			parts[i+1] = string([]byte{byte(c)}) + part[min(3, len(part)):]
		}
	}
	return strings.Join(parts, "")
}

func mountInside(dir string, points []string) string {
	for _, point := range points {
		if point != dir && fspath.Within(dir, point) {
			return point
		}
	}
	return ""
}
