package jail

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// CheckLandlock says whether the kernel has Landlock in a form that lets files move between folders.
func CheckLandlock() error {
	if abi, err := ll.LandlockGetABIVersion(); err != nil || abi < 2 {
		return errors.New("this system has no Landlock of version 2 or later: it needs Linux 5.19 with landlock in the kernel's lsm= list")
	}
	return nil
}

// restrict takes from this thread, and so from the command, every means of undoing the mounts or getting round them.
func restrict(mounts []Mount) error {
	// The helper's other threads keep their rights, so the command must not be able to trace it.
	if err := unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0); err != nil {
		return err
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	// Descriptors that sayso itself inherited may lead anywhere.
	if err := unix.CloseRange(3, ^uint(0)>>1, unix.CLOSE_RANGE_CLOEXEC); err != nil {
		return fmt.Errorf("close_range: %w", err)
	}
	// A new, nameless session keyring. Where the call is barred, it is barred to the command too.
	_, _ = unix.KeyctlInt(unix.KEYCTL_JOIN_SESSION_KEYRING, 0, 0, 0, 0)
	if err := applyLandlock(mounts); err != nil {
		return fmt.Errorf("landlock: %w", err)
	}
	if err := dropCapabilities(); err != nil {
		return fmt.Errorf("dropping capabilities: %w", err)
	}
	return nil
}

// applyLandlock closes what a read-only mount leaves open: named pipes, sockets and further mounts.
func applyLandlock(mounts []Mount) error {
	if err := CheckLandlock(); err != nil {
		return err
	}
	writable := []string{"/dev"}
	for _, m := range mounts {
		if m.Source != "" {
			writable = append(writable, m.Target)
		}
	}
	config := landlock.Config{HandledAccessFS: landlock.V9.HandledAccessFS, Scoped: ll.ScopeAbstractUnixSocket}
	return restrictThread(config, landlock.RWDirs(writable...).WithRefer().WithIoctlDev().WithResolveUnix().IgnoreIfMissing())
}

// restrictThread leaves this thread the right to read everything, and what the rules grant.
func restrictThread(config landlock.Config, rules ...landlock.Rule) error {
	ruleset, _, err := config.BestEffort().NewRulesetFD(append(rules, landlock.RODirs("/"))...)
	if err != nil {
		return err
	}
	defer unix.Close(ruleset)
	return ll.LandlockRestrictSelf(ruleset, 0)
}

// dropCapabilities leaves an ordinary user none, and root those over files and its own processes.
func dropCapabilities() error {
	var keep []uintptr
	if os.Geteuid() == 0 {
		keep = []uintptr{
			unix.CAP_CHOWN, unix.CAP_DAC_OVERRIDE, unix.CAP_FOWNER, unix.CAP_FSETID,
			unix.CAP_KILL, unix.CAP_SETGID, unix.CAP_SETUID, unix.CAP_NET_BIND_SERVICE,
		}
	}
	var sets [2]unix.CapUserData
	for c := uintptr(0); ; c++ {
		if slices.Contains(keep, c) {
			sets[0].Permitted |= 1 << c
		} else if err := unix.Prctl(unix.PR_CAPBSET_DROP, c, 0, 0, 0); errors.Is(err, unix.EINVAL) {
			break // past the last one that this kernel has
		} else if err != nil {
			return err
		}
	}
	// With nothing inheritable, the ambient set is emptied too.
	sets[0].Effective = sets[0].Permitted
	return unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &sets[0])
}
