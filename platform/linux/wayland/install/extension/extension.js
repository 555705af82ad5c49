// GNOME Shell's side of deskhand: one D-Bus object, for the programs that set-up has named.
import Gio from 'gi://Gio'
import GLib from 'gi://GLib'
import { Extension } from 'resource:///org/gnome/shell/extensions/extension.js'
import * as Main from 'resource:///org/gnome/shell/ui/main.js'

import { isAllowed } from './callers.js'
import { captureScreen, captureWindow } from './capture.js'
import { Indicator } from './indicator.js'
import { Seat } from './seat.js'
import { Watch } from './watch.js'
import { describeDesktop, manage, nextFrame, windowAt } from './windows.js'

// The number changes whenever a caller of the old interface would be misled by the new one.
const INTERFACE = 'org.gnome.Shell.Extensions.Deskhand1'
const PATH = '/org/gnome/Shell/Extensions/Deskhand'

/** @typedef {{ name: string, nameWatch: number, held: import('./seat.js').Held, watches: Map<number, Watch> }} Caller */
/** @typedef {{ takes: string, gives: string, run: (caller: Caller, ...args: any[]) => unknown }} Method */

class Service {
  /** @type {Map<string, Caller>} */
  #callers = new Map()
  #seat = new Seat()
  #indicator = new Indicator()
  #stopped = false
  #folder
  #registration

  /** @type {Record<string, Method>} The types are those of D-Bus, with a space between arguments. */
  #methods = {
    Desktop: { takes: '', gives: 's', run: () => JSON.stringify({ ...describeDesktop(), ...this.#seat.describe() }) },
    WindowAt: { takes: 'i i', gives: 'u', run: (_, x, y) => windowAt(x, y) },
    Manage: { takes: 'u s i i i i', gives: '', run: (_, id, verb, ...box) => this.#act(() => manage(id, verb, box)) },
    Send: { takes: 'a(sii)', gives: '', run: (caller, events) => this.#act(() => this.#seat.send(caller.held, events)) },
    Commit: { takes: 's', gives: 'b', run: (_, text) => this.#act(() => this.#seat.commit(text)) },
    CaptureScreen: { takes: '', gives: 'ay', run: () => captureScreen() },
    CaptureWindow: { takes: 'u', gives: '(iiiiay)', run: (_, id) => captureWindow(id) },
    Watch: { takes: 'u u', gives: '', run: (caller, token, id) => this.#watch(caller, token, id) },
    Frame: { takes: '', gives: '', run: () => nextFrame() },
    Unwatch: { takes: 'u', gives: '', run: (caller, token) => this.#unwatch(caller, token) },
  }

  /** @param {Gio.File} folder */
  constructor(folder) {
    this.#folder = folder
    /** @type {(types: string, direction: string) => string[]} */
    const args = (types, direction) => types.split(' ').filter(Boolean).map((type) => `<arg type="${type}" direction="${direction}"/>`)
    const methods = Object.entries(this.#methods).map(
      ([name, { takes, gives }]) => `<method name="${name}">${[...args(takes, 'in'), ...args(gives, 'out')].join('')}</method>`,
    )
    const node = Gio.DBusNodeInfo.new_for_xml(`<node><interface name="${INTERFACE}">${methods.join('')}</interface></node>`)
    const info = /** @type {Gio.DBusInterfaceInfo} */ (node.lookup_interface(INTERFACE))
    /** @type {(...args: [unknown, string, string, string, string, GLib.Variant, Gio.DBusMethodInvocation]) => void} */
    const onCall = (_bus, sender, _path, _interface, name, parameters, call) => void this.#answer(sender, name, parameters, call)
    this.#registration = Gio.DBus.session.register_object(PATH, info, onCall, null, null)
  }

  /**
   * Every method goes through here, so none can miss the checks.
   * @param {string} sender
   * @param {string} name
   * @param {GLib.Variant} parameters
   * @param {Gio.DBusMethodInvocation} call
   */
  async #answer(sender, name, parameters, call) {
    try {
      if (!this.#callers.has(sender) && !(await isAllowed(sender, this.#folder))) {
        call.return_dbus_error(`${INTERFACE}.Denied`, 'this program was not set up to use the extension')
        return
      }
      // The shell turns the extension off on the lock screen, but a moment after it has locked.
      if (this.#stopped || Main.sessionMode.isLocked) {
        call.return_dbus_error(`${INTERFACE}.Locked`, 'the screen is locked')
        return
      }
      const { gives, run } = this.#methods[name]
      const result = await run(this.#caller(sender), .../** @type {unknown[]} */ (parameters.deepUnpack()))
      call.return_value(gives ? new GLib.Variant(`(${gives})`, /** @type {any} */ ([result])) : null)
    } catch (error) {
      call.return_dbus_error(`${INTERFACE}.${error instanceof RangeError ? 'Gone' : 'Failed'}`, String(error))
    }
  }

  /** @param {string} name */
  #caller(name) {
    let caller = this.#callers.get(name)
    if (!caller) {
      const nameWatch = Gio.bus_watch_name_on_connection(Gio.DBus.session, name, Gio.BusNameWatcherFlags.NONE, null, () => this.#forget(name))
      caller = { name, nameWatch, held: { keys: new Set(), buttons: new Map() }, watches: new Map() }
      this.#callers.set(name, caller)
      this.#indicator.setConnected(true)
      this.#seat.plugIn()
    }
    return caller
  }

  /** @param {string} name */
  #forget(name) {
    const caller = this.#callers.get(name)
    if (!caller) return
    this.#callers.delete(name)
    Gio.bus_unwatch_name(caller.nameWatch)
    this.#seat.release(caller.held)
    caller.watches.forEach((watch) => watch.stop())
    this.#indicator.setConnected(this.#callers.size > 0)
  }

  /** @param {() => unknown} action */
  #act(action) {
    this.#indicator.showActing()
    return action()
  }

  /**
   * @param {Caller} caller
   * @param {number} token
   * @param {number} id
   */
  #watch(caller, token, id) {
    this.#unwatch(caller, token)
    // The signal is addressed to the caller, so nobody else on the bus learns of changes.
    const watch = new Watch(id, (area) =>
      Gio.DBus.session.emit_signal(caller.name, PATH, INTERFACE, 'Changed', new GLib.Variant('(uai)', [token, area])),
    )
    caller.watches.set(token, watch)
  }

  /**
   * @param {Caller} caller
   * @param {number} token
   */
  #unwatch(caller, token) {
    caller.watches.get(token)?.stop()
    caller.watches.delete(token)
  }

  stop() {
    this.#stopped = true
    Gio.DBus.session.unregister_object(this.#registration)
    for (const name of [...this.#callers.keys()]) this.#forget(name)
    this.#seat.destroy()
    this.#indicator.destroy()
  }
}

export default class Deskhand extends Extension {
  /** @type {Service | undefined} */
  #service

  enable() {
    this.#service = new Service(this.dir)
  }

  disable() {
    this.#service?.stop()
    this.#service = undefined
  }
}
