package wire

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"

	"sayso/config"
)

const lookupTimeout = 20 * time.Second

// Models returns the server's models, and their entries as JSON for the fields that are its own.
func (s *Server) Models(ctx context.Context) (models []openai.Model, entries gjson.Result, err error) {
	list, err := doer(func(request *http.Request) (*http.Response, error) {
		if s.endpoint.API == config.APIAnthropic {
			request.URL.RawQuery = "limit=1000"
		}
		page, err := s.get(request)
		if page.IsArray() { // Some servers send the list bare.
			page = gjson.Parse(`{"data":` + page.Raw + "}")
		}
		entries = page.Get("data")
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(page.Raw))}, err
	}).client().ListModels(ctx)
	return list.Models, entries, ignoreTypes(err)
}

// Beside returns the JSON at a path beside the base URL's /v1, where local servers keep their own API.
// It is empty if the server has no such page.
func (s *Server) Beside(ctx context.Context, path string) gjson.Result {
	root := s.base
	root.Path = strings.TrimSuffix(root.Path, "/v1")
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, path, nil)
	if err != nil {
		return gjson.Result{}
	}
	request.URL = below(root, request.URL)
	page, _ := s.get(request)
	return page
}

func (s *Server) get(request *http.Request) (page gjson.Result, err error) {
	ctx := request.Context()
	limited, cancel := context.WithTimeoutCause(ctx, lookupTimeout, &stallError{lookupTimeout})
	defer cancel()
	err = s.send(request.WithContext(limited), nil, func(response io.ReadCloser) error {
		defer response.Close()
		body, err := io.ReadAll(io.LimitReader(response, maxReplyBytes))
		if err = cmp.Or(err, errorIn(body)); err != nil {
			return err
		}
		if !json.Valid(body) {
			return &foreignError{body}
		}
		page = gjson.ParseBytes(body)
		return nil
	})
	if err == nil || ctx.Err() != nil {
		return page, ctx.Err()
	}
	return page, s.explain(cmp.Or(context.Cause(limited), err))
}
