package safety

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

func allProcesses() map[int]process {
	table := map[int]process{}
	if snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0); err == nil {
		entry := windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
		for err := windows.Process32First(snapshot, &entry); err == nil; err = windows.Process32Next(snapshot, &entry) {
			table[int(entry.ProcessID)] = process{name: windows.UTF16ToString(entry.ExeFile[:]), parent: int(entry.ParentProcessID)}
		}
		_ = windows.CloseHandle(snapshot)
	}
	return table
}

func processTable() func(pid int) (process, bool) {
	table := allProcesses()
	return func(pid int) (process, bool) {
		p, ok := table[pid]
		// Windows keeps the id of a parent that has exited, and gives that id out again.
		if born := startTime(pid); born != 0 && startTime(p.parent) > born {
			p.parent = 0
		}
		return p, ok
	}
}

// startTime is 0 for a process that cannot be asked.
func startTime(pid int) int64 {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return 0
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var created, exited, kernel, user windows.Filetime
	if windows.GetProcessTimes(handle, &created, &exited, &kernel, &user) != nil {
		return 0
	}
	return created.Nanoseconds()
}
