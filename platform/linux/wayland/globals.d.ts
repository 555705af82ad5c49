// The types of GNOME Shell, for install/extension, and those parts of KWin that kwin.js uses.
import '@girs/gjs'
import '@girs/gjs/dom'
import '@girs/gnome-shell/ambient'
import '@girs/gnome-shell/extensions/global'

declare global {
  type KWinRect = { x: number; y: number; width: number; height: number }
  type KWinFlag =
    | 'deleted' | 'tooltip' | 'dndIcon' | 'outline' | 'desktopWindow' | 'dock' | 'notification' | 'criticalNotification' | 'onScreenDisplay'
    | 'splash' | 'popupWindow' | 'dialog' | 'modal' | 'minimized' | 'hidden' | 'onAllDesktops' | 'fullScreen'

  interface KWinWindow extends Record<KWinFlag, boolean> {
    internalId: unknown
    transientFor: KWinWindow | null
    pid: number
    resourceClass: string
    resourceName: string
    caption: string
    clientGeometry: KWinRect
    frameGeometry: KWinRect
    bufferGeometry: KWinRect
    desktops: ArrayLike<object>
    closeWindow(): void
    setMaximize(vertically: boolean, horizontally: boolean): void
  }

  const KWin: { MaximizeArea: number }
  const workspace: {
    stackingOrder: ArrayLike<KWinWindow>
    activeWindow: KWinWindow | null
    currentDesktop: object
    cursorPos: { x: number; y: number }
    virtualScreenGeometry: KWinRect
    windowAt(point: { x: number; y: number }, count: number): ArrayLike<KWinWindow>
    clientArea(option: number, window: KWinWindow): KWinRect
  }
  function callDBus(service: string, path: string, iface: string, method: string, argument: string, done: (answer: string) => void): void
}
