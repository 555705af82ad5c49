package setup

import (
	"bytes"
	"cmp"
	_ "embed" // the skill
	"path/filepath"
	"strings"
)

//go:embed SKILL.md
var skillText string

// skillMark is in a skill for as long as it is set-up's to rewrite and remove.
const skillMark = "deskhand setup rewrites this file"

// skill plans the skill in the folder of a host that reads skills from its "skills". Its commands have
// the server's options, or following them would take an agent to another desktop or out of its rules.
func skill(hostFolder string, o Options) Change {
	sh := anyWindowsShell.here()
	program, session, home := sh.program(o.Command), cmp.Or(o.Session, "work"), ""
	if o.Home != "" {
		home = " --home " + sh.word(o.Home)
	}
	call := program + " call --session " + session + home
	if o.Display != "" {
		call += " --display " + o.Display
	}
	// A checkout on Windows may have given the file CRLF.
	text := strings.NewReplacer("\r\n", "\n",
		"deskhand call --session work", call,
		"deskhand session end work", program+" session end "+session+home,
	).Replace(skillText)
	c := own(filepath.Join(hostFolder, "skills", serverName, "SKILL.md"), o.Remove, []byte(text))
	c.Entry = text
	if c.before != nil && !bytes.Contains(c.before, []byte(skillMark)) {
		c.after = c.before
	}
	return c
}
