// Package virtual runs a private X11 desktop on Linux: Xvfb, a session bus, an accessibility
// bus and a window manager. It shares nothing with a desktop that the user may have, and
// nothing of it outlives the process that started it.
package virtual

// FolderVariable is in the environment of every process on a virtual desktop. It names the
// desktop's private folder, which is removed with it.
const FolderVariable = "DESKHAND_DESKTOP"
