// Preloaded into dsh web. In both Python packages the page fails to start, with or without deskhand,
// through faults in their packing. This points dsh at its own files, and changes none.
const fs = require('node:fs')
const { registerHooks, syncBuiltinESMExports } = require('node:module')

// 0.2.1rc2 packs this where the workspace controller cannot find it.
const misplaced = '@deepseek-ai/dsh-host-directory-picker'
const itsPlace = `file:///snapshot/node/node_modules/@deepseek-ai/dsh/node_modules/${misplaced}-browse/node_modules/${misplaced}/lib/index.js`

// 0.1.5rc1 lists its packed presets as bare names where it has asked for their types.
function listWithTypes() {
  const { readdir } = fs.promises
  fs.promises.readdir = async (folder, options) =>
    (await readdir(folder, options)).map((name) =>
      options?.withFileTypes && typeof name === 'string' ? { name, isDirectory: () => fs.statSync(`${folder}/${name}`).isDirectory() } : name)
  syncBuiltinESMExports()
}

registerHooks({
  resolve(specifier, context, next) {
    if (specifier === misplaced && context.parentURL.startsWith('file:///snapshot/node/')) return { url: itsPlace, format: 'module', shortCircuit: true }
    const found = next(specifier, context)
    // 0.1.5rc1 reaches its packages through stubs, which leave out their web halves.
    const stub = /\/profiles\/node_modules\/.*\/entry-(\d+)\.js$/.exec(found.url)
    if (!stub) return found
    if (specifier === '@deepseek-ai/dsh-agent-presets') listWithTypes()
    const { targets } = JSON.parse(fs.readFileSync(new URL('package.json', found.url), 'utf8')).dsh.moduleFallback
    return { ...found, url: Object.values(targets)[Number(stub[1])] }
  },
})
