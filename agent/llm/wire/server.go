package wire

import (
	"bytes"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"sayso/agent/llm"
	"sayso/config"
)

const (
	anthropicVersion = "2023-06-01"
	maxErrorBytes    = 64 << 10
)

// Server is the way to one endpoint. It alone handles the key.
type Server struct {
	endpoint config.Endpoint
	base     url.URL
	// address is the base URL without its query, which may hold a secret.
	address string
	http    *http.Client
	secrets *strings.Replacer
	debug   io.Writer

	// needsV1 is set once the base URL has turned out to lack its /v1.
	needsV1  atomic.Bool
	answered atomic.Bool
	stalls   atomic.Int32
}

// NewServer returns a server that records its traffic in debug, unless that is nil. It does no I/O.
func NewServer(e config.Endpoint, debug io.Writer) *Server {
	if known, ok := config.ProviderAt(e.BaseURL); ok && e.Quirks == (config.Quirks{}) {
		e.Quirks = known.Quirks
	}
	e.Key = strings.TrimSpace(e.Key)
	s := &Server{endpoint: e, debug: debug, http: &http.Client{CheckRedirect: sameServerOnly}}
	// An address that does not parse stays empty, and the first request says so.
	if base, err := url.Parse(e.BaseURL); err == nil {
		s.base = *base
		s.base.Path = strings.TrimRight(base.Path, "/")
	}
	s.address = publicAddress(&s.base)
	s.secrets = secretsOf(e, &s.base)
	return s
}

// sameServerOnly keeps the key and the conversation from following a redirect elsewhere.
// Go's own rule would pass x-api-key to any host, and Authorization to any port or subdomain.
func sameServerOnly(next *http.Request, via []*http.Request) error {
	first := via[0]
	if len(via) > 5 || next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host || next.Method != first.Method {
		return http.ErrUseLastResponse
	}
	return nil
}

// do sends a request with the key and the user's headers, and gives read the body to close.
// A status outside 2xx is a *serverError.
func (s *Server) do(request *http.Request, body []byte, read func(io.ReadCloser) error) error {
	if s.base.Host == "" {
		return &llm.Error{Kind: llm.WrongAddress, Cause: "the base URL is not a web address", Hint: "Give one such as http://localhost:11434/v1."}
	}
	if body != nil {
		request.ContentLength = int64(len(body))
		request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
		request.Body, _ = request.GetBody()
	}
	s.authorise(request.Header)
	s.log("> %s %s\n%s", request.Method, publicAddress(request.URL), body)
	response, err := s.http.Do(request)
	if err != nil {
		return err
	}
	s.log("< %s %s", response.Status, response.Header.Get("Content-Type"))
	if response.StatusCode < http.StatusMultipleChoices {
		return read(response.Body)
	}
	defer response.Body.Close()
	said, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBytes)) // The status alone will do.
	s.log("< %s", said)
	return &serverError{status: response.StatusCode, header: response.Header, body: said}
}

func (s *Server) authorise(header http.Header) {
	e := s.endpoint
	header.Set("User-Agent", "sayso")
	if e.API == config.APIAnthropic {
		header.Set("anthropic-version", anthropicVersion)
	}
	switch {
	case e.Key == "":
	case e.Quirks.KeyHeader != "":
		header.Set(e.Quirks.KeyHeader, e.Key)
	case e.API == config.APIAnthropic:
		header.Set("x-api-key", e.Key)
	default:
		header.Set("Authorization", "Bearer "+e.Key)
	}
	for name, value := range e.Headers {
		header.Set(name, value)
	}
}

// send puts a request that has only a path below the base URL. If the API is not found there it tries
// once more with /v1 added: leaving that off is the commonest slip in a base URL.
func (s *Server) send(template *http.Request, body []byte, read func(io.ReadCloser) error) error {
	if template.URL.IsAbs() {
		return s.do(template, body, read)
	}
	try := func(base url.URL) error {
		request := template.Clone(template.Context())
		request.URL = below(base, template.URL)
		return s.do(request, body, read)
	}
	longer := s.base
	longer.Path += "/v1"
	if s.needsV1.Load() {
		return try(longer)
	}
	err := try(s.base)
	if !s.misaddressed(err) || strings.HasSuffix(s.base.Path, "/v1") {
		return err
	}
	second := try(longer)
	if s.misaddressed(second) {
		return err
	}
	s.needsV1.Store(second == nil)
	return second
}

func (s *Server) misaddressed(err error) bool {
	return err != nil && s.describe(err).Kind == llm.WrongAddress
}

// below adds a path, which may have a query, to a base URL, which may have one too.
func below(base url.URL, path *url.URL) *url.URL {
	base.Path += path.Path
	base.RawQuery = strings.Trim(base.RawQuery+"&"+path.RawQuery, "&")
	return &base
}
