package config

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"syscall"
)

// The project's settings files, relative to the workspace.
const (
	projectSettings = ".sayso/config.toml"
	projectServers  = ".mcp.json"
)

// Project is the settings that came with the workspace, which a stranger may have written.
type Project struct {
	Files []ProjectFile
	// Hash stands for the files' text as it is now. It is empty when there are none.
	Hash    string
	Trusted bool
	// Ignored names the settings that lack of trust left out. With none, there is nothing to ask about.
	Ignored []string
}

// ProjectFile is one of the project's settings files. Its Path is relative to the workspace.
type ProjectFile struct{ Path, Text string }

// loadProject returns the project's layer, cut down to what is harmless unless it is trusted.
// mode is the one that would hold without the project.
func (s *Settings) loadProject(mode Mode) (layer, error) {
	s.readProject()
	var l layer
	var servers map[string]MCPServer
	for _, f := range s.Project.Files {
		var err error
		if f.Path == projectServers {
			servers, err = parseMCPJSON(f.Path, f.Text)
		} else if l, err = parseFile(f.Path, f.Text); err != nil && s.Project.Trusted {
			return layer{}, err
		}
		s.warn(err)
	}
	if len(l.keyBindings()) > 0 {
		s.warn(fmt.Errorf("%s: keys are ignored here: only your own settings can change them", l.origin("keys")))
	}
	l.Keys = keysFile{}
	l.MCP = merged(servers, l.MCP)
	if s.Project.Trusted {
		return l, nil
	}
	harmless := layer{file: file{Deny: l.Deny}, origin: l.origin, untrusted: true}
	if tightens(l.Mode, mode) {
		harmless.Mode, l.Mode = l.Mode, ""
	}
	l.Version, l.Deny = 0, nil
	s.Project.Ignored = namesSet(l.file)
	return harmless, nil
}

func (s *Settings) readProject() {
	workspace := s.sources.Workspace
	if workspace == "" {
		return
	}
	root, _ := RepositoryRoot(workspace, os.Lstat)
	hash := sha256.New()
	for _, name := range []string{projectSettings, projectServers} {
		text, err := ReadWithin(root, filepath.Join(workspace, name))
		if err == nil {
			s.Project.Files = append(s.Project.Files, ProjectFile{Path: name, Text: text})
			fmt.Fprintf(hash, "%s\x00%s\x00", name, text)
		} else if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			s.warn(err)
		}
	}
	if len(s.Project.Files) > 0 {
		s.Project.Hash = hex.EncodeToString(hash.Sum(nil))
		s.Project.Trusted = s.sources.Trusted != nil && s.sources.Trusted(s.Project.Hash)
	}
}

// tightens reports whether a mode allows nothing unasked that the current one does not.
// Draft does not tighten edit, as it runs commands without asking.
func tightens(mode, current Mode) bool {
	if mode == "" || mode == ModeDraft && current == ModeEdit {
		return false
	}
	return slices.Index(Modes, mode) <= slices.Index(Modes, current)
}

// namesSet lists the settings that a file gives, with each provider and server by its name.
func namesSet(f file) []string {
	var names []string
	for field, value := range reflect.ValueOf(f).Fields() {
		if value.Kind() != reflect.Map && !value.IsZero() {
			names = append(names, field.Tag.Get("toml"))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.Providers)) {
		names = append(names, "providers."+name)
	}
	for _, name := range slices.Sorted(maps.Keys(f.MCP)) {
		names = append(names, "mcp."+name)
	}
	return names
}

// merged returns the entries of both maps, the stronger one's where both have a key.
func merged[V any](weaker, stronger map[string]V) map[string]V {
	both := make(map[string]V, len(weaker)+len(stronger))
	maps.Copy(both, weaker)
	maps.Copy(both, stronger)
	return both
}
