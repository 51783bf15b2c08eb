package blob

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

const helloHash = "5891b5b522d5df086d0ff0b110fbd9d21bb4fc7163af34d08286a2e846f6be03"

func put(t *testing.T, s *Store, data string) string {
	t.Helper()
	hash, err := s.Put([]byte(data))
	must(t, err)
	return hash
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestVersion1StaysReadable(t *testing.T) {
	if data, err := Open("testdata/store").Get(helloHash); err != nil || string(data) != "hello\n" {
		t.Errorf("got %q, %v", data, err)
	}
}

func TestContentsComeBackAndArePrivate(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data", "blobs")
	must(t, Open(dir).Prune())
	if _, err := os.Stat(dir); err == nil {
		t.Error("the folder was made before it was needed")
	}
	for _, content := range []string{"", "hello\n", "\x00\xff\r"} {
		hash := put(t, Open(dir), content)
		if data, err := Open(dir).Get(hash); err != nil || string(data) != content || !Open(dir).Has(hash, int64(len(content))) {
			t.Errorf("%q came back as %q, %v", content, data, err)
		}
	}
	must(t, filepath.Walk(filepath.Dir(dir), func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestMissingAndDamagedDataAreErrors(t *testing.T) {
	s := Open(t.TempDir())
	if _, err := s.Get(helloHash); !errors.Is(err, ErrMissing) {
		t.Errorf("missing: %v", err)
	}
	for _, hash := range []string{"", "ab", "../" + helloHash[3:]} {
		if _, err := s.Get(hash); !errors.Is(err, ErrDamaged) || s.Has(hash, 0) {
			t.Errorf("%q: %v", hash, err)
		}
	}
	must(t, os.WriteFile(s.path(put(t, s, "hello\n")), []byte("jello\n"), 0o600))
	if _, err := s.Get(helloHash); !errors.Is(err, ErrDamaged) {
		t.Errorf("damaged: %v", err)
	}
	if _, err := s.Get(put(t, s, "hello\n")); err != nil {
		t.Errorf("putting it again did not repair it: %v", err)
	}
}

func TestPruneTakesTheOldestFirst(t *testing.T) {
	s := Open(t.TempDir())
	age := func(path string, hours int) {
		must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Duration(hours)*time.Hour)))
	}
	for i := range 5 {
		age(s.path(put(t, s, fmt.Sprint(i))), 10-i)
	}
	put(t, s, "0")
	litter, inUse := filepath.Join(s.dir, tempPrefix+"old"), filepath.Join(s.dir, tempPrefix+"new")
	must(t, errors.Join(os.WriteFile(litter, nil, 0o600), os.WriteFile(inUse, nil, 0o600)))
	age(litter, 2)
	epoch := func() string {
		word, err := s.Epoch()
		must(t, err)
		return word
	}
	first := epoch()
	if must(t, s.Prune()); epoch() != first {
		t.Error("the epoch changed, though no content went")
	}
	s.limit = 3 * block
	if must(t, s.Prune()); epoch() == first {
		t.Error("the epoch stayed, though contents went")
	}
	for i, want := range []bool{true, false, false, true, true} {
		if s.Has(Hash([]byte(fmt.Sprint(i))), 1) != want {
			t.Errorf("content %d: kept should be %v", i, want)
		}
	}
	if left, _ := filepath.Glob(filepath.Join(s.dir, tempPrefix+"*")); len(left) != 1 || left[0] != inUse {
		t.Errorf("temporary files left: %v", left)
	}
}

func TestAGrowingStorePrunesItself(t *testing.T) {
	s := Open(t.TempDir())
	s.limit = 40 * block
	for i := range 200 {
		put(t, s, fmt.Sprint(i))
	}
	if _, total, err := s.list(); err != nil || total > s.limit+s.limit/prunings || total < s.limit/2 {
		t.Errorf("it holds %d bytes, %v", total, err)
	}
}

func TestTwoProcessesShareAStore(t *testing.T) {
	const variable = "BLOB_TEST_STORE"
	dir, isChild := os.LookupEnv(variable)
	if !isChild {
		dir = t.TempDir()
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		var out bytes.Buffer
		child.Env, child.Stdout = []string{variable + "=" + dir}, &out
		must(t, child.Start())
		defer func() {
			if err := child.Wait(); err != nil {
				t.Errorf("the other process: %v\n%s", err, &out)
			}
		}()
	}
	s := Open(dir)
	s.limit = 100 * block
	for i := range 400 {
		content := bytes.Repeat([]byte{byte(i % 60)}, 3*block)
		// The other process may prune it at once, but it must never be seen half written.
		if data, err := s.Get(put(t, s, string(content))); !errors.Is(err, ErrMissing) && !bytes.Equal(data, content) {
			t.Fatalf("got %d bytes, %v", len(data), err)
		}
	}
}
