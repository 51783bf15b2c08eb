// Package blob stores file contents by their hash, for undo.
//
// The layout is a stored format. Version 1 keeps each content, unchanged, in
// v1/<first two digits of its hex SHA-256>/<the other digits>, whose modification
// time is when it was last put. Another layout would take another folder.
// Files appear by rename and never change, so processes share a store without locks.
package blob

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"
)

// Limit is how many bytes of disk a store may take.
const Limit = 1 << 30

const (
	layout     = "v1"
	tempPrefix = "tmp-"
	// prunings is how often Put prunes while it writes as much as the store holds.
	prunings = 8
)

// The reasons for which Get has no content to give.
var (
	ErrMissing = errors.New("the stored copy is gone: undo data is limited to 1 GB, oldest out first")
	ErrDamaged = errors.New("the stored copy is damaged")
)

// Store is a folder of contents. It is safe for concurrent use.
type Store struct {
	dir   string
	limit int64
	// grown counts the bytes written since the last Prune.
	grown atomic.Int64
}

// Open returns the store in dir, which is made when it is first needed.
func Open(dir string) *Store {
	// Pruning leaves room for what is written until it comes again.
	s := &Store{dir: filepath.Join(dir, layout), limit: Limit - Limit/prunings}
	// Most runs write little. Starting the count at random has them prune as often, between them, as one long run.
	s.grown.Store(rand.Int64N(s.limit / prunings))
	return s
}

// Hash returns the name of a content: its SHA-256 in hex.
func Hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// valid guards paths: hashes come from logs, which may be damaged.
func valid(hash string) bool {
	return len(hash) == 2*sha256.Size && strings.Trim(hash, "0123456789abcdef") == ""
}

func (s *Store) path(hash string) string { return filepath.Join(s.dir, hash[:2], hash[2:]) }

// Put stores data and returns its hash. Content that is there already becomes the newest, and is repaired if damaged.
func (s *Store) Put(data []byte) (hash string, err error) {
	hash = Hash(data)
	path := s.path(hash)
	if os.Chtimes(path, time.Time{}, time.Now()) == nil {
		if stored, err := os.ReadFile(path); err == nil && bytes.Equal(stored, data) {
			return hash, nil
		}
	}
	if err := write(path, data); err != nil {
		return "", fmt.Errorf("cannot store undo data: %w", err)
	}
	if s.grown.Add(OnDisk(int64(len(data)))) > s.limit/prunings {
		// The content is safe either way, and the next Prune reports what this one could not do.
		_ = s.Prune()
	}
	return hash, nil
}

// write makes a file appear whole or not at all. It does not wait for the disk, as a
// first scan stores thousands of files: what a power cut damages is caught by its hash.
func write(path string, data []byte) error {
	dir := filepath.Dir(path)
	temp, err := os.CreateTemp(dir, tempPrefix)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(dir, 0o700); err == nil {
			temp, err = os.CreateTemp(dir, tempPrefix)
		}
	}
	if err != nil {
		return err
	}
	_, err = temp.Write(data)
	if err = errors.Join(err, temp.Close()); err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}

// Get returns the content with this hash. It fails with ErrMissing or ErrDamaged rather than give anything else.
func (s *Store) Get(hash string) ([]byte, error) {
	if !valid(hash) {
		return nil, fmt.Errorf("%w: %q is not a hash", ErrDamaged, hash)
	}
	data, err := os.ReadFile(s.path(hash))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, ErrMissing
	case err != nil:
		return nil, fmt.Errorf("cannot read undo data: %w", err)
	case Hash(data) != hash:
		return nil, ErrDamaged
	}
	return data, nil
}

// Has reports, without reading it, whether a content of this hash and size is stored.
func (s *Store) Has(hash string, size int64) bool {
	if !valid(hash) {
		return false
	}
	info, err := os.Lstat(s.path(hash))
	return err == nil && info.Size() == size
}
