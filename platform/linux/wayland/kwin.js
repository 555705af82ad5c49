// Runs inside KWin 6. It asks deskhand for an order, carries it out, and sends the answer with its
// next request. Orders are data, so nothing that a window calls itself can become code.

/** deskhand puts its own name on the bus here. */
const SERVICE = '%SERVICE%'

/** @param {KWinRect} r */
const box = (r) => [r.x, r.y, r.width, r.height]

/**
 * KWin names a window by a UUID. Seven digits of it are as good, and the same for every process.
 * @param {KWinWindow | null | undefined} window
 */
const idOf = (window) => (window ? parseInt(String(window.internalId).slice(1, 8), 16) + 1 : 0)

const openWindows = () => Array.from(workspace.stackingOrder).filter((window) => !window.deleted)

/**
 * @param {number} x
 * @param {number} y
 */
const windowsAt = (x, y) => Array.from(workspace.windowAt({ x, y }, -1))

/** @param {KWinWindow} window */
function roleOf(window) {
  if (window.tooltip || window.dndIcon || window.outline) return 'tooltip'
  if (window.desktopWindow || window.dock) return 'shell'
  if (window.notification || window.criticalNotification || window.onScreenDisplay || window.splash) return 'notice'
  if (!window.popupWindow) return window.dialog ? 'dialog' : 'normal'
  // A Wayland tooltip is a pop-up like any menu, but lets clicks through.
  const { x, y, width, height } = window.frameGeometry
  return windowsAt(x + width / 2, y + height / 2).includes(window) ? 'popup' : 'tooltip'
}

/** @param {KWinWindow} window */
function describe(window) {
  const most = workspace.clientArea(KWin.MaximizeArea, window)
  const frame = window.frameGeometry
  const elsewhere = !window.onAllDesktops && !Array.from(window.desktops).includes(workspace.currentDesktop)
  return {
    id: idOf(window),
    parent: idOf(window.transientFor),
    pid: Math.max(window.pid, 0),
    class: window.resourceClass,
    instance: window.resourceName,
    title: window.caption,
    role: roleOf(window),
    content: box(window.clientGeometry),
    frame: box(frame),
    buffer: box(window.bufferGeometry),
    modal: window.modal,
    focused: window === workspace.activeWindow,
    hidden: window.minimized || window.hidden || elsewhere,
    elsewhere,
    maximized: window.fullScreen || (frame.width >= most.width && frame.height >= most.height),
    x11: String(window).includes('X11'),
  }
}

/** @param {{ verb: string, id: number, box: number[] }} order */
function obey({ verb, id, box: [x, y, width, height] }) {
  if (verb === 'scene') {
    const pointer = [workspace.cursorPos.x, workspace.cursorPos.y, 0, 0]
    return { screen: box(workspace.virtualScreenGeometry), pointer, surfaces: openWindows().reverse().map(describe) }
  }
  if (verb === 'at') return idOf(windowsAt(x, y)[0])
  const window = openWindows().find((open) => idOf(open) === id)
  if (!window) return false
  if (verb === 'activate' || verb === 'maximize') window.minimized = false
  if (verb === 'activate') workspace.activeWindow = window
  if (verb === 'close') window.closeWindow()
  if (verb === 'minimize') window.minimized = true
  if (verb === 'restore') window.fullScreen = false
  if (verb === 'maximize' || verb === 'restore') window.setMaximize(verb === 'maximize', verb === 'maximize')
  if (verb === 'place') window.frameGeometry = { x, y, width, height }
  return true
}

/** @param {unknown} answer */
function next(answer) {
  callDBus(SERVICE, '/', 'deskhand.Script', 'Next', JSON.stringify(answer), (order) => {
    try {
      next({ value: obey(JSON.parse(order)) })
    } catch (error) {
      next({ error: String(error) })
    }
  })
}

next({})
