package shell

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"sayso/tools/spool"
)

const (
	defaultLines = 2000
	defaultBytes = 50_000
	lineRunes    = 2000
	clipMark     = " [… line cut to 2,000 characters …] "
	// reserveLines and reserveBytes leave room in a report for sayso's own words.
	reserveLines, reserveBytes = 2, 280
	// rawFactor is how much more is kept than shown, as cleaning shrinks it.
	rawFactor = 4

	liveInterval = 100 * time.Millisecond
	liveBytes    = 8 << 10
	// jobBytes is how much of a job's output can be read.
	jobBytes = 64 << 10
)

// capture keeps the two ends of a stream and counts the rest. Only what is
// shown gets cleaned, so a flood costs little more than reading it.
type capture struct {
	maxLines, maxBytes int
	folder             spool.Folder
	secret             string

	mu         sync.Mutex
	head, tail []byte
	// size and breaks count all the bytes and newlines, and shown the bytes that show has dealt with.
	size, breaks, shown int64
	midLine, closed     bool
	// saved is set once the output is too long to be kept whole in memory, or outlasts its command.
	saved *savedOutput
}

func newCapture(spec Spec, folder spool.Folder) *capture {
	maxLines := cmp.Or(spec.MaxLines, defaultLines) - reserveLines
	if folder != "" {
		maxLines-- // One more line names the file.
	}
	return &capture{
		maxLines: max(maxLines, 2),
		maxBytes: max(cmp.Or(spec.MaxBytes, defaultBytes)-reserveBytes-len(folder), reserveBytes),
		folder:   folder,
		secret:   spec.Secret,
	}
}

func (c *capture) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return len(p), nil // A daemon must still be able to write.
	}
	keep := max(rawFactor*c.maxBytes, liveBytes)
	if len(c.head)+len(p) > keep {
		c.save()
	}
	if c.saved != nil {
		c.saved.write(p)
	}
	c.size += int64(len(p))
	c.breaks += int64(bytes.Count(p, []byte{'\n'}))
	c.head = append(c.head, p[:min(len(p), keep-len(c.head))]...)
	c.tail = append(c.tail, p...)
	if len(c.tail) > 3*keep {
		c.tail = append(c.tail[:0], c.tail[len(c.tail)-keep:]...)
	}
	return len(p), nil
}

// save starts the file, unless it is too late for that: head has to hold all the output so far.
func (c *capture) save() {
	if c.saved != nil || c.size > int64(len(c.head)) {
		return
	}
	if file, err := c.folder.Create(); err == nil { // Without one, the report names none.
		c.saved = &savedOutput{file: file, secret: []byte(c.secret)}
		c.saved.write(c.head)
	}
}

// flush brings the file up to date. After the last time, whatever is written is dropped.
func (c *capture) flush(last bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.saved != nil && !c.closed {
		c.saved.update(c.tail, last)
		if last {
			c.saved.file.Close()
		}
	}
	c.closed = c.closed || last
}

// show hands what is new to output, if that is set.
func (c *capture) show(output func(string), last bool) {
	if output == nil {
		return
	}
	if text := c.unshown(last); text != "" {
		output(text)
	}
}

func (c *capture) unshown(last bool) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	raw := c.tail[len(c.tail)-int(min(c.size-c.shown, liveBytes)):]
	skipped := c.size-c.shown > liveBytes
	if skipped {
		raw = raw[bytes.IndexByte(raw, '\n')+1:]
	}
	c.shown = c.size
	if !last {
		ready := completeLength(raw)
		c.shown -= int64(len(raw) - ready)
		raw = raw[:ready]
	}
	text := string(clean(raw))
	if text == "" {
		return ""
	}
	if skipped {
		text = "…\n" + text
	}
	// What is shown cannot be redrawn, so a redrawn line comes as a new one.
	if c.midLine && (skipped || raw[0] == '\r' && text[0] != '\n') {
		text = "\n" + text
	}
	c.midLine = !strings.HasSuffix(text, "\n")
	return text
}

// report puts the bounded text so far in an outcome and, if that is not all or more is to come, the path of the whole.
func (c *capture) report(o *Outcome, goesOn bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	o.Output, o.Cut = c.bounded()
	if o.Cut || goesOn || strings.Contains(o.Output, clipMark) {
		if c.save(); c.saved != nil {
			o.Saved = c.saved.file.Name()
		}
	}
}

func (c *capture) exceeds(size int64) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.size > size
}

func (c *capture) bounded() (text string, cut bool) {
	head, tail := c.head, c.tail
	total := c.breaks
	if len(tail) > 0 && tail[len(tail)-1] != '\n' {
		total++
	}
	if int64(len(tail)) < c.size {
		return c.ends(cleanLines(head), cleanLines(tail[len(tail)-len(head):]), total), true
	}
	lines := cleanLines(tail)
	if fit(lines, c.maxLines, c.maxBytes) == len(lines) {
		return strings.Join(lines, ""), false
	}
	split := max(1, fit(lines, c.maxLines/2, c.maxBytes/2))
	return c.ends(lines[:split], lines[split:], total), true
}

// latest returns the end of the output, clean.
func (c *capture) latest() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return string(clean(c.tail[max(len(c.tail)-jobBytes, 0):]))
}

// ends joins as much as fits of the start of head and the end of tail.
func (c *capture) ends(head, tail []string, total int64) string {
	room := c.maxBytes / 2
	head = leading(head, c.maxLines/2, room)
	slices.Reverse(tail)
	tail = leading(tail, c.maxLines/2, room)
	slices.Reverse(tail)
	gap := "part"
	if missing := total - int64(len(head)+len(tail)); missing > 0 {
		gap = fmt.Sprintf("%d of %d lines", missing, total)
	}
	return fmt.Sprintf("%s\n[… %s left out; the output was %d bytes …]\n%s",
		strings.TrimSuffix(strings.Join(head, ""), "\n"), gap, c.size, strings.Join(tail, ""))
}

// leading returns the first lines that fit or, if none does, the start of the first.
func leading(lines []string, maxLines, maxBytes int) []string {
	n := fit(lines, maxLines, maxBytes)
	if n == 0 && len(lines) > 0 {
		return []string{strings.ToValidUTF8(lines[0][:maxBytes], "") + "…\n"}
	}
	return lines[:n]
}

func fit(lines []string, maxLines, maxBytes int) int {
	for i, line := range lines {
		if maxBytes -= len(line); maxBytes < 0 || i == maxLines {
			return i
		}
	}
	return len(lines)
}

// cleanLines returns clean lines with their ends, each cut in the middle if it is too long.
func cleanLines(raw []byte) []string {
	lines := make([]string, 0, bytes.Count(raw, []byte{'\n'})+1)
	for line := range strings.Lines(string(clean(raw))) {
		if len(line) > lineRunes {
			line = clip(line)
		}
		lines = append(lines, line)
	}
	return lines
}

func clip(line string) string {
	runes := []rune(line)
	if len(runes) <= lineRunes+1 {
		return line
	}
	half := (lineRunes - len(clipMark)) / 2
	return string(runes[:half]) + clipMark + string(runes[len(runes)-half:])
}
