package dsh

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"deskhand/internal/config"
)

// OldestVersion is the oldest dsh that the plugin works in.
const OldestVersion = "0.1.5"

// versionLimit is many times what `dsh --version` takes on a busy machine.
const versionLimit = 10 * time.Second

// Version asks the dsh on PATH for its version. The error wraps exec.ErrNotFound if there is none.
func Version(ctx context.Context, dshHome string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, versionLimit)
	defer cancel()
	command := exec.CommandContext(ctx, "dsh", "--version")
	command.Env = append(os.Environ(), "DSH_HOME="+dshHome) // the Python package's dsh needs one
	command.WaitDelay = time.Second                         // a launcher's child may keep the pipe open
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("`dsh --version` failed: %w", err)
	}
	version := regexp.MustCompile(`\d+\.\d+\.\d+\S*`).Find(output)
	if version == nil {
		return "", fmt.Errorf("`dsh --version` printed %.60q, which is no version", output)
	}
	return string(version), nil
}

// TooOld reports whether a version comes before OldestVersion and its release candidates.
func TooOld(version string) bool { return slices.Compare(release(version), release(OldestVersion)) < 0 }

func release(version string) (numbers []int) {
	for _, digits := range regexp.MustCompile(`\d+`).FindAllString(version, 3) {
		number, _ := strconv.Atoi(digits) // an overflow gives the largest int
		numbers = append(numbers, number)
	}
	return numbers
}

// Start is the last time that dsh started, and how the plugin fared.
type Start struct {
	Profile string
	Time    time.Time // zero if dsh has never run
	Loaded  bool
	// Problems are the parts of the plugin that did not work.
	Problems []error
}

// LastStart compares two files: dsh rewrites a profile's cordis.yml at each start, and the plugin
// writes its record as it loads. A plugin that did not load cannot say so itself.
func LastStart(dshHome string) (start Start, err error) {
	profiles, _ := os.ReadDir(filepath.Join(dshHome, ProfilesFolder)) // there are none until dsh has run
	for _, profile := range profiles {
		if info, err := os.Stat(filepath.Join(dshHome, ProfilesFolder, profile.Name(), "cordis.yml")); err == nil && info.ModTime().After(start.Time) {
			start.Profile, start.Time = profile.Name(), info.ModTime()
		}
	}
	record := filepath.Join(config.HomeAt(filepath.Join(dshHome, HomeFolder)).StateDir, "dsh-plugin.json")
	info, err := os.Stat(record)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.ModTime().Before(start.Time) {
		return start, nil
	}
	var problems []struct{ Part, Why string } // as plugin/health.js writes them
	text, err := os.ReadFile(record)
	if err == nil {
		err = json.Unmarshal(text, &problems)
	}
	if err != nil {
		return start, fmt.Errorf("the plugin's record %s cannot be read (%w); restart dsh, which rewrites it", record, err)
	}
	start.Loaded = true
	for _, p := range problems {
		start.Problems = append(start.Problems, fmt.Errorf("trouble with %s: %s", p.Part, p.Why))
	}
	return start, nil
}
