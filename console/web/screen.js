// Plays one server's desktop on the canvas, and only while the canvas can be seen.

import { listen } from './api.js'
import { redraw } from './redraw.js'

/**
 * @typedef {{ name: string, problem?: string }} Desktop
 * @typedef {{ x: number, y: number, pressed: boolean }} Pointer
 */

/** What the playing server has said of its desktop. @type {Desktop | undefined} */
export let desktop

/** @type {string | undefined} */
let playing
/** @type {ReturnType<typeof listen> | undefined} */
let socket

/**
 * Switches to a server's screen, or to none.
 * @param {string | undefined} id
 */
export function play(id) {
  if (id === playing) return
  socket?.close()
  playing = id
  socket = id ? listen(`servers/${id}/screen`, receive, () => describe(undefined)) : undefined
  describe(undefined)
}

/** @param {Desktop | undefined} news */
function describe(news) {
  desktop = news
  document.getElementById('pointer')?.style.removeProperty('opacity')
  redraw()
}

/** @param {string | Blob} message */
function receive(message) {
  if (message instanceof Blob) {
    // The next frame comes only after this answer, so a slow page skips frames and never lags.
    show(message).finally(socket?.next)
    return
  }
  /** @type {{ desktop?: Desktop, pointer?: Pointer }} */
  const view = JSON.parse(message)
  if (view.desktop) describe(view.desktop)
  if (view.pointer) point(view.pointer)
}

/** @param {Blob} jpeg */
async function show(jpeg) {
  const id = playing
  const image = await createImageBitmap(jpeg)
  const canvas = document.querySelector('.glass canvas')
  if (canvas instanceof HTMLCanvasElement && id === playing) {
    if (canvas.width !== image.width || canvas.height !== image.height) {
      Object.assign(canvas, { width: image.width, height: image.height })
      canvas.parentElement?.style.setProperty('--shape', String(image.width / image.height))
    }
    canvas.getContext('2d', { alpha: false })?.drawImage(image, 0, 0)
  }
  image.close()
}

/** @param {Pointer} pointer */
function point({ x, y, pressed }) {
  const marker = document.getElementById('pointer')
  if (!marker) return
  Object.assign(marker.style, { left: `${x * 100}%`, top: `${y * 100}%`, opacity: '1' })
  if (pressed) marker.firstElementChild?.animate({ scale: [1, 4], opacity: [0.9, 0] }, { duration: 600, easing: 'ease-out' })
}
