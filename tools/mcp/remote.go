package mcp

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/config"
)

// remote is a streamable HTTP server.
type remote struct {
	url     *url.URL
	headers map[string]string
	// life ends every request that is still open when the link does.
	life context.Context
	stop context.CancelFunc
}

func newRemote(c config.MCPServer) (*remote, error) {
	address, err := url.Parse(c.URL)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" {
		return nil, errors.New("its url must be an address that starts with http:// or https://")
	}
	r := &remote{url: address, headers: c.Headers}
	r.life, r.stop = context.WithCancel(context.Background())
	return r, nil
}

func (r *remote) transport() sdk.Transport {
	// With the standing stream, the SDK would wait for its headers before all else, and
	// end the session once a proxy had cut the idle stream a few times.
	return &sdk.StreamableClientTransport{Endpoint: r.url.String(), HTTPClient: &http.Client{Transport: r}, DisableStandaloneSSE: true}
}

// RoundTrip adds the configured headers, which a redirect must not carry to another server.
func (r *remote) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(request.Context())
	unhook := context.AfterFunc(r.life, cancel)
	context.AfterFunc(ctx, func() { unhook() })
	request = request.Clone(ctx)
	if request.URL.Scheme == r.url.Scheme && request.URL.Host == r.url.Host {
		for name, value := range r.headers {
			request.Header.Set(name, strings.TrimSpace(value))
		}
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err == nil && forgotSession(response) {
		response.Body.Close()
		return nil, errSessionLost
	}
	return response, err
}

var errSessionLost = errors.New("it does not know the session")

// forgotSession reports whether a message was turned away unread. The specification has 404
// for that; servers made after the reference one answer 400, and name the session.
func forgotSession(response *http.Response) bool {
	if response.Request.Method != http.MethodPost || response.Request.Header.Get("Mcp-Session-Id") == "" {
		return false
	}
	if response.StatusCode != http.StatusBadRequest {
		return response.StatusCode == http.StatusNotFound
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // What came is enough for an error.
	response.Body.Close()
	response.Body = io.NopCloser(bytes.NewReader(body))
	return bytes.Contains(bytes.ToLower(body), []byte("session"))
}

func (r *remote) end() { r.stop() }

func (r *remote) explain(err error) string {
	text := describe(err)
	if strings.Contains(text, "Unauthorized") || strings.Contains(text, "Forbidden") {
		text += "; check its headers in the settings"
	}
	return text
}

// describe words an error without the address that a failed request quotes, which may hold a key.
func describe(err error) string {
	var words []string
	for word := range strings.FieldsSeq(oneLine(err.Error())) {
		if address, err := url.Parse(strings.Trim(word, `":`)); err == nil && address.Host != "" {
			word = address.Host + ":"
		}
		words = append(words, word)
	}
	return head(strings.Join(words, " "), maxQuote)
}
