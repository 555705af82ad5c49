import js from '@eslint/js'
import globals from 'globals'

// The console's page, and the dsh plugin's web half, run in a browser. Two parts run inside a compositor, and the rest in Node.
const browser = ['console/web/**/*.js', 'hosts/**/client.js']
const gnome = ['platform/linux/wayland/install/extension/*.js']
const kwin = ['platform/linux/wayland/kwin.js']
/** @param {string[]} names */
const provided = (...names) => ({ globals: Object.fromEntries(names.map((name) => [name, /** @type {const} */ ('readonly')])) })

export default [
  { ignores: ['bin/', 'dist/', '.cache/'] },
  js.configs.recommended,
  { files: browser, languageOptions: { globals: globals.browser } },
  { files: gnome, languageOptions: provided('global', 'console', 'setTimeout', 'clearTimeout', 'TextDecoder') },
  { files: kwin, languageOptions: provided('workspace', 'KWin', 'callDBus') },
  { ignores: [...browser, ...gnome, ...kwin], languageOptions: { globals: globals.node } },
  {
    linterOptions: { reportUnusedDisableDirectives: 'error' },
    rules: {
      eqeqeq: 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'no-eval': 'error',
      'no-implied-eval': 'error',
      'no-new-func': 'error',
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
          property,
          message: 'Window titles and tool descriptions are untrusted: add them as text nodes.',
        })),
      ],
    },
  },
]
