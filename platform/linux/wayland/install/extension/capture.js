// Takes pictures, as PNG: the shell gives JavaScript no raw pixels.
import Clutter from 'gi://Clutter'
import Gio from 'gi://Gio'
import Mtk from 'gi://Mtk'
import Shell from 'gi://Shell'

import { box, find } from './windows.js'

/** @param {Clutter.Content | null} content */
async function encode(content) {
  if (!(content instanceof Clutter.TextureContent)) throw new Error('nothing has been drawn yet')
  const stream = Gio.MemoryOutputStream.new_resizable()
  // @ts-expect-error The shell has made this function return a promise.
  await Shell.Screenshot.composite_to_stream(content.get_texture(), 0, 0, -1, -1, 1, null, 0, 0, 1, stream)
  stream.close(null)
  return stream.steal_as_bytes()
}

export function captureScreen() {
  const stage = global.stage
  const all = new Mtk.Rectangle({ x: 0, y: 0, width: stage.width, height: stage.height })
  // From GNOME 50, a colour state comes before the flags.
  const rest = [...Array(stage.paint_to_content.length - 3).fill(null), Clutter.PaintFlag.NO_CURSORS]
  return encode(Reflect.apply(stage.paint_to_content, stage, [all, 1, ...rest]))
}

/**
 * Gives a window's own pixels, whatever covers it, after the place that they fill.
 * @param {number} id
 */
export async function captureWindow(id) {
  const { actor } = find(id)
  return [...box(actor).map(Math.trunc), await encode(actor.paint_to_content(null))]
}
