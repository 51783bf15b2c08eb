package gitdir

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"
)

// The layout of gitformat-index(5).
const (
	headerSize = 12
	// An entry starts with times, sizes and an object's id; then come flags, perhaps more flags, and the name.
	statSize, flagsSize = 40, 2
	moreFlags           = 0x4000
	// nameLength is the part of the flags that holds the name's length, or all ones if that does not fit.
	nameLength = 0x0fff
	alignment  = 8
	// From this version on, a name is given by how it differs from the one before, and entries are not padded.
	compressed = 4
)

// Index holds the paths that a repository tracks, relative to its top and in order.
type Index []string

// Has reports whether a file is tracked, or a folder holds anything that is.
func (x Index) Has(path string, isDir bool) bool {
	if _, found := slices.BinarySearch(x, path); found || !isDir {
		return found
	}
	i, _ := slices.BinarySearch(x, path+"/")
	return i < len(x) && strings.HasPrefix(x[i], path+"/")
}

// ParseIndex reads an index file of version 2 to 4. Anything else tracks nothing.
// Of a split index it gives only the paths that were added since the split.
func ParseIndex(data []byte) Index {
	if len(data) < headerSize || string(data[:4]) != "DIRC" {
		return nil
	}
	version, count := binary.BigEndian.Uint32(data[4:]), binary.BigEndian.Uint32(data[8:])
	// The file does not say which hash it uses, but with the wrong one the lengths of the names do not fit.
	for _, idSize := range []int{sha1.Size, sha256.Size} {
		if x, ok := parseEntries(data[headerSize:], version, count, idSize); ok {
			slices.Sort(x)
			return x
		}
	}
	return nil
}

func parseEntries(data []byte, version, count uint32, idSize int) (x Index, ok bool) {
	name := ""
	for range count {
		at := statSize + idSize + flagsSize
		if version > compressed || len(data) < at+flagsSize {
			return nil, false
		}
		flags, kept := binary.BigEndian.Uint16(data[at-flagsSize:]), 0
		if flags&moreFlags != 0 {
			at += flagsSize
		}
		if version == compressed {
			dropped, size := readOffset(data[at:])
			kept, at = len(name)-dropped, at+size
		}
		rest, _, ended := bytes.Cut(data[at:], []byte{0})
		if !ended || kept < 0 || min(kept+len(rest), nameLength) != int(flags&nameLength) {
			return nil, false
		}
		name, at = name[:kept]+string(rest), at+len(rest)+1
		if version < compressed {
			at = (at + alignment - 1) / alignment * alignment
		}
		x, data = append(x, name), data[min(at, len(data)):]
	}
	return x, true
}

// readOffset reads git's own kind of variable-length number. No name is long enough to need over three bytes.
func readOffset(data []byte) (value, size int) {
	for _, b := range data[:min(len(data), 3)] {
		value, size = value|int(b&0x7f), size+1
		if b < 0x80 {
			break
		}
		value = (value + 1) << 7
	}
	return value, size
}
