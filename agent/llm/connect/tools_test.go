package connect_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"sayso/agent/llm"
	"sayso/agent/llm/connect"
	"sayso/agent/llm/scripted"
	"sayso/config"
)

func offering(schemas ...string) llm.Request {
	request := asking()
	request.Tools = slices.Clone(tools)
	for i, schema := range schemas {
		request.Tools = append(request.Tools, llm.ToolSpec{Name: fmt.Sprint("mcp__s__t", i), Description: "Does it.", Parameters: json.RawMessage(schema)})
	}
	return request
}

func TestOddSchemasAreReshaped(t *testing.T) {
	for schema, want := range map[string][]string{
		`{"type":"object","anyOf":[{"properties":{"id":{"type":"integer"}},"required":["id"]},{"properties":{"id":{"type":"string"},"tags":{"type":"array"}}}]}`: {
			`"properties":{"id":{"anyOf":[{"type":"integer"},{"type":"string"}]},"tags":{"items":{},"type":"array"}}`, `Does it.\n\nThe arguments must also match`, `\"required\":[\"id\"]`},
		`{"allOf":[{"$ref":"#/$defs/A"}],"$defs":{"A":{"properties":{"a":{"maximum":9007199254740993}}}}}`:                    {`}}}},"properties":{"a":{"maximum":9007199254740993}},"type":"object"}`},
		`{"type":"object","properties":{"a":{}},"oneOf":[{"required":["a"]},true],"not":{"required":["b"]},"enum":[{"a":1}]}`: {`{"properties":{"a":{}},"type":"object"}`},
		`{"type":"object","properties":{"a":{"anyOf":[{"type":"array","items":{"type":["null","array"]}}]}}}`:                 {`{"items":{},"type":["null","array"]}`},
		`{"type":"object","properties":{"a":{"$ref":"#/$defs/A","description":"mine"}},"$defs":{"A":{"type":"object","description":"its",` +
			`"properties":{"next":{"$ref":"#/$defs/A","description":"again"}}}}}`: {`"a":{"description":"mine","properties":{"next":{"$ref":"#/$defs/A"}},"type":"object"}`},
		// Keywords are only that in a schema's own place, and what needs no change keeps its order.
		`{"type":"object","properties":{"not":{"default":{"type":"array"}},"$ref":{"type":"string"},"anyOf":{}}}`: {
			`{"type":"object","properties":{"not":{"default":{"type":"array"}},"$ref":{"type":"string"},"anyOf":{}}}`, "!must also"},
	} {
		eachAPI(t, func(t *testing.T, api string) {
			server, e := serve(t, api)
			mustStream(t, connect.New(e, nil), offering(schema))
			holds(t, string(lastRequest(server).Body), want...)
		})
	}
}

func TestToolsBeyondTheServersLimitAreLeftOut(t *testing.T) {
	request := offering(slices.Repeat([]string{`{"type":"object"}`}, 151)...)
	server, err := scripted.Start()
	equal(t, "error", err, nil)
	defer server.Close()
	client := connect.New(config.Endpoint{BaseURL: server.URL(), Model: "m"}, nil)
	holds(t, fmt.Sprint(mustStream(t, client, request).Notices), "only 128 tools", "last 25", "mcp__s__t126", "mcp__s__t150", "--deny")
	equal(t, "notices the next time", len(mustStream(t, client, request).Notices), 0)
	equal(t, "requests refused", len(server.Refused()), 1)
	holds(t, fmt.Sprint(lastRequest(server).Tools), "[read list mcp__s__t0 ", " mcp__s__t125]")

	for said, want := range map[string]int{
		"'tools' : maximum number of items is 128":                                          128,
		"Maximum tools limit reached. 153 tools have been provided but the maximum is 100.": 100,
		"You may not include more than 64 tools in your request.":                           64,
		"tools: List should have at most 128 items after validation, not 153":               128,
	} {
		server, e := serve(t, config.APIResponses, scripted.Reply{Status: 400, Text: said})
		mustStream(t, connect.New(e, nil), request)
		equal(t, said, len(lastRequest(server).Tools), want)
	}
}

func TestAToolThatIsStillRefusedIsLeftOut(t *testing.T) {
	request := offering(`{"type":"object"}`, `{"type":"object","properties":{"When":{"pattern":"(?<=x)"}}}`, `{"type":"object"}`)
	for _, said := range []string{
		"Invalid schema for function 'mcp__s__t1': '(?<=x)' is not a 'regex'.",
		"tools.3.custom.input_schema: JSON schema is invalid.",
		"tools.function.parameters is not a valid moonshot flavored json schema, details: <At path 'properties.When': invalid pattern>",
	} {
		server, e := serve(t, config.APIChat, scripted.Reply{Status: 400, Text: said})
		holds(t, fmt.Sprint(mustStream(t, connect.New(e, nil), request).Notices), "mcp__s__t1 is left out")
		equal(t, said, fmt.Sprint(lastRequest(server).Tools), "[read list mcp__s__t0 mcp__s__t2]")
	}
	for _, said := range []string{
		"Invalid schema for function 'read'.",
		"tools.1.custom.input_schema: JSON schema is invalid.",
		"Invalid 'tools[2].function.description': string too long. Expected a string with maximum length 3, but got 8.",
	} {
		_, e := serve(t, config.APIChat, scripted.Reply{Status: 400, Text: said})
		_, _, err := stream(t, connect.New(e, nil), request)
		holds(t, faultOf(t, err, llm.Refused).Error(), said[:20])
	}
}
