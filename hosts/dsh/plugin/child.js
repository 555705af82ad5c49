import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline'

// A restart is quick at first, and backs off so that a missing program costs nothing.
const firstRetryMs = 100
const slowestRetryMs = 10_000
// Time for a child to finish its writes, well inside the 5 s that dsh gives its whole shutdown.
const exitGraceMs = 3000
// Enough of a child's last words for an error in the settings, which names a file, a line and the fix.
const lastWordsLimit = 1000

/** A deskhand command that is started again whenever it ends. It ends when its stdin closes. */
export class Child {
  #retryMs = firstRetryMs
  #closed = false
  /** @type {NodeJS.Timeout | undefined} */
  #timer
  /** @type {import('node:child_process').ChildProcess | undefined} */
  #process

  /**
   * @param {string} command
   * @param {string[]} args
   * @param {string} home
   * @param {{line(text: string): void, end(why: string, expected: boolean): void, firstLineMs?: number}} on
   *   firstLineMs: a child that is silent for so long after its start is hung
   */
  constructor(command, args, home, on) {
    let lastFailure = ''
    const start = () => {
      const startedAt = Date.now()
      const env = { ...process.env, DESKHAND_HOME: home }
      const child = spawn(command, args, { env, windowsHide: true })
      this.#process = child
      let failure = ''
      let said = ''
      const hung = on.firstLineMs ? setTimeout(() => this.restart(), on.firstLineMs).unref() : undefined
      child.on('error', (error) => (failure = `${command} cannot be run (${error.message}); run \`deskhand setup dsh\` again`))
      child.stdin.on('error', () => {}) // 'close' follows, and reports it
      createInterface({ input: child.stdout }).once('line', () => clearTimeout(hung)).on('line', on.line)
      createInterface({ input: child.stderr }).on('line', (line) => {
        // A child that fails at each start would fill the terminal with the same words.
        if (!lastFailure.includes(line)) console.error(line)
        said = `${said} ${line}`.slice(-lastWordsLimit)
      })
      child.on('close', (code, signal) => {
        clearTimeout(hung)
        this.#process = undefined
        if (Date.now() - startedAt > slowestRetryMs) this.#retryMs = firstRetryMs
        if (!this.#closed) this.#timer = setTimeout(start, this.#retryMs).unref()
        this.#retryMs = Math.min(2 * this.#retryMs, slowestRetryMs)
        lastFailure = said
        if (child.killed) failure ||= 'it did not answer'
        on.end(failure || (code && said.trim().replace(/^deskhand: /, '')) || `it ended with ${signal ?? `status ${code}`}`, this.#closed)
      })
    }
    start()
  }

  /** @param {string} line */
  write(line) {
    this.#process?.stdin?.write(line + '\n')
  }

  /** Ends a child that no longer answers, so that a new one starts. */
  restart() {
    this.#process?.kill('SIGKILL')
  }

  async close() {
    this.#closed = true
    clearTimeout(this.#timer)
    const child = this.#process
    if (!child) return
    const timer = setTimeout(() => child.kill('SIGKILL'), exitGraceMs)
    await new Promise((resolve) => child.on('close', resolve).stdin?.end())
    clearTimeout(timer)
  }
}
