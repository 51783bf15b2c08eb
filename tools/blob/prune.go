package blob

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	epochFile = "epoch"
	// abandoned is the age at which a temporary file can only be left from a crash.
	abandoned = time.Hour
	block     = 4096
)

// OnDisk returns how much of the limit a content of this size takes: whole blocks, as most are small.
func OnDisk(size int64) int64 { return max(block, (size+block-1)/block*block) }

// Epoch returns a word that changes whenever any process removes contents.
// While it stays the same, what was in the store still is.
func (s *Store) Epoch() (string, error) {
	path := filepath.Join(s.dir, epochFile)
	if word, err := os.ReadFile(path); err == nil && len(word) > 0 {
		return string(word), nil
	}
	word := rand.Text()
	if err := write(path, []byte(word)); err != nil {
		return "", fmt.Errorf("cannot store undo data: %w", err)
	}
	return word, nil
}

type stored struct {
	path string
	size int64
	put  time.Time
}

// Prune removes the oldest contents until the store is within its limit. Put calls it as the store grows.
func (s *Store) Prune() error {
	s.grown.Store(0)
	all, total, err := s.list()
	if err == nil && total > s.limit {
		slices.SortFunc(all, func(a, b stored) int { return a.put.Compare(b.put) })
		for ; total > s.limit && err == nil; all = all[1:] {
			total -= all[0].size
			err = remove(all[0].path)
		}
		err = errors.Join(err, remove(filepath.Join(s.dir, epochFile)))
	}
	if err != nil {
		return fmt.Errorf("cannot prune undo data: %w", err)
	}
	return nil
}

// list returns the contents and their size, and clears away what crashes left.
func (s *Store) list() (all []stored, total int64, err error) {
	err = filepath.WalkDir(s.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return unlessGone(err)
		}
		info, err := entry.Info()
		switch {
		case err != nil:
			return unlessGone(err)
		case strings.HasPrefix(entry.Name(), tempPrefix) && time.Since(info.ModTime()) > abandoned:
			return remove(path)
		case valid(filepath.Base(filepath.Dir(path)) + entry.Name()):
			all = append(all, stored{path, OnDisk(info.Size()), info.ModTime()})
			total += OnDisk(info.Size())
		}
		return nil
	})
	return all, total, err
}

func remove(path string) error { return unlessGone(os.Remove(path)) }

// unlessGone forgives a file that another process removed first.
func unlessGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
