// Sends pointer and keyboard events, and tells them from a person's.
import Clutter from 'gi://Clutter'
import GLib from 'gi://GLib'
import { InjectionManager } from 'resource:///org/gnome/shell/extensions/extension.js'
// @ts-expect-error The published types leave this module out.
import * as KeyboardManager from 'resource:///org/gnome/shell/misc/keyboardManager.js'
import * as Main from 'resource:///org/gnome/shell/ui/main.js'
import * as Keyboard from 'resource:///org/gnome/shell/ui/status/keyboard.js'

/** @typedef {{ keys: Set<number>, buttons: Map<number, [number, number]> }} Held What a caller has down, and where it pressed each button. */
/** @typedef {[verb: string, a: number, b: number]} InputEvent */

/** Ends the wait for an event that the shell drops, such as the press of a key that a person holds. */
const ARRIVAL_LIMIT_MS = 1000
const ESCAPE = 1
/** Clutter's numbers for the buttons, by those of evdev. */
const BUTTONS = new Map([
  [0x110, Clutter.BUTTON_PRIMARY],
  [0x111, Clutter.BUTTON_SECONDARY],
  [0x112, Clutter.BUTTON_MIDDLE],
])
const Mask = Clutter.ModifierType
const HELD = Mask.SHIFT_MASK | Mask.CONTROL_MASK | Mask.MOD1_MASK | Mask.MOD4_MASK | Mask.BUTTON1_MASK | Mask.BUTTON2_MASK | Mask.BUTTON3_MASK

const nowMs = () => GLib.get_monotonic_time() / 1000

export class Seat {
  #monitor = global.backend.get_core_idle_monitor()
  #injections = new InjectionManager()
  /** @type {{ pointer: Clutter.VirtualInputDevice, keyboard: Clutter.VirtualInputDevice } | undefined} */
  #devices
  /** @type {[number, number]} Where we last put the pointer. */
  #at = [0, 0]
  /** How many sendings are on their way. */
  #sending = 0
  /** When our last event arrived, and a person's. */
  #ours = 0
  #theirs = 0

  constructor() {
    // Keys go through IBus and come back later, to whichever window has the focus by then, and an
    // input method would compose them. Ours go straight to the window.
    const isOurs = () => this.#sending > 0
    this.#injections.overrideMethod(
      Object.getPrototypeOf(Main.inputMethod),
      'vfunc_filter_key_event',
      (original) =>
        /** @type {(this: Clutter.InputMethod, event: unknown) => boolean} */
        function (event) {
          return !isOurs() && original.call(this, event)
        },
    )
  }

  /** Makes our devices, which a desktop without a keyboard needs before it gives any window the keys. */
  plugIn() {
    if (this.#devices) return this.#devices
    const seat = (global.stage.get_context?.().get_backend() ?? Clutter.get_default_backend()).get_default_seat()
    return (this.#devices = {
      pointer: seat.create_virtual_device(Clutter.InputDeviceType.POINTER_DEVICE),
      keyboard: seat.create_virtual_device(Clutter.InputDeviceType.KEYBOARD_DEVICE),
    })
  }

  /** The idle time counts our input too, so whatever came after ours was somebody else's. */
  #notePerson() {
    const last = nowMs() - this.#monitor.get_idletime()
    const rounding = 2
    if (this.#sending === 0 && last > this.#ours + rounding && last > this.#theirs + rounding) this.#theirs = last
  }

  describe() {
    this.#notePerson()
    const [x, y, modifiers] = global.get_pointer()
    return {
      pointer: [x, y, 0, 0],
      idleMs: nowMs() - this.#theirs,
      pressed: (modifiers & HELD) !== 0,
      capsLock: (modifiers & Mask.LOCK_MASK) !== 0,
      group: KeyboardManager.getKeyboardManager().currentLayout?.groupIndex,
      // @ts-expect-error The published types leave this function out.
      composing: Keyboard.getInputSourceManager().currentSource?.type === 'ibus',
    }
  }

  /**
   * Resolves once the shell has passed the events on. They reach it by way of another thread.
   * @param {Held} held
   * @param {InputEvent[]} events
   */
  async send(held, events) {
    this.#notePerson()
    this.#sending++
    try {
      events.forEach((event) => this.#inject(held, event))
      await this.#arrival(events.length)
    } finally {
      this.#sending--
      this.#ours = nowMs()
    }
  }

  /**
   * @param {Held} held
   * @param {InputEvent} event
   */
  #inject(held, [verb, a, b]) {
    const { pointer, keyboard } = this.plugIn()
    const time = GLib.get_monotonic_time()
    const { UP, DOWN, LEFT, RIGHT } = Clutter.ScrollDirection
    switch (verb) {
      case 'move':
        this.#at = [a, b]
        return pointer.notify_absolute_motion(time, a, b)
      case 'button':
        if (b) held.buttons.set(a, this.#at)
        else held.buttons.delete(a)
        return pointer.notify_button(time, BUTTONS.get(a) ?? Clutter.BUTTON_PRIMARY, b)
      case 'wheel':
        return pointer.notify_discrete_scroll(time, b > 0 ? DOWN : b < 0 ? UP : a > 0 ? RIGHT : LEFT, Clutter.ScrollSource.WHEEL)
      case 'key':
        if (b) held.keys.add(a)
        else held.keys.delete(a)
        return keyboard.notify_key(time, a, b)
    }
    throw new Error(`there is no event ${verb}`)
  }

  /**
   * @param {number} count
   * @returns {Promise<void>}
   */
  #arrival(count) {
    return new Promise((resolve) => {
      let watch = 0
      const limit = setTimeout(() => {
        this.#monitor.remove_watch(watch)
        resolve()
      }, ARRIVAL_LIMIT_MS)
      const next = () => {
        if (count-- > 0) {
          watch = this.#monitor.add_user_active_watch(next)
        } else {
          clearTimeout(limit)
          resolve(flushed())
        }
      }
      next()
    })
  }

  /**
   * Gives text to the focused field as an input method would, and reports whether one listens.
   * @param {string} text
   */
  async commit(text) {
    if (!Main.inputMethod.currentFocus || Main.modalCount > 0) return false
    this.#notePerson()
    Main.inputMethod.commit(text)
    await flushed()
    this.#ours = nowMs()
    return true
  }

  /**
   * Lets go for a caller that no longer can. A drag is called off, and ends where it began.
   * @param {Held} held
   */
  release(held) {
    /** @type {InputEvent[]} */
    const events = []
    for (const key of held.keys) events.push(['key', key, 0])
    for (const [button, [x, y]] of held.buttons) events.push(['key', ESCAPE, 1], ['key', ESCAPE, 0], ['move', x, y], ['button', button, 0])
    if (events.length > 0) this.send(held, events).catch(console.error)
  }

  destroy() {
    this.#injections.clear()
    this.#devices = undefined
  }
}

/**
 * Resolves once the shell has nothing more to handle or to write to its clients.
 * @returns {Promise<void>}
 */
function flushed() {
  return new Promise((resolve) => {
    GLib.idle_add(GLib.PRIORITY_DEFAULT_IDLE, () => {
      resolve()
      return GLib.SOURCE_REMOVE
    })
  })
}
