package store

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

func TestMigrationsKeepTheDataAndANewerFormatIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "odd ?#% folder", "state.db")
	if runtime.GOOS == "windows" {
		path = strings.ReplaceAll(path, "?", "")
	}
	migrations := []string{"CREATE TABLE notes (text TEXT); INSERT INTO notes VALUES ('kept')", "ALTER TABLE notes ADD COLUMN stars INTEGER DEFAULT 3"}
	for version := 1; version <= 2; version++ {
		var openers sync.WaitGroup
		for range 8 {
			openers.Go(func() {
				db, err := Open(t.Context(), path, migrations[:version])
				if err != nil {
					t.Error(err)
					return
				}
				defer db.Close()
				var notes string
				if err := db.QueryRow("SELECT group_concat(text) FROM notes").Scan(&notes); err != nil || notes != "kept" {
					t.Errorf("version %d holds %q, %v", version, notes, err)
				}
			})
		}
		openers.Wait()
	}
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file is not private: %v, %v", info, err)
	}
	if _, err := Open(t.Context(), path, migrations[:1]); err == nil || !strings.Contains(err.Error(), "upgrade deskhand") {
		t.Errorf("got %v", err)
	}
}
