// Package safefile writes and locks the files that sayso keeps for itself, so that
// only their owner reads them and neither a crash nor a second process damages them.
package safefile

import (
	"errors"
	"os"
	"path/filepath"
)

// ErrHeld is the answer of TryLock when the lock is taken.
var ErrHeld = errors.New("held by another process")

// Write replaces a file in one step, making its folder if need be.
func Write(path string, data []byte) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(dir, "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Sync(), f.Close()); err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name())
	}
	return err
}

// Lock waits for the lock that a file stands for. The system frees it when its holder dies.
func Lock(path string) (unlock func(), err error) { return acquire(path, true) }

// TryLock is Lock that returns ErrHeld instead of waiting.
func TryLock(path string) (unlock func(), err error) { return acquire(path, false) }

func acquire(path string, wait bool) (func(), error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	unlock, err := hold(f, wait)
	if err != nil {
		_ = f.Close()
		return nil, err
	}
	return func() {
		unlock()
		_ = f.Close()
	}, nil
}

// LockFile is Lock for a file that is open already, and stays so. On Unix it may be a folder.
func LockFile(f *os.File) (unlock func(), err error) { return hold(f, true) }

// TryLockFile is LockFile that returns ErrHeld instead of waiting.
func TryLockFile(f *os.File) (unlock func(), err error) { return hold(f, false) }

func hold(f *os.File, wait bool) (func(), error) {
	if err := lock(f, wait); err != nil {
		return nil, &os.PathError{Op: "lock", Path: f.Name(), Err: err}
	}
	return func() { release(f) }, nil
}
