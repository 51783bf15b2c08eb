package draft

import (
	"io/fs"
	"os"
)

// stamp is what the system tells of a file without reading it. The zero value stands for none.
type stamp struct {
	Size, Modified int64
	// Changed is the inode's time, which no program can set back, or else the same as Modified.
	Changed int64
	Inode   uint64
	Mode    fs.FileMode
}

func stampAt(path string) stamp {
	info, err := os.Lstat(path)
	if err != nil {
		return stamp{}
	}
	s := stamp{Size: info.Size(), Modified: info.ModTime().UnixNano(), Mode: info.Mode()}
	s.Changed = s.Modified
	return s
}
