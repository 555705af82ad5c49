// Lists and arranges windows. All places are the stage's.
import Clutter from 'gi://Clutter'
import Meta from 'gi://Meta'
import * as Main from 'resource:///org/gnome/shell/ui/main.js'

/** Stands for all that the shell draws itself. No window's number gets this high. */
const SHELL = 0x7fffffff

/** Ends the wait for a frame while the monitors are off. */
const FRAME_LIMIT_MS = 1000

const Type = Meta.WindowType
const ROLES = new Map([
  [Type.DIALOG, 'dialog'],
  [Type.MODAL_DIALOG, 'dialog'],
  [Type.DESKTOP, 'shell'],
  [Type.DOCK, 'shell'],
  [Type.DROPDOWN_MENU, 'popup'],
  [Type.POPUP_MENU, 'popup'],
  [Type.COMBO, 'popup'],
  [Type.OVERRIDE_OTHER, 'popup'],
  [Type.NOTIFICATION, 'notice'],
  [Type.SPLASHSCREEN, 'notice'],
  [Type.TOOLTIP, 'tooltip'],
  [Type.DND, 'tooltip'],
])

/** @param {{ x: number, y: number, width: number, height: number }} r */
export const box = (r) => [r.x, r.y, r.width, r.height]

/** Gives the open windows, the lowest first. A closed one's actor stays while it fades. */
export function openWindows() {
  return global.get_window_actors().flatMap((actor) => {
    const window = actor.is_destroyed() ? null : actor.get_meta_window()
    return window ? [{ actor, window }] : []
  })
}

/** @param {number} id */
export function find(id) {
  const found = openWindows().find(({ window }) => window.get_stable_sequence() === id)
  if (!found) throw new RangeError('the window is gone')
  return found
}

/**
 * Gives the window that a click would reach, SHELL, or 0 for the bare desktop.
 * @param {number} x
 * @param {number} y
 */
export function windowAt(x, y) {
  if (Main.modalCount > 0) return SHELL
  /** @type {Clutter.Actor | null} */
  let actor = global.stage.get_actor_at_pos(Clutter.PickMode.REACTIVE, x, y)
  for (; actor; actor = actor.get_parent()) {
    if (actor instanceof Meta.WindowActor) return actor.get_meta_window()?.get_stable_sequence() ?? 0
    if (actor instanceof Meta.BackgroundGroup) return 0
  }
  return SHELL
}

/**
 * A Wayland tooltip is a pop-up like any menu, but lets clicks through to what is beneath.
 * @param {Meta.Window} window
 * @param {Meta.Window[]} beneath
 */
function isClickThrough(window, beneath) {
  const { x, y, width, height } = window.get_frame_rect()
  if (x + width / 2 >= global.stage.width || y + height / 2 >= global.stage.height) return false
  const hit = windowAt(x + width / 2, y + height / 2)
  return hit === 0 || beneath.some((other) => other.get_stable_sequence() === hit)
}

/** @param {Meta.Window} window */
const isMaximized = (window) => window.maximized_horizontally && window.maximized_vertically

/** @type {WeakSet<Meta.Window>} */
const shown = new WeakSet()

export function describeDesktop() {
  const workspace = global.workspace_manager.get_active_workspace()
  /** @param {Meta.Window} window */
  const isAway = (window) => window.minimized || !window.located_on_workspace(workspace)
  // A new window has no place until it is shown.
  const open = openWindows().filter(({ actor, window }) => actor.visible || isAway(window) || shown.has(window))
  open.forEach(({ window }) => shown.add(window))
  const modal = Main.modalCount > 0
  const surfaces = open.map(({ actor, window }, place) => {
    const frame = window.get_frame_rect()
    const x11 = window.get_client_type() === Meta.WindowClientType.X11
    const role = ROLES.get(window.get_window_type()) ?? 'normal'
    const beneath = open.slice(0, place).map((other) => other.window)
    return {
      id: window.get_stable_sequence(),
      parent: window.get_transient_for()?.get_stable_sequence(),
      pid: Math.max(window.get_pid(), 0),
      class: window.get_wm_class(),
      instance: window.get_sandboxed_app_id() ?? window.get_wm_class_instance(),
      title: window.get_title(),
      role: role === 'popup' && isClickThrough(window, beneath) ? 'tooltip' : role,
      content: box(x11 && window.decorated ? window.frame_rect_to_client_rect(frame) : frame),
      frame: box(frame),
      buffer: box(window.get_buffer_rect()),
      modal: window.get_window_type() === Type.MODAL_DIALOG,
      focused: !modal && global.display.focus_window === window,
      hidden: isAway(window),
      elsewhere: !window.located_on_workspace(workspace),
      maximized: isMaximized(window) || window.is_fullscreen(),
      animating: (!actor.visible && !isAway(window) && window.showing_on_its_workspace()) || ['opacity', 'scale-x', 'scale-y', 'translation-x'].some((name) => actor.get_transition(name)),
      x11,
    }
  })
  const screen = [0, 0, global.stage.width, global.stage.height]
  // It has no process, since its overview names every window, and its dialogs are for a person alone.
  const shell = { id: SHELL, class: 'gnome-shell', title: 'GNOME Shell', role: 'shell', content: screen, frame: screen, focused: modal }
  return { screen, surfaces: [...surfaces.reverse(), shell], overview: Main.overview.visible }
}

/**
 * @param {Meta.Window} window
 * @param {'maximize' | 'unmaximize'} verb
 */
function setMaximized(window, verb) {
  // From GNOME 49, these take no directions.
  Reflect.apply(window[verb], window, 'set_maximize_flags' in window ? [] : [Meta.MaximizeFlags.BOTH])
}

/**
 * @param {number} id
 * @param {string} verb
 * @param {number[]} frame
 */
function request(id, verb, [x, y, width, height]) {
  const { window } = find(id)
  const now = global.display.get_current_time_roundtrip()
  switch (verb) {
    case 'activate':
      return Main.activateWindow(window, now)
    case 'close':
      return window.delete(now)
    case 'minimize':
      return window.minimize()
    case 'maximize':
      window.unminimize()
      return setMaximized(window, 'maximize')
    case 'restore':
      if (window.minimized) return window.unminimize()
      if (window.is_fullscreen()) window.unmake_fullscreen()
      return setMaximized(window, 'unmaximize')
    case 'place':
      window.move_frame(true, x, y)
      return window.move_resize_frame(true, x, y, width, height)
  }
  throw new Error(`there is no verb ${verb}`)
}

/**
 * Resolves once the shell has drawn a frame, and so has asked the windows in it to draw theirs.
 * @returns {Promise<void>}
 */
export function nextFrame() {
  return new Promise((resolve) => {
    const done = () => {
      clearTimeout(limit)
      global.stage.disconnect(handler)
      resolve()
    }
    const limit = setTimeout(done, FRAME_LIMIT_MS)
    const handler = global.stage.connect_after('after-update', done)
    global.stage.schedule_update()
  })
}

/**
 * Resolves with the next frame. Until then, clicks go by the old order and places.
 * @param {Parameters<typeof request>} change
 */
export function manage(...change) {
  request(...change)
  return nextFrame()
}
