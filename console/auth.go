package console

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"deskhand/internal/config"
)

// signInLife is how long a browser stays signed in: long enough that a pinned tab and dsh's
// panel keep working, short enough that a forgotten browser lapses.
const signInLife = 30 * 24 * time.Hour

// keys tells the owner from everyone else. Neither secret is ever written down, because an
// agent's host can read any file of the user's. Only the cookie's hash is, so that a browser
// stays signed in at every console of this home, and across restarts.
type keys struct {
	token      string
	cookie     string
	cookieName string
	folder     string
}

func newKeys(home config.Home) keys {
	return keys{
		token:  rand.Text(),
		cookie: rand.Text(),
		// Cookies ignore ports, so consoles of different homes need different names.
		cookieName: "deskhand_" + digest(home.StateDir)[:12],
		folder:     filepath.Join(home.StateDir, "browsers"),
	}
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

func same(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

// admits reports whether r comes from a signed-in browser, or from a script with the token.
func (k keys) admits(r *http.Request) bool {
	if token, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); ok {
		return same(token, k.token)
	}
	cookie, err := r.Cookie(k.cookieName)
	return err == nil && (same(cookie.Value, k.cookie) || k.remembers(digest(cookie.Value)))
}

func (k keys) remembers(hash string) bool {
	file, err := os.Stat(filepath.Join(k.folder, hash))
	return err == nil && time.Since(file.ModTime()) < signInLife
}

// signIn gives the browser its cookie.
func (k keys) signIn(w http.ResponseWriter) {
	if err := config.WriteFile(filepath.Join(k.folder, digest(k.cookie)), nil, 0o600); err != nil {
		slog.Warn("this browser stays signed in only while this console runs", "error", err)
	}
	known, _ := os.ReadDir(k.folder)
	for _, file := range known {
		if !k.remembers(file.Name()) {
			_ = os.Remove(filepath.Join(k.folder, file.Name()))
		}
	}
	http.SetCookie(w, &http.Cookie{
		Name:     k.cookieName,
		Value:    k.cookie,
		Path:     "/",
		MaxAge:   int(signInLife.Seconds()),
		HttpOnly: true,
		SameSite: http.SameSiteStrictMode,
	})
}
