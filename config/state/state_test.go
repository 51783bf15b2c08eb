package state_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"sayso/config"
	"sayso/config/state"
)

const (
	shop    = "/home/user/shop"
	address = "http://localhost:8080/v1"
	sample  = "testdata/v1"
	// grantsEach is how many rules the test binary grants when it is started as another sayso.
	grantsEach = 15
)

func TestMain(m *testing.M) {
	if len(os.Args) != 4 || os.Args[1] != "grant" {
		os.Exit(m.Run())
	}
	for i := range grantsEach {
		if err := state.Open(os.Args[2]).Grant(shop, fmt.Sprint(os.Args[3], i)); err != nil {
			panic(err)
		}
	}
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func fill(s *state.Store) []error {
	return []error{
		s.SetChoice(config.Choice{Provider: "custom", BaseURL: address, Model: "coder"}), s.SetKey("custom", address, "sample\n"),
		s.Trust(shop, "aa"), s.Decline(shop, "bb"), s.Grant(shop, "bash(go test *)", "bash(go test *)"),
		s.AddHistory(shop, "first"), s.AddHistory(shop, "second\nline"),
	}
}

func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == "lock" {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = strings.ReplaceAll(string(data), "\r", "")
		return err
	}))
	return files
}

func TestTheSampleOfVersion1IsRead(t *testing.T) {
	s := state.Open(sample)
	grants, err := s.Grants(shop)
	must(t, err, s.Check(shop))
	equal(t, grants, []string{"bash(go test *)"})
	equal(t, s.Choice(), config.Choice{Provider: "custom", BaseURL: address, Model: "coder"})
	equal(t, s.History(shop), []string{"first", "second\nline"})
	equal(t, []bool{s.Trusted(shop, "aa"), s.Declined(shop, "bb")}, []bool{true, true})
	equal(t, []bool{s.Trusted(shop, "bb"), s.Trusted(shop+"/other", "aa"), s.Declined(shop, "aa")}, []bool{false, false, false})
	equal(t, []string{s.Key("custom", address+"/"), s.Key("custom", "http://localhost:8081/v1"), s.Key("other", address)}, []string{"sample", "", ""})
}

func TestWhatIsWrittenIsTheSampleAndTheOwnersAlone(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	must(t, fill(state.Open(dir))...)
	equal(t, contents(t, dir), contents(t, sample))
	must(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestAnswersCanBeTakenBack(t *testing.T) {
	s := state.Open(t.TempDir())
	must(t, fill(s)...)
	must(t, s.Decline(shop, "aa"), s.Trust(shop, "bb"), s.Revoke(shop, "bash(go test *)"), s.SetKey("custom", address, ""))
	grants, err := s.Grants(shop)
	equal(t, []any{s.Trusted(shop, "aa"), s.Declined(shop, "bb"), len(grants), err, s.Key("custom", address)}, []any{false, false, 0, nil, ""})
}

func TestAFileThatCannotBeReadIsReportedAndLeftAlone(t *testing.T) {
	for text, want := range map[string]string{`{"version": 2, "keys": 1, "trusted": ["aa"]}`: "newer sayso", `{"version": 1, "tru`: "damaged"} {
		dir := t.TempDir()
		s := state.Open(dir)
		must(t, fill(s)...)
		for name := range contents(t, dir) {
			must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		}
		before := contents(t, dir)
		for _, err := range append(fill(s), s.Check(shop)) {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
		equal(t, s.Trusted(shop, "aa"), false)
		equal(t, contents(t, dir), before)
	}
}

func TestProcessesDoNotLoseEachOthersChanges(t *testing.T) {
	dir := t.TempDir()
	self, err := os.Executable()
	must(t, err)
	others := []*exec.Cmd{exec.Command(self, "grant", dir, "a"), exec.Command(self, "grant", dir, "b")}
	must(t, others[0].Start(), others[1].Start())
	must(t, others[0].Wait(), others[1].Wait())
	grants, err := state.Open(dir).Grants(shop)
	equal(t, []any{len(grants), err}, []any{2 * grantsEach, nil})
}

func TestHistoryKeepsTheNewestOnceAndStaysSmall(t *testing.T) {
	s := state.Open(t.TempDir())
	for _, prompt := range []string{"a", "b", " \n", "a", strings.Repeat("x", 40_000)} {
		must(t, s.AddHistory(shop, prompt))
	}
	equal(t, s.History(shop), []string{"b", "a"})
	for i := range 10 {
		must(t, s.AddHistory(shop, fmt.Sprint(i, strings.Repeat("x", 30_000))))
	}
	history := s.History(shop)
	equal(t, []any{len(history), history[len(history)-1][:1]}, []any{8, "9"})
}
