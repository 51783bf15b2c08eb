// Package stamp tells whether a file has changed, without reading it.
package stamp

import (
	"io/fs"
	"time"
)

// Stamp is what the system tells of a file. The zero value stands for none.
type Stamp struct {
	Size, Modified int64
	// Changed is the inode's time, which no program can set back, or else the same as Modified.
	Changed int64
	// Inode is 0 on systems that have none.
	Inode uint64
	Mode  fs.FileMode
}

// ReliableAt reports whether any write after a moment must give the file another stamp.
// File times come from a coarse clock, so two writes in quick succession can share one.
func (s Stamp) ReliableAt(moment time.Time) bool {
	tick := 50 * time.Millisecond
	if s.Changed%int64(time.Second) == 0 {
		// The file system keeps whole seconds or, like FAT, even ones.
		tick += 2 * time.Second
	}
	return time.Unix(0, s.Changed).Add(tick).Before(moment)
}

// At returns the stamp of the file, folder or link at path, or none if it cannot be had.
func At(path string) Stamp {
	s, _ := In(nil, path)
	return s
}
