// One short message about what the owner has just done.

import { h } from './dom.js'
import { t } from './language.js'
import { redraw } from './redraw.js'

/** Time to read a few words. An error stays until it is dismissed or replaced. */
const toastMs = 4000

/** @type {{ text: string, tone: 'good' | 'bad' } | undefined} */
let message
let timer = 0

function dismiss() {
  clearTimeout(timer)
  message = undefined
  redraw()
}

/** @param {string} text */
export function say(text) {
  dismiss()
  message = { text, tone: 'good' }
  timer = window.setTimeout(dismiss, toastMs)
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
    message.tone === 'bad' && h('button.quiet', { onclick: dismiss }, t('dismiss'))))
}
