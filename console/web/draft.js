// The settings as last read, and the owner's unsaved edits on top of them.

import { ApiError, call } from './api.js'
import { t } from './language.js'
import { go } from './navigation.js'
import { redraw } from './redraw.js'
import { order } from './state.js'
import { say } from './toast.js'

/** @import { SettingsPage, Tree, Value } from './types.js' */

/** @type {SettingsPage | undefined} */
export let saved

/** Edits by dotted key. A list holds its lines as typed, blank ones too. @type {Map<string, Value>} */
export const edits = new Map()

/** Edited keys that someone else has changed in the meantime. @type {Set<string>} */
export const clashes = new Set()

/** The edit that the console has refused, until it is changed. @type {{ key: string, value: string } | undefined} */
export let fault

/** Why the last save failed, where no one edit is at fault. @type {'conflict' | 'mendFirst' | Error | undefined} */
export let failure

/** Counts requests, so that a slow answer cannot replace a newer one. */
let requests = 0

/**
 * @param {Tree | undefined} tree
 * @param {string} key
 * @returns {Value}
 */
export function lookUp(tree, key) {
  const [first, ...rest] = key.split('.')
  const found = tree?.[first]
  // Go writes an empty list as null.
  return rest.length ? lookUp(/** @type {Tree} */ (found), rest.join('.')) : /** @type {Value} */ (found ?? [])
}

/** @param {string} key */
export const valueOf = (key) => edits.get(key) ?? lookUp(saved?.settings, key)

/** @param {string} key */
export const listOf = (key) => /** @type {string[]} */ (tidy(valueOf(key)))

/**
 * @param {Value} value
 * @returns {value is string[]}
 */
const isLines = (value) => Array.isArray(value) && value.every((entry) => typeof entry === 'string')

/** @param {Value} value */
const tidy = (value) => (isLines(value) ? value.map((line) => line.trim()).filter(Boolean) : value)

/**
 * @param {Value} a
 * @param {Value} b
 */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b)

/**
 * @param {string} key
 * @param {Value} value
 */
export function edit(key, value) {
  edits.set(key, value)
  if (isAtFault(key)) fault = undefined
  failure = undefined
  if (same(value, lookUp(saved?.settings, key))) forget(key)
  redraw()
}

/** @param {string} key */
export const isAtFault = (key) => `${fault?.key}.`.startsWith(`${key}.`)

/**
 * If an error is about one edit, shows that edit's field, in whichever view it is.
 * @param {unknown} error
 */
export function blame(error) {
  fault = error instanceof ApiError ? error.fault : undefined
  const key = [...edits.keys()].find(isAtFault)
  if (key) go(`${key.startsWith('attention.') ? 'attention' : 'guards'}/${key}`)
  return key !== undefined
}

/** @param {string} key */
function forget(key) {
  edits.delete(key)
  clashes.delete(key)
}

export function discard() {
  edits.clear()
  clashes.clear()
  fault = failure = undefined
  redraw()
}

/** The edits, nested as the settings are. */
export function changes() {
  /** @type {Tree} */
  const tree = {}
  for (const [key, value] of edits) {
    const path = key.split('.')
    const section = path.slice(0, -1).reduce((parent, name) => /** @type {Tree} */ (parent[name] ??= {}), tree)
    section[path[path.length - 1]] = tidy(value)
  }
  return tree
}

export async function load() {
  const request = ++requests
  /** @type {SettingsPage} */
  const page = await call('GET', 'settings')
  if (request === requests) adopt(page)
}

/**
 * Carries the edits over to newer settings. What someone else added to a list or took from it
 * is kept. Where both changed one value, the owner is told before saving.
 * @param {SettingsPage} page
 */
function adopt(page) {
  for (const [key, mine] of edits) {
    const base = lookUp(saved?.settings, key)
    const theirs = lookUp(page.settings, key)
    if (same(base, theirs)) continue
    if (same(tidy(mine), theirs)) forget(key)
    else if (isLines(mine) && isLines(base) && isLines(theirs)) {
      const kept = mine.filter((line) => !base.includes(line.trim()) || theirs.includes(line.trim()))
      edits.set(key, [...theirs.filter((entry) => !base.includes(entry) && !mine.includes(entry)), ...kept])
    } else clashes.add(key)
  }
  if (page.revision !== saved?.revision) failure = undefined
  saved = page
  redraw()
}

export async function save() {
  const sent = new Map(edits)
  fault = failure = undefined
  try {
    /** @type {SettingsPage} */
    const page = await order('settings', { revision: saved?.revision, settings: changes() })
    requests++
    // What was typed while the save was under way stays an edit.
    for (const [key, value] of sent) if (edits.get(key) === value) forget(key)
    clashes.clear()
    saved = page
    say(t('saved'))
  } catch (error) {
    if (!(error instanceof ApiError) || error.status === 0) throw error
    if (blame(error)) return
    await load()
    failure = error.status === 409 ? 'conflict' : error.status === 400 && saved?.problem ? 'mendFirst' : error
  }
}
