#!/usr/bin/env node
// Runs the binary that npm installed for this platform, as if it had been started in our place.
import { spawn } from 'node:child_process'
import { createRequire } from 'node:module'

const platform = `${process.platform}-${process.arch}`

/** @returns {string} the binary's path */
function findBinary() {
  try {
    return createRequire(import.meta.url).resolve(`@deskhand/${platform}/deskhand${process.platform === 'win32' ? '.exe' : ''}`)
  } catch {
    console.error(
      `deskhand: the package @deskhand/${platform} is not installed. There is one for Linux, macOS and Windows on x64 and arm64. ` +
        'On those, install deskhand again without --omit=optional.',
    )
    return process.exit(1)
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: 'inherit' })

for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
  // Windows gives Ctrl+C to the child too, and a signal from us would end it with its keys still down.
  process.on(signal, () => process.platform === 'win32' || child.kill(signal))
}
child.on('error', (error) => {
  console.error(`deskhand: ${error.message}; install the package again`)
  process.exit(1)
})
child.on('exit', (code, signal) => {
  process.exitCode = code ?? 1
  if (signal) {
    process.removeAllListeners(signal)
    process.kill(process.pid, signal)
  }
})
