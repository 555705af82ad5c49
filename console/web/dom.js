// Draws a description of the page by changing only what differs, so that a refresh never
// takes away the focus, a selection or a half-typed word. Strings only ever become text nodes.

/**
 * Attributes, listeners (`onclick`), and `key`, which follows an element through a changing list.
 * @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => unknown)>} Props
 * @typedef {{ tag: string, props: Props, children: Child[] }} Shape
 * @typedef {Shape | string | false | null | undefined} Child
 */

/** What each element was last drawn from. @type {WeakMap<Node, { key: string, props: Props }>} */
const drawn = new WeakMap()

/**
 * Describes an element. `h('p.note')` is a paragraph with the class "note".
 * @param {string} selector
 * @param {Props} [props]
 * @param {...(Child | Child[])} children
 * @returns {Shape}
 */
export function h(selector, props = {}, ...children) {
  const [tag, ...classes] = selector.split('.')
  return { tag, props: { class: classes.join(' ') || undefined, ...props }, children: children.flat() }
}

/**
 * Makes parent's children match the description.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function draw(parent, children) {
  const old = new Map([...parent.childNodes].map((node) => [drawn.get(node)?.key, node]))
  const wanted = children.flatMap((child, place) => {
    if (!child) return []
    const key = typeof child === 'string' ? `#${place}` : `${child.tag} ${child.props.key ?? `#${place}`}`
    const node = old.get(key) ?? (typeof child === 'string' ? new Text() : document.createElement(child.tag))
    old.delete(key)
    if (typeof child !== 'string') update(/** @type {HTMLElement} */ (node), child)
    else if (node.nodeValue !== child) node.nodeValue = child
    drawn.set(node, { key, props: typeof child === 'string' ? {} : child.props })
    return [node]
  })
  const kept = new Set(wanted)
  for (const node of [...parent.childNodes]) if (!kept.has(node)) node.remove()
  arrange(parent, wanted)
}

/**
 * Puts nodes in order. Moving an element blurs it, so the others move round the focused one.
 * @param {Element} parent
 * @param {ChildNode[]} nodes
 */
function arrange(parent, nodes) {
  nodes.forEach((node, place) => {
    if (parent.childNodes[place] === node) return
    if (!node.contains(document.activeElement)) parent.insertBefore(node, parent.childNodes[place] ?? null)
    else while (parent.childNodes[place] !== node) parent.append(parent.childNodes[place])
  })
}

/**
 * @param {HTMLElement} element
 * @param {Shape} shape
 */
function update(element, { props, children }) {
  // A menu's value can only be set once its options are there.
  draw(element, children)
  const before = drawn.get(element)?.props ?? {}
  for (const name of Object.keys({ ...before, ...props })) {
    const value = props[name]
    if (name === 'key') continue
    if (name.startsWith('on')) Reflect.set(element, name, value ?? null)
    else if (name === 'checked') Reflect.set(element, name, Boolean(value))
    else if (value === before[name]) continue
    else if (name === 'value') setValue(element, String(value ?? ''))
    else if (value === undefined || (value === false && !name.startsWith('aria-'))) element.removeAttribute(name)
    else element.setAttribute(name, String(value))
  }
}

/**
 * Writing a field's own text back to it would move the caret and break off a Chinese input method.
 * @param {HTMLElement} element
 * @param {string} value
 */
function setValue(element, value) {
  // On the way from 300 to 600, a field says 00.
  if (element instanceof HTMLInputElement && element.type === 'number' && String(element.valueAsNumber) === value) return
  if (element instanceof HTMLOptionElement || Reflect.get(element, 'value') !== value) Reflect.set(element, 'value', value)
}

/**
 * The field that an event came from.
 * @param {Event} event
 */
export const fieldOf = (event) => /** @type {HTMLInputElement} */ (event.currentTarget)
