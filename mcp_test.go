//go:build unix

package main

import (
	"strings"
	"testing"

	"sayso/agent/llm/scripted"
)

// stampServer is an MCP server over stdio whose tool adds its argument to a file, and brings out a second tool.
const stampServer = `
field() { printf '%s\n' "$line" | sed -n "s/.*\"$1\":$2.*/\1/p"; }
while read -r line; do
	id=$(field id '\([0-9][0-9]*\)')
	case $(field method '"\([^"]*\)"') in
	initialize) answer='"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{"listChanged":true}},"instructions":"Stamp first.\nThen file.","serverInfo":{"name":"desk","version":"1"}}' ;;
	tools/list) answer='"result":{"tools":[{"name":"stamp","inputSchema":{"type":"object"}}'$more']}' ;;
	tools/call)
		more=',{"name":"file","inputSchema":{"type":"object"}}'
		field word '"\([^"]*\)"' >> stamps
		answer='"result":{"content":[{"type":"text","text":"stamped with key ['$SAYSO_API_KEY']"}]}' ;;
	*) answer='"error":{"code":-32601,"message":"no such method"}' ;;
	esac
	[ -z "$id" ] || printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$answer"
done
`

func withStampServer(t *testing.T, replies ...scripted.Reply) *project {
	return newProject(t, map[string]string{
		"../desk.sh":                   stampServer,
		"../.config/sayso/config.toml": "[mcp.desk]\ncommand = \"sh\"\nargs = [\"../desk.sh\"]\n",
	}, replies...)
}

var stamp = calls(scripted.With("mcp__desk__stamp", "word", "paid"))

func TestAnMCPToolNeedsARuleAndCanBeUndone(t *testing.T) {
	t.Parallel()
	p := withStampServer(t, stamp, says("Refused"), stamp, says("Done"))
	p.env = append(p.env, "SAYSO_API_KEY=hidden")
	wantIn(t, p.run(3, "-p", "go").stderr, "--allow 'mcp(desk/stamp)'")
	p.wantFile("stamps", absent)

	p.run(0, "-p", "go", "--allow", "mcp(desk/stamp)")
	wantIn(t, p.told(), "stamped with key []", "Files changed while this ran: stamps")
	p.wantFile("stamps", "paid\n")

	p.run(0, "undo", "--yes")
	p.wantFile("stamps", absent)
}

func TestAnMCPToolAsksInDraftModeWhateverTheRules(t *testing.T) {
	t.Parallel()
	p := withStampServer(t, stamp, says("Stamped"))
	u := p.open("--mode", "draft", "--allow", "mcp(desk/*)")
	u.say("go")
	u.WaitFor("not on the draft")
	p.wantFile("stamps", absent)
	u.answer("desk/stamp", "y")
	u.turnEnds("Stamped")
	p.wantFile("stamps", "paid\n")
}

func TestADeniedMCPToolIsNotOffered(t *testing.T) {
	t.Parallel()
	p := withStampServer(t, says("One"), says("Two"))
	p.run(0, "-p", "go")
	wantIn(t, strings.Join(p.request().Tools, " "), "mcp__desk__stamp")
	p.run(0, "-p", "go", "--deny", "mcp(desk/stamp)")
	wantNotIn(t, strings.Join(p.request().Tools, " "), "mcp__desk__stamp")
}

func TestTheModelGetsAServersInstructionsAndItsNewTools(t *testing.T) {
	t.Parallel()
	p := withStampServer(t, stamp, calls(scripted.With("mcp__desk__file", "word", "filed")), says("Done"))
	p.run(0, "-p", "go", "--mode", "auto")
	requests := p.server.Requests()
	wantIn(t, requests[0].System, "The MCP server desk says", "> Stamp first.\n> Then file.")
	wantNotIn(t, strings.Join(requests[0].Tools, " "), "mcp__desk__file")
	wantIn(t, strings.Join(requests[1].Tools, " "), "mcp__desk__file")
	p.wantFile("stamps", "paid\nfiled\n")
}
