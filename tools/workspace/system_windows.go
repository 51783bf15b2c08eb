package workspace

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

const (
	plainFileOnly             = 0
	newFileMode   fs.FileMode = 0o666
)

// writable leaves the question to the mode, which shows the read-only attribute.
func writable(string) bool { return true }

func hardLinked(abs string, _ fs.FileInfo) bool {
	f, err := os.Open(abs)
	if err != nil {
		return false
	}
	defer f.Close()
	var info windows.ByHandleFileInformation
	return windows.GetFileInformationByHandle(windows.Handle(f.Fd()), &info) == nil && info.NumberOfLinks > 1
}

// copyIdentity declines, so that files are written in place and keep their access lists, attributes and streams.
func copyIdentity(*os.File, string, fs.FileInfo) error { return errors.ErrUnsupported }

// Identity is always "": a file that comes back takes its folder's access list.
func (w *Workspace) Identity(string) string { return "" }

func (t *target) restoreIdentity(*os.File) fs.FileMode { return 0 }
func (t *target) restoreFolderOwner(string)            {}
