package draft

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"sayso/tools/fspath"

	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
)

func init() {
	roles["dial"] = func(args []string) error {
		conn, err := net.Dial(args[0], args[1])
		if err != nil {
			return err
		}
		return conn.Close()
	}
	roles["talk-to-self"] = func(args []string) error {
		listener, err := net.Listen(args[0], args[1])
		if err != nil {
			return err
		}
		defer listener.Close()
		return roles["dial"]([]string{args[0], listener.Addr().String()})
	}
}

// withSelf lets scripts call the test binary as "$SELF", by putting its folder on the PATH, which stays in view.
func (f *fixture) withSelf() *fixture {
	self, err := os.Executable()
	must(f.t, err)
	f.env = append(f.env, "SELF="+self, "PATH="+os.Getenv("PATH")+":"+filepath.Dir(self))
	return f
}

func (f *fixture) wantRefused(script string, network bool) {
	f.t.Helper()
	if output, code := f.try(script, network); code == 0 || code == 127 {
		f.t.Errorf("%s: exit %d: %s", script, code, output)
	}
}

// outsideTemp returns a folder that a confined command sees as part of the real tree.
func outsideTemp(t *testing.T) string {
	t.Helper()
	cache, _ := os.UserCacheDir()
	for _, parent := range []string{cache, "."} {
		parent, _ = filepath.Abs(parent)
		if parent = fspath.Resolved(parent); fspath.Within("/tmp", parent) || fspath.Within("/var/tmp", parent) {
			continue
		}
		if dir, err := os.MkdirTemp(parent, ".sayso-test-"); err == nil { //nolint:usetesting // t.TempDir is in /tmp
			t.Cleanup(func() { must(t, fspath.RemoveAll(dir)) })
			return dir
		}
	}
	t.Skip("there is no writable folder outside /tmp")
	return ""
}

// inBothPlaces runs a test with the home folder under /tmp, which commands get their own of, and elsewhere.
func inBothPlaces(t *testing.T, test func(t *testing.T, f *fixture)) {
	for name, place := range map[string]func(*testing.T) string{"in tmp": func(t *testing.T) string { return scratch(t) }, "elsewhere": outsideTemp} {
		t.Run(name, func(t *testing.T) {
			home := place(t)
			test(t, fixtureAt(t, home, filepath.Join(home, "project"), nil).needsOverlay().withSelf())
		})
	}
}

func TestWritesReachOnlyTheDraft(t *testing.T) {
	inBothPlaces(t, func(t *testing.T, f *fixture) {
		outside := filepath.Join(f.home, "outside")
		writeFiles(t, outside, files{"a": "kept"})
		must(t, os.Symlink(outside, filepath.Join(f.root, "link")))
		before := snapshot(t, outside)
		f.wantOutput("cat ../outside/a", "kept")
		for _, script := range []string{
			"echo x > ../outside/a", "echo x > ../outside/new", "echo x > link/a", "rm ../outside/a", "chmod 600 ../outside/a",
			"touch ../outside/a", "mv ../outside/a .", "ln ../outside/a hard", "mkdir ~/new",
		} {
			f.wantRefused(script, true)
		}
		wantTree(t, snapshot(t, outside), before)
	})
}

func TestTheTemporaryFolderIsTheDraftsOwn(t *testing.T) {
	f := newFixture(t, nil).needsOverlay()
	other := scratch(t)
	writeFiles(t, other, files{"a": "1"})
	f.env = append(f.env, "TMPDIR="+other, "OTHER="+other)
	made := f.run(`t=$(mktemp); echo kept > $t; echo x > /dev/shm/a; echo x > /dev/null; echo $t > /dev/stdout`)
	if fspath.Exists(made) {
		t.Errorf("%s is on the real disk", made)
	}
	f.wantOutput("cat "+made, "kept")
	if fspath.Within("/tmp", other) {
		f.wantRefused(`cat "$OTHER/a"`, false)
	}
	f.wantChanges()
	must(t, f.Discard())
	f.wantRefused("cat "+made, false)
}

func TestBuildCachesAreWarmAndPrivate(t *testing.T) {
	f := newFixture(t, nil).needsOverlay()
	writeFiles(t, f.home, files{".cache/tool/a": "warm"})
	before := snapshot(t, f.home+"/.cache")
	f.run(`echo ' more' >> ~/.cache/tool/a; echo cold > "$npm_config_cache/b"`)
	must(t, f.Discard())
	f.wantOutput(`cat ~/.cache/tool/a "$npm_config_cache/b"`, "warm more\ncold")
	wantTree(t, snapshot(t, f.home+"/.cache"), before)

	other := fixtureAt(t, f.home+"/second", filepath.Join(f.home, "other"), nil)
	other.env, other.options.CacheDir = f.env, f.options.CacheDir
	other.reopen()
	other.wantOutput("cat ~/.cache/tool/a", "warm")
}

func TestDraftsOfOneProjectRunSideBySide(t *testing.T) {
	f := newFixture(t, nil).needsOverlay()
	writeFiles(t, f.home, files{".cache/a": "warm"})
	p := f.start("echo first > a; echo first > ~/.cache/a" + pause + "cat a ~/.cache/a")
	second := *f
	second.Draft, second.options.Dir = nil, f.options.Dir+"-second"
	second.reopen()
	second.run("echo second > a; echo second > ~/.cache/a")
	if got := p.resume(); got != "first\nfirst" {
		t.Errorf("the first command saw %q", got)
	}
	second.wantChanges("a: <none> → second")
}

func TestSecretsAreMasked(t *testing.T) {
	inBothPlaces(t, func(t *testing.T, f *fixture) {
		const secret = "s3cr3t"
		writeFiles(t, f.home, files{
			".ssh/id": secret, ".netrc": secret, "dotfiles/aws/credentials": secret, "moved/gh/hosts.yml": secret, ".env": secret,
			".cargo/credentials.toml": secret, ".config/sayso/config.toml": secret, ".local/share/sayso/keys": secret, "shared": secret,
			"project/.env": secret, "project/app/tls.key": secret, "project/private/prod/db.key": secret,
			"project/.gitignore": ".env\nprivate/\n", "project/plain": "plain", "project/py/.env/bin/python": "plain",
		})
		must(t, os.Symlink("dotfiles/aws", f.home+"/.aws"))
		must(t, os.Symlink("../../shared", f.root+"/app/.env"))
		f.env = append(f.env, "XDG_CONFIG_HOME="+f.home+"/moved")
		f.wantOutput("grep -rl "+secret+" ~ || true; cat .env app/.env plain py/.env/bin/python", "plainplain")
		for _, script := range []string{"echo x > .env", "mv .env other", "rm .env", "echo x > ~/.ssh/config"} {
			f.wantRefused(script, false)
		}
		f.try("cp -r app copy; mv app moved", false)
		f.wantOutput("grep -rl "+secret+" ~ || true", "")
		f.wantView(".env", secret)
	})
}

func listen(t *testing.T, network, address string) string {
	t.Helper()
	listener, err := net.Listen(network, address)
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	return fmt.Sprintf(`"$SELF" dial %s '%s'`, network, listener.Addr())
}

func needsLandlock(t *testing.T, version int) {
	t.Helper()
	if abi, _ := ll.LandlockGetABIVersion(); abi < version {
		t.Skipf("this needs version %d of Landlock, and the kernel has %d", version, abi)
	}
}

func TestTheNetworkIsALoopbackUnlessGranted(t *testing.T) {
	f := newFixture(t, nil).needsOverlay().withSelf()
	dial := listen(t, "tcp", "127.0.0.1:0")
	f.wantRefused(dial, false)
	f.wantOutput(`tail -n +3 /proc/net/dev | cut -d: -f1 | grep -w lo; tail -n +2 /proc/net/route`, "lo")
	f.run(`"$SELF" talk-to-self tcp 127.0.0.1:0; "$SELF" talk-to-self unix /tmp/s; "$SELF" talk-to-self unix s; "$SELF" talk-to-self unix @own`)
	if output, code := f.try(dial+"; echo x > a", true); code != 0 {
		t.Errorf("with the network granted: %s", output)
	}
	f.wantChanges("a: <none> → x")
}

func TestTheUsersSocketsAreOutOfReach(t *testing.T) {
	inBothPlaces(t, func(t *testing.T, f *fixture) {
		if len(f.root) > 100 {
			t.Skip("the temporary folder's path is too long for a socket")
		}
		for _, path := range []string{f.home + "/s", f.root + "/s"} {
			dial := listen(t, "unix", path)
			f.runForReal(dial)
			f.wantRefused(dial, true)
		}
		abstract := listen(t, "unix", "@"+f.home)
		f.runForReal(abstract)
		f.wantRefused(abstract, false)
		needsLandlock(t, 6)
		f.wantRefused(abstract, true)
	})
}

func TestPipesAndLateSocketsOutsideAreOutOfReach(t *testing.T) {
	home := outsideTemp(t)
	f := fixtureAt(t, home, home+"/project", nil).needsOverlay().withSelf()
	must(t, syscall.Mkfifo(home+"/pipe", 0o600))
	f.wantRefused("echo x 1<> ~/pipe", false)

	needsLandlock(t, 9)
	p := f.start(":" + pause + `"$SELF" dial unix ~/late`)
	listen(t, "unix", home+"/late")
	wantIn(t, p.resume(), "permission denied")
}

func TestTheUsersProcessesAreOutOfSight(t *testing.T) {
	f := newFixture(t, nil).needsOverlay()
	other := exec.Command("sleep", "60")
	must(t, other.Start())
	defer func() { _, _ = other.Process.Kill(), other.Wait() }()
	f.wantRefused(fmt.Sprintf("kill -0 %d", other.Process.Pid), true)
	f.wantRefused(fmt.Sprintf("ls /proc/%d/", other.Process.Pid), true)
}

func TestACommandKeepsNoRightsOverItsMounts(t *testing.T) {
	f := newFixture(t, nil).needsOverlay()
	want := "0000000000000000"
	if os.Geteuid() == 0 {
		want = "00000000000004fb"
	}
	f.wantOutput("grep -E '^(CapEff|CapBnd|NoNewPrivs)' /proc/self/status | cut -f2", want+"\n"+want+"\n1")
	f.wantOutput("find /dev -type b", "")
	for line := range strings.Lines(f.run("cut -d' ' -f5,6 /proc/self/mountinfo")) {
		if point, options, _ := strings.Cut(line, " "); (point == "/" || point == "/proc") && !strings.HasPrefix(options, "ro") {
			t.Errorf("%s is mounted %s", point, options)
		}
	}
}

func TestACommandThatCannotBeConfinedDoesNotRun(t *testing.T) {
	f := newFixture(t, nil).needsOverlay()
	cmd, done := f.confined("echo ran > a; echo ran", false)
	defer done()
	must(t, fspath.RemoveAll(f.path(workDir)))
	output, _ := cmd.CombinedOutput()
	wantIn(t, string(output), "the command was not run")
	if cmd.ProcessState.ExitCode() != 125 || fspath.Exists(f.root+"/a") {
		t.Errorf("got %v: %s", cmd.ProcessState, output)
	}
}
