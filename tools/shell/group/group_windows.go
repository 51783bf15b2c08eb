package group

import (
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Detach keeps cmd away from sayso's console.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

// members is a job object, which the system ends when sayso's handle to it closes.
type members struct {
	leader *os.Process
	job    windows.Handle
}

// adopt puts the leader in a job. If that fails, only the leader can be stopped.
func adopt(leader *os.Process) members {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return members{leader: leader}
	}
	if err := assign(job, leader.Pid); err != nil {
		_ = windows.CloseHandle(job)
		return members{leader: leader}
	}
	return members{leader: leader, job: job}
}

func assign(job windows.Handle, pid int) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	return windows.AssignProcessToJobObject(job, process)
}

// accounting is JOBOBJECT_BASIC_ACCOUNTING_INFORMATION.
type accounting struct {
	_      [4]int64
	_      [2]uint32
	active uint32
	_      uint32
}

func (m members) alive() bool {
	if m.job == 0 {
		return false
	}
	var info accounting
	err := windows.QueryInformationJobObject(m.job, windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)), nil)
	return err == nil && info.active > 0
}

// terminate has no polite form without a console.
func (m members) terminate() { m.kill() }
func (m members) kill()      { _ = windows.TerminateJobObject(m.job, 1) }

func (m members) release() {
	if m.job == 0 {
		_ = m.leader.Kill()
		return
	}
	_ = windows.CloseHandle(m.job)
}
