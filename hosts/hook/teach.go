package hook

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"deskhand/safety"
)

// toldLife is how long Claude Code keeps a session that could be resumed.
const toldLife = 30 * 24 * time.Hour

// teach gives what the model should now be told about python-only mode. An empty file marks each
// conversation that has heard the rule, so that only those hear that it is lifted, and once.
func teach(stateDir string, in input, rules safety.Rules, denied bool) string {
	sum := sha256.Sum256([]byte(in.Session + "\x00" + in.Agent))
	mark := filepath.Join(stateDir, "hooks", "told", hex.EncodeToString(sum[:8]))
	kind := in.kind()
	starting := kind == sessionStart || kind == subagentStart
	heard := starting || kind == userPromptSubmit || kind == postToolUse || kind == postToolUseFailure && !in.cursor()
	if kind == sessionStart {
		forgetOld(filepath.Dir(mark))
	}
	if !rules.PythonOnly {
		if heard && os.Remove(mark) == nil {
			return rules.Lifted
		}
		return ""
	}
	if !heard && !denied {
		return ""
	}
	_, neverTold := os.Stat(mark)
	if err := errors.Join(os.MkdirAll(filepath.Dir(mark), 0o700), os.WriteFile(mark, nil, 0o600)); err != nil {
		slog.Warn("the model will not be told when python-only mode is lifted", "error", err)
	}
	switch {
	case denied: // the refusal says enough
		return ""
	case starting || neverTold != nil:
		return rules.Prompt
	}
	return rules.Reminder
}

func forgetOld(dir string) {
	marks, _ := os.ReadDir(dir)
	for _, mark := range marks {
		if info, err := mark.Info(); err == nil && time.Since(info.ModTime()) > toldLife {
			_ = os.Remove(filepath.Join(dir, mark.Name()))
		}
	}
}
