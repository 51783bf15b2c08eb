package tools

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"sayso/tools/workspace"
)

// maxSuggestions bounds the names offered in place of a missing one.
const maxSuggestions = 5

// filePath returns the required path of a file.
func filePath(args Args) (string, error) {
	name, err := args.String("path")
	if err == nil && strings.TrimSpace(name) == "" {
		return "", Errorf(`The argument "path" is empty. Send the call again with the path of a file.`)
	}
	return name, err
}

// optionalPath resolves a path that is the root unless given.
func optionalPath(env *Env, args Args) (workspace.Path, error) {
	name, err := args.Text("path")
	if err != nil {
		return workspace.Path{}, err
	}
	return resolve(env, name)
}

// resolve places a path that is to be read.
func resolve(env *Env, name string) (workspace.Path, error) {
	if err := checkMention(env, name); err != nil {
		return workspace.Path{}, err
	}
	p, err := env.Workspace.Resolve(env.Workspace.Respell(name))
	if outside, ok := errors.AsType[*workspace.BoundaryError](err); ok && (env.ReadsOutside || env.spool().Holds(outside.Path)) {
		return env.Workspace.PathOf(outside.Path), nil
	}
	return p, err
}

func resolveForWrite(env *Env, name string) (workspace.Path, error) {
	if strings.HasSuffix(name, "/") {
		return workspace.Path{}, Errorf("%s names a folder. Give the path of a file; its folders are made for it.", name)
	}
	if err := checkMention(env, name); err != nil {
		return workspace.Path{}, err
	}
	return env.Workspace.ResolveForWrite(env.Workspace.Respell(name))
}

// checkMention refuses an @ that was copied from the user's mention: the path starts with something that exists only without it.
func checkMention(env *Env, name string) error {
	exists := func(name string) bool {
		first, _, _ := strings.Cut(name, "/")
		_, err := env.Workspace.Stat(env.Workspace.PathOf(first))
		return err == nil
	}
	if plain, ok := strings.CutPrefix(name, "@"); ok && plain != "" && !exists(name) && exists(plain) {
		return Errorf("The @ only marks a mention: use %s. If the name really starts with @, use ./%s.", plain, name)
	}
	return nil
}

// stat describes what is at p, which has to exist.
func stat(env *Env, p workspace.Path) (fs.FileInfo, error) {
	info, err := env.Workspace.Stat(p)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, notFound(env, p, "Find it with glob or list_files.")
	}
	return info, err
}

// notFound says that p is missing, and offers what may have been meant.
func notFound(env *Env, p workspace.Path, advice string) error {
	similar := neighbours(env, p)
	if len(similar) == 0 {
		similar = namesakes(env, p)
	}
	if len(similar) > 0 {
		advice = "Did you mean " + strings.Join(similar[:min(len(similar), maxSuggestions)], " or ") + "? " + advice
	}
	return Errorf("%s does not exist. %s", p.Name, advice)
}

// neighbours returns the entries beside p that differ from it only in case, extension or ending.
func neighbours(env *Env, p workspace.Path) (names []string) {
	const shortestStart = 3
	stem := func(name string) string {
		name = strings.ToLower(path.Base(name))
		return strings.TrimSuffix(name, path.Ext(name))
	}
	dir, err := env.Workspace.Resolve(path.Dir(p.Name))
	if err != nil {
		return nil
	}
	entries, _, _ := env.Workspace.List(dir) // The folder may be missing too.
	for _, entry := range entries {
		a, b := stem(p.Name), stem(entry.Path.Name)
		if a == b && a != "" || min(len(a), len(b)) >= shortestStart && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a)) {
			names = append(names, entry.Path.Name)
		}
	}
	return names
}

// namesakes returns files of p's name in other folders, as far as a quick look finds them.
func namesakes(env *Env, p workspace.Path) []string {
	const mostFiles, longest = 20_000, time.Second / 2
	ctx, cancel := context.WithTimeout(context.Background(), longest)
	defer cancel()
	return slices.DeleteFunc(env.Workspace.Files(ctx, mostFiles), func(name string) bool { return path.Base(name) != path.Base(p.Name) })
}

func requireFolder(env *Env, p workspace.Path) error {
	info, err := stat(env, p)
	if err == nil && !info.IsDir() {
		return Errorf("%s is a %s, not a folder. Give a folder as path, or use read_file.", p.Name, workspace.Kind(info.Mode()))
	}
	return err
}

// findFiles returns the files below dir that keep accepts, in order of name.
func findFiles(ctx context.Context, env *Env, dir workspace.Path, keep func(workspace.Entry) bool) ([]workspace.Path, error) {
	var mu sync.Mutex
	var paths []workspace.Path
	err := env.Workspace.Walk(ctx, dir, func(entry workspace.Entry) error {
		if keep(entry) {
			mu.Lock()
			defer mu.Unlock()
			paths = append(paths, entry.Path)
		}
		return nil
	})
	slices.SortFunc(paths, func(a, b workspace.Path) int { return strings.Compare(a.Name, b.Name) })
	return paths, err
}

// below returns the slash-separated path from dir to a file inside it.
func below(dir, file workspace.Path) string {
	return strings.TrimPrefix(filepath.ToSlash(file.Abs[len(dir.Abs):]), "/")
}

// shown quotes a name that would otherwise break a list of one name a line.
func shown(name string) string {
	if strings.ContainsFunc(name, unicode.IsControl) || !utf8.ValidString(name) {
		return strconv.Quote(name)
	}
	return name
}
