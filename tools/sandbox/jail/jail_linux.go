package jail

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"
)

// helperName is the argv[0] by which the helper knows itself.
const helperName = "sayso-confine"

// Kind is a way to cover a path.
type Kind string

// The kinds of mount.
const (
	// Overlay shows Target with its changes going to Source. Work is an empty folder beside Source.
	Overlay Kind = "overlay"
	// Cache is an Overlay that falls back to Private.
	Cache Kind = "cache"
	// Private shows the folder Source in place of Target, writable.
	Private Kind = "private"
	// Show keeps what Target leads to in view, read-only, below something that is covered.
	Show Kind = "show"
	// Hide makes Target an empty folder or file, if it is there.
	Hide Kind = "hide"
)

// Mount covers one path, which must be absolute and lead through no link.
type Mount struct {
	Kind                 Kind
	Target, Source, Work string
}

// Plan is a command's world. Whatever its mounts leave uncovered is read-only, and /dev and /proc are its own.
type Plan struct {
	// Mounts are made from the shallowest to the deepest, and in this order for one path.
	Mounts []Mount
	// Dir is where the command starts.
	Dir string
	// Network keeps the host's network in place of a private loopback.
	Network bool
}

// encode joins the plan's fields with NUL, the one byte that no path holds.
func (p Plan) encode() []byte {
	fields := []string{p.Dir, strconv.FormatBool(p.Network)}
	for _, m := range p.Mounts {
		fields = append(fields, string(m.Kind), m.Target, m.Source, m.Work)
	}
	return []byte(strings.Join(fields, "\x00"))
}

func readPlan(path string) (Plan, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Plan{}, err
	}
	fields := strings.Split(string(data), "\x00")
	if len(fields)%4 != 2 {
		return Plan{}, fmt.Errorf("%s is damaged", path)
	}
	p := Plan{Dir: fields[0], Network: fields[1] == "true"}
	for f := range slices.Chunk(fields[2:], 4) {
		p.Mounts = append(p.Mounts, Mount{Kind: Kind(f[0]), Target: f[1], Source: f[2], Work: f[3]})
	}
	return p, nil
}

// mainCalled keeps a program that would not become the helper from being started as one.
var mainCalled atomic.Bool

var errNoMain = errors.New("this program does not call sandbox.Main")

// self still leads to the running program after an upgrade has replaced its file.
const self = "/proc/self/exe"

// Wrap rewrites cmd to run under a plan, which it passes on in the file planPath.
// A cmd without a Path only has the plan carried out, as a test of the system.
func Wrap(cmd *exec.Cmd, plan Plan, planPath string) error {
	if !mainCalled.Load() {
		return errNoMain
	}
	if err := os.WriteFile(planPath, plan.encode(), 0o600); err != nil {
		return err
	}
	cmd.Args = append([]string{helperName, planPath, cmd.Path}, cmd.Args...)
	cmd.Path = self
	cmd.Dir = "/"
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Setsid:      true,
		Pdeathsig:   syscall.SIGKILL,
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWIPC,
		UidMappings: identity(os.Geteuid(), "/proc/self/uid_map"),
		GidMappings: identity(os.Getegid(), "/proc/self/gid_map"),
		AmbientCaps: []uintptr{
			unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_SETPCAP,
			// overlayfs works on its folders with the rights of whoever mounted it.
			unix.CAP_DAC_OVERRIDE, unix.CAP_FOWNER, unix.CAP_CHOWN,
		},
	}
	if !plan.Network {
		cmd.SysProcAttr.Cloneflags |= unix.CLONE_NEWNET
	}
	return nil
}

// identity maps the user's own id to itself. Root maps all of them, to work on a project that someone else owns.
func identity(own int, table string) []syscall.SysProcIDMap {
	var ranges []syscall.SysProcIDMap
	if text, err := os.ReadFile(table); err == nil && os.Geteuid() == 0 {
		for line := range strings.Lines(string(text)) {
			var first, outside, size int
			if n, _ := fmt.Sscan(line, &first, &outside, &size); n == 3 {
				ranges = append(ranges, syscall.SysProcIDMap{ContainerID: first, HostID: first, Size: size})
			}
		}
	}
	if len(ranges) == 0 {
		return []syscall.SysProcIDMap{{ContainerID: own, HostID: own, Size: 1}}
	}
	return ranges
}
