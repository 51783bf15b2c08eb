package tools

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"

	"sayso/tools/blob"
	"sayso/tools/lines"
	"sayso/tools/notebook"
	"sayso/tools/workspace"
)

// maxImage is the most bytes that the strictest server takes in one image.
const maxImage = 5 << 20

type readFile struct{}

func (readFile) Definition() Definition {
	return Definition{
		Name:        "read_file",
		Effect:      Reads,
		Description: `Read a text file, image or notebook. Lines come as "12: text"; the numbers are not in the file.`,
		Parameters: json.RawMessage(`{"type":"object","properties":{"path":{"type":"string"},"offset":{"type":"integer","description":"First line, from 1"},` +
			`"limit":{"type":"integer","description":"Lines"},"column":{"type":"integer","description":"To read on in a cut line"}},"required":["path"]}`),
	}
}

func (readFile) Plan(env *Env, args Args) (Plan, error) {
	name, nameErr := filePath(args)
	wanted, spanErr := spanOf(args)
	if err := cmp.Or(nameErr, spanErr); err != nil {
		return Plan{}, err
	}
	p, err := resolve(env, name)
	if err != nil {
		return Plan{}, err
	}
	run := func(ctx context.Context, _ func(string)) (Result, error) { return read(ctx, env, p, wanted) }
	return Plan{Path: p, Saved: env.spool().Holds(p.Abs), Run: run}, nil
}

func read(ctx context.Context, env *Env, p workspace.Path, wanted span) (Result, error) {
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
	editable := info.Size() <= workspace.MaxFileSize
	if editable && notebook.Named(p.Name) {
		data, err := io.ReadAll(io.LimitReader(f, workspace.MaxFileSize))
		if err != nil {
			return Result{}, err
		}
		return readContent(ctx, env, p, data, wanted)
	}
	// The hash comes from the same pass as the text, so that it is of the version shown.
	source := io.Reader(f)
	hash := sha256.New()
	if editable {
		source = io.TeeReader(f, hash)
	}
	result, isText, err := readText(ctx, env, p, source, info.Size(), wanted)
	if err == nil && !isText {
		return readBinary(p, f, info.Size())
	}
	if err == nil && editable {
		result.Hash = hex.EncodeToString(hash.Sum(nil))
	}
	return result, err
}

// readContent is read for a text file whose bytes are at hand.
func readContent(ctx context.Context, env *Env, p workspace.Path, data []byte, wanted span) (result Result, err error) {
	if book, ok := asNotebook(p, data); ok {
		e := newExcerpt(env, wanted)
		if err = e.collectText(ctx, book.Text()); err == nil {
			result, err = e.result(p.Name, int64(len(data)))
		}
	} else {
		var isText bool
		if result, isText, err = readText(ctx, env, p, bytes.NewReader(data), int64(len(data)), wanted); err == nil && !isText {
			err = Errorf("%s is a binary file, so it is not shown.", p.Name)
		}
	}
	if err == nil {
		result.Hash = blob.Hash(data)
	}
	return result, err
}

func asNotebook(p workspace.Path, data []byte) (*notebook.Notebook, bool) {
	if !notebook.Named(p.Name) {
		return nil, false
	}
	return notebook.Parse(data)
}

func readText(ctx context.Context, env *Env, p workspace.Path, source io.Reader, size int64, wanted span) (result Result, isText bool, err error) {
	reader := lines.Reader{ShortParts: true}
	codec, err := reader.Reset(source, func() string { return env.Workspace.Charset(p.Name) })
	if err != nil || codec.Binary() {
		return Result{}, false, err
	}
	e := newExcerpt(env, wanted)
	if err = e.collect(ctx, &reader); err == nil {
		result, err = e.result(p.Name, size)
	}
	return result, true, err
}

// readBinary gives an image as it is, and only describes anything else.
func readBinary(p workspace.Path, f *os.File, size int64) (Result, error) {
	head := make([]byte, 512)
	n, _ := f.ReadAt(head, 0) // A short file has a short head.
	mediaType := http.DetectContentType(head[:n])
	switch {
	case !slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, mediaType):
		output := fmt.Sprintf("%s is a binary file of %s, so it is not shown. Use bash (file, xxd, strings) to inspect it.", p.Name, byteSize(size))
		return Result{Output: output, Summary: "binary"}, nil
	case size > maxImage:
		return Result{}, Errorf("%s is an image of %s, over the limit of %s. Make a smaller copy with bash, and read that.", p.Name, byteSize(size), byteSize(maxImage))
	}
	data := make([]byte, size)
	if _, err := f.ReadAt(data, 0); err != nil {
		return Result{}, fmt.Errorf("cannot read %s: %w", p.Name, err)
	}
	return Result{
		Output:  fmt.Sprintf("%s is an image (%s, %s).", p.Name, mediaType, byteSize(size)),
		Summary: "image",
		Image:   &Image{MediaType: mediaType, Data: data},
	}, nil
}
