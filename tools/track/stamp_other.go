//go:build !unix

package track

import (
	"io/fs"
	"os"
)

const folderOnly = 0

func stampOf(_ *os.File, d fs.DirEntry) (stamp, error) {
	info, err := d.Info()
	if err != nil {
		return stamp{}, err
	}
	modified := info.ModTime().UnixNano()
	return stamp{Size: info.Size(), Modified: modified, Changed: modified, Mode: info.Mode()}, nil
}
