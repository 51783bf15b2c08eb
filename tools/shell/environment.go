package shell

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// unattended turns off everything that would wait for a person. An editor of
// "true" leaves a message as it is, so git goes on or gives up by itself.
var unattended = []string{
	"TERM=dumb", "PAGER=cat", "GIT_PAGER=cat", "MANPAGER=cat", "GH_PAGER=cat", "AWS_PAGER=", "SYSTEMD_PAGER=cat",
	"EDITOR=true", "VISUAL=true", "GIT_EDITOR=true", "GIT_SEQUENCE_EDITOR=true",
	"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never",
	"GH_PROMPT_DISABLED=1", "PIP_NO_INPUT=1", "DEBIAN_FRONTEND=noninteractive",
	"GIT_OPTIONAL_LOCKS=0", "PYTHONUNBUFFERED=1",
	"MYPY_FORCE_TERMINAL_WIDTH=1000", // or its messages are broken over lines
}

// withheld names variables that lead to the user's terminal, or that would make
// the shell read a line differently from how it was judged.
var withheld = []string{"GPG_TTY", "SSH_TTY", "CDPATH", "GLOBIGNORE", "BASHOPTS", "SHELLOPTS", "POSIXLY_CORRECT", "PWD", "OLDPWD"}

// Environment returns env as commands get it.
func Environment(env []string) []string {
	kept := slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(withheld, name) ||
			slices.ContainsFunc(unattended, func(ours string) bool { return strings.HasPrefix(ours, name+"=") })
	})
	return append(kept, unattended...)
}

func findShell() (string, error) {
	if runtime.GOOS == "windows" {
		return findGitBash()
	}
	for _, name := range []string{"bash", "/bin/bash", "sh", "/bin/sh"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("commands need bash or sh, and neither is on the PATH")
}

// findGitBash does not take bash from the PATH, where it is usually WSL's and sees other paths.
func findGitBash() (string, error) {
	var homes []string
	if git, err := exec.LookPath("git"); err == nil {
		homes = append(homes, filepath.Join(git, "..", ".."), filepath.Join(git, "..", "..", ".."))
	}
	homes = append(homes, filepath.Join(os.Getenv("ProgramFiles"), "Git"), filepath.Join(os.Getenv("LocalAppData"), "Programs", "Git"))
	for _, home := range homes {
		if path, err := exec.LookPath(filepath.Join(home, "bin", "bash.exe")); err == nil && filepath.IsAbs(path) {
			return path, nil
		}
	}
	return "", errors.New("commands on Windows need Git Bash: install Git for Windows and put git on the PATH")
}
