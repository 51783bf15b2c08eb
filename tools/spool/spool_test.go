package spool_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"sayso/tools/spool"
)

func TestOldOutputMakesRoomForNew(t *testing.T) {
	dir := t.TempDir()
	files := []struct {
		name string
		size int64
		age  time.Duration
		kept bool
	}{{"new", 200 << 20, time.Minute, true}, {"beyond the total", 100 << 20, time.Hour, false}, {"old", 1, 8 * 24 * time.Hour, false}}
	for _, file := range files {
		path, when := filepath.Join(dir, file.name), time.Now().Add(-file.age)
		if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, file.size), os.Chtimes(path, when, when)); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := spool.Folder(dir).Save("text"); err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		if _, err := os.Stat(filepath.Join(dir, file.name)); (err == nil) != file.kept {
			t.Errorf("%s: %v", file.name, err)
		}
	}
}
