package shell

import (
	"bytes"
	"fmt"
	"os"

	"sayso/tools/spool"
)

// maxPending is the most bytes of an unfinished line that wait for its end.
const maxPending = 64 << 10

// savedOutput is a command's whole output, clean, in a file. Past spool.MaxFile, only the latest part follows the start.
// A failed write leaves the file short, which is no reason to fail the command.
type savedOutput struct {
	file   *os.File
	secret []byte
	// pending waits for the end of its line, which may yet be redrawn.
	pending []byte
	// taken counts raw bytes, and size those in the file. skipped counts the raw bytes past the limit.
	taken, size, skipped int64
}

func (s *savedOutput) write(p []byte) {
	if s.taken >= spool.MaxFile {
		s.skipped += int64(len(p))
		return
	}
	s.taken += int64(len(p))
	s.pending = append(s.pending, p...)
	if len(s.pending) > maxPending {
		s.put(s.ready())
	} else {
		s.put(bytes.LastIndexByte(s.pending, '\n') + 1)
	}
}

// ready returns how much of what is pending can be written without cutting a sequence, a character or the secret.
func (s *savedOutput) ready() int {
	n := completeLength(s.pending)
	for start := max(0, n-len(s.secret)+1); start < n; start++ {
		if bytes.HasPrefix(s.secret, s.pending[start:n]) {
			return start
		}
	}
	return n
}

func (s *savedOutput) put(n int) {
	if n > 0 {
		written, _ := s.file.WriteAt(s.masked(s.pending[:n]), s.size)
		s.size += int64(written)
		s.pending = append(s.pending[:0], s.pending[n:]...)
	}
}

func (s *savedOutput) masked(raw []byte) []byte {
	if len(s.secret) == 0 {
		return clean(raw)
	}
	return bytes.ReplaceAll(clean(raw), s.secret, []byte("[key]"))
}

// update brings the file up to date, given the latest raw output.
func (s *savedOutput) update(tail []byte, last bool) {
	if s.skipped == 0 {
		if last {
			s.put(len(s.pending))
		} else {
			s.put(s.ready())
		}
		return
	}
	var end []byte
	if s.skipped <= int64(len(tail)) {
		end = append(bytes.Clone(s.pending), tail[len(tail)-int(s.skipped):]...)
	} else {
		tail = tail[bytes.IndexByte(tail, '\n')+1:]
		end = fmt.Appendf(nil, "\n[… about %d bytes left out: only the first %d MB and the end are kept …]\n%s",
			s.skipped-int64(len(tail)), spool.MaxFile>>20, tail)
	}
	written, _ := s.file.WriteAt(s.masked(end), s.size)
	_ = s.file.Truncate(s.size + int64(written))
}
