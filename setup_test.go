//go:build unix

package main

import (
	"fmt"
	"testing"

	"sayso/ui/terminal/termtest"
)

func TestSetUpLeadsFromAURLToAModelAndIsRemembered(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	u := p.openBare("my first prompt")
	u.WaitFor("No model is set up")
	wantIn(t, u.Screen(), "The demo", "--provider")
	u.say("A URL")
	u.WaitFor("address")
	u.say(p.server.URL() + "/chat/completions")
	u.answer("Choose a model", "enter")
	u.WaitFor("Using scripted")
	u.Press("enter")
	u.turnEnds("Done.")
	wantIn(t, p.told(), "my first prompt")
	u.quit()
	wantIn(t, p.finish(p.bare("-p", "again"), 0).stdout, "Done.")
}

func TestSetUpMasksAKeyAndKeepsItForTheOwner(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	p.write("../.config/sayso/config.toml", fmt.Sprintf("[providers.work]\nbase_url = %q\napi_key_env = 'WORK_KEY'\n", p.server.URL()))
	u := p.openBare()
	u.WaitFor("No model is set up")
	u.Press("up") // round to the last: the user's own providers follow the built-in ones
	u.WaitFor("▸ work")
	u.Press("enter")
	u.WaitFor("API key")
	u.Paste("sk-secret\n")
	u.Press("enter")
	u.answer("Choose a model", "enter")
	u.WaitFor("Using scripted")
	u.say("hello")
	u.turnEnds("Done.")
	wantIn(t, p.request().Header.Get("Authorization"), "sk-secret")
	wantNotIn(t, u.Raw(), "sk-secret")
}

func TestTheScreenAsksOnceAboutAProjectsSettings(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{".sayso/config.toml": "mode = 'auto'\n"})
	u := user{termtest.Start(t, p.command(), 80, 24)}
	u.WaitFor("mode = 'auto'")
	u.Type("any day")
	u.Press("esc")
	u.WaitFor("ask · ")
	u.quit()

	u = user{termtest.Start(t, p.command(), 80, 24)}
	u.answer("y trust", "y")
	u.WaitFor("auto · ")
	u.quit()
	p.open().WaitFor("auto · ")
}
