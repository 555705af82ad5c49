// Small pieces that several views are built from.

import { h } from './dom.js'

/** @import { Child, Shape } from './dom.js' */

/**
 * A card with a heading.
 * @param {string} title
 * @param {Child} beside what stands to the right of the heading
 * @param {...(Child | Child[])} body
 */
export function card(title, beside, ...body) {
  return h('section.card', { 'aria-label': title }, h('div.head', {}, h('h2.grow', {}, title), beside), ...body)
}

/**
 * What stands where there is nothing yet: what is missing, and how it comes.
 * @param {string} title
 * @param {string} hint
 */
export function empty(title, hint) {
  return h('div.empty', {}, h('h3', {}, title), h('p.soft', {}, hint))
}

/**
 * @param {string} tone
 * @param {string} text
 */
export function chip(tone, text) {
  return h('span.chip', { 'data-tone': tone }, text)
}

/**
 * @param {string} tone
 * @param {string} title
 * @param {Child | Child[]} detail
 * @param {Child} [action]
 */
export function banner(tone, title, detail, action) {
  return h('div.banner', { 'data-tone': tone, role: tone === 'bad' ? 'alert' : 'status' },
    h('div.grow', {}, h('p', {}, h('strong', {}, title)), detail), action)
}

/**
 * Named values. Those with nothing to say are left out.
 * @param {[string, Child][]} rows
 * @returns {Shape}
 */
export function facts(rows) {
  return h('dl.facts', {}, rows.flatMap(([name, value]) => (value ? [h('dt', {}, name), h('dd', {}, value)] : [])))
}

/**
 * Those of the parts that are there, with a dot between each two.
 * @param {...Child} parts
 */
export function dotted(...parts) {
  return parts.filter(Boolean).flatMap((part, place) => (place ? [' · ', part] : [part]))
}
