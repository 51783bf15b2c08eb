package sandbox

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sayso/tools/blob"
	"sayso/tools/fspath"
	"sayso/tools/sandbox/jail"
)

// buildCache is a folder that build tools write to.
type buildCache struct {
	// variable moves it, and usual is where it is otherwise. Either may be empty.
	variable, usual string
}

// buildCaches get an overlay each: the user's content keeps them warm, and what a command writes stays private.
var buildCaches = []buildCache{
	{"XDG_CACHE_HOME", "~/.cache"},
	{"GOCACHE", ""},
	{"GOMODCACHE", ""},
	{"GOPATH", "~/go/pkg"},
	{"npm_config_cache", "~/.npm"},
	{"YARN_CACHE_FOLDER", ""},
	{"", "~/.yarn"},
	{"", "~/.local/share/pnpm"},
	{"", "~/.bun/install/cache"},
	{"PIP_CACHE_DIR", ""},
	{"UV_CACHE_DIR", ""},
	{"CARGO_HOME", "~/.cargo"},
	{"CARGO_TARGET_DIR", ""},
	{"GRADLE_USER_HOME", "~/.gradle"},
	{"", "~/.m2"},
	{"", "~/.nuget"},
	{"CCACHE_DIR", ""},
}

func (p *planner) layCaches() error {
	var laid []string
	for _, cache := range buildCaches {
		path := p.locate(cache)
		if path == "" || slices.ContainsFunc(laid, func(dir string) bool { return fspath.Within(dir, path) }) || p.belongsToProject(path) {
			continue
		}
		name := blob.Hash([]byte(path))[:16]
		m := jail.Mount{Kind: jail.Cache, Target: path, Source: filepath.Join(p.spec.Caches, name), Work: filepath.Join(p.spec.CacheWork, name)}
		var err error
		switch {
		case fspath.IsFolder(path):
			laid, err = append(laid, path), os.MkdirAll(m.Work, 0o700)
		case cache.variable != "":
			// A missing folder cannot be made on the read-only tree, so the tool is sent elsewhere.
			m.Kind, m.Target = jail.Private, filepath.Join("/dev/.cache", cache.variable)
			p.setenv(cache.variable, m.Target)
		default:
			continue
		}
		if err := errors.Join(err, os.MkdirAll(m.Source, 0o700)); err != nil {
			return err
		}
		p.mounts = append(p.mounts, m)
	}
	return nil
}

// belongsToProject reports whether a cache lies in an overlay, which then takes its writes as it does any other.
// In a home folder used as the workspace, that would put every cached file up for review.
func (p *planner) belongsToProject(path string) bool {
	home := fspath.Resolved(p.getenv("HOME"))
	return p.inOverlay(path) && !p.inOverlay(home)
}

func (e *environment) locate(cache buildCache) string {
	path := e.expand("$" + cache.variable)
	// GOPATH is a list, and only pkg in its first folder is a cache: src holds the user's projects.
	if first, _, _ := strings.Cut(path, ":"); cache.variable == "GOPATH" && path != "" {
		path = filepath.Join(first, "pkg")
	}
	return fspath.Resolved(cmp.Or(path, e.expand(cache.usual)))
}
