//go:build !linux

package draft

import (
	"errors"
	"os"
	"time"
)

var errLinuxOnly = errors.New("this draft was made on Linux, and can only be changed there")

func isOpaque(string) bool         { return false }
func clearOpaque(string) error     { return errLinuxOnly }
func makeWhiteout(string) error    { return errLinuxOnly }
func replaceWhiteout(string) error { return errLinuxOnly }

func changedSince(path string, t time.Time) bool {
	info, err := os.Lstat(path)
	return err != nil || !info.ModTime().Before(t)
}
