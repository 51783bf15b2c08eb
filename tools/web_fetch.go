package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"sayso/tools/web"
)

type webFetch struct{}

func (webFetch) Definition() Definition {
	return Definition{
		Name:        "web_fetch",
		Effect:      Fetches,
		Description: "Get a web page as text.",
		Parameters:  json.RawMessage(`{"type":"object","properties":{"url":{"type":"string"},"offset":{"type":"integer"}},"required":["url"]}`),
	}
}

func (webFetch) Plan(env *Env, args Args) (Plan, error) {
	address, addressErr := args.String("url")
	wanted, spanErr := spanOf(args)
	if err := cmp.Or(addressErr, spanErr); err != nil {
		return Plan{}, err
	}
	if method, _ := args.Text("method"); method != "" && method != http.MethodGet {
		return Plan{}, Errorf(`web_fetch has no argument "method": it only gets pages. Use bash for other requests.`)
	}
	u, err := web.ParseURL(address)
	if err != nil {
		return Plan{}, Errorf("%v.", err)
	}
	run := func(ctx context.Context, _ func(string)) (Result, error) {
		if env.MayFetch == nil {
			return Result{}, &Error{PermissionError, "Pages cannot be fetched here."}
		}
		fetched, err := web.System().Fetch(ctx, u, env.MayFetch)
		if err != nil {
			return Result{}, err
		}
		heading := ""
		if fetched.URL != u {
			heading = fmt.Sprintf("[Redirected to %.200s]\n", fetched.URL)
		}
		if fetched.Status >= http.StatusMultipleChoices {
			heading += fmt.Sprintf("[The server answered %d %s]\n", fetched.Status, http.StatusText(fetched.Status))
		}
		e := newExcerpt(env, wanted)
		e.plain = true
		e.page.text.WriteString(heading)
		if err := e.collectText(ctx, fetched.Text); err != nil {
			return Result{}, err
		}
		result, err := e.result("The page", 0)
		if e.total == 0 {
			result.Output = heading + result.Output
		}
		if result.Unsuccessful = fetched.Status >= http.StatusMultipleChoices; result.Unsuccessful {
			result.Summary = fmt.Sprint("status ", fetched.Status)
		}
		return result, err
	}
	return Plan{URL: u, Run: run}, nil
}
