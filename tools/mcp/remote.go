package mcp

import (
	"context"
	"errors"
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
	// Without the standing stream, an idle session holds no request open.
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
	return http.DefaultTransport.RoundTrip(request)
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
	text := strings.Join(words, " ")
	return strings.ToValidUTF8(text[:min(len(text), maxQuote)], "")
}
