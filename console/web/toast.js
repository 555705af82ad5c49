// One short message about what the owner has just done.

import { h } from './dom.js'
import { t } from './language.js'
import { redraw } from './redraw.js'

/** Time to read a few words. An error stays until it is dismissed or replaced. */
const toastMs = 4000
/** Time to notice a slip, and to reach Undo. */
const undoMs = 12000

/** @type {{ text: string, tone: 'good' | 'bad', undo?: () => void } | undefined} */
let message
let timer = 0

function dismiss() {
  clearTimeout(timer)
  message = undefined
  redraw()
}

/** For when the owner has moved on, or the cause is over. */
export function dismissError() {
  if (message?.tone === 'bad') dismiss()
}

/**
 * @param {string} text
 * @param {() => void} [undo]
 */
export function say(text, undo) {
  dismiss()
  message = { text, tone: 'good', undo }
  timer = window.setTimeout(dismiss, undo ? undoMs : toastMs)
}

/**
 * Runs something that the owner asked for, and shows why it failed, if it does.
 * @param {() => Promise<unknown>} work
 */
export async function attempt(work) {
  dismiss()
  try {
    await work()
  } catch (error) {
    message = { text: error instanceof Error ? error.message : String(error), tone: 'bad' }
  }
  redraw()
}

export function toast() {
  return h('div', { role: 'status' }, message && h('div.banner.toast', { 'data-tone': message.tone },
    h('span', {}, message.text),
    message.undo && h('button', { id: 'undo', onclick: message.undo }, t('undo')),
    message.tone === 'bad' && h('button.quiet', { onclick: dismiss }, t('dismiss'))))
}
