//go:build full

package windows

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"
	"unsafe"

	sys "golang.org/x/sys/windows"

	"deskhand/platform"
	"deskhand/platform/windows/win32"
	"deskhand/test/desk"
)

// The test binary is also the application under test, when this variable gives it a title.
const fixtureTitle = "DESKHAND_FIXTURE"

// freeze is the message at which that application stops answering.
const freeze = win32.WM_APP + 1

func TestMain(m *testing.M) {
	if title := os.Getenv(fixtureTitle); title != "" {
		runFixture(title, os.Args[1])
		return
	}
	m.Run()
}

//go:uintptrescapes
func user32(name string, args ...uintptr) uintptr {
	result, _, _ := sys.NewLazySystemDLL("user32.dll").NewProc(name).Call(args...)
	return result
}

func createWindow(class, text string, style, parent, x, y, width, height uintptr) uintptr {
	return user32("CreateWindowExW", 0, uintptr(unsafe.Pointer(sys.StringToUTF16Ptr(class))), uintptr(unsafe.Pointer(sys.StringToUTF16Ptr(text))),
		style|win32.WS_VISIBLE, x, y, width, height, parent, 0, 0, 0)
}

// runFixture shows an editor, or a form of standard controls. For each line of input it
// prints the text of its main field, which in the form is the password.
// A "garbler" is an editor that spoils characters which come as keys, as Windows 11's Notepad does.
func runFixture(title, kind string) {
	form, editClass := kind == "form", "Edit"
	if kind == "garbler" {
		class := win32.WNDCLASSEXW{CbSize: uint32(unsafe.Sizeof(win32.WNDCLASSEXW{}))}
		user32("GetClassInfoExW", 0, uintptr(unsafe.Pointer(sys.StringToUTF16Ptr(editClass))), uintptr(unsafe.Pointer(&class)))
		editClass = "RichEditD2DPT"
		class.LpszClassName = sys.StringToUTF16Ptr(editClass)
		user32("RegisterClassExW", uintptr(unsafe.Pointer(&class)))
	}
	runtime.LockOSThread()
	const wmSize, wmSetFocus, overlapped, autoScroll, addString, colorWindow = 0x5, 0x7, 0xCF0000, 0xC0, 0x180, 6
	var field uintptr
	class := win32.WNDCLASSEXW{CbSize: uint32(unsafe.Sizeof(win32.WNDCLASSEXW{})), HbrBackground: colorWindow, LpszClassName: sys.StringToUTF16Ptr("Fixture")}
	class.LpfnWndProc = sys.NewCallback(func(h, message, wParam, lParam uintptr) uintptr {
		switch {
		case message == wmSize && !form:
			user32("MoveWindow", field, 0, 0, lParam&0xFFFF, lParam>>16&0xFFFF, 1)
		case message == wmSetFocus && field != 0:
			user32("SetFocus", field)
		case message == freeze:
			time.Sleep(time.Hour)
		case message == win32.WM_DESTROY:
			os.Exit(0)
		}
		return user32("DefWindowProcW", h, message, wParam, lParam)
	})
	user32("RegisterClassExW", uintptr(unsafe.Pointer(&class)))
	window := createWindow("Fixture", title, overlapped, 0, 100, 100, 420, 340)
	if form {
		createWindow("Static", "&User:", win32.WS_CHILD, window, 10, 10, 80, 24)
		createWindow("Edit", "", win32.WS_CHILD, window, 100, 10, 200, 24)
		createWindow("Static", "PIN:", win32.WS_CHILD, window, 10, 40, 80, 24)
		field = createWindow("Edit", "hunter2", win32.WS_CHILD|win32.ES_PASSWORD, window, 100, 40, 200, 24)
		createWindow("Button", "&Remember", win32.WS_CHILD|win32.BS_AUTOCHECKBOX, window, 10, 70, 200, 24)
		_, _, _ = sys.NewLazySystemDLL("comctl32.dll").NewProc("InitCommonControls").Call()
		createWindow("msctls_trackbar32", "", win32.WS_CHILD, window, 10, 200, 200, 30)
		list := createWindow("ListBox", "", win32.WS_CHILD, window, 10, 100, 200, 80)
		for i := range 30 {
			user32("SendMessageW", list, addString, 0, uintptr(unsafe.Pointer(sys.StringToUTF16Ptr(fmt.Sprint("row ", i)))))
		}
	} else {
		field = createWindow(editClass, "", win32.WS_CHILD|win32.ES_MULTILINE|autoScroll, window, 0, 0, 420, 340)
	}
	user32("SetFocus", field)
	go func() {
		for questions := bufio.NewScanner(os.Stdin); questions.Scan(); {
			text, _ := win32.HWND(field).Text(1 << 20)
			fmt.Printf("%q\n", unixLines(text))
		}
		os.Exit(0)
	}()
	for message := new(win32.MSG); user32("GetMessageW", uintptr(unsafe.Pointer(message)), 0, 0, 0) != 0; {
		if message.Message == win32.WM_CHAR && message.WParam == 1 { // Ctrl+A
			_ = message.Hwnd.SelectAll()
			continue
		}
		if message.Message == win32.WM_CHAR && message.WParam >= ' ' && kind == "garbler" {
			message.WParam = '#'
		}
		user32("TranslateMessage", uintptr(unsafe.Pointer(message)))
		user32("DispatchMessageW", uintptr(unsafe.Pointer(message)))
	}
}

func startFixture(t *testing.T, kind, title string) (pid int, text func() string) {
	desk.Track(t)
	command := exec.Command(must(os.Executable()), kind)
	command.Env = append(os.Environ(), fixtureTitle+"="+title)
	questions, answers := must(command.StdinPipe()), bufio.NewScanner(must(command.StdoutPipe()))
	check(t, command.Start())
	t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	return command.Process.Pid, func() string {
		fmt.Fprintln(questions)
		answers.Scan()
		text, _ := strconv.Unquote(answers.Text())
		return text
	}
}

func openBackend(t *testing.T) platform.Backend {
	backend, err := Open(t.Context())
	check(t, err)
	t.Cleanup(func() { check(t, backend.Close()) })
	return backend
}

func awaitWindow(t *testing.T, b platform.Backend, match func(platform.Window) bool) (w platform.Window) {
	t.Helper()
	desk.Track(t)
	desk.Eventually(t, "the window", func() bool {
		windows := must(b.Screen.Windows(t.Context()))
		i := slices.IndexFunc(windows, match)
		if i >= 0 {
			w = windows[i]
		}
		return i >= 0
	})
	return w
}
