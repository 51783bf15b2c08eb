package loop

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sayso/agent/event"
	"sayso/agent/llm"
	"sayso/tools"
	"sayso/tools/workspace"
)

// attach reads the files that a prompt mentions. The user named them, so only a deny rule holds one back.
func (t *turn) attach(ctx context.Context, mentions []string) (attachments []event.Attachment) {
	if len(mentions) == 0 {
		return nil
	}
	rules := t.Gate.Policy()
	env := t.Gate.Env(rules)
	env.Readable = func(path workspace.Path) bool { return !rules.Denied(path) }
	for _, mention := range mentions {
		part, err := readMention(ctx, env, mention)
		switch {
		case errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(mention, "./"):
			// It is a handle or a decorator, not a file.
		case err != nil:
			t.Log.Warn("@%s was not attached: %v", mention, strings.TrimPrefix(err.Error(), "[tool] "))
		default:
			attachments = append(attachments, event.Attachment{Name: mention, Part: part})
		}
	}
	return attachments
}

// mentionArgs are the arguments of the tool that reads a mention.
type mentionArgs struct {
	Path   string `json:"path"`
	Offset int    `json:"offset,omitempty"`
	Limit  int    `json:"limit,omitempty"`
}

// parseMention splits "path", "path:12" or "path:12-20".
func parseMention(mention string) mentionArgs {
	colon := strings.LastIndexByte(mention, ':')
	from, to, isRange := strings.Cut(mention[colon+1:], "-")
	if !isRange {
		to = from
	}
	first, _ := strconv.Atoi(from)
	last, _ := strconv.Atoi(to)
	if colon < 0 || first < 1 || last < first {
		return mentionArgs{Path: mention}
	}
	return mentionArgs{Path: mention[:colon], Offset: first, Limit: last - first + 1}
}

func readMention(ctx context.Context, env *tools.Env, mention string) (llm.Part, error) {
	args := parseMention(mention)
	path, err := env.Workspace.Resolve(env.Workspace.Respell(args.Path))
	// A screenshot is seldom inside the project. A link of the project's that leads out is another matter.
	if outside, ok := errors.AsType[*workspace.BoundaryError](err); ok && isImage(args.Path) && (!filepath.IsLocal(args.Path) || args.Path[0] == '~') {
		return readImage(outside.Path)
	}
	if err != nil {
		return llm.Part{}, err
	}
	if !env.Readable(path) {
		return llm.Part{}, errors.New("a deny rule covers it")
	}
	info, err := env.Workspace.Stat(path)
	if err != nil {
		return llm.Part{}, err
	}
	name := "read_file"
	if info.IsDir() {
		name = "list_files"
	} else if isImage(path.Name) {
		return readImage(path.Abs)
	}
	output, err := callTool(ctx, env, name, args)
	return llm.Part{Type: llm.TextPart, Text: fmt.Sprintf("\n\nAttached, %s:\n%s", mention, output)}, err
}

// callTool reads as the model would, with the same limits and encodings.
func callTool(ctx context.Context, env *tools.Env, name string, arguments mentionArgs) (string, error) {
	tool, err := tools.Builtin().Find(name)
	if err != nil {
		return "", err
	}
	raw, err := json.Marshal(arguments)
	if err != nil {
		return "", err
	}
	args, err := tools.ParseArgs(raw)
	if err != nil {
		return "", err
	}
	plan, err := tool.Plan(env, args)
	if err != nil {
		return "", err
	}
	result, err := plan.Run(ctx, func(string) {})
	return result.Output, err
}

func isImage(name string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp"}, strings.ToLower(filepath.Ext(name)))
}

func readImage(path string) (llm.Part, error) {
	if info, err := os.Stat(path); err != nil {
		return llm.Part{}, err
	} else if !info.Mode().IsRegular() || info.Size() > event.LargestImage {
		return llm.Part{}, fmt.Errorf("an image must be a file of at most %d MB: scale it down", event.LargestImage>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return llm.Part{}, err
	}
	mediaType := http.DetectContentType(data)
	if !strings.HasPrefix(mediaType, "image/") {
		return llm.Part{}, errors.New("it does not hold a PNG, JPEG, GIF or WebP image")
	}
	return llm.Part{Type: llm.ImagePart, Image: &llm.Image{MediaType: mediaType, Data: data}}, nil
}
