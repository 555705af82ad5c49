//go:build linux

package wire

import (
	"cmp"
	"errors"
	"io"
	"net"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// socket is as much of a net.Conn as a Conn uses.
type socket interface {
	io.ReadWriteCloser
	SetReadDeadline(time.Time) error
	SetWriteDeadline(time.Time) error
}

// readSlice is how soon a read notices that its deadline has moved.
const readSlice = 20 * time.Millisecond

// unpolled is a socket that Go's poller does not watch. The poller is woken by every reply, even
// during a nap, and the application pays for each waking: an eighth of a reading's time.
type unpolled struct {
	*os.File
	deadline atomic.Pointer[time.Time]
}

// connect opens a socket. That of a bus stays with the poller, since it may be listened to for long.
func connect(path string, isBus bool) (socket, error) {
	c, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: path}) // it is accepted or refused at once
	if err != nil || isBus {
		return c, err
	}
	defer c.Close()
	raw, err := c.SyscallConn()
	if err != nil {
		return nil, err
	}
	var fd int
	closed := raw.Control(func(old uintptr) { fd, err = unix.FcntlInt(old, unix.F_DUPFD_CLOEXEC, 0) })
	if err := cmp.Or(closed, err); err != nil {
		return nil, err
	}
	limit := func(option int, d time.Duration) error {
		return unix.SetsockoptTimeval(fd, unix.SOL_SOCKET, option, new(unix.NsecToTimeval(d.Nanoseconds())))
	}
	if err := cmp.Or(unix.SetNonblock(fd, false), limit(unix.SO_RCVTIMEO, readSlice), limit(unix.SO_SNDTIMEO, Patience)); err != nil {
		return nil, errors.Join(err, unix.Close(fd))
	}
	return &unpolled{File: os.NewFile(uintptr(fd), "peer")}, nil
}

func (u *unpolled) Read(p []byte) (int, error) {
	for {
		if n, err := u.File.Read(p); !errors.Is(err, unix.EAGAIN) {
			return n, err
		}
		if time.Now().After(*u.deadline.Load()) {
			return 0, os.ErrDeadlineExceeded
		}
	}
}

func (u *unpolled) SetReadDeadline(t time.Time) error {
	u.deadline.Store(&t)
	return nil
}

// SetWriteDeadline has nothing to do, since every write has Patience.
func (*unpolled) SetWriteDeadline(time.Time) error { return nil }

// nap is time.Sleep for less than the millisecond that Go's timers can tell.
func nap(d time.Duration) {
	_ = unix.Nanosleep(new(unix.NsecToTimespec(d.Nanoseconds())), nil) // a signal only ends it early
}
