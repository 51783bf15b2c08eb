package sandbox

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"sayso/tools/fspath"
	"sayso/tools/sandbox/jail"
)

// ProbeLimit returns nil if Limit works here.
func ProbeLimit() error { return jail.CheckLandlock() }

// Limit rewrites cmd so that it can write only to the given folders, to build caches and to temporary files.
// It needs no namespaces, and is much less than Confine: reading, the network, and any file's permissions and times stay open.
func Limit(cmd *exec.Cmd, l Limits) error {
	if err := errors.Join(os.MkdirAll(l.Temp, 0o700), os.MkdirAll(l.Caches, 0o700)); err != nil {
		return err
	}
	env := environment(cmd.Environ())
	writable := append([]string{l.Temp, l.Caches}, l.Writable...)
	// Landlock's rules only grant, so a folder that holds a protected one stays closed.
	grant := func(dir string) bool {
		dir = fspath.Resolved(dir)
		ok := fspath.IsFolder(dir) && !slices.ContainsFunc(l.Protected, func(p string) bool { return fspath.Within(dir, p) || fspath.Within(p, dir) })
		if ok {
			writable = append(writable, dir)
		}
		return ok
	}
	grant("/var/tmp")
	grant("/dev/shm")
	if tmp := grant("/tmp"); !tmp && env.getenv("TMPDIR") == "" {
		env.setenv("TMPDIR", l.Temp)
	}
	for _, variable := range tempVariables {
		if dir := env.getenv(variable); dir != "" && !grant(dir) {
			env.setenv(variable, l.Temp)
		}
	}
	for _, cache := range buildCaches {
		path := env.locate(cache)
		ours := slices.ContainsFunc(l.Writable, func(dir string) bool { return fspath.Within(dir, path) })
		if path != "" && !ours && !grant(path) && cache.variable != "" {
			env.setenv(cache.variable, filepath.Join(l.Caches, cache.variable))
		}
	}
	cmd.Env = env
	return jail.WrapWrites(cmd, writable)
}
