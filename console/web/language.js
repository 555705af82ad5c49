// Words and times in the owner's language.

import { preference } from './preferences.js'
import { words } from './words.js'

/** @typedef {keyof typeof words} Word */

export const isChinese = () => (preference('lang') ?? navigator.language).startsWith('zh')

export const locale = () => (isChinese() ? 'zh-CN' : 'en')

/**
 * A phrase, with the values in place of {0}, {1} and so on.
 * @param {Word} word
 * @param {...(string | number)} values
 */
export function t(word, ...values) {
  return words[word][Number(isChinese())].replace(/\{(\d)\}/g, (_, n) => String(values[n]))
}

/**
 * The phrase for a code from the server, or the code itself if it has none.
 * @param {string} group
 * @param {string} code
 */
export function named(group, code) {
  const word = `${group}.${code}`
  return word in words ? t(/** @type {Word} */ (word)) : code
}

/** @param {string} time */
export const secondsUntil = (time) => Math.round((Date.parse(time) - Date.now()) / 1000)

/**
 * Such as "5 minutes ago" or "in 2 hours".
 * @param {string} time
 */
export function relative(time) {
  const minutes = secondsUntil(time) / 60
  if (Math.abs(minutes) < 1) return t(minutes > 0 ? 'soon' : 'justNow')
  const format = new Intl.RelativeTimeFormat(locale())
  if (Math.abs(minutes) < 90) return format.format(Math.round(minutes), 'minute')
  if (Math.abs(minutes) < 36 * 60) return format.format(Math.round(minutes / 60), 'hour')
  return format.format(Math.round(minutes / 60 / 24), 'day')
}

/**
 * The time of day, or the date if that was not today.
 * @param {string} time
 */
export function clock(time) {
  const date = new Date(time)
  if (date.toDateString() === new Date().toDateString()) return date.toTimeString().slice(0, 8)
  return date.toLocaleDateString(locale(), { month: 'short', day: 'numeric' })
}
