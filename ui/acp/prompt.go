package acp

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	sdk "github.com/coder/acp-go-sdk"

	"sayso/agent/event"
	"sayso/agent/llm"
	"sayso/diffview/diff"
	"sayso/ui/composer"
)

// understand returns the command that the editor's blocks stand for. It touches none of the session's state.
func (s *session) understand(blocks []sdk.ContentBlock) (event.Command, error) {
	var prompt event.Prompt
	for i, block := range blocks {
		var err error
		switch {
		case block.Text != nil:
			separator := " "
			if i > 0 && blocks[i-1].Text != nil {
				separator = "\n"
			}
			prompt.Text = join(prompt.Text, separator, block.Text.Text)
			prompt.Mentions = withMentions(prompt.Mentions, block.Text.Text)
		case block.ResourceLink != nil:
			s.addLink(&prompt, block.ResourceLink)
		case block.Resource != nil:
			err = s.addResource(&prompt, block.Resource.Resource)
		case block.Image != nil:
			err = addImage(&prompt, block.Image.Data)
		default:
			err = errors.New("sayso takes text, files and images, and the prompt holds something else, such as audio")
		}
		if err != nil {
			return nil, err
		}
	}
	if strings.TrimSpace(prompt.Text) == "" && len(prompt.Attachments) == 0 {
		return nil, errors.New("the prompt is empty")
	}
	return s.expand(prompt)
}

// join puts a separator between two pieces of a prompt that would run together.
func join(text, separator, more string) string {
	last, _ := utf8.DecodeLastRuneInString(text)
	first, _ := utf8.DecodeRuneInString(more)
	if text == "" || more == "" || unicode.IsSpace(last) || unicode.IsSpace(first) {
		return text + more
	}
	return text + separator + more
}

func withMentions(mentions []string, text string) []string {
	for _, mention := range composer.Mentions(text) {
		if !slices.Contains(mentions, mention) {
			mentions = append(mentions, mention)
		}
	}
	return mentions
}

// addLink has the agent attach a file, within its usual bounds. Any other link is only text.
func (s *session) addLink(prompt *event.Prompt, link *sdk.ContentBlockResourceLink) {
	name, lines := s.fileOf(link.Uri)
	if name == "" {
		prompt.Text = join(prompt.Text, " ", fmt.Sprintf("[%s](%s)", link.Name, link.Uri))
		return
	}
	prompt.Text = join(prompt.Text, " ", "@"+name+lines)
	if !slices.Contains(prompt.Mentions, name+lines) {
		prompt.Mentions = append(prompt.Mentions, name+lines)
	}
}

// addResource attaches content that the editor has read, which may be a buffer that is not saved.
func (s *session) addResource(prompt *event.Prompt, resource sdk.EmbeddedResourceResource) error {
	var uri string
	var data []byte
	var err error
	switch text, blob := resource.TextResourceContents, resource.BlobResourceContents; {
	case text != nil:
		uri, data = text.Uri, []byte(text.Text)
	case blob != nil:
		uri = blob.Uri
		if data, err = base64.StdEncoding.DecodeString(blob.Blob); err != nil {
			return fmt.Errorf("%s is not valid base64: %w", uri, err)
		}
	}
	name, lines := s.fileOf(uri)
	if path, err := s.Workspace.Resolve(name); name != "" && err == nil && s.Denied(path) {
		return fmt.Errorf("a deny rule covers %s, so nothing was sent: take it out of the prompt", name)
	}
	name = cmp.Or(name+lines, uri)
	prompt.Text = join(prompt.Text, " ", "@"+name)
	content := decode(diff.File{Data: data}, "")
	if content.codec.Binary() {
		return attachImage(prompt, name, data)
	}
	part := llm.Part{Type: llm.TextPart, Text: fmt.Sprintf("\n\nAttached, %s, as the editor has it:\n%s", name, content.text)}
	prompt.Attachments = append(prompt.Attachments, event.Attachment{Name: name, Part: part})
	return nil
}

func addImage(prompt *event.Prompt, encoded string) error {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return fmt.Errorf("the image is not valid base64: %w", err)
	}
	return attachImage(prompt, "the image", data)
}

// attachImage goes by the content, as servers refuse an image whose stated type is wrong.
func attachImage(prompt *event.Prompt, name string, data []byte) error {
	mediaType := http.DetectContentType(data)
	if !slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, mediaType) {
		return fmt.Errorf("%s cannot be attached: sayso takes text, and PNG, JPEG, GIF and WebP images", name)
	}
	if len(data) > event.LargestImage {
		return fmt.Errorf("%s is over the limit of %d MB: scale it down", name, event.LargestImage>>20)
	}
	part := llm.Part{Type: llm.ImagePart, Image: &llm.Image{MediaType: mediaType, Data: data}}
	prompt.Attachments = append(prompt.Attachments, event.Attachment{Name: name, Part: part})
	return nil
}

// fileOf returns the file that a URI names, if it names one, and its lines as ":from-to".
func (s *session) fileOf(uri string) (name, lines string) {
	parsed, err := url.Parse(uri)
	switch {
	case err == nil && parsed.Scheme == "file" && (parsed.Host == "" || parsed.Host == "localhost"):
		name, lines = parsed.Path, lineRange(parsed.Fragment)
	case strings.HasPrefix(uri, "file://") || filepath.IsAbs(uri):
		name = strings.TrimPrefix(uri, "file://") // some editors do not encode the path
	}
	if name == "" {
		return "", ""
	}
	if drive := filepath.FromSlash(name[1:]); filepath.VolumeName(drive) != "" {
		name = drive // from /C:/dir
	}
	if relative, err := filepath.Rel(s.dir, name); err == nil && filepath.IsLocal(relative) {
		name = relative
	}
	return filepath.ToSlash(name), lines
}

// lineRange reads the fragments that editors use: L5, L5:9, L5-9 and L5-L9.
func lineRange(fragment string) string {
	numbers := strings.FieldsFunc(fragment, func(r rune) bool { return r == 'L' || r == ':' || r == '-' })
	if !strings.HasPrefix(fragment, "L") || len(numbers) == 0 || len(numbers) > 2 || strings.Trim(strings.Join(numbers, ""), "0123456789") != "" {
		return ""
	}
	return ":" + strings.Join(numbers, "-")
}
