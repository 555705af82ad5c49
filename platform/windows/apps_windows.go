package windows

import (
	"context"
	"debug/pe"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unsafe"

	sys "golang.org/x/sys/windows"

	"deskhand/platform"
	"deskhand/platform/windows/win32"
)

// shellLimit is for reading the Start menu or waking a Store app, from a cold disk.
const shellLimit = 20 * time.Second

// apps implements platform.Apps. Windows applications turn accessibility on when first asked.
type apps struct{}

func inShell[T any](ctx context.Context, f func() (T, error)) (T, error) {
	return bounded(ctx, shellLimit, func(context.Context) (value T, err error) {
		err = win32.InApartment(win32.COINIT_APARTMENTTHREADED, func() error {
			value, err = f()
			return err
		})
		return value, err
	})
}

func installed() ([]entry, error) {
	var shortcuts, builtIn []entry
	for _, known := range []*sys.KNOWNFOLDERID{sys.FOLDERID_Programs, sys.FOLDERID_CommonPrograms} {
		if folder, err := sys.KnownFolderPath(known, 0); err == nil {
			shortcuts = append(shortcuts, shortcutsIn(folder)...)
		}
	}
	startApps, _ := win32.StartApps() // Server Core and Wine have no such folder
	root, err := sys.GetSystemWindowsDirectory()
	for _, own := range [][2]string{
		{"Notepad", `System32\notepad.exe`}, {"Calculator", `System32\calc.exe`}, {"Paint", `System32\mspaint.exe`}, {"File Explorer", "explorer.exe"},
	} {
		path := filepath.Join(root, own[1])
		if _, err := os.Stat(path); err == nil {
			builtIn = append(builtIn, entry{App: platform.App{ID: fileName(path), Name: own[0]}, program: path})
		}
	}
	return catalogue(shortcuts, startApps, builtIn, isConsole), err
}

// shortcutsIn passes over whatever cannot be read: one broken shortcut must not hide the rest.
func shortcutsIn(folder string) []entry {
	var found []entry
	_ = fs.WalkDir(os.DirFS(folder), ".", func(path string, _ fs.DirEntry, _ error) error {
		if extension := filepath.Ext(path); strings.EqualFold(extension, ".lnk") {
			if link, err := win32.ReadShortcut(filepath.Join(folder, path)); err == nil && link.Target != "" {
				app := platform.App{ID: path, Name: strings.TrimSuffix(fileName(path), extension)}
				found = append(found, entry{app, link.Target, link.Arguments, link.Folder})
			}
		}
		return nil
	})
	return found
}

func isConsole(path string) bool {
	file, err := pe.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	switch header := file.OptionalHeader.(type) {
	case *pe.OptionalHeader32:
		return header.Subsystem == pe.IMAGE_SUBSYSTEM_WINDOWS_CUI
	case *pe.OptionalHeader64:
		return header.Subsystem == pe.IMAGE_SUBSYSTEM_WINDOWS_CUI
	}
	return false
}

func (apps) Installed(ctx context.Context) ([]platform.App, error) {
	entries, err := inShell(ctx, installed)
	list := make([]platform.App, len(entries))
	for i, e := range entries {
		list[i] = e.App
	}
	return list, err
}

func (apps) Launch(ctx context.Context, app platform.App, open string) (platform.Process, error) {
	if len(app.Command) > 0 {
		program, err := exec.LookPath(app.Command[0])
		if err != nil {
			return platform.Process{}, fmt.Errorf("the program of %s is %w (%w); mend computerUse.apps", app.Name, platform.ErrGone, err)
		}
		var arguments []string
		for _, argument := range app.Command[1:] {
			arguments = append(arguments, sys.EscapeArg(argument))
		}
		return start(entry{app, program, strings.Join(arguments, " "), ""}, open)
	}
	return inShell(ctx, func() (platform.Process, error) {
		entries, err := installed()
		i := slices.IndexFunc(entries, func(e entry) bool { return e.ID == app.ID })
		switch {
		case i < 0:
			return platform.Process{}, errors.Join(err, fmt.Errorf("%s is %w from the Start menu; list the applications again", app.Name, platform.ErrGone))
		case entries[i].program == "":
			return activate(app.ID, open)
		}
		return start(entries[i], open)
	})
}

// activate starts a Store app. A packaged desktop program has no file contract, and takes an argument.
func activate(id, open string) (platform.Process, error) {
	if open != "" {
		if pid, err := win32.ActivateFor(id, open, filepath.IsAbs(open)); err == nil {
			return platform.Process{PID: pid}, nil
		}
		open = sys.EscapeArg(open)
	}
	pid, err := win32.ActivateApplication(id, open)
	if err != nil {
		return platform.Process{}, fmt.Errorf("cannot start %s: %w", id, err)
	}
	return platform.Process{PID: pid}, nil
}

// start runs a program with none of our handles, and a console of its own if it wants one.
// os/exec cannot: it would give a shell an empty input, at which it exits.
func start(e entry, open string) (platform.Process, error) {
	line := sys.EscapeArg(e.program) + " " + e.arguments
	if open != "" {
		if !strings.EqualFold(filepath.Ext(e.program), ".exe") {
			return platform.Process{}, fmt.Errorf("handing a file to the script %s is %w, since cmd.exe would run parts of its name; name the program itself", e.program, platform.ErrUnsupported)
		}
		line += " " + sys.EscapeArg(open)
	}
	if info, err := os.Stat(e.folder); err != nil || !info.IsDir() {
		e.folder, _ = os.UserHomeDir()
	}
	command, err := sys.UTF16PtrFromString(line)
	if err != nil {
		return platform.Process{}, fmt.Errorf("cannot start %s: %w", e.Name, err)
	}
	var child sys.ProcessInformation
	// Hosts often run their servers in a job that ends with them. Not every job can be left.
	for _, flags := range []uint32{sys.CREATE_NEW_CONSOLE | sys.CREATE_BREAKAWAY_FROM_JOB, sys.CREATE_NEW_CONSOLE} {
		startup := sys.StartupInfo{Cb: uint32(unsafe.Sizeof(sys.StartupInfo{}))}
		if err = sys.CreateProcess(nil, command, nil, nil, false, flags, nil, sys.StringToUTF16Ptr(e.folder), &startup, &child); err == nil {
			break
		}
	}
	if errors.Is(err, sys.ERROR_ELEVATION_REQUIRED) {
		return platform.Process{}, fmt.Errorf("starting %s is %w, because it runs as administrator; ask the user to do this step", e.Name, platform.ErrUnsupported)
	}
	if err != nil {
		return platform.Process{}, fmt.Errorf("cannot start %s: %w", e.program, err)
	}
	_ = sys.Close(child.Thread)
	exited := make(chan error, 1)
	go func() {
		defer sys.Close(child.Process)
		var code uint32
		_, err := sys.WaitForSingleObject(child.Process, sys.INFINITE)
		if err = errors.Join(err, sys.GetExitCodeProcess(child.Process, &code)); err == nil && code != 0 {
			err = fmt.Errorf("exit status %d", code)
		}
		exited <- err
	}()
	return platform.Process{PID: int(child.ProcessId), Exited: exited}, nil
}
