// Preloaded into dsh web. In both Python packages the page fails to start, with or without deskhand,
// because a module is looked for in the wrong place. This points dsh at its own files, and changes none.
const { readFileSync } = require('node:fs')
const { registerHooks } = require('node:module')

// 0.2.1rc2 packs this where the workspace controller cannot find it.
const misplaced = '@deepseek-ai/dsh-host-directory-picker'
const itsPlace = `file:///snapshot/node/node_modules/@deepseek-ai/dsh/node_modules/${misplaced}-browse/node_modules/${misplaced}/lib/index.js`

registerHooks({
  resolve(specifier, context, next) {
    if (specifier === misplaced && context.parentURL.startsWith('file:///snapshot/node/')) return { url: itsPlace, format: 'module', shortCircuit: true }
    const found = next(specifier, context)
    // 0.1.5rc1 reaches its packages through stubs, which leave out their web halves.
    const stub = /\/profiles\/node_modules\/.*\/entry-(\d+)\.js$/.exec(found.url)
    if (!stub) return found
    const { targets } = JSON.parse(readFileSync(new URL('package.json', found.url), 'utf8')).dsh.moduleFallback
    return { ...found, url: Object.values(targets)[Number(stub[1])] }
  },
})
