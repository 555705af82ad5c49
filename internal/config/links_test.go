//go:build unix

package config

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWatchThroughLinks(t *testing.T) {
	relink := func(t *testing.T, target, link string) {
		must(t, os.MkdirAll(filepath.Dir(link), 0o700))
		must(t, os.Symlink(target, link+".new"))
		must(t, os.Rename(link+".new", link))
	}
	for name, save := range map[string]saver{
		"the target is replaced": func(t *testing.T, file, text string) {
			if _, err := os.Lstat(file); err != nil {
				relink(t, "../../dotfiles/deskhand.yaml", file)
			}
			must(t, WriteFile(filepath.Join(file, "../../../dotfiles/deskhand.yaml"), []byte(text), 0o600))
		},
		"the link is pointed elsewhere": func(t *testing.T, file, text string) {
			target := filepath.Join(t.TempDir(), "generation.yaml")
			write(t, target, text)
			relink(t, target, file)
		},
		"the folder is a link": func(t *testing.T, file, text string) {
			dir := t.TempDir()
			write(t, filepath.Join(dir, "config.yaml"), text)
			relink(t, dir, filepath.Dir(file))
		},
		"the folder is swapped": func(t *testing.T, file, text string) {
			_ = os.Rename(filepath.Dir(file), filepath.Join(t.TempDir(), "old"))
			write(t, file, text)
		},
	} {
		t.Run(name, func(t *testing.T) { checkWatch(t, save) })
	}
}

func TestEditKeepsTheLinkAndTheMode(t *testing.T) {
	home, target := HomeAt(t.TempDir()), filepath.Join(t.TempDir(), "real.yaml")
	write(t, target, sample)
	must(t, os.Chmod(target, 0o640))
	must(t, os.Symlink(target, home.SettingsFile))
	edit(t, open(t, home), func(s *Settings) { s.PythonOnly.Enabled = false })

	_, saved, err := readSettings(target)
	must(t, err)
	info, err := os.Stat(target)
	must(t, err)
	if _, err := os.Readlink(home.SettingsFile); err != nil || saved.PythonOnly.Enabled || info.Mode().Perm() != 0o640 {
		t.Errorf("link: %v, mode %v, settings %+v", err, info.Mode(), saved.PythonOnly)
	}
}

func TestRealPath(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	must(t, os.MkdirAll(dir+"/a/b", 0o700))
	must(t, os.Symlink("a/b", dir+"/deep"))
	must(t, os.Symlink(dir+"/a/later", dir+"/dangling"))
	must(t, os.Symlink("loop", dir+"/loop"))
	for path, want := range map[string]string{"/deep/../x": "/a/x", "/dangling/y": "/a/later/y", "/loop": "/loop", "/no/../deep": "/a/b"} {
		if got := RealPath(dir + path); got != dir+want {
			t.Errorf("%s: got %s, want %s", path, got, dir+want)
		}
	}
}
