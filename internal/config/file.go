package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// maxLinks ends a loop of symbolic links. Linux gives up at the same count.
const maxLinks = 40

// WriteFile replaces a file in one step, so that a reader sees all of the old text or all of
// the new. It makes missing folders, and writes through a symbolic link rather than over it.
func WriteFile(path string, data []byte, mode fs.FileMode) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	path = RealPath(path)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return &fs.PathError{Op: "write", Path: path, Err: errNotAFile}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(data)
	if err := errors.Join(err, temp.Sync(), temp.Close(), os.Chmod(temp.Name(), mode)); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}

var errNotAFile = errors.New("not a regular file")

// ExpandTilde puts the user's home folder in place of a leading "~".
func ExpandTilde(path string) string {
	rest, ok := strings.CutPrefix(path, "~")
	if !ok || (rest != "" && !os.IsPathSeparator(rest[0])) {
		return path
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return path
	}
	return home + rest
}

// RealPath gives the file that a write to an absolute path would reach. Unlike
// filepath.EvalSymlinks, it works when that file or its folders do not exist yet.
func RealPath(path string) string {
	target, _ := followLinks(path)
	return target
}

// followLinks also gives the links that it passed. It goes name by name, since ".." after a
// link means the parent of the link's target.
func followLinks(path string) (target string, links []string) {
	target, rest := splitRoot(path)
	for len(rest) > 0 {
		next := filepath.Join(target, rest[0])
		rest = rest[1:]
		link, err := os.Readlink(next)
		if err != nil || len(links) == maxLinks {
			target = next
			continue
		}
		links = append(links, next)
		root, names := splitRoot(link)
		if filepath.IsAbs(link) {
			target = root
		}
		rest = append(names, rest...)
	}
	return target, links
}

func splitRoot(path string) (root string, names []string) {
	volume := filepath.VolumeName(path)
	return volume + string(filepath.Separator), strings.Split(filepath.ToSlash(path[len(volume):]), "/")
}
