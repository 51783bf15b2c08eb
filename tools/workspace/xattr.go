//go:build linux || darwin

package workspace

import (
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
		if old, ok := have[name]; !ok || old != value {
			err = errors.Join(err, unix.Lsetxattr(to, name, []byte(value), 0))
		}
	}
	// A new file inherits its folder's default access list, which the old one may not have had.
	const accessList = "system.posix_acl_access"
	if have[accessList] != "" && want[accessList] == "" {
		err = errors.Join(err, unix.Lremovexattr(to, accessList))
	}
	return err
}

func attributes(abs string) (map[string]string, error) {
	names, err := readSized(func(buffer []byte) (int, error) { return unix.Llistxattr(abs, buffer) })
	if errors.Is(err, errors.ErrUnsupported) {
		return nil, nil
	}
	values := map[string]string{}
	for name := range strings.SplitSeq(names, "\x00") {
		if name != "" && err == nil {
			values[name], err = readSized(func(buffer []byte) (int, error) { return unix.Lgetxattr(abs, name, buffer) })
		}
	}
	return values, err
}

// readSized makes a call that tells the size it needs when given no buffer.
func readSized(call func([]byte) (int, error)) (string, error) {
	size, err := call(nil)
	if err != nil || size == 0 {
		return "", err
	}
	buffer := make([]byte, size)
	if size, err = call(buffer); err != nil {
		return "", err
	}
	return string(buffer[:size]), nil
}
