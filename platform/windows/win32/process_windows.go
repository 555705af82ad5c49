package win32

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Program gives a process's executable and, for a Store app, its application user model id.
// Either is empty when it cannot be read.
func Program(pid uint32) (path, id string) {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, pid)
	if err != nil {
		return "", ""
	}
	defer windows.Close(process)
	var pathUnits, idUnits [1024]uint16
	pathSize, idSize := uint32(len(pathUnits)), uint32(len(idUnits))
	_ = windows.QueryFullProcessImageName(process, 0, &pathUnits[0], &pathSize)
	kernel32.call("GetApplicationUserModelId", uintptr(process), uintptr(unsafe.Pointer(&idSize)), uintptr(unsafe.Pointer(&idUnits)))
	return windows.UTF16ToString(pathUnits[:]), windows.UTF16ToString(idUnits[:])
}

// Integrity gives a process's integrity level. Windows drops input to a higher one.
func Integrity(pid uint32) (uint32, error) {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, pid)
	if err != nil {
		return 0, err
	}
	defer windows.Close(process)
	var token windows.Token
	if err := windows.OpenProcessToken(process, windows.TOKEN_QUERY, &token); err != nil {
		return 0, err
	}
	defer token.Close()
	var answer struct {
		windows.Tokenmandatorylabel
		sid [68]byte // SECURITY_MAX_SID_SIZE
	}
	var size uint32
	if err := windows.GetTokenInformation(token, windows.TokenIntegrityLevel, (*byte)(unsafe.Pointer(&answer)), uint32(unsafe.Sizeof(answer)), &size); err != nil {
		return 0, err
	}
	// A label is S-1-16-level: an 8-byte header, then one number.
	return *(*uint32)(unsafe.Add(unsafe.Pointer(answer.Label.Sid), 8)), nil
}

// FileDescription gives the name that Task Manager shows for a program, or nothing.
func FileDescription(path string) string {
	size, err := windows.GetFileVersionInfoSize(path, nil)
	if err != nil {
		return ""
	}
	block := unsafe.Pointer(&make([]byte, size)[0])
	if windows.GetFileVersionInfo(path, 0, size, block) != nil {
		return ""
	}
	var language *[2]uint16
	if windows.VerQueryValue(block, `\VarFileInfo\Translation`, unsafe.Pointer(&language), &size) != nil || size < 4 {
		return ""
	}
	var text *uint16
	key := fmt.Sprintf(`\StringFileInfo\%04x%04x\FileDescription`, language[0], language[1])
	if windows.VerQueryValue(block, key, unsafe.Pointer(&text), &size) != nil || size == 0 {
		return ""
	}
	return windows.UTF16ToString(unsafe.Slice(text, size))
}
