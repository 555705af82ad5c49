// Preloaded into dsh web. In the Python package of 0.2.1rc2, one module is packed where the workspace
// controller cannot find it, and without that the page does not start, with or without deskhand.
const { registerHooks } = require('node:module')

const misplaced = '@deepseek-ai/dsh-host-directory-picker'
const url = `file:///snapshot/node/node_modules/@deepseek-ai/dsh/node_modules/${misplaced}-browse/node_modules/${misplaced}/lib/index.js`
registerHooks({ resolve: (specifier, context, next) => (specifier === misplaced ? { url, format: 'module', shortCircuit: true } : next(specifier, context)) })
