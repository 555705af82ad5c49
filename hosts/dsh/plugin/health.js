import { mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

/** What is wrong with each part of the plugin. It is said in dsh's terminal, and recorded for `deskhand doctor`. */
export class Health {
  /** @type {Map<string, string>} */
  #problems = new Map()
  #file = ''
  /** The command that shows the record. */
  doctor = 'deskhand doctor'

  /**
   * Starts the record, whose being there shows that the plugin loaded. status.go reads it.
   * @param {string} home
   */
  recordIn(home) {
    this.#file = join(home, 'state', 'dsh-plugin.json')
    this.doctor = `deskhand doctor --home ${shellWord(home)}`
    this.#record()
  }

  /** @param {string} part */
  problem(part) {
    return this.#problems.get(part)
  }

  /**
   * @param {string} part
   * @param {unknown} cause
   */
  report(part, cause) {
    const why = cause instanceof Error ? cause.message : String(cause)
    if (this.#problems.get(part) === why) return
    this.#problems.set(part, why)
    console.error(`deskhand: trouble with ${part}: ${why}`)
    this.#record()
  }

  /** @param {string} part */
  clear(part) {
    if (this.#problems.delete(part)) this.#record()
  }

  /**
   * Wraps a function so that it reports its failure and gives undefined, since a throw would fail dsh's turn.
   * @template {unknown[]} A
   * @template R
   * @param {string} part
   * @param {(...args: A) => R} work
   * @returns {(...args: A) => R | undefined}
   */
  contain(part, work) {
    const report = (/** @type {unknown} */ cause) => void this.report(part, cause)
    return (...args) => {
      try {
        const result = work(...args)
        return result instanceof Promise ? /** @type {R} */ (result.catch(report)) : result
      } catch (cause) {
        return report(cause)
      }
    }
  }

  /**
   * Runs work now, contained.
   * @template R
   * @param {string} part
   * @param {() => R} work
   */
  attempt(part, work) {
    return this.contain(part, work)()
  }

  #record() {
    if (!this.#file) return
    const draft = `${this.#file}.${process.pid}`
    try {
      mkdirSync(dirname(this.#file), { recursive: true, mode: 0o700 })
      writeFileSync(draft, JSON.stringify([...this.#problems].map(([part, why]) => ({ part, why }))), { mode: 0o600 })
      renameSync(draft, this.#file)
    } catch (cause) {
      console.error(`deskhand: cannot record the plugin's state for \`${this.doctor}\`: ${cause}`)
    }
  }
}

/**
 * Writes a path as one argument, for a POSIX shell or for PowerShell. The bridge cannot be asked, since it may be what has failed.
 * @param {string} path
 */
function shellWord(path) {
  if (/^[\w./:-]+$/.test(path)) return path
  if (process.platform !== 'win32') return `'${path.replaceAll("'", String.raw`'\''`)}'`
  return /[$`“”]/.test(path) ? `'${path.replace(/['‘’]/g, '$&$&')}'` : `"${path}"`
}
