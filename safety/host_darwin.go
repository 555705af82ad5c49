package safety

import "golang.org/x/sys/unix"

func processTable() func(pid int) (process, bool) {
	return func(pid int) (process, bool) {
		info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
		if err != nil {
			return process{}, false
		}
		return process{name: unix.ByteSliceToString(info.Proc.P_comm[:]), parent: int(info.Eproc.Ppid)}, true
	}
}
