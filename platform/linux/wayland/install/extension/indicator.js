// Shows in the top bar that an agent is connected, and when it acts.
import Clutter from 'gi://Clutter'
import St from 'gi://St'
import * as Main from 'resource:///org/gnome/shell/ui/main.js'
import * as PanelMenu from 'resource:///org/gnome/shell/ui/panelMenu.js'

/** Long enough to be noticed, and to bridge the pauses between an agent's steps. */
const LINGER_MS = 5000

export class Indicator {
  #label = new St.Label({ y_align: Clutter.ActorAlign.CENTER })
  #button = new PanelMenu.Button(0, 'deskhand', true)
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer
  #connected = false

  constructor() {
    this.#button.add_child(this.#label)
    Main.panel.addToStatusArea('deskhand', this.#button)
    this.#update()
  }

  /** @param {boolean} connected */
  setConnected(connected) {
    this.#connected = connected
    this.#update()
  }

  showActing() {
    if (this.#timer) clearTimeout(this.#timer)
    this.#timer = setTimeout(() => {
      this.#timer = undefined
      this.#update()
    }, LINGER_MS)
    this.#update()
  }

  #update() {
    const text = this.#timer ? 'Agent acting' : 'Agent connected'
    this.#button.visible = this.#connected || this.#timer !== undefined
    if (this.#label.text === text) return
    this.#label.text = text
    this.#label.style = `padding: 0 8px; border-radius: 99px; ${this.#timer ? 'color: white; background-color: #c64600;' : ''}`
  }

  destroy() {
    if (this.#timer) clearTimeout(this.#timer)
    this.#button.destroy()
  }
}
