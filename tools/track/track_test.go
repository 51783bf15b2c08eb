//go:build unix

package track

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"sayso/tools/stamp"
)

func TestWhatACommandDid(t *testing.T) {
	const setUp = `echo a > a; mkdir d out; echo x > d/x; echo o > out/o; echo s > secret; ln -s a l; printf 'out/\nsecret\n*.log' > .gitignore`
	const rules = ".gitignore: out/\nsecret\n*.log > "
	for script, want := range map[string]struct{ changes, uncovered []string }{
		"sed -i.bak s/a/b/ a; rm a.bak":          {changes: []string{"a: a > b"}},
		"rm a; echo x > b":                       {changes: []string{"a: a > none", "b: none > x"}},
		"touch a; cp a b; mv b a; mkfifo p":      {},
		"cp -p a t; echo b > a; touch -r t a":    {changes: []string{"a: a > b", "t: none > a"}},
		"chmod 755 a":                            {changes: []string{"a: a > a -rwxr-xr-x"}},
		"rm l; ln -s d l":                        {changes: []string{"l: a Lrwxrwxrwx > d Lrwxrwxrwx"}},
		"mv d e":                                 {changes: []string{"d/x: x > none", "e/x: none > x"}},
		"rm -r d; echo f > d":                    {changes: []string{"d: none > f", "d/x: x > none"}},
		"rm a; mkdir -p a/b; echo c > a/b/c":     {changes: []string{"a: a > none", "a/b/c: none > c"}},
		"mv d e; ln -s e d":                      {changes: []string{"d: none > e Lrwxrwxrwx", "d/x: x > none", "e/x: none > x"}},
		"echo n > new.log; echo p > out/o":       {},
		"echo tt > secret; rm -r out":            {uncovered: []string{"out: deleted", "secret: changed, but ignored"}},
		"mv secret open":                         {[]string{"open: none > s"}, []string{"secret: deleted, but ignored"}},
		"echo n > n.log; : > .gitignore":         {changes: []string{rules, "n.log: none > n"}},
		"echo '[ad]' > .gitignore":               {changes: []string{rules + "[ad]"}},
		"echo d > .gitignore; echo y > d/x":      {changes: []string{rules + "d", "d/x: x > y"}},
		"dd if=/dev/zero of=a bs=1024k count=6":  {uncovered: []string{"a: over the limit of 5 MB"}},
		"echo é > '-a b é'; echo z > .data/mine": {changes: []string{"-a b é: none > é"}},
	} {
		t.Run(script, func(t *testing.T) {
			p := newProject(t, setUp)
			p.recordReliably()
			p.expect(p.run(script), want.changes, want.uncovered...)
		})
	}
}

func TestChangesBetweenCommandsAreNotReported(t *testing.T) {
	p := newProject(t, "echo a > a; echo b > b")
	p.recordReliably()
	p.expect(p.run("echo c > a"), []string{"a: a > c"})
	p.sh("echo user > a; echo user > new; rm b")
	p.expect(p.run("echo d > a"), []string{"a: user > d"})
}

func TestAWriteThatLeavesARecentStampAloneIsSeen(t *testing.T) {
	p := newProject(t, "echo a > a")
	p.must(p.Before(t.Context()))
	p.sh("echo b > a")
	// Make it as though both writes fell in one tick of the file system's clock.
	now, err := p.listAgain(t.Context())
	p.must(err)
	was := p.known.folders[p.w.Root()].find("a")
	was.Stamp = now.folders[p.w.Root()].find("a").Stamp
	was.reliable = was.ReliableAt(p.known.taken)
	report, err := p.After(t.Context())
	p.must(err)
	p.expect(report, []string{"a: a > b"})

	if coarse := (stamp.Stamp{Changed: time.Unix(100, 0).UnixNano()}); coarse.ReliableAt(time.Unix(101, 9e8)) || !coarse.ReliableAt(time.Unix(103, 0)) {
		t.Error("times in whole seconds must be distrusted for two")
	}
}

func TestALaterSessionReadsOnlyWhatChanged(t *testing.T) {
	p := newProject(t, "echo a > a; mkdir d; echo b > d/b")
	p.recordReliably()
	p.sh("find .data/blobs -type f -exec touch -t 200001010000 {} +; touch -t 200101010000 .data/then; echo user > a")
	p.restart()
	p.expect(p.run("rm a d/b"), []string{"a: user > none", "d/b: b > none"})
	p.sh(`test $(find .data/blobs -type f -newer .data/then | wc -l) -eq 1`)
}

func TestLostDataIsCopiedAgain(t *testing.T) {
	for _, c := range []struct {
		loss    string
		restart bool
	}{
		{"rm -r .data/blobs", false},
		{"rm -r .data/blobs/v1/??", true},
		{"for f in .data/blobs/v1/??/*; do : > $f; done", true},
		{"for f in .data/index/*; do echo junk >> $f; done", true},
	} {
		p := newProject(t, "echo a > a")
		p.recordReliably()
		if p.sh(c.loss); c.restart {
			p.restart()
		}
		p.expect(p.run("echo b > a"), []string{"a: a > b"})
	}
}

func TestDataLostDuringTheCommandIsNamed(t *testing.T) {
	p := newProject(t, "echo a > a; echo b > b")
	p.recordReliably()
	p.expect(p.run("rm -r .data/blobs/v1/??; echo x > a"), nil, "a: the stored copy is gone")
	p.expect(p.run("echo y > b"), []string{"b: b > y"})
}

func TestAStoreThatCannotBeWrittenStillLetsChangesBeNamed(t *testing.T) {
	p := newProject(t, "echo a > a; : > .data/blobs")
	if err := p.Before(t.Context()); err == nil || !strings.Contains(err.Error(), "undo data") {
		t.Errorf("got %v", err)
	}
	p.sh("echo bb > a")
	report, err := p.After(t.Context())
	p.must(err)
	p.expect(report, nil, "a: no copy")
}

func TestAClosedFolderIsNotTakenForDeletedOrNew(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("root can read any folder")
	}
	p := newProject(t, "mkdir d; echo x > d/x")
	p.expect(p.run("chmod 0 d"), nil, "d/x: cannot read")
	p.expect(p.run("chmod 755 d"), nil)
}

func TestAddedFolders(t *testing.T) {
	p := newProject(t, "mkdir ../lib; echo a > ../lib/a")
	p.must(p.w.AddDir("../lib"))
	p.expect(p.run("echo b > ../lib/a"), []string{filepath.Join(p.w.Dirs()[1], "a") + ": a > b"})
}

func TestAHugeFolderIsWatchedFromTheTop(t *testing.T) {
	p := newProject(t, `echo a > a; dd if=/dev/null of=disk bs=1024k seek=5000
		for i in 1 2 3 4; do mkdir -p $i/deep; echo $i > $i/top; for j in 1 2 3 4 5 6 7 8 9; do echo $j > $i/deep/$j; done; done`)
	p.limits.entries = 20
	p.expect(p.run(":"), nil, "some folders: beyond the limit of 20 entries")
	p.expect(p.run(":"), nil)
	p.expect(p.run("echo b > 4/top; echo >> disk; rm 4/deep/1; echo n > 4/deep/new"), []string{"4/top: 4 > b"}, "disk: over the limit", "some folders")
}

func TestCopiesAndReportsAreBounded(t *testing.T) {
	p := newProject(t, "echo a > a; echo b > b; echo old > old; touch -t 200001010000 old")
	p.limits.held, p.limits.created = 2*4096, 1
	p.expect(p.run("rm a old; echo 1 > n1; echo 2 > n2"), []string{"a: a > none", "n1: none > 1"}, "n2: beyond the limit of 1 new", "old: no copy")
	report := p.run("i=0; while [ $i -lt 50 ]; do : > m$i; i=$((i+1)); done")
	if n := len(report.Uncovered); n != namedUncovered+1 || report.Uncovered[n-1] != "and 29 more" {
		t.Errorf("got %q", report.Uncovered)
	}
}

func TestCancel(t *testing.T) {
	p := newProject(t, "echo a > a")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := p.Before(cancelled); !errors.Is(err, context.Canceled) {
		t.Errorf("Before: %v", err)
	}
	if _, err := p.After(t.Context()); err == nil {
		t.Error("After made a report without a Before")
	}
	p.must(p.Before(t.Context()))
	p.sh("echo b > a")
	if _, err := p.After(cancelled); !errors.Is(err, context.Canceled) {
		t.Errorf("After: %v", err)
	}
	report, err := p.After(t.Context())
	p.must(err)
	p.expect(report, []string{"a: a > b"})
}

func TestMovedHead(t *testing.T) {
	const repository = "git init -q; echo .data > .gitignore; echo 1 > a; git add .; git commit -qm 1; git branch old; echo 2 > a; git commit -qam 2\n"
	for _, c := range []struct {
		setUp, script string
		moved         bool
	}{
		{"", "git checkout -q old", true},
		{"", "git checkout -q --detach old", true},
		{"git pack-refs --all", "git reset -q --hard old; git pack-refs --all", true},
		{"", "git pack-refs --all; git checkout -qb new; echo 3 > a", false},
		{"echo lost > a", "git reset -q --hard", false},
		{"git worktree add -q tree old", "cd tree; echo 3 > a; git commit -qam 3", true},
		{"git clone -q --separate-git-dir .git/sub . sub", "cd sub; git checkout -q HEAD~", true},
		// The workspace is a folder inside the repository.
		{"mv .git ..", "echo 3 > a; git commit -qam 3", true},
	} {
		p := newProject(t, repository+c.setUp)
		if report := p.run(c.script); report.MovedHead != c.moved || len(report.Changes) != 1 || len(report.Uncovered) > 0 {
			t.Errorf("%s: got %+v", c.script, report)
		}
	}
}

func TestTheRepositoryIsNeitherWrittenNorObeyed(t *testing.T) {
	p := newProject(t, `git init -q; echo a > a; git add a; git commit -qm 1; git config core.fsmonitor 'touch ran'
		find .git -exec touch -t 200001010000 {} +; touch -t 200101010000 .data/then`)
	p.expect(p.run("echo b > a"), []string{"a: a > b"})
	p.sh(`test ! -e ran; test -z "$(find .git -newer .data/then)"`)
}

// BenchmarkCommand reports what tracking adds to a command in a tree of 15,000 files, as a multiple of git status.
func BenchmarkCommand(b *testing.B) {
	p := newProject(b, `printf '.data\n*.o\n/build/\nnode_modules/\n' > .gitignore`)
	for i := range 15_000 {
		dir := filepath.Join(p.root, fmt.Sprintf("part%d/package%d", i/500, i/10))
		p.must(os.MkdirAll(dir, 0o755))
		p.must(os.WriteFile(filepath.Join(dir, fmt.Sprintf("file%d.go", i)), slices.Repeat(fmt.Appendln(nil, "line", i), 400), 0o644))
	}
	timed := func(do func()) time.Duration {
		start := time.Now()
		do()
		return time.Since(start)
	}
	before := func() { p.must(p.Before(b.Context())) }
	first := timed(before)
	p.sh("git init -q; git add .; git -c gc.auto=0 commit -qm all; git status")
	p.recordReliably()
	p.restart()
	resumed := timed(before)
	checkpoint := filepath.Join(b.TempDir(), "checkpoint")
	var ours, checkpoints, gits time.Duration
	for i := 0; b.Loop(); i++ {
		ours += timed(before)
		checkpoints += timed(func() { p.must(p.Checkpoint(checkpoint)) })
		p.must(os.WriteFile(filepath.Join(p.root, "part0/package0/file0.go"), fmt.Appendln(nil, i), 0o644))
		ours += timed(func() {
			if report, err := p.After(b.Context()); err != nil || len(report.Changes) != 1 {
				b.Fatal(report, err)
			}
		})
		gits += timed(func() { p.must(p.command("git", "status", "--porcelain").Run()) })
	}
	ours += checkpoints
	b.ReportMetric(float64(ours)/float64(b.N), "ns/op")
	b.ReportMetric(float64(checkpoints)/float64(gits), "checkpoint-x-git-status")
	b.ReportMetric(float64(ours)/float64(gits), "x-git-status")
	b.ReportMetric(float64(first.Milliseconds()), "first-ms")
	b.ReportMetric(float64(resumed.Milliseconds()), "later-session-ms")
}

func TestTrackedFilesAreCoveredThoughAPatternIgnoresThem(t *testing.T) {
	p := newProject(t, `git init -q; printf '*.log\nbuild\n' >.gitignore; mkdir build; echo 1 | tee a.log build/a build/b; git add -f a.log build/a`)
	p.expect(p.run("echo 22 | tee a.log b.log build/a build/b build/c"), []string{"a.log: 1 > 22", "build/a: 1 > 22"}, "build/b: changed, but ignored")
}

func TestTrackedFilesAreCoveredWithASplitIndex(t *testing.T) {
	p := newProject(t, `git init -q; echo '*.gen' >.gitignore; echo 1 >a.gen; git add -f a.gen; git update-index --split-index`)
	p.expect(p.run("echo 22 >a.gen"), []string{"a.gen: 1 > 22"})
}
