package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"
)

// BoundaryError refuses a path outside the workspace, or a write to git's own files.
type BoundaryError struct {
	// Path is absolute, with links resolved.
	Path string
	// Git is set for a write to git's own files.
	Git bool
}

func (e *BoundaryError) Error() string {
	if e.Git {
		return e.Path + " belongs to git (.git), which file tools never write"
	}
	return e.Path + " is outside the workspace"
}

// StaleError names the files that are no longer as a commit expected them. Nothing was written.
type StaleError struct{ Paths []string }

func (e *StaleError) Error() string {
	return strings.Join(e.Paths, ", ") + " changed on disk meanwhile"
}

// TooLargeError refuses a file over MaxFileSize.
type TooLargeError struct {
	Name string
	Size int64
}

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("%s is %d bytes, over the limit of %d MB for a file that can be edited", e.Name, e.Size, MaxFileSize>>20)
}

// KindError refuses something that is not a regular file.
type KindError struct {
	Name string
	Mode fs.FileMode
}

func (e *KindError) Error() string { return e.Name + " is a " + Kind(e.Mode) + ", not a regular file" }

// Kind names the type of a directory entry in words.
func Kind(mode fs.FileMode) string {
	switch {
	case mode.IsRegular():
		return "file"
	case mode.IsDir():
		return "folder"
	case mode&fs.ModeSymlink != 0:
		return "symbolic link"
	case mode&fs.ModeNamedPipe != 0:
		return "named pipe"
	case mode&fs.ModeSocket != 0:
		return "socket"
	case mode&fs.ModeDevice != 0:
		return "device"
	}
	return "special file"
}

// missing reports whether err means that nothing is at a path, which a file in place of a parent also does.
func missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// cause strips the operation and the system's path, which may be a temporary file's, from an error.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}
