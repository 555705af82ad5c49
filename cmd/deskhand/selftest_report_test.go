package main

import (
	"errors"
	"testing"
)

func TestAFailureIsFitToShare(t *testing.T) {
	t.Setenv("HOME", "/home/some one")
	t.Setenv("USERPROFILE", "/home/some one")
	for text, want := range map[string]string{
		`covered: mail "Re: \"pay\" rise" window=7 is in the way`:    `covered: mail "…" window=7 is in the way`,
		"not_found: no such window. These are open:\nmail Inbox":     "not_found: no such window. These are open:",
		"open /home/some one/.config/deskhand/config.yaml: denied":   "open PATH: denied",
		`open D:\Some One Else\Temp\a.txt: denied, and/or in use`:    "open PATH: denied, and/or in use",
		"run `deskhand resume --home /srv/private/dh`, then go back": "run `deskhand resume --home PATH, then go back",
	} {
		if got := shareable(errors.New(text)).Error(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	own := ownText{errors.New(`the file holds "Caff"`)}
	if got := shareable(errors.Join(own, errors.New("second"))).Error(); got != own.Error()+"\nsecond" {
		t.Errorf("got %s", got)
	}
}
