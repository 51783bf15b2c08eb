//go:build unix

package group

import (
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// Detach makes cmd lead a new session, which leaves it no terminal to open.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
}

// guardScript ends the session if its input closes without a line, which is what happens when sayso dies with
// no chance to clean up. It finds the process groups as processGroups does: in /proc, where there is one.
const guardScript = `read -r line && exit
session=$1
signal() {
	name=$1
	kill -s "$name" -- "-$session"
	for stat in /proc/[0-9]*/stat; do
		read -r line <"$stat" || continue
		set -f -- ${line##*) }
		[ "$4" = "$session" ] && kill -s "$name" -- "-$3"
	done
	set +f
}
signal TERM
sleep 1
signal KILL`

type members struct {
	session int
	guard   *exec.Cmd
	dismiss io.WriteCloser
}

// adopt posts a guard over the leader's session. If none can start, End still works.
func adopt(leader *os.Process) members {
	m := members{session: leader.Pid}
	guard := exec.Command("/bin/sh", "-c", guardScript, "sayso-guard", strconv.Itoa(leader.Pid))
	guard.Dir = "/"
	guard.Env = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	Detach(guard)
	if dismiss, err := guard.StdinPipe(); err == nil && guard.Start() == nil {
		m.guard = guard
		m.dismiss = dismiss
	}
	return m
}

func (m members) alive() bool { return len(processGroups(m.session)) > 0 }
func (m members) terminate()  { m.signal(syscall.SIGTERM) }
func (m members) kill()       { m.signal(syscall.SIGKILL) }

func (m members) signal(signal syscall.Signal) {
	for _, id := range processGroups(m.session) {
		_ = syscall.Kill(-id, signal) // It may have just ended.
	}
}

func (m members) release() {
	if m.guard != nil {
		_, _ = io.WriteString(m.dismiss, "\n") // A guard that cannot hear has gone already.
		_ = m.guard.Wait()
	}
}

// leadingGroup returns the session's first process group, if anything is left in it.
func leadingGroup(session int) []int {
	if syscall.Kill(-session, 0) != nil {
		return nil
	}
	return []int{session}
}
