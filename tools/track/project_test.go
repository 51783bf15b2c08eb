//go:build unix

package track

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"sayso/diffview/diff"
	"sayso/tools/blob"
	"sayso/tools/workspace"
)

// project is a workspace that holds sayso's own data, as a home folder does.
type project struct {
	testing.TB
	*Tracker
	root, home string
}

func newProject(t testing.TB, setUp string) *project {
	p := &project{TB: t, root: filepath.Join(t.TempDir(), "project"), home: t.TempDir()}
	t.Setenv("HOME", p.home)
	t.Setenv("XDG_CONFIG_HOME", p.home)
	p.must(os.MkdirAll(p.data(), 0o700))
	p.sh(setUp)
	p.restart()
	return p
}

func (p *project) data(parts ...string) string {
	return filepath.Join(p.root, ".data", filepath.Join(parts...))
}

func (p *project) restart() {
	w, err := workspace.Open(p.root, workspace.Options{Exclude: []string{p.data()}})
	p.must(err)
	p.Tracker = New(w, blob.Open(p.data("blobs")), p.data("index"))
}

func (p *project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) command(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.Context(), name, args...)
	cmd.Dir = p.root
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + p.home, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com"}
	return cmd
}

func (p *project) sh(script string) {
	p.Helper()
	if _, err := exec.LookPath("git"); err != nil && strings.Contains(script, "git ") {
		p.Skip("needs git")
	}
	if out, err := p.command("sh", "-ec", "umask 022\n"+script).CombinedOutput(); err != nil {
		p.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func (p *project) run(script string) Report {
	p.Helper()
	p.must(p.Before(p.Context()))
	p.sh(script)
	report, err := p.After(p.Context())
	p.must(err)
	return report
}

// recordReliably records the files until every stamp is old enough to be trusted.
func (p *project) recordReliably() {
	p.Helper()
	for start := time.Now(); time.Since(start) < time.Minute; {
		p.must(p.Before(p.Context()))
		if len(p.known.watched(func(e *entry) bool { return !e.reliable })) == 0 {
			return
		}
	}
	p.Fatal("the stamps never became reliable")
}

func describeFile(f diff.File) string {
	switch {
	case !f.Exists:
		return "none"
	case f.Mode == 0o644:
		return strings.TrimSpace(string(f.Data))
	}
	return fmt.Sprint(strings.TrimSpace(string(f.Data)), " ", f.Mode)
}

// expect compares a report with changes written as "path: before > after", then the start of each uncovered line.
func (p *project) expect(report Report, changes []string, uncovered ...string) {
	p.Helper()
	var got []string
	for _, c := range report.Changes {
		got = append(got, c.Path+": "+describeFile(c.Before)+" > "+describeFile(c.After))
	}
	if !slices.Equal(got, changes) || !slices.EqualFunc(report.Uncovered, uncovered, strings.HasPrefix) {
		p.Errorf("got %q, uncovered %q\nwant %q, uncovered %q", got, report.Uncovered, changes, uncovered)
	}
}
