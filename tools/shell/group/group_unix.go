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

// guardScript ends the group if its input closes without a line, which is what
// happens when sayso dies with no chance to clean up.
const guardScript = `read -r line || { kill -s TERM -- "-$1" && sleep 1 && kill -s KILL -- "-$1"; }`

type members struct {
	session int
	guard   *exec.Cmd
	dismiss io.WriteCloser
}

// adopt posts a guard over the leader's session. If none can start, End still works.
func adopt(leader *os.Process) members {
	m := members{session: leader.Pid}
	guard := exec.Command("/bin/sh", "-c", guardScript, "sayso-guard", strconv.Itoa(leader.Pid))
	guard.Dir, guard.Env = "/", []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	Detach(guard)
	if dismiss, err := guard.StdinPipe(); err == nil && guard.Start() == nil {
		m.guard, m.dismiss = guard, dismiss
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
