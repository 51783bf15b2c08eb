package jail

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// Exit codes of the helper itself, as env and timeout have them.
const (
	exitNotConfined = 125
	exitNotStarted  = 127
)

const notConfined = "sayso: the command was not run, as it could not be confined:"

// Main becomes the helper in a process that Wrap started, and returns in any other.
func Main() {
	if len(os.Args) > 0 && os.Args[0] == limiterName {
		syscall.Exit(limitWrites(os.Args[1:]))
	}
	if len(os.Args) < 3 || os.Args[0] != helperName {
		mainCalled.Store(true)
		return
	}
	// Capabilities and Landlock belong to a thread, and the command inherits this one's.
	runtime.LockOSThread()
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, unix.SIGTERM, unix.SIGINT, unix.SIGHUP, unix.SIGQUIT, unix.SIGUSR1, unix.SIGUSR2)
	if err := enter(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, notConfined, err)
		syscall.Exit(exitNotConfined)
	}
	// syscall.Exit skips the exit hooks of coverage and the race detector, which would print or wait.
	syscall.Exit(supervise(os.Args[2], os.Args[3:], signals))
}

func enter(planPath string) error {
	// Anywhere but in fresh namespaces, what follows would change the real system.
	if os.Getpid() != 1 {
		return errors.New("the helper was not started in namespaces of its own")
	}
	plan, err := readPlan(planPath)
	if err != nil {
		return err
	}
	if err := mountAll(plan.Mounts); err != nil {
		return err
	}
	if !plan.Network {
		if err := raiseLoopback(); err != nil {
			return fmt.Errorf("loopback: %w", err)
		}
	}
	if err := os.Chdir(plan.Dir); err != nil {
		return err
	}
	return restrict(plan.Mounts)
}

// supervise runs the command and returns its exit code. When the helper exits, the kernel ends whatever is left.
func supervise(path string, args []string, signals <-chan os.Signal) int {
	if path == "" {
		return 0
	}
	// A session of its own means that a signal reaches the command once, through the helper.
	command, err := syscall.ForkExec(path, args, &syscall.ProcAttr{
		Env: os.Environ(), Files: []uintptr{0, 1, 2}, Sys: &syscall.SysProcAttr{Setsid: true},
	})
	if err != nil {
		fmt.Fprintf(os.Stderr, "sayso: cannot start %s: %v\n", path, err)
		return exitNotStarted
	}
	go func() {
		for s := range signals {
			_ = syscall.Kill(-1, s.(syscall.Signal)) // Everyone in this namespace, who may all have ended.
		}
	}()
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		switch {
		case err != nil && !errors.Is(err, syscall.EINTR):
			return exitNotStarted
		case pid == command && status.Signaled():
			return 128 + int(status.Signal())
		case pid == command:
			return status.ExitStatus()
		}
	}
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
