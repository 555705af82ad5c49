package consequence

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// maxFileSize is ten times the largest built-in file.
const maxFileSize = 256 << 10

// Folder is the owner's word files. It is safe for concurrent use.
type Folder struct {
	dir string

	mu sync.Mutex
	// stamp tells whether the files are still those that were read.
	stamp   string
	lexicon *Lexicon
	problem error
}

// NewFolder reads nothing until it is asked. The folder need not exist.
func NewFolder(dir string) *Folder { return &Folder{dir: dir} }

// Lexicon gives the built-in languages with the owner's files as they are now. The error names
// the files that had to be left out; the rest are in force all the same.
func (f *Folder) Lexicon() (*Lexicon, error) {
	paths, stamp, err := f.list()
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.lexicon != nil && stamp == f.stamp {
		return f.lexicon, f.problem
	}
	var own []wordFile
	problems := []error{err}
	for _, path := range paths {
		file, err := readWordFile(path)
		if err != nil {
			problems = append(problems, fmt.Errorf("%s: %w (the file is left out; the built-in words stay in force)", path, err))
			continue
		}
		own = append(own, file)
	}
	f.stamp, f.lexicon, f.problem = stamp, BuiltIn(), errors.Join(problems...)
	if own != nil {
		f.lexicon = index(slices.Concat(builtInWords(), own))
	}
	if f.problem != nil {
		slog.Warn(f.problem.Error())
	}
	return f.lexicon, f.problem
}

// list passes over what editors and file managers leave in a folder.
func (f *Folder) list() (paths []string, stamp string, err error) {
	entries, err := os.ReadDir(f.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, "", nil
	}
	if err != nil {
		return nil, err.Error(), fmt.Errorf("the word files cannot be listed: %w (the built-in words stay in force)", err)
	}
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		if strings.ContainsAny(name[:1], ".#~") || strings.HasSuffix(name, "~") || slices.Contains([]string{".bak", ".orig", ".swp", ".tmp", ".md", ".ini", ".db"}, filepath.Ext(name)) {
			continue
		}
		path := filepath.Join(f.dir, entry.Name())
		paths, stamp = append(paths, path), stamp+"\n"+path
		if info, err := os.Stat(path); err == nil {
			stamp += fmt.Sprint(info.Size(), info.Mode(), info.ModTime().UnixNano())
		}
	}
	return paths, stamp, nil
}

func readWordFile(path string) (wordFile, error) {
	name := strings.ToLower(filepath.Base(path))
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return wordFile{}, err
	case !info.Mode().IsRegular() || filepath.Ext(name) != ".txt":
		return wordFile{}, errors.New("a word file is plain text, named after its language, such as sv.txt; rename or move this")
	case info.Size() > maxFileSize:
		return wordFile{}, fmt.Errorf("it is larger than the limit of %d KiB; split it into files such as sv.txt and sv.more.txt", maxFileSize>>10)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return wordFile{}, err
	}
	// pt-BR.txt and de.work.txt add to pt and de.
	return parseWordFile(name[:strings.IndexAny(name, ".-_ ")], data)
}
