package tools

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"unicode/utf8"

	"sayso/tools/lines"
	"sayso/tools/workspace"
)

// maxCounted is how many bytes beyond a range are read just to count the file's lines.
const maxCounted = 256 << 20

type readFile struct{}

func (readFile) Definition() Definition {
	return Definition{
		Name:        "read_file",
		Effect:      Reads,
		Description: `Read a text file. Lines come as "12: text"; the numbers are not in the file.`,
		Parameters: json.RawMessage(`{"type":"object","properties":{"path":{"type":"string"},` +
			`"offset":{"type":"integer","description":"First line, from 1"},"limit":{"type":"integer","description":"Number of lines"}},"required":["path"]}`),
	}
}

func (readFile) Plan(env *Env, args Args) (Plan, error) {
	name, nameErr := filePath(args)
	offset, offsetErr := args.Int("offset", 1)
	limit, limitErr := args.Int("limit", 0)
	if err := cmp.Or(nameErr, offsetErr, limitErr); err != nil {
		return Plan{}, err
	}
	if offset < 0 {
		return Plan{}, Errorf("offset is a line number, from 1; it cannot be %d.", offset)
	}
	if limit <= 0 {
		limit = math.MaxInt
	}
	p, err := resolve(env, name)
	if err != nil {
		return Plan{}, err
	}
	run := func(ctx context.Context, _ func(string)) (Result, error) {
		return read(ctx, env, p, &excerpt{page: newPage(env), first: max(offset, 1), limit: limit})
	}
	return Plan{Path: p, Run: worded(run)}, nil
}

func read(ctx context.Context, env *Env, p workspace.Path, e *excerpt) (Result, error) {
	info, err := stat(env, p)
	switch {
	case err != nil:
		return Result{}, err
	case info.IsDir():
		return Result{}, Errorf("%s is a folder. Use list_files to see what is in it.", p.Name)
	case !info.Mode().IsRegular():
		return Result{}, Errorf("%s is a %s, which has no text to read. Leave it, or use bash with a timeout.", p.Name, workspace.Kind(info.Mode()))
	}
	f, err := env.Workspace.OpenFile(p)
	if err != nil {
		return Result{}, err
	}
	defer f.Close()
	// The hash comes from the same pass as the text, so that it is of the version shown.
	source, hash, editable := io.Reader(f), sha256.New(), info.Size() <= workspace.MaxFileSize
	if editable {
		source = io.TeeReader(f, hash)
	}
	var reader lines.Reader
	codec, err := reader.Reset(source, func() string { return env.Workspace.Charset(p.Name) })
	if err != nil {
		return Result{}, err
	}
	if codec.Binary() {
		output := fmt.Sprintf("%s is a binary file of %s, so it is not shown. Use bash (file, xxd, strings) to inspect it.", p.Name, byteSize(info.Size()))
		return Result{Output: output, Summary: "binary"}, nil
	}
	if err := e.collect(ctx, &reader); err != nil {
		return Result{}, err
	}
	result, err := e.result(p.Name, info.Size())
	if err == nil && editable {
		result.Hash = hex.EncodeToString(hash.Sum(nil))
	}
	return result, err
}

// excerpt gathers a range of lines while it counts them all.
type excerpt struct {
	page         *page
	first, limit int
	// total is the number of lines begun so far; with uncounted, there are more.
	total     int
	uncounted bool
	// closed is set once no more lines are taken, and overflowed if that was for lack of room.
	closed, overflowed bool
	hasStrays          bool
}

func (e *excerpt) collect(ctx context.Context, reader *lines.Reader) error {
	midLine := false
	for beyond := 0; ctx.Err() == nil; {
		block, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if e.closed || e.page.lines >= e.limit {
			if beyond += len(block); beyond > maxCounted {
				e.uncounted = true
				return nil
			}
		}
		fresh := block
		if midLine {
			_, fresh, _ = bytes.Cut(block, []byte{'\n'})
		}
		midLine = block[len(block)-1] != '\n'
		e.take(fresh)
	}
	return ctx.Err()
}

// take goes through a block that starts at the start of a line.
func (e *excerpt) take(block []byte) {
	number := e.total
	e.total += bytes.Count(block, []byte{'\n'})
	if len(block) > 0 && block[len(block)-1] != '\n' {
		e.total++
	}
	for !e.closed && e.total >= e.first && len(block) > 0 {
		var line []byte
		line, block, _ = bytes.Cut(block, []byte{'\n'})
		if number++; number < e.first {
			continue
		}
		text := clip(string(line[:min(len(line), (maxLineLength+1)*utf8.UTFMax)]), maxLineLength)
		e.overflowed = !e.page.add(strconv.Itoa(number) + ": " + valid(text))
		e.hasStrays = e.hasStrays || !utf8.ValidString(text)
		e.closed = e.overflowed || e.page.lines >= e.limit
	}
}

func (e *excerpt) result(name string, size int64) (Result, error) {
	if e.total == 0 {
		return Result{Output: name + " is empty.", Summary: "empty"}, nil
	}
	if e.first > e.total {
		return Result{}, Errorf("%s has only %s, so offset %d is past its end.", name, Count(e.total, "line"), e.first)
	}
	last, total := e.first+e.page.lines-1, strconv.Itoa(e.total)
	if e.uncounted {
		total = fmt.Sprintf("at least %d (%s)", e.total, byteSize(size))
	}
	if e.hasStrays {
		e.page.note("\ufffd stands for bytes that are not text in a known encoding. Edits keep them; .editorconfig's charset can name the encoding.")
	}
	switch {
	case e.overflowed:
		e.page.note("Lines %d-%d of %s, cut at %s. Go on with offset=%d.", e.first, last, total, e.page.limit(), last+1)
	case last < e.total:
		e.page.note("Lines %d-%d of %s. Go on with offset=%d.", e.first, last, total, last+1)
	}
	summary := Count(e.total, "line")
	if e.page.lines < e.total {
		summary = fmt.Sprintf("lines %d-%d", e.first, last)
	}
	return Result{Output: e.page.String(), Summary: summary}, nil
}
