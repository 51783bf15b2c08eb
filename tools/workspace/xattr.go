//go:build linux || darwin

package workspace

import (
	"bytes"
	"errors"
	"strings"

	"golang.org/x/sys/unix"
)

// copyAttributes makes the extended attributes of one file, which on Linux hold its access list too, those of another.
func copyAttributes(to, from string) error {
	want, err := attributes(from)
	if err != nil {
		return err
	}
	have, err := attributes(to)
	if err != nil {
		return err
	}
	for name, value := range want {
		if old, ok := have[name]; !ok || !bytes.Equal(old, value) {
			err = errors.Join(err, setAttribute(to, name, value))
		}
	}
	// A new file inherits its folder's default access list, which the old one may not have had.
	const accessList = "system.posix_acl_access"
	if len(have[accessList]) > 0 && len(want[accessList]) == 0 {
		err = errors.Join(err, unix.Lremovexattr(to, accessList))
	}
	return err
}

func setAttribute(abs, name string, value []byte) error { return unix.Lsetxattr(abs, name, value, 0) }

func attributes(abs string) (map[string][]byte, error) {
	names, err := readSized(func(buffer []byte) (int, error) { return unix.Llistxattr(abs, buffer) })
	if errors.Is(err, errors.ErrUnsupported) {
		return nil, nil
	}
	values := map[string][]byte{}
	for name := range strings.SplitSeq(string(names), "\x00") {
		if name != "" && err == nil {
			values[name], err = readSized(func(buffer []byte) (int, error) { return unix.Lgetxattr(abs, name, buffer) })
		}
	}
	return values, err
}

// readSized makes a call that tells the size it needs when given no buffer.
func readSized(call func([]byte) (int, error)) ([]byte, error) {
	size, err := call(nil)
	if err != nil || size == 0 {
		return nil, err
	}
	buffer := make([]byte, size)
	if size, err = call(buffer); err != nil {
		return nil, err
	}
	return buffer[:size], nil
}
