package diffsource

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"sayso/diffview/diff"
	"sayso/tools/workspace"
)

var (
	// errUnknown follows a word that names no diff.
	errUnknown      = errors.New("is not a commit, a range or a patch file here")
	errNoRepository = errors.New("this folder is not in a git repository, so only a patch can be reviewed here")
)

// repository asks git, by its plumbing commands: a user's settings do not change what those print.
type repository struct {
	Source
	top string
}

func (r repository) git(ctx context.Context, input string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", slices.Concat([]string{"--literal-pathspecs", "-c", "core.fsmonitor=false"}, args)...)
	cmd.Dir = r.top
	// A partial clone may fetch what it lacks, but must not ask for a password over the screen.
	cmd.Env = append(slices.Clip(r.Env), "GIT_TERMINAL_PROMPT=0")
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, &gitError{args[0], strings.TrimSpace(string(exit.Stderr)), exit.ExitCode()}
	} else if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("git is not installed, and without it only a patch can be reviewed")
	}
	return out, err
}

type gitError struct {
	command, stderr string
	code            int
}

func (e *gitError) Error() string {
	return fmt.Sprintf("git %s failed with code %d: %s", e.command, e.code, e.stderr)
}

// line returns git's one line of output. It is "" if git answers no, which it does by exit code 1.
func (r repository) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.git(ctx, "", args...)
	if failure, ok := errors.AsType[*gitError](err); ok && failure.code == 1 {
		return "", nil
	}
	return strings.TrimSpace(string(out)), err
}

// The modes that git keeps.
const (
	noMode         = 0
	executableMode = 0o100755
	linkMode       = 0o120000
	submoduleMode  = 0o160000
)

// object is one side of an entry.
type object struct {
	mode uint32
	id   string
}

// entry is a line of git's raw diff. Its path starts at the repository's top.
type entry struct {
	path     string
	old, new object
	unmerged bool
}

// entries runs a command that compares two things.
func (r repository) entries(ctx context.Context, command string, args ...string) ([]entry, error) {
	out, err := r.git(ctx, "", slices.Concat([]string{command, "-r", "-z", "--raw", "--no-abbrev", "--no-renames"}, args)...)
	if err != nil {
		return nil, err
	}
	var entries []entry
	for record := range slices.Chunk(records(out), 2) {
		e := entry{path: record[len(record)-1]}
		var status string
		if _, err := fmt.Sscanf(record[0], ":%o %o %s %s %s", &e.old.mode, &e.new.mode, &e.old.id, &e.new.id, &status); err != nil {
			return nil, fmt.Errorf("cannot understand git's line %q: %w", record[0], err)
		}
		e.unmerged = status == "U"
		entries = append(entries, e)
	}
	return entries, nil
}

func records(out []byte) []string {
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
}

// blob is an object's content. That of one over workspace.MaxFileSize is not read.
type blob struct {
	data  []byte
	size  int
	found bool
}

// blobs returns the objects that the names stand for. Given a path for each, they come as a checkout would write them.
func (r repository) blobs(ctx context.Context, names, paths []string) ([]blob, error) {
	if len(names) == 0 {
		return nil, nil
	}
	// git reads a line at a time. No path that is asked for needs to be exact.
	oneLine := strings.NewReplacer("\n", "?", "\r", "?").Replace
	var input strings.Builder
	for _, name := range names {
		input.WriteString(oneLine(name) + "\n")
	}
	sizes, err := r.git(ctx, input.String(), "cat-file", "--buffer", "--batch-check=%(objectsize)")
	if err != nil {
		return nil, err
	}
	blobs := make([]blob, len(names))
	var wanted []int
	total := 0
	input.Reset()
	for i, line := range strings.SplitN(string(sizes), "\n", len(names)) {
		size, err := strconv.Atoi(strings.TrimSpace(line))
		if blobs[i] = (blob{size: size, found: err == nil}); err != nil || size > workspace.MaxFileSize {
			continue
		}
		total += size
		wanted = append(wanted, i)
		input.WriteString(oneLine(names[i]))
		if paths != nil {
			input.WriteString(" " + oneLine(paths[i]))
		}
		input.WriteString("\n")
	}
	if total > maxBytes {
		return nil, errTooLarge
	}
	// The size that git gives is the one before its filters, so a random line parts the contents.
	marker := rand.Text()
	args := []string{"cat-file", "--buffer", "--batch=" + marker + " %(objectsize)"}
	if paths != nil {
		args = append(args, "--filters")
	}
	out, err := r.git(ctx, input.String(), args...)
	if err != nil {
		return nil, err
	}
	contents := bytes.Split(out, []byte(marker))[1:]
	if len(contents) != len(wanted) {
		return nil, fmt.Errorf("git gave %d of %d files", len(contents), len(wanted))
	}
	for n, content := range contents {
		_, data, _ := bytes.Cut(content, []byte("\n"))
		blobs[wanted[n]].data = slices.Clip(bytes.TrimSuffix(data, []byte("\n")))
	}
	return blobs, nil
}

const (
	submodule = "a submodule"
	largeFile = "a file that is too large to compare"
)

// file returns the object as a side of a change, and what it stands in for, if anything.
func (o object) file(b blob) (f diff.File, stands string, err error) {
	switch {
	case o.mode == noMode:
		return diff.File{}, "", nil
	case o.mode == submoduleMode:
		return standIn("Subproject commit %s", o.id), submodule, nil
	case !b.found:
		return diff.File{}, "", fmt.Errorf("the repository lacks object %s", o.id)
	case b.size > workspace.MaxFileSize:
		return standIn("%d bytes, object %s", b.size, o.id), largeFile, nil
	}
	return diff.File{Data: b.data, Mode: modeOf(o.mode), Exists: true}, "", nil
}

func modeOf(gitMode uint32) fs.FileMode {
	switch gitMode {
	case linkMode:
		return workspace.LinkMode
	case executableMode:
		return 0o755
	}
	return 0o644
}

// withGitMode changes of a mode only what git keeps: the type, and whether the file can be run.
func withGitMode(mode fs.FileMode, gitMode uint32) fs.FileMode {
	switch {
	case !mode.IsRegular() || gitMode == linkMode:
		return modeOf(gitMode)
	case gitMode != executableMode:
		return mode &^ 0o111
	case mode&0o100 == 0:
		return mode | mode&0o444>>2
	}
	return mode
}
