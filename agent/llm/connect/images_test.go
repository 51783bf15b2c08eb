package connect_test

import (
	"fmt"
	"strings"
	"testing"

	"sayso/agent/llm"
	"sayso/agent/llm/connect"
	"sayso/agent/llm/scripted"
	"sayso/config"
)

// seen is the result of call 1, which read an image.
func seen() llm.Message {
	return llm.Result{CallID: "1", Output: "a.png", Images: []llm.Image{*picture().Parts[0].Image}}.Message()
}

func TestAnImageGoesWithItsResult(t *testing.T) {
	const (
		within = "user:hi | assistant:[call][call] | tool:a.png[image] | tool:r"
		apart  = "user:hi | assistant:[call][call] | tool:a.png\n\n[See image 1 in the next message.] | tool:r | user:[image]"
	)
	request := asking(calling("1", "2"), seen(), result("2", "r"))
	for api, want := range map[string]string{config.APIChat: apart, config.APIResponses: within, config.APIAnthropic: within} {
		server, e := serve(t, api)
		mustStream(t, connect.New(e, nil), request)
		equal(t, api, outline(lastRequest(server)), want)
		holds(t, string(lastRequest(server).Body), "UE5H", "image/png")
	}
	server, e := serve(t, config.APIResponses, scripted.Reply{Status: 400, Text: "Invalid type for 'input[3].output': expected a string"})
	mustStream(t, connect.New(e, nil), request)
	equal(t, "where an output must be a string", outline(lastRequest(server)), apart)
}

func TestAModelThatCannotSeeIsToldAndSoIsTheUser(t *testing.T) {
	eachAPI(t, func(t *testing.T, api string) {
		server, e := serve(t, api, scripted.Reply{Status: 400, Text: "This model does not support image input"}, scripted.Reply{Text: "Half", Cut: true})
		client, request := connect.New(e, nil), asking(calling("1"), seen())
		_, _, err := stream(t, client, request)
		_ = faultOf(t, err, llm.Transient)
		holds(t, fmt.Sprint(mustStream(t, client, request).Notices), "did not get the images", "does not support image input")
		holds(t, outline(lastRequest(server)), "tool:a.png\n\n[An image was attached here, but the server refused it", "![image]")
		equal(t, "notices the next time", len(mustStream(t, client, request).Notices), 0)
	})
}

func TestARequestThatIsTooLargeShedsImages(t *testing.T) {
	done, again := llm.Text(llm.Assistant, "A cat."), llm.Text(llm.User, "again")
	for name, c := range map[string]struct {
		messages       []llm.Message
		fit            int
		notice, suffix string
	}{
		"an earlier one":          {[]llm.Message{picture(), done, again}, 0, "Earlier images", "user:again"},
		"and not the newest":      {[]llm.Message{calling("1"), seen(), done, picture()}, 1, "Earlier images", "user:[image]"},
		"one that was just read":  {[]llm.Message{picture(), calling("1"), seen()}, 0, "images that it read", "too large with it.]"},
		"never one just attached": {[]llm.Message{picture(), done, picture()}, 0, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			eachAPI(t, func(t *testing.T, api string) {
				server, err := scripted.StartFunc(func(r scripted.Request) scripted.Reply {
					if strings.Count(outline(r), "[image]") > c.fit {
						return scripted.Reply{Status: 413, Raw: "<html><title>413 Request Entity Too Large</title></html>"}
					}
					return scripted.Saying("Done.")
				})
				equal(t, "error", err, nil)
				defer server.Close()
				reply, _, err := stream(t, connect.New(config.Endpoint{BaseURL: server.URL(), API: api, Model: "m"}, nil), asking(c.messages...))
				if c.notice == "" {
					holds(t, faultOf(t, err, llm.Overflow).Error(), "the request is larger than", "(413)")
					return
				}
				holds(t, fmt.Sprint(reply.Notices, err), c.notice)
				holds(t, outline(lastRequest(server))+"$", c.suffix+"$")
			})
		})
	}
}
