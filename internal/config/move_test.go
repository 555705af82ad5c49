package config_test

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"deskhand/internal/config"
	"deskhand/internal/store"
)

// profile is a Windows user's folder, with the usual former home and Claude Desktop's private copy of it.
type profile struct {
	*testing.T
	dir, appData    string
	plain, packaged config.Home
}

func newProfile(t *testing.T) profile {
	dir := t.TempDir()
	appData := filepath.Join(dir, "AppData", "Local")
	return profile{t, dir, appData, config.HomeAt(filepath.Join(appData, "deskhand")),
		config.HomeAt(filepath.Join(appData, "Packages", "Claude_pzs8sxrjxfjjc", "LocalCache", "Local", "deskhand"))}
}

func (p profile) ok(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p profile) move() config.Home {
	p.Helper()
	home, err := config.WindowsHome(p.dir, p.appData, p.plain)
	p.ok(err)
	return home
}

func (p profile) write(path, text string, age time.Duration) {
	p.ok(config.WriteFile(path, []byte(text), 0o600))
	p.ok(os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
}

func (p profile) holds(path, want string) {
	p.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		p.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

// log adds rows to a home's database, which stays open as a running server's does, and gives how many it has.
func (p profile) log(home config.Home, rows int) (count int) {
	p.Helper()
	db, err := store.Open(p.Context(), filepath.Join(home.StateDir, "safety.db"), []string{"CREATE TABLE log (entry TEXT)"})
	p.ok(err)
	p.Cleanup(func() { _ = db.Close() })
	for range rows {
		_, err := db.Exec("INSERT INTO log VALUES ('click')")
		p.ok(err)
	}
	p.ok(db.QueryRow("SELECT count(*) FROM log").Scan(&count))
	return count
}

func (p profile) hasRows(home config.Home, want int) {
	p.Helper()
	if got := p.log(home, 0); got != want {
		p.Errorf("%s has %d rows, want %d", home.StateDir, got, want)
	}
}

func TestBothFormerHomesMove(t *testing.T) {
	p := newProfile(t)
	p.write(p.plain.SettingsFile, "newer", time.Hour)
	p.write(p.packaged.SettingsFile, "older", 2*time.Hour)
	p.write(filepath.Join(p.plain.WordsDir(), "nl.yaml"), "words", 0)
	p.write(filepath.Join(p.plain.StateDir, "stopped"), "", 0)
	p.write(filepath.Join(p.packaged.StateDir, "pictures", "a.jpg"), "picture", 0)
	p.write(filepath.Join(p.packaged.StateDir, "servers", "a.json"), "{}", 0)
	p.log(p.packaged, 20)
	p.log(p.plain, 1)

	var all sync.WaitGroup
	for range 4 {
		all.Go(func() {
			if _, err := config.WindowsHome(p.dir, p.appData, p.plain); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	home := p.move()
	p.holds(filepath.Join(p.dir, ".deskhand", "config.yaml"), "newer")
	p.holds(filepath.Join(home.SetAsideDir(), "2", "config.yaml"), "older")
	p.holds(filepath.Join(home.WordsDir(), "nl.yaml"), "words")
	p.holds(filepath.Join(home.StateDir, "stopped"), "")
	p.holds(filepath.Join(home.StateDir, "pictures", "a.jpg"), "picture")
	p.hasRows(home, 20)
	p.hasRows(config.HomeAt(filepath.Join(home.SetAsideDir(), "1")), 1)
	if _, err := os.Stat(filepath.Join(home.StateDir, "servers")); err == nil {
		t.Error("a running server's registration was copied")
	}
	p.holds(p.packaged.SettingsFile, "older")
	p.hasRows(p.packaged, 20)
}

func TestALogApartFromItsDatabaseMoves(t *testing.T) {
	p := newProfile(t)
	p.log(p.plain, 7)
	log, err := os.ReadFile(filepath.Join(p.plain.StateDir, "safety.db-wal"))
	p.ok(err)
	data, err := os.ReadFile(filepath.Join(p.plain.StateDir, "safety.db"))
	p.ok(err)

	p = newProfile(t)
	p.write(filepath.Join(p.plain.StateDir, "safety.db"), string(data), time.Hour)
	p.write(filepath.Join(p.packaged.StateDir, "safety.db-wal"), string(log), 0)
	p.hasRows(p.move(), 7)
}

func TestAFormerHomeCountsOnlyOnce(t *testing.T) {
	p := newProfile(t)
	p.move()
	p.write(p.plain.SettingsFile, "planted", 0)
	if _, err := os.Stat(p.move().SettingsFile); err == nil {
		t.Error("settings were taken up after the first run")
	}
}

func TestAMoveThatFailsIsTakenUpAgain(t *testing.T) {
	p := newProfile(t)
	own, obstacle := filepath.Join(p.dir, ".deskhand", "config.yaml"), filepath.Join(p.dir, ".deskhand", "words")
	p.write(own, "own", time.Hour)
	p.write(obstacle, "", 0)
	p.write(p.plain.SettingsFile, "former", 0)
	p.write(filepath.Join(p.plain.WordsDir(), "nl.yaml"), "words", 0)
	p.log(p.plain, 3)
	if home, err := config.WindowsHome(p.dir, p.appData, p.plain); !errors.Is(err, config.ErrNotMoved) || len(home.Former()) != 1 {
		t.Fatalf("got %v, %v", home, err)
	}
	p.ok(os.Remove(obstacle))
	home := p.move()
	p.holds(own, "own")
	p.holds(filepath.Join(home.SetAsideDir(), "1", "config.yaml"), "former")
	p.holds(filepath.Join(home.WordsDir(), "nl.yaml"), "words")
	p.hasRows(home, 3)
	if _, err := os.Stat(filepath.Join(home.SetAsideDir(), "1", "state")); err == nil {
		t.Error("what had been copied was also set aside")
	}
}
