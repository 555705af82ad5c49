// Tells a caller when windows change, and where one is repainted.
import Clutter from 'gi://Clutter'
import Mtk from 'gi://Mtk'
import * as Main from 'resource:///org/gnome/shell/ui/main.js'

import { box, find, openWindows } from './windows.js'

/** @typedef {import('gi://GObject').default.Object} Emitter */

/** @param {import('gi://Meta').default.Window} window */
function isCovered(window) {
  const stack = openWindows().map((open) => open.window)
  const inFront = stack.slice(stack.indexOf(window) + 1).filter((other) => !other.is_hidden() && !window.is_ancestor_of_transient(other))
  return inFront.some((other) => other.get_frame_rect().overlap(window.get_frame_rect()))
}

/**
 * Finds a region's bounds by halving. Its own get_extents crashes the shell when JavaScript calls it.
 * @param {Mtk.Region} region
 */
function extents(region) {
  const { width, height } = global.stage
  /** @type {(size: number, strip: (n: number) => number[]) => number} The thickness of the widest strip that misses it. */
  const margin = (size, strip) => {
    let clear = 0
    for (let touching = size; touching - clear > 1; ) {
      const middle = (clear + touching) >> 1
      const [x, y, width, height] = strip(middle)
      if (region.contains_rectangle(new Mtk.Rectangle({ x, y, width, height })) === Mtk.RegionOverlap.OUT) clear = middle
      else touching = middle
    }
    return clear
  }
  const left = margin(width, (n) => [0, 0, n, height])
  const top = margin(height, (n) => [0, 0, width, n])
  const right = width - margin(width, (n) => [width - n, 0, n, height])
  const bottom = height - margin(height, (n) => [0, height - n, width, n])
  return [left, top, Math.max(right - left, 0), Math.max(bottom - top, 0)]
}

export class Watch {
  /** @type {Map<Emitter, number[]>} */
  #handlers = new Map()
  /** @type {Clutter.Actor | undefined} */
  #clone
  #damaged = false
  #target
  #report

  /**
   * @param {number} id A window, or 0 for the whole screen.
   * @param {(area: number[]) => void} report Takes what was repainted, or nothing for a change of windows.
   */
  constructor(id, report) {
    this.#target = id === 0 ? null : find(id).window
    this.#report = report
    openWindows().forEach(({ actor, window }) => this.#follow(actor, window))
    this.#on(global.window_manager, 'map', (_, actor) => {
      this.#follow(actor, actor.get_meta_window())
      report([])
    })
    this.#on(global.display, 'notify::focus-window', () => report([]))
    // "damaged" does not say where, but the frame that follows it does.
    this.#on(global.stage, 'paint-view', (_stage, _view, clip) => {
      if (!this.#damaged && this.#target) return
      report(clip?.contains_rectangle ? extents(clip) : box(global.stage))
    })
    this.#on(global.stage, 'after-paint', () => (this.#damaged = false))
  }

  /**
   * @param {Emitter} emitter
   * @param {string} signal
   * @param {(...args: any[]) => unknown} handler
   */
  #on(emitter, signal, handler) {
    this.#handlers.set(emitter, [...(this.#handlers.get(emitter) ?? []), emitter.connect(signal, handler)])
  }

  /**
   * @param {import('gi://Meta').default.WindowActor} actor
   * @param {import('gi://Meta').default.Window} window
   */
  #follow(actor, window) {
    if (this.#handlers.has(window)) return
    for (const signal of ['position-changed', 'size-changed', 'notify::minimized', 'unmanaged']) {
      this.#on(window, signal, () => this.#report([]))
    }
    if (window !== this.#target && !this.#target?.is_ancestor_of_transient(window)) return
    this.#on(actor, 'damaged', () => (this.#damaged = true))
    this.#on(actor, 'destroy', () => this.#handlers.delete(actor))
    if (window === this.#target && isCovered(window)) {
      // A window that nobody can see is not asked to draw. A speck of it on the stage counts as seen.
      const { x, y } = global.display.get_monitor_geometry(Math.max(window.get_monitor(), 0))
      this.#clone = new Clutter.Clone({ source: actor, x, y, width: 1, height: 1, opacity: 1 })
      Main.layoutManager.uiGroup.add_child(this.#clone)
      this.#on(actor, 'damaged', () => this.#report(box(actor)))
    }
  }

  stop() {
    this.#handlers.forEach((ids, emitter) => ids.forEach((id) => emitter.disconnect(id)))
    this.#clone?.destroy()
  }
}
